// The ways in which two policies differ on one case, and the policies between them.
#ifndef ANALYSIS_COMPARE_DIFFERENCES_H
#define ANALYSIS_COMPARE_DIFFERENCES_H

#include "lang/scenario.h"

typedef enum {
    DIFFERENT_SWITCH,
    DIFFERENT_FLAG,
    DIFFERENT_RULE,
    DIFFERENT_SCRIPT,
    DIFFERENT_DEFAULTS
} DifferenceType;

typedef struct {
    DifferenceType type;
    const char *name;
    const Doc *value; // in the new policy; NULL if that lacks it
} Difference;

typedef struct {
    const Case *base, *with;
    Doc *old_policy, *new_policy; // in full
    GArray *list;                 // of Difference
} Differences;

// Leaves out the components that the case does not run, and the switches of an autoscaler that
// merely follows MCM's.
Differences *differences_new(const Case *base, const Case *with);
void differences_free(Differences *differences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Differences, differences_free)

// "delete-marked=on" or "rule spare-busy-nodes", for the caller to free.
char *difference_describe(const Difference *difference);

// The base case with those of the differences that are `chosen`, as a scenario of one case.
Scenario *differences_apply(const Differences *differences, const bool *chosen);

#endif
