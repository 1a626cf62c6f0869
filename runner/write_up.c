#include "runner/write_up.h"

#include <inttypes.h>

#include "config.h"
#include "lang/actions.h"
#include "lang/policy_text.h"
#include "lang/schedule.h"
#include "runner/messages.h"

// Returns the record's copy, and frees `text`.
static const char *adopt(RunRecord *record, char *text) {
    const char *copy = run_record_intern(record, text);
    g_free(text);
    return copy;
}

static void write_heading(RunRecord *record, const RunPlan *plan) {
    const Case *c = plan->c;
    g_autoptr(Doc) policy = policy_to_document(c);
    g_autoptr(Doc) schedule = schedule_to_document(c, plan_schedule(plan));
    record->path = run_record_intern(record, c->scenario->path);
    record->scenario = run_record_intern(record, c->scenario->name);
    record->description = run_record_intern(record, c->scenario->description);
    record->text = run_record_intern(record, c->scenario->text);
    record->case_name = run_record_intern(record, c->name);
    record->line = c->line;
    record->profiles = adopt(record, policy_summary(c));
    record->policy = adopt(record, doc_to_yaml(policy));
    record->schedule = schedule->count > 0 ? adopt(record, doc_to_yaml(schedule)) : "";
    record->version = PACKAGE_VERSION;
    record->seed = plan_seed(plan);
    record->duration = c->duration;
    record->schedules = 1;
}

static void write_violation(Recorder *recorder, const Violation *violation) {
    const Case *c = recorder->c;
    bool of_check = violation_is_of_check(violation);
    g_autofree char *message = violation_text(violation, c);
    g_autofree char *obstacle = obstacle_message(violation, &c->spec);
    RecordedViolation recorded = {
        .check = violation_name(c, violation),
        .reason = violation_reason(violation),
        .time = violation->time,
        .kind = violation->kind < KIND_COUNT ? kind_info[violation->kind].name : "",
        .object = recorder_name(recorder, violation->kind, violation->name),
        .actor = actor_info[violation->actor].name,
        .function = violation->function,
        .message = message,
        .obstacle = obstacle,
        .event = violation->cause,
        .line = of_check ? 0 : c->expectations[violation->expectation].line,
        .allowed = violation->allowed,
        .refusal = violation->obstacle.cause,
    };
    if (of_check && strstr(reason_info[violation->reason].message, "{other}") != NULL) {
        recorded.other_kind = kind_info[violation->other_kind].name;
        recorded.other = recorder_name(recorder, violation->other_kind, violation->other);
    }
    run_record_violation(recorder->record, recorded);
}

static void write_vacuity(RunRecord *record, const Vacuity *vacuity) {
    const Step *step = vacuity->step;
    g_autofree char *message = vacuity_message(vacuity);
    RecordedRemark remark = {REMARK_VACUOUS, .message = message, .fails = !vacuity->excused};
    if (step != NULL) {
        remark.subject = *step->id != '\0' ? step->id : step->action->name;
        remark.line = step->line;
    } else {
        remark.subject = vacuity->expectation->name;
        remark.line = vacuity->expectation->line;
    }
    run_record_remark(record, remark);
}

static void write_missing(RunRecord *record, const Case *c, const Trial *trial) {
    size_t cursor = 0;
    for (const char *name; (name = trial_next_missing(trial, c, &cursor)) != NULL;)
        run_record_remark(record, (RecordedRemark){REMARK_MISSING_VIOLATION, name,
                                                   "the case lists it in 'violates', but it held",
                                                   c->line, .fails = true});
}

static void write_unjudged(RunRecord *record, const Case *c, const Trial *trial) {
    for (Check check = 0; check < CHECK_COUNT; check++) {
        if (trial->unjudged[check].why == JUDGED)
            continue;
        g_autofree char *message = unjudged_message(&trial->unjudged[check], c);
        run_record_remark(record, (RecordedRemark){REMARK_UNJUDGED, check_info[check].name, message,
                                                   0, .fails = false});
    }
}

static void write_misses(RunRecord *record, const RunPlan *plan, const Trial *trial) {
    const Schedule *schedule = plan_schedule(plan);
    const Doc *listed = must_reproduce(plan) ? doc_get(plan->c->document, "schedule") : NULL;
    for (size_t i = 0; i < schedule->count; i++) {
        if ((trial->hit >> i & 1) != 0)
            continue;
        g_autofree char *deviation = deviation_describe(plan->c, &schedule->deviations[i]);
        g_autofree char *message = g_strdup_printf(
            "not reproduced, which is no proof of a fix: the run never came to where %s",
            deviation);
        run_record_remark(record,
                          (RecordedRemark){REMARK_NOT_REPRODUCED, "schedule", message,
                                           listed != NULL ? listed->items[i]->place.line : 0,
                                           .fails = must_reproduce(plan)});
    }
}

static void write_firings(RunRecord *record, const Rule *rule, int64_t count) {
    g_autoptr(GString) message = g_string_new(NULL);
    bool is_hook = rule->script != NULL;
    const char *fired = is_hook ? "ran" : "fired";
    g_string_printf(message, "%s %s ", is_hook ? "hook" : "rule", rule->name);
    if (count > 0)
        g_string_append_printf(message, "%s %" PRId64 " time%s", fired, count,
                               count == 1 ? "" : "s");
    else if (rule->complaint != NULL)
        g_string_append_printf(message, "never %s (%s)", fired, rule->complaint);
    else
        g_string_append_printf(message, "never %s", fired);
    run_record_remark(record, (RecordedRemark){REMARK_RULE, rule->name, message->str,
                                               rule->optional ? 0 : rule->line, .count = count});
}

static void write_abort(Recorder *recorder, SimStatus status) {
    static const char *const causes[] = {
        [SIM_LIVELOCK] = "livelock: millions of events happened while no time passed",
        [SIM_TOO_MANY_EVENTS] = "it reached the limit on events; shorten 'duration'",
        [SIM_TOO_MANY_TASKS] = "it reached the limit on reconciles and drains in progress at once",
        [SIM_TOO_MANY_OBJECTS] = "it reached the limit on live objects or on recorded rows",
    };
    g_autofree char *message =
        g_strdup_printf("the run ended early, at %s: %s",
                        duration_text(recorder->api->sim->now).text, causes[status]);
    run_record_remark(recorder->record,
                      (RecordedRemark){REMARK_ABORTED,
                                       status == SIM_LIVELOCK ? "livelock" : "limit", message, 0,
                                       .fails = true});
}

void write_up(Recorder *recorder, const RunPlan *plan, const Trial *trial) {
    RunRecord *record = recorder->record;
    write_heading(record, plan);
    record->events_simulated = trial->events;
    record->passed = trial->passed;
    if (!plan->unmeasured)
        measures_record(&trial->measures, &plan->c->spec, record);
    for (size_t i = 0; i < trial->violation_count; i++)
        write_violation(recorder, &trial->violations[i]);
    for (const Vacuity *vacuity = trial->vacuities; vacuity != NULL; vacuity = vacuity->next)
        write_vacuity(record, vacuity);
    write_missing(record, plan->c, trial);
    write_misses(record, plan, trial);
    for (size_t i = 0; i < plan->c->policy.rules.count; i++)
        write_firings(record, &plan->c->policy.rules.items[i], trial->firings[i]);
    if (trial->status == SIM_OK)
        write_unjudged(record, plan->c, trial);
    else if (trial->failure != NULL)
        run_record_remark(record, (RecordedRemark){REMARK_ABORTED, SCRIPT_FAILED, trial->failure, 0,
                                                   .fails = true});
    else
        write_abort(recorder, trial->status);
}
