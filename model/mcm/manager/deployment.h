// One pass of the MachineDeployment controller.
#ifndef MODEL_MCM_MANAGER_DEPLOYMENT_H
#define MODEL_MCM_MANAGER_DEPLOYMENT_H

#include "model/mcm/manager/manager.h"

// As upstream, a pass keeps working from these copies after it has written to their objects, so a
// second write to one of them conflicts.
typedef struct {
    Process *process;
    const PoolSpec *spec;
    Pool pool;       // read live
    MachineSet *old; // from the cache: the sets of other templates, oldest first
    size_t old_count;
    const MachineSet *listed; // from the cache: the set of the pool's template, or NULL
    bool old_machines_exist;  // in the cache
    MachineSet *newest;       // `listed` as sync_newest_set left it, or NULL
    MachineSet newest_copy;
} Deployment;

// Counts the old sets and then the newest, if there is one.
static inline size_t set_count(const Deployment *d) {
    return d->old_count + (d->newest != NULL);
}

static inline const MachineSet *set_at(const Deployment *d, size_t index) {
    return index < d->old_count ? &d->old[index] : d->newest;
}

// history.c: deleting old sets that are empty, where the deployment keeps no history.
ApiError delete_empty_old_sets(const Deployment *d);

// marks.c: passing the autoscaler's choice of machines on to them.
ApiError mark_machines_for_deletion(Deployment *d);

// newest_set.c
typedef enum { FIND_ONLY, FIND_OR_CREATE } SetLookup;
ApiError sync_newest_set(Deployment *d, SetLookup lookup);

// scaling.c
int32_t max_surge(const PoolSpec *spec, const Pool *pool);
int32_t min_available(const Deployment *d);
int32_t newest_set_replicas(const Deployment *d, int32_t current);
bool is_scaling_event(const Deployment *d);
ApiError scale_sets(Deployment *d);

// Writes only if the size changes. `updated` may be NULL.
ApiError resize_set(const Deployment *d, const MachineSet *set, int32_t replicas,
                    MachineSet *updated);

// deployment_status.c
typedef struct {
    int32_t wanted; // spec.replicas
    int32_t old_wanted;
    ReplicaStatus reported;
} SetTotals;

SetTotals set_totals(const Deployment *d);
bool deployment_is_complete(const Deployment *d, const PoolStatus *status);
ApiError sync_deployment_status(Deployment *d);
ApiError sync_rollout_status(Deployment *d);
ApiError check_paused_condition(Deployment *d);

// Writes the status of a copy, so that the pass's own keeps its old version.
ApiError write_deployment_status(const Deployment *d, PoolStatus status);

// rollout_nodes.c: what a rollout does to nodes.
typedef struct {
    Name name;
    bool has_node;
    bool preserved;
} Member;

typedef struct {
    Member *items;
    size_t count;
} Members;

Members list_members(Process *process, const MachineSet *set);
bool old_sets_are_serving(const Deployment *d);
void taint_old_nodes(const Deployment *d);
ApiError untaint_newest_nodes(const Deployment *d);
void disable_scale_down(const Deployment *d);
ApiError enable_scale_down(const Deployment *d);

// The strategies.
ApiError rollout_rolling(Deployment *d);
ApiError rollout_recreate(Deployment *d);
ApiError rollout_in_place(Deployment *d);

#endif
