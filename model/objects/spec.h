// A cluster as a scenario describes it. Immutable while runs use it.
#ifndef MODEL_OBJECTS_SPEC_H
#define MODEL_OBJECTS_SPEC_H

#include <glib.h>

#include "model/objects/kinds.h"
#include "model/objects/name_table.h"

typedef enum { MANAGER_MCM, MANAGER_MCO } Manager;
typedef enum {
    STRATEGY_ROLLING,
    STRATEGY_RECREATE,
    STRATEGY_IN_PLACE,
    STRATEGY_IN_PLACE_MANUAL
} Strategy;

// What the autoscaler does for one pool in place of its flags. Each may be UNSET.
typedef struct {
    Duration unneeded_time;
    Duration unready_time;
    Duration max_node_provision_time;
    int64_t utilization_threshold; // in millionths
} PoolAutoscaling;

typedef struct {
    const char *name;
    uint32_t worker; // the index of the first pool that was spread over zones with it, or its own
    bool absent;     // until a step adds it
    NodeShape node;  // of each new node
    Taints taints;   // with which each registers
    const NodeShape *const *shapes; // of the first nodes, where those differ
    uint32_t shape_count;
    Manager manager;
    int32_t replicas;
    Strategy strategy;
    IntOrPercent max_surge;
    IntOrPercent max_unavailable;
    MachineConfig config;
    int32_t auto_preserve_max;
    bool paused;
    int32_t min, max; // the autoscaler leaves a pool alone whose max is UNSET
    int32_t priority; // for the priority expander
    int32_t vm_quota; // the most VMs that the cloud grants, or UNSET
    PoolAutoscaling autoscaler;
} PoolSpec;

// Where some of a workload's first pods are.
typedef struct {
    Name node;
    int32_t pods;
} Placement;

// Pools from `first` up to, but without, `end`.
typedef struct {
    uint32_t first, end;
} PoolSpan;

typedef enum { BUDGET_NONE, BUDGET_MIN_AVAILABLE, BUDGET_MAX_UNAVAILABLE } BudgetType;

typedef struct {
    const char *name;
    int32_t replicas; // a DaemonSet has one pod on each node instead
    bool stateful;    // a StatefulSet
    BudgetType budget_type;
    IntOrPercent budget;
    bool always_allow;    // unhealthyPodEvictionPolicy
    IntOrPercent unready; // how many of its pods never get ready
    const Placement *placements;
    size_t placement_count;
    const Zone *volume_zones; // of its first volumes
    size_t volume_zone_count;
    PodShape pod;
    const PoolSpan *span; // only for speed, or NULL: the pod_span of `pod`
} WorkloadSpec;

typedef enum { SCHEDULER_BALANCED, SCHEDULER_BIN_PACKING, SCHEDULER_FEWEST_PODS } SchedulerProfile;

typedef struct {
    VARYING(api_latency);
    VARYING(watch_latency);
    VARYING(vm_create_time);
    VARYING(node_join_time);
    VARYING(vm_delete_time);
    Duration node_monitor_grace;
    VARYING(reboot_time);
    VARYING(in_place_update_time);
    VARYING(volume_attach_time);
    VARYING(volume_detach_time);
    Duration mean_node_lifetime;       // between random failures of one node; 0 for none
    VARYING(critical_components_time); // from a new node's joining until Gardener opens it
    int32_t unreachable_seconds;       // for which pods tolerate that taint by default
    int32_t not_ready_seconds;
    // What the production preset adds.
    bool production; // Kubernetes' own controllers in place of the recordings' simpler rules
    SchedulerProfile scheduler;
    bool cloud_controller_manager;
    bool leader_election;
    bool soft_taints;
    bool lagging_budget_status;
    bool mass_failure_protection;
} WorldSpec;

typedef struct {
    Name node;
    uint32_t next_pool; // the scheduler's, afterwards
} FirstPlacement;

typedef struct {
    PoolSpec *pools;
    uint32_t pool_count;
    WorkloadSpec *workloads;
    uint32_t workload_count;
    WorldSpec world;
    bool autoscaler; // whether its loop runs

    // Each holds the model's own values, then the scenario's.
    const char *taint_keys[TAINT_CAPACITY];
    const char *taint_values[TAINT_CAPACITY]; // NULL for none
    const char *condition_types[CONDITION_CAPACITY];
    const char *preserve_values[PRESERVE_CAPACITY];
    const char *zones[ZONE_CAPACITY]; // NULL for NO_ZONE
    Taints soft_taints;               // those whose effect is PreferNoSchedule
    Taints evicting_taints;           // and NoExecute

    NameTable names;
    // Objects of no pool, such as an orphan VM, have the owner `pool_count`, and numbers up to
    // this. Number 0 is the name of nothing.
    uint32_t stray_count;

    // Only for speed, or NULL: runs of one case may share an array of FirstPlacement, empty at
    // first, so that nodes are scored for the pods of time 0 only once. No seed moves those.
    GArray *first_placements;
} ClusterSpec;

// Defaults, by the production preset, and no pools or workloads.
ClusterSpec cluster_spec_default(void);
PoolSpec pool_spec_default(Manager manager);
WorkloadSpec workload_spec_default(void);
// The preset, with its own API latency.
void world_spec_set_production(WorldSpec *world, bool production);

// These find a word, or add it, in which case its texts must last. Each returns its CAPACITY if
// there is no room. The model's own taints have any value.
Zone cluster_spec_zone(ClusterSpec *spec, const char *text);
Taint cluster_spec_taint(ClusterSpec *spec, const char *key, const char *value, TaintEffect effect);

TaintEffect taint_effect(const ClusterSpec *spec, Taint taint);
Taints taints_like(const ClusterSpec *spec, Taint taint); // all that have its key

// The one with which a node registers.
const NodeShape *first_shape_of(const ClusterSpec *spec, Name node);

// As it registers, with its shape and its pool's taints, but no condition. Number 0 gives the
// pool's template.
Node node_new(const ClusterSpec *spec, Name name);

// Unscheduled.
static inline Pod pod_new(const ClusterSpec *spec, Name name) {
    return (Pod){.meta = {.name = name, .kind = KIND_POD},
                 .spec.shape = &spec->workloads[name.owner].pod};
}

bool cluster_spec_has_manager(const ClusterSpec *spec, Manager manager);

// Whether a pool, set, class, machine or node is MCM's business.
static inline bool is_managed_by_mcm(const ClusterSpec *spec, Name name) {
    return name.owner < spec->pool_count && spec->pools[name.owner].manager == MANAGER_MCM;
}

// How many pools or workloads there are to own objects of a kind.
static inline uint32_t owner_count(const ClusterSpec *spec, Kind kind) {
    return kind_belongs_to_workload(kind) ? spec->workload_count : spec->pool_count;
}

static inline bool is_daemon_set_pod(const ClusterSpec *spec, Name pod) {
    return spec->workloads[pod.owner].pod.daemon_set;
}

// Neither a cordon nor a hard taint keeps pods off it, but for the taints of its whole pool.
static inline bool node_is_open(const ClusterSpec *spec, const Node *node) {
    uint32_t pool = node->meta.name.owner;
    Taints harmless = spec->soft_taints | (pool < spec->pool_count ? spec->pools[pool].taints : 0);
    return !node->spec.unschedulable && (node->spec.taints & ~harmless) == 0;
}

#endif
