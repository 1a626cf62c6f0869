// `scalerace plot`: choosing one or two runs, and drawing them.
#include <stdio.h>
#include <string.h>

#include "analysis/search/benign.h"
#include "cli/cases.h"
#include "cli/files.h"
#include "cli/options.h"
#include "cli/traced_run.h"
#include "reports/format/clock.h"
#include "reports/format/escape.h"
#include "reports/output.h"
#include "reports/plot/picture.h"
#include "reports/store/store.h"

static struct {
    char *output, *with, *window, *lanes, *script;
    char *title, *size, *panels, *group, *from, *to, *pool;
    char **run_ids;
    bool keep_script;
} given;

static bool load_stored(const Options *options, GPtrArray *records, GError **error) {
    const bool alone = g_strcmp0(given.with, "none") == 0;
    if (options->argument_count > 0 || (given.with != NULL && !alone) ||
        options->case_name != NULL || options->policies[0] != NULL || options->has_seed)
        return fail_input(error, "--run draws a run as it was stored, so it takes no scenario, "
                                 "--case, --with, --policy or --seed");
    if (g_strv_length(given.run_ids) > MAX_RUNS_IN_FIGURE)
        return fail_input(error, "a picture shows one run or two");
    if (options->db == NULL)
        return fail_input(error, "--run and --no-db exclude each other");
    g_autoptr(Results) results = results_open(options->db, RESULTS_READ, error);
    for (char **text = given.run_ids; results != NULL && *text != NULL; text++) {
        uint64_t id = 0;
        RunRecord *record = option_number("--run", *text, 1, INT64_MAX, &id, error)
                                ? results_load(results, (int64_t)id, KEEP_TRACE, error)
                                : NULL;
        if (record == NULL)
            return false;
        g_ptr_array_add(records, record);
    }
    if (results == NULL || records->len > 1 || !run_record_is_history(records->pdata[0]) || alone)
        return results != NULL;
    RunRecord *retelling = NULL;
    if (!results_load_retelling(results, records->pdata[0], &retelling, error))
        return false;
    if (retelling != NULL)
        g_ptr_array_add(records, retelling);
    return true;
}

static RunRecord *record_case(Runner *runner, const Options *options, const Case *c) {
    return runner_record_schedules(runner, &(RunPlan){.c = c, .seed = options->seed}, KEEP_CHANGES);
}

static bool violates_anything(Runner *runner, const Options *options, const Case *c) {
    return runner_try(runner, &(RunPlan){.c = c, .seed = options->seed})->violation_count > 0;
}

// The first case that is to the scenario's first as a fix is to its bug, or a bug to its fix.
static const Case *contrasting_case(Runner *runner, const Options *options,
                                    const Scenario *scenario) {
    const bool first = violates_anything(runner, options, scenario->cases);
    for (size_t i = 1; i < scenario->case_count; i++)
        if (violates_anything(runner, options, &scenario->cases[i]) != first)
            return &scenario->cases[i];
    return &scenario->cases[1];
}

// --with names a case or, failing that, a policy for the same case.
static RunRecord *record_other(Runner *runner, const Options *options, const Case *first,
                               GError **error) {
    const Case *named = scenario_find_case(first->scenario, given.with);
    if (named != NULL)
        return record_case(runner, options, named);
    if (strchr(given.with, '=') == NULL && !g_file_test(given.with, G_FILE_TEST_EXISTS)) {
        fail_input(error,
                   "--with takes a case of the scenario, KEY=VALUE or a policy file, and '%s' is "
                   "none of them",
                   given.with);
        return NULL;
    }
    output_protect(given.with);
    g_autoptr(Overrides) changed = cases_overrides(options, error);
    g_autoptr(Scenario) scenario =
        changed != NULL && overrides_add_policy(changed, given.with, error)
            ? scenario_load(first->scenario->path, changed, error)
            : NULL;
    return scenario != NULL
               ? record_case(runner, options, scenario_find_case(scenario, first->name))
               : NULL;
}

static bool run_scenario(Runner *runner, const Options *options, GPtrArray *records,
                         GError **error) {
    if (options->argument_count == 0)
        return fail_input(error, "plot needs a scenario, or --run and the id of a stored run");
    g_autoptr(Scenario) scenario = cases_load_one(options, error);
    if (scenario == NULL)
        return false;
    const Case *first = options->case_name != NULL
                            ? scenario_find_case(scenario, options->case_name)
                            : scenario->cases;
    g_ptr_array_add(records, record_case(runner, options, first));
    if (g_strcmp0(given.with, "none") == 0 && scenario_find_case(scenario, given.with) == NULL)
        return true;
    if (given.with != NULL) {
        g_ptr_array_add(records, record_other(runner, options, first, error));
        return records->pdata[1] != NULL;
    }
    if (options->case_name == NULL && scenario->case_count > 1)
        g_ptr_array_add(records,
                        record_case(runner, options, contrasting_case(runner, options, scenario)));
    if (options->case_name == NULL && scenario->case_count > MAX_RUNS_IN_FIGURE)
        fprintf(stderr, "drawing 2 of %zu cases; --case and --with choose others\n",
                scenario->case_count);
    return true;
}

