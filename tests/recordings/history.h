// Comparing a run with a recorded one, leaving room for harmless differences.
//
// Values held for under 2 s are ignored, and machines created during a run may swap names, since
// upstream breaks those ties at random.
#ifndef TESTS_RECORDINGS_HISTORY_H
#define TESTS_RECORDINGS_HISTORY_H

#include "runner/record.h"

// Each includes the ones before.
typedef enum {
    AGREES_IN_NOTHING,
    AGREES_IN_OUTCOME, // every object ends in the same state
    AGREES_IN_STORY,   // every field goes through the same values
    AGREES_IN_TIMING,  // every change comes within 15 s of the recorded one
} Agreement;

// Both are arrays of RecordedChange, in order of time.
Agreement changes_agree(const GArray *simulated, const GArray *real);

#endif
