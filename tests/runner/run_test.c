#include "lang/schedule.h"
#include "tests/lang/story.h"
#include "tests/test.h"

#define RACE                                                                                       \
    "duration: 30m\npolicy: {mcm: v0.61.2}\nworld: {preset: bare}\n"                               \
    "pools: [{name: a, replicas: 3}, {name: b, manager: mco, replicas: 1}]\n"                      \
    "workloads: [{name: web, replicas: 3}]\n"                                                      \
    "steps: [{at: 59s, pause: {controller: machinedeployment, for: 5s}},\n"                        \
    "  {at: 60s, scale-down: {nodes: [a-2]}}, {id: up, at: 61s..90s, scale-up: {pool: a, by: "     \
    "1}},\n"                                                                                       \
    "  {at: 2m, rollout: b}, {at: 3m, restart: provider}, {at: 20m, delete-machine: a-1}]\n"

static const RecordedEvent *find_event(const RunRecord *run, EventType type, const char *name) {
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
        if (event->type == type && g_str_equal(event->name, name))
            return event;
    }
    return NULL;
}

static bool same_changes(const RunRecord *a, const RunRecord *b) {
    bool same = a->changes->len == b->changes->len && a->changes->len > 0;
    for (guint i = 0; same && i < a->changes->len; i++) {
        const RecordedChange *x = &g_array_index(a->changes, RecordedChange, i),
                             *y = &g_array_index(b->changes, RecordedChange, i);
        same = x->time == y->time && g_str_equal(x->name, y->name) &&
               g_str_equal(x->field, y->field) && g_str_equal(x->value, y->value);
    }
    return same;
}

typedef struct {
    ChoiceListener listener;
    GArray *points;
} Collector;

static void collect(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {
    g_array_append_vals(CONTAINER_OF(listener, Collector, listener)->points, point, 1);
}

static GArray *choice_points(Runner *runner, const Case *c) {
    Collector collector = {{.offered = collect}, g_array_new(FALSE, FALSE, sizeof(ChoicePoint))};
    runner_try(runner, &(RunPlan){.c = c, .listener = &collector.listener});
    return collector.points;
}

static Deviation random_deviation(Rng *rng, const ChoicePoint *point) {
    DeviationKind kind = DEVIATION_KINDS;
    while ((point->possible >> kind & 1) == 0)
        kind = (DeviationKind)rng_below(rng, DEVIATION_KINDS);
    bool lasts = kind == DEVIATION_DELAY || kind == DEVIATION_KILL;
    return (Deviation){point->site, 1 + (uint32_t)rng_below(rng, 2), kind,
                       lasts ? 1 + (Duration)rng_below(rng, 9000) : 0};
}

TEST(every_site_survives_being_written_as_yaml) {
    g_autoptr(Scenario) scenario = scenario_parse(RACE, "f", NULL, NULL);
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GArray) points = choice_points(runner, scenario->cases);
    Rng rng = {5};
    int wrong = 0;
    for (guint next = 0; next < points->len;) {
        Schedule schedule = {0};
        while (schedule.count < SCHEDULE_CAPACITY && next < points->len)
            schedule.deviations[schedule.count++] =
                random_deviation(&rng, &g_array_index(points, ChoicePoint, next++));
        g_autoptr(Doc) list = schedule_to_document(scenario->cases, &schedule);
        g_autofree char *yaml = doc_to_yaml(list),
                        *text = g_strconcat(RACE "schedule:\n", yaml, NULL);
        CHECK_TEXT(story_error(text), "");
        g_autoptr(Scenario) again = scenario_parse(text, "f", NULL, NULL);
        for (size_t i = 0; again != NULL && i < schedule.count; i++) {
            const Deviation *a = &schedule.deviations[i],
                            *b = &again->cases->schedule.deviations[i];
            wrong += !site_equal(a->site, b->site) || a->kind != b->kind ||
                     a->amount != b->amount || a->occurrence != b->occurrence;
        }
    }
    CU_ASSERT(points->len > 300);
    CHECK_INT(wrong, 0);
}

static int count_disorder(const RunRecord *run) {
    int wrong = 0;
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
        wrong += event->cause > i || (event->type == EVENT_REQUEST && *event->result == '\0');
    }
    for (guint i = 1; i < run->changes->len; i++)
        wrong += g_array_index(run->changes, RecordedChange, i - 1).time >
                 g_array_index(run->changes, RecordedChange, i).time;
    return wrong;
}

TEST(recording_does_not_change_a_run) {
    g_autoptr(Scenario) scenario = scenario_parse(RACE, "f", NULL, NULL);
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GArray) points = choice_points(runner, scenario->cases);
    Rng rng = {9};
    for (int round = 0; round < 100; round++) {
        Schedule schedule = {0};
        while (schedule.count < 3)
            schedule.deviations[schedule.count++] = random_deviation(
                &rng, &g_array_index(points, ChoicePoint, rng_below(&rng, points->len)));
        RunPlan plan = {.c = scenario->cases, .schedule = &schedule};
        Trial trial = *runner_try(runner, &plan);
        g_autoptr(RunRecord) changes = runner_record(runner, &plan, KEEP_CHANGES);
        g_autoptr(RunRecord) trace = runner_record(runner, &plan, KEEP_TRACE);
        CU_ASSERT(trial.events == trace->events_simulated && trial.passed == trace->passed &&
                  trial.violation_count == trace->violations->len);
        CU_ASSERT(same_changes(changes, trace));
        CHECK_INT(count_disorder(trace), 0);
    }
}

