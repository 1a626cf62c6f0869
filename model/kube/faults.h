// What is wrong with the control plane for the moment: outages, lags, pauses and failing requests.
// Each window opens now, and includes its start but not its end.
#ifndef MODEL_KUBE_FAULTS_H
#define MODEL_KUBE_FAULTS_H

#include "model/kube/request.h"
#include "sim/sim.h"

typedef struct Lag Lag;

typedef struct RequestFault {
    Actor actor; // ACTOR_NOBODY for any; a process's own actor covers all of its controllers
    Verb verb;   // VERB_COUNT for any request, which leaves out VERB_CACHE_GET
    Kind kind;   // KIND_COUNT for any
    Name name;   // may have NAME_ANY
    ApiError error;
    int32_t times; // left
    bool has_struck;
    struct RequestFault *next;
} RequestFault;

// Adds up the time for which an actor could not work.
typedef struct {
    Duration total; // up to `counted_to`
    Time counted_to;
    Time until;      // of the windows whose end is known
    int32_t reasons; // open ones whose end is not
} StallClock;

typedef struct {
    Sim *sim;
    Time outage_until[CLUSTER_COUNT];
    Time paused_until[ACTOR_COUNT];
    Lag *lags;
    RequestFault *requests;
    bool may_fail_requests; // only for speed: false until the first outage or request fault
    StallClock stalls[ACTOR_COUNT];
} Faults;

void faults_cut_off(Faults *faults, ClusterId cluster, Duration length);
void faults_lag(Faults *faults, ProcessId process, Kind kind, Duration by, Duration length);
const RequestFault *faults_fail_requests(Faults *faults, RequestFault fault);

// Also holds every other actor of the same controller.
void faults_pause(Faults *faults, Actor actor, Duration length);

static inline bool faults_is_cut_off(const Faults *faults, ClusterId cluster) {
    return faults->sim->now < faults->outage_until[cluster];
}

static inline bool faults_is_paused(const Faults *faults, Actor actor) {
    return faults->sim->now < faults->paused_until[actor];
}

// How late a change made now reaches the process.
Duration faults_lag_of(Faults *faults, ProcessId process, Kind kind);

// The error that a scenario has ordered for this request, or API_OK. Uses up one of its times.
ApiError faults_take_error(Faults *faults, const Request *request);

// Opens or closes one reason, of no known length, for which an actor cannot work.
void faults_set_stalled(Faults *faults, Actor actor, bool stalled);

// For how long so far the actor was paused, down, cut off or out of workers.
Duration faults_time_stalled(const Faults *faults, Actor actor);

#endif
