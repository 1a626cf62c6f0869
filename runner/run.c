#include "runner/run.h"

#include "lang/size.h"
#include "model/kube/hook.h"
#include "model/kube/process.h"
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

static bool passes(const RunPlan *plan, const Trial *trial) {
    size_t cursor = 0;
    for (size_t i = 0; i < trial->violation_count; i++)
        if (!trial->violations[i].allowed)
            return false;
    return trial->status == SIM_OK && !trial->vacuous &&
           (trial->all_hit || !must_reproduce(plan)) &&
           trial_next_missing(trial, plan->c, &cursor) == NULL;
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

static Duration time_stalled(const Downtime *downtime, Actor actor) {
    return faults_time_stalled(&CONTAINER_OF(downtime, RunState, downtime)->cluster->api.faults,
                               actor);
}

static bool is_scaled_to_zero(const Downtime *downtime, Actor actor) {
    const Api *api = &CONTAINER_OF(downtime, RunState, downtime)->cluster->api;
    ProcessId id = actor_info[actor].process;
    return id != PROCESS_NONE && api->processes[id] != NULL && api->processes[id]->scaled_to_zero;
}

// Sets up the state at time 0, and all that watches it. Returns the meter, if the plan needs one.
static Meter *set_up(RunState *run, const RunPlan *plan) {
    Cluster *cluster = run->cluster;
    Api *api = &cluster->api;
    if (plan->stage != NULL) {
        plan->stage->populate(plan->stage, cluster);
    } else {
        cluster_populate(cluster);
        steps_apply_initial(run);
    }
    // The recorder hears first, so that the others find its event in the Sim's cause.
    if (run->recorder != NULL)
        recorder_start(run->recorder, api);
    if (plan->observer != NULL)
        api_observe(api, plan->observer);
    Meter *meter = plan->measured || (run->recorder != NULL && !plan->unmeasured)
                       ? meter_new(api, run->c->duration, &run->last_step)
                       : NULL;
    CheckInput input = {.sim = run->sim,
                        .store = &api->truth,
                        .policy = cluster->policy,
                        .downtime = &run->downtime,
                        .limits = &api->limits,
                        .lacking = plan->stage != NULL ? plan->stage->lacking : 0};
    run->actions.checks = checks_start(&input, &run->c->checks);
    api_observe(api, checks_observer(run->actions.checks));
    return meter;
}

// Nothing new disturbs the cluster. An expectation may be settled at any time, so it is looked at
// after slices that grow with the overtime.
static void run_overtime(RunState *run, const Expectations *expectations) {
    Sim *sim = run->sim;
    sim->choices.wanted = 0;
    if (run->cluster->world != NULL)
        world_stop_random_failures(run->cluster->world);
    while (sim->status == SIM_OK) {
        Time until = checks_overtime(run->actions.checks);
        if (until == sim->now && !expectations_are_open(expectations))
            return;
        if (run->rest == REST_PROVED) { // the checks' clocks depend on what was skipped
            run->rest = REST_SPOILT;
            return;
        }
        if (until == sim->now)
            until += GREATER(5 * SECOND, (sim->now - run->c->duration) / 8);
        sim_run(sim, until);
    }
}

// Returns the expectations' violations.
static const Violation *run_to_end(RunState *run, const RunPlan *plan) {
    Stage *stage = plan->stage;
    if (stage != NULL && !stage->is_live) {
        stage->launch(stage, run->cluster, run->actions.checks);
        sim_run(run->sim, run->c->duration);
        return NULL;
    }
    Expectations *expectations = expectations_start(run);
    Steps *steps = steps_start(run, expectations);
    if (stage != NULL)
        stage->launch(stage, run->cluster, run->actions.checks);
    else
        cluster_launch(run->cluster);
    const Rules *rules = &run->c->policy.rules;
    if (plan->may_rest != NULL && run->recorder == NULL && rules->total == 0 &&
        rules->engine == NULL)
        run->rest = rest_run(&run->cluster->api, run->c->duration, plan->may_rest);
    else
        sim_run(run->sim, run->c->duration);
    if (run->sim->status == SIM_OK && run->rest != REST_SPOILT) {
        steps_end(steps);
        expectations_end(expectations);
        run_overtime(run, expectations);
    }
    return run->rest == REST_SPOILT ? NULL : expectations_finish(expectations);
}

static void judge(const RunState *run, const RunPlan *plan, const Violation *of_expectations,
                  Trial *trial) {
    Sim *sim = run->sim;
    const Verdict *verdict = checks_finish(run->actions.checks);
    *trial = (Trial){.vacuities = run->vacuities,
                     .unjudged = verdict->unjudged,
                     .status = sim->status,
                     .failure = sim->status == SIM_SCRIPT_FAILED ? sim->failure : NULL,
                     .hit = sim->choices.hit,
                     .all_hit = choices_all_hit(&sim->choices),
                     .overtime = GREATER(sim->now - run->c->duration, 0),
                     .events = sim->events,
                     .rest = run->rest,
                     .firings = count_firings(run, run->c->policy.rules)};
    trial_take_violations(trial, run->c, &sim->arena, verdict->violations, of_expectations);
    for (const Vacuity *vacuity = run->vacuities; vacuity != NULL; vacuity = vacuity->next)
        trial->vacuous |= !vacuity->excused;
    trial->passed = passes(plan, trial);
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
                    .trackers = {.api = &cluster->api, .c = c},
                    .downtime = {time_stalled, is_scaled_to_zero},
                    .last_vacuity = &run.vacuities};
    Meter *meter = set_up(&run, plan);
    const Violation *of_expectations = run_to_end(&run, plan);
    Trial *trial = &runner->trial;
    if (run.rest == REST_SPOILT) {
        *trial = (Trial){.rest = REST_SPOILT};
        return trial;
    }
    judge(&run, plan, of_expectations, trial);
    if (meter != NULL)
        trial->measures = meter_read(meter);
    if (recorder != NULL)
        write_up(recorder, plan, trial);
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
    recorder.record->traced = plan->traced;
    play(runner, plan, &recorder);
    recorder_finish(&recorder);
    return recorder.record;
}
