#include "runner/write_up.h"

#include <inttypes.h>

#include "config.h"
#include "lang/policy_text.h"
#include "lang/schedule.h"
#include "model/objects/words.h"
#include "runner/expectations.h"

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

static void append_state(GString *out, const Failure *failure, const ClusterSpec *spec) {
    const Predicate *predicate = &failure->expectation->condition->predicate;
    ObjectName object = failure->blame.object;
    if (object.kind == KIND_COUNT) {
        g_string_append(out, "there was no such object");
        return;
    }
    g_string_append_printf(out, "%s %s %s", kind_info[object.kind].name,
                           name_text(spec, object.kind, object.name).text,
                           failure->values == NULL      ? "did not exist"
                           : predicate->term_count == 0 ? "existed"
                                                        : "had");
    for (size_t i = 0; failure->values != NULL && i < predicate->term_count; i++) {
        const Term *term = &predicate->terms[i];
        g_string_append(out, i > 0 ? ", " : " ");
        if (term->kind != predicate->kind)
            g_string_append_printf(out, "%s.", kind_info[term->kind].name);
        g_string_append_printf(out, "%s: ", term->field->name);
        size_t before = out->len;
        value_append(out, spec, term->field, failure->values[i]);
        if (out->len == before)
            g_string_append(out, "\"\"");
    }
}

// What was expected and what was found, for the caller to free.
static char *failure_message(const Failure *failure, const ClusterSpec *spec) {
    static const char *const manners[] = {"at the end", "always", "never", "eventually"};
    const Expectation *expectation = failure->expectation;
    const Condition *condition = expectation->condition;
    GString *out = g_string_new("");
    g_string_printf(out, "expected %s %s", manners[expectation->type], condition->text);
    if (expectation->lasting > 0 && expectation->type != EXPECT_ALWAYS)
        g_string_append_printf(out, " for %s", duration_text(expectation->lasting).text);
    if (expectation->within != FOREVER)
        g_string_append_printf(out, " within %s", duration_text(expectation->within).text);
    g_string_append(out, ", but ");
    if (condition_counts(condition))
        g_string_append_printf(
            out, "%" PRId64 " %s%s matched", failure->matched,
            condition->request != NULL ? "request" : kind_info[condition->predicate.kind].name,
            failure->matched == 1 ? "" : "s");
    else
        append_state(out, failure, spec);
    if (expectation->lasting > 0 && expectation->type == EXPECT_ALWAYS)
        g_string_append_printf(out, ", and it had not held for %s",
                               duration_text(expectation->lasting).text);
    return g_string_free(out, FALSE);
}

static void write_violation(Recorder *recorder, const Breach *breach) {
    RunRecord *record = recorder->record;
    const ClusterSpec *spec = &recorder->c->spec;
    RecordedViolation violation = {
        .check = run_record_intern(record, breach->check),
        .time = breach->time,
        .kind = breach->kind < KIND_COUNT ? kind_info[breach->kind].name : "",
        .object = recorder_name(recorder, breach->kind, breach->name),
        .actor = actor_info[breach->actor].name,
        .function = breach->function != NULL ? breach->function : "",
        .message =
            adopt(record, breach->violation != NULL ? violation_message(breach->violation, spec)
                                                    : failure_message(breach->failure, spec)),
        .event = breach->cause,
        .line = breach->expectation != NULL ? breach->expectation->line : 0,
        .allowed = breach->allowed,
    };
    g_array_append_val(record->violations, violation);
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
    g_string_printf(message, "rule %s ", rule->name);
    if (count > 0)
        g_string_append_printf(message, "fired %" G_GINT64_FORMAT " time%s", count,
                               count == 1 ? "" : "s");
    else if (rule->complaint != NULL)
        g_string_append_printf(message, "never fired (%s)", rule->complaint);
    else
        g_string_append(message, "never fired");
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

void write_up(Recorder *recorder, const RunPlan *plan, const Trial *trial, const Verdict *verdict) {
    RunRecord *record = recorder->record;
    write_heading(record, plan);
    record->events_simulated = trial->events;
    record->passed = trial->passed;
    record->outcomes = trial->outcomes;
    for (size_t i = 0; i < trial->breach_count; i++)
        write_violation(recorder, &trial->breaches[i]);
    write_misses(record, plan, trial);
    for (size_t i = 0; i < plan->c->policy.rules.count; i++)
        write_firings(record, &plan->c->policy.rules.items[i], trial->firings[i]);
    for (Check check = 0; check < CHECK_COUNT; check++) {
        if (!verdict->inconclusive[check].open)
            continue;
        g_autofree char *message =
            inconclusive_message(&verdict->inconclusive[check], &plan->c->spec);
        run_record_remark(record, (RecordedRemark){REMARK_INCONCLUSIVE, check_info[check].name,
                                                   message, 0, .fails = false});
    }
    if (trial->status != SIM_OK)
        write_abort(recorder, trial->status);
}
