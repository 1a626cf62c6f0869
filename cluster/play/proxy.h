// Stands between the controllers and `kubectl proxy`, and does to requests and watch events what a
// gate says. Without a gate, everything passes as it is.
//
// It listens on loopback. Each process has an address of its own for each cluster, whose path
// begins with a secret: client-go sends no token without TLS.
#ifndef CLUSTER_PLAY_PROXY_H
#define CLUSTER_PLAY_PROXY_H

#include "cluster/play/relay.h"

enum { PROXIED_COUNT = PROCESS_PROVIDER + 1 }; // MCM's two processes

typedef struct {
    ProcessId process;
    ClusterId cluster;
    ApiCall api;
    bool loses_answer;
    WallTime start; // when it was passed on
} ProxiedCall;

// Zeroed, the request goes as usual.
typedef struct {
    Duration delay;
    ApiError error;    // it gets this answer, and takes no effect
    bool loses_answer; // it takes effect, and is answered with an InternalError
    Duration silence;  // its answer comes this much later
} Fate;

// Zeroed, the event goes as soon as those before it have.
typedef struct {
    Duration delay;
    bool merges; // it replaces a modification of its object that waits likewise
} Hold;

typedef struct Gate Gate;
struct Gate {
    Fate (*admit)(Gate *gate, const ProxiedCall *call);
    Hold (*hold)(Gate *gate, const ProxiedCall *watch, const char *namespace, const char *name);

    // Of all but watches, with the server's own status. The body is empty unless it is JSON.
    void (*answered)(Gate *gate, const ProxiedCall *call, int status, Bytes body);
};

typedef struct Proxy Proxy;

// `sockets` are by ClusterId, and must outlive it. NULL, with the loop's failure.
Proxy *proxy_new(Loop *loop, char *const *sockets);
void proxy_free(Proxy *proxy);

// Has the secret in it. For the caller to free.
char *proxy_url(const Proxy *proxy, ProcessId process, ClusterId cluster);

// NULL also lets go of all that is held.
void proxy_set_gate(Proxy *proxy, Gate *gate);

bool proxy_is_watching(const Proxy *proxy, ProcessId process, ApiKind kind);

extern const char *const cluster_words[CLUSTER_COUNT];

#endif
