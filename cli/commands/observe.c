// `scalerace observe`: from what a real cluster left behind to a verdict and a scenario.
#include <inttypes.h>

#include "analysis/search/explore.h"
#include "analysis/search/finding.h"
#include "cli/cases.h"
#include "cli/files.h"
#include "lang/schedule.h"
#include "reports/format/clock.h"
#include "reports/format/escape.h"
#include "reports/observation.h"
#include "reports/output.h"
#include "reports/verdict.h"

static struct {
    char *output, *from, *to, *pool;
    char **checks;
    gboolean verbose;
} given;

typedef struct {
    FileReader files;
    Capture *capture;
} Collector;

static bool read_source(FileReader *files, FILE *file, const char *name, GError **error) {
    return capture_read(CONTAINER_OF(files, Collector, files)->capture, file, name, error);
}

static void pass_over(FileReader *files, const GError *why) {
    g_ptr_array_add(CONTAINER_OF(files, Collector, files)->capture->notes,
                    g_strconcat("passed over ", why->message, NULL));
}

// NAME=LIMIT, each perhaps several with commas between.
static bool read_checks(Doc *checks, GError **error) {
    g_autofree char *all = given.checks != NULL ? g_strjoinv(",", given.checks) : g_strdup("");
    g_auto(GStrv) settings = g_strsplit(all, ",", -1);
    for (char **setting = settings; *setting != NULL; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        if (g_strv_length(parts) != 2)
            return fail_input(error, "--checks takes NAME=LIMIT or NAME=off, not '%s'", *setting);
        Doc *value = doc_set(checks, parts[0], doc_new_text(parts[1]));
        value->place = value->key_place = (Place){.file = "--checks"};
    }
    return true;
}

static Observation *observe_files(const Options *options, const Overrides *overrides,
                                  GError **error) {
    g_autoptr(Capture) capture = capture_new();
    g_autoptr(Doc) checks = doc_new(DOC_MAP);
    g_autofree char *path = g_canonicalize_filename(options->arguments[0], NULL),
                    *name = g_filename_display_basename(path);
    Collector collector = {{read_source, pass_over}, capture};
    if (!read_checks(checks, error) ||
        !files_read(&collector.files, options->arguments, FILES_OF_ANY_NAME, error))
        return NULL;
    return observe(capture,
                   &(ObserveSettings){.name = name,
                                      .path = options->arguments[0],
                                      .from = given.from,
                                      .to = given.to,
                                      .parse_time = clock_parse,
                                      .pool = given.pool,
                                      .checks = checks->count > 0 ? checks : NULL,
                                      .overrides = overrides},
                   error);
}

// A race that no pause brings about may yet be among the schedules.
static void search_schedules(Retelling *retelling, const Observation *observation, unsigned jobs) {
    enum { MOST_RUNS = 20000, EVENTS_TO_SPEND = 30000000 };
    g_autoptr(Scenario) scenario =
        scenario_from_document(retelling->scenario, given.output, observation->overrides, NULL);
    g_autoptr(Runner) runner = runner_new();
    ExplorePlan plan = {
        .search = {.runs =
                       MIN(MOST_RUNS, 1 + EVENTS_TO_SPEND / (retelling->run->events_simulated + 1)),
                   .jobs = jobs}};
    g_autoptr(Exploration) found = explore_case(runner, &scenario->cases[0], &plan, NULL);
    for (guint i = 0; found != NULL && i < found->findings->len; i++) {
        const Finding *finding = found->findings->pdata[i];
        if (!record_violates(observation->history, finding->info.check))
            continue;
        g_autoptr(Doc) edited = doc_copy(scenario->cases[0].document);
        doc_set(edited, "schedule",
                schedule_to_document(&scenario->cases[0],
                                     &g_array_index(finding->routes, Route, 0).schedule));
        retelling_consider(retelling, observation, edited);
    }
}

