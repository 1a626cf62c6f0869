// `scalerace validate`: loading files without running them.
#include <stdio.h>

#include "cli/cases.h"
#include "cli/session.h"
#include "reports/format/json.h"
#include "reports/format/wording.h"

typedef struct {
    unsigned scenarios, policies;
    size_t cases;
} Counts;

static bool validate_file(const char *path, const Overrides *overrides, Counts *counts,
                          GError **error) {
    if (g_str_has_suffix(path, ".d.lua")) // definitions for an editor, as `init` writes
        return true;
    if (path_ends_in(path, ".lua")) {
        g_autoptr(Overrides) script = overrides_new();
        bool valid = overrides_add_policy(script, path, error);
        counts->policies += valid;
        return valid;
    }
    g_autoptr(Scenario) scenario = scenario_load(path, overrides, error);
    if (scenario != NULL) {
        counts->scenarios++;
        counts->cases += scenario->case_count;
        return true;
    }
    if (!cases_is_policy_file(path))
        return false;
    g_clear_error(error);
    g_autofree char *text = input_read(path, error);
    g_autoptr(Overrides) policy = overrides_new();
    if (text == NULL || !overrides_add_policy_text(policy, text, path, error))
        return false;
    counts->policies++;
    return true;
}

static void print_json(Counts counts, const Session *session) {
    g_autoptr(GString) text = g_string_new(NULL);
    Json json = {.out = text};
    json_open_object(&json, NULL);
    json_boolean(&json, "valid", session->status == STATUS_OK);
    json_integer(&json, "scenarios", counts.scenarios);
    json_integer(&json, "cases", (int64_t)counts.cases);
    json_integer(&json, "policies", counts.policies);
    json_strings(&json, "errors", session->bad_files);
    json_close_object(&json);
    fputs(text->str, stdout);
}

static void print_totals(Counts counts, guint invalid) {
    printf("%u valid scenario%s with %zu case%s", counts.scenarios, plural(counts.scenarios),
           counts.cases, plural(counts.cases));
    if (counts.policies > 0)
        printf(", %u valid policy file%s", counts.policies, plural(counts.policies));
    if (invalid > 0)
        printf(", %u invalid file%s", invalid, plural(invalid));
    putchar('\n');
}

static Status validate(const Options *options, GError **error) {
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL)
        return STATUS_BAD_INPUT;
    g_auto(Session) session = session_new(options);
    g_autoptr(GPtrArray) paths = cases_find_files_and_scripts(&session);
    Counts counts = {0};
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GError) problem = NULL;
        if (validate_file(path, overrides, &counts, &problem))
            ci_report_add(session.ci, (CiCase){.path = path, .name = path, .result = CI_PASSED});
        else
            session_add_bad_file(&session, path, problem);
    }
    if (options->json)
        print_json(counts, &session);
    else if (paths->len > 0)
        print_totals(counts, session.bad_files->len);
    session_publish(&session, error);
    return session.status;
}

const Command validate_command = {
    .name = "validate",
    .arguments = "PATH...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Check scenarios, policy files and scripts without running them",
    .description = "Each bad file gets its line, its column, the cause and a likely fix.",
    .examples = "scalerace validate scenarios/\n"
                "scalerace validate my.yaml --policy my-policy.yaml\n",
    .shared = OPTION_POLICY | OPTION_JSON,
    .run = validate,
};
