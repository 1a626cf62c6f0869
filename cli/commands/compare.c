#include "reports/compare.h"

#include "cli/jobs.h"
#include "cli/options.h"
#include "cli/pairings.h"
#include "cli/publish.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/output.h"
#include "reports/store/comparisons.h"

static struct {
    char **sides[SIDES];
    char *runs, *save;
    gboolean bisect, markdown, verbose;
} given;

typedef struct {
    Work work;
    const Options *options;
    ComparePlan plan;
    Runner *runner;
    Pairings *pairings;
    Results *results; // or NULL
    CiReport *ci;
    Firings *firings;
    GPtrArray *comparisons;
    GError *error;
} Session;

static bool check_usage(const Options *options, ComparePlan *plan, GError **error) {
    if (given.sides[BASE] == NULL && given.sides[WITH] == NULL)
        return fail_input(error,
                          "say what to compare, as in --base mcm=v0.62.1 --with my-policy.yaml");
    if (options->json && given.markdown)
        return fail_input(error, "--json and --markdown exclude each other");
    *plan = (ComparePlan){.seed = options->seed, .bisect = given.bisect};
    return option_number("--runs", given.runs, 1, (uint64_t)1 << 40, &plan->runs, error);
}

static bool check_stored(const Pairings *pairings, GError **error) {
    if (pairings->stored && given.bisect)
        return fail_input(
            error, "--bisect needs a policy as --base, since stored results cannot run again");
    if (pairings->stored && given.runs != NULL)
        return fail_input(error, "--runs needs a policy as --base; searches that `explore` stored "
                                 "in the base are repeated without it");
    return true;
}

