// `scalerace explain`: the chain of events behind each violation.
#include "reports/explain.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/search/benign.h"
#include "cli/cases.h"
#include "cli/options.h"
#include "cli/traced_run.h"
#include "lang/policy_text.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/issue.h"

static struct {
    gboolean markdown, mermaid, issue;
    char *check, *run_id;
    char **fixes;
} given;

static const GOptionEntry own_options[] = {
    {"check", 0, 0, G_OPTION_ARG_FILENAME, &given.check, "Explain only this check or expectation",
     "CHECK[/REASON]"},
    {"run", 0, 0, G_OPTION_ARG_FILENAME, &given.run_id, "Explain a stored run, finding or history",
     "ID"},
    {"markdown", 0, 0, G_OPTION_ARG_NONE, &given.markdown,
     "Write a Markdown table, to paste into a pull request", NULL},
    {"mermaid", 0, 0, G_OPTION_ARG_NONE, &given.mermaid,
     "Write a Mermaid sequence diagram in a Markdown block", NULL},
    {"issue", 0, 0, G_OPTION_ARG_NONE, &given.issue,
     "Write a bug report for upstream, with the versions affected", NULL},
    {"fix", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.fixes,
     "With --issue, also try this script or policy as a fix", "FILE"},
    {0},
};

typedef struct {
    Runner *runner;
    GString *out;
    Json *json; // NULL for the other forms
    bool wrote_issue;
} Explaining;

static bool as_markdown(void) {
    return given.markdown || given.mermaid || given.issue;
}

static void append_heading(GString *out, const RunRecord *run, const char *subject) {
    g_autofree char *title = case_title_with_policy(run->scenario, run->case_name, run->profiles);
    g_string_append(out, out->len > 0 ? "\n" : "");
    if (as_markdown()) {
        ESCAPE_FILL(out, ESCAPE_MARKDOWN, "**{}**: {}\n", title, subject);
        return;
    }
    ESCAPE_FILL(g_string_append(out, palette_for(stdout)->bold), ESCAPE_TERMINAL, "{}: {}", title,
                subject);
    g_string_append_printf(out, "%s\n", palette_for(stdout)->reset);
}

static void append_explanation(GString *out, const RunRecord *run, const Explanation *explanation) {
    append_heading(out, run, explanation->check);
    if (!as_markdown())
        explanation_append_text(out, palette_for(stdout), "  ", explanation);
    if (given.markdown)
        explanation_append_markdown(g_string_append_c(out, '\n'), explanation);
    if (given.mermaid) {
        g_autoptr(GString) diagram = g_string_new(NULL);
        explanation_append_mermaid(diagram, explanation);
        escape_code_block(g_string_append_c(out, '\n'), "mermaid", diagram->str);
    }
}

static void write_json(Json *json, const RunRecord *run, const RecordedViolation *violation,
                       const Explanation *explanation) {
    json_open_object(json, NULL);
    case_write_json(json, run->scenario, run->case_name, run->profiles);
    json_string(json, "check", explanation->check);
    json_string(json, "reason", violation->reason);
    json_string(json, "obstacle", violation->obstacle);
    explanation_write_json(json, "lines", explanation);
    json_close_object(json);
}

// A schedule that no longer fits must not pass for a fix.
static void append_nothing_to_explain(GString *out, const RunRecord *run) {
    g_autofree char *verdict = given.check != NULL
                                   ? g_strdup_printf("%s is not violated", given.check)
                                   : g_strdup("nothing is violated");
    append_heading(out, run, verdict);
    for (guint i = 0; i < run->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(run->remarks, RecordedRemark, i);
        if (remark->type == REMARK_NOT_REPRODUCED || remark->type == REMARK_ABORTED)
            ESCAPE_FILL(out, as_markdown() ? ESCAPE_MARKDOWN : ESCAPE_TERMINAL, "  {}: {}\n",
                        remark_type_words[remark->type], remark->message);
    }
}

static char *full_name_of(const char *check, const char *reason) {
    return g_strconcat(check, *reason != '\0' ? "/" : "", reason, NULL);
}

static bool is_asked_for(const RecordedViolation *violation) {
    g_autofree char *name = full_name_of(violation->check, violation->reason);
    return given.check == NULL || g_str_equal(given.check, violation->check) ||
           g_str_equal(given.check, name);
}

