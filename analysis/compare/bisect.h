// Finds which of the differences between two policies account for something.
#ifndef ANALYSIS_COMPARE_BISECT_H
#define ANALYSIS_COMPARE_BISECT_H

#include "analysis/compare/comparison.h"
#include "analysis/compare/differences.h"

// Embedded in its owner.
typedef struct Question Question;
struct Question {
    // Whether the case, under a policy between the two, behaves as under the new one.
    bool (*is_like_new)(Question *question, const Case *c);
};

// Every difference that is enough by itself; or, if none is, a set from which none can go. Switches
// interact, so halving the list would not do.
Culprits bisect(ComparisonRecord *comparison, const Differences *differences, Question *question);

#endif
