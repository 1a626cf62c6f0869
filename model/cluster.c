#include "model/cluster.h"

Cluster *cluster_new(Sim *sim, const ClusterSpec *spec, const Policy *policy) {
    Cluster *cluster = arena_alloc_raw(&sim->arena, sizeof *cluster);
    api_init(&cluster->api, sim, spec);
    cluster->policy = policy;
    cluster->world = NULL;
    return cluster;
}

static void populate_pool(Api *api, uint32_t index) {
    const PoolSpec *spec = &api->spec->pools[index];
    Pool pool = {
        .meta = {.name = {index, 0},
                 .kind = KIND_POOL,
                 .created = world_initial_creation(spec->replicas, 1)},
        .spec = {.config = &spec->config,
                 .replicas = spec->replicas,
                 .template_number = 1,
                 .auto_preserve_max = spec->auto_preserve_max,
                 .paused = spec->paused},
    };
    api_put(api, ACTOR_WORLD, &pool.meta);
}

void cluster_populate(Cluster *cluster) {
    for (uint32_t pool = 0; pool < cluster->api.spec->pool_count; pool++)
        populate_pool(&cluster->api, pool);
}

void cluster_launch(Cluster *cluster) {}
