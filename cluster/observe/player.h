// What the parts of a replay share: replay.c for time and objects in general, inference.c for what
// no source shows, and pod_replay.c for pods and their workloads. Private to them.
#ifndef CLUSTER_OBSERVE_PLAYER_H
#define CLUSTER_OBSERVE_PLAYER_H

#include "cluster/import/sketch.h"
#include "cluster/observe/excerpt.h"
#include "runner/plan.h"

// How a pod counts for its workload.
typedef struct {
    bool is_member, is_ready, is_pending;
} PodShare;

// A resource, as far as it has been played.
typedef struct {
    Name name;
    Ticket body;
    uint32_t uid;
    bool exists;
    PodShare share;
} Live;

typedef struct WorkloadTally WorkloadTally;

typedef struct {
    Stage stage;
    const Excerpt *excerpt;
    Sketch *sketch;
    ClusterSpec *spec;
    Api *api;
    Checks *checks; // NULL while the start is set up
    Timer timer;
    guint next;  // entry
    Live *lives; // by resource
    WorkloadTally *tallies;
    Evidence lost;    // at the moment
    GArray *restarts; // of Restart, in order of time
    guint next_restart;
} Player;

static inline Doc *player_body(const Player *player, Ticket ticket) {
    return spool_get(player->excerpt->capture->spool, ticket);
}

// Whatever the object's finalizer.
static inline void player_remove(Player *player, Actor actor, Kind kind, Name name) {
    api_delete(player->api, actor, kind, name);
    const Object *held = store_find(&player->api->truth, kind, name);
    if (held == NULL)
        return;
    AnyObject freed;
    object_copy(&freed.meta, held);
    freed.meta.finalizer = false;
    api_put(player->api, actor, &freed.meta);
}

// One entry's write. `before` or `after` is NULL for an object that comes or goes.
typedef struct {
    guint index; // NO_ENTRY at the start
    const Doc *manifest;
    const Object *before, *after;
} Write;

// The controller that made it, as far as anything tells.
Actor infer_actor(const Player *player, const Write *write);

// Each is called just before the write.
void infer_vm(Player *player, const Write *write);
void infer_reboot(Player *player, const Write *write);

void pods_start(Player *player);
bool pods_name(Player *player, const Resource *resource,
               Name *name); // false for one of no workload
void pods_count(Player *player, Live *live, const Pod *pod, bool is_bound); // NULL once it has gone
void pods_take_budget(Player *player, const Resource *resource, const Doc *budget); // or NULL

#endif
