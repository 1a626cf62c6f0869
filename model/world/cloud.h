// The cloud, as MCM's driver sees it. Calls block the calling task, and complete in the cloud even
// if its process dies meanwhile. Each is a choice point and is reported as a Request.
#ifndef MODEL_WORLD_CLOUD_H
#define MODEL_WORLD_CLOUD_H

#include "model/world/world.h"

typedef struct Cloud Cloud;

Cloud *world_cloud(World *world);

CloudCode cloud_create_machine(Cloud *cloud, Name machine);

// The VM gets a deletion time as the call starts, and goes as it returns.
CloudCode cloud_delete_machine(Cloud *cloud, Name vm);

// CLOUD_NOT_FOUND if the machine has no VM.
CloudCode cloud_machine_status(Cloud *cloud, Name machine);

// Never fails. Returns where to read the KIND_VM objects, until the task next blocks.
const Store *cloud_list_machines(Cloud *cloud, Name class_name);

// Calls with this verb that start in the window fail at once.
void cloud_fault_in(Cloud *cloud, CloudScope scope, Verb call, CloudCode error, Duration length);

#endif
