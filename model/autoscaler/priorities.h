// The provider's first generation, which names its victims by writing priority 1 on them.
#ifndef MODEL_AUTOSCALER_PRIORITIES_H
#define MODEL_AUTOSCALER_PRIORITIES_H

#include "model/autoscaler/attempts.h"

// Marks the machines, then lowers replicas. No lock keeps two calls apart.
ApiError delete_by_priority(Autoscaler *autoscaler, Victims victims);

// Unmarks machines that the pool's replicas still need.
ApiError reset_needed_machines(Autoscaler *autoscaler, const Pool *pool);

#endif
