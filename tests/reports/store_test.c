#include <string.h>

#include "reports/store/pack.h"
#include "tests/reports/sample.h"
#include "tests/test.h"

TEST(a_run_comes_back_as_it_was_saved) {
    static const guint sizes[] = {0, 1, 99, 1000, 1234};
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = scratch_open(scratch.db);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        g_autoptr(RunRecord) saved = sample_run(i, sizes[i]);
        CU_ASSERT(results_save(results, saved, NULL));
        CHECK_INT(saved->id, i + 1);
        g_autoptr(RunRecord) loaded = results_load(results, saved->id, KEEP_TRACE, NULL);
        CU_ASSERT(runs_are_equal(loaded, saved));
    }
    CHECK_INT(scratch_query(scratch.db, "SELECT max(seq) FROM changes WHERE run_id = 5"), 1234);

    g_autoptr(RunRecord) brief = results_load(results, 5, KEEP_VERDICTS, NULL);
    CHECK_INT(brief->violations->len, 1);
    CHECK_INT(brief->changes->len + brief->events->len, 0);
    g_autoptr(GError) error = NULL;
    CU_ASSERT_PTR_NULL(results_load(results, 6, KEEP_TRACE, &error));
    CHECK_CONTAINS(error->message, "has no run 6");
}

TEST(a_run_survives_packing) {
    g_autoptr(RunRecord) run = sample_run(1, 50);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    pack_record(bytes, run);
    const guint8 *at = bytes->data;
    g_autoptr(RunRecord) unpacked = unpack_record(&at);
    CU_ASSERT(runs_are_equal(unpacked, run));
    CHECK_INT(at - bytes->data, bytes->len);
}

static void save_sample(Results *results, uint64_t seed) {
    g_autoptr(RunRecord) run = sample_run(seed, 3);
    CU_ASSERT(results_save(results, run, NULL));
}

static void check_sample(Results *results, int64_t id, uint64_t seed) {
    g_autoptr(RunRecord) loaded = results_load(results, id, KEEP_TRACE, NULL),
                         expected = sample_run(seed, 3);
    CU_ASSERT(runs_are_equal(loaded, expected));
}

TEST(runs_are_grouped_by_invocation) {
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) first = scratch_open(scratch.db), second = scratch_open(scratch.db);
    save_sample(second, 1);
    save_sample(first, 2);
    save_sample(second, 3);
    g_autoptr(GArray) invocations = results_invocations(first, NULL);
    CHECK_INT(invocations->len, 2);
    g_autoptr(GArray) ids =
        results_run_ids(first, g_array_index(invocations, Invocation, 1).id, NULL);
    CU_ASSERT(ids->len == 2 && memcmp(ids->data, (int64_t[]){1, 3}, 2 * sizeof(int64_t)) == 0);
}

static void check_refused_untouched(const char *path, const char *reason) {
    g_autofree char *before = NULL, *after = NULL;
    gsize size_before, size_after;
    g_file_get_contents(path, &before, &size_before, NULL);
    for (ResultsMode mode = RESULTS_READ; mode <= RESULTS_WRITE; mode++) {
        g_autoptr(GError) error = NULL;
        CU_ASSERT_PTR_NULL_FATAL(results_open(path, mode, &error));
        CU_ASSERT(g_error_matches(error, REPORT_ERROR, REPORT_ERROR_INPUT));
        CHECK_CONTAINS(error->message, reason);
    }
    g_file_get_contents(path, &after, &size_after, NULL);
    CU_ASSERT(size_before == size_after && memcmp(before, after, size_before) == 0);
}

TEST(a_foreign_or_newer_database_is_refused_untouched) {
    g_auto(Scratch) scratch = scratch_new();
    scratch_query(scratch.db, "CREATE TABLE runs (id)");
    check_refused_untouched(scratch.db, "not a database of scalerace's");
    g_file_set_contents(scratch.db, "name: a scenario\n", -1, NULL);
    check_refused_untouched(scratch.db, "not a database of scalerace's");
    g_file_set_contents(scratch.db, "x", -1, NULL);
    check_refused_untouched(scratch.db, "not a database of scalerace's");

    results_close(scratch_open(scratch.other_db));
    scratch_query(scratch.other_db, "PRAGMA user_version = 4");
    check_refused_untouched(scratch.other_db, "schema version 4");
}

TEST(the_last_writer_leaves_a_file_that_needs_no_log) {
    static const char has_log[] = "SELECT journal_mode = 'wal' FROM pragma_journal_mode";
    g_auto(Scratch) scratch = scratch_new();
    Results *first = scratch_open(scratch.db), *second = scratch_open(scratch.db);
    results_close(first);
    save_sample(second, 1);
    CHECK_INT(scratch_query(scratch.db, has_log), 1);
    results_close(second);
    CHECK_INT(scratch_query(scratch.db, has_log), 0);
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM runs"), 1);
}

