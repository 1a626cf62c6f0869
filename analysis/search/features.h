// What counts as new behaviour in a run: somebody makes a change of a new sort, two sorts meet in a
// new order, or one comes while other machines are in new phases.
#ifndef ANALYSIS_SEARCH_FEATURES_H
#define ANALYSIS_SEARCH_FEATURES_H

#include "model/kube/observer.h"
#include "sim/search/subject.h"

// A part of one run's state.
typedef struct {
    Observer observer;
    Novelty *const *novelty; // which may be NULL, and is another in each branch of the run
    uint64_t last_sort;
    int32_t phases[PHASE_COUNT]; // how many more machines are in each than at the start
} FeatureWatch;

FeatureWatch feature_watch(Novelty *const *novelty);

#endif
