// `scalerace play`: a scenario's steps and faults, done to real controllers in a test cluster.
#include "reports/play.h"
#include "cli/cases.h"
#include "lang/yaml/syntax.h"
#include "reports/format/escape.h"

static struct {
    char *context, *target_context, *namespace, *hook, *kubeconfigs, *wait;
    char **pools, **classes;
    int repeat;
    gboolean dry_run, as_written;
} given = {.repeat = 1};

static void venue_clear(Venue *venue) {
    g_strfreev(venue->pools);
    g_strfreev(venue->classes);
    g_strfreev(venue->hook);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Venue, venue_clear)

static bool read_pools(Venue *venue, const ClusterSpec *spec, GError **error) {
    venue->pools = g_new0(char *, spec->pool_count + 1);
    for (uint32_t i = 0; i < spec->pool_count; i++)
        venue->pools[i] = g_strdup(spec->pools[i].name);
    for (char **pair = given.pools; pair != NULL && *pair != NULL; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        guint count = g_strv_length(parts), i = 0;
        while (count == 2 && i < spec->pool_count && !g_str_equal(spec->pools[i].name, parts[0]))
            i++;
        if (count == 0 || i == spec->pool_count || (count == 1 && spec->pool_count > 1) ||
            *parts[count - 1] == '\0')
            return fail_input(error,
                              "--pool takes one of the scenario's pools, as in %s=NAME, not '%s'",
                              spec->pools[0].name, *pair);
        g_free(venue->pools[i]);
        venue->pools[i] = g_strdup(parts[count - 1]);
    }
    return true;
}

// kubectl takes an empty context for the current one.
static bool read_venue(Venue *venue, const ClusterSpec *spec, GError **error) {
    *venue = (Venue){
        {given.context, given.target_context != NULL ? given.target_context : given.context},
        .namespace = given.namespace};
    if (given.context == NULL || *given.context == '\0' || *venue->contexts[CLUSTER_TARGET] == '\0')
        return fail_input(
            error, "play never uses the current context; name a test cluster's with --context");
    if (given.hook != NULL && !g_shell_parse_argv(given.hook, NULL, &venue->hook, NULL))
        return fail_input(error, "--hook takes a command, not '%s'", given.hook);
    g_autofree char *program = venue->hook != NULL ? g_find_program_in_path(venue->hook[0]) : NULL;
    if (venue->hook != NULL && program == NULL && !given.dry_run)
        return fail_input(error, "the hook '%s' is no program that can be run", venue->hook[0]);
    if (given.classes != NULL) {
        g_autoptr(GStrvBuilder) classes = g_strv_builder_new();
        g_strv_builder_add(classes, PRESENT_CLASS);
        g_strv_builder_addv(classes, (const char **)given.classes);
        venue->classes = g_strv_builder_end(classes);
    }
    return read_pools(venue, spec, error);
}

static void say(const char *text) {
    g_autofree char *escaped = escape_text(ESCAPE_TERMINAL_LINES, text);
    fprintf(stderr, "%s\n", escaped);
}

static void flush(GString *text) {
    fputs(text->str, stdout);
    fflush(stdout);
    g_string_truncate(text, 0);
}

static Status status_of(const Round *round) {
    return round->verdict == NOT_REACHED         ? STATUS_ENVIRONMENT
           : round->observation->history->passed ? STATUS_OK
                                                 : STATUS_VIOLATED;
}

// `json` is NULL for text. The simulated run follows the history, which is how a picture finds it.
static Status play_rounds(Session *session, Playground *playground, const Rehearsal *rehearsal,
                          Json *json, GError **error) {
    g_autoptr(GString) text = g_string_new("");
    int verdicts[PLAY_VERDICT_COUNT] = {0};
    Status status = STATUS_OK;
    if (json != NULL)
        json_open_array(json, "rounds");
    for (int i = 0; i < given.repeat && *error == NULL; i++) {
        g_autoptr(Round) round = play_round(playground, rehearsal, error);
        if (round == NULL)
            break;
        if (session->results != NULL &&
            results_save(session->results, round->observation->history, error))
            results_save(session->results, round->simulated, error);
        verdicts[round->verdict]++;
        status_raise(&status, status_of(round));
        if (json != NULL)
            round_write_json(json, round);
        else
            round_append_text(text, round, palette_for(stdout));
        flush(text);
    }
    if (json != NULL) {
        json_close_array(json);
        json_integer(json, "confirmed", verdicts[CONFIRMED]);
    } else if (given.repeat > 1) {
        play_append_rate(text, verdicts);
    }
    flush(text);
    return verdicts[CONFIRMED] > 0 ? STATUS_VIOLATED : status;
}