TEST(numbers_edited_by_hand_lead_nowhere_bad) {
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = scratch_open(scratch.db);
    save_sample(results, 1);
    CHECK_INT(scratch_query(scratch.db, "UPDATE event_rows SET cause = seq, name = 9999, type = -1;"
                                        "UPDATE violations SET event = 77, message = NULL"),
              0);
    g_autoptr(RunRecord) run = results_load(results, 1, KEEP_TRACE, NULL);
    CHECK_INT(g_array_index(run->events, RecordedEvent, 2).cause, NO_EVENT);
    CHECK_TEXT(g_array_index(run->events, RecordedEvent, 2).name, "");
    CHECK_INT(g_array_index(run->violations, RecordedViolation, 0).event, NO_EVENT);
    CHECK_TEXT(g_array_index(run->violations, RecordedViolation, 0).message, "");
}

static int64_t merge(Results *into, const char *path) {
    int64_t added = -1;
    g_autoptr(GError) error = NULL;
    CHECK_TEXT(results_merge(into, path, &added, &error) ? "" : error->message, "");
    return added;
}

TEST(merging_adds_only_what_is_new_in_either_direction) {
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) here = scratch_open(scratch.db), there = scratch_open(scratch.other_db);
    save_sample(here, 1);
    save_sample(there, 2);
    CHECK_INT(merge(here, scratch.other_db), 1);
    CHECK_INT(merge(here, scratch.other_db), 0);
    CHECK_INT(merge(here, scratch.db), 0);
    save_sample(there, 3); // its invocation was still under way
    CHECK_INT(merge(here, scratch.other_db), 1);
    CHECK_INT(merge(there, scratch.db), 1);
    CHECK_INT(merge(here, scratch.other_db), 0);
    for (int id = 1; id <= 3; id++)
        check_sample(here, id, (uint64_t)id);
    check_sample(there, 3, 1);
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM invocations"), 2);
}

TEST(merged_findings_keep_their_runs) {
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) here = scratch_open(scratch.db), there = scratch_open(scratch.other_db);
    g_autoptr(SearchRecord) own = sample_search(10), other = sample_search(20);
    CU_ASSERT(results_save_search(here, own, NULL) && results_save_search(there, other, NULL));
    CHECK_INT(merge(here, scratch.other_db), 2);
    CHECK_INT(merge(here, scratch.other_db), 0);
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM findings"), 4);

    g_autoptr(GArray) joined = results_joined_findings(here, NULL);
    CHECK_INT(joined->len, 2);
    CHECK_INT(g_array_index(joined, JoinedFinding, 0).runs, 18);
    CHECK_INT(g_array_index(joined, JoinedFinding, 0).searched, 2000);

    g_autoptr(GPtrArray) searches = results_load_searches(here, 2, KEEP_TRACE, NULL);
    CU_ASSERT_FATAL(searches != NULL && searches->len == 1);
    const SearchRecord *loaded = searches->pdata[0];
    CHECK_INT(loaded->seed, 20);
    CHECK_INT(loaded->shards, 3);
    const FindingRecord *rare = &g_array_index(loaded->findings, FindingRecord, 1);
    CHECK_TEXT(rare->cause, "rare");
    CHECK_INT(rare->status, FINDING_KNOWN);
    CU_ASSERT(runs_are_equal(rare->run, g_array_index(other->findings, FindingRecord, 1).run));
}

static void save_search(Results *results, uint64_t seed, uint32_t shard, uint32_t shards) {
    g_autoptr(SearchRecord) search = sample_search(seed);
    search->shard = shard;
    search->shards = shards;
    CU_ASSERT(results_save_search(results, search, NULL));
}

TEST(schedules_that_were_searched_twice_count_once) {
    static const char counts[] = "SELECT searched + runs FROM causes WHERE cause = 'rare'";
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = scratch_open(scratch.db);
    save_search(results, 1, 1, 2);
    save_search(results, 1, 1, 2);
    CHECK_INT(scratch_query(scratch.db, counts), 1009);
    save_search(results, 1, 2, 2);
    save_search(results, 1, 1, 1);
    CHECK_INT(scratch_query(scratch.db, counts), 2018);
    save_search(results, 2, 1, 1);
    CHECK_INT(scratch_query(scratch.db, counts), 3027);
}

TEST(the_changes_view_ends_at_the_duration) {
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = scratch_open(scratch.db);
    g_autoptr(RunRecord) run = sample_run(1, 10);
    run->duration = 3 * DAY;
    CU_ASSERT(results_save(results, run, NULL));
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM changes"), 4);
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM caused_changes"), 4);
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM all_changes"), 10);
}
