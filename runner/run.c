#include "runner/run.h"

#include <string.h>

#include "lang/size.h"
#include "model/kube/decide.h"
#include "runner/meter.h"
#include "runner/steps.h"
#include "runner/write_up.h"

struct Runner {
    Sim *sim;
    Trial trial;
};

Runner *runner_new(void) {
    Runner *runner = g_new0(Runner, 1);
    runner->sim = sim_new();
    return runner;
}

void runner_free(Runner *runner) {
    if (runner == NULL)
        return;
    sim_free(runner->sim);
    g_free(runner);
}

Sim *runner_sim(const Runner *runner) {
    return runner->sim;
}

void run_note_vacuous(RunState *run, const char *subject, int line, bool excused,
                      const char *format, ...) {
    run->vacuous |= !excused;
    if (run->recorder == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    run_record_remark(run->recorder->record,
                      (RecordedRemark){REMARK_VACUOUS, subject, message, line,
                                       .fails = run->c->strict && !excused});
}

static Breach breach_of_check(const Case *c, const Violation *violation) {
    return (Breach){.check = check_info[violation->check].name,
                    .reason = reason_info[violation->reason].name,
                    .time = violation->time,
                    .kind = violation->kind,
                    .name = violation->name,
                    .actor = violation->actor,
                    .function = violation->function,
                    .cause = violation->cause,
                    .allowed = c->tolerances[violation->check] != MUST_HOLD,
                    .violation = violation};
}

static Breach breach_of_expectation(const Failure *failure) {
    const Blame *blame = &failure->blame;
    return (Breach){.check = failure->expectation->name,
                    .reason = "",
                    .time = failure->time,
                    .kind = blame->object.kind,
                    .name = blame->object.name,
                    .actor = blame->actor,
                    .function = blame->function,
                    .cause = blame->cause,
                    .allowed = failure->expectation->tolerance != MUST_HOLD,
                    .expectation = failure->expectation,
                    .failure = failure};
}

static void merge_breaches(RunState *run, Trial *trial, const Violation *violation,
                           const Failure *failure) {
    for (const Violation *each = violation; each != NULL; each = each->next)
        trial->breach_count++;
    for (const Failure *each = failure; each != NULL; each = each->next)
        trial->breach_count++;
    Breach *breach = ARENA_ARRAY(&run->sim->arena, Breach, trial->breach_count + 1);
    for (trial->breaches = breach; violation != NULL || failure != NULL; breach++) {
        if (failure == NULL || (violation != NULL && violation->time <= failure->time)) {
            *breach = breach_of_check(run->c, violation);
            violation = violation->next;
        } else {
            *breach = breach_of_expectation(failure);
            failure = failure->next;
        }
    }
}

static bool has_breach(const Trial *trial, const char *name) {
    for (size_t i = 0; i < trial->breach_count; i++)
        if (strcmp(trial->breaches[i].check, name) == 0)
            return true;
    return false;
}

static void demand_breach(const RunState *run, Trial *trial, const char *name) {
    if (has_breach(trial, name))
        return;
    trial->passed = false;
    if (run->recorder != NULL)
        run_record_remark(run->recorder->record,
                          (RecordedRemark){REMARK_MISSING_VIOLATION, name,
                                           "the case lists it in 'violates', but it held",
                                           run->c->line, .fails = true});
}

static void pass_or_fail(const RunState *run, const RunPlan *plan, Trial *trial) {
    const Case *c = run->c;
    trial->passed = trial->status == SIM_OK && !(trial->vacuous && c->strict) &&
                    (trial->all_hit || !must_reproduce(plan));
    for (size_t i = 0; i < trial->breach_count; i++)
        trial->passed &= trial->breaches[i].allowed;
    for (Check check = 0; check < CHECK_COUNT; check++)
        if (c->tolerances[check] == MUST_BE_VIOLATED)
            demand_breach(run, trial, check_info[check].name);
    for (size_t i = 0; i < c->expectation_count; i++) {
        const char *name = c->expectations[i].name;
        if (c->expectations[i].tolerance == MUST_BE_VIOLATED &&
            FIND_ROW(name, c->expectations, i) == i)
            demand_breach(run, trial, name);
    }
}

static const int64_t *count_firings(const RunState *run, Rules rules) {
    int64_t *firings = rules.count > 0 ? ARENA_ARRAY(&run->sim->arena, int64_t, rules.count) : NULL;
    for (size_t i = 0; i < rules.count; i++)
        firings[i] = rule_firings(&run->cluster->api, i);
    return firings;
}

static void reset(Sim *sim, const RunPlan *plan, Recorder *recorder) {
    const Schedule *schedule = plan_schedule(plan);
    bool records_deviations = recorder != NULL && schedule->count > 0;
    sim_reset(sim, (SimOptions){.seed = plan_seed(plan),
                                .schedule = schedule,
                                .listener = records_deviations
                                                ? recorder_listener(recorder, plan->listener)
                                                : plan->listener,
                                .max_events = MAX_EVENTS_OF_RUN});
}

static const Trial *play(Runner *runner, const RunPlan *plan, Recorder *recorder) {
    Sim *sim = runner->sim;
    const Case *c = plan->c;
    reset(sim, plan, recorder);
    Cluster *cluster = cluster_new(sim, &c->spec, &c->policy);
    RunState run = {.c = c,
                    .sim = sim,
                    .cluster = cluster,
                    .recorder = recorder,
                    .actions = {.cluster = cluster},
                    .trackers = {.api = &cluster->api}};
    cluster_populate(cluster);
    steps_apply_initial(&run);

    // The recorder hears first, so that the others find its event in the Sim's cause.
    if (recorder != NULL)
        recorder_start(recorder, &cluster->api);
    if (plan->observer != NULL)
        api_observe(&cluster->api, plan->observer);
    Meter *meter = plan->measured || recorder != NULL ? meter_start(&cluster->api) : NULL;
    run.actions.checks = checks_new(cluster, &c->checks);
    Expectations *expectations = expectations_start(&run);
    Steps *steps = steps_start(&run, expectations);
    cluster_launch(cluster);
    SimStatus status = sim_run(sim, c->duration);

    steps_finish(steps);
    const Verdict *verdict = checks_finish(run.actions.checks);
    const Failure *failures = expectations_finish(expectations);
    Trial *trial = &runner->trial;
    *trial = (Trial){.status = status,
                     .vacuous = run.vacuous,
                     .hit = sim->choices.hit,
                     .all_hit = choices_all_hit(&sim->choices),
                     .events = sim->events,
                     .firings = count_firings(&run, c->policy.rules)};
    if (meter != NULL) {
        trial->outcomes = meter_finish(meter);
        trial->outcomes.time_to_converge =
            verdict->settled_at < 0 ? -1 : GREATER(verdict->settled_at - run.last_step, 0);
    }
    merge_breaches(&run, trial, verdict->violations, failures);
    pass_or_fail(&run, plan, trial);
    if (recorder != NULL)
        write_up(recorder, plan, trial, verdict);
    return trial;
}

const Trial *runner_try(Runner *runner, const RunPlan *plan) {
    return play(runner, plan, NULL);
}

RunRecord *runner_record(Runner *runner, const RunPlan *plan, Keep keep) {
    g_autoptr(GString) scratch = g_string_new("");
    Recorder recorder = {.record = run_record_new(),
                         .c = plan->c,
                         .excerpt_before = plan->excerpt_before,
                         .scratch = scratch};
    recorder.record->kept = keep;
    play(runner, plan, &recorder);
    recorder_finish(&recorder);
    return recorder.record;
}
