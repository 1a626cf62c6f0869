// A whole simulated cluster, put together in a Sim's arena.
//
//     Cluster *cluster = cluster_new(sim, spec, policy);
//     api_observe(&cluster->api, ...);   // whoever must see the first objects appear
//     cluster_populate(cluster);         // healthy and settled; api_put may unsettle it now
//     cluster_launch(cluster);           // the controllers start, with synced caches
//     sim_run(sim, duration);
#ifndef MODEL_CLUSTER_H
#define MODEL_CLUSTER_H

#include "model/world/world.h"

typedef struct {
    Api api;
    const Policy *policy;
    World *world; // from cluster_populate on
} Cluster;

// `spec` and `policy` must outlive the run.
Cluster *cluster_new(Sim *sim, const ClusterSpec *spec, const Policy *policy);
void cluster_populate(Cluster *cluster);
void cluster_launch(Cluster *cluster);

// Creates an mcm pool that was `absent`, as its operator would. False if it exists.
bool cluster_add_pool(Api *api, Actor actor, uint32_t pool);

#endif
