// A cluster as a scenario describes it. Immutable while runs use it.
#ifndef MODEL_OBJECTS_SPEC_H
#define MODEL_OBJECTS_SPEC_H

#include "model/objects/kinds.h"

// intstr.IntOrString
typedef struct {
    int32_t value;
    bool percent;
} IntOrPercent;

typedef enum { ROUND_DOWN, ROUND_UP } Rounding;

static inline int32_t scaled_value(IntOrPercent amount, int32_t total, Rounding rounding) {
    if (!amount.percent)
        return amount.value;
    return (int32_t)(((int64_t)amount.value * total + (rounding == ROUND_UP ? 99 : 0)) / 100);
}

typedef struct {
    int64_t millicores;
    int64_t bytes;
} Resources;

typedef enum { MANAGER_MCM, MANAGER_MCO } Manager;
typedef enum {
    STRATEGY_ROLLING,
    STRATEGY_RECREATE,
    STRATEGY_IN_PLACE,
    STRATEGY_IN_PLACE_MANUAL
} Strategy;

typedef struct {
    const char *name;
    const char *zone; // NULL for none
    Manager manager;
    int32_t replicas;
    Strategy strategy;
    IntOrPercent max_surge;
    IntOrPercent max_unavailable;
    MachineConfig config;
    int32_t auto_preserve_max;
    bool paused;
    int32_t pods_per_node;
    Resources capacity; // of one node; 0 for no limit
    int32_t min, max;   // the autoscaler leaves a pool alone whose max is UNSET
    int32_t priority;   // for the priority expander
    int32_t vm_quota;   // the most VMs that the cloud grants, or UNSET
} PoolSpec;

typedef enum { BUDGET_NONE, BUDGET_MIN_AVAILABLE, BUDGET_MAX_UNAVAILABLE } BudgetType;

typedef struct {
    const char *name;
    uint32_t first_pool, pool_count; // where it may run; a pool over zones is several in a row
    int32_t replicas;
    Duration startup_time;
    Duration shutdown_time;
    Duration grace_period;
    BudgetType budget_type;
    IntOrPercent budget;
    Resources requests;
    bool daemon_set; // one pod on each node, whatever `replicas` says
    bool has_volume; // one for each replica
} WorkloadSpec;

typedef struct {
    Duration api_latency;
    Duration watch_latency;
    Duration vm_create_time;
    Duration node_join_time;
    Duration vm_delete_time;
    Duration node_monitor_grace;
    Duration reboot_time;
    Duration in_place_update_time;
    Duration volume_attach_time;
    Duration volume_detach_time;
    Duration mean_node_lifetime; // between random failures of one node; 0 for none
    // What the production preset adds.
    bool cloud_controller_manager;
    bool leader_election;
    bool soft_taints;
    bool lagging_budget_status;
    bool mass_failure_protection;
} WorldSpec;

// Texts that the model handles by their index.
typedef struct {
    const char **texts;
    uint32_t count;
} Glossary;

typedef struct {
    PoolSpec *pools;
    uint32_t pool_count;
    WorkloadSpec *workloads;
    uint32_t workload_count;
    WorldSpec world;
    bool autoscaler; // whether its loop runs

    // Each holds the model's own values, then the scenario's.
    const char *taint_keys[TAINT_CAPACITY];
    const char *condition_types[CONDITION_CAPACITY];
    const char *preserve_values[PRESERVE_CAPACITY];
    Taints soft_taints; // those whose effect is PreferNoSchedule

    // Names of no pool's form, such as an orphan VM's. Their owner is `pool_count`, and their
    // number their index plus one. Number 0 is the name of nothing.
    Glossary stray_names;
} ClusterSpec;

// Defaults, by the production preset, and no pools or workloads.
ClusterSpec cluster_spec_default(void);
PoolSpec pool_spec_default(Manager manager);
WorkloadSpec workload_spec_default(void); // the caller sets `pool_count`
void world_spec_set_production(WorldSpec *world, bool production);

bool cluster_spec_has_manager(const ClusterSpec *spec, Manager manager);

// Whether a pool, set, class, machine or node is MCM's business.
static inline bool is_managed_by_mcm(const ClusterSpec *spec, Name name) {
    return name.owner < spec->pool_count && spec->pools[name.owner].manager == MANAGER_MCM;
}

// How many pools or workloads there are to own objects of a kind.
static inline uint32_t owner_count(const ClusterSpec *spec, Kind kind) {
    return kind_belongs_to_workload(kind) ? spec->workload_count : spec->pool_count;
}

static inline bool workload_may_run_in(const WorkloadSpec *workload, uint32_t pool) {
    return pool - workload->first_pool < workload->pool_count;
}

static inline bool is_daemon_set_pod(const ClusterSpec *spec, Name pod) {
    return spec->workloads[pod.owner].daemon_set;
}

// Neither a cordon nor a hard taint keeps pods off it.
static inline bool node_is_open(const ClusterSpec *spec, const Node *node) {
    return !node->spec.unschedulable && (node->spec.taints & ~spec->soft_taints) == 0;
}

#endif
