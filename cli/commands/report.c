// `scalerace report`: gathering the latest stored results for the HTML page.
#include <stdio.h>

#include "cli/command.h"
#include "cli/files.h"
#include "cli/traced_run.h"
#include "reports/compare.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/html/report.h"
#include "reports/output.h"
#include "reports/plot/gnuplot.h"
#include "reports/store/latest.h"

static struct { char *output; } given;

// A report while it is being put together. It owns the report's arrays.
typedef struct {
    Report report;
    Runner *runner;
    GPtrArray *records;  // of the cases
    GPtrArray *entries;  // of ReportedRun: those of all sections
    GPtrArray *canvases; // one for each entry
} Draft;

static void free_entry(gpointer pointer) {
    ReportedRun *entry = pointer;
    g_clear_pointer(&entry->explanation, explanation_free);
    g_clear_pointer(&entry->picture, g_bytes_unref);
    g_free(entry->replay);
    g_free(entry);
}

static Draft draft_new(const char *source) {
    return (Draft){.report = {.source = source,
                              .cases = g_ptr_array_new(),
                              .findings = g_ptr_array_new(),
                              .differing = g_ptr_array_new()},
                   .runner = runner_new(),
                   .records = g_ptr_array_new_with_free_func((GDestroyNotify)run_record_free),
                   .entries = g_ptr_array_new_with_free_func(free_entry),
                   .canvases = g_ptr_array_new_with_free_func((GDestroyNotify)canvas_free)};
}

static void draft_clear(Draft *draft) {
    g_ptr_array_unref(draft->canvases);
    g_ptr_array_unref(draft->entries);
    g_ptr_array_unref(draft->records);
    runner_free(draft->runner);
    g_ptr_array_unref(draft->report.cases);
    g_ptr_array_unref(draft->report.findings);
    g_ptr_array_unref(draft->report.differing);
    g_clear_pointer(&draft->report.searches, g_ptr_array_unref);
    g_clear_pointer(&draft->report.comparisons, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static ReportedRun *add_entry(Draft *draft, const FigureRun *runs, size_t count,
                              const PlotSettings *settings, ReportedRun entry) {
    Canvas *canvas = canvas_new();
    figure_draw(canvas, runs, count, settings);
    g_ptr_array_add(draft->canvases, canvas);
    ReportedRun *added = g_memdup2(&entry, sizeof entry);
    g_ptr_array_add(draft->entries, added);
    return added;
}

static ReportedRun *add_run(Draft *draft, const RunRecord *record,
                            const RecordedViolation *violation) {
    g_auto(TracedRun) traced = traced_run(draft->runner, record, violation, NULL);
    Explanation *explanation = g_steal_pointer(&traced.explanation);
    return add_entry(
        draft, &(FigureRun){traced.record, explanation}, 1, &traced.settings,
        (ReportedRun){.record = record, .explanation = explanation, .no_trace = traced.no_trace});
}

static bool add_cases(Draft *draft, Results *results, GError **error) {
    g_autoptr(GArray) runs = latest_runs(results, error);
    for (guint i = 0; runs != NULL && i < runs->len; i++) {
        LatestRun *run = &g_array_index(runs, LatestRun, i);
        RunRecord *record = results_load(results, run->id, KEEP_CHANGES, error);
        if (record == NULL)
            return false;
        g_ptr_array_add(draft->records, record);
        ReportedRun *entry = add_run(draft, record, most_telling_violation(record));
        entry->replay = g_steal_pointer(&run->replay);
        g_ptr_array_add(draft->report.cases, entry);
    }
    return runs != NULL;
}

static char *replay_finding(const SearchRecord *search, const FindingRecord *finding) {
    const bool saved = *finding->file != '\0';
    g_autofree char *name = finding_name(search, finding);
    g_autofree char *file = saved ? g_strdup(finding->file) : g_strconcat(name, ".yaml", NULL);
    g_autofree char *word = escape_shell_word(file);
    return g_strdup_printf("scalerace run %s -v%s", word,
                           saved ? "" : "  # after saving the scenario below under that name");
}

// Shards and seeds find one cause many times, and it gets one entry.
static void add_findings(Draft *draft) {
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < draft->report.searches->len; i++) {
        const SearchRecord *search = draft->report.searches->pdata[i];
        for (guint j = 0; j < search->findings->len; j++) {
            const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, j);
            char *key = g_strjoin("\n", search->scenario, search->case_name, search->profiles,
                                  finding->cause, NULL);
            ReportedRun *entry = g_hash_table_lookup(entries, key);
            if (entry == NULL) {
                entry = add_run(draft, finding->run, finding_violation(finding));
                entry->finding = finding;
                entry->replay = replay_finding(search, finding);
                g_ptr_array_add(draft->report.findings, entry);
            }
            entry->occurrences += finding->runs;
            g_hash_table_insert(entries, key, entry);
        }
    }
}

