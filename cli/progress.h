// A search's progress line, and Ctrl-C.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/command.h"
#include "sim/search/search.h"

typedef struct {
    SearchWatcher watcher;
    gint64 began_us;
    bool shown;
} ProgressLine;

// From now on the first SIGINT or SIGTERM only stops searches; a later one ends the program.
void progress_catch_signals(void);

// 0, or else the exit status by which a shell would tell of that signal.
Status progress_interruption(void);

// The line goes to standard error, if that is a terminal.
ProgressLine progress_start(void);
void progress_erase(const ProgressLine *progress);

#endif
