/* A right solution to LeetCode 794. The audit supplies the headers, as LeetCode does. */

static bool has_line(char **board, char mark) {
    int down = 0, up = 0;
    for (int i = 0; i < 3; i++) {
        int row = 0, col = 0;
        for (int j = 0; j < 3; j++) row += board[i][j] == mark, col += board[j][i] == mark;
        if (row == 3 || col == 3) return true;
        down += board[i][i] == mark, up += board[2 - i][i] == mark;
    }
    return down == 3 || up == 3;
}

bool validTicTacToe(char **board, int boardSize) {
    int lead = 0;
    for (int row = 0; row < boardSize; row++)
        for (char *cell = board[row]; *cell; cell++) lead += (*cell == 'X') - (*cell == 'O');
    return (lead == 0 && !has_line(board, 'X')) || (lead == 1 && !has_line(board, 'O'));
}
