// `scalerace explain`: the chain of events behind each violation.
#include "reports/explain.h"

#include "analysis/search/benign.h"
#include "cli/cases.h"
#include "cli/options.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"

static struct {
    gboolean markdown, mermaid;
    char *check;
} given;

static const GOptionEntry own_options[] = {
    {"check", 0, 0, G_OPTION_ARG_FILENAME, &given.check, "Explain only this check or expectation",
     "NAME"},
    {"markdown", 0, 0, G_OPTION_ARG_NONE, &given.markdown,
     "Write a Markdown table, to paste into a pull request", NULL},
    {"mermaid", 0, 0, G_OPTION_ARG_NONE, &given.mermaid,
     "Write a Mermaid sequence diagram in a Markdown block", NULL},
    {0},
};

static bool as_markdown(void) {
    return given.markdown || given.mermaid;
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

static void write_json(Json *json, const RunRecord *run, const Explanation *explanation) {
    json_open_object(json, NULL);
    case_write_json(json, run->scenario, run->case_name, run->profiles);
    json_string(json, "check", explanation->check);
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

// The first violation of each check. `json` is NULL for the other forms.
static void explain_run(GString *out, Json *json, const RunRecord *run) {
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->violations->len; i++) {
        const RecordedViolation *violation = &g_array_index(run->violations, RecordedViolation, i);
        if ((given.check != NULL && !g_str_equal(given.check, violation->check)) ||
            !g_hash_table_add(explained, (gpointer)violation->check))
            continue;
        g_autoptr(Explanation) explanation = explanation_new(run, violation);
        if (json != NULL)
            write_json(json, run, explanation);
        else
            append_explanation(out, run, explanation);
    }
    if (json == NULL && g_hash_table_size(explained) == 0)
        append_nothing_to_explain(out, run);
}

static bool check_is_known(const GPtrArray *cases, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < CHECK_COUNT; i++)
        g_ptr_array_add(names, (gpointer)check_info[i].name);
    for (guint i = 0; i < cases->len; i++) {
        const Case *c = cases->pdata[i];
        for (size_t j = 0; j < c->expectation_count; j++)
            g_ptr_array_add(names, (gpointer)c->expectations[j].name);
    }
    return given.check == NULL ||
           option_word("check", given.check, (const char *const *)names->pdata, names->len,
                       &(size_t){0}, error);
}

static Status explain(const Options *options, GError **error) {
    if (options->json && as_markdown()) {
        fail_input(error, "--json does not go with --markdown or --mermaid");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL)
        return STATUS_BAD_INPUT;
    g_auto(Session) session = session_new(options);
    g_autoptr(GPtrArray) paths = cases_find_files(&session);
    g_auto(CaseList) list = case_list_load(&session, (char **)paths->pdata, paths->len, overrides);
    if (list.cases->len == 0 && session.status == STATUS_OK)
        cases_fail_for_none(options, error);
    if (list.cases->len == 0 || !check_is_known(list.cases, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GString) out = g_string_new(NULL);
    Json json = {.out = out};
    if (options->json) {
        json_open_object(&json, NULL);
        json_open_array(&json, "explanations");
    }
    for (guint i = 0; i < list.cases->len; i++) {
        g_autoptr(RunRecord) run = runner_record_schedules(
            runner, &(RunPlan){.c = list.cases->pdata[i], .seed = options->seed}, KEEP_TRACE);
        explain_run(out, options->json ? &json : NULL, run);
    }
    if (options->json) {
        json_close_array(&json);
        json_close_object(&json);
    }
    fputs(out->str, stdout);
    return session.status;
}

const Command explain_command = {
    .name = "explain",
    .arguments = "PATH...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Show the few events that led to a violation",
    .description = "Runs each case, and gives the chain of causes of each violated check: who saw\n"
                   "what, what was true, what it then did, and in which upstream function.",
    .examples = "scalerace explain found/x.yaml\n"
                "scalerace explain my.yaml --case before --markdown --mermaid\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JSON | OPTION_DB | OPTION_NO_DB,
    .options = own_options,
    .run = explain,
};
