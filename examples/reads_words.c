/* Reads one LeetCode board, ["XO "," X ","   "], and says whether it is valid.
 * Its rules are right and its reading is not: docs/auditing.md finds the fault. */

#include <stdbool.h>
#include <stdio.h>

static char board[3][4];

static bool has_line(char mark) {
    bool found = board[1][1] == mark && ((board[0][0] == mark && board[2][2] == mark) ||
                                         (board[0][2] == mark && board[2][0] == mark));
    for (int i = 0; i < 3; i++) {
        found |= board[i][0] == mark && board[i][1] == mark && board[i][2] == mark;
        found |= board[0][i] == mark && board[1][i] == mark && board[2][i] == mark;
    }
    return found;
}

int main(void) {
    char text[32];
    if (!fgets(text, sizeof text, stdin)) return 1;

    int lead = 0;
    for (int row = 0; row < 3; row++) {
        sscanf(text + 2 + 6 * row, "%3s", board[row]);
        for (int col = 0; col < 3; col++) lead += (board[row][col] == 'X') - (board[row][col] == 'O');
    }
    puts((lead == 0 && !has_line('X')) || (lead == 1 && !has_line('O')) ? "true" : "false");
    return 0;
}
