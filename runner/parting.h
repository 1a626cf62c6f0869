// The point at which two runs part.
#ifndef RUNNER_PARTING_H
#define RUNNER_PARTING_H

#include "runner/record.h"

// A difference that is over within this time is only one of timing.
#define HARMLESS_DELAY (5 * SECOND)

// Its texts last as long as both records.
typedef struct {
    Time time;
    const char *kind, *name, *field;
    const char *values[2]; // in the first run and in the second, from that time on
} Parting;

// What does not count as a difference.
typedef struct {
    Duration delay; // in place of HARMLESS_DELAY
    const char *const
        *ignored; // patterns such as "node.pods" and "vm.*", ending with NULL; or NULL
} Leeway;

// Finds the first time from which a field of an object differs between the runs for longer than
// HARMLESS_DELAY. Controllers' own bookkeeping, such as an annotation's time, does not count. Both
// records need their changes. False if the runs tell the same story, for as long as both last.
bool runs_part(const RunRecord *first, const RunRecord *second, Parting *parting);
bool runs_part_beyond(const RunRecord *first, const RunRecord *second, Leeway leeway,
                      Parting *parting);

// For a history against its simulation: a real cluster drifts, and its sources show no VMs.
extern const Leeway history_leeway;

// What is so in the first run (0) or the second (1): "node worker-2 is cordoned". The caller frees
// it.
char *parting_describe(const Parting *parting, size_t run);

#endif
