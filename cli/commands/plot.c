// `scalerace plot`: choosing one or two runs, and drawing them.
#include <stdio.h>
#include <string.h>

#include "analysis/search/benign.h"
#include "cli/cases.h"
#include "cli/files.h"
#include "cli/options.h"
#include "cli/traced_run.h"
#include "reports/format/escape.h"
#include "reports/output.h"
#include "reports/plot/picture.h"
#include "reports/store/store.h"

static struct {
    char *output, *with, *window, *lanes, *script;
    char **run_ids;
    bool keep_script;
} given;

static bool load_stored(const Options *options, GPtrArray *records, GError **error) {
    if (options->argument_count > 0 || given.with != NULL || options->case_name != NULL ||
        options->policies[0] != NULL || options->has_seed)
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
    return results != NULL;
}

static RunRecord *record_case(Runner *runner, const Options *options, const Case *c) {
    return runner_record_schedules(runner, &(RunPlan){.c = c, .seed = options->seed}, KEEP_CHANGES);
}

static bool violates_anything(Runner *runner, const Options *options, const Case *c) {
    return runner_try(runner, &(RunPlan){.c = c, .seed = options->seed})->breach_count > 0;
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

static bool draw(Canvas *canvas, Runner *runner, const GPtrArray *records, const Zoom *zoom,
                 GError **error) {
    TracedRun traced[MAX_RUNS_IN_FIGURE] = {0};
    FigureRun runs[MAX_RUNS_IN_FIGURE] = {0};
    for (guint i = 0; i < records->len; i++) {
        traced[i] =
            traced_run(runner, records->pdata[i], most_telling_violation(records->pdata[i]), zoom);
        runs[i] = (FigureRun){traced[i].record, traced[i].explanation};
        if (traced[i].no_trace != NULL)
            fprintf(stderr, "%s\n", traced[i].no_trace);
    }
    PlotSettings settings = traced[0].settings;
    g_auto(GStrv) lanes = given.lanes != NULL ? split_names(given.lanes) : NULL;
    if (lanes != NULL)
        settings.lanes = (const char *const *)lanes;
    const bool possible = figure_check(runs, records->len, &settings, error);
    if (possible) {
        const RunRecord *first = records->pdata[0];
        figure_draw_title(canvas, first->scenario, first->description);
        figure_draw(canvas, runs, records->len, &settings);
    }
    for (guint i = 0; i < records->len; i++)
        traced_run_clear(&traced[i]);
    return possible;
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

static Status plot(const Options *options, GError **error) {
    const char *path = given.output != NULL ? given.output : "timeline.svg";
    Zoom zoom;
    const char *problem = given.window != NULL ? parse_zoom(given.window, &zoom) : NULL;
    if (problem != NULL) {
        fail_input(error, "--window %s: %s", given.window, problem);
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)run_record_free);
    g_autoptr(Canvas) canvas = canvas_new();
    const bool done = picture_check(path, error) &&
                      (given.run_ids != NULL ? load_stored(options, records, error)
                                             : run_scenario(runner, options, records, error)) &&
                      draw(canvas, runner, records, given.window != NULL ? &zoom : NULL, error) &&
                      write_files(options, path, canvas, error);
    return done ? STATUS_OK : STATUS_BAD_INPUT;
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
     "Draw another case or policy below the first", "CASE|KEY=VALUE|FILE"},
    {"window", 0, 0, G_OPTION_ARG_FILENAME, &given.window,
     "What the zoomed panel shows (default: auto)", "FROM..TO|auto|none"},
    {"lanes", 0, 0, G_OPTION_ARG_FILENAME, &given.lanes,
     "The machines and nodes that get a lane; * matches anything", "NAME,..."},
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
        "marks where they part. Needs gnuplot. Stores nothing.",
    .examples = "scalerace plot my.yaml -o timeline.svg\n"
                "scalerace plot my.yaml --policy mcm=v0.61.2 --with mcm=v0.61.3 -o fix.png\n"
                "scalerace plot --run 12 --window 59s..65s --lanes worker-2 -o race.pdf\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_DB | OPTION_NO_DB | OPTION_JSON,
    .options = own_options,
    .run = plot,
};
