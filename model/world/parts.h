// The world's state, and what its parts need from each other. Private to this folder.
//
// The API's objects are the state wherever they can be. A part learns of every write to them, its
// own too, through its `_changed` function, so it makes no difference who wrote. What can wait for
// the end of a batch of writes, such as replacing pods, is done by world_leave.
#ifndef MODEL_WORLD_PARTS_H
#define MODEL_WORLD_PARTS_H

#include "model/world/alarm.h"
#include "model/world/cloud.h"
#include "model/world/vacancy.h"

typedef struct CloudFault CloudFault;
typedef struct ZoneHealth ZoneHealth;

struct Cloud {
    CloudFault *faults;
    Time join_fault_until;
};

typedef struct {
    Vacancy *vacancies;
    int32_t vms;
    Time outage_until; // of its zone
} PoolState;

typedef struct {
    Link waiting;           // in World's list, while it has unscheduled pods
    uint32_t waiting_since; // the version at which the oldest of them was created
    int32_t replicas;
    int32_t ready;
    Series active;         // the pods that are not terminating
    Series unscheduled;    // those of them that have no node
    uint32_t spare_volume; // the last that a pod gave up and no other has claimed, or 0
} WorkloadState;

struct World {
    Reactor reactor;
    Api *api;
    Sim *sim;
    Arena *arena;
    const Store *truth;
    const ClusterSpec *spec;
    const Policy *policy;
    bool populating; // while the settled cluster of time 0 is made
    int32_t depth;   // of world_enter
    Table alarms[ALARM_COUNT];
    Cloud cloud;
    PoolState *pools;
    WorkloadState *workloads;
    Series daemon_sets;  // the indexes of those workloads
    Series unsettled;    // the indexes of the workloads that have changed in this batch
    Table silences;      // of Silence, for each kubelet that is silent
    Table vacancies;     // of Vacancy
    uint32_t open_nodes; // how many there are
    bool room_grew;      // since waiting pods were last tried
    Link waiting;        // the workloads with unscheduled pods, the oldest such pod first
    Table claims;        // of each volume
    Table stuck_volumes; // the set of those that a silent kubelet cannot unmount
    ZoneHealth *zones;   // by pool; NULL until a node turns unreachable
    Table unreachable;   // of the nodes that mass-failure protection is pacing
    Time in_place_fault_until[IN_PLACE_FAULT_COUNT];
};

#define NO_NODE ((Name){0, 0})

// world.c: whatever enters the world from outside stands between these two.
static inline void world_enter(World *world) {
    world->depth++;
}

void world_leave(World *world);

static inline Stamp world_stamp(const World *world) {
    return stamp_at(world->sim->now);
}

// cloud.c
void cloud_vm_changed(World *world, const Vm *before, const Vm *after);

// kubelet.c: a kubelet is silent while it has any of these reasons.
typedef enum BYTE_SIZED {
    SILENCE_FAILED = 1,
    SILENCE_NO_VM = 2,
    SILENCE_REBOOT = 4,
    SILENCE_ZONE_OUTAGE = 8
} Silence;

void kubelet_register(World *world, Name name, Stamp since);
void kubelet_silence(World *world, Name node, Silence reason);
void kubelet_resume(World *world, Name node, Silence reason);
void kubelet_node_changed(World *world, const Node *before, const Node *after);

static inline bool kubelet_is_silent(const World *world, Name node) {
    return table_has(&world->silences, node);
}

// lifecycle.c
void lifecycle_kubelet_changed(World *world, Name node);
void lifecycle_node_changed(World *world, const Node *before, const Node *after);
void lifecycle_start_eviction_clock(World *world, Name node);
void lifecycle_check_cloud(World *world, Name node);

// disruption.c
void disruption_node_changed(World *world, Name node, bool unreachable);

// agent.c
void agent_review(World *world, Name name);

// scheduler.c
void scheduler_review_node(World *world, Name node);
Name scheduler_choose(const World *world, uint32_t workload); // NO_NODE if none fits
void scheduler_review_queue(World *world, uint32_t workload);
void scheduler_bind_waiting(World *world);

// pods.c
void pod_create(World *world, uint32_t workload, Name node);
void pod_bind(World *world, Name name, Name node);
void pod_start(World *world, Name name);
void pod_terminate(World *world, Actor actor, Name name);
void pods_evict_from(World *world, Name node);
void pods_finish_overdue(World *world, Name node);
void pods_node_changed(World *world, const Node *before, const Node *after);

// workloads.c
void workloads_init(World *world);
void workloads_pod_changed(World *world, const Pod *before, const Pod *after);
void workloads_follow_node(World *world, Name node, bool added);
void workloads_settle(World *world);

// budget.c
BudgetStatus budget_to_publish(World *world, uint32_t workload);
ApiError budget_evict(World *world, Actor actor, const Pod *pod);

// volumes.c
void volumes_init(World *world);
uint32_t volume_claim(World *world, Name pod);
void volumes_pod_changed(World *world, const Pod *before, const Pod *after);
void volumes_release_stuck(World *world, Name node);
ApiError volume_force_detach(World *world, Actor actor, const Volume *volume);

#endif
