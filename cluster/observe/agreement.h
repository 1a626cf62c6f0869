// How well a simulated run tells a history.
#ifndef CLUSTER_OBSERVE_AGREEMENT_H
#define CLUSTER_OBSERVE_AGREEMENT_H

#include "runner/parting.h"

typedef struct {
    int machines, cordoned_nodes;
} EndState;

typedef struct {
    // Checks that only one of the two violates. What the history leaves unjudged cannot differ.
    int other_verdicts;
    EndState ends[2];  // of the history and of the run
    Time end;          // of the run: the history's, or as much later as it needs to catch up
    Duration distance; // the sum of the times between like changes; one without a like counts most
    bool parts;
    Parting parting; // if it does; the history is the first run
} Agreement;

// Both records need their changes, and must outlive the result.
Agreement agreement_of(const RunRecord *history, const RunRecord *run);

static inline bool agreement_ends_alike(const Agreement *agreement) {
    return agreement->ends[0].machines == agreement->ends[1].machines &&
           agreement->ends[0].cordoned_nodes == agreement->ends[1].cordoned_nodes;
}

// By more than noise.
bool agreement_is_better(const Agreement *agreement, const Agreement *other);

bool record_violates(const RunRecord *record, const char *check);
bool record_leaves_unjudged(const RunRecord *record, const char *check);

#endif
