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
bool world_fail_node_since(World *world, Name node, Time since); // which is not in the future
bool world_recover_node(World *world, Name node);
bool world_lose_vm(World *world, Name vm);
void world_orphan_vm(World *world, uint32_t pool, Name vm);

// A machine's VM that was asked for at that time, and whose node is yet to register.
void world_add_vm(World *world, Name vm, Time created);

// The most VMs that the cloud grants a pool from now on, or UNSET.
void world_set_quota(World *world, uint32_t pool, int32_t quota);

// From now on, `meanNodeLifetime` fails no node.
void world_stop_random_failures(World *world);

// Where a fault of the cloud strikes.
typedef struct {
    uint32_t pool; // NAME_ANY for all
    Zone zone;     // NO_ZONE for all
} CloudScope;

#define WHOLE_CLOUD ((CloudScope){NAME_ANY, NO_ZONE})

// VMs whose creation starts in this window never register a node.
void world_join_fault_in(World *world, CloudScope scope, Duration length);

// Silences the kubelet for the reboot time, during which the node's status says `rebooting`.
bool world_reboot_node(World *world, Actor actor, Name node);

// An API outage. With leader election, a process whose lease is there exits if it lasts.
void world_cut_off(World *world, ClusterId cluster, Duration length);

// The zone's kubelets are silent for the window, and VMs cannot be created there.
bool world_zone_outage(World *world, const char *zone_name, Duration length);

// Node leases, as dependency-watchdog reads them. The table's keys are the nodes' names, and the
// one listener is told of each that is added.
const Table *world_silent_kubelets(const World *world);
Time world_lease_renewed(const World *world, Name node);
void world_on_silence(World *world, void (*fell_silent)(Process *listener), Process *listener);

// While kube-controller-manager is down no node turns Unknown or is tainted, no pod is evicted for
// a taint, replaced or collected, no budget's status is written and no volume moves. On its return,
// silences and tolerations count from the start.
void world_scale_controller_manager(World *world, bool up);

typedef enum { IN_PLACE_FAULT_FAILS, IN_PLACE_FAULT_HANGS, IN_PLACE_FAULT_COUNT } InPlaceFault;

// A node agent that starts an in-place update in this window reports failure, or never answers.
void world_in_place_fault(World *world, InPlaceFault fault, Duration length);

#endif