TEST(a_record_holds_all_that_replays_it) {
    g_autoptr(RunRecord) first =
        story_run_with(RACE "schedule: [{delay: 1s, step: up}]",
                       "mcm=v0.61.3 sort-by-mark-time=off node-conditions=Smoke");
    g_autoptr(Overrides) overrides = overrides_new();
    CU_ASSERT(overrides_add_policy_text(overrides, first->policy, "policy", NULL));
    CU_ASSERT(overrides_set_schedule(overrides, first->schedule, NULL));
    g_autoptr(Scenario) scenario = scenario_parse(RACE, "f", overrides, NULL);
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(RunRecord) second =
        runner_record(runner, &(RunPlan){.c = scenario->cases}, KEEP_CHANGES);
    CU_ASSERT(same_changes(first, second));
    CHECK_TEXT(second->policy, first->policy);
    CHECK_TEXT(second->profiles, "mcm=v0.61.3 mco=recordon-after-drain +sort-by-mark-time=off");
}

TEST(a_delay_moves_a_step_within_its_window) {
    g_autoptr(RunRecord) plain = story_run(RACE);
    g_autoptr(RunRecord) late = story_run(RACE "schedule: [{delay: 1h, step: up}]");
    CU_ASSERT_PTR_NOT_NULL(story_violation(plain, "no-stranded-cordon"));
    CU_ASSERT_PTR_NULL(story_violation(late, "no-stranded-cordon"));
    CHECK_TEXT(story_value(late, "pool", "a", "replicas", 90 * SECOND - 1), "2");
    CHECK_TEXT(story_value(late, "pool", "a", "replicas", 90 * SECOND), "3");
}

TEST(a_deviation_that_hits_nothing_is_no_fix) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 1m, pools: [{name: a, replicas: 1}], schedule: [{fail: before, "
                  "actor: machineset, verb: delete, kind: machine, name: a-1}]}");
    CHECK_CONTAINS(story_remark(run, REMARK_NOT_REPRODUCED)->message,
                   "machineset's delete of machine a-1");
    CU_ASSERT_FALSE(run->passed);
}

TEST(a_stale_read_shows_what_was_seen_and_what_was_true) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 2m, pools: [{name: a, replicas: 1}], steps: [{at: 59s, lag: "
                  "{process: mcm, kind: machine, by: 20s, for: 5s}}, {at: 1m, annotate: {machine: "
                  "a-1, priority: 5}}, {at: 61s, scale: {pool: a, replicas: 0}}]}");
    const RecordedEvent *read = find_event(run, EVENT_STALE_READ, "a-1");
    CU_ASSERT_PTR_NOT_NULL(read);
    if (read == NULL)
        return;
    CHECK_TEXT(read->detail, "priority=3");
    CHECK_TEXT(read->result, "priority=5");
    while (read->cause != NO_EVENT)
        read = &g_array_index(run->events, RecordedEvent, read->cause - 1);
    CHECK_TEXT(read->detail, "scale: {pool: a, replicas: 0}");
}

TEST(measures_add_up) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 1h, world: {preset: bare}, pools: [{name: a, replicas: 1, "
                  "podsPerNode: 1}], workloads: [{name: web, "
                  "replicas: 2}], steps: [{at: 520s, scale: {pool: a, replicas: 2}}]}");
    CU_ASSERT_DOUBLE_EQUAL(run_record_measure(run, "node-hours", ""), 1 + 50 / 60.0, 0.001);
    CU_ASSERT_DOUBLE_EQUAL(run_record_measure(run, "pending-pod-minutes", ""), 10, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(run_record_measure(run, "machines-created", ""), 1, 0);
    CU_ASSERT_DOUBLE_EQUAL(run_record_measure(run, "evictions", ""), 0, 0);
    CU_ASSERT_DOUBLE_EQUAL(run_record_measure(run, "time-to-converge", ""), 80.5, 0.5);
}

typedef struct {
    Observer observer;
    Sim *sim;
    Timer timer;
} Spinner;

static void spin(Sim *sim, Timer *timer) {
    timer_start(sim, timer, sim->now, TURN_WORLD, spin);
}

static void start_spinning(Observer *observer, const Change *change) {
    Spinner *spinner = CONTAINER_OF(observer, Spinner, observer);
    spin(spinner->sim, &spinner->timer);
}

TEST(a_livelock_is_reported_as_one) {
    g_autoptr(Scenario) scenario = scenario_parse(RACE, "f", NULL, NULL);
    g_autoptr(Runner) runner = runner_new();
    Spinner spinner = {{.kinds = KIND_BIT(KIND_NODE), .changed = start_spinning},
                       .sim = runner_sim(runner)};
    g_autoptr(RunRecord) run = runner_record(
        runner, &(RunPlan){.c = scenario->cases, .observer = &spinner.observer}, KEEP_CHANGES);
    CHECK_CONTAINS(story_remark(run, REMARK_ABORTED)->message, "at 1m: livelock");
    CU_ASSERT_FALSE(run->passed);
}

TEST(a_cloud_call_is_one_event_from_its_start) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 9m, pools: [{name: a, replicas: 1}], steps: [{at: 1m, delete-machine: a-1}, "
        "{at: 70s, restart: provider}, {at: 5m, delete-machine: a-2}]}");
    CHECK_INT(story_requests(run, NULL, "cloud-create", "a-2", "unanswered"), 1);
    CHECK_INT(story_requests(run, NULL, "cloud-create", "a-3", NULL), 1);
    CHECK_INT(story_requests(run, NULL, "cloud-create", "a-3", "OK"), 1);
    CHECK_INT(story_requests(run, NULL, "cloud-delete", "a-2", NULL), 1);
}
