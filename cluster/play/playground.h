// The cluster in which a scenario is played, and all that play keeps running for it: `kubectl
// proxy`, the proxy with its kubeconfigs, the watches, and the commands that are under way.
#ifndef CLUSTER_PLAY_PLAYGROUND_H
#define CLUSTER_PLAY_PLAYGROUND_H

#include "cluster/play/orders.h"
#include "cluster/play/proxy.h"
#include "cluster/play/roster.h"

typedef struct {
    bool may_guess_pool;     // the only playground may stand for a scenario's only pool
    const char *kubeconfigs; // the folder for them
    Duration patience;       // for the controllers and the pool to be ready
    void (*say)(const char *text);
    GPtrArray *changed; // gets the text of each command that is started
} PlaygroundSettings;

typedef struct OrderListener OrderListener;
struct OrderListener {
    // `answer` is what kubectl printed: the object, unless it was deleted.
    void (*done)(OrderListener *listener, const Order *order, const char *answer);
};

typedef struct {
    PlaygroundSettings settings;
    Venue venue; // with the cluster's own names
    Loop *loop;
    Proxy *proxy;
    Roster *roster;
    OrderListener *listener; // or NULL
    char *namespace, *folder, *sockets[CLUSTER_COUNT];
    Child *kubectl_proxies[CLUSTER_COUNT];
    GPtrArray *kubeconfigs; // their paths
    GPtrArray *errands;     // the orders that have not ended, in their order
    bool has_used_hook;
} Playground;

// Changes nothing in the cluster. Refuses it with an INPUT_ERROR unless each of the pools is there,
// and is labelled as a playground.
Playground *playground_open(const Venue *venue, const ClusterSpec *spec,
                            const PlaygroundSettings *settings, GError **error);

// Ends its faults and its children, and removes its files.
void playground_close(Playground *playground);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Playground, playground_close)

// Takes the orders out of the array. Those of kubectl run one after the other, while a hook starts
// at its turn and holds up nothing. One that fails is a failure of the loop.
void playground_order(Playground *playground, GPtrArray *orders);

// Serves the controllers and runs the orders for this long. False once the loop has a failure.
bool playground_serve(Playground *playground, Duration length);

// Lets go of what the proxy holds, and tells the hook to end what it began.
void playground_end_faults(Playground *playground);

#endif
