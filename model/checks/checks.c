// Hands the stream to each check that has the evidence for it, and brings them all to a verdict.
#include "model/checks/checks.h"

#include "model/checks/monitor.h"

// Counted from the end of the last fault, and beyond the longest limit.
#define OVERTIME_BOUND (30 * DAY)
#define SHORTEST_SLICE (10 * SECOND)

// A controller that is scaled to zero this long after the last fault is meant to stay so.
#define WAKING_TIME (15 * MINUTE)

static const Checker *const checkers[CHECK_COUNT] = {
#define CHECK(id, ...) &checker_##id,
#include "model/checks/catalog.def"
};

typedef struct {
    Monitor *items[CHECK_COUNT];
    uint32_t count;
} Monitors;

struct Checks {
    Observer observer;
    CheckContext context;
    const CheckSettings *settings;
    Evidence never_shown;
    Monitor *monitors[CHECK_COUNT]; // NULL for one that is off or lacks its evidence
    Monitors all;
    Monitors of_kind[KIND_COUNT];
    Time overtime_from, overtime_bound;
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

static void failed(Observer *observer, const Request *request) {
    if (request->result == API_CONFLICT || request->result == API_ALREADY_EXISTS ||
        request->cloud_result == CLOUD_NOT_FOUND)
        return;
    const Monitors *monitors = &CONTAINER_OF(observer, Checks, observer)->all;
    for (uint32_t i = 0; i < monitors->count; i++)
        if (monitors->items[i]->checker->refused != NULL)
            monitors->items[i]->checker->refused(monitors->items[i], request);
}

static void enlist(Checks *checks, Monitor *monitor) {
    checks->all.items[checks->all.count++] = monitor;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (monitor->checker->changed[kind] != NULL)
            checks->of_kind[kind].items[checks->of_kind[kind].count++] = monitor;
}

// Starts the checks that have their evidence now, and stops those that lack it.
static void muster(Checks *checks, Judgement if_lacking) {
    CheckContext *context = &checks->context;
    checks->all.count = 0;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        checks->of_kind[kind].count = 0;
    for (Check check = 0; check < CHECK_COUNT; check++) {
        Monitor **monitor = &checks->monitors[check];
        Evidence lacking = check_info[check].needs & context->lacking;
        // Whether the autoscaler runs may be the very thing that is not known.
        bool (*applies)(const CheckContext *context) = checkers[check]->applies;
        if (checks->settings->off[check] ||
            (applies != NULL && (lacking & EVIDENCE_AUTOSCALER) == 0 && !applies(context)))
            continue;
        if (lacking != 0) {
            leave_unjudged(context, check, (Unjudged){.why = if_lacking, .lacking = lacking});
            if (*monitor != NULL)
                monitor_stop(*monitor);
            *monitor = NULL;
            continue;
        }
        if (*monitor == NULL)
            *monitor = monitor_new(context, checkers[check], checks->settings->limits[check]);
        enlist(checks, *monitor);
    }
}

Checks *checks_start(const CheckInput *input, const CheckSettings *settings) {
    Checks *checks = ARENA_NEW(&input->sim->arena, Checks);
    checks->observer = (Observer){.kinds = CENSUS_KINDS | KIND_BIT(KIND_POD) | KIND_BIT(KIND_VM),
                                  .changed = changed,
                                  .failed = failed};
    checks->settings = settings;
    checks->never_shown = input->lacking;
    CheckContext *context = &checks->context;
    context->sim = input->sim;
    context->spec = input->store->spec;
    context->policy = input->policy;
    context->truth = input->store;
    context->downtime = input->downtime;
    context->limits = input->limits;
    context->lacking = input->lacking;
    census_take(&context->census, input->sim, input->store);
    muster(checks, UNJUDGED_BLIND);
    return checks;
}

Observer *checks_observer(Checks *checks) {
    return &checks->observer;
}

void checks_note_step(Checks *checks, Duration length) {
    CheckContext *context = &checks->context;
    context->quiet_from = GREATER(context->quiet_from, context->sim->now + length);
    for (uint32_t i = 0; i < checks->all.count; i++)
        if (checks->all.items[i]->checker->responsible != 0)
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

void checks_note_gap(Checks *checks, Evidence lost) {
    checks->context.lacking = checks->never_shown | lost;
    muster(checks, UNJUDGED_GAP);
}

static void end_steps(Checks *checks) {
    CheckContext *context = &checks->context;
    Duration longest_limit = 0;
    for (uint32_t i = 0; i < checks->all.count; i++) {
        monitor_end_steps(checks->all.items[i]);
        longest_limit = GREATER(longest_limit, checks->all.items[i]->limit);
    }
    context->overtime = true;
    checks->overtime_from = context->sim->now;
    checks->overtime_bound =
        GREATER(context->sim->now, context->quiet_from) + longest_limit + OVERTIME_BOUND;
}

// Slices grow with the overtime so far, so that it overshoots little and asks seldom.
Time checks_overtime(Checks *checks) {
    if (!checks->context.overtime)
        end_steps(checks);
    Time now = checks->context.sim->now, due = FOREVER;
    for (uint32_t i = 0; i < checks->all.count; i++) {
        Monitor *monitor = checks->all.items[i];
        if (!monitor_has_suspected(monitor) || monitor_next_due(monitor) == FOREVER)
            continue;
        if (now >= checks->context.quiet_from + WAKING_TIME && monitor_lacks_controller(monitor))
            monitor_stop(monitor);
        if (now >= checks->overtime_bound)
            monitor_give_up(monitor);
        Time next = monitor_next_due(monitor);
        due = LESSER(due, next);
    }
    if (due == FOREVER)
        return now;
    Time slice_end = now + GREATER(SHORTEST_SLICE, (now - checks->overtime_from) / 8);
    return LESSER(LESSER(due + 1, slice_end), checks->overtime_bound);
}

const Verdict *checks_finish(Checks *checks) {
    Verdict *verdict = &checks->context.verdict;
    if (!checks->context.overtime)
        end_steps(checks);
    for (uint32_t i = 0; i < checks->all.count; i++)
        if (monitor_has_suspected(checks->all.items[i]))
            monitor_leave_open(checks->all.items[i]);
    for (const Violation *each = verdict->violations; each != NULL; each = each->next)
        verdict->unjudged[each->check] = (Unjudged){.why = JUDGED};
    return verdict;
}
