#include "reports/store/searches.h"

typedef struct {
    int64_t search; // its `seq`
    int64_t run_id;
    FindingRecord finding;
} FindingRow;

static const Column search_columns[] = {
    COLUMN(SearchRecord, scenario, "scenario"),
    COLUMN(SearchRecord, case_name, "case_name"),
    COLUMN(SearchRecord, path, "path"),
    COLUMN(SearchRecord, line, "line"),
    COLUMN(SearchRecord, profiles, "profiles"),
    COLUMN(SearchRecord, seed, "seed"),
    COLUMN(SearchRecord, shard, "shard"),
    COLUMN(SearchRecord, shards, "shards"),
    COLUMN(SearchRecord, depth, "depth"),
    COLUMN(SearchRecord, runs, "runs"),
    COLUMN(SearchRecord, violating_runs, "violating_runs"),
    COLUMN(SearchRecord, complete, "complete"),
    COLUMN(SearchRecord, coverage, "coverage"),
    COLUMN(SearchRecord, seconds, "seconds"),
    COLUMN(SearchRecord, cpu_seconds, "cpu_seconds"),
    COLUMN(SearchRecord, invented, "invented"),
    COLUMN(SearchRecord, probes, "probes"),
    COLUMN(SearchRecord, untested, "untested"),
};

static const Column finding_columns[] = {
    COLUMN(FindingRow, search, "search"),
    RUN_ID_COLUMN(FindingRow, run_id, "run_id"),
    COLUMN(FindingRow, finding.check, "check_name"),
    COLUMN(FindingRow, finding.cause, "cause"),
    ENUM_COLUMN(FindingRow, finding.status, "status", finding_status_words),
    COLUMN(FindingRow, finding.runs, "runs"),
    COLUMN(FindingRow, finding.needs_no_fault, "needs_no_fault"),
    COLUMN(FindingRow, finding.deviations, "deviations"),
    COLUMN(FindingRow, finding.also_by, "also_by"),
    COLUMN(FindingRow, finding.steps_text, "steps_text"),
    COLUMN(FindingRow, finding.file, "file"),
    COLUMN(FindingRow, finding.steps_file, "steps_file"),
    COLUMN(FindingRow, finding.violation, "violation_index"),
    COLUMN(FindingRow, finding.harm, "harm"),
    COLUMN(FindingRow, finding.library, "library"),
    COLUMN(FindingRow, finding.fix, "fix"),
};

const Layout search_layout = INVOCATION_LAYOUT("searches", SearchRecord, search_columns);
const Layout finding_layout = INVOCATION_LAYOUT("findings", FindingRow, finding_columns);

bool results_save_search(Results *results, SearchRecord *search, GError **error) {
    if (!results_begin(results, error))
        return false;
    bool succeeded = results_append(results, &search_layout, search, &search->id, error);
    for (guint i = 0; succeeded && i < search->findings->len; i++) {
        const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, i);
        succeeded =
            results_save(results, finding->run, error) &&
            results_append(results, &finding_layout,
                           &(FindingRow){search->id, finding->run->id, *finding}, NULL, error);
    }
    return results_end(results, succeeded, error);
}

static SearchRecord *adopt_search(SearchRecord row, int64_t seq) {
    SearchRecord *search = search_record_new();
    row.id = seq;
    row.findings = search->findings;
    row.strings = search->strings;
    *search = row;
    layout_copy_texts(&search_layout, search, search->strings);
    return search;
}

GPtrArray *results_load_searches(Results *results, int64_t invocation_id, Keep keep,
                                 GError **error) {
    // In this order, every finding's search is there even while another process writes.
    g_autoptr(GArray) findings = results_rows(results, &finding_layout, invocation_id, error);
    g_autoptr(GArray) rows =
        findings != NULL ? results_rows(results, &search_layout, invocation_id, error) : NULL;
    if (rows == NULL)
        return NULL;
    g_autoptr(GPtrArray) searches = search_records_new();
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_add(searches, adopt_search(g_array_index(rows, SearchRecord, i), i + 1));
    for (guint i = 0; i < findings->len; i++) {
        FindingRow *row = &g_array_index(findings, FindingRow, i);
        g_autoptr(RunRecord) run = results_load(results, row->run_id, keep, error);
        if (run == NULL)
            return NULL;
        if (row->search < 1 || row->search > searches->len ||
            row->finding.violation >= run->violations->len) {
            fail_input(error,
                       "the database is damaged: a finding lacks its search or its violation");
            return NULL;
        }
        SearchRecord *search = searches->pdata[row->search - 1];
        layout_copy_texts(&finding_layout, row, search->strings);
        row->finding.run = g_steal_pointer(&run);
        g_array_append_val(search->findings, row->finding);
    }
    return g_steal_pointer(&searches);
}
