// `scalerace merge`: joining results databases.
#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/store/store.h"

static void append_findings(GString *out, const GArray *findings) {
    if (findings->len > 0)
        g_string_append(out, "\nThe findings of all searches, by cause:\n");
    for (guint i = 0; i < findings->len; i++) {
        const JoinedFinding *finding = &g_array_index(findings, JoinedFinding, i);
        g_autofree char *title = case_title(finding->scenario, finding->case_name);
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}  {}  {}\n", title, finding->profiles,
                    finding->cause);
        g_string_append_printf(
            out, "    in %" PRId64 " of %" PRId64 " schedules; stored as run %" PRId64 "\n",
            finding->runs, finding->searched, finding->run_id);
    }
}

static void write_json(Json *json, int64_t added, const GArray *findings) {
    json_open_object(json, NULL);
    json_integer(json, "runs_added", added);
    json_open_array(json, "findings");
    for (guint i = 0; i < findings->len; i++) {
        const JoinedFinding *finding = &g_array_index(findings, JoinedFinding, i);
        json_open_object(json, NULL);
        json_string(json, "scenario", finding->scenario);
        json_string(json, "case", finding->case_name);
        json_string(json, "profiles", finding->profiles);
        json_string(json, "check", finding->check);
        json_string(json, "cause", finding->cause);
        json_integer(json, "runs", finding->runs);
        json_integer(json, "searched", finding->searched);
        json_integer(json, "run_id", finding->run_id);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static Status merge(const Options *options, GError **error) {
    g_autoptr(Results) results = results_open(options->db, RESULTS_WRITE, error);
    if (results == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(GString) text = g_string_new(NULL);
    Status status = STATUS_OK;
    int64_t total = 0;
    for (char **path = options->arguments; *path != NULL; path++) {
        g_autoptr(GError) problem = NULL;
        int64_t added = 0;
        if (!results_merge(results, *path, &added, &problem)) {
            status_raise(&status, complain(problem));
            continue;
        }
        total += added;
        escape_append(text, ESCAPE_TERMINAL, *path);
        g_string_append_printf(text, ": %" PRId64 " new run%s\n", added, plural((uint64_t)added));
    }
    g_autoptr(GArray) findings = results_joined_findings(results, error);
    if (findings == NULL)
        return STATUS_BAD_INPUT;
    if (options->json)
        write_json(&(Json){.out = g_string_truncate(text, 0)}, total, findings);
    else
        append_findings(text, findings);
    fputs(text->str, stdout);
    return status;
}

const Command merge_command = {
    .name = "merge",
    .arguments = "DATABASE...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Join results databases",
    .description = "Adds to --db whatever it lacks of the others, such as the shards of a search.\n"
                   "Merging the same results again adds nothing. It ends with the joined findings.",
    .examples = "scalerace merge shard-*.db --db all.db\n",
    .shared = OPTION_DB | OPTION_JSON,
    .run = merge,
};
