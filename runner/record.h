// What is kept of one run, in plain words and numbers.
//
// A run produces a record, the database stores and restores it whole, and every output is made from
// one. It refers to no model and no scenario, and owns all of its strings. No string is NULL.
#ifndef RUNNER_RECORD_H
#define RUNNER_RECORD_H

#include <glib.h>

#include "sim/sim.h"

// How much a run keeps. Each level includes the ones before.
typedef enum {
    KEEP_VERDICTS,
    KEEP_CHANGES, // also the changes, with the steps, deviations and restarts among them
    KEEP_TRACE,   // also every request, reconcile, watch delivery and stale read
} Keep;

// One row of the `changes` view.
typedef struct {
    Time time;
    const char *kind, *name, *field, *value;
    const char *actor;
    EventId event; // the event that made it, or NO_EVENT
} RecordedChange;

typedef enum {
    EVENT_STEP,      // `verb` is the action, `detail` the step as text, `result` "" or "no target"
    EVENT_DEVIATION, // `detail` says what happened instead of the ordinary thing
    EVENT_PROCESS,   // `verb` is "down" or "up"
    EVENT_REQUEST,   // or cloud call; `result` is "OK" or the error's name
    EVENT_WORLD,     // the world changed the object by itself
    EVENT_RECONCILE,
    EVENT_DELIVERY,   // a change reached the actor's cache; its cause is the write
    EVENT_STALE_READ, // `detail` is what the cache said, and `result` what was true
    EVENT_TYPES
} EventType;

// Events are numbered from 1 in order, so Cause n is the one at index n - 1.
typedef struct {
    Time time;
    EventType type;
    EventId cause; // the earlier event that led to it, or NO_EVENT
    const char *process, *actor;
    const char *function; // upstream's
    const char *verb, *kind, *name;
    const char *result, *detail;
    int line;       // of a step, in the scenario's file; otherwise 0
    Duration lasts; // a step's `for` or `down`, or the length of a deviation or a cloud call
} RecordedEvent;

// What a run violates that is cut short, by a livelock for one.
#define ABORTED_CHECK "run-finishes"

// Of a built-in check or of an expectation.
typedef struct {
    const char *check; // the check's name, or the expectation's
    Time time;
    const char *kind, *object;    // what it is about
    const char *actor, *function; // who brought it about, as far as is known
    const char *message;
    EventId event; // the event that completed it or, for one that only lasted too long, began it
    int line;      // of an expectation; otherwise 0
    bool allowed;  // the case lists it in `violates` or `may-violate`
} RecordedViolation;

typedef enum {
    REMARK_MISSING_VIOLATION, // listed in `violates`, but did not occur
    REMARK_VACUOUS,           // a trigger, step or expectation that tested nothing
    REMARK_NOT_REPRODUCED,    // a deviation that hit nothing
    REMARK_INCONCLUSIVE,      // a check that needed more time than the run had
    REMARK_RULE,              // how often a rule fired; one that serves many scenarios has no line
    REMARK_ABORTED,           // a livelock, or a limit was reached
    REMARK_TYPES
} RemarkType;

// Anything else that a reader must know.
typedef struct {
    RemarkType type;
    const char *subject; // the check, step or rule
    const char *message;
    int line;      // or 0
    bool fails;    // whether it fails the case
    int64_t count; // of a rule's firings
} RecordedRemark;

// For comparing policies.
typedef struct {
    double node_hours;
    int64_t machines_created;
    double pod_seconds_pending;
    int64_t evictions;
    Duration time_to_converge; // from the last step until every pool settled for good; -1 for never
} Outcomes;

typedef struct {
    int64_t id; // in the database; 0 until stored
    const char *path;
    const char *scenario, *description;
    const char *text;      // the scenario's file
    const char *case_name; // "" for a scenario without cases
    int line;              // of the case, or 1
    const char *profiles;  // short, as in "mcm=v0.61.2 +on-node-error=retry"
    const char *policy;    // resolved in full, as the text of a policy file
    const char *schedule;  // as the YAML of a `schedule:`; "" for the plain run
    const char *version;   // of the program
    uint64_t seed;
    Duration duration;
    uint64_t events_simulated;
    int64_t schedules; // how many the case ran; this record is of the first that failed, or else
                       // the plain one
    Keep kept;
    bool passed;
    Outcomes outcomes;
    GArray *violations; // of RecordedViolation, in order of time
    GArray *remarks;    // of RecordedRemark
    GArray *changes;    // of RecordedChange
    GArray *events;     // of RecordedEvent
    GStringChunk *strings;
} RunRecord;

RunRecord *run_record_new(void);
void run_record_free(RunRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunRecord, run_record_free)

// Returns the record's own copy. Equal texts share one.
const char *run_record_intern(RunRecord *record, const char *text);

// Adds a remark, with its own copies of the texts.
void run_record_remark(RunRecord *record, RecordedRemark remark);

extern const char *const event_type_words[EVENT_TYPES];
extern const char *const remark_type_words[REMARK_TYPES];

#endif
