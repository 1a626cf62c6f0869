// Listens to a history for what came from outside the controllers, and writes that as steps: what
// users and the autoscaler did, and what befell nodes and the cloud.
#ifndef CLUSTER_OBSERVE_STORY_H
#define CLUSTER_OBSERVE_STORY_H

#include "cluster/observe/excerpt.h"
#include "model/kube/observer.h"
#include "sim/sim.h"

typedef struct Narrator Narrator;

// `sim` and `spec` are those of the replay.
Narrator *narrator_new(const Sim *sim, const ClusterSpec *spec);
void narrator_free(Narrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrator, narrator_free)

Observer *narrator_observer(Narrator *narrator);

// After the replay: gives the scenario its steps, and the times that clouds and pods took.
void narrator_finish(Narrator *narrator, const Excerpt *excerpt, Doc *scenario);

#endif
