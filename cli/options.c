#include "cli/options.h"

#include <inttypes.h>
#include <string.h>

#include "cli/files.h"
#include "lang/yaml/reader.h"
#include "reports/format/escape.h"
#include "reports/output.h"
#include "sim/cores.h"

enum { MAX_JOBS = 256 };

static struct {
    char *db, *case_name, *seed, *jobs, *junit;
    char **policies;
    gboolean no_db, json, help;
} given;

// Those with no bit belong to every command.
static const struct {
    unsigned bit;
    GOptionEntry entry;
} shared_options[] = {
    {OPTION_POLICY,
     {"policy", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.policies,
      "Override the scenario's policy; may be repeated", "KEY=VALUE|FILE"}},
    {OPTION_CASE,
     {"case", 0, 0, G_OPTION_ARG_FILENAME, &given.case_name, "Take only the case of this name",
      "NAME"}},
    {OPTION_SEED,
     {"seed", 0, 0, G_OPTION_ARG_FILENAME, &given.seed, "Seed whatever is random", "N"}},
    {OPTION_JOBS,
     {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &given.jobs, "Use N processes (default: one a core)",
      "N"}},
    {OPTION_DB,
     {"db", 0, 0, G_OPTION_ARG_FILENAME, &given.db, "The results database (default: scalerace.db)",
      "FILE"}},
    {OPTION_NO_DB, {"no-db", 0, 0, G_OPTION_ARG_NONE, &given.no_db, "Store nothing", NULL}},
    {OPTION_JSON, {"json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Print one JSON object", NULL}},
    {OPTION_JUNIT,
     {"junit", 0, 0, G_OPTION_ARG_FILENAME, &given.junit, "Also write the results as JUnit XML",
      "FILE"}},
    {0, {"help", 'h', 0, G_OPTION_ARG_NONE, &given.help, "Show this help", NULL}},
};

static GArray *entries_of(const Command *command, unsigned shared) {
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *own = command->options; own != NULL && own->long_name != NULL; own++)
        g_array_append_vals(entries, own, 1);
    for (size_t i = 0; i < COUNT_OF(shared_options); i++)
        if ((shared_options[i].bit & ~shared) == 0)
            g_array_append_vals(entries, &shared_options[i].entry, 1);
    return entries;
}

GArray *options_of(const Command *command) {
    return entries_of(command, command->shared);
}

// So that a script can give every command the same options, each takes those that change nothing
// for it. Only a command that cannot do without its database refuses --no-db.
static unsigned accepted_by(const Command *command) {
    unsigned storage = (command->shared & OPTION_DB) != 0 ? 0 : OPTION_DB | OPTION_NO_DB;
    return command->shared | storage | OPTION_SEED | OPTION_JOBS;
}

bool option_number(const char *option, const char *text, uint64_t least, uint64_t most,
                   uint64_t *value, GError **error) {
    guint64 number;
    if (text == NULL)
        return true;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return fail_input(error,
                          "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                          option, least, most, text);
    *value = number;
    return true;
}

static char *quote_command_line(char **argv) {
    GString *line = g_string_new("scalerace");
    for (; *argv != NULL; argv++) {
        g_autofree char *word = escape_shell_word(*argv);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, FALSE);
}

bool option_word(const char *what, const char *word, const char *const *known, size_t count,
                 size_t *index, GError **error) {
    if (word == NULL)
        return true;
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(known[i], word) == 0) {
            if (index != NULL)
                *index = i;
            return true;
        }
        g_string_append_printf(words, "%s%s", i > 0 ? "|" : "", known[i]);
    }
    Reader reader = {0};
    reader_fail_unknown(&reader, (Place){0}, what, word, words->str);
    g_autoptr(GError) unknown = reader.error;
    return fail_input(error, "%s", unknown->message);
}

static bool refuse_unknown_option(const GArray *entries, const char *word, GError **error) {
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(known,
                        g_strconcat("--", g_array_index(entries, GOptionEntry, i).long_name, NULL));
    return option_word("option", name, (const char *const *)known->pdata, known->len, NULL,
                       error) &&
           fail_input(error, "%s takes no value", name);
}

