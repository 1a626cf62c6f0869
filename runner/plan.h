// What to run.
#ifndef RUNNER_PLAN_H
#define RUNNER_PLAN_H

#include "lang/case.h"
#include "model/cluster.h"
#include "runner/record.h"

// Stands in for the model, as a real cluster's history does. Embedded in its owner. Unless it is
// live, such a run has no steps, expectations or overtime.
typedef struct Stage {
    void (*populate)(struct Stage *stage, Cluster *cluster);
    void (*launch)(struct Stage *stage, Cluster *cluster, Checks *checks);
    Evidence lacking; // what its stream never shows
    bool is_live;     // the cluster is running now
} Stage;

// Only `c` is needed.
typedef struct {
    const Case *c;
    uint64_t seed;            // for what is random by design; the scenario's own `seed` wins
    const Schedule *schedule; // in place of the case's
    ChoiceListener *listener;
    Observer *observer; // hears of everything after the first objects have appeared
    Stage *stage;

    // For speed: while this is true, the run may skip its idle end. Then only the Trial's
    // violations, vacuities and hits hold, and none if its `rest` is REST_SPOILT. May be NULL.
    const bool *may_rest;

    bool measured;       // whether a Trial needs its measures
    bool unmeasured;     // for speed: a record gets no measures, since nobody will see them
    Time excerpt_before; // if not 0, a record keeps only the latest changes before this time
    Period traced;       // if set, a trace covers only this period
} RunPlan;

static inline const Schedule *plan_schedule(const RunPlan *plan) {
    return plan->schedule != NULL ? plan->schedule : &plan->c->schedule;
}

static inline uint64_t plan_seed(const RunPlan *plan) {
    return plan->c->seed != UNSET ? (uint64_t)plan->c->seed : plan->seed;
}

// A saved finding whose schedule no longer applies must not pass for a fix. A search's own
// schedules may miss.
static inline bool must_reproduce(const RunPlan *plan) {
    return plan_schedule(plan) == &plan->c->schedule;
}

#endif
