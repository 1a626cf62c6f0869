// What each check is built from. Private to this folder.
//
// A check is a Checker, which is a table of callbacks, and a state that begins with a Monitor. What
// is wrong at once it reports with monitor_report. What is wrong only if it lasts is a Suspicion.
#ifndef MODEL_CHECKS_MONITOR_H
#define MODEL_CHECKS_MONITOR_H

#include "model/checks/census.h"
#include "model/checks/input.h"
#include "model/checks/verdict.h"

typedef struct CheckContext CheckContext;
typedef struct Monitor Monitor;
typedef struct Suspicion Suspicion;

typedef uint32_t Actors; // a set
_Static_assert(ACTOR_COUNT <= 32, "Actors needs more bits");
#define ACTOR_BIT(actor) ((Actors)1 << (actor))
#define SCALING_ACTORS (ACTOR_BIT(ACTOR_MACHINEDEPLOYMENT) | ACTOR_BIT(ACTOR_MACHINESET))

// Any callback may be NULL.
typedef struct {
    size_t size;                                  // of the state, which starts zeroed
    Actors responsible;                           // its clock stops while one of these cannot work
    bool (*applies)(const CheckContext *context); // if not, it holds at no cost
    void (*start)(Monitor *monitor);              // the store is full, and may be unsettled
    void (*changed[KIND_COUNT])(Monitor *monitor, const Change *change);
    void (*refused)(Monitor *monitor, const Request *request); // by a fault, a budget or the cloud
    void (*user_cordoned)(Monitor *monitor, Name node);

    // A suspicion has lasted its time, and is reported unless this returns true. It may renew it.
    bool (*excuse)(Monitor *monitor, Suspicion *suspicion);
    void (*steps_ended)(Monitor *monitor); // the last chance to suspect something
} Checker;

#define CHECK(id, ...) extern const Checker checker_##id;
#include "model/checks/catalog.def"

// What all checks share.
struct CheckContext {
    Sim *sim;
    const ClusterSpec *spec;
    const Policy *policy;
    const Store *truth;
    const Downtime *downtime;
    PoolLimits *const *limits;
    Evidence lacking; // just now
    bool overtime;    // only open suspicions can still become violations
    Census census;    // has each change before the checks do
    Time quiet_from;  // when the steps so far, and the faults that they began, are over
    Duration longest_lag;
    Verdict verdict;
    Violation *last;
};

// A reading of a check's own clock, which stops while a responsible controller cannot work.
typedef Time WorkTime;
#define LONG_AGO ((WorkTime)-FOREVER)

struct Monitor {
    CheckContext *context;
    const Checker *checker;
    Duration limit;
    Table suspicions; // by the suspect's name
    Time read_at;     // its clock
    Duration stalled;
    Duration stalls_seen[ACTOR_COUNT];
};

struct Suspicion {
    Timer timer; // stopped once it is judged
    Monitor *monitor;
    Violation violation; // as it would be reported, but with the time at which it began, or will
    WorkTime since;
    Duration allowed;
};

static inline Time monitor_now(const Monitor *monitor) {
    return monitor->context->sim->now;
}

static inline Arena *monitor_arena(const Monitor *monitor) {
    return &monitor->context->sim->arena;
}

// Not a user, and not the world.
static inline bool actor_is_controller(Actor actor) {
    return actor >= ACTOR_MCM;
}

// What an unknown author did is held against the controllers, and monitor_report leaves it in
// doubt.
static inline bool actor_may_be_controller(Actor actor) {
    return actor_is_controller(actor) || actor == ACTOR_NOBODY;
}

static inline bool object_is_undeleted(const Object *object) {
    return object != NULL && object->deleted == NO_STAMP;
}

// Whether the object begins to go, or goes at once.
static inline bool change_deletes(const Change *change) {
    return object_is_undeleted(change->before) && !object_is_undeleted(change->after);
}

// Whether a set chose to delete the machine. The provider deletes one only after its Node.
static inline bool change_is_choice_of_victim(const Change *change) {
    return change_deletes(change) &&
           (actor_info[change->actor].process == PROCESS_MCM || change->actor == ACTOR_NOBODY);
}

