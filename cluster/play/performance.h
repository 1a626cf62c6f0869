// One run of the form in the cluster, in real time.
//
// It is a run like any other, on a Stage whose clock is the wall's and whose objects are the
// mirror's. So the runner fires the steps and judges the expectations. The checks are off, and are
// left to `observe`.
#ifndef CLUSTER_PLAY_PERFORMANCE_H
#define CLUSTER_PLAY_PERFORMANCE_H

#include "cluster/observe/capture.h"
#include "cluster/play/playground.h"
#include "cluster/play/rehearsal.h"

typedef struct {
    Director director; // its case has the real names
    RunRecord *record; // of the expectations
    Capture *capture;
    GPtrArray *misses; // sentences: what was to happen, and did not
    GPtrArray *doubts; // likewise, of expectations that tested nothing

    Duration lateness; // the longest time from a step until kubectl had done it
} Performance;

// The playground has been prepared. Afterwards its faults are over, whatever happens.
Performance *perform_in(Playground *playground, const Rehearsal *rehearsal, GError **error);
void performance_free(Performance *performance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Performance, performance_free)

#endif
