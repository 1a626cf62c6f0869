#include "runner/record.h"

#include <math.h>

const char *const event_type_words[EVENT_TYPES] = {
    "step",      "deviation", "process",    "request",   "world",
    "reconcile", "delivery",  "stale-read", "not-found", "gap"};
const char *const remark_type_words[REMARK_TYPES] = {
    "missing-violation", "vacuous", "not-reproduced", "inconclusive", "rule", "aborted",
    "unjudged",          "tie"};

const Field *change_field(const RecordedChange *change) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (g_str_equal(kind_info[kind].name, change->kind))
            return field_find(kind, change->field);
    return NULL;
}

Senses change_senses(const RecordedChange *change) {
    const Field *field = change_field(change);
    return field != NULL ? field_senses(field, change->value) : 0;
}

RunRecord *run_record_new(void) {
    RunRecord *record = g_new(RunRecord, 1);
    *record = (RunRecord){
        .path = "",
        .scenario = "",
        .description = "",
        .text = "",
        .case_name = "",
        .profiles = "",
        .policy = "",
        .schedule = "",
        .version = "",
        .violations = g_array_new(FALSE, FALSE, sizeof(RecordedViolation)),
        .remarks = g_array_new(FALSE, FALSE, sizeof(RecordedRemark)),
        .measures = g_array_new(FALSE, FALSE, sizeof(RecordedMeasure)),
        .places = g_array_new(FALSE, FALSE, sizeof(RecordedPlace)),
        .changes = g_array_new(FALSE, FALSE, sizeof(RecordedChange)),
        .events = g_array_new(FALSE, FALSE, sizeof(RecordedEvent)),
        .strings = g_string_chunk_new(4096),
    };
    return record;
}

void run_record_free(RunRecord *record) {
    if (record == NULL)
        return;
    g_array_unref(record->violations);
    g_array_unref(record->remarks);
    g_array_unref(record->measures);
    g_array_unref(record->places);
    g_array_unref(record->changes);
    g_array_unref(record->events);
    g_string_chunk_free(record->strings);
    g_free(record);
}

const char *run_record_intern(RunRecord *record, const char *text) {
    return g_string_chunk_insert_const(record->strings, text != NULL ? text : "");
}

void run_record_remark(RunRecord *record, RecordedRemark remark) {
    remark.subject = run_record_intern(record, remark.subject);
    remark.message = run_record_intern(record, remark.message);
    g_array_append_val(record->remarks, remark);
}

void run_record_violation(RunRecord *record, RecordedViolation violation) {
    const char **texts[] = {&violation.check,   &violation.reason,     &violation.kind,
                            &violation.object,  &violation.other_kind, &violation.other,
                            &violation.actor,   &violation.function,   &violation.message,
                            &violation.obstacle};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = run_record_intern(record, *texts[i]);
    g_array_append_val(record->violations, violation);
}

RecordedEvent *run_record_event(RunRecord *record, EventType type, Time time) {
    const RecordedEvent event = {.time = time,
                                 .type = type,
                                 .process = "",
                                 .actor = "",
                                 .function = "",
                                 .verb = "",
                                 .kind = "",
                                 .name = "",
                                 .result = "",
                                 .detail = "",
                                 .node = ""};
    g_array_append_val(record->events, event);
    return &g_array_index(record->events, RecordedEvent, record->events->len - 1);
}

Time run_record_end(const RunRecord *record) {
    Time end = record->duration;
    for (guint i = 0; i < record->violations->len; i++)
        end = MAX(end, g_array_index(record->violations, RecordedViolation, i).time);
    return end;
}

guint run_record_changes_until(const RunRecord *record, Time time) {
    guint count = record->changes->len;
    while (count > 0 && g_array_index(record->changes, RecordedChange, count - 1).time > time)
        count--;
    return count;
}

double run_record_measure(const RunRecord *record, const char *name, const char *object) {
    for (guint i = 0; i < record->measures->len; i++) {
        const RecordedMeasure *measure = &g_array_index(record->measures, RecordedMeasure, i);
        if (g_str_equal(measure->name, name) && g_str_equal(measure->object, object))
            return measure->value;
    }
    return NAN;
}

const char *run_record_script_error(const RunRecord *record) {
    for (guint i = 0; i < record->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(record->remarks, RecordedRemark, i);
        if (remark->type == REMARK_ABORTED && g_str_equal(remark->subject, SCRIPT_FAILED))
            return remark->message;
    }
    return NULL;
}
