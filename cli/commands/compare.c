// `scalerace compare`: cases under two policies.
#include "reports/compare.h"

#include "cli/known.h"
#include "cli/options.h"
#include "cli/pairings.h"
#include "cli/session.h"
#include "reports/format/escape.h"
#include "reports/output.h"
#include "reports/store/comparisons.h"
#include "sim/jobs.h"

static struct {
    char **sides[SIDES];
    char **accept;
    char *runs, *save;
    gboolean bisect, markdown, verbose;
} given;

typedef struct {
    Work work;
    Session *session;
    ComparePlan plan;
    Runner *runner;
    Pairings *pairings;
    Firings *firings;
    GPtrArray *comparisons; // of ComparisonRecord
} Comparer;

static bool read_plan(const Options *options, ComparePlan *plan, GError **error) {
    if (given.sides[BASE] == NULL && given.sides[WITH] == NULL)
        return fail_input(error,
                          "say what to compare, as in --base mcm=v0.62.1 --with my-policy.yaml");
    if (options->json && given.markdown)
        return fail_input(error, "--json and --markdown exclude each other");
    *plan = (ComparePlan){.seed = options->seed, .runs = AFFORDABLE_RUNS, .bisect = given.bisect};
    return option_number("--runs", given.runs, 0, MAX_SEARCHED_RUNS, &plan->runs, error);
}

static bool check_stored(const Pairings *pairings, const ComparePlan *plan, GError **error) {
    if (pairings->stored && given.bisect)
        return fail_input(
            error, "--bisect needs a policy as --base, since stored results cannot run again");
    if (pairings->stored && given.runs != NULL && plan->runs != 0)
        return fail_input(error, "--runs needs a policy as --base; searches that `explore` stored "
                                 "in the base are repeated without it");
    return true;
}

static bool produce(Work *work, size_t index, GByteArray *out, GError **error) {
    Comparer *comparer = CONTAINER_OF(work, Comparer, work);
    NamedPairing *named = &g_array_index(comparer->pairings->list, NamedPairing, index);
    g_autoptr(ComparisonRecord) comparison =
        compare_case(comparer->runner, &named->pairing, &comparer->plan, error);
    if (comparison == NULL)
        return false;
    comparison_put_in_words(comparison, named->pairing.cases[WITH]);
    comparison->cases = named->names->str;
    pack_comparison(out, comparison);
    return true;
}

static bool save_scenarios(ComparisonRecord *comparison, GError **error) {
    for (guint i = 0; i < comparison->causes->len; i++) {
        ComparedCause *cause = comparison_cause(comparison, i);
        g_autofree char *path = given.save != NULL && *cause->shrunk != '\0'
                                    ? g_build_filename(given.save, cause->file, NULL)
                                    : NULL;
        cause->file = comparison_printf(comparison, "%s", path != NULL ? path : "");
        if (path != NULL && !output_write(path, cause->shrunk, -1, error))
            return false;
    }
    return true;
}

static bool collect(Work *work, size_t index, const guint8 *bytes, size_t length, GError **error) {
    Comparer *comparer = CONTAINER_OF(work, Comparer, work);
    const Session *session = comparer->session;
    ComparisonRecord *comparison = unpack_comparison(&bytes);
    g_ptr_array_add(comparer->comparisons, comparison);
    if (!save_scenarios(comparison, error) ||
        (session->results != NULL && !results_save_comparison(session->results, comparison, error)))
        return false;
    comparison_add_to_ci(session->ci, comparison);
    comparison_add_firings(comparer->firings, comparison);
    if (!session->options->json && !given.markdown &&
        (comparison->shift != SHIFT_SAME || given.verbose)) {
        g_autoptr(GString) text = g_string_new(NULL);
        comparison_append_text(text, comparison, given.verbose, palette_for(stdout));
        puts(text->str);
        fflush(stdout);
    }
    return true;
}

static void append_totals(GString *out, const Comparer *comparer) {
    guint unmatched = comparer->pairings->unmatched->len;
    comparisons_append_totals(out, comparer->comparisons);
    if (unmatched > 0)
        g_string_append_printf(out, ", %u not in the base", unmatched);
    session_append_bad_files(out, comparer->session);
}

static void append_text(GString *out, const Comparer *comparer) {
    const Palette *palette = palette_for(stdout);
    for (guint i = 0; i < comparer->pairings->unmatched->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "not in the base: {}\n",
                    comparer->pairings->unmatched->pdata[i]);
    firings_append_text(out, comparer->firings, palette);
    g_string_append(out, comparer->session->status == STATUS_OK ? palette->good : palette->bad);
    append_totals(out, comparer);
    g_string_append_printf(out, "%s\n", palette->reset);
}

