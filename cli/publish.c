#include "cli/publish.h"

#include <stdio.h>
#include <string.h>

#include "reports/output.h"

bool publish_prepare(const Options *options, Results **results, GError **error) {
    if (options->db != NULL) {
        *results = results_open(options->db, RESULTS_WRITE, error);
        if (*results == NULL ||
            !results_start(*results, options->command->name, options->command_line, error))
            return false;
    }
    return options->junit == NULL || output_check(options->junit, error);
}

void publish_bad_file(CiReport *report, const char *path, const GError *error) {
    complain(error);
    g_autofree char *place = g_strconcat(path, ":", NULL);
    int line = g_str_has_prefix(error->message, place)
                   ? (int)g_ascii_strtoll(error->message + strlen(place), NULL, 10)
                   : 0;
    ci_report_add(report, (CiCase){.path = path,
                                   .line = line,
                                   .name = path,
                                   .result = CI_ERROR,
                                   .message = error->message});
}

static bool publish_to_github(const CiReport *report, GError **error) {
    // The runner reads commands from both streams, and standard output may be JSON.
    g_autofree char *annotations = ci_report_annotations(report);
    fflush(stdout);
    fputs(annotations, stderr);

    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    g_autofree char *summary = ci_report_summary(report);
    return path == NULL || *path == '\0' || output_append(path, summary, strlen(summary), error);
}

bool publish_to_ci(const Options *options, const CiReport *report, GError **error) {
    if (options->junit != NULL) {
        g_autofree char *junit = ci_report_junit(report);
        if (!output_write(options->junit, junit, -1, error))
            return false;
    }
    return g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") != 0 || publish_to_github(report, error);
}
