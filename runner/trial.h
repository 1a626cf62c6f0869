// How a run went, as data. It lives in the Sim's arena.
#ifndef RUNNER_TRIAL_H
#define RUNNER_TRIAL_H

#include "lang/case.h"
#include "model/kube/rest.h"
#include "runner/meter.h"

// One expectation's later violations are counted in the `bound` of its last.
enum { MAX_VIOLATIONS_OF_EXPECTATION = 100 };

typedef enum {
    VACUOUS_NO_TARGET,       // a step found nothing to act on
    VACUOUS_NEVER_FIRED,     // its trigger
    VACUOUS_NEVER_DUE,       // the run ended between its trigger and its time
    VACUOUS_NEVER_STRUCK,    // no request matched its fault
    VACUOUS_NEVER_EXISTED,   // an object that a step or an expectation names
    VACUOUS_NEVER_JUDGED,    // the step that an expectation counts from did not run
    VACUOUS_NO_SENDER,       // the cluster runs none of the actors whose requests it is about
    VACUOUS_HELD_FROM_START, // an `eventually`
    VACUOUS_NONE_LEFT,       // of the objects of an `at-end`
} VacuityType;

// A step or an expectation that tested nothing, or less than it says.
typedef struct Vacuity {
    const struct Vacuity *next;
    VacuityType type;
    const Step *step; // one of these two is NULL
    const Expectation *expectation;
    const Mention *mention; // the name that matched nothing, or NULL
    bool excused;
} Vacuity;

typedef struct {
    const Violation *violations; // of checks and expectations, in order of time
    size_t violation_count;
    const Vacuity *vacuities; // a list
    const Unjudged *unjudged; // by check; only a stage or a run that is cut short leaves any
    SimStatus status;         // SIM_OK unless the run was cut short
    const char *failure; // with SIM_SCRIPT_FAILED, where the script is wrong; that is bad input
    bool passed;         // as its record would say
    bool vacuous;        // one of `vacuities` is not excused
    uint32_t hit;        // a bit for each of the schedule's deviations that took effect
    bool all_hit;
    Duration overtime; // for how long it went on after its duration
    uint64_t events;
    Rest rest;
    Measures measures;      // if the plan asks for them
    const int64_t *firings; // for each of the policy's rules
} Trial;

// NULL for a check's.
static inline const Expectation *violation_expectation(const Case *c, const Violation *violation) {
    return violation_is_of_check(violation) ? NULL : &c->expectations[violation->expectation];
}

// Of its check or its expectation. Lasts as long as the scenario.
static inline const char *violation_name(const Case *c, const Violation *violation) {
    return violation_is_of_check(violation) ? check_info[violation->check].name
                                            : c->expectations[violation->expectation].name;
}

// Tells one check's causes apart; "" for an expectation.
static inline const char *violation_reason(const Violation *violation) {
    return violation_is_of_check(violation) ? reason_info[violation->reason].name : "";
}

// Gives the trial both lists as one, and marks those that the case allows.
void trial_take_violations(Trial *trial, const Case *c, Arena *arena, const Violation *of_checks,
                           const Violation *of_expectations);

// The next name that the case lists in `violates` although it held; NULL after the last. `*cursor`
// starts at 0.
const char *trial_next_missing(const Trial *trial, const Case *c, size_t *cursor);

#endif
