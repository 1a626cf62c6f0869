#include "model/checks/judge.h"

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
    Judge *items[CHECK_COUNT];
    uint32_t count;
} Judges;

struct Checks {
    Observer observer;
    Court court;
    Judges all;
    Judges of_kind[KIND_COUNT];
};

CheckSettings check_settings_default(void) {
    CheckSettings settings = {0};
    for (Check check = 0; check < CHECK_COUNT; check++)
        settings.limits[check] = check_info[check].default_limit;
    return settings;
}

static void changed(Observer *observer, const Change *change) {
    Checks *checks = CONTAINER_OF(observer, Checks, observer);
    census_update(&checks->court.census, change);
    const Judges *judges = &checks->of_kind[change->kind];
    for (uint32_t i = 0; i < judges->count; i++)
        judges->items[i]->checker->changed[change->kind](judges->items[i], change);
}

static void requested(Observer *observer, const Request *request) {
    if (request->result == API_OK || request->result == API_CONFLICT ||
        request->result == API_NOT_FOUND || request->result == API_ALREADY_EXISTS ||
        request->cloud_result == CLOUD_NOT_FOUND)
        return;
    const Judges *judges = &CONTAINER_OF(observer, Checks, observer)->all;
    for (uint32_t i = 0; i < judges->count; i++)
        if (judges->items[i]->checker->refused != NULL)
            judges->items[i]->checker->refused(judges->items[i], request);
}

static void appoint(Checks *checks, const Checker *checker, Duration limit) {
    Judge *judge = arena_alloc(&checks->court.sim->arena, checker->size);
    judge->court = &checks->court;
    judge->checker = checker;
    judge->limit = limit;
    judge->suspicions = TABLE_OF(Suspicion);
    checks->all.items[checks->all.count++] = judge;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (checker->changed[kind] == NULL)
            continue;
        checks->of_kind[kind].items[checks->of_kind[kind].count++] = judge;
        checks->observer.kinds |= KIND_BIT(kind);
    }
    if (checker->start != NULL)
        checker->start(judge);
}

Checks *checks_new(Cluster *cluster, const CheckSettings *settings) {
    Api *api = &cluster->api;
    Checks *checks = ARENA_NEW(&api->sim->arena, Checks);
    checks->observer =
        (Observer){.kinds = CENSUS_KINDS, .changed = changed, .requested = requested};
    checks->court = (Court){.sim = api->sim,
                            .spec = api->spec,
                            .policy = cluster->policy,
                            .truth = &api->truth,
                            .faults = &api->faults};
    census_take(&checks->court.census, api);
    for (Check check = 0; check < CHECK_COUNT; check++)
        if (!settings->off[check])
            appoint(checks, checkers[check], settings->limits[check]);
    api_observe(api, &checks->observer);
    return checks;
}

void checks_note_step(Checks *checks, Duration length) {
    Court *court = &checks->court;
    court->quiet_from = GREATER(court->quiet_from, court->sim->now + length);
    for (uint32_t i = 0; i < checks->all.count; i++)
        judge_clock(checks->all.items[i]);
}

void checks_note_lag(Checks *checks, Duration by) {
    checks->court.longest_lag = GREATER(checks->court.longest_lag, by);
}

void checks_note_user_cordon(Checks *checks, Name node) {
    for (uint32_t i = 0; i < checks->all.count; i++)
        if (checks->all.items[i]->checker->user_cordoned != NULL)
            checks->all.items[i]->checker->user_cordoned(checks->all.items[i], node);
}

const Verdict *checks_finish(Checks *checks) {
    for (uint32_t i = 0; i < checks->all.count; i++)
        judge_finish(checks->all.items[i]);
    checks->court.verdict.settled_at = census_settled_at(&checks->court.census);
    return &checks->court.verdict;
}
