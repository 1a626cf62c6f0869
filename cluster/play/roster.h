// What is in the cluster now, by watches of play's own: the playground's pools with their sets,
// machines and nodes, and all pods and budgets.
#ifndef CLUSTER_PLAY_ROSTER_H
#define CLUSTER_PLAY_ROSTER_H

#include "cluster/play/relay.h"

// What bears one name. It lasts as long as the roster.
typedef struct Listed Listed;
struct Listed {
    ApiKind kind;
    Doc *manifest;       // the latest
    const Listed *owner; // a set's pool, a machine's set, a node's machine
    uint32_t pool;
    bool is_member; // of the playground, or else a pod or a budget
    bool is_gone;
    bool is_touched; // by a step
};

static inline bool is_present(const Listed *listed) {
    return listed != NULL && listed->is_member && !listed->is_gone;
}

typedef struct RosterListener RosterListener;
struct RosterListener {
    // Only of members. `type` is a watch event's.
    void (*changed)(RosterListener *listener, Listed *listed, const char *type);
};

typedef struct Roster Roster;

// `sockets` are by ClusterId; `pools` are MachineDeployments, and end with NULL. All must outlive
// it.
Roster *roster_new(Loop *loop, char *const *sockets, const char *namespace, char *const *pools);
void roster_free(Roster *roster);

// Asks for what it lacks, and returns whether it has all that was there when it began.
bool roster_catch_up(Roster *roster);

void roster_listen(Roster *roster, RosterListener *listener); // or NULL

// `namespace` matters for pods and budgets alone.
Listed *roster_find(const Roster *roster, ApiKind kind, const char *namespace, const char *name);
Listed *roster_node_of(const Roster *roster, const Listed *machine); // or NULL

// The members that are there, oldest first. For the caller to free.
GPtrArray *roster_present(const Roster *roster, ApiKind kind);

// Whether an object that the roster may not have seen yet is of the playground.
bool roster_covers(const Roster *roster, ApiKind kind, const Doc *manifest);

static inline uint64_t version_of(const Doc *manifest) {
    return g_ascii_strtoull(text_at(manifest, "metadata.resourceVersion"), NULL, 10);
}

#define PLAYGROUND_LABEL "scalerace.dev/playground"

static inline bool is_playground(const Doc *deployment) {
    return g_str_equal(label_of(deployment, PLAYGROUND_LABEL), "true");
}

// Owners come before what they own.
enum { WATCHED_KIND_COUNT = 6 };
extern const ApiKind watched_kinds[WATCHED_KIND_COUNT];

#endif
