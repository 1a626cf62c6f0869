// The built-in checks. They take a store, a clock and a stream of changes, and cannot tell a
// simulation from a real cluster's history. They share no logic with the controllers that they
// judge.
//
//     Checks *checks = checks_start(&input, &settings); // the store has the state at the start
//     api_observe(api, checks_observer(checks));        // after a recorder, which sets the cause
//     sim_run(sim, duration);                           // steps call checks_note_step
//     for (Time until; (until = checks_overtime(checks)) > sim->now && sim->status == SIM_OK;)
//         sim_run(sim, until);                          // a history has no overtime
//     const Verdict *verdict = checks_finish(checks);
//
// They go by who writes: a user's step must write as ACTOR_USER, a step that stands for the
// autoscaler as ACTOR_AUTOSCALER, and a change whose author is not known as ACTOR_NOBODY.
#ifndef MODEL_CHECKS_CHECKS_H
#define MODEL_CHECKS_CHECKS_H

#include "model/checks/input.h"
#include "model/checks/verdict.h"
#include "model/kube/observer.h"

// In a scenario: `checks: {no-leak: off, no-stranded-cordon: 30m}`.
typedef struct {
    bool off[CHECK_COUNT];
    Duration limits[CHECK_COUNT];
} CheckSettings;

CheckSettings check_settings_default(void);

typedef struct Checks Checks;

// `settings` must outlive the checks.
Checks *checks_start(const CheckInput *input, const CheckSettings *settings);

// Takes the stream: each change, and each request once it is over.
Observer *checks_observer(Checks *checks);

// A step has just run, and what it set off lasts for `length`: its `for` (plus a lag's `by`), its
// `down`, or else 0.
void checks_note_step(Checks *checks, Duration length);

// A `lag` step has just run. Checks give the controllers that much longer.
void checks_note_lag(Checks *checks, Duration by);

// A user has cordoned the node. The API shows no change if it was cordoned already.
void checks_note_user_cordon(Checks *checks, Name node);

// From now until the next call the stream also lacks `lost`, as while a watch is broken. A check
// that needs it forgets what it knew, and starts afresh from the store once it is back. So pass on
// the changes that catch the store up before calling this with 0.
void checks_note_gap(Checks *checks, Evidence lost);

// The first call says that the steps are over. From then on the checks only settle what was open.
// Returns until when to run before calling again, which is the present once nothing is open.
Time checks_overtime(Checks *checks);

// Once, at the end. What is still open is unjudged.
const Verdict *checks_finish(Checks *checks);

#endif
