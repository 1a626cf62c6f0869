#include "model/mcm/mcm.h"

#include "model/mcm/manager/deployment.h"
#include "model/mcm/provider/provider.h"

static Object settled_meta(Api *api, Kind kind, const Pool *pool) {
    return (Object){.name = api_next_name(api, kind, pool->meta.name.owner),
                    .created = pool->meta.created,
                    .kind = kind,
                    .finalizer = true};
}

static void settle_machine(Api *api, const Pool *pool, bool has_node) {
    Machine machine = {
        .meta = settled_meta(api, KIND_MACHINE, pool),
        .labels = {.set = 1, .has_node = has_node},
        .annotations = {.priority = PRIORITY_DEFAULT, .has_priority = true},
        .spec = {.config = pool->spec.config, .class_number = 1, .has_provider_id = true},
        .status = {.operation = {OPERATION_CREATE, STATE_SUCCESSFUL, NEXT_NOTHING, CLOUD_OK},
                   .phase = has_node ? PHASE_RUNNING : PHASE_AVAILABLE},
    };
    Stamp created = world_initial_creation(pool->spec.replicas, machine.meta.name.number);
    machine.meta.created = machine.status.operation_at = machine.status.updated_at = created;
    if (has_node)
        condition_set(&machine.status.conditions, CONDITION_READY, STATUS_TRUE, created);
    api_put(api, ACTOR_WORLD, &machine.meta);
}

void mcm_settle_pool(Api *api, const Policy *policy, Pool *pool) {
    int32_t replicas = pool->spec.replicas;
    bool has_nodes = policy_has_target_cluster(policy);
    ReplicaStatus counts = {.replicas = replicas,
                            .ready = has_nodes ? replicas : 0,
                            .available = replicas,
                            .observed_generation = 1};
    pool->meta.finalizer = true;
    pool->spec.keeps_no_history = policy->defaults == DEFAULTS_GARDENER;
    pool->annotations.revision = 1;
    pool->status =
        (PoolStatus){.counts = counts,
                     .updated = replicas,
                     .minimum_available = true,
                     .progress = pool->spec.paused ? PROGRESS_PAUSED : PROGRESS_SET_AVAILABLE};
    api_put(api, ACTOR_WORLD, &pool->meta);

    MachineSet set = {
        .meta = settled_meta(api, KIND_MACHINESET, pool),
        .annotations = {.revision = 1,
                        .desired_replicas = replicas,
                        .max_replicas =
                            replicas + max_surge(&api->spec->pools[pool->meta.name.owner], pool)},
        .spec = {.config = pool->spec.config,
                 .replicas = replicas,
                 .template_number = pool->spec.template_number,
                 .auto_preserve_max = pool->spec.auto_preserve_max},
        .status = {.counts = counts},
    };
    api_put(api, ACTOR_WORLD, &set.meta);
    Object machine_class = settled_meta(api, KIND_MACHINECLASS, pool);
    api_put(api, ACTOR_WORLD, &machine_class);
    for (int32_t i = 0; i < replicas; i++)
        settle_machine(api, pool, has_nodes);
}

void mcm_note_last_pass(Api *api, Name machine, Duration ago) {
    *(Time *)table_ensure(&api->last_passes, &api->sim->arena, machine) = -ago;
}

void mcm_launch(Api *api, const Policy *policy, World *world) {
    manager_launch(api, policy);
    provider_launch(api, policy, world_cloud(world));
}