// GOption leaves the arguments, the options that it does not know, and a `--` if it matters.
static bool take_arguments(Options *options, const GArray *entries, char **left, GError **error) {
    GPtrArray *arguments = g_ptr_array_new();
    const char *unknown = NULL;
    bool literal = false;
    for (; *left != NULL && unknown == NULL; left++) {
        if (literal || (*left)[0] != '-' || (*left)[1] == '\0')
            g_ptr_array_add(arguments, g_strdup(*left));
        else if (strcmp(*left, "--") == 0)
            literal = true;
        else
            unknown = *left;
    }
    options->argument_count = arguments->len;
    g_ptr_array_add(arguments, NULL);
    options->arguments = (char **)g_ptr_array_free(arguments, FALSE);

    const Command *command = options->command;
    if (unknown != NULL)
        return refuse_unknown_option(entries, unknown, error);
    if (options->argument_count < command->least_arguments)
        return fail_input(error, "%s needs %s", command->name, command->arguments);
    if (options->argument_count > command->most_arguments)
        return fail_input(error, "\"%s\" is one argument too many",
                          options->arguments[command->most_arguments]);
    return true;
}

static bool take_shared_options(Options *options, GError **error) {
    static char *none[] = {NULL};
    uint64_t jobs = (options->command->shared & OPTION_JOBS) != 0 ? cores_usable("/") : 1;
    jobs = MIN(jobs, MAX_JOBS);
    if (!option_number("--seed", given.seed, 0, INT64_MAX, &options->seed, error) ||
        !option_number("--jobs", given.jobs, 1, MAX_JOBS, &jobs, error))
        return false;
    if (given.no_db && given.db != NULL)
        return fail_input(error, "--db and --no-db exclude each other");
    if (!files_check_ending("--junit", given.junit, error))
        return false;
    options->db = given.no_db ? NULL : given.db != NULL ? given.db : "scalerace.db";
    options->policies = given.policies != NULL ? given.policies : none;
    options->case_name = given.case_name;
    options->has_seed = given.seed != NULL;
    options->jobs = (unsigned)jobs;
    options->json = given.json;
    options->junit = given.junit;
    for (char **policy = options->policies; *policy != NULL; policy++)
        output_protect(*policy);
    return true;
}

static bool is_short_option_with_value(const GArray *entries, const char *word) {
    if (word[0] != '-' || word[1] == '\0' || word[2] == '\0')
        return false;
    for (guint i = 0; i < entries->len; i++) {
        const GOptionEntry *entry = &g_array_index(entries, GOptionEntry, i);
        if (entry->short_name == word[1])
            return entry->arg != G_OPTION_ARG_NONE;
    }
    return false;
}

// GOption takes `-j 4`, but not `-j4`.
static char **detach_values(const GArray *entries, char **argv) {
    GPtrArray *words = g_ptr_array_new();
    for (bool literal = false; *argv != NULL; argv++) {
        literal = literal || strcmp(*argv, "--") == 0;
        bool attached = !literal && is_short_option_with_value(entries, *argv);
        if (attached)
            g_ptr_array_add(words, g_strndup(*argv, 2));
        g_ptr_array_add(words, g_strdup(attached ? *argv + 2 : *argv));
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

const Options *options_parse(const Command *command, char **argv, GError **error) {
    static Options options;
    options = (Options){.command = command, .command_line = quote_command_line(argv)};

    g_autoptr(GArray) entries = entries_of(command, accepted_by(command));
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, &g_array_index(entries, GOptionEntry, 0), NULL);
    g_auto(GStrv) words = detach_values(entries, argv);
    if (!g_option_context_parse_strv(context, &words, error))
        return NULL;
    options.help = given.help;
    if (options.help)
        return &options;
    return take_arguments(&options, entries, words + 1, error) &&
                   take_shared_options(&options, error)
               ? &options
               : NULL;
}