static void add_comparison(Draft *draft, const ComparisonRecord *comparison) {
    g_auto(TracedRun) with =
        traced_run(draft->runner, comparison->runs[WITH], NULL, &(Zoom){.mode = ZOOM_NONE});
    const FigureRun runs[SIDES] = {{.record = comparison->runs[BASE]}, {.record = with.record}};
    ReportedRun *entry =
        add_entry(draft, runs, SIDES, &with.settings,
                  (ReportedRun){.record = comparison->runs[WITH], .comparison = comparison});
    g_ptr_array_add(draft->report.differing, entry);
}

static void add_comparisons(Draft *draft) {
    g_autoptr(GPtrArray) differing = comparisons_that_differ(draft->report.comparisons);
    for (guint i = 0; i < differing->len; i++)
        add_comparison(draft, differing->pdata[i]);
}

static bool add_results(Draft *draft, Results *results, GError **error) {
    Report *report = &draft->report;
    report->searches = latest_searches(results, error);
    if (report->searches == NULL)
        return false;
    report->comparisons = latest_comparisons(results, &report->compared_by, error);
    if (report->comparisons == NULL || !add_cases(draft, results, error))
        return false;
    add_findings(draft);
    add_comparisons(draft);
    return report->cases->len + report->searches->len + report->comparisons->len > 0 ||
           fail_input(error,
                      "%s holds no results yet; `scalerace run` and `scalerace explore` store them",
                      report->source);
}

static bool add_pictures(Draft *draft, GError **error) {
    g_autoptr(GPtrArray) pictures = gnuplot_render(draft->canvases, FORMAT_SVG, error);
    for (guint i = 0; pictures != NULL && i < pictures->len; i++)
        ((ReportedRun *)draft->entries->pdata[i])->picture = g_bytes_ref(pictures->pdata[i]);
    return pictures != NULL;
}

static bool write_report(Draft *draft, const char *path, GError **error) {
    g_autoptr(GError) missing = NULL;
    if (!gnuplot_is_installed(&missing)) {
        draft->report.no_pictures = missing->message;
        fprintf(stderr, "the report has no timelines: %s\n", missing->message);
    } else if (!add_pictures(draft, error)) {
        return false;
    }
    g_autoptr(GString) page = report_html(&draft->report);
    return output_write(path, page->str, (gssize)page->len, error);
}

static void print_totals(const Report *report, const char *path) {
    const guint cases = report->cases->len, findings = report->findings->len;
    const guint comparisons = report->comparisons->len;
    g_autofree char *shown_path = escape_text(ESCAPE_TERMINAL, path);
    printf("wrote %s, with %u case%s", shown_path, cases, plural(cases));
    if (comparisons > 0)
        printf(", %u comparison%s", comparisons, plural(comparisons));
    printf(" and %u finding%s\n", findings, plural(findings));
}

static Status report(const Options *options, GError **error) {
    const char *path = given.output != NULL ? given.output : "report.html";
    g_autoptr(Results) results = results_open(options->db, RESULTS_READ, error);
    g_auto(Draft) draft = draft_new(options->db);
    if (results == NULL || !output_check(path, error) ||
        !files_check_ending("--output", path, error) || !add_results(&draft, results, error) ||
        !write_report(&draft, path, error))
        return STATUS_BAD_INPUT;
    if (g_str_equal(path, "-"))
        return STATUS_OK;
    if (options->json)
        files_print_json((const char *[]){path, NULL});
    else
        print_totals(&draft.report, path);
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
        "and every finding: each with its timeline, explanation, scenario, changes and the\n"
        "command that replays it. It also has the latest `compare`. Without gnuplot it\n"
        "has no timelines.",
    .examples = "scalerace report -o report.html\n"
                "scalerace report --db nightly.db -o nightly.html\n",
    .shared = OPTION_DB | OPTION_JSON,
    .options = own_options,
    .run = report,
};
