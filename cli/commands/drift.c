// `scalerace drift`: which modelled functions a Go checkout has changed.
#include <stdio.h>
#include <string.h>

#include "cli/cases.h"
#include "lang/library.h"
#include "reports/drift.h"

static struct { char *base; } given;

static void try_library(Drift *drift, Runner *runner) {
    for (const LibraryFile *file = library_files; file->path != NULL; file++) {
        g_autofree char *path = g_strconcat(LIBRARY_PREFIX, file->path, NULL);
        g_autoptr(Scenario) scenario =
            g_str_has_suffix(path, ".yaml")
                ? scenario_parse((const char *)file->text, path, NULL, NULL)
                : NULL;
        if (scenario != NULL)
            drift_try_scenario(drift, runner, scenario, file->path);
    }
}

static Status try_files(Drift *drift, Runner *runner, const Options *options) {
    Options rest = *options;
    rest.arguments++;
    g_auto(Session) session = session_new(&rest);
    g_autoptr(GPtrArray) paths = cases_find_files(&session);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(Scenario) scenario = cases_load(&session, paths->pdata[i], NULL);
        if (scenario != NULL)
            drift_try_scenario(drift, runner, scenario, paths->pdata[i]);
    }
    return session.status;
}

static Status drift(const Options *options, GError **error) {
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    g_autoptr(Scenario) sample =
        overrides != NULL ? scenario_parse("{duration: 1s, pools: [{name: a, replicas: 1}]}",
                                           "--policy", overrides, error)
                          : NULL;
    g_autoptr(Drift) found =
        sample != NULL ? drift_new(options->arguments[0], given.base, &sample->cases->policy, error)
                       : NULL;
    if (found == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(Runner) runner = runner_new();
    Status status = found->modelled->len > 0 ? STATUS_VIOLATED : STATUS_OK;
    if (options->argument_count > 1)
        status_raise(&status, try_files(found, runner, options));
    else if (found->modelled->len > 0)
        try_library(found, runner);
    g_autoptr(GString) text = g_string_new(NULL);
    (options->json ? drift_append_json : drift_append_text)(text, found);
    fputs(text->str, stdout);
    return status;
}

const Command drift_command = {
    .name = "drift",
    .arguments = "CHECKOUT [PATH...]",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Say which modelled functions a Go checkout has changed",
    .description =
        "It asks git which functions differ between the base and the work tree, and names\n"
        "the scenarios that reach the modelled ones: those under PATH, or else the\n"
        "built-in library's. The exit status is 1 if a modelled function has changed.",
    .examples = "scalerace drift ../machine-controller-manager\n"
                "scalerace drift ../machine-controller-manager --base origin/master races/\n",
    .shared = OPTION_POLICY | OPTION_JSON,
    .options =
        (const GOptionEntry[]){
            {"base", 0, 0, G_OPTION_ARG_FILENAME, &given.base,
             "The commit to start from, or A..B; by default that of the policy's profile", "REV"},
            {0}},
    .run = drift,
};