static Status play(const Options *options, const Case *c, const Rehearsal *rehearsal,
                   Duration patience, GString *text, Json *json, GError **error) {
    g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder =
        g_canonicalize_filename(given.kubeconfigs != NULL ? given.kubeconfigs : ".", NULL);
    g_auto(Session) session = session_new(options);
    Playground *playground = playground_open(
        rehearsal->venue, &c->spec,
        &(PlaygroundSettings){given.pools == NULL, folder, patience, say, changed}, error);
    Status status = playground != NULL && session_open_outputs(&session, error)
                        ? play_rounds(&session, playground, rehearsal, json, error)
                        : STATUS_BAD_INPUT;
    g_clear_pointer(&playground, playground_close);
    if (json != NULL)
        json_strings(json, "changed", changed);
    else
        play_append_changes(text, changed);
    return status;
}

static Status run(const Options *options, GError **error) {
    Duration patience = 30 * MINUTE;
    if (given.repeat < 1)
        fail_input(error, "--repeat takes a number from 1 on");
    else if (given.wait != NULL && (parse_duration(given.wait, &patience) != NULL || patience <= 0))
        fail_input(error, "--wait takes a duration such as 10m, not '%s'", given.wait);
    g_autoptr(Scenario) scenario = *error == NULL ? cases_load_one(options, error) : NULL;
    const Case *c = scenario != NULL ? cases_select_one(options, scenario, error) : NULL;
    g_auto(Venue) venue = {0};
    if (c == NULL || !read_venue(&venue, &c->spec, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    g_autoptr(Scenario) unfixed = scenario_parse(scenario->text, scenario->path, NULL, NULL);
    g_autoptr(Rehearsal) rehearsal =
        rehearse(c, unfixed != NULL ? scenario_find_case(unfixed, c->name) : NULL, overrides,
                 &venue, !given.as_written, error);
    if (rehearsal == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(GString) text = g_string_new("");
    Json json = {.out = text};
    if (options->json) {
        json_open_object(&json, NULL);
        rehearsal_write_json(&json, rehearsal, given.dry_run);
    } else {
        rehearsal_append_text(text, rehearsal);
        if (given.dry_run)
            rehearsal_append_commands(text, rehearsal);
        flush(text);
    }
    Status status = given.dry_run ? STATUS_OK
                                  : play(options, c, rehearsal, patience, text,
                                         options->json ? &json : NULL, error);
    if (options->json)
        json_close_object(&json);
    flush(text);
    return status;
}

static const GOptionEntry own_options[] = {
    {"context", 0, 0, G_OPTION_ARG_FILENAME, &given.context,
     "kubectl's context of the test cluster; required", "NAME"},
    {"target-context", 0, 0, G_OPTION_ARG_FILENAME, &given.target_context,
     "That of the nodes, if they are in another cluster", "NAME"},
    {"namespace", 'n', 0, G_OPTION_ARG_FILENAME, &given.namespace,
     "Of MCM's objects; by default the context's", "NAME"},
    {"pool", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.pools,
     "The MachineDeployment for a pool; may be repeated", "POOL=NAME"},
    {"class", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.classes,
     "A MachineClass for a rollout to change to; may be repeated", "NAME"},
    {"hook", 0, 0, G_OPTION_ARG_FILENAME, &given.hook,
     "Does the steps that kubectl cannot, such as fail-node", "COMMAND"},
    {"kubeconfigs", 0, 0, G_OPTION_ARG_FILENAME, &given.kubeconfigs,
     "Where to write the controllers'; by default here", "FOLDER"},
    {"wait", 0, 0, G_OPTION_ARG_FILENAME, &given.wait,
     "For the controllers and the pool to be ready; by default 30m", "DURATION"},
    {"repeat", 0, 0, G_OPTION_ARG_INT, &given.repeat, "Play this many rounds, for a rate", "N"},
    {"as-written", 0, 0, G_OPTION_ARG_NONE, &given.as_written,
     "Move no time to widen the finding's window", NULL},
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &given.dry_run, "Print every command, and run none", NULL},
    {0},
};

const Command play_command = {
    .name = "play",
    .arguments = "FILE",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Confirm a finding on the real controllers, in a test cluster",
    .description =
        "Does a case's steps through kubectl, and its faults through a proxy in front of\n"
        "the unmodified MCM. It resizes the pool and deletes its machines, so the\n"
        "MachineDeployment must be labelled scalerace.dev/playground=true. The exit status\n"
        "is 1 if the finding is confirmed, 0 if all holds, and 3 if it is not reached.",
    .examples = "scalerace play race.yaml --case before --context test --dry-run\n"
                "scalerace play race.yaml --case before --context test --repeat 5\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_DB | OPTION_NO_DB | OPTION_JSON,
    .options = own_options,
    .run = run,
};
