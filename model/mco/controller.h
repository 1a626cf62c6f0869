// The state of the machine-config-controller process. Private to this folder.
#ifndef MODEL_MCO_CONTROLLER_H
#define MODEL_MCO_CONTROLLER_H

#include "model/kube/client.h"
#include "model/kube/lister.h"
#include "model/kube/workqueue.h"

#define UPDATE_DELAY (5 * SECOND) // from an event to its sync, in both controllers

// What upstream finds by listing a pool's nodes, as sets of their numbers.
typedef struct {
    Series unavailable;
    Series failing;    // at the pool's config
    Series mistainted; // UpdateInProgress is missing although they are behind, or the reverse
    Table behind;      // by zone, those that do not target the pool's config
} PoolIndex;

typedef struct {
    Process process;
    WorkQueue drains;
    WorkQueue pools;
    Table ongoing_drains; // of Time: when the node was last cordoned
    PoolIndex *indexes;   // by pool
    // The drain controller's client has one for each API group.
    RateLimiter core_limiter, apps_limiter, policy_limiter, config_limiter;
    RateLimiter pool_limiter; // the pool controller has a client of its own
} Controller;

static inline Controller *controller_of(Process *process) {
    return CONTAINER_OF(process, Controller, process);
}

static inline bool drain_request_is_applied(const Node *node) {
    const McoAnnotations *annotations = &node->annotations.mco;
    return annotations->desired_drain == annotations->applied_drain &&
           annotations->desired_drain_config == annotations->applied_drain_config;
}

// drain_controller.c
void drain_handle_node(Controller *controller, const Node *before, const Node *after);
ApiError drain_sync_node(Process *process, Name name);

// cordon.c
ApiError cordon_node(Controller *controller, const Node *node);
ApiError uncordon_node(Controller *controller, const Node *node);

// kubectl.c
ApiError kubectl_drain(Process *process, Name node);

// pool_controller.c
void pool_handle_pool(Controller *controller, const Pool *before, const Pool *after);
void pool_handle_node(Controller *controller, const Node *before, const Node *after);
void pool_index_node(Controller *controller, Name name);
void pool_forget_nodes(Controller *controller);
ApiError pool_sync(Process *process, Name name);

#endif
