#include "runner/meter.h"

// A number, and its sum over time.
typedef struct {
    int64_t level;
    Time since;
    int64_t area;
} Gauge;

struct Meter {
    Observer observer;
    const Sim *sim;
    Gauge nodes, pending;
    Outcomes outcomes;
};

static void gauge_add(Gauge *gauge, Time now, int64_t change) {
    *gauge = (Gauge){gauge->level + change, now, gauge->area + gauge->level * (now - gauge->since)};
}

static int32_t pending_of(const Object *workload) {
    return workload != NULL ? as_workload(workload)->status.pending : 0;
}

static void changed(Observer *observer, const Change *change) {
    Meter *meter = CONTAINER_OF(observer, Meter, observer);
    if (change->kind == KIND_NODE)
        gauge_add(&meter->nodes, meter->sim->now,
                  (change->after != NULL) - (change->before != NULL));
    else if (change->kind == KIND_WORKLOAD)
        gauge_add(&meter->pending, meter->sim->now,
                  pending_of(change->after) - pending_of(change->before));
    else
        meter->outcomes.machines_created += change->before == NULL;
}

static void requested(Observer *observer, const Request *request) {
    CONTAINER_OF(observer, Meter, observer)->outcomes.evictions +=
        request->verb == VERB_EVICT && request->wrote;
}

Meter *meter_start(Api *api) {
    Meter *meter = ARENA_NEW(&api->sim->arena, Meter);
    *meter = (Meter){.observer = {.kinds = KIND_BIT(KIND_NODE) | KIND_BIT(KIND_WORKLOAD) |
                                           KIND_BIT(KIND_MACHINE),
                                  .changed = changed,
                                  .requested = requested},
                     .sim = api->sim,
                     .nodes = {.level = api->truth.counts[KIND_NODE]}};
    FOR_EACH_OBJECT (Workload, workload, &api->truth)
        meter->pending.level += workload->status.pending;
    api_observe(api, &meter->observer);
    return meter;
}

Outcomes meter_finish(Meter *meter) {
    gauge_add(&meter->nodes, meter->sim->now, 0);
    gauge_add(&meter->pending, meter->sim->now, 0);
    meter->outcomes.node_hours = (double)meter->nodes.area / HOUR;
    meter->outcomes.pod_seconds_pending = (double)meter->pending.area / SECOND;
    return meter->outcomes;
}
