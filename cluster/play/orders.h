// The commands that play runs: kubectl for what a step changes, and the user's hook for the rest.
#ifndef CLUSTER_PLAY_ORDERS_H
#define CLUSTER_PLAY_ORDERS_H

#include "cluster/play/wire.h"
#include "model/kube/observer.h"

// Where commands go.
typedef struct {
    const char *contexts[CLUSTER_COUNT];
    const char *namespace; // of MCM's objects; NULL for the context's
    char **pools;          // the MachineDeployment for each of the scenario's pools
    char **classes;        // the MachineClass for each template of a pool that rolls; or NULL
    char **hook;           // a command's words; or NULL
} Venue;

// The first of the classes, until the cluster has told its name.
#define PRESENT_CLASS "(the present class)"

typedef struct {
    GPtrArray *words; // end with NULL
    ApiKind kind;     // of the object that it writes; API_KIND_COUNT for the hook's
    char *object;
    Verb verb;
    Actor actor;
} Order;

void order_free(void *order);

static inline GPtrArray *orders_new(void) {
    return g_ptr_array_new_with_free_func(order_free);
}

// As it could be typed into a shell. For the caller to free.
char *words_text(const GPtrArray *words);

// The words of the two commands that write nothing, ended with NULL.
GPtrArray *words_to_list_pools(const Venue *venue);
GPtrArray *words_to_start_proxy(const Venue *venue, ClusterId cluster, const char *socket);

static inline bool venue_has_own_cluster(const Venue *venue, ClusterId cluster) {
    return cluster == CLUSTER_CONTROL ||
           !g_str_equal(venue->contexts[cluster], venue->contexts[CLUSTER_CONTROL]);
}

// What the model's names and times mean in the cluster.
typedef struct {
    const Venue *venue;
    const ClusterSpec *spec; // with the real names
    Time origin;             // time 0, in milliseconds since 1970
} Translation;

// Each adds to `orders`. This one gives the commands that do to the cluster what a step has done to
// the model's pool, set, machine or node.
void order_change(GPtrArray *orders, const Translation *to, const Change *change, Time now);

// Gives the pool the scenario's size and settings, and takes back what the autoscaler asked for.
void order_reset(GPtrArray *orders, const Translation *to, uint32_t pool);

void order_patch(GPtrArray *orders, const Venue *venue, ApiKind kind, const char *name,
                 const Doc *patch, Actor actor);
void order_deletion(GPtrArray *orders, const Venue *venue, ApiKind kind, const char *name,
                    Actor actor);

// `arguments` is a map, or NULL. Each becomes KEY=VALUE.
void order_hook(GPtrArray *orders, const Venue *venue, const char *action, const Doc *arguments);

// API_KIND_COUNT for a kind that play does not see.
ApiKind api_kind_modelled_as(Kind kind);

#endif
