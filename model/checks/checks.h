// The built-in checks. They watch the API's true state and its requests from outside, and share no
// logic with the controllers that they judge.
//
//     cluster_populate(cluster);                        // and whatever unsettles it
//     Checks *checks = checks_new(cluster, &settings);  // after a recorder, which sets the cause
//     cluster_launch(cluster);
//     sim_run(sim, duration);                           // steps call checks_note_step
//     const Verdict *verdict = checks_finish(checks);
//
// They go by who writes: a user's step must write as ACTOR_USER, and a step that stands for the
// autoscaler as ACTOR_AUTOSCALER.
#ifndef MODEL_CHECKS_CHECKS_H
#define MODEL_CHECKS_CHECKS_H

#include "model/cluster.h"

typedef enum BYTE_SIZED {
#define CHECK(id, ...) CHECK_##id,
#include "model/checks/checks.def"
#undef CHECK
    CHECK_COUNT
} Check;

typedef struct {
    const char *name;
    Duration default_limit;
    const char *limit; // what its limit means; NULL for a check that has none to tune
    const char *meaning;
} CheckInfo;

extern const CheckInfo check_info[CHECK_COUNT];

// In a scenario: `checks: {no-leak: off, no-stranded-cordon: 30m}`.
typedef struct {
    bool off[CHECK_COUNT];
    Duration limits[CHECK_COUNT];
} CheckSettings;

CheckSettings check_settings_default(void);

// Tells the causes of one check's violations apart.
typedef enum BYTE_SIZED {
#define REASON(id, ...) REASON_##id,
#include "model/checks/reasons.def"
#undef REASON
    REASON_COUNT
} Reason;

typedef struct {
    const char *name; // unique within its check
    Check check;
    const char *message; // with the placeholders that reasons.def lists
} ReasonInfo;

extern const ReasonInfo reason_info[REASON_COUNT];

typedef struct Violation {
    struct Violation *next;
    Time time;
    Check check;
    Reason reason;
    Kind kind; // of `name`
    Name name;
    Actor actor;          // who brought it about; ACTOR_NOBODY if that is not known
    const char *function; // the upstream function of the offending request, or NULL
    EventId cause;        // the event that completed it or, if it only lasted too long, began it
    // For the message.
    const char *action; // a literal
    Kind other_kind;
    Name other;
    Duration time_taken;
    int64_t amount, bound;
} Violation;

// Something that was still open when the run ended, but had time left.
typedef struct {
    bool open;
    Kind kind;
    Name name;
    Duration lacking; // at least this much more simulated time would have told
} Inconclusive;

// Lives in the Sim's arena.
typedef struct {
    const Violation *violations; // in order of time; at most MAX_VIOLATIONS_PER_REASON of a reason

    Inconclusive inconclusive[CHECK_COUNT];
    Time settled_at; // since when every pool has been at its size and revision; -1 if one is not
} Verdict;

enum { MAX_VIOLATIONS_PER_REASON = 100 };

typedef struct Checks Checks;

// `settings` must outlive the run.
Checks *checks_new(Cluster *cluster, const CheckSettings *settings);

// A step has just run, and what it set off lasts for `length`: its `for` (plus a lag's `by`), its
// `down`, or else 0.
void checks_note_step(Checks *checks, Duration length);

// A `lag` step has just run. Checks give the controllers that much longer.
void checks_note_lag(Checks *checks, Duration by);

// A user has cordoned the node. The API shows no change if it was cordoned already.
void checks_note_user_cordon(Checks *checks, Name node);

// Once, when the run is over.
const Verdict *checks_finish(Checks *checks);

// One sentence each, for the caller to g_free.
char *violation_message(const Violation *violation, const ClusterSpec *spec);
char *inconclusive_message(const Inconclusive *inconclusive, const ClusterSpec *spec);

#endif
