// The world's state, and what its parts need from each other. Private to this folder.
//
// The API's objects are the state wherever they can be. A part learns of every write to them, its
// own too, through its `_changed` function, so it makes no difference who wrote. What can wait for
// the end of a batch of writes, such as replacing pods, is done by world_leave.
#ifndef MODEL_WORLD_PARTS_H
#define MODEL_WORLD_PARTS_H

#include "model/kube/api.h"
#include "model/objects/fit.h"
#include "model/policy/policy.h"
#include "model/world/vacancy.h"

typedef struct World World;
typedef struct Candidate Candidate;
typedef struct CloudFault CloudFault;
typedef struct ZoneHealth ZoneHealth;

typedef enum {
    ALARM_POD, // its start-up, or its shutdown
    ALARM_VM_GONE,
    ALARM_JOIN,
    ALARM_REBOOT,
    ALARM_RANDOM_FAILURE,
    ALARM_CLOUD_CHECK,
    ALARM_IN_PLACE_UPDATE,
    ALARM_CRITICAL_COMPONENTS,
    ALARM_ZONE_OUTAGE,
    ALARM_LEASE,
    ALARM_GARBAGE,
    ALARM_MONITOR_GRACE, // from here on kube-controller-manager's, which wait while it is down
    ALARM_CONDITION_TAINTS,
    ALARM_TAINT_PACE,
    ALARM_TAINT_EVICTION,
    ALARM_POD_COLLECTION,
    ALARM_BUDGET,
    ALARM_VOLUME,
    ALARM_COUNT
} AlarmType;

struct Cloud {
    CloudFault *faults;
};

// The nodes that have room, of one shape and with the same taints.
struct VacancyGroup {
    VacancyGroup *next;
    Vacancy *vacancies;
    NodeInfo like; // an empty one
};

typedef struct {
    VacancyGroup *groups;
    int32_t vms;
    int32_t vm_quota;
} PoolState;

