// The API server, of the control and the target cluster alike: versions, conflicts, generations,
// finalizers, status subresources and watches.
//
// Everything here takes effect at once. Steps and the world call it directly; controllers reach it
// only through their client.
#ifndef MODEL_KUBE_API_H
#define MODEL_KUBE_API_H

#include "model/kube/watch.h"

typedef struct Process Process;
typedef struct Reactor Reactor;

// The part of a cluster that answers to the API at once, which is the world. Unlike an observer it
// may write, and it hears of a change last.
struct Reactor {
    void (*changed)(Reactor *reactor, const Change *change);
    ApiError (*evict)(Reactor *reactor, Actor actor, const Pod *pod);
    ApiError (*detach)(Reactor *reactor, Actor actor, const Volume *volume); // for a deletion
};

enum { MAX_OBSERVERS = 24, MAX_LIVE_OBJECTS = 2000000 };

typedef struct {
    Observer *items[MAX_OBSERVERS];
    uint32_t count;
} Observers;

typedef struct {
    Sim *sim;
    const ClusterSpec *spec;
    Store truth;
    Faults faults;
    Reactor *reactor;
    Process *processes[PROCESS_COUNT];         // NULL for one that this cluster lacks
    Watch *watches[KIND_COUNT][PROCESS_COUNT]; // the open ones
    Observers of_changes, of_requests, of_failures, of_notes;
    Table last_numbers; // of uint32_t, by (owner, kind)
    PoolLimits *limits; // by pool; NULL until the scenario's are changed
    Table last_passes;  // of Time, for machines that the provider reconciled before the run began
    Time echo_until[ACTOR_COUNT]; // the client's, for ties: past the instant of a change to a
                                  // Machine
    uint32_t version;
    uint32_t impurities; // counts the passes' looks at the clock and their memory, for rest.h
    Request *serving;
} Api;

void api_init(Api *api, Sim *sim, const ClusterSpec *spec);

// Observers hear in the order in which they were added.
void api_observe(Api *api, Observer *observer);

// The autoscaler's arguments as they stand.
static inline PoolLimits api_pool_limits(const Api *api, uint32_t pool) {
    const PoolSpec *spec = &api->spec->pools[pool];
    return api->limits != NULL ? api->limits[pool]
                               : (PoolLimits){spec->min, spec->max, spec->priority};
}

void api_set_pool_limits(Api *api, uint32_t pool, PoolLimits limits);

// Numbers are never used twice.
Name api_next_name(Api *api, Kind kind, uint32_t owner);

// Creates or overwrites, status included, with no check of versions. A new object keeps a creation
// time that it brings. Writing what is there already does nothing; a deleting object that loses its
// finalizer goes.
void api_put(Api *api, Actor actor, const Object *object);

// As kubectl: an object with a finalizer only gets a deletion time. A pod goes at once.
ApiError api_delete(Api *api, Actor actor, Kind kind, Name name);

// Carries out a request, and returns its result.
ApiError api_serve(Api *api, Request *request);

void api_tell_observers(Api *api, const Request *request);

// Tells the observers of a request or cloud call that is over.
static inline void api_report(Api *api, const Request *request) {
    if (UNLIKELY(api->of_requests.count > 0 || ignore_not_found(request->result) != API_OK))
        api_tell_observers(api, request);
}

static inline bool api_wants_notes(const Api *api) {
    return UNLIKELY(api->of_notes.count > 0);
}

void api_note(Api *api, const Note *note);

#endif
