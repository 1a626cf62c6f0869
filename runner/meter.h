// The measures of a run, in all and for each pool or workload.
//
// One table declares them, for every output and for SQL. To add one, add a row, and move its gauge
// from one function of meter.c.
#ifndef RUNNER_METER_H
#define RUNNER_METER_H

#include "model/kube/api.h"
#include "runner/record.h"

// How a gauge, which is a count that changes over time, becomes one number. The first three end at
// the run's duration, unless the pools come to their size and revision in overtime. The others are
// times in seconds: they go on through overtime, and have no value (NAN) if the count is still
// above 0 at the end.
typedef enum {
    READ_LAST,
    READ_PEAK,
    READ_AREA,       // its sum over time, in the measure's unit
    READ_TIME,       // how long it was above 0 in all
    READ_LONGEST,    // or at a stretch
    READ_SINCE_STEP, // when it last fell to 0, from the step before that
} Reading;

// X(identifier, name, whom it is given for, reading, unit of time or 1, meaning)
// clang-format off
#define MEASURES(X) \
    X(ROLLOUT_TIME, "rollout-time", POOLS, TIME, SECOND, "Seconds from a change of template until the pool is at its size and revision.") \
    X(RECOVERY_TIME, "recovery-time", BOTH, LONGEST, SECOND, "The most seconds from losing a Ready node or pod until as many are ready as are wanted.") \
    X(TIME_TO_CONVERGE, "time-to-converge", POOLS, SINCE_STEP, SECOND, "Seconds until the pool was at its size and revision for good, from the last step before that.") \
    X(UNAVAILABLE_POD_MINUTES, "unavailable-pod-minutes", WORKLOADS, AREA, MINUTE, "Wanted pods that are not ready, over time.") \
    X(PENDING_POD_MINUTES, "pending-pod-minutes", WORKLOADS, AREA, MINUTE, "Unscheduled pods, over time.") \
    X(NODE_HOURS, "node-hours", POOLS, AREA, HOUR, "Nodes, over time.") \
    X(PEAK_NODES, "peak-nodes", POOLS, PEAK, 1, "The most nodes at once.") \
    X(EVICTIONS, "evictions", BOTH, LAST, 1, "Pods evicted.") \
    X(FORCED_DRAINS, "forced-drains", POOLS, LAST, 1, "Nodes from which a controller deleted pods instead of evicting them.") \
    X(MACHINES_CREATED, "machines-created", POOLS, LAST, 1, "Machines created.") \
    X(API_REQUESTS, "api-requests", BOTH, LAST, 1, "The controllers' requests, by the object that they name.")
// clang-format on

typedef enum {
#define X(id, ...) MEASURE_##id,
    MEASURES(X)
#undef X
        MEASURE_COUNT
} MeasureId;

typedef enum { FOR_POOLS = 1, FOR_WORKLOADS = 2, FOR_BOTH = 3 } MeasureScope;

typedef struct {
    const char *name;
    MeasureScope scope;
    Reading reading;
    Duration unit;
    const char *meaning;
} MeasureInfo;

extern const MeasureInfo measure_info[MEASURE_COUNT];

// These always end at the duration, since they compare only between runs of one length.
static inline bool measure_grows_at_rest(MeasureId measure) {
    return measure == MEASURE_NODE_HOURS || measure == MEASURE_API_REQUESTS;
}

typedef struct {
    double values[MEASURE_COUNT];
} MeasureValues;

// The arrays follow the ClusterSpec's, and live in the Sim's arena. A measure that is not given for
// pools, or for workloads, is 0 there.
typedef struct {
    MeasureValues all;
    const MeasureValues *pools, *workloads;
} Measures;

typedef struct Meter Meter;

// `last_step` is where the run keeps the time of its latest step.
Meter *meter_new(Api *api, Duration duration, const Time *last_step);

// When the run is over.
Measures meter_read(const Meter *meter);

void measures_record(const Measures *measures, const ClusterSpec *spec, RunRecord *record);

// Columns of `runs`, and keys of the JSON's `outcomes`, that give a measure in another unit.
typedef struct {
    const char *name;
    MeasureId measure;
    int factor;
    bool whole; // an integer, with -1 for no value
} OutcomeInfo;

extern const OutcomeInfo outcome_info[5];

#endif
