// Gardener's cluster autoscaler: a process that turns pending pods into replicas, and unneeded
// nodes into deletions. It is given every MCM pool; one without a `max` keeps its size.
#ifndef MODEL_AUTOSCALER_AUTOSCALER_H
#define MODEL_AUTOSCALER_AUTOSCALER_H

#include "model/kube/process.h"

typedef struct Autoscaler Autoscaler;

// Its first pass comes one scan interval later.
Autoscaler *autoscaler_launch(Api *api, const Policy *policy);

#endif