static GStrv split_names(const char *list) {
    GStrv names = g_strsplit(list, ",", 0);
    for (GStrv name = names; *name != NULL; name++)
        g_strstrip(*name);
    return names;
}

static bool accept(const char *option, const char *value, const char *problem, GError **error) {
    return problem == NULL || fail_input(error, "--%s %s: %s", option, value, problem);
}

static bool take_time(const char *option, const char *text, Time origin, Time *time,
                      GError **error) {
    return text == NULL || (clock_parse(text, origin, time) && *time >= 0) ||
           accept(option, text,
                  origin != 0 ? "write a time in UTC, as in 14:05:30 or 2027-01-31T14:05:30Z, or "
                                "one from the start, as in 5m"
                              : "write a time from the start, as in 5m30s",
                  error);
}

// A history's window may be given by the wall clock.
static bool take_window(Time origin, Zoom *zoom, GError **error) {
    const char *problem = parse_zoom(given.window, zoom);
    g_auto(GStrv) ends = g_strsplit(given.window, "..", 2);
    if (problem == NULL || origin == 0 || g_strv_length(ends) != 2)
        return accept("window", given.window, problem, error);
    return take_time("window", ends[0], origin, &zoom->from, error) &&
           take_time("window", ends[1], origin, &zoom->to, error) &&
           accept("window", given.window,
                  zoom->from < zoom->to ? NULL : "it must end after it starts", error);
}

// Lays the options over the scenario's settings.
static bool take_settings(PlotSettings *settings, Time origin, GError **error) {
    settings->title = given.title != NULL ? given.title : settings->title;
    settings->pool = given.pool;
    g_auto(GStrv) panels = split_names(given.panels != NULL ? given.panels : "");
    settings->panels = given.panels != NULL ? 0 : settings->panels;
    for (GStrv panel = panels; *panel != NULL; panel++)
        if (!accept("panels", *panel, parse_panel(*panel, &settings->panels), error))
            return false;
    return (given.size == NULL ||
            accept("size", given.size, parse_plot_size(given.size, &settings->size), error)) &&
           (given.group == NULL ||
            accept("group", given.group, parse_grouping(given.group, &settings->grouping),
                   error)) &&
           take_time("from", given.from, origin, &settings->from, error) &&
           take_time("to", given.to, origin, &settings->to, error) &&
           (given.to == NULL ||
            accept("to", given.to,
                   settings->to > settings->from ? NULL : "the picture must end after it starts",
                   error));
}

static Canvas *draw(Runner *runner, const GPtrArray *records, GError **error) {
    const RunRecord *first = records->pdata[0], *last = records->pdata[records->len - 1];
    const Time origin = MAX(first->origin, last->origin);
    Zoom zoom;
    if (given.window != NULL && !take_window(origin, &zoom, error))
        return NULL;
    TracedRun traced[MAX_RUNS_IN_FIGURE] = {0};
    FigureRun runs[MAX_RUNS_IN_FIGURE] = {0};
    for (guint i = 0; i < records->len; i++) {
        traced[i] = traced_run(runner, records->pdata[i], most_telling_violation(records->pdata[i]),
                               given.window != NULL ? &zoom : NULL);
        runs[i] = (FigureRun){traced[i].record, traced[i].explanation};
        if (traced[i].no_trace != NULL)
            fprintf(stderr, "%s\n", traced[i].no_trace);
    }
    PlotSettings settings = traced[0].settings;
    g_auto(GStrv) lanes = given.lanes != NULL ? split_names(given.lanes) : NULL;
    if (lanes != NULL)
        settings.lanes = (const char *const *)lanes;
    Canvas *canvas = take_settings(&settings, origin, error) &&
                             figure_check(runs, records->len, &settings, error)
                         ? figure_new(runs, records->len, &settings)
                         : NULL;
    for (guint i = 0; i < records->len; i++)
        traced_run_clear(&traced[i]);
    return canvas;
}

