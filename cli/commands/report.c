// `scalerace report`: gathering the latest stored results for the HTML page.
#include <stdio.h>

#include "cli/command.h"
#include "cli/files.h"
#include "cli/traced_run.h"
#include "reports/compare.h"
#include "reports/format/escape.h"
#include "reports/html/comparisons.h"
#include "reports/output.h"

static struct { char *output; } given;

typedef struct {
    HtmlPage *page;
    Runner *runner;
    Results *results;
    const Latest *latest;
} Draft;

static ShownRuns shown_alone(const TracedRun *traced, const RecordedViolation *violation) {
    return (ShownRuns){.runs = {{traced->record, traced->explanation}},
                       .count = 1,
                       .violation = violation,
                       .settings = &traced->settings,
                       .no_trace = traced->no_trace};
}

// Only one run's changes are in memory at a time.
static bool add_runs(const Draft *draft, const GArray *runs, GError **error) {
    for (guint i = 0; i < runs->len; i++) {
        const LatestResult *result = &g_array_index(runs, LatestResult, i);
        g_autoptr(RunRecord) record =
            results_load(draft->results, result->run->id, KEEP_CHANGES, error);
        g_autoptr(RunRecord) retelling = NULL;
        if (record == NULL || (run_record_is_history(record) &&
                               !results_load_retelling(draft->results, record, &retelling, error)))
            return false;
        const RecordedViolation *violation = most_telling_violation(record);
        g_auto(TracedRun) traced = traced_run(draft->runner, record, violation, NULL);
        ShownRuns shown = shown_alone(&traced, violation);
        if (retelling != NULL)
            shown.runs[shown.count++].record = retelling;
        entry_add_run(draft->page, result, &shown);
    }
    return true;
}

// Shards and seeds find one defect many times, and it gets one entry.
static bool add_findings(const Draft *draft, GError **error) {
    g_autoptr(GArray) joined = results_joined_findings(draft->results, error);
    g_autoptr(GHashTable) totals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; joined != NULL && i < joined->len; i++) {
        JoinedFinding *each = &g_array_index(joined, JoinedFinding, i);
        g_hash_table_insert(
            totals,
            g_strjoin("\n", each->scenario, each->case_name, each->profiles, each->cause, NULL),
            each);
    }
    for (guint i = 0; i < draft->latest->searches->len; i++) {
        const LatestResult *result = &g_array_index(draft->latest->searches, LatestResult, i);
        const SearchRecord *search = result->search;
        for (guint j = 0; j < search->findings->len; j++) {
            const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, j);
            g_autofree char *key = g_strjoin("\n", search->scenario, search->case_name,
                                             search->profiles, finding->cause, NULL);
            const JoinedFinding *total = g_hash_table_lookup(totals, key);
            if (total == NULL ||
                !g_hash_table_add(entered, g_strjoin("\n", key, finding->fix, NULL)))
                continue;
            g_auto(TracedRun) traced =
                traced_run(draft->runner, finding->run, finding_violation(finding), NULL);
            const ShownRuns shown = shown_alone(&traced, finding_violation(finding));
            entry_add_finding(draft->page, result, finding, total->runs, &shown);
        }
    }
    entry_add_searches(draft->page, draft->latest->searches);
    return joined != NULL;
}

// That of the gravest cause, if the run shows it.
static const RecordedViolation *violation_to_show(const RunRecord *run,
                                                  const ComparedCause *cause) {
    for (guint i = 0; cause != NULL && i < run->violations->len; i++)
        if (g_str_equal(g_array_index(run->violations, RecordedViolation, i).check, cause->check))
            return &g_array_index(run->violations, RecordedViolation, i);
    return NULL;
}