static Retelling *write_scenario(const Options *options, const Observation *observation,
                                 GError **error) {
    g_autoptr(Retelling) retelling = retell(observation, error);
    if (retelling != NULL && retelling->agreement.other_verdicts > 0 &&
        !observation->history->passed)
        search_schedules(retelling, observation, options->jobs);
    g_autofree char *text =
        retelling != NULL ? retelling_finish(retelling, observation, given.output, error) : NULL;
    return text != NULL && output_write(given.output, text, -1, error) ? g_steal_pointer(&retelling)
                                                                       : NULL;
}

static void append_plot_command(GString *out, const Options *options, const RunRecord *history) {
    g_autofree char *database = escape_shell_word(options->db);
    g_string_append_printf(out, "\nFor a picture: scalerace plot --run %" PRId64, history->id);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, " --db {}\n", database);
}

static void print(const Options *options, const Observation *observation,
                  const Retelling *retelling) {
    g_autoptr(GString) text = g_string_new(NULL);
    Json json = {.out = text};
    if (options->json) {
        json_open_object(&json, NULL);
        json_open_array(&json, "cases");
        verdict_write_json(&json, observation->history, (Detail){.changes = given.verbose});
        json_close_array(&json);
        if (retelling != NULL)
            retelling_write_json(&json, "scenario", retelling);
        json_integer(&json, "origin_ms", observation->history->origin);
        json_strings(&json, "notes", observation->notes);
        json_boolean(&json, "passed", observation->history->passed);
        json_close_object(&json);
    } else {
        observation_append_text(text, observation, given.verbose, palette_for(stdout));
        if (retelling != NULL)
            retelling_append_text(text, retelling, observation->history, palette_for(stdout));
        if (observation->history->id != 0)
            append_plot_command(text, options, observation->history);
    }
    fputs(text->str, stdout);
}

static Status run(const Options *options, GError **error) {
    if (g_strcmp0(given.output, "-") == 0) {
        fail_input(error, "the verdict goes to standard output; name the scenario's file with -o");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL || (given.output != NULL && !output_check(given.output, error)))
        return STATUS_BAD_INPUT;
    g_autoptr(Observation) observation = observe_files(options, overrides, error);
    g_auto(Session) session = session_new(options);
    if (observation == NULL || !session_open_outputs(&session, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Retelling) retelling =
        given.output != NULL ? write_scenario(options, observation, error) : NULL;
    // The simulated run follows the history, which is how a picture finds it.
    if (session.results != NULL && *error == NULL &&
        results_save(session.results, observation->history, error) && retelling != NULL)
        results_save(session.results, retelling->run, error);
    print(options, observation, retelling);
    verdict_add_to_ci(session.ci, observation->history, 0);
    if (*error == NULL)
        session_publish(&session, error);
    return observation->history->passed ? STATUS_OK : STATUS_VIOLATED;
}

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output,
     "Write the scenario that tells the same story, and run it", "FILE"},
    {"checks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.checks,
     "Tune a check as `checks:` does; may be repeated", "NAME=LIMIT"},
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &given.from,
     "Start at this time: RFC 3339, HH:MM:SS in UTC, or a duration", "TIME"},
    {"to", 0, 0, G_OPTION_ARG_FILENAME, &given.to, "End at this time", "TIME"},
    {"pool", 0, 0, G_OPTION_ARG_FILENAME, &given.pool, "Only this pool, in all its zones", "NAME"},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &given.verbose, "Show every change", NULL},
    {0},
};

const Command observe_command = {
    .name = "observe",
    .arguments = "PATH...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Judge what a real cluster did, and turn it into a scenario",
    .description =
        "Reads kubectl's watch streams, API audit logs, dumps of the start and MCM's logs:\n"
        "files or folders, plain or gzipped, in any mix. The history is judged by the\n"
        "built-in checks, and stored as a run. A check that lacks evidence is unjudged.",
    .examples = "scalerace observe capture/ --checks no-stranded-cordon=5m -o incident.yaml\n"
                "scalerace observe audit.log.gz --from 08:30 --to 09:15 --pool worker\n",
    .shared = OPTION_POLICY | OPTION_JOBS | OPTION_DB | OPTION_NO_DB | OPTION_JSON | OPTION_JUNIT,
    .options = own_options,
    .run = run,
};
