// Everything around the controllers: the cloud, kubelets, node lifecycle, scheduler, workloads and
// disruption budgets. It answers to changes in the API at once, so most steps are plain writes;
// this header has the rest. Each function returns false if its target does not exist.
#ifndef MODEL_WORLD_WORLD_H
#define MODEL_WORLD_WORLD_H

#include "model/kube/api.h"
#include "model/policy/policy.h"

typedef struct World World;

// Becomes the API's reactor, and creates the first VMs, nodes, workloads and pods. The first
// machine of a pool and its node were made at FIRST_MACHINE_CREATED, the others a second apart.
World *world_new(Api *api, const Policy *policy);

#define FIRST_MACHINE_CREATED (-HOUR)

// When machine `number` of a pool that starts with `replicas` was made. Always before time 0.
static inline Stamp world_initial_creation(int32_t replicas, uint32_t number) {
    Time first = LESSER(FIRST_MACHINE_CREATED, -replicas * SECOND);
    return stamp_at(first + (number - 1) * SECOND);
}

bool world_scale_workload(World *world, uint32_t workload, int32_t replicas);
bool world_fail_node(World *world, Name node);
bool world_recover_node(World *world, Name node);
bool world_lose_vm(World *world, Name vm);
void world_orphan_vm(World *world, uint32_t pool, Name vm);

// VMs whose creation starts in this window never register a node.
void world_join_fault(World *world, Duration length);

// Silences the kubelet for the reboot time, during which the node's status says `rebooting`.
bool world_reboot_node(World *world, Actor actor, Name node);

// An API outage. With leader election, a process whose lease is there exits if it lasts.
void world_cut_off(World *world, ClusterId cluster, Duration length);

// The zone's kubelets are silent for the window, and VMs cannot be created there.
bool world_zone_outage(World *world, const char *zone, Duration length);

typedef enum { IN_PLACE_FAULT_FAILS, IN_PLACE_FAULT_HANGS, IN_PLACE_FAULT_COUNT } InPlaceFault;

// A node agent that starts an in-place update in this window reports failure, or never answers.
void world_in_place_fault(World *world, InPlaceFault fault, Duration length);

#endif
