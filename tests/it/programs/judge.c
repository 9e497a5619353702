/* Answers 3x3 boards rightly in the protocol named first. The other arguments make it misbehave:
 *   flush          it flushes each answer
 *   slurp          it reads everything before it answers
 *   from-0, cells  it counts its moves from 0, or numbers the cells
 *   first-free     it moves to the first free cell
 *   says=TEXT      it gives this answer to every board
 *   own-errors     it gives Exercism's texts: with lines-first in another order, and with blames-x wrongly
 *   draw=MISHAP    on the 16 drawn boards
 *   rare=MISHAP    on XO./.X./..O
 *   empty=MISHAP   on the empty board
 *   late=MISHAP    from its 5000th board on
 *   end=MISHAP     after its last answer
 */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define SIGKILL SIGTERM
#endif

static char **arguments, *protocol, boards[19683][10];

static int is(const char *one, const char *other) { return strcmp(one, other) == 0; }

static const char *option(const char *name) {
    for (char **each = arguments; *each; each++)
        if (strncmp(*each, name, strlen(name)) == 0) return *each + strlen(name);
    return NULL;
}

static int count(const char *board, char mark) { return *board ? (*board == mark) + count(board + 1, mark) : 0; }

static int has_line(const char *board, char mark) {
    for (const char *line = "012345678036147258048246"; *line; line += 3)
        if (board[line[0] - '0'] == mark && board[line[1] - '0'] == mark && board[line[2] - '0'] == mark) return 1;
    return 0;
}

/* For the player to move: above 0 is a win, and larger the sooner. */
static int score(char *board, char mark, int *best_cell) {
    char other = mark == 'X' ? 'O' : 'X';
    int free_cells = count(board, '.'), best = -99, unused;
    if (has_line(board, other)) return option("lazy") ? -1 : -1 - free_cells;
    for (int cell = 0; cell < 9; cell++) {
        if (board[cell] != '.') continue;
        board[cell] = mark;
        int found = -score(board, other, &unused);
        board[cell] = '.';
        if (found > best) best = found, *best_cell = cell;
    }
    return free_cells ? best : 0;
}

enum { INVALID, X_NEXT, O_NEXT, X_WON, O_WON, DRAW };

static int standing(const char *board) {
    int lead = count(board, 'X') - count(board, 'O');
    if (lead < 0 || lead > 1 || has_line(board, lead ? 'O' : 'X')) return INVALID;
    if (option("full-is-draw") && !count(board, '.')) return DRAW;
    if (has_line(board, lead ? 'X' : 'O')) return lead ? X_WON : O_WON;
    return count(board, '.') ? X_NEXT + lead : DRAW;
}

static const char *exercism_error(const char *board) {
    int lead = count(board, 'X') - count(board, 'O');
    if (lead == 0 || lead == 1 || (option("lines-first") && has_line(board, 'X') && has_line(board, 'O')))
        return "Impossible board: game should have ended after the game was won";
    return lead > 1 || option("blames-x") ? "Wrong turn order: X went twice" : "Error: Wrong turn order: O started";
}

static void answer(char *board) {
    static const char *codeforces[] = {"illegal", "first", "second", "the first player won", "the second player won", "draw"},
                      *exercism[] = {"error: no", "ongoing", "ongoing", "win", "win", "draw"},
                      *winner[] = {"?", "No winner", "none", "X wins", "o", "draw"};
    int state = standing(board), cell = 0, first = !option("from-0");
    if (option("first-free")) cell = strcspn(board, ".");
    else if (is(protocol, "move")) score(board, state == X_NEXT ? 'X' : 'O', &cell);
    if (option("says=")) puts(option("says="));
    else if (option("cells")) printf("%d\n", cell + first);
    else if (is(protocol, "move")) printf("%d %d\n", cell / 3 + first, cell % 3 + first);
    else if (state == INVALID && option("own-errors")) puts(exercism_error(board));
    else if (is(protocol, "codeforces-3c")) puts(codeforces[state]);
    else if (is(protocol, "exercism")) puts(exercism[state]);
    else if (is(protocol, "winner")) puts(winner[state]);
    else if (is(protocol, "uva-10363")) puts(state ? "yes" : "no");
    else puts(state ? "true" : "false");
    if (option("flush")) fflush(stdout);
}

/* Says whether to go on and answer. */
static int suffer(const char *mishap) {
    if (!mishap) return 1;
    if (is(mishap, "crash")) raise(SIGKILL);
    if (is(mishap, "exit")) fputs("error: no more\n", stderr), exit(3);
    if (is(mishap, "quit")) exit(0);
    if (is(mishap, "hang")) sleep(600);
    if (is(mishap, "nonsense")) puts("\033[2Jperhaps");
    if (is(mishap, "twice")) puts("true");
    if (is(mishap, "deny")) puts("false");
    while (is(mishap, "flood")) fputs("xxxxxxxxxxxxxxxx", stdout);
    while (is(mishap, "grumble")) fputs("grumble\n", stderr);
    return is(mishap, "twice");
}

static int read_board(char *board) {
    int is_json = is(protocol, "leetcode") || is(protocol, "exercism");
    char nought = is(protocol, "codeforces-3c") ? '0' : 'O';
    for (int cell = 0, symbol; cell < 9;) {
        if ((symbol = getchar()) == EOF) return 0;
        if (symbol == 'X') board[cell++] = 'X';
        if (symbol == nought) board[cell++] = 'O';
        if (symbol == (is_json ? ' ' : '.')) board[cell++] = '.';
    }
    return 1;
}

int main(int argc, char **argv) {
    protocol = argv[1], arguments = argv + 2;
    int most = is(protocol, "leetcode") || is(protocol, "codeforces-3c") ? 1 : 19683, known = 0;
    if (is(protocol, "uva-10363") && scanf("%d", &most) != 1) return 9;
    while (option("slurp") && known < most && read_board(boards[known])) known++;
    for (int i = 0; i < most; i++) {
        if (i >= known && !read_board(boards[i])) {
            if (is(protocol, "uva-10363")) return 9;
            break;
        }
        const char *mishap = standing(boards[i]) == DRAW ? option("draw=") : NULL;
        if (is(boards[i], "XO..X...O")) mishap = option("rare=");
        if (is(boards[i], ".........")) mishap = option("empty=");
        if (i >= 4999 && option("late=")) mishap = option("late=");
        if (suffer(mishap)) answer(boards[i]);
    }
    fflush(stdout);
    suffer(option("end="));
    return 0;
}