static void add_comparison(const Draft *draft, const ComparisonRecord *comparison) {
    const ComparedCause *drawn = comparison_searched_regression(comparison);
    g_autoptr(RunRecord) base =
        drawn != NULL ? run_like(draft->runner, comparison->runs[BASE], drawn->shrunk) : NULL;
    g_autoptr(RunRecord) with =
        base != NULL ? run_like(draft->runner, comparison->runs[WITH], drawn->shrunk) : NULL;
    if (with == NULL || violation_to_show(with, drawn) == NULL)
        drawn = NULL;
    const RunRecord *failing = drawn != NULL ? with : comparison->runs[WITH];
    const ComparedCause *cause = drawn;
    for (guint i = 0; cause == NULL && i < comparison->causes->len; i++)
        if (fate_is_regression(comparison_cause(comparison, i)->fate) &&
            comparison_cause(comparison, i)->plain[WITH])
            cause = comparison_cause(comparison, i);
    const RecordedViolation *violation = violation_to_show(failing, cause);
    g_auto(TracedRun) traced =
        traced_run(draft->runner, failing, violation, &(Zoom){.mode = ZOOM_ON_CAUSE});
    const ShownRuns shown = {.runs = {{.record = drawn != NULL ? base : comparison->runs[BASE]},
                                      {traced.record, traced.explanation}},
                             .count = SIDES,
                             .subject = WITH,
                             .violation = violation,
                             .settings = &traced.settings,
                             .no_trace = traced.no_trace};
    comparisons_add_entry(draft->page, draft->latest, comparison, drawn, &shown);
}

static bool add_results(const Draft *draft, GError **error) {
    const Latest *latest = draft->latest;
    for (guint i = 0; i < latest->bad_files->len; i++)
        entry_add_bad_file(draft->page, &g_array_index(latest->bad_files, LatestResult, i));
    for (guint i = 0; i < latest->sweeps->len; i++)
        entry_add_sweep(draft->page, &g_array_index(latest->sweeps, LatestResult, i));
    g_autoptr(GPtrArray) differing = comparisons_that_differ(latest->comparisons);
    for (guint i = 0; i < differing->len; i++)
        add_comparison(draft, differing->pdata[i]);
    comparisons_add_totals(draft->page, latest);
    return add_runs(draft, latest->runs, error) && add_runs(draft, latest->histories, error) &&
           add_findings(draft, error);
}

static void print_totals(const HtmlPage *page, const char *path) {
    static const char *const nouns[SECTION_COUNT][2] = {
        {"case", "cases"},       {"history", "histories"},
        {"finding", "findings"}, {"comparison", "comparisons"},
        {"sweep", "sweeps"},     {"outdated result", "outdated results"}};
    g_autoptr(GString) text = g_string_new(NULL);
    ESCAPE_FILL(text, ESCAPE_TERMINAL, "wrote {}", path);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const guint count = page_count(page, section);
        if (count > 0 || section == SECTION_CASES)
            g_string_append_printf(text, ", %s%u %s", section == SECTION_CASES ? "with " : "",
                                   count, nouns[section][count != 1]);
    }
    puts(text->str);
}

static bool is_empty(const Draft *draft) {
    guint count = draft->latest->searches->len;
    for (Section section = 0; section < SECTION_COUNT; section++)
        count += page_count(draft->page, section);
    return count == 0;
}

static Status report(const Options *options, GError **error) {
    const char *path = given.output != NULL ? given.output : "report.html";
    g_autoptr(Results) results = results_open(options->db, RESULTS_READ, error);
    if (results == NULL || !output_check(path, error) ||
        !files_check_ending("--output", path, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Latest) latest = latest_load(results, error);
    g_autoptr(HtmlPage) page = page_new(options->db);
    g_autoptr(Runner) runner = runner_new();
    const Draft draft = {page, runner, results, latest};
    if (latest == NULL || !add_results(&draft, error))
        return STATUS_BAD_INPUT;
    if (is_empty(&draft)) {
        fail_input(error,
                   "%s holds no results yet; `scalerace run` and `scalerace explore` store them",
                   options->db);
        return STATUS_BAD_INPUT;
    }
    g_autoptr(GString) html = page_html(page);
    if (!output_write(path, html->str, (gssize)html->len, error))
        return STATUS_BAD_INPUT;
    if (g_str_equal(path, "-"))
        return STATUS_OK;
    if (options->json)
        files_print_json((const char *[]){path, NULL});
    else
        print_totals(page, path);
    return STATUS_OK;
}

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "The page (default: report.html)",
     "FILE"},
    {0},
};

const Command report_command = {
    .name = "report",
    .arguments = "",
    .summary = "Write the stored results as one HTML page",
    .description =
        "The page works offline. It has the latest result of each case, failures first,\n"
        "and every history, finding and sweep: each with its timeline, its explanation and\n"
        "the command that replays it. It also has the latest `compare`.",
    .examples = "scalerace report -o report.html\n"
                "scalerace report --db nightly.db -o nightly.html\n",
    .shared = OPTION_DB | OPTION_JSON,
    .options = own_options,
    .run = report,
};
