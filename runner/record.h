// What is kept of one run, in plain words and numbers.
//
// A run produces a record, the database stores and restores it whole, and every output is made from
// one. It refers to no model and no scenario, and owns all of its strings. No string is NULL.
#ifndef RUNNER_RECORD_H
#define RUNNER_RECORD_H

#include <glib.h>

#include "model/objects/field.h"
#include "sim/sim.h"

// How much a run keeps. Each level includes the ones before.
typedef enum {
    KEEP_VERDICTS,
    KEEP_CHANGES, // also the changes, with the steps, deviations and restarts among them
    KEEP_TRACE,   // also every request, reconcile, watch delivery and stale read
} Keep;

typedef struct {
    Time from, to;
} Period;

// One row of the `changes` view, unless it is of overtime.
typedef struct {
    Time time;
    const char *kind, *name, *field, *value;
    const char *actor;
    EventId event; // the event that made it, or NO_EVENT
} RecordedChange;

// NULL for a field that this version does not know.
const Field *change_field(const RecordedChange *change);

// What its value means.
Senses change_senses(const RecordedChange *change);

// No rows follow a removal, which takes the object's other fields back to their defaults.
static inline bool change_is_removal(const RecordedChange *change) {
    return g_str_equal(change->field, "exists") && g_str_equal(change->value, "false");
}

typedef enum {
    EVENT_STEP,      // `verb` is the action, `detail` the step as text, `result` "" or "no target"
    EVENT_DEVIATION, // `detail` says what happened instead of the ordinary thing
    EVENT_PROCESS,   // `verb` is "down" or "up"
    EVENT_REQUEST,   // or cloud call; `result` is "OK" or the error's name
    EVENT_WORLD,     // the world changed the object by itself
    EVENT_RECONCILE,
    EVENT_DELIVERY,   // a change reached the actor's cache; its cause is the write
    EVENT_STALE_READ, // `detail` is what the cache said, and `result` what was true
    EVENT_NOT_FOUND,  // a read from a cache, of an object that is not there in truth either
    EVENT_GAP,        // a history's sources say nothing of this `kind` for as long as it `lasts`
    EVENT_TYPES
} EventType;

// Events are numbered from 1 in order, so Cause n is the one at index n - 1.
typedef struct {
    Time time;
    EventType type;
    EventId cause; // the earlier event that led to it, or NO_EVENT
    const char *process, *actor;
    const char *function; // upstream's, or a policy script's file and line
    const char *verb, *kind, *name;
    const char *result, *detail;
    const char *node; // to which it bound a pod
    int line;         // of a step, in the scenario's file; otherwise 0
    bool wrote;       // whether it changed a field
    bool unseen;      // of a stale read: the cache lacked the object
    Duration lasts;   // a step's `for` or `down`, or the length of a deviation or a cloud call
} RecordedEvent;

// What a run violates that is cut short, by a livelock for one.
#define ABORTED_CHECK "run-finishes"

// Of a built-in check or of an expectation.
typedef struct {
    const char *check;  // the check's name, or the expectation's
    const char *reason; // tells one check's causes apart; "" for an expectation
    Time time;
    const char *kind, *object;      // what it is about
    const char *other_kind, *other; // a second object, such as the machine that holds a pool up
    const char *actor, *function;   // who brought it about, as far as is known
    const char *message;
    const char *obstacle; // what is in the way, such as a quota or a budget
    EventId event;   // the event that completed it or, for one that only lasted too long, began it
    int line;        // of an expectation; otherwise 0
    bool allowed;    // the case lists it in `violates` or `may-violate`
    EventId refusal; // the latest request that the obstacle made fail, or NO_EVENT
} RecordedViolation;

typedef enum {
    REMARK_MISSING_VIOLATION, // listed in `violates`, but did not occur
    REMARK_VACUOUS,           // a trigger, step or expectation that tested nothing
    REMARK_NOT_REPRODUCED,    // a deviation that hit nothing
    REMARK_INCONCLUSIVE,      // only in stored runs that had no overtime: a check that lacked time
    REMARK_RULE,              // how often a rule fired; one that serves many scenarios has no line
    REMARK_ABORTED,           // a livelock, or a limit was reached
    REMARK_UNJUDGED,          // a check for which a history lacks the evidence
    REMARK_TIE,               // the verdict changes if a tie breaks the other way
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

// One of runner/meter.h's.
typedef struct {
    const char *name;
    const char *kind, *object; // the pool or workload; both are "" for the whole cluster
    double value;              // NAN for the time of something that never finished
} RecordedMeasure;

// Where a machine belongs, and a node or VM that has no machine of its name.
typedef struct {
    const char *kind, *name;
    const char *machine; // under whose name all three are drawn; a node without one has its own
    const char *pool, *zone;
} RecordedPlace;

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
    Time origin; // of a real cluster's history: time 0, in milliseconds since 1970; otherwise 0
    Duration duration;
    Duration overtime; // how much longer it took to settle what was open then
    uint64_t events_simulated;
    int64_t schedules; // how many the case ran; this record is of the first that failed, or else
                       // the plain one
    Keep kept;
    Period traced; // what an excerpt of a trace covers; all zeroes for a whole one, or none
    bool passed;
    GArray *violations; // of RecordedViolation, in order of time
    GArray *remarks;    // of RecordedRemark
    GArray *measures;   // of RecordedMeasure
    GArray *places;     // of RecordedPlace
    GArray *changes;    // of RecordedChange, up to run_record_end
    GArray *events;     // of RecordedEvent
    GStringChunk *strings;
} RunRecord;

RunRecord *run_record_new(void);
void run_record_free(RunRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunRecord, run_record_free)

// Returns the record's own copy. Equal texts share one.
const char *run_record_intern(RunRecord *record, const char *text);

// Each adds a row, with the record's own copies of the texts. NULL stands for "".
void run_record_remark(RunRecord *record, RecordedRemark remark);
void run_record_violation(RunRecord *record, RecordedViolation violation);

// Adds an event whose texts are all "". The pointer lasts until the next one.
RecordedEvent *run_record_event(RunRecord *record, EventType type, Time time);

// The duration or, if overtime led to violations, the time of the last.
Time run_record_end(const RunRecord *record);

// How many of the changes came up to this time, such as the duration.
guint run_record_changes_until(const RunRecord *record, Time time);

// Of a pool or workload or, with "", of the whole cluster. NAN if there is no such value.
double run_record_measure(const RunRecord *record, const char *name, const char *object);

// The subject of the REMARK_ABORTED that holds `failure`.
#define SCRIPT_FAILED "script"

// What a policy script that failed in the run did wrong, or NULL. That is bad input.
const char *run_record_script_error(const RunRecord *record);

static inline bool run_record_is_history(const RunRecord *record) {
    return record->origin != 0;
}

extern const char *const event_type_words[EVENT_TYPES];
extern const char *const remark_type_words[REMARK_TYPES];

#endif