typedef struct {
    Link waiting;           // in World's list, while it has unscheduled pods
    uint32_t waiting_since; // the version at which the oldest of them was created
    int32_t priority;
    uint32_t first_pool, pool_count; // it can run in no others
    // Both are about its waiting pods, by their volume's zone.
    Zones refused;           // they fit nowhere but, perhaps, in the world's `roomier` pools
    Zones preempted_in_vain; // nor can they preempt but, perhaps, on its `eased` nodes
    int32_t replicas;
    int32_t ready;
    int32_t failing;       // active pods that will never be ready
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
    uint64_t seed;
    bool production;
    bool populating; // while the settled cluster of time 0 is made
    bool controller_manager_down;
    bool random_failures_stopped;
    int32_t depth; // of world_enter
    Table alarms[ALARM_COUNT];
    struct Cloud cloud;
    PoolState *pools;
    Time outage_until[ZONE_CAPACITY];
    Time in_place_fault_until[2]; // by InPlaceFault

    WorkloadState *workloads;
    Series daemon_sets;  // the indexes of those workloads
    Series unsettled;    // the indexes of the workloads that have changed in this batch
    Table claims;        // of each volume
    Table stuck_volumes; // the set of those that a silent kubelet cannot unmount

    Table silences; // of SilentKubelet
    void (*fell_silent)(Process *listener);
    Process *listener;
    ConditionTypes memory_pressure, pid_pressure; // empty unless the scenario knows the type
    ZoneHealth *zones;                            // NULL until a node is not Ready
    Table unreachable; // of the nodes that mass-failure protection is pacing
    Table no_execute;  // the set of the nodes whose turn has come
    Table evicting;    // of Time: since when a node has had any NoExecute taint

    Table vacancies;     // of Vacancy
    uint32_t open_nodes; // how many there are
    Taints tolerable;    // the soft ones, and those that some pod tolerates
    int32_t lowest_priority, highest_priority;
    Table eased; // the set of nodes that have changed, or lost a pod, since waiting pods were tried
    Series roomier;        // the set of pools in which room has grown since then
    Resources most_gained; // the most room that a node had after growing
    bool room_grew;        // since then
    Link waiting; // the workloads with unscheduled pods, by priority and then the oldest such pod
    uint32_t first_placed; // how many of the spec's `first_placements` are used
    uint32_t next_pool;    // at which the next sample of a large cluster starts
    Candidate *candidates; // room for one choice of a node
    size_t candidate_capacity;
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

// alarm.c: timers addressed by purpose and object, so that an object at rest costs nothing.
typedef void (*AlarmCallback)(World *world, Name name); // the alarm is no longer set when it runs

void alarms_init(World *world);
void alarms_resume(World *world); // rings those that waited for kube-controller-manager

// alarm_set replaces the object's alarm of this type; alarm_ensure leaves one as it is.
void alarm_set(World *world, AlarmType type, Name name, Duration delay, AlarmCallback ring);
void alarm_ensure(World *world, AlarmType type, Name name, Duration delay, AlarmCallback ring);
void alarm_cancel(World *world, AlarmType type, Name name);

static inline bool alarm_is_set(const World *world, AlarmType type, Name name) {
    return table_has(&world->alarms[type], name);
}

// chance.c: each object has a stream for each purpose, so that what one meets does not depend on
// what happened to others, and two policies meet the same.
Rng chance_stream(const World *world, const char *purpose, Name name);

// From 0 to `most`; `plain` in a run without a seed.
Duration chance_up_to(const World *world, const char *purpose, Name name, Duration most,
                      Duration plain);

// An object's value of a VARYING member.
#define DRAW(world, holder, member, name)                                                          \
    ((holder).member - ((holder).member##_range == 0                                               \
                            ? 0                                                                    \
                            : chance_up_to((world), #member, (name), (holder).member##_range,      \
                                           (holder).member##_range / 2)))

// cloud.c
void cloud_vm_changed(World *world, const Vm *before, const Vm *after);

// garbage.c: for a change to a pool, a set or a machine.
void garbage_changed(World *world, const Change *change);

// kubelet.c: a kubelet is silent while it has any of these reasons.
typedef enum BYTE_SIZED {
    SILENCE_FAILED = 1,
    SILENCE_NO_VM = 2,
    SILENCE_REBOOT = 4,
    SILENCE_ZONE_OUTAGE = 8
} Silence;

typedef struct {
    Time since;
    Time renewed; // its lease
    Silence reasons;
} SilentKubelet;

void kubelet_register(World *world, Name name, Stamp since);
void kubelet_silence(World *world, Name node, Silence reason);
void kubelet_resume(World *world, Name node, Silence reason);
void kubelet_node_changed(World *world, const Node *before, const Node *after);

static inline bool kubelet_is_silent(const World *world, Name node) {
    return table_has(&world->silences, node);
}

// In the production world, pods outlive their Node.
static inline bool kubelet_is_absent(const World *world, Name node) {
    return kubelet_is_silent(world, node) ||
           (world->production && store_node(world->truth, node) == NULL);
}

// lifecycle.c
#define NODE_MONITOR_PERIOD (5 * SECOND)

static inline Time next_monitor_pass(Time after) {
    return after + NODE_MONITOR_PERIOD -
           (after % NODE_MONITOR_PERIOD + NODE_MONITOR_PERIOD) % NODE_MONITOR_PERIOD;
}

void lifecycle_init(World *world);
void lifecycle_admit(World *world, Node *node); // before it registers
void lifecycle_kubelet_changed(World *world, Name node);
void lifecycle_node_changed(World *world, const Node *before, const Node *after);
void lifecycle_check_cloud(World *world, Name node);
void lifecycle_restart(World *world);

// disruption.c
void disruption_node_changed(World *world, const Node *node, bool unreachable);

// taint_eviction.c
void taint_eviction_set_turn(World *world, Name node, bool has_come);
void taint_eviction_review(World *world, Name name);
void taint_eviction_restart(World *world);

// agent.c
void agent_admit(World *world, Node *node); // before it registers
void agent_review(World *world, Name name);

// scheduler.c
void scheduler_init(World *world);
void scheduler_review_node(World *world, Name name);
void scheduler_ease(World *world, Name node);
void scheduler_retry(World *world, uint32_t workload); // on all nodes
void scheduler_review_queue(World *world, uint32_t workload);
void scheduler_bind_waiting(World *world);

// scoring.c
uint32_t scoring_rank(const World *world, const NodeShape *node, const NodeLoad *load);
Name scoring_choose(World *world, const Pod *pod); // NO_NODE if none fits

// preemption.c: makes room for an unscheduled pod and binds it, or returns false.
bool preempt_for(World *world, const Pod *pod);

static inline bool has_priorities(const World *world) {
    return world->lowest_priority < world->highest_priority;
}

static inline bool may_preempt(const World *world, const PodShape *pod) {
    return pod->priority > world->lowest_priority && !pod->never_preempts;
}

// pods.c
Pod pod_prepare(World *world, uint32_t workload); // the next, with its volume
void pod_create(World *world, Pod *pod, Name node);
void pod_bind(World *world, Name name, Name node, Duration wait); // for room on the node
void pod_start(World *world, Name name);
void pod_terminate(World *world, Actor actor, Name name);
void pod_terminate_within(World *world, Actor actor, Name name, Duration grace_period);
void pods_kubelet_returned(World *world, Name node);
void pods_node_changed(World *world, const Node *before, const Node *after);

// workloads.c
void workloads_init(World *world);
void workloads_place(World *world); // the first pods whose nodes the scenario names
void workloads_pod_changed(World *world, const Pod *before, const Pod *after);
void workloads_node_changed(World *world, const Node *before, const Node *after);
void workloads_settle(World *world);
void workloads_restart(World *world);

// scale_in.c: terminates the pods that a workload has too many.
void scale_in(World *world, uint32_t workload);

// budget.c
BudgetStatus budget_to_publish(World *world, uint32_t workload);
ApiError budget_evict(World *world, Actor actor, const Pod *pod);

// volumes.c
void volumes_init(World *world);
void volume_claim(World *world, Pod *pod);
bool volume_serves(const World *world, const Pod *pod); // it is attached for this pod
void volumes_pod_changed(World *world, const Pod *before, const Pod *after);
void volumes_release_stuck(World *world, Name node);
ApiError volume_force_detach(World *world, Actor actor, const Volume *volume);

#endif
