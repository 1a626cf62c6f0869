// Plays a history into the model's API server, with no controller and no world behind it. So the
// recorder and the checks get the same stream of changes as from a simulation.
#ifndef CLUSTER_OBSERVE_REPLAY_H
#define CLUSTER_OBSERVE_REPLAY_H

#include "cluster/import/sketch.h"
#include "cluster/observe/excerpt.h"
#include "runner/run.h"

// The sketch is of the excerpt's inventory. Its loaded case is the one that is played, and is used
// up: it learns names, and budgets as they change. `observer` may be NULL.
RunRecord *replay(Runner *runner, const Excerpt *excerpt, Sketch *sketch, Observer *observer);

#endif
