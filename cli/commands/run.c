#include <string.h>

#include "cli/cases.h"
#include "cli/jobs.h"
#include "cli/publish.h"
#include "reports/firings.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/store/pack.h"
#include "reports/verdict.h"
#include "scenarios/search/benign.h"

// So many files are in memory at once.
enum { FILES_A_BATCH = 256 };

static gboolean verbose, with_requests;

typedef struct {
    Work work;
    const Options *options;
    Runner *runner;
    Results *results; // or NULL
    GPtrArray *cases; // of the current batch
    CiReport *ci;
    Firings *firings;
    Json json;
    unsigned passed, failed;
    GError *error;
} Session;

static RunRecord *run_case(const Session *session, const Case *c, double *seconds) {
    gint64 start = g_get_monotonic_time();
    RunPlan plan = {.c = c, .seed = session->options->seed};
    Keep keep = with_requests                         ? KEEP_TRACE
                : verbose || session->results != NULL ? KEEP_CHANGES
                                                      : KEEP_VERDICTS;
    RunRecord *record = runner_record_schedules(session->runner, &plan, keep);
    if (!record->passed && keep == KEEP_VERDICTS) { // a failure is shown with its last changes
        plan.excerpt_before = verdict_time_of_failure(record) + 1;
        run_record_free(record);
        record = runner_record_schedules(session->runner, &plan, KEEP_CHANGES);
    }
    *seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return record;
}

static bool report_case(Session *session, RunRecord *record, double seconds) {
    if (session->results != NULL && !results_save(session->results, record, &session->error))
        return false;
    Detail detail = {.changes = verbose, .requests = with_requests};
    *(record->passed ? &session->passed : &session->failed) += 1;
    firings_add_run(session->firings, record);
    verdict_add_to_ci(session->ci, record, seconds);
    if (session->options->json) {
        verdict_write_json(&session->json, record, detail);
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        verdict_append_text(text, record, detail, palette_for(stdout));
        fputs(text->str, stdout);
        fflush(stdout);
    }
    return true;
}

static void produce(Work *work, size_t index, GByteArray *out) {
    Session *session = CONTAINER_OF(work, Session, work);
    double seconds;
    g_autoptr(RunRecord) record = run_case(session, session->cases->pdata[index], &seconds);
    pack_record(out, record);
    g_byte_array_append(out, (const guint8 *)&seconds, sizeof seconds);
}

static bool collect(Work *work, size_t index, const guint8 *bytes, size_t length) {
    g_autoptr(RunRecord) record = unpack_record(&bytes);
    double seconds;
    memcpy(&seconds, bytes, sizeof seconds);
    return report_case(CONTAINER_OF(work, Session, work), record, seconds);
}

static void run_cases(Session *session) {
    session->work = (Work){session->cases->len, produce, collect};
    if (session->options->jobs > 1 && session->cases->len > 1) {
        jobs_run(&session->work, session->options->jobs, &session->error);
        return;
    }
    // Only for speed: without other jobs, a record need not be packed.
    for (guint i = 0; i < session->cases->len && session->error == NULL; i++) {
        double seconds;
        g_autoptr(RunRecord) record = run_case(session, session->cases->pdata[i], &seconds);
        report_case(session, record, seconds);
    }
}

static void run_batch(Session *session, char **paths, guint count, const Overrides *overrides,
                      GPtrArray *errors) {
    g_autoptr(GPtrArray) scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        Scenario *scenario = cases_load(session->options, paths[i], overrides, &error);
        if (error != NULL) {
            publish_bad_file(session->ci, paths[i], error);
            g_ptr_array_add(errors, g_strdup(error->message));
        }
        if (scenario == NULL)
            continue;
        g_ptr_array_add(scenarios, scenario);
        for (size_t j = 0; j < scenario->case_count; j++)
            if (cases_is_selected(session->options, &scenario->cases[j]))
                g_ptr_array_add(cases, &scenario->cases[j]);
    }
    session->cases = cases;
    run_cases(session);
}

static void print_json(Session *session, const GPtrArray *errors, Status status) {
    Json *json = &session->json;
    json_close_array(json);
    firings_write_json(json, session->firings);
    json_strings(json, "errors", errors);
    json_boolean(json, "passed", status == STATUS_OK);
    json_close_object(json);
    fputs(json->out->str, stdout);
}

static void print_totals(const Session *session, guint bad_files, Status status) {
    const Palette *palette = palette_for(stdout);
    g_autoptr(GString) rules = g_string_new(NULL);
    firings_append_text(rules, session->firings, palette);
    printf("\n%s%s%u passed, %u failed", rules->str,
           status == STATUS_OK ? palette->good : palette->bad, session->passed, session->failed);
    if (bad_files > 0)
        printf(", %u file%s not loaded", bad_files, plural(bad_files));
    printf("%s\n", palette->reset);
}

static Status run(const Options *options, GError **error) {
    Status status = STATUS_OK;
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) paths = cases_find_files(options, &status);
    g_autoptr(Results) results = NULL;
    if (paths->len == 0 || !publish_prepare(options, &results, error))
        return STATUS_BAD_INPUT;

    g_autoptr(Runner) runner = runner_new();
    g_autoptr(CiReport) ci = ci_report_new("scalerace run");
    g_autoptr(GString) json_text = g_string_new(NULL);
    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Firings) firings = firings_new();
    Session session = {.options = options,
                       .runner = runner,
                       .results = results,
                       .ci = ci,
                       .firings = firings,
                       .json = {.out = json_text}};
    json_open_object(&session.json, NULL);
    json_open_array(&session.json, "cases");
    for (guint first = 0; first < paths->len && session.error == NULL; first += FILES_A_BATCH)
        run_batch(&session, (char **)paths->pdata + first, MIN(paths->len - first, FILES_A_BATCH),
                  overrides, errors);
    if (session.error == NULL && session.passed + session.failed + errors->len == 0)
        cases_fail_for_none(options, &session.error);
    if (session.error != NULL) {
        g_propagate_error(error, session.error);
        return STATUS_BAD_INPUT;
    }

    status_raise(&status, errors->len > 0      ? STATUS_BAD_INPUT
                          : session.failed > 0 ? STATUS_VIOLATED
                                               : STATUS_OK);
    if (options->json)
        print_json(&session, errors, status);
    else
        print_totals(&session, errors->len, status);
    publish_to_ci(options, ci, error);
    return status;
}

static const GOptionEntry own_options[] = {
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Show every step and change", NULL},
    {"requests", 0, 0, G_OPTION_ARG_NONE, &with_requests, "Show every API request and cloud call",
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
