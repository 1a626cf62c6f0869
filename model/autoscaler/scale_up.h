// From pending pods to more replicas.
#ifndef MODEL_AUTOSCALER_SCALE_UP_H
#define MODEL_AUTOSCALER_SCALE_UP_H

#include "model/autoscaler/state.h"

typedef enum {
    SCALE_UP_NONE,
    SCALE_UP_POSTPONED, // the pods are so new that more may follow
    SCALE_UP_ATTEMPTED
} ScaleUpResult;

// Leaves in the simulation the upcoming nodes, and the waiting pods that fit without a scale-up.
ScaleUpResult scale_up(Autoscaler *autoscaler);

#endif