// The case alone, with the policy and the schedule that it ran under. Where the record's own text
// has them, that is shorter.
static char *text_of_bug(const RunRecord *run, const Case *c) {
    g_autoptr(Scenario) own = scenario_parse(run->text, run->path, NULL, NULL);
    const Case *written = own != NULL ? scenario_find_case(own, run->case_name) : NULL;
    g_autoptr(Doc) policy = written != NULL ? policy_to_document(written) : NULL;
    g_autofree char *policy_text = policy != NULL ? doc_to_yaml(policy) : NULL;
    g_autoptr(Doc) bug =
        doc_copy(written != NULL && g_strcmp0(policy_text, run->policy) == 0 ? written->document
                                                                             : c->document);
    if (doc_get(c->document, "schedule") != NULL)
        doc_set(bug, "schedule", doc_copy(doc_get(c->document, "schedule")));
    if (run->seed != 0)
        doc_set(bug, "seed", doc_new_printf("%" PRIu64, run->seed));
    return doc_to_yaml(bug);
}

static bool append_issue(Explaining *explaining, const TracedRun *traced,
                         const RecordedViolation *violation, GError **error) {
    static char *none[] = {NULL};
    const RunRecord *run = traced->record;
    if (traced->scenario == NULL)
        return fail_input(error, "--issue needs a scenario to try versions on; `scalerace observe "
                                 "-o FILE` writes one for a history");
    const RunPlan plan = {.c = scenario_find_case(traced->scenario, run->case_name),
                          .seed = run->seed};
    g_auto(Variants) variants = {0};
    if (!variants_try(explaining->runner, &plan, violation,
                      given.fixes != NULL ? given.fixes : none, &variants, error))
        return false;
    g_autofree char *text = text_of_bug(run, plan.c);
    issue_append(explaining->out, &(Issue){run, violation, traced->explanation, &variants, text});
    explaining->wrote_issue = true;
    return true;
}

static bool explain_violation(Explaining *explaining, const RunRecord *run,
                              const RecordedViolation *violation, GError **error) {
    g_auto(TracedRun) traced =
        traced_run(explaining->runner, run, violation, &(Zoom){.mode = ZOOM_ON_CAUSE});
    if (traced.explanation == NULL)
        return fail_input(error, "%s", traced.no_trace);
    if (given.issue)
        return append_issue(explaining, &traced, violation, error);
    if (explaining->json != NULL)
        write_json(explaining->json, run, violation, traced.explanation);
    else
        append_explanation(explaining->out, run, traced.explanation);
    return true;
}

// The first violation for each check and reason, or for an issue only the most telling one.
static bool explain_run(Explaining *explaining, const RunRecord *run, GError **error) {
    const RecordedViolation *only =
        given.issue && given.check == NULL ? most_telling_violation(run) : NULL;
    g_autoptr(GHashTable) explained = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->violations->len && !explaining->wrote_issue; i++) {
        const RecordedViolation *violation = &g_array_index(run->violations, RecordedViolation, i);
        if ((only != NULL ? violation == only : is_asked_for(violation)) &&
            g_hash_table_add(explained, full_name_of(violation->check, violation->reason)) &&
            !explain_violation(explaining, run, violation, error))
            return false;
    }
    if (explaining->json == NULL && !given.issue && g_hash_table_size(explained) == 0)
        append_nothing_to_explain(explaining->out, run);
    return true;
}

// `names` has those of the expectations, and gets the others.
static bool check_is_known(GPtrArray *names, GError **error) {
    for (size_t i = 0; i < CHECK_COUNT; i++)
        g_ptr_array_add(names, g_strdup(check_info[i].name));
    for (size_t i = 0; given.check != NULL && strchr(given.check, '/') != NULL && i < REASON_COUNT;
         i++)
        g_ptr_array_add(names,
                        full_name_of(check_info[reason_info[i].check].name, reason_info[i].name));
    return option_word("check", given.check, (const char *const *)names->pdata, names->len, NULL,
                       error);
}

