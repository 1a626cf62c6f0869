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

#include "model/checks/violation.h"
#include "model/kube/observer.h"
#include "model/policy/policy.h"

// In a scenario: `checks: {no-leak: off, no-stranded-cordon: 30m}`.
typedef struct {
    bool off[CHECK_COUNT];
    Duration limits[CHECK_COUNT];
} CheckSettings;

CheckSettings check_settings_default(void);

// What is known of controllers that could not work. Embedded in its owner.
typedef struct Downtime {
    // For how long it was paused, down, cut off or out of workers.
    Duration (*so_far)(const struct Downtime *downtime, Actor actor);
    // On purpose, as in hibernation.
    bool (*is_scaled_to_zero)(const struct Downtime *downtime, Actor actor);
} Downtime;

// All that it points to must outlive the checks.
typedef struct {
    Sim *sim;                 // the clock, with its timers and its arena
    const Store *store;       // has each change before the checks hear of it
    const Policy *policy;     // for its flags; only SWITCH_PRESERVATION changes what is right
    const Downtime *downtime; // NULL if none is known
    Evidence lacking;         // what the stream never shows
    // The autoscaler's, by pool. While either pointer is NULL, the spec's apply.
    PoolLimits *const *limits;
} CheckInput;

// Why a check neither held nor was violated.
typedef enum BYTE_SIZED {
    JUDGED,
    UNJUDGED_BLIND,    // the stream never has the evidence that it needs
    UNJUDGED_GAP,      // it lacked that evidence from `time` on, for a while or for good
    UNJUDGED_DOUBTFUL, // it saw `feared`, which the lacking evidence might excuse
    UNJUDGED_OPEN, // the stream ended at least `time_left` before `feared` would have come about
} Judgement;

typedef struct {
    Judgement why; // the first, if there were several
    Time time;
    Evidence lacking;
    const Violation *feared; // or NULL
    Duration time_left;
} Unjudged;

// Lives in the Sim's arena.
typedef struct {
    const Violation *violations;    // in order of time
    Unjudged unjudged[CHECK_COUNT]; // JUDGED for a check that is off or violated
} Verdict;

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
