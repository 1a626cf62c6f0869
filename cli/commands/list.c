// `scalerace list`: the tables that declare the language and the model.
#include <string.h>

#include "cli/options.h"
#include "model/policy/policy.h"
#include "reports/topics.h"

static struct {
    gboolean markdown;
    char *component;
} given;

// Drops the rows of other components, where a listing has such a column.
static void keep_component(Listing *listing) {
    if (given.component == NULL || strcmp(listing->headings[1], "component") != 0)
        return;
    for (guint i = listing->rows->len; i-- > 0;)
        if (strcmp(((char **)listing->rows->pdata[i])[1], given.component) != 0)
            g_ptr_array_remove_index(listing->rows, i);
}

static bool check_usage(const Options *options, GError **error) {
    if (options->json && given.markdown)
        return fail_input(error, "--json and --markdown exclude each other");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Topic *topic = topics; topic->name != NULL; topic++)
        g_ptr_array_add(names, (gpointer)topic->name);
    return option_word("topic", options->arguments[0], (const char *const *)names->pdata,
                       names->len, NULL, error) &&
           option_word("component", given.component, component_names, COMPONENT_COUNT, NULL, error);
}

static Status list(const Options *options, GError **error) {
    if (!check_usage(options, error))
        return STATUS_BAD_INPUT;
    const char *wanted = options->arguments[0];
    g_autoptr(GString) out = g_string_new(NULL);
    Json json = {.out = out};
    if (options->json)
        json_open_object(&json, NULL);
    for (const Topic *topic = topics; topic->name != NULL; topic++) {
        if (wanted != NULL && strcmp(wanted, topic->name) != 0)
            continue;
        g_autoptr(Listing) listing = topic->list();
        keep_component(listing);
        if (wanted == NULL && !options->json)
            g_string_append_printf(out, "%s## %s\n\n", topic > topics ? "\n" : "", topic->name);
        if (options->json)
            listing_write_json(&json, topic->name, listing);
        else if (given.markdown)
            listing_append_markdown(out, listing);
        else
            listing_append_text(out, listing, palette_for(stdout));
    }
    if (options->json)
        json_close_object(&json);
    fputs(out->str, stdout);
    return STATUS_OK;
}

static const GOptionEntry own_options[] = {
    {"component", 0, 0, G_OPTION_ARG_FILENAME, &given.component,
     "Only those of mcm, mco or autoscaler", "NAME"},
    {"markdown", 0, 0, G_OPTION_ARG_NONE, &given.markdown, "Print Markdown tables", NULL},
    {0},
};

const Command list_command = {
    .name = "list",
    .arguments = "[TOPIC]",
    .most_arguments = 1,
    .summary = "Show the words that scenarios and policies may use",
    .description = "TOPIC is policies, switches, flags, decisions, hooks, script-api, checks,\n"
                   "actions, fields, keys, metadata (labels and annotations), measures or\n"
                   "database. Without it, all are shown.",
    .examples = "scalerace list checks\n"
                "scalerace list switches --component mcm --markdown\n",
    .shared = OPTION_JSON,
    .options = own_options,
    .run = list,
};