static void append_markdown(GString *out, const Comparer *comparer) {
    append_totals(g_string_append(out, "### scalerace compare: "), comparer);
    g_string_append(out, "\n\n");
    escape_code_block(out, "sh", comparer->session->options->command_line);
    firings_append_markdown(out, comparer->firings);
    comparisons_append_markdown(out, comparer->comparisons);
}

static void append_json(GString *out, const Comparer *comparer) {
    Json json = {.out = out};
    json_open_object(&json, NULL);
    comparisons_write_json(&json, comparer->comparisons);
    firings_write_json(&json, comparer->firings);
    json_strings(&json, "not_in_base", comparer->pairings->unmatched);
    json_strings(&json, "errors", comparer->session->bad_files);
    json_close_object(&json);
}

static void print_summary(const Comparer *comparer) {
    g_autoptr(GString) out = g_string_new(NULL);
    if (comparer->session->options->json)
        append_json(out, comparer);
    else if (given.markdown)
        append_markdown(out, comparer);
    else
        append_text(out, comparer);
    fputs(out->str, stdout);
}

static Status compare(const Options *options, GError **error) {
    ComparePlan plan = {0};
    if (!read_plan(options, &plan, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(KnownCauses) accepted = known_load(runner, given.accept, error);
    if (accepted == NULL)
        return STATUS_BAD_INPUT;
    plan.accepted = accepted;
    g_auto(Session) session = session_new(options);
    g_autoptr(Pairings) pairings = pairings_load(&session, given.sides, error);
    if (pairings == NULL || !check_stored(pairings, &plan, error) ||
        !output_check_folder(given.save, error) || !session_open_outputs(&session, error))
        return STATUS_BAD_INPUT;

    guint count = pairings->list->len;
    plan.jobs = MAX(options->jobs / MAX(count, 1), 1); // those that the cases leave over
    g_autoptr(Firings) firings = firings_new();
    g_autoptr(GPtrArray) comparisons = comparisons_new();
    Comparer comparer = {
        {count, produce, collect}, &session, plan, runner, pairings, firings, comparisons};
    if (!jobs_run(&comparer.work, options->jobs, error))
        return STATUS_ENVIRONMENT;
    if (comparisons_count(comparisons, SHIFT_REGRESSED) +
            comparisons_count(comparisons, SHIFT_VACUOUS) >
        0)
        status_raise(&session.status, STATUS_VIOLATED);
    print_summary(&comparer);
    session_publish(&session, error);
    return session.status;
}

static const GOptionEntry own_options[] = {
    {"base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.sides[BASE],
     "The old policy: KEY=VALUE or a file, as often as needed; or a .db of stored runs", "POLICY"},
    {"with", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.sides[WITH],
     "The new policy, which starts from the old one's profiles", "POLICY"},
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given.runs,
     "Search this many schedules under each policy (default: up to 5000; 0: none)", "N"},
    {"accept", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.accept,
     "Do not fail on causes that the scenarios there show", "DIR"},
    {"bisect", 0, 0, G_OPTION_ARG_NONE, &given.bisect,
     "Name the switch, flag or rule behind each difference", NULL},
    {"save", 0, 0, G_OPTION_ARG_FILENAME, &given.save,
     "Save each regression there as a shrunk scenario", "DIR"},
    {"markdown", 0, 0, G_OPTION_ARG_NONE, &given.markdown, "Print a comment for a pull request",
     NULL},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &given.verbose, "Also show what is the same", NULL},
    {0},
};

const Command compare_command = {
    .name = "compare",
    .arguments = "PATH...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Show what a change of policy fixes and breaks",
    .description =
        "Runs and searches each case under both policies, and calls it regressed, fixed,\n"
        "changed or the same. A side that is not given is the scenario's own policy. A\n"
        "violation is fixed only if a fresh search cannot bring it back. A new cause of\n"
        "violations is a regression, and makes the exit status 1.",
    .examples = "scalerace compare scenarios/ --base mcm=v0.62.1 --with my-policy.yaml\n"
                "scalerace compare scenarios/ --base mcm=v0.61.0 --with mcm=v0.61.2 --bisect\n"
                "scalerace compare my.yaml --with delete-marked=off --runs 10000 --markdown\n"
                "scalerace compare scenarios/ --base last-release.db\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS | OPTION_DB | OPTION_NO_DB |
              OPTION_JSON | OPTION_JUNIT,
    .options = own_options,
    .run = compare,
};
