// The machine-config-daemon of every node. A daemon has a task only while its node is updating.
#ifndef MODEL_MCO_DAEMON_H
#define MODEL_MCO_DAEMON_H

#include "model/world/world.h"

void daemons_launch(Api *api, const Policy *policy, World *world);

#endif
