// The event loop of a play, with its clock, its signals and its child processes.
#ifndef CLUSTER_PLAY_LOOP_H
#define CLUSTER_PLAY_LOOP_H

#include <event2/event.h>

#include "cluster/manifests/manifest.h"

typedef struct {
    struct event_base *base;
    GError *failure; // the first, or an interruption; it ends the play
    GPtrArray *children;
    GPtrArray *signals;
} Loop;

// Until it is freed, Ctrl-C and its like only set `failure`.
Loop *loop_new(void);
void loop_free(Loop *loop); // ends the children that are left
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loop, loop_free)

// Serves events for this long. False once there is a failure.
bool loop_serve(Loop *loop, Duration length);

// A failure of the cluster, the system or another program. Returns false.
bool loop_fail(Loop *loop, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline WallTime wall_now(void) {
    return g_get_real_time() / 1000;
}

static inline struct timeval timeval_of(Duration length) {
    return (struct timeval){(time_t)(length / SECOND), (int)(length % SECOND * 1000)};
}

typedef struct Child Child;
struct Child {
    Loop *loop;
    GPid pid; // 0 once it has ended
    bool succeeded;
    FILE *files[2];
    char *output, *complaint; // what it wrote, once it has ended
};

// No shell sees the arguments. The child has a process group of its own, so that Ctrl-C does not
// end it before the faults are over. NULL, with the loop's failure, if it cannot be started.
Child *child_start(Loop *loop, char *const *argv);
void child_free(Child *child); // which ends it, and what it has started
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

#endif
