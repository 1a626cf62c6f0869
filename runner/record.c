#include "runner/record.h"

const char *const event_type_words[EVENT_TYPES] = {"step",  "deviation", "process",  "request",
                                                   "world", "reconcile", "delivery", "stale-read"};
const char *const remark_type_words[REMARK_TYPES] = {
    "missing-violation", "vacuous", "not-reproduced", "inconclusive", "rule", "aborted"};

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
    g_array_unref(record->changes);
    g_array_unref(record->events);
    g_string_chunk_free(record->strings);
    g_free(record);
}

const char *run_record_intern(RunRecord *record, const char *text) {
    return g_string_chunk_insert_const(record->strings, text);
}

void run_record_remark(RunRecord *record, RecordedRemark remark) {
    remark.subject = run_record_intern(record, remark.subject);
    remark.message = run_record_intern(record, remark.message);
    g_array_append_val(record->remarks, remark);
}
