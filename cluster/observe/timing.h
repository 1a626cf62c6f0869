// Measures how long a history's cloud, nodes and pods took.
#ifndef CLUSTER_OBSERVE_TIMING_H
#define CLUSTER_OBSERVE_TIMING_H

#include "cluster/observe/excerpt.h"
#include "model/kube/observer.h"

typedef struct Stopwatch Stopwatch;

Stopwatch *stopwatch_new(const ClusterSpec *spec);
void stopwatch_free(Stopwatch *watch);

void stopwatch_take(Stopwatch *watch, const Change *change, Time now);

// Writes the medians into `world` and `workloads`.
void stopwatch_write(Stopwatch *watch, const Excerpt *excerpt, Doc *scenario);

// When each VM was made whose node had not joined by `end`, though others had in half the time. An
// array of Time, for the caller to free.
GArray *stopwatch_never_joined(Stopwatch *watch, Time end);

#endif
