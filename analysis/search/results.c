#include "analysis/search/results.h"

#include "lang/policy_text.h"

enum { STRING_CHUNK_BYTES = 1024, MAX_SLUG_LENGTH = 60, DIGEST_LENGTH = 6 };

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

SearchRecord *search_record_of_case(const Case *c) {
    SearchRecord *record = search_record_new();
    g_autofree char *profiles = policy_summary(c);
    record->path = search_record_intern(record, c->scenario->path);
    record->scenario = search_record_intern(record, c->scenario->name);
    record->case_name = search_record_intern(record, c->name);
    record->profiles = search_record_intern(record, profiles);
    record->line = c->line;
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

static void append_slug(GString *out, const char *text) {
    size_t limit = out->len + MAX_SLUG_LENGTH;
    for (const char *at = text; *at != '\0' && out->len < limit; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(out, *at);
        else if (out->len > 0 && out->str[out->len - 1] != '-')
            g_string_append_c(out, '-');
    if (out->len > 0 && out->str[out->len - 1] != '-')
        g_string_append_c(out, '-');
}

char *finding_name(const SearchRecord *record, const FindingRecord *finding) {
    GString *name = g_string_new(NULL);
    append_slug(name, record->scenario);
    append_slug(name, record->case_name);
    append_slug(name, finding->check);
    g_autofree char *identity = g_strjoin("\n", record->scenario, record->case_name,
                                          record->profiles, finding->cause, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_string_append_len(name, digest, DIGEST_LENGTH);
    return g_string_free(name, FALSE);
}
