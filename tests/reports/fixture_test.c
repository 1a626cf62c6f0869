// Users keep their databases, so every version must open that of the first schema whole.
// scripts/make-fixture wrote it.
#include "tests/lang/story.h"
#include "tests/reports/sample.h"
#include "tests/test.h"

static void copy_fixture(const char *path) {
    g_autofree char *bytes = NULL;
    gsize length = 0;
    CU_ASSERT(
        g_file_get_contents(SOURCE_DIR "/tests/reports/schema-1.sqlite", &bytes, &length, NULL));
    CU_ASSERT(g_file_set_contents(path, bytes, (gssize)length, NULL));
}

static void check_contents(const char *path) {
    g_autoptr(Results) results = results_open(path, RESULTS_READ, NULL);
    CU_ASSERT_PTR_NOT_NULL_FATAL(results);
    g_autoptr(RunRecord) before = results_load(results, 1, KEEP_TRACE, NULL),
                         after = results_load(results, 2, KEEP_TRACE, NULL);
    CU_ASSERT(before != NULL && after != NULL);
    if (before == NULL || after == NULL)
        return;
    CHECK_TEXT(before->profiles, "mcm=v0.61.2");
    CU_ASSERT_PTR_NOT_NULL(story_violation(before, "no-stranded-cordon"));
    CHECK_INT(story_when(before, "node", "worker-2", "unschedulable", "true"), MINUTE);
    CHECK_TEXT(story_final(after, "machine", "worker-3", "phase"), "Running");
    CHECK_INT(after->changes->len,
              scratch_query(path, "SELECT count(*) FROM changes WHERE run_id = 2"));

    g_autoptr(GPtrArray) searches = results_load_searches(results, 2, KEEP_TRACE, NULL);
    CU_ASSERT_FATAL(searches != NULL && searches->len == 1);
    const GArray *findings = ((const SearchRecord *)searches->pdata[0])->findings;
    CU_ASSERT_FATAL(findings->len > 0);
    const FindingRecord *finding = &g_array_index(findings, FindingRecord, 0);
    CHECK_TEXT(finding_violation(finding)->check, "no-stranded-cordon");
    CHECK_TEXT(finding_violation(finding)->reason, "marked-but-kept");
    CU_ASSERT(story_requests(finding->run, "machinedeployment", NULL, NULL, NULL) > 0);
}

TEST(the_first_schema_can_be_read_merged_and_added_to) {
    g_auto(Scratch) scratch = scratch_new();
    copy_fixture(scratch.db);
    check_contents(scratch.db);
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) fresh = results_open(scratch.other_db, RESULTS_WRITE, NULL);
    int64_t added = 0;
    CHECK_TEXT(results_merge(fresh, scratch.db, &added, &error) ? "" : error->message, "");
    CHECK_INT(added, scratch_query(scratch.db, "SELECT count(*) FROM runs"));
    check_contents(scratch.other_db);
    static const char outcomes[] = "SELECT sum(time_to_converge_ms + 1000 * node_hours) FROM runs";
    CHECK_INT(scratch_query(scratch.other_db, outcomes), scratch_query(scratch.db, outcomes));
    CHECK_INT(scratch_query(scratch.db, "PRAGMA user_version"), 1); // readers leave it alone

    g_autoptr(Results) old = scratch_open(scratch.db);
    g_autoptr(RunRecord) run = sample_run(1, 3);
    CU_ASSERT(results_save(old, run, NULL));
    check_contents(scratch.db);
}

// The tables and views of the first schema, which the manual then described.
TEST(every_row_and_column_of_the_first_schema_reads_the_same_after_upgrading) {
    static const char *const names[] = {"invocations", "runs",    "changes",     "caused_changes",
                                        "violations",  "remarks", "events",      "searches",
                                        "findings",    "causes",  "comparisons", "compared_causes",
                                        "measures"};
    g_auto(Scratch) scratch = scratch_new();
    copy_fixture(scratch.db);
    copy_fixture(scratch.other_db);
    results_close(results_open(scratch.db, RESULTS_WRITE, NULL));
    CHECK_INT(scratch_query(scratch.db, "PRAGMA user_version"), 3);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        // A natural join compares every column that both have.
        g_autofree char *sql = g_strdup_printf(
            "ATTACH '%s' AS new; SELECT count(*) = (SELECT count(*) FROM main.%s) AND count(*) = "
            "(SELECT count(*) FROM new.%s) FROM main.%s AS a NATURAL JOIN new.%s AS b",
            scratch.db, names[i], names[i], names[i], names[i]);
        CHECK_TEXT(scratch_query(scratch.other_db, sql) == 1 ? "" : names[i], "");
    }
    CU_ASSERT(scratch_query(scratch.db, "SELECT sum(wrote) FROM events") > 0);
    CHECK_INT(scratch_query(scratch.db, "SELECT count(*) FROM invocations WHERE version = '0.1.0'"),
              3);
    CHECK_INT(scratch_query(scratch.db,
                            "SELECT value = node_hours FROM run_measures JOIN runs ON id = run_id "
                            "WHERE id = 2 AND name = 'node-hours'"),
              1);
}

// If the count changes, raise SCHEMA_VERSION, or older files will pass for damaged.
TEST(the_second_schema_gains_the_column_that_it_lacks) {
    static const char columns[] =
        "SELECT count(*) FROM sqlite_master AS t, pragma_table_info(t.name) WHERE t.type = 'table'";
    static const char measures[] = "SELECT count(*) FROM run_measures";
    g_auto(Scratch) scratch = scratch_new();
    copy_fixture(scratch.db);
    results_close(scratch_open(scratch.db));
    int64_t measured = scratch_query(scratch.db, measures);
    scratch_query(scratch.db, "ALTER TABLE findings DROP COLUMN fix; PRAGMA user_version = 2");
    CHECK_INT(scratch_query(scratch.db, columns), 228);
    check_contents(scratch.db);
    results_close(scratch_open(scratch.db));
    CHECK_INT(scratch_query(scratch.db, columns), 229);
    CHECK_INT(scratch_query(scratch.db, measures), measured);
}
