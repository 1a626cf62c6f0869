#include "model/kube/rest.h"

#include "model/kube/workqueue.h"

// Longer than the polls of a machine that waits for something.
#define LULL (62 * SECOND)
#define REHEARSAL_SLICE (10 * SECOND)
#define LEAST_GAIN (5 * MINUTE)

// Stands in for all observers, none of which may hear of a change at the wrong time.
typedef struct {
    Observer observer;
    bool is_spoilt;
} Rehearsal;

static void changed(Observer *observer, const Change *change) {
    CONTAINER_OF(observer, Rehearsal, observer)->is_spoilt = true;
}

static void failed(Observer *observer, const Request *request) {
    CONTAINER_OF(observer, Rehearsal, observer)->is_spoilt = true;
}

// Whether nothing is pending but resyncs whose last pass began at `since` or later.
static bool awaits_only_resyncs(const Sim *sim, Time since) {
    for (const Timer *timer = NULL; (timer = sim_next_timer(sim, timer)) != NULL;)
        if (!queue_is_resync(timer, since))
            return false;
    return true;
}

static Rest rehearse(Api *api, Time end) {
    Sim *sim = api->sim;
    Rehearsal rehearsal = {.observer = {.kinds = ALL_KINDS, .changed = changed, .failed = failed}};
    api->of_changes.count = api->of_failures.count = 0;
    api_observe(api, &rehearsal.observer);
    ProbeSet probes = sim->probes;
    uint32_t impurities = api->impurities;
    Time began = sim->now;
    sim_hasten_timers(sim);
    bool is_over = false;
    while (!is_over && sim->now + REHEARSAL_SLICE <= end) {
        if (sim_run(sim, sim->now + REHEARSAL_SLICE) != SIM_OK || rehearsal.is_spoilt ||
            api->impurities != impurities || probe_set_join(&probes, &sim->probes) > 0)
            break;
        is_over = awaits_only_resyncs(sim, began);
    }
    api->of_changes.count = api->of_failures.count = 0;
    if (!is_over)
        return REST_SPOILT;
    sim_drop_timers(sim);
    sim_run(sim, end);
    return REST_PROVED;
}

// A lull only makes it likely that a rehearsal succeeds.
Rest rest_run(Api *api, Time end, const bool *wanted) {
    Sim *sim = api->sim;
    while (sim->now + LULL + LEAST_GAIN <= end) {
        uint32_t version = api->version, impurities = api->impurities;
        if (sim_run(sim, sim->now + LULL) != SIM_OK)
            return REST_UNTRIED;
        if (*wanted && api->version == version && api->impurities == impurities &&
            sim->choices.wanted == 0 && api->of_requests.count == 0 &&
            api->faults.requests == NULL && awaits_only_resyncs(sim, 0))
            return rehearse(api, end);
    }
    sim_run(sim, end);
    return REST_UNTRIED;
}