// The bytes are a comparison after a 1, or else a message after a 0.
static void produce(Work *work, size_t index, GByteArray *out) {
    Session *session = CONTAINER_OF(work, Session, work);
    NamedPairing *named = &g_array_index(session->pairings->list, NamedPairing, index);
    g_autoptr(GError) error = NULL;
    g_autoptr(ComparisonRecord) comparison =
        compare_case(session->runner, &named->pairing, &session->plan, &error);
    g_byte_array_append(out, &(guint8){comparison != NULL}, 1);
    if (comparison == NULL) {
        g_byte_array_append(out, (const guint8 *)error->message, (guint)strlen(error->message) + 1);
        return;
    }
    comparison->cases = named->names->str;
    pack_comparison(out, comparison);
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

static bool collect(Work *work, size_t index, const guint8 *bytes, size_t length) {
    Session *session = CONTAINER_OF(work, Session, work);
    if (*bytes++ == 0)
        return fail_environment(&session->error, "%s", (const char *)bytes);
    ComparisonRecord *comparison = unpack_comparison(&bytes);
    g_ptr_array_add(session->comparisons, comparison);
    if (!save_scenarios(comparison, &session->error) ||
        (session->results != NULL &&
         !results_save_comparison(session->results, comparison, &session->error)))
        return false;
    comparison_add_to_ci(session->ci, comparison);
    comparison_add_firings(session->firings, comparison);
    if (!session->options->json && !given.markdown &&
        (comparison->shift != SHIFT_SAME || given.verbose)) {
        g_autoptr(GString) text = g_string_new(NULL);
        comparison_append_text(text, comparison, given.verbose, palette_for(stdout));
        puts(text->str);
        fflush(stdout);
    }
    return true;
}

static void append_totals(GString *out, const Session *session) {
    guint unmatched = session->pairings->unmatched->len, bad = session->pairings->errors->len;
    comparisons_append_totals(out, session->comparisons);
    if (unmatched > 0)
        g_string_append_printf(out, ", %u not in the base", unmatched);
    if (bad > 0)
        g_string_append_printf(out, ", %u file%s not loaded", bad, plural(bad));
}

static void append_text(GString *out, const Session *session, Status status) {
    const Palette *palette = palette_for(stdout);
    for (guint i = 0; i < session->pairings->unmatched->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "not in the base: {}\n",
                    session->pairings->unmatched->pdata[i]);
    firings_append_text(out, session->firings, palette);
    append_totals(g_string_append(out, status == STATUS_OK ? palette->good : palette->bad),
                  session);
    g_string_append_printf(out, "%s\n", palette->reset);
}

static void append_markdown(GString *out, const Session *session) {
    append_totals(g_string_append(out, "### scalerace compare: "), session);
    g_string_append(out, "\n\n");
    escape_code_block(out, "sh", session->options->command_line);
    firings_append_markdown(out, session->firings);
    comparisons_append_markdown(out, session->comparisons);
}

static void append_json(GString *out, const Session *session) {
    Json json = {.out = out};
    json_open_object(&json, NULL);
    comparisons_write_json(&json, session->comparisons);
    firings_write_json(&json, session->firings);
    json_strings(&json, "not_in_base", session->pairings->unmatched);
    json_strings(&json, "errors", session->pairings->errors);
    json_close_object(&json);
}

static Status compare_all(Session *session, GError **error) {
    const Options *options = session->options;
    guint count = session->pairings->list->len;
    session->plan.jobs = MAX(options->jobs / MAX(count, 1), 1); // those that the cases leave over
    session->work = (Work){count, produce, collect};
    if (!jobs_run(&session->work, options->jobs, error))
        return STATUS_ENVIRONMENT;
    if (session->error != NULL) {
        g_propagate_error(error, session->error);
        return STATUS_ENVIRONMENT;
    }
    Status status = session->pairings->status;
    if (comparisons_count(session->comparisons, SHIFT_REGRESSED) > 0)
        status_raise(&status, STATUS_VIOLATED);
    g_autoptr(GString) out = g_string_new(NULL);
    if (options->json)
        append_json(out, session);
    else if (given.markdown)
        append_markdown(out, session);
    else
        append_text(out, session, status);
    fputs(out->str, stdout);
    publish_to_ci(options, session->ci, error);
    return status;
}

static Status compare(const Options *options, GError **error) {
    Session session = {.options = options};
    if (!check_usage(options, &session.plan, error))
        return STATUS_BAD_INPUT;
    g_autoptr(CiReport) ci = ci_report_new("scalerace compare");
    g_autoptr(Pairings) pairings = pairings_load(options, given.sides, ci, error);
    g_autoptr(Results) results = NULL;
    if (pairings == NULL || !check_stored(pairings, error) ||
        !output_check_folder(given.save, error) || !publish_prepare(options, &results, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Firings) firings = firings_new();
    g_autoptr(GPtrArray) comparisons = comparisons_new();
    session.runner = runner;
    session.pairings = pairings;
    session.results = results;
    session.ci = ci;
    session.firings = firings;
    session.comparisons = comparisons;
    return compare_all(&session, error);
}

static const GOptionEntry own_options[] = {
    {"base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.sides[BASE],
     "The old policy: KEY=VALUE or a file, as often as needed; or a .db of stored runs", "POLICY"},
    {"with", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.sides[WITH],
     "The new policy, which starts from the old one's profiles", "POLICY"},
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given.runs,
     "Also search this many schedules of each case under each policy", "N"},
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
        "Runs each case under both policies, and calls it regressed, fixed, changed or\n"
        "the same. A side that is not given is the scenario's own policy. A violation is\n"
        "fixed only if a fresh search cannot bring it back. A new cause of violations is\n"
        "a regression, and makes the exit status 1.",
    .examples = "scalerace compare scenarios/ --base mcm=v0.62.1 --with my-policy.yaml\n"
                "scalerace compare scenarios/ --base mcm=v0.61.0 --with mcm=v0.61.2 --bisect\n"
                "scalerace compare my.yaml --with delete-marked=off --runs 10000 --markdown\n"
                "scalerace compare scenarios/ --base last-release.db\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS | OPTION_DB | OPTION_NO_DB |
              OPTION_JSON | OPTION_JUNIT,
    .options = own_options,
    .run = compare,
};