static Status explain_files(Explaining *explaining, const Options *options, GError **error) {
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL)
        return STATUS_BAD_INPUT;
    g_auto(Session) session = session_new(options);
    g_autoptr(GPtrArray) paths = cases_find_files(&session);
    g_auto(CaseList) list = case_list_load(&session, (char **)paths->pdata, paths->len, overrides);
    if (list.cases->len == 0 && session.status == STATUS_OK)
        cases_fail_for_none(options, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < list.cases->len; i++) {
        const Case *c = list.cases->pdata[i];
        for (size_t j = 0; j < c->expectation_count; j++)
            g_ptr_array_add(names, g_strdup(c->expectations[j].name));
    }
    if (list.cases->len == 0 || !check_is_known(names, error))
        return STATUS_BAD_INPUT;
    for (guint i = 0; i < list.cases->len && !explaining->wrote_issue; i++) {
        g_autoptr(RunRecord) run = runner_record_schedules(
            explaining->runner, &(RunPlan){.c = list.cases->pdata[i], .seed = options->seed},
            KEEP_VERDICTS);
        if (run_record_script_error(run) != NULL)
            fail_input(error, "%s", run_record_script_error(run));
        if (*error != NULL || !explain_run(explaining, run, error))
            return STATUS_BAD_INPUT;
    }
    return session.status;
}

// Of a finding's run, by default the violation that was found.
static bool explain_stored(Explaining *explaining, const Options *options, GError **error) {
    uint64_t id = 0;
    int64_t found = -1;
    if (options->argument_count > 0 || options->case_name != NULL || options->policies[0] != NULL ||
        options->has_seed || options->db == NULL)
        return fail_input(error, "--run explains a run as it was stored, so it takes no scenario, "
                                 "--case, --policy, --seed or --no-db");
    g_autoptr(Results) results = option_number("--run", given.run_id, 1, INT64_MAX, &id, error)
                                     ? results_open(options->db, RESULTS_READ, error)
                                     : NULL;
    g_autoptr(RunRecord) run =
        results != NULL ? results_load(results, (int64_t)id, KEEP_TRACE, error) : NULL;
    if (run == NULL || !results_finding_of_run(results, run->id, &found, error))
        return false;
    if (given.check == NULL && found >= 0 && found < run->violations->len)
        return explain_violation(explaining, run,
                                 &g_array_index(run->violations, RecordedViolation, found), error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->violations->len; i++)
        g_ptr_array_add(names,
                        g_strdup(g_array_index(run->violations, RecordedViolation, i).check));
    return check_is_known(names, error) && explain_run(explaining, run, error);
}

static bool check_usage(const Options *options, GError **error) {
    if (options->json && as_markdown())
        return fail_input(error, "--json does not go with --markdown, --mermaid or --issue");
    if (given.fixes != NULL && !given.issue)
        return fail_input(error, "--fix goes with --issue");
    return options->argument_count > 0 || given.run_id != NULL ||
           fail_input(error, "explain needs PATH..., or --run and the id of a stored run");
}

static Status explain(const Options *options, GError **error) {
    if (!check_usage(options, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GString) out = g_string_new(NULL);
    Json json = {.out = out};
    Explaining explaining = {runner, out, options->json ? &json : NULL, false};
    if (options->json) {
        json_open_object(&json, NULL);
        json_open_array(&json, "explanations");
    }
    const Status status = given.run_id == NULL ? explain_files(&explaining, options, error)
                          : explain_stored(&explaining, options, error) ? STATUS_OK
                                                                        : STATUS_BAD_INPUT;
    if (*error != NULL)
        return STATUS_BAD_INPUT;
    if (given.issue && !explaining.wrote_issue && status == STATUS_OK) {
        fail_input(error, "%s violated, so there is no bug to report",
                   given.check != NULL ? "that check is not" : "nothing is");
        return STATUS_BAD_INPUT;
    }
    if (options->json) {
        json_close_array(&json);
        json_close_object(&json);
    }
    fputs(out->str, stdout);
    return status;
}

const Command explain_command = {
    .name = "explain",
    .arguments = "[PATH...]",
    .most_arguments = ANY_NUMBER,
    .summary = "Show the few events that led to a violation",
    .description = "Runs each case, and gives the chain of causes of each violated check: who saw\n"
                   "what, what was true, what it then did, and in which upstream function.",
    .examples = "scalerace explain found/x.yaml\n"
                "scalerace explain my.yaml --case before --markdown --mermaid\n"
                "scalerace explain --run 12 --issue\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JSON | OPTION_DB | OPTION_NO_DB,
    .options = own_options,
    .run = explain,
};
