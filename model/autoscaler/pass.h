// One pass of the autoscaler's loop.
#ifndef MODEL_AUTOSCALER_PASS_H
#define MODEL_AUTOSCALER_PASS_H

#include "model/autoscaler/state.h"

void run_once(Autoscaler *autoscaler);

#endif
