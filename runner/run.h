// Runs a case: quickly for its verdict alone, or with a record.
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "lang/scenario.h"
#include "runner/record.h"

// Owns a Sim, and serves any number of runs of any scenarios.
typedef struct Runner Runner;

// Only `c` is needed.
typedef struct {
    const Case *c;
    uint64_t seed;            // for what is random by design; the scenario's own `seed` wins
    const Schedule *schedule; // in place of the case's
    ChoiceListener *listener;
    Observer *observer; // hears of everything after the first objects have appeared

    bool measured;       // whether a Trial needs its outcomes
    Time excerpt_before; // if not 0, a record keeps only the latest changes before this time
} RunPlan;

typedef struct Failure Failure;

// A violation of a check or of an expectation.
typedef struct {
    const char *check;  // its name, which lasts as long as the scenario
    const char *reason; // tells one check's causes apart; "" for an expectation
    Time time;
    Kind kind; // KIND_COUNT if it is about no one object
    Name name;
    Actor actor;
    const char *function; // or NULL
    EventId cause;
    bool allowed;                   // by `violates` or `may-violate`
    const Violation *violation;     // of a check; otherwise NULL
    const Expectation *expectation; // of an expectation; otherwise NULL
    const Failure *failure;         // likewise
} Breach;

// Lasts until the Runner's next run.
typedef struct {
    const Breach *breaches; // in order of time
    size_t breach_count;
    SimStatus status; // SIM_OK unless the run was cut short
    bool passed;      // as its record would say
    bool vacuous;     // a trigger, step or expectation tested nothing
    uint32_t hit;     // a bit for each of the schedule's deviations that took effect
    bool all_hit;
    uint64_t events;
    Outcomes outcomes;
    const int64_t *firings; // for each of the policy's rules
} Trial;

Runner *runner_new(void);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

// For a listener or an observer that wants the time. The same for the Runner's whole life.
Sim *runner_sim(const Runner *runner);

// Formats no text and, once the Runner is warm, calls no malloc.
const Trial *runner_try(Runner *runner, const RunPlan *plan);

// The same run, for the caller to free. It is one run, whatever the case's `schedules` says.
RunRecord *runner_record(Runner *runner, const RunPlan *plan, Keep keep);

#endif
