#include "scenarios/search/results.h"

enum { STRING_CHUNK_BYTES = 1024 };

const char *const finding_status_words[FINDING_STATUSES] = {
    [FINDING_NEW] = "new", [FINDING_KNOWN] = "known", [FINDING_EXPECTED] = "expected"};

SearchRecord *search_record_new(void) {
    SearchRecord *record = g_new(SearchRecord, 1);
    *record = (SearchRecord){.path = "",
                             .scenario = "",
                             .case_name = "",
                             .profiles = "",
                             .line = 1,
                             .shard = 1,
                             .shards = 1,
                             .coverage = "",
                             .findings = g_array_new(FALSE, TRUE, sizeof(FindingRecord)),
                             .strings = g_string_chunk_new(STRING_CHUNK_BYTES)};
    return record;
}

void search_record_free(SearchRecord *record) {
    for (guint i = 0; i < record->findings->len; i++)
        run_record_free(g_array_index(record->findings, FindingRecord, i).run);
    g_array_unref(record->findings);
    g_string_chunk_free(record->strings);
    g_free(record);
}

const char *search_record_intern(SearchRecord *record, const char *text) {
    return g_string_chunk_insert_const(record->strings, text != NULL ? text : "");
}

SweepRecord *sweep_record_new(void) {
    SweepRecord *record = g_new(SweepRecord, 1);
    *record = (SweepRecord){.path = "",
                            .scenario = "",
                            .case_name = "",
                            .profiles = "",
                            .checks = g_ptr_array_new(),
                            .cells = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
                            .strings = g_string_chunk_new(STRING_CHUNK_BYTES)};
    for (size_t i = 0; i < SWEEP_MAX_AXES; i++)
        record->axes[i] = (SweepAxis){"", g_ptr_array_new()};
    return record;
}

void sweep_record_free(SweepRecord *record) {
    for (size_t i = 0; i < SWEEP_MAX_AXES; i++)
        g_ptr_array_unref(record->axes[i].values);
    g_ptr_array_unref(record->checks);
    g_array_unref(record->cells);
    g_string_chunk_free(record->strings);
    g_free(record);
}
