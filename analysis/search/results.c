#include "analysis/search/results.h"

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
                             .probes = "",
                             .untested = "",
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

static void free_search(gpointer record) {
    search_record_free(record);
}

GPtrArray *search_records_new(void) {
    return g_ptr_array_new_with_free_func(free_search);
}

const char *search_record_intern(SearchRecord *record, const char *text) {
    return g_string_chunk_insert_const(record->strings, text != NULL ? text : "");
}

char *finding_title(const FindingRecord *finding) {
    return g_strconcat(finding->cause, *finding->fix != '\0' ? ", cured by " : "", finding->fix,
                       NULL);
}
