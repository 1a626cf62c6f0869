// `scalerace run`: each case against what its file says.
#include "analysis/search/benign.h"
#include "analysis/sweep/ties.h"
#include "cli/cases.h"
#include "cli/session.h"
#include "reports/firings.h"
#include "reports/store/pack.h"
#include "reports/verdict.h"
#include "sim/jobs.h"

// So many files are in memory at once.
enum { FILES_A_BATCH = 256 };

static struct { gboolean verbose, requests; } given;

typedef struct {
    Work work;
    Session *session;
    Runner *runner;
    GPtrArray *cases; // of the current batch
    Firings *firings;
    Json json;
    unsigned passed, failed;
} Suite;

static RunRecord *run_case(const Suite *suite, const Case *c, double *seconds) {
    const Session *session = suite->session;
    gint64 start = g_get_monotonic_time();
    RunPlan plan = {.c = c, .seed = session->options->seed};
    Keep keep = given.requests                              ? KEEP_TRACE
                : given.verbose || session->results != NULL ? KEEP_CHANGES
                                                            : KEEP_VERDICTS;
    plan.unmeasured = keep == KEEP_VERDICTS && !session->options->json;
    RunRecord *record = runner_record_schedules(suite->runner, &plan, keep);
    if (!record->passed && keep == KEEP_VERDICTS) { // a failure is shown with its last changes
        plan.excerpt_before = verdict_time_of_failure(record) + 1;
        run_record_free(record);
        record = runner_record_schedules(suite->runner, &plan, KEEP_CHANGES);
    }
    ties_remark(suite->runner, &plan, record);
    *seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return record;
}

static bool report_case(Suite *suite, RunRecord *record, double seconds, GError **error) {
    Session *session = suite->session;
    if (run_record_script_error(record) != NULL)
        status_raise(&session->status, STATUS_BAD_INPUT);
    if (session->results != NULL && !results_save(session->results, record, error))
        return false;
    Detail detail = {.changes = given.verbose, .requests = given.requests};
    suite->passed += record->passed;
    suite->failed += !record->passed;
    firings_add_run(suite->firings, record);
    verdict_add_to_ci(session->ci, record, seconds);
    if (session->options->json) {
        verdict_write_json(&suite->json, record, detail);
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        verdict_append_text(text, record, detail, palette_for(stdout));
        fputs(text->str, stdout);
        fflush(stdout);
    }
    return true;
}

// The bytes are the record, and then the seconds that it took.
static bool produce(Work *work, size_t index, GByteArray *out, GError **error) {
    Suite *suite = CONTAINER_OF(work, Suite, work);
    double seconds;
    g_autoptr(RunRecord) record = run_case(suite, suite->cases->pdata[index], &seconds);
    pack_record(out, record);
    g_byte_array_append(out, (const guint8 *)&seconds, sizeof seconds);
    return true;
}

static bool collect(Work *work, size_t index, const guint8 *bytes, size_t length, GError **error) {
    g_autoptr(RunRecord) record = unpack_record(&bytes);
    double seconds;
    unpack_bytes(&bytes, &seconds, sizeof seconds);
    return report_case(CONTAINER_OF(work, Suite, work), record, seconds, error);
}

static bool run_batch(Suite *suite, char *const *paths, guint count, const Overrides *overrides,
                      GError **error) {
    g_auto(CaseList) list = case_list_load(suite->session, paths, count, overrides);
    unsigned jobs = suite->session->options->jobs;
    if (jobs > 1 && list.cases->len > 1) {
        suite->cases = list.cases;
        suite->work = (Work){list.cases->len, produce, collect};
        return jobs_run(&suite->work, jobs, error);
    }
    // Only for speed: without other jobs, a record need not be packed.
    for (guint i = 0; i < list.cases->len; i++) {
        double seconds;
        g_autoptr(RunRecord) record = run_case(suite, list.cases->pdata[i], &seconds);
        if (!report_case(suite, record, seconds, error))
            return false;
    }
    return true;
}

static void print_json(Suite *suite) {
    Json *json = &suite->json;
    json_close_array(json);
    firings_write_json(json, suite->firings);
    json_strings(json, "errors", suite->session->bad_files);
    json_boolean(json, "passed", suite->session->status == STATUS_OK);
    json_close_object(json);
    fputs(json->out->str, stdout);
}

static void print_totals(const Suite *suite) {
    const Palette *palette = palette_for(stdout);
    g_autoptr(GString) text = g_string_new("\n");
    firings_append_text(text, suite->firings, palette);
    g_string_append_printf(text, "%s%u passed, %u failed",
                           suite->session->status == STATUS_OK ? palette->good : palette->bad,
                           suite->passed, suite->failed);
    session_append_bad_files(text, suite->session);
    printf("%s%s\n", text->str, palette->reset);
}

static bool run_files(Suite *suite, const GPtrArray *paths, const Overrides *overrides,
                      GError **error) {
    for (guint first = 0; first < paths->len; first += FILES_A_BATCH)
        if (!run_batch(suite, (char **)paths->pdata + first, MIN(paths->len - first, FILES_A_BATCH),
                       overrides, error))
            return false;
    return suite->passed + suite->failed + suite->session->bad_files->len > 0 ||
           cases_fail_for_none(suite->session->options, error);
}

static Status run(const Options *options, GError **error) {
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL)
        return STATUS_BAD_INPUT;
    g_auto(Session) session = session_new(options);
    g_autoptr(GPtrArray) paths = cases_find_files(&session);
    if (paths->len == 0 || !session_open_outputs(&session, error))
        return STATUS_BAD_INPUT;

    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Firings) firings = firings_new();
    g_autoptr(GString) json_text = g_string_new(NULL);
    Suite suite = {
        .session = &session, .runner = runner, .firings = firings, .json = {.out = json_text}};
    json_open_object(&suite.json, NULL);
    json_open_array(&suite.json, "cases");
    if (!run_files(&suite, paths, overrides, error))
        return STATUS_BAD_INPUT;

    if (suite.failed > 0)
        status_raise(&session.status, STATUS_VIOLATED);
    if (options->json)
        print_json(&suite);
    else
        print_totals(&suite);
    session_publish(&session, error);
    return session.status;
}

static const GOptionEntry own_options[] = {
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &given.verbose, "Show every step and change", NULL},
    {"requests", 0, 0, G_OPTION_ARG_NONE, &given.requests, "Show every API request and cloud call",
     NULL},
    {0},
};

const Command run_command = {
    .name = "run",
    .arguments = "PATH...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Run scenarios, and hold each case to what its file says",
    .description = "A case passes if it violates the checks and expectations that it lists in\n"
                   "`violates`, and no others. Every run is stored in the results database.",
    .examples = "scalerace run scenarios/ --junit junit.xml\n"
                "scalerace run my.yaml --policy mcm=v0.61.2 -v\n"
                "scalerace run my.yaml --case before --requests --no-db\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS | OPTION_DB | OPTION_NO_DB |
              OPTION_JSON | OPTION_JUNIT,
    .options = own_options,
    .run = run,
};
