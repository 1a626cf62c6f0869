#include "runner/meter.h"

#include <math.h>

#include "model/checks/census.h"

const MeasureInfo measure_info[MEASURE_COUNT] = {
#define X(id, name, scope, reading, unit, meaning)                                                 \
    {name, FOR_##scope, READ_##reading, unit, meaning},
    MEASURES(X)
#undef X
};

const OutcomeInfo outcome_info[] = {
    {"node_hours", MEASURE_NODE_HOURS, 1, false},
    {"machines_created", MEASURE_MACHINES_CREATED, 1, true},
    {"pod_seconds_pending", MEASURE_PENDING_POD_MINUTES, 60, false},
    {"evictions", MEASURE_EVICTIONS, 1, true},
    {"time_to_converge_ms", MEASURE_TIME_TO_CONVERGE, 1000, true},
};

typedef struct {
    int64_t level;
    Time since;      // when the level last changed or, for a time, last rose from 0
    int64_t reading; // so far, in milliseconds where time is a factor
    int64_t in_time; // of a sum, the same without overtime
} Gauge;

typedef struct {
    Gauge gauges[MEASURE_COUNT];
    int32_t ready_nodes; // of a pool
} Account;

struct Meter {
    Observer observer;
    Api *api;
    Duration duration;
    const Time *last_step;
    Time settled; // when all pools last came to their size and revision
    Census census;
    Table forced; // the set of nodes whose drain was forced
    Account all, *pools, *workloads;
};

// Inlined for speed: most callers name the measure, which settles its reading.
static inline void gauge_move(const Meter *meter, MeasureId measure, Gauge *gauge, int64_t amount) {
    const Reading reading = measure_info[measure].reading;
    const Time now = meter->api->sim->now;
    const int64_t before = gauge->level;
    gauge->level += amount;
    if (reading == READ_AREA) {
        gauge->reading += before * (now - gauge->since);
        gauge->in_time += before * GREATER(LESSER(now, meter->duration) - gauge->since, 0);
        gauge->since = now;
    } else if (reading == READ_LAST || reading == READ_PEAK) {
        gauge->reading = GREATER(gauge->reading, gauge->level);
        if (now <= meter->duration)
            gauge->in_time = gauge->reading;
    } else if (before == 0) {
        gauge->since = now;
    } else if (gauge->level == 0) {
        gauge->reading = reading == READ_TIME      ? gauge->reading + now - gauge->since
                         : reading == READ_LONGEST ? GREATER(gauge->reading, now - gauge->since)
                                                   : now - *meter->last_step;
    }
}

// NULL for an object of no pool or workload.
static Account *account_of(const Meter *meter, Kind kind, Name name) {
    if (kind >= KIND_COUNT || name.owner >= owner_count(meter->api->spec, kind))
        return NULL;
    return &(kind_belongs_to_workload(kind) ? meter->workloads : meter->pools)[name.owner];
}

static inline void move(Meter *meter, MeasureId measure, Account *account, int64_t amount) {
    if (amount == 0)
        return;
    gauge_move(meter, measure, &meter->all.gauges[measure], amount);
    if (account != NULL)
        gauge_move(meter, measure, &account->gauges[measure], amount);
}

static void set(Meter *meter, MeasureId measure, Account *account, int64_t level) {
    move(meter, measure, account, level - account->gauges[measure].level);
}

// Sets a gauge to 1 once something `begins`, for as long as it `lasts`.
static void latch(Meter *meter, MeasureId measure, Account *account, bool begins, bool lasts) {
    set(meter, measure, account, lasts && (begins || account->gauges[measure].level > 0));
}

// Unlike the checks, it does not take a rollout that waits for its user for finished.
static void review_pool(Meter *meter, uint32_t index, bool lost_node) {
    const PoolCensus *counts = &meter->census.pools[index];
    const Pool *pool = store_pool(&meter->api->truth, (Name){index, 0});
    Account *account = &meter->pools[index];
    const bool outdated = pool != NULL && (counts->outdated_nodes > 0 ||
                                           census_outdated_machines(&meter->census, index) > 0);
    const bool unsettled = outdated || counts->settled_since == UNSETTLED;
    if (!unsettled && account->gauges[MEASURE_TIME_TO_CONVERGE].level > 0)
        meter->settled = meter->api->sim->now;
    set(meter, MEASURE_TIME_TO_CONVERGE, account, unsettled);
    latch(meter, MEASURE_ROLLOUT_TIME, account, outdated, unsettled);
    latch(meter, MEASURE_RECOVERY_TIME, account, lost_node,
          pool != NULL && account->ready_nodes < pool->spec.replicas);
}

// Returns whether a Ready node was lost.
static bool count_node(Meter *meter, Account *account, const Node *before, const Node *after) {
    const int more = (after != NULL) - (before != NULL);
    const int readier =
        (after != NULL && node_is_ready(after)) - (before != NULL && node_is_ready(before));
    move(meter, MEASURE_NODE_HOURS, account, more);
    move(meter, MEASURE_PEAK_NODES, account, more);
    if (account != NULL)
        account->ready_nodes += readier;
    return readier < 0;
}

static void count_workload(Meter *meter, Account *account, const Workload *before,
                           const Workload *after) {
    const int32_t lacking = after != NULL ? after->spec.replicas - after->status.ready : 0;
    set(meter, MEASURE_UNAVAILABLE_POD_MINUTES, account, GREATER(lacking, 0));
    set(meter, MEASURE_PENDING_POD_MINUTES, account, after != NULL ? after->status.pending : 0);
    latch(meter, MEASURE_RECOVERY_TIME, account,
          before != NULL && after != NULL && after->status.ready<before->status.ready, lacking> 0);
}

static void count_pod(Meter *meter, const Change *change) {
    const Pod *pod = as_pod(change->before);
    if (change->request == NULL || change->request->kind != KIND_POD || pod == NULL ||
        !pod_is_bound(pod))
        return;
    Account *pool = account_of(meter, KIND_NODE, pod->spec.node);
    if (change->request->verb == VERB_EVICT && pod->meta.deleted == NO_STAMP) {
        move(meter, MEASURE_EVICTIONS, account_of(meter, KIND_POD, change->name), 1);
        if (pool != NULL)
            gauge_move(meter, MEASURE_EVICTIONS, &pool->gauges[MEASURE_EVICTIONS], 1);
    } else if (change->request->verb == VERB_DELETE && !table_has(&meter->forced, pod->spec.node)) {
        table_mark(&meter->forced, &meter->api->sim->arena, pod->spec.node, true);
        move(meter, MEASURE_FORCED_DRAINS, pool, 1);
    }
}

static void changed(Observer *observer, const Change *change) {
    Meter *meter = CONTAINER_OF(observer, Meter, observer);
    Account *account = account_of(meter, change->kind, change->name);
    if (change->kind == KIND_POD) {
        count_pod(meter, change);
    } else if (change->kind == KIND_WORKLOAD) {
        count_workload(meter, account, as_workload(change->before), as_workload(change->after));
    } else {
        const bool lost_node =
            change->kind == KIND_NODE &&
            count_node(meter, account, as_node(change->before), as_node(change->after));
        move(meter, MEASURE_MACHINES_CREATED, account,
             change->kind == KIND_MACHINE && change->before == NULL);
        census_update(&meter->census, change);
        if (account != NULL)
            review_pool(meter, change->name.owner, lost_node);
    }
}

static void requested(Observer *observer, const Request *request) {
    Meter *meter = CONTAINER_OF(observer, Meter, observer);
    move(meter, MEASURE_API_REQUESTS, account_of(meter, request->kind, request->name),
         !verb_is_cloud_call(request->verb));
}

Meter *meter_new(Api *api, Duration duration, const Time *last_step) {
    Arena *arena = &api->sim->arena;
    Meter *meter = ARENA_NEW(arena, Meter);
    *meter =
        (Meter){.observer = {.kinds = CENSUS_KINDS | KIND_BIT(KIND_WORKLOAD) | KIND_BIT(KIND_POD),
                             .changed = changed,
                             .requested = requested},
                .api = api,
                .duration = duration,
                .last_step = last_step,
                .pools = ARENA_ARRAY(arena, Account, api->spec->pool_count + 1),
                .workloads = ARENA_ARRAY(arena, Account, api->spec->workload_count + 1)};
    census_take(&meter->census, api->sim, &api->truth);
    FOR_EACH_OBJECT (Node, node, &api->truth)
        count_node(meter, account_of(meter, KIND_NODE, node->meta.name), NULL, node);
    FOR_EACH_OBJECT (Workload, workload, &api->truth)
        count_workload(meter, account_of(meter, KIND_WORKLOAD, workload->meta.name), NULL,
                       workload);
    for (uint32_t pool = 0; pool < api->spec->pool_count; pool++)
        review_pool(meter, pool, false);
    api_observe(api, &meter->observer);
    return meter;
}

// Without the work that overtime finished, the slowest setting would seem the cheapest.
static bool includes_overtime(const Meter *meter, MeasureId measure) {
    return measure_info[measure].reading >= READ_TIME ||
           (!measure_grows_at_rest(measure) && meter->settled > meter->duration &&
            meter->all.gauges[MEASURE_TIME_TO_CONVERGE].level == 0);
}

static MeasureValues read_account(const Meter *meter, const Account *account) {
    MeasureValues read;
    for (MeasureId measure = 0; measure < MEASURE_COUNT; measure++) {
        const MeasureInfo *info = &measure_info[measure];
        Gauge gauge = account->gauges[measure];
        if (info->reading == READ_AREA)
            gauge_move(meter, measure, &gauge, 0);
        const int64_t reading = includes_overtime(meter, measure) ? gauge.reading : gauge.in_time;
        read.values[measure] = info->reading >= READ_TIME && gauge.level > 0
                                   ? NAN
                                   : (double)reading / (double)info->unit;
    }
    return read;
}

static const MeasureValues *read_accounts(const Meter *meter, const Account *accounts,
                                          uint32_t count) {
    MeasureValues *values = ARENA_ARRAY(&meter->api->sim->arena, MeasureValues, count + 1);
    for (uint32_t i = 0; i < count; i++)
        values[i] = read_account(meter, &accounts[i]);
    return values;
}

Measures meter_read(const Meter *meter) {
    const ClusterSpec *spec = meter->api->spec;
    return (Measures){read_account(meter, &meter->all),
                      read_accounts(meter, meter->pools, spec->pool_count),
                      read_accounts(meter, meter->workloads, spec->workload_count)};
}

static void record_values(RunRecord *record, const MeasureValues *values, MeasureScope scope,
                          const char *kind, const char *object) {
    for (MeasureId id = 0; id < MEASURE_COUNT; id++) {
        const RecordedMeasure row = {measure_info[id].name, kind, run_record_intern(record, object),
                                     values->values[id]};
        if ((measure_info[id].scope & scope) != 0)
            g_array_append_val(record->measures, row);
    }
}

void measures_record(const Measures *measures, const ClusterSpec *spec, RunRecord *record) {
    record_values(record, &measures->all, FOR_BOTH, "", "");
    for (uint32_t i = 0; i < spec->pool_count; i++)
        record_values(record, &measures->pools[i], FOR_POOLS, kind_info[KIND_POOL].name,
                      spec->pools[i].name);
    for (uint32_t i = 0; i < spec->workload_count; i++)
        record_values(record, &measures->workloads[i], FOR_WORKLOADS, kind_info[KIND_WORKLOAD].name,
                      spec->workloads[i].name);
}
