// Keeps a condition's matches up to date as the truth changes, at a cost for each change rather
// than for each object. Private to this folder.
#ifndef RUNNER_TRACKER_H
#define RUNNER_TRACKER_H

#include "lang/conditions.h"
#include "model/kube/api.h"

typedef struct Tracker Tracker;

// Who last moved something, and how.
typedef struct {
    ObjectName object;
    Actor actor;
    const char *function;
    EventId cause;
} Blame;

// One object that the condition names. A pattern keeps a deleted one only if it tests `exists`.
typedef struct {
    Blame blame;
    bool existed;
    bool counts; // among the objects of which "all" must match
    bool matches;
    struct Episode *episode; // while an expectation has one open for it
} TrackedObject;

// Embedded in its owner, and zeroed but for `condition` and `moved`.
struct Tracker {
    const Condition *condition;
    // After `matches` or `counts` has changed. For a request, `tracked` is NULL.
    void (*moved)(Tracker *tracker, TrackedObject *tracked);
    Link link;
    Table objects;
    int64_t population, matched;
    Blame latest;
    bool tests_existence;
    // The kinds whose changes matter: to their namesake, to their node, to their pool, or to any.
    Kinds by_name, by_node, by_pool, by_any;
};

typedef struct {
    Observer observer;
    Api *api;
    Link active;
    Table gone[KIND_COUNT]; // sets of names, of the kinds that are observed
} Trackers;

// From now on it can tell whether what these name has ever existed. A tracker's own are included.
void trackers_remember(Trackers *trackers, Mentions mentions);

// The first of them that names nothing which exists or has existed; or NULL.
const Mention *trackers_first_unmet(const Trackers *trackers, Mentions mentions);

// Whether a table has one of these names, which may be patterns.
bool table_has_any(const Table *table, Names names);

// Looks at the objects that are there, without calling `moved`.
void tracker_start(Trackers *trackers, Tracker *tracker);
void tracker_stop(Tracker *tracker); // also from `moved`

// By `count` if the condition has one; otherwise whether anything matches.
static inline bool tracker_holds(const Tracker *tracker) {
    Tests count = tracker->condition->count;
    return count.count > 0 ? tests_pass(count, tracker->matched) : tracker->matched > 0;
}

#endif