// Whether a pod comes onto a node or is gone from it, and which node that is.
static inline bool change_moves_pod(const Change *change) {
    return (change->before != NULL && pod_is_bound(as_pod(change->before))) !=
           (change->after != NULL && pod_is_bound(as_pod(change->after)));
}

static inline Name change_pod_node(const Change *change) {
    return as_pod(change->after != NULL ? change->after : change->before)->spec.node;
}

// Takes a name out of a table, and returns whether it was there.
static inline bool monitor_forget(const Monitor *monitor, Table *table, Name name) {
    if (!table_has(table, name))
        return false;
    table_remove(table, monitor_arena(monitor), name);
    return true;
}

WorkTime monitor_clock(Monitor *monitor);

// Whether a controller may, through no fault of its own, still act on what was true until then.
bool monitor_is_recent(Monitor *monitor, WorkTime then);

// What the scenario's lags add to every limit.
Duration monitor_lag_allowance(const Monitor *monitor);

// How much of `allowed` and that is left.
Duration monitor_time_left(Monitor *monitor, WorkTime since, Duration allowed);

// Who made a change, to be remembered for a violation that may follow.
typedef struct {
    const char *function;
    EventId cause;
    Actor actor;
} Blame;

static inline Blame monitor_blame_of(const Monitor *monitor, const Change *change) {
    return (Blame){change->request != NULL ? change->request->function : NULL,
                   monitor->context->sim->cause, change->actor};
}

static inline void violation_blame(Violation *violation, Blame blame) {
    violation->actor = blame.actor;
    violation->function = blame.function;
    violation->cause = blame.cause;
}

Violation violation_of(Reason reason, Kind kind, Name name, Blame blame);

// A violation about the changed object, brought about by this change. The caller may add to it.
Violation monitor_blame(const Monitor *monitor, Reason reason, const Change *change);

// Sets the time and the check, and adds it to the verdict, unless lacking evidence might excuse it.
void monitor_report(Monitor *monitor, Violation violation);

static inline Suspicion *monitor_suspicion(const Monitor *monitor, Name name) {
    return table_find(&monitor->suspicions, name);
}

// Starts the clock on the violation's object, or starts it again. Returns NULL in overtime, unless
// the object is under suspicion already.
Suspicion *monitor_suspect(Monitor *monitor, Violation violation, Duration allowed);

// The same for what will be wrong from `start` on. Until then it is no reason for overtime.
void monitor_suspect_from(Monitor *monitor, Violation violation, Time start, Duration allowed);

// Drops the suspicion of this name, if there is one.
void monitor_dismiss(Monitor *monitor, Name name);

// Gives it its whole time again, counted from `since`.
void suspicion_renew(Suspicion *suspicion, WorkTime since);

// Has it judged again after this long, whatever the check's clock says.
void suspicion_postpone(Suspicion *suspicion, Duration by);

// Judges it at once if it has lasted its time.
void suspicion_judge(Suspicion *suspicion);
void suspicion_convict(Suspicion *suspicion);

// Presents each object of a kind to the check as if its last writer had just created it.
void monitor_review(Monitor *monitor, Kind kind);

// The rest is for checks.c.

// Most never do, and so cost nothing at the end of a run.
static inline bool monitor_has_suspected(const Monitor *monitor) {
    return monitor->suspicions.owners > 0;
}

Monitor *monitor_new(CheckContext *context, const Checker *checker, Duration limit);
void monitor_stop(Monitor *monitor);
void monitor_end_steps(Monitor *monitor);

// Whether a responsible controller is scaled to zero.
bool monitor_lacks_controller(const Monitor *monitor);

// When the next open suspicion is to be judged; FOREVER if none is open.
Time monitor_next_due(const Monitor *monitor);

// The open suspicions become violations, or else leave the check unjudged.
void monitor_give_up(Monitor *monitor);
void monitor_leave_open(Monitor *monitor);

// Sets the time. The first such news of a check stands.
void leave_unjudged(CheckContext *context, Check check, Unjudged unjudged);

#endif
