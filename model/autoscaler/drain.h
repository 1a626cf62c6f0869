// The autoscaler's own drain, which comes before it tells the provider, and so before MCM's.
#ifndef MODEL_AUTOSCALER_DRAIN_H
#define MODEL_AUTOSCALER_DRAIN_H

#include "model/autoscaler/state.h"

// Evicts the cached pods side by side, and waits until they are gone.
ApiError autoscaler_drain(Autoscaler *autoscaler, Name node);

#endif
