// The part of a capture that is looked at, and the cluster as it was when that begins.
#ifndef CLUSTER_OBSERVE_EXCERPT_H
#define CLUSTER_OBSERVE_EXCERPT_H

#include "cluster/import/inventory.h"
#include "cluster/observe/coverage.h"

#define NO_ENTRY G_MAXUINT

// A controller has replaced a pod within this time, unless it has been scaled. So that shows late.
#define WORKLOAD_SETTLING (2 * SECOND)

// Where a resource's versions are among the entries; each may be NO_ENTRY.
typedef struct {
    guint at_start;    // the latest up to then, unless it was gone
    guint first, last; // of those after
    guint deletion;    // the first after, in which it is going or gone
    bool is_passed_over;
} Course;

typedef struct {
    Capture *capture;
    const CaptureCoverage *coverage;
    Period period;    // which starts at a whole second
    guint first, end; // the entries in it
    Course *courses;  // by resource
    guint *next;      // by entry: its resource's next version or removal
    bool has_bodies;  // whether any entry has a whole object
} Excerpt;

// With a `pool`, MCM's objects of other pools are passed over. That is the name of a
// MachineDeployment, with or without its namespace before it and its zone after it.
bool excerpt_open(Excerpt *excerpt, const char *pool, GError **error);
void excerpt_clear(Excerpt *excerpt);

// For the caller to free; NULL if the resource was not there then.
Doc *excerpt_start_of(const Excerpt *excerpt, guint resource);

// The objects at the start, and those that come later, marked as such.
Inventory *excerpt_inventory(const Excerpt *excerpt, GError **error);

typedef struct {
    Period down;
    ProcessId process;
} Restart;

// By the logs, in order of time; for the caller to free.
GArray *excerpt_restarts(const Excerpt *excerpt);

#endif
