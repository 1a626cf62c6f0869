// A case's verdict as JSON. docs/ci.md lists the keys.
#include <math.h>

#include "reports/verdict.h"
#include "runner/meter.h"

static void write_violations(Json *json, const GArray *violations) {
    json_open_array(json, "violations");
    for (guint i = 0; i < violations->len; i++) {
        const RecordedViolation *violation = &g_array_index(violations, RecordedViolation, i);
        json_open_object(json, NULL);
        json_string(json, "check", violation->check);
        json_string(json, "reason", violation->reason);
        json_string(json, "kind", violation->kind);
        json_string(json, "object", violation->object);
        json_string(json, "other", violation->other);
        json_integer(json, "time_ms", violation->time);
        json_string(json, "actor", violation->actor);
        json_string(json, "function", violation->function);
        json_string(json, "message", violation->message);
        json_string(json, "obstacle", violation->obstacle);
        json_boolean(json, "allowed", violation->allowed);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_remarks(Json *json, const GArray *remarks) {
    json_open_array(json, "remarks");
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        json_open_object(json, NULL);
        json_string(json, "type", remark_type_words[remark->type]);
        json_string(json, "subject", remark->subject);
        json_string(json, "message", remark->message);
        json_boolean(json, "fails", remark->fails);
        if (remark->type == REMARK_RULE)
            json_integer(json, "count", remark->count);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_unjudged(Json *json, const GArray *remarks) {
    json_open_array(json, "unjudged");
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        if (remark->type != REMARK_UNJUDGED)
            continue;
        json_open_object(json, NULL);
        json_string(json, "check", remark->subject);
        json_string(json, "why", remark->message);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_outcomes(Json *json, const RunRecord *run) {
    json_open_object(json, "outcomes");
    for (const OutcomeInfo *info = outcome_info; info < outcome_info + COUNT_OF(outcome_info);
         info++) {
        double value = run_record_measure(run, measure_info[info->measure].name, "") * info->factor;
        if (info->whole)
            json_integer(json, info->name, isnan(value) ? -1 : llround(value));
        else
            json_number(json, info->name, value);
    }
    json_close_object(json);
}

static void write_measures(Json *json, const GArray *measures) {
    json_open_array(json, "measures");
    for (guint i = 0; i < measures->len; i++) {
        const RecordedMeasure *measure = &g_array_index(measures, RecordedMeasure, i);
        json_open_object(json, NULL);
        json_string(json, "name", measure->name);
        json_string(json, "kind", measure->kind);
        json_string(json, "object", measure->object);
        json_number(json, "value", measure->value);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_changes(Json *json, const GArray *changes, guint count) {
    json_open_array(json, "changes");
    for (guint i = 0; i < count; i++) {
        const RecordedChange *change = &g_array_index(changes, RecordedChange, i);
        json_open_object(json, NULL);
        json_integer(json, "time_ms", change->time);
        json_string(json, "kind", change->kind);
        json_string(json, "name", change->name);
        json_string(json, "field", change->field);
        json_string(json, "value", change->value);
        json_string(json, "actor", change->actor);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_requests(Json *json, const GArray *events) {
    json_open_array(json, "requests");
    for (guint i = 0; i < events->len; i++) {
        const RecordedEvent *event = &g_array_index(events, RecordedEvent, i);
        if (event->type != EVENT_REQUEST)
            continue;
        json_open_object(json, NULL);
        json_integer(json, "time_ms", event->time);
        json_string(json, "actor", event->actor);
        json_string(json, "function", event->function);
        json_string(json, "verb", event->verb);
        json_string(json, "kind", event->kind);
        json_string(json, "name", event->name);
        json_string(json, "result", event->result);
        json_close_object(json);
    }
    json_close_array(json);
}

void verdict_write_json(Json *json, const RunRecord *run, Detail detail) {
    json_open_object(json, NULL);
    json_string(json, "file", run->path);
    json_string(json, "scenario", run->scenario);
    json_string(json, "case", run->case_name);
    json_boolean(json, "passed", run->passed);
    if (run->id != 0)
        json_integer(json, "run_id", run->id);
    json_string(json, "profiles", run->profiles);
    json_integer(json, "seed", (int64_t)run->seed);
    json_integer(json, "duration_ms", run->duration);
    json_integer(json, "overtime_ms", run->overtime);
    json_integer(json, "events", (int64_t)run->events_simulated);
    json_integer(json, "schedules", run->schedules);
    json_string(json, "schedule", run->schedule);
    write_violations(json, run->violations);
    write_unjudged(json, run->remarks);
    write_remarks(json, run->remarks);
    write_outcomes(json, run);
    write_measures(json, run->measures);
    if (detail.changes)
        write_changes(json, run->changes, run_record_changes_until(run, run->duration));
    if (detail.requests)
        write_requests(json, run->events);
    json_close_object(json);
}
