#include "model/cluster.h"

#include "model/autoscaler/autoscaler.h"
#include "model/gardener/gardener.h"
#include "model/mcm/mcm.h"
#include "model/mco/mco.h"

static void draw(const Sim *sim, Duration *most, Duration range, uint64_t purpose) {
    uint64_t seed = sim->rng.state;
    *most -= seed == 0 ? range / 2
                       : (Duration)(rng_mix(rng_mix(seed) + purpose) % (uint64_t)(range + 1));
}

// Once for the run, since a watch keeps its order. The world draws its other times for each object.
static const ClusterSpec *with_latencies_drawn(Sim *sim, const ClusterSpec *spec) {
    if (spec->world.api_latency_range == 0 && spec->world.watch_latency_range == 0)
        return spec;
    ClusterSpec *drawn = ARENA_NEW(&sim->arena, ClusterSpec);
    *drawn = *spec;
    draw(sim, &drawn->world.api_latency, spec->world.api_latency_range, 1);
    draw(sim, &drawn->world.watch_latency, spec->world.watch_latency_range, 2);
    return drawn;
}

Cluster *cluster_new(Sim *sim, const ClusterSpec *spec, const Policy *policy) {
    Cluster *cluster = arena_alloc_raw(&sim->arena, sizeof *cluster);
    api_init(&cluster->api, sim, with_latencies_drawn(sim, spec));
    cluster->policy = policy;
    cluster->world = NULL;
    return cluster;
}

static Pool new_pool(const ClusterSpec *cluster, uint32_t index) {
    const PoolSpec *spec = &cluster->pools[index];
    return (Pool){
        .meta = {.name = {index, 0}, .kind = KIND_POOL},
        .spec = {.config = &spec->config,
                 .replicas = spec->replicas,
                 .template_number = 1,
                 .auto_preserve_max = spec->auto_preserve_max,
                 .max_surge = spec->max_surge,
                 .max_unavailable = spec->max_unavailable,
                 .paused = spec->paused},
    };
}

static void populate_pool(Api *api, const Policy *policy, uint32_t index) {
    const PoolSpec *spec = &api->spec->pools[index];
    Pool pool = new_pool(api->spec, index);
    pool.meta.created = world_initial_creation(spec->replicas, 1);
    if (spec->manager == MANAGER_MCM)
        mcm_settle_pool(api, policy, &pool);
    else
        api_put(api, ACTOR_WORLD, &pool.meta);
}

void cluster_populate(Cluster *cluster) {
    for (uint32_t pool = 0; pool < cluster->api.spec->pool_count; pool++)
        if (!cluster->api.spec->pools[pool].absent)
            populate_pool(&cluster->api, cluster->policy, pool);
    cluster->world = world_new(&cluster->api, cluster->policy);
}

bool cluster_add_pool(Api *api, Actor actor, uint32_t pool) {
    if (store_pool(&api->truth, (Name){pool, 0}) != NULL)
        return false;
    Pool added = new_pool(api->spec, pool);
    Name class_name = api_next_name(api, KIND_MACHINECLASS, pool);
    added.spec.template_number = class_name.number;
    api_put(api, actor, &(Object){.name = class_name, .kind = KIND_MACHINECLASS});
    api_put(api, actor, &added.meta);
    return true;
}

void cluster_launch(Cluster *cluster) {
    if (cluster_spec_has_manager(cluster->api.spec, MANAGER_MCM))
        mcm_launch(&cluster->api, cluster->policy, cluster->world);
    if (cluster_spec_has_manager(cluster->api.spec, MANAGER_MCO))
        mco_launch(&cluster->api, cluster->policy, cluster->world);
    if (cluster->api.spec->autoscaler)
        autoscaler_launch(&cluster->api, cluster->policy);
    gardener_launch(&cluster->api, cluster->policy, cluster->world);
}
