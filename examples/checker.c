/* An exact checker for the `lines` protocol, without gravity and up to 64 cells.
 * Usage: checker [ROWS COLUMNS K] */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static int rows = 3, cols = 3, k = 3, line_count;
static uint64_t lines[4 * 64];

static void add_line(int row, int col, int down, int right) {
    uint64_t line = 0;
    for (int step = 0; step < k; step++, row += down, col += right) {
        if (row >= rows || col < 0 || col >= cols) return;
        line |= UINT64_C(1) << (row * cols + col);
    }
    lines[line_count++] = line;
}

/* Only the player who moved last may have lines, and one move must have completed them all. */
static bool is_valid(const char *text) {
    uint64_t x = 0, o = 0, cell = 1, shared = UINT64_MAX;
    int lead = 0;
    for (; *text; text++) {
        x |= *text == 'X' ? cell : 0;
        o |= *text == 'O' ? cell : 0;
        lead += (*text == 'X') - (*text == 'O');
        cell <<= *text != '/';
    }
    if (lead != 0 && lead != 1) return false;
    uint64_t last = lead ? x : o, next = lead ? o : x;
    for (int i = 0; i < line_count; i++) {
        if ((next & lines[i]) == lines[i]) return false;
        if ((last & lines[i]) == lines[i]) shared &= lines[i];
    }
    return shared != 0;
}

int main(int argc, char **argv) {
    if (argc == 4) rows = atoi(argv[1]), cols = atoi(argv[2]), k = atoi(argv[3]);
    if ((argc != 1 && argc != 4) || rows < 1 || cols < 1 || k < 1 || rows > 64 / cols) {
        fputs("usage: checker [ROWS COLUMNS K], with at most 64 cells\n", stderr);
        return 2;
    }
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            add_line(row, col, 0, 1);
            add_line(row, col, 1, 0);
            add_line(row, col, 1, 1);
            add_line(row, col, 1, -1);
        }
    }
    char text[256];
    while (fgets(text, sizeof text, stdin)) puts(is_valid(text) ? "true" : "false");
    return 0;
}
