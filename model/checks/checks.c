#include "model/checks/monitor.h"

const CheckInfo check_info[CHECK_COUNT] = {
#define CHECK(id, ...) {__VA_ARGS__},
#include "model/checks/checks.def"
#undef CHECK
};

static const Checker *const checkers[CHECK_COUNT] = {
#define CHECK(id, ...) &checker_##id,
#include "model/checks/checks.def"
#undef CHECK
};

typedef struct {
    Monitor *items[CHECK_COUNT];
    uint32_t count;
} Monitors;

struct Checks {
    Observer observer;
    CheckContext context;
    Monitors all;
    Monitors of_kind[KIND_COUNT];
};

CheckSettings check_settings_default(void) {
    CheckSettings settings = {0};
    for (Check check = 0; check < CHECK_COUNT; check++)
        settings.limits[check] = check_info[check].default_limit;
    return settings;
}

static void changed(Observer *observer, const Change *change) {
    Checks *checks = CONTAINER_OF(observer, Checks, observer);
    census_update(&checks->context.census, change);
    const Monitors *monitors = &checks->of_kind[change->kind];
    for (uint32_t i = 0; i < monitors->count; i++)
        monitors->items[i]->checker->changed[change->kind](monitors->items[i], change);
}

static void requested(Observer *observer, const Request *request) {
    if (request->result == API_OK || request->result == API_CONFLICT ||
        request->result == API_NOT_FOUND || request->result == API_ALREADY_EXISTS ||
        request->cloud_result == CLOUD_NOT_FOUND)
        return;
    const Monitors *monitors = &CONTAINER_OF(observer, Checks, observer)->all;
    for (uint32_t i = 0; i < monitors->count; i++)
        if (monitors->items[i]->checker->refused != NULL)
            monitors->items[i]->checker->refused(monitors->items[i], request);
}

static void add_monitor(Checks *checks, const Checker *checker, Duration limit) {
    Monitor *monitor = arena_alloc(&checks->context.sim->arena, checker->size);
    monitor->context = &checks->context;
    monitor->checker = checker;
    monitor->limit = limit;
    monitor->suspicions = TABLE_OF(Suspicion);
    checks->all.items[checks->all.count++] = monitor;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (checker->changed[kind] == NULL)
            continue;
        checks->of_kind[kind].items[checks->of_kind[kind].count++] = monitor;
        checks->observer.kinds |= KIND_BIT(kind);
    }
    if (checker->start != NULL)
        checker->start(monitor);
}

Checks *checks_new(Cluster *cluster, const CheckSettings *settings) {
    Api *api = &cluster->api;
    Checks *checks = ARENA_NEW(&api->sim->arena, Checks);
    checks->observer =
        (Observer){.kinds = CENSUS_KINDS, .changed = changed, .requested = requested};
    checks->context = (CheckContext){.sim = api->sim,
                                     .spec = api->spec,
                                     .policy = cluster->policy,
                                     .truth = &api->truth,
                                     .faults = &api->faults};
    census_take(&checks->context.census, api);
    for (Check check = 0; check < CHECK_COUNT; check++)
        if (!settings->off[check])
            add_monitor(checks, checkers[check], settings->limits[check]);
    api_observe(api, &checks->observer);
    return checks;
}

void checks_note_step(Checks *checks, Duration length) {
    CheckContext *context = &checks->context;
    context->quiet_from = GREATER(context->quiet_from, context->sim->now + length);
    for (uint32_t i = 0; i < checks->all.count; i++)
        monitor_clock(checks->all.items[i]);
}

void checks_note_lag(Checks *checks, Duration by) {
    checks->context.longest_lag = GREATER(checks->context.longest_lag, by);
}

void checks_note_user_cordon(Checks *checks, Name node) {
    for (uint32_t i = 0; i < checks->all.count; i++)
        if (checks->all.items[i]->checker->user_cordoned != NULL)
            checks->all.items[i]->checker->user_cordoned(checks->all.items[i], node);
}

const Verdict *checks_finish(Checks *checks) {
    for (uint32_t i = 0; i < checks->all.count; i++)
        monitor_finish(checks->all.items[i]);
    checks->context.verdict.settled_at = census_settled_at(&checks->context.census);
    return &checks->context.verdict;
}
