#include "cli/session.h"

#include <stdio.h>
#include <string.h>

#include "reports/format/wording.h"
#include "reports/output.h"
#include "reports/store/layout.h"

Session session_new(const Options *options) {
    g_autofree char *title = g_strconcat("scalerace ", options->command->name, NULL);
    return (Session){.options = options,
                     .ci = ci_report_new(title),
                     .unsaved = g_array_new(FALSE, FALSE, sizeof(BadFile)),
                     .bad_files = g_ptr_array_new_with_free_func(g_free)};
}

void session_clear(Session *session) {
    g_clear_pointer(&session->results, results_close);
    ci_report_free(session->ci);
    g_ptr_array_unref(session->bad_files);
    g_array_unref(session->unsaved);
}

bool session_open_outputs(Session *session, GError **error) {
    const Options *options = session->options;
    if (options->db != NULL) {
        session->results = results_open(options->db, RESULTS_WRITE, error);
        if (session->results == NULL ||
            !results_start(session->results, options->command->name, options->command_line, error))
            return false;
    }
    return options->junit == NULL || output_check(options->junit, error);
}

void session_add_bad_file(Session *session, const char *path, const GError *error) {
    complain(error);
    status_raise(&session->status, STATUS_BAD_INPUT);
    char *message = g_strdup(error->message);
    g_ptr_array_add(session->bad_files, message);
    g_autofree char *place = g_strconcat(path, ":", NULL);
    int line = g_str_has_prefix(error->message, place)
                   ? (int)g_ascii_strtoll(error->message + strlen(place), NULL, 10)
                   : 0;
    BadFile file = {g_intern_string(path), line, message};
    g_array_append_val(session->unsaved, file);
    ci_report_add(session->ci, (CiCase){.path = path,
                                        .line = line,
                                        .name = path,
                                        .result = CI_ERROR,
                                        .message = error->message});
}

void session_append_bad_files(GString *out, const Session *session) {
    guint count = session->bad_files->len;
    if (count > 0)
        g_string_append_printf(out, ", %u file%s not loaded", count, plural(count));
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

bool session_publish(const Session *session, GError **error) {
    for (guint i = 0; session->results != NULL && i < session->unsaved->len; i++)
        if (!results_append(session->results, &bad_file_layout,
                            &g_array_index(session->unsaved, BadFile, i), NULL, error))
            return false;
    if (session->options->junit != NULL) {
        g_autofree char *junit = ci_report_junit(session->ci);
        if (!output_write(session->options->junit, junit, -1, error))
            return false;
    }
    return g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") != 0 ||
           publish_to_github(session->ci, error);
}
