// Keeps conditions' matches up to date as the truth changes. Private to this folder.
//
// Conditions that read the same fields of the same objects share a View, which keeps those fields'
// values. Those that differ only in `count` also share their Matches. A change reaches only the
// views that name its object, their Matches only if a value has passed one that they test for, and
// trackers with a `count` only once the number nears theirs. So many conditions cost little more
// than a few.
#ifndef RUNNER_TRACKER_H
#define RUNNER_TRACKER_H

#include "lang/case.h"
#include "model/kube/api.h"
#include "model/objects/edges.h"

typedef struct Tracker Tracker;
typedef struct Trackers Trackers;
typedef struct Subscription Subscription;

// Who last moved something, and how.
typedef struct {
    ObjectName object;
    Actor actor;
    const char *function;
    EventId cause;
} Blame;

// One object that a view names. A pattern keeps a deleted one only if it tests `exists`.
typedef struct {
    Blame blame;
    bool exists, existed;
    bool counts;    // false only while trackers hear that it leaves the view
    Value values[]; // of the terms
} TrackedObject;

typedef struct {
    const Condition *condition; // the first that asked for it
    Series matches;             // the set of their indexes in Trackers' `matches`
    Edges *edges;               // of those, for each term
    size_t active;              // how many trackers
    Table objects;
    int64_t population;
    TrackedObject *before; // room for one object's earlier state
    uint64_t heard;        // the number of the last change or request, so that each counts once
    bool tests_existence;
    // The kinds whose changes matter: to their namesake, to their node, to the pods on their node,
    // to their pool, or to any.
    Kinds by_name, by_node, by_host, by_pool, by_any;
} View;

typedef struct {
    const Condition *condition; // the first that asked for it
    View *view;
    Link trackers;
    int64_t count;
    int64_t slack; // by so much the count may move before any tracker need hear of it
    Blame latest;
} Matches;

// Embedded in its owner, and zeroed but for `condition` and `moved`.
struct Tracker {
    const Condition *condition;
    // After an object has come to match or ceased to, or has come or gone; with a `count`, only if
    // that may change whether it holds. For a request, `tracked` is NULL.
    void (*moved)(Tracker *tracker, const TrackedObject *tracked);
    Link link;
    Matches *matches;
    int64_t uncounted; // the requests before tracker_restart
};

// Zeroed but for `api` and `c`.
struct Trackers {
    Observer observer;
    Api *api;
    const Case *c;
    View *views;
    Matches
        *matches;   // the latest first, which is the order in which they hear; filled from the end
    size_t started; // how many of them
    Matches **by_number; // as conditions number them; NULL until started
    Series concerned;    // room for the set of those that one change concerns
    Table by_name; // of Subscription *; a pool's or a workload's name also stands for its pattern
    Subscription *by_kind[KIND_COUNT], *to_requests; // those of views that no name narrows down
    Kinds of_hosts;                                  // what any view has in `by_host`
    uint64_t heard;
    Observer of_requests;   // only once any are counted
    Table gone[KIND_COUNT]; // sets of names, of the kinds that are observed
    // If `moved` sets it, it is called once all trackers have heard of that change or request.
    void (*all_told)(Trackers *trackers);
};

// Looks at the objects that are there, without calling `moved`. All start before the first change.
void tracker_start(Trackers *trackers, Tracker *tracker);
void tracker_stop(Tracker *tracker); // also from its own `moved`

// Requests count from now.
void tracker_restart(Tracker *tracker);

bool matches_include(const Matches *matches, const TrackedObject *tracked);

static inline int64_t tracker_count(const Tracker *tracker) {
    return tracker->matches->count - tracker->uncounted;
}

// By `count` if the condition has one; otherwise whether anything matches.
static inline bool tracker_holds(const Tracker *tracker) {
    Tests count = tracker->condition->count;
    return count.count > 0 ? tests_pass(count, tracker_count(tracker)) : tracker_count(tracker) > 0;
}

// From now on it can tell whether what these name has ever existed. A tracker's own are included.
void trackers_remember(Trackers *trackers, Mentions mentions);

// The first of them that names nothing which exists or has existed; or NULL.
const Mention *trackers_first_unmet(const Trackers *trackers, Mentions mentions);

// Whether a table has one of these names, which may be patterns.
bool table_has_any(const Table *table, Names names);

#endif