static bool write_files(const Options *options, const char *path, Canvas *canvas, GError **error) {
    g_autofree char *beside = g_strdup_printf("%.*s.gp", (int)(strrchr(path, '.') - path), path);
    const char *script_path = given.script != NULL ? given.script : beside;
    if (strcmp(script_path, path) == 0)
        return fail_input(error, "the script and the picture cannot both be %s", path);
    if ((given.keep_script && !picture_write_script(script_path, path, canvas, error)) ||
        !picture_write(path, canvas, error))
        return false;
    if (options->json) {
        files_print_json((const char *[]){path, given.keep_script ? script_path : NULL, NULL});
        return true;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    ESCAPE_FILL(text, ESCAPE_TERMINAL, given.keep_script ? "wrote {} and {}\n" : "wrote {}\n", path,
                given.keep_script ? script_path : NULL);
    fputs(text->str, stdout);
    return true;
}

static bool scripts_ran(const GPtrArray *records, GError **error) {
    for (guint i = 0; i < records->len; i++)
        if (run_record_script_error(records->pdata[i]) != NULL)
            return fail_input(error, "%s", run_record_script_error(records->pdata[i]));
    return true;
}

static Status plot(const Options *options, GError **error) {
    const char *path = given.output != NULL ? given.output : "timeline.svg";
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)run_record_free);
    if (!picture_check(path, error) ||
        !(given.run_ids != NULL
              ? load_stored(options, records, error)
              : run_scenario(runner, options, records, error) && scripts_ran(records, error)))
        return STATUS_BAD_INPUT;
    g_autoptr(Canvas) canvas = draw(runner, records, error);
    return canvas != NULL && write_files(options, path, canvas, error) ? STATUS_OK
                                                                       : STATUS_BAD_INPUT;
}

static gboolean take_script(const char *option, const char *value, gpointer unused,
                            GError **error) {
    if (!files_check_ending(option, value, error))
        return FALSE;
    given.keep_script = true;
    g_free(given.script);
    given.script = g_strdup(value);
    return TRUE;
}

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output,
     "The picture: .svg, .png or .pdf (default: timeline.svg)", "FILE"},
    {"run", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.run_ids, "Draw a stored run; twice for two",
     "ID"},
    {"with", 0, 0, G_OPTION_ARG_FILENAME, &given.with,
     "Draw another case or policy below the first, or none", "CASE|KEY=VALUE|FILE"},
    {"window", 0, 0, G_OPTION_ARG_FILENAME, &given.window,
     "What the zoomed panel shows (default: auto)", "FROM..TO|auto|none"},
    {"lanes", 0, 0, G_OPTION_ARG_FILENAME, &given.lanes,
     "The machines and nodes that get a lane; * matches anything", "NAME,..."},
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &given.size,
     "slide is 1280x720, with large text (default: page)", "slide|page|WxH"},
    {"title", 0, 0, G_OPTION_ARG_FILENAME, &given.title, "In place of the scenario's name", "TEXT"},
    {"panels", 0, 0, G_OPTION_ARG_FILENAME, &given.panels, "Any of lanes, replicas, pods and cause",
     "PANEL,..."},
    {"group", 0, 0, G_OPTION_ARG_FILENAME, &given.group, "What lanes are grouped by", "pool|zone"},
    {"pool", 0, 0, G_OPTION_ARG_FILENAME, &given.pool, "Draw only this pool's machines", "NAME"},
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &given.from,
     "Where the overview starts: 5m or, in a history, 14:05:30", "TIME"},
    {"to", 0, 0, G_OPTION_ARG_FILENAME, &given.to, "Where it ends", "TIME"},
    {"script", 0, G_OPTION_FLAG_OPTIONAL_ARG | G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK,
     G_GNUC_EXTENSION(gpointer) take_script,
     "Keep the gnuplot script (default: beside the picture, as .gp)", "[FILE]"},
    {0},
};

const Command plot_command = {
    .name = "plot",
    .arguments = "[SCENARIO]",
    .most_arguments = 1,
    .summary = "Draw a run's timeline, for a design review",
    .description =
        "Draws machines, nodes, steps and violations over time, and zooms on the cause of\n"
        "a violation. Of a scenario with cases it draws two, one above the other, and\n"
        "marks where they diverge. Needs gnuplot. Stores nothing.",
    .examples = "scalerace plot my.yaml -o timeline.svg\n"
                "scalerace plot my.yaml --size slide -o slide.png\n"
                "scalerace plot my.yaml --policy mcm=v0.61.2 --with mcm=v0.61.3 -o fix.png\n"
                "scalerace plot --run 12 --window 59s..65s --lanes worker-2 -o race.pdf\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_DB | OPTION_NO_DB | OPTION_JSON,
    .options = own_options,
    .run = plot,
};
