// What MCM's logs alone can tell: its flags, its restarts, and why it forced a drain. Of a line
// nothing is kept but known flags and the names of machines.
#ifndef CLUSTER_OBSERVE_LOGS_H
#define CLUSTER_OBSERVE_LOGS_H

#include "cluster/manifests/manifest.h"
#include "model/objects/actor.h"

// klog gives neither a year nor a zone. This is the time as if in UTC of the leap year 2000.
typedef WallTime LogTime;

typedef struct {
    ProcessId process; // PROCESS_NONE until its flags tell
    LogTime time;
    LogTime last_heard; // from its predecessor in the same file, or 0
    Doc *flags;         // those that the model has, by their names on the command line
} ProcessStart;

typedef struct {
    LogTime time;
    const char *why; // a literal
    char *machine;
} ForcedDrain;

typedef struct {
    GArray *starts;        // of ProcessStart
    GArray *forced_drains; // of ForcedDrain
    LogTime first, last;
    LogTime previous; // in the current file
    bool in_flags;
} Logs;

Logs logs_new(void);
void logs_clear(Logs *logs);

void logs_begin_file(Logs *logs);

// False if it is no line of klog's.
bool logs_take(Logs *logs, const char *line);

// The log's time as a true one, for logs that were written between `from` and `to` or thereabouts.
WallTime logs_wall_time(const Logs *logs, LogTime time, WallTime from, WallTime to);

#endif
