#include <stdio.h>

#include "cli/command.h"
#include "cli/traced_run.h"
#include "reports/compare.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/html/report.h"
#include "reports/output.h"
#include "reports/plot/gnuplot.h"
#include "reports/store/latest.h"

static char *output;

// A report while it is being put together, and whatever its entries point to.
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

static ReportedRun *add_entry(Draft *draft, const RunRecord *record,
                              const RecordedViolation *violation) {
    g_auto(ShownRun) shown = shown_run(draft->runner, record, violation, NULL);
    Canvas *canvas = canvas_new();
    figure_draw(canvas, &(FigureRun){shown.record, shown.explanation}, 1, &shown.settings);
    g_ptr_array_add(draft->canvases, canvas);
    ReportedRun *entry = g_new(ReportedRun, 1);
    *entry = (ReportedRun){.record = record,
                           .explanation = g_steal_pointer(&shown.explanation),
                           .no_trace = shown.no_trace};
    g_ptr_array_add(draft->entries, entry);
    return entry;
}

static bool add_cases(Draft *draft, Results *results, GError **error) {
    g_autoptr(GArray) runs = latest_runs(results, error);
    for (guint i = 0; runs != NULL && i < runs->len; i++) {
        LatestRun *run = &g_array_index(runs, LatestRun, i);
        RunRecord *record = results_load(results, run->id, KEEP_CHANGES, error);
        if (record == NULL)
            return false;
        g_ptr_array_add(draft->records, record);
        ReportedRun *entry = add_entry(draft, record, most_telling_violation(record));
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
                entry = add_entry(draft, finding->run, finding_violation(finding));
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
    g_auto(ShownRun) with =
        shown_run(draft->runner, comparison->runs[WITH], NULL, &(Zoom){.mode = ZOOM_NONE});
    Canvas *canvas = canvas_new();
    figure_draw(canvas, (FigureRun[]){{.record = comparison->runs[BASE]}, {.record = with.record}},
                SIDES, &with.settings);
    g_ptr_array_add(draft->canvases, canvas);
    ReportedRun *entry = g_new(ReportedRun, 1);
    *entry = (ReportedRun){.record = comparison->runs[WITH], .comparison = comparison};
    g_ptr_array_add(draft->entries, entry);
    g_ptr_array_add(draft->report.differing, entry);
}

static void add_comparisons(Draft *draft) {
    g_autoptr(GPtrArray) differing = comparisons_that_differ(draft->report.comparisons);
    for (guint i = 0; i < differing->len; i++)
        add_comparison(draft, differing->pdata[i]);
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
    if (!output_write(path, page->str, (gssize)page->len, error))
        return false;
    g_autofree char *shown_path = escape_text(ESCAPE_TERMINAL, path);
    const guint cases = draft->report.cases->len, findings = draft->report.findings->len;
    const guint comparisons = draft->report.comparisons->len;
    g_autofree char *more =
        comparisons > 0 ? g_strdup_printf(", %u comparison%s", comparisons, plural(comparisons))
                        : g_strdup("");
    if (!g_str_equal(path, "-"))
        printf("wrote %s, with %u case%s%s and %u finding%s\n", shown_path, cases, plural(cases),
               more, findings, plural(findings));
    return true;
}

static Status report(const Options *options, GError **error) {
    const char *path = output != NULL ? output : "report.html";
    g_autoptr(Results) results = results_open(options->db, RESULTS_READ, error);
    g_autoptr(GPtrArray) searches =
        results != NULL && output_check(path, error) ? latest_searches(results, error) : NULL;
    const char *compared_by = NULL;
    g_autoptr(GPtrArray) comparisons =
        searches != NULL ? latest_comparisons(results, &compared_by, error) : NULL;
    if (comparisons == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)run_record_free);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(free_entry);
    g_autoptr(GPtrArray) canvases = g_ptr_array_new_with_free_func((GDestroyNotify)canvas_free);
    Draft draft = {
        {options->db, NULL, cases, findings, searches, compared_by, comparisons, differing},
        runner,
        records,
        entries,
        canvases};
    if (!add_cases(&draft, results, error))
        return STATUS_BAD_INPUT;
    if (cases->len + searches->len + comparisons->len == 0) {
        fail_input(error,
                   "%s holds no results yet; `scalerace run` and `scalerace explore` store them",
                   options->db);
        return STATUS_BAD_INPUT;
    }
    add_findings(&draft);
    add_comparisons(&draft);
    return write_report(&draft, path, error) ? STATUS_OK : STATUS_BAD_INPUT;
}

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The page (default: report.html)", "FILE"},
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
    .shared = OPTION_DB,
    .options = own_options,
    .run = report,
};
