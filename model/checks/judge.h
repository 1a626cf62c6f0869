// What each check is built from. Private to this folder.
//
// A check is a Checker, which is a table of callbacks, and a state that begins with a Judge. What
// is wrong at once it reports with judge_convict. What is wrong only if it lasts is a Suspicion.
#ifndef MODEL_CHECKS_JUDGE_H
#define MODEL_CHECKS_JUDGE_H

#include "model/checks/checks.h"

typedef struct Judge Judge;
typedef struct Suspicion Suspicion;

typedef uint32_t Actors; // a set
#define ACTOR_BIT(actor) ((Actors)1 << (actor))

// Any callback may be NULL.
typedef struct {
    size_t size;                 // of the state, which starts zeroed
    void (*start)(Judge *judge); // the cluster is populated, and may be unsettled
    void (*changed[KIND_COUNT])(Judge *judge, const Change *change);
    void (*requested)(Judge *judge, const Request *request); // only cloud calls and what failed
    void (*user_cordoned)(Judge *judge, Name node);

    // A suspicion has lasted its time: convict, renew or drop it.
    void (*overdue)(Judge *judge, Suspicion *suspicion);
} Checker;

// What all checks share.
typedef struct {
    Sim *sim;
    const ClusterSpec *spec;
    const Policy *policy; // for its flags; only SWITCH_PRESERVATION changes what is right
    const Store *truth;
    const Faults *faults;
    Time quiet_from; // when the last step so far, and the fault that it began, are over
    Duration longest_lag;
    Verdict verdict;
    Violation *last;
    uint8_t reported[REASON_COUNT];
} Court;

struct Judge {
    Court *court;
    const Checker *checker;
    Duration limit;
    Table suspicions; // by the suspect's name
};

struct Suspicion {
    Timer timer; // stopped once it is convicted
    Judge *judge;
    Violation violation; // as it would be reported
    Time since;
    Duration allowed;
    Duration stalled_before; // of the responsible, at `since`
    Actors responsible;      // its clock stops while one of these cannot work
};

extern const Checker user_cordon_checker;

static inline Time judge_now(const Judge *judge) {
    return judge->court->sim->now;
}

static inline Arena *judge_arena(const Judge *judge) {
    return &judge->court->sim->arena;
}

// Not a user, and not the world.
static inline bool actor_is_controller(Actor actor) {
    return actor >= ACTOR_MCM;
}

// A violation about the changed object, brought about by this change. The caller may add to it.
Violation judge_blame(const Judge *judge, Reason reason, const Change *change);

// Sets the time and the check, and adds it to the verdict.
void judge_convict(Judge *judge, Violation violation);

static inline Suspicion *judge_suspicion(const Judge *judge, Name name) {
    return table_find(&judge->suspicions, name);
}

// Starts the clock on the violation's object, or starts it again.
void judge_suspect(Judge *judge, Violation violation, Actors responsible, Duration allowed);

// Drops the suspicion of this name, if there is one.
void judge_acquit(Judge *judge, Name name);

// Starts the clock again from now.
void suspicion_renew(Suspicion *suspicion, Duration allowed);

// How long until it is overdue, if nobody stalls any more.
Duration suspicion_time_left(const Suspicion *suspicion);

#endif
