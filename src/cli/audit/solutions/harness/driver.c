/* Asks a solution in C or C++ about one board a line. It is compiled apart, so that their names cannot clash.
 * The linker would still take a solution's global `open` or `dup` for the system's, so no such word is called. */

#undef _GNU_SOURCE
#define _GNU_SOURCE

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#define NULL_DEVICE "NUL"
#define DUPLICATE(number) _dup(number)

/* A crash would wait for somebody to close a dialog. */
static void prepare_process(void) { SetErrorMode(SEM_NOGPFAULTERRORBOX); }
#else
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>

#define NULL_DEVICE "/dev/null"
#define DUPLICATE(number) fcntl(number, F_DUPFD, 3)

/* The exit status that `monitor.rs` knows. */
#define OUT_OF_MEMORY 112
/* Stacks count as memory, and the usual ones would fill it with half the threads that are allowed. */
#define THREAD_STACK (1 << 20)

/* A solution that has been refused memory goes on to crash, to abort or to exit. */
static void note_refusal(void) {
    if (errno == ENOMEM) _Exit(OUT_OF_MEMORY);
}

static void on_crash(int number) {
    note_refusal();
    pthread_kill(pthread_self(), number);
}

static void prepare_process(void) {
    static struct sigaction once;
    once.sa_handler = on_crash, once.sa_flags = SA_RESETHAND;
    sigaction(SIGSEGV, &once, NULL), sigaction(SIGABRT, &once, NULL);
    atexit(note_refusal);
#ifdef __linux__
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, THREAD_STACK);
    pthread_setattr_default_np(&small);
#endif
}
#endif

/* Gives the reply, without a newline. */
const char *noughts_ask(char **rows, void *grid);

static FILE *boards, *replies;

/* Moves a standard stream out of the solution's way, and leaves the null device there. */
static FILE *take_stream(FILE *standard, const char *mode) {
    FILE *stream = fdopen(DUPLICATE(fileno(standard)), mode);
    freopen(NULL_DEVICE, mode, standard);
    return stream;
}

/* This runs before the solution's own initialisers, which may print. */
__attribute__((constructor(101))) static void prepare(void) {
    boards = take_stream(stdin, "r"), replies = take_stream(stdout, "w");
    take_stream(stderr, "w");
    prepare_process();
}

int main(void) {
    static char line[NOUGHTS_ROWS * (NOUGHTS_COLS + 1) + 1];
    while (fgets(line, sizeof line, boards)) {
        /* Both forms are made anew, since the solution may change them. */
        char grid[NOUGHTS_ROWS][NOUGHTS_COLS + 1] = {{0}};
        char *rows[NOUGHTS_ROWS + 1] = {0};
        for (int row = 0; row < NOUGHTS_ROWS; row++) {
            for (int col = 0; col < NOUGHTS_COLS; col++) {
                char mark = line[row * (NOUGHTS_COLS + 1) + col];
                grid[row][col] = mark == '.' ? ' ' : mark;
            }
            rows[row] = grid[row];
        }
        errno = 0;
        /* Each reply goes out at once, so that a hang or a crash is on the next board. */
        fprintf(replies, "%s\n", noughts_ask(rows, grid));
        fflush(replies);
    }
    _Exit(0);
}
