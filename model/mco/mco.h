// OpenShift's machine-config-operator: the drain and pool controllers, which share a process, and
// each node's daemon. It leaves MCM's pools and nodes alone.
#ifndef MODEL_MCO_MCO_H
#define MODEL_MCO_MCO_H

#include "model/world/world.h"

void mco_launch(Api *api, const Policy *policy, World *world);

#endif
