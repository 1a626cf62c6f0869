// Removing nodes. The pass only taints them; a task for each does the rest.
#ifndef MODEL_AUTOSCALER_ACTUATOR_H
#define MODEL_AUTOSCALER_ACTUATOR_H

#include "model/autoscaler/planner.h"

typedef enum { DELETION_NONE, DELETION_STARTED, DELETION_FAILED } DeletionResult;

// StartDeletion: takes as many of the plan's nodes as the limits on parallelism allow.
DeletionResult start_deletions(Autoscaler *autoscaler, Plan plan);

#endif
