#include "config.h"

#include "cli/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.25
enum { SAME_REQUEST_MS = 500 };

static volatile sig_atomic_t interrupted;

// `timeout` and CI runners signal a process and then its group, which is one request to stop.
static void note_signal(int number) {
    static struct timespec first;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!interrupted)
        first = now;
    interrupted = number;
    if ((now.tv_sec - first.tv_sec) * 1000 + (now.tv_nsec - first.tv_nsec) / 1000000 >
        SAME_REQUEST_MS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void progress_catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

Status progress_interruption(void) {
    return (Status)(interrupted != 0 ? 128 + interrupted : 0);
}

static bool go_on(SearchWatcher *watcher, uint64_t runs, uint64_t violating_runs) {
    ProgressLine *progress = CONTAINER_OF(watcher, ProgressLine, watcher);
    double seconds = (double)(g_get_monotonic_time() - progress->began_us) / G_USEC_PER_SEC;
    if (seconds > QUIET_SECONDS && isatty(STDERR_FILENO)) {
        progress->shown = true;
        fprintf(stderr,
                "\r%.0fs: %" PRIu64 " schedules, %.0f a second, %" PRIu64 " with a violation\033[K",
                seconds, runs, (double)runs / seconds, violating_runs);
    }
    return interrupted == 0;
}

ProgressLine progress_start(void) {
    return (ProgressLine){{go_on}, g_get_monotonic_time(), false};
}

void progress_erase(const ProgressLine *progress) {
    if (progress->shown)
        fputs("\r\033[K", stderr);
}
