#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "reports/escape.h"
#include "reports/json.h"
#include "reports/store.h"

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
            Status own = complain(problem);
            status = MAX(status, own);
            continue;
        }
        total += added;
        escape_append(text, ESCAPE_TERMINAL, *path);
        g_string_append_printf(text, ": %" PRId64 " new run%s\n", added, added == 1 ? "" : "s");
    }
    if (options->json) {
        Json json = {.out = g_string_truncate(text, 0)};
        json_open_object(&json, NULL);
        json_integer(&json, "runs_added", total);
        json_close_object(&json);
    }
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
                   "Merging the same results again adds nothing.",
    .examples = "scalerace merge shard-*.db --db all.db\n",
    .shared = OPTION_DB | OPTION_JSON,
    .run = merge,
};
