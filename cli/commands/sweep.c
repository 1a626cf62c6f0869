// `scalerace sweep`: runs for each value of one or two settings, with their checks and measures.
#include "analysis/sweep/sweep.h"

#include "cli/cases.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/plot/figure.h"
#include "reports/plot/picture.h"
#include "reports/plot/sweep_figure.h"
#include "reports/store/sweeps.h"
#include "reports/sweep.h"
#include "reports/sweep_table.h"

static struct {
    char **vary, **measures;
    char *seeds, *output;
    gboolean csv;
} given;

static const GOptionEntry own_options[] = {
    {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.vary,
     "What to vary, once or twice: PATH=FROM..TO, PATH=FROM..TO/STEP or PATH=A,B,C", "PATH=VALUES"},
    {"measure", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.measures,
     "What to measure: NAME in all, NAME:POOL, NAME:WORKLOAD, or NAME:* for each", "NAME,..."},
    {"seeds", 0, 0, G_OPTION_ARG_FILENAME, &given.seeds,
     "Run each setting with this many seeds, from 1 or --seed", "N"},
    {"csv", 0, 0, G_OPTION_ARG_NONE, &given.csv, "Print CSV, a row for each setting", NULL},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output,
     "Also draw the result: .svg, .png or .pdf", "FILE"},
    {0},
};

static bool interrupted(void) {
    return progress_interruption() != 0;
}

static bool make_plan(const Options *options, SweepPlan *plan, GError **error) {
    uint64_t seeds = 1;
    if (given.vary == NULL)
        return fail_input(error, "say what to vary, as in --vary steps.up.at=60s..70s");
    if (given.csv && options->json)
        return fail_input(error, "give --csv or --json, not both");
    if (!option_number("--seeds", given.seeds, 1, SWEEP_MAX_SEEDS, &seeds, error))
        return false;
    // Seed 0 draws nothing, so it is no sample.
    *plan = (SweepPlan){.vary = given.vary,
                        .measures = given.measures,
                        .seed = given.seeds != NULL && !options->has_seed ? 1 : options->seed,
                        .seeds = (uint32_t)seeds,
                        .jobs = options->jobs,
                        .interrupted = interrupted};
    return true;
}

// For where standard output has no place for them.
static void complain_of_notes(const SweepRecord *record) {
    g_autofree char *title = case_title(record->scenario, record->case_name);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < record->notes->len; i++)
        ESCAPE_FILL(text, ESCAPE_TERMINAL, "scalerace: {}: {}\n", title, record->notes->pdata[i]);
    fputs(text->str, stderr);
}

static bool sweep_case(Session *session, const Case *c, const SweepPlan *plan, GPtrArray *records,
                       GError **error) {
    g_autoptr(SweepRecord) record = sweep_run(c, plan, error);
    if (record == NULL)
        return false;
    if (given.csv || record->cells->len == 0)
        complain_of_notes(record);
    if (record->cells->len == 0)
        return true;
    for (guint cell = 0; cell < record->cells->len; cell++)
        if (sweep_cell(record, cell)->failed > 0)
            status_raise(&session->status, STATUS_VIOLATED);
    if (session->results != NULL && !results_save_sweep(session->results, record, error))
        return false;
    g_ptr_array_add(records, g_steal_pointer(&record));
    return true;
}

static void print_sweeps(const Options *options, const GPtrArray *records) {
    g_autoptr(GString) text = g_string_new(NULL);
    Json json = {.out = text};
    if (options->json) {
        json_open_object(&json, NULL);
        json_open_array(&json, "sweeps");
        for (guint i = 0; i < records->len; i++)
            sweep_write_json(&json, records->pdata[i]);
        json_close_array(&json);
        json_boolean(&json, "interrupted", interrupted());
        json_close_object(&json);
    } else if (given.csv) {
        sweeps_append_csv(text, records);
    } else {
        for (guint i = 0; i < records->len; i++)
            sweep_append_text(g_string_append(text, i > 0 ? "\n" : ""), palette_for(stdout),
                              records->pdata[i]);
    }
    fputs(text->str, stdout);
}

static bool draw_sweeps(const Scenario *scenario, const GPtrArray *records, GError **error) {
    g_autoptr(Canvas) canvas = canvas_new();
    figure_draw_title(canvas, scenario->name, scenario->description);
    for (guint i = 0; i < records->len; i++)
        sweep_figure_draw(canvas, records->pdata[i]);
    return picture_write(given.output, canvas, error);
}

static Status sweep(const Options *options, GError **error) {
    SweepPlan plan;
    if (!make_plan(options, &plan, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Scenario) scenario = cases_load_one(options, error);
    g_auto(Session) session = session_new(options);
    if (scenario == NULL || (given.output != NULL && !picture_check(given.output, error)) ||
        !session_open_outputs(&session, error))
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) records =
        g_ptr_array_new_with_free_func((GDestroyNotify)sweep_record_free);
    progress_catch_signals();
    for (const Case *c = scenario->cases; c < scenario->cases + scenario->case_count; c++)
        if (cases_is_selected(options, c) && !sweep_case(&session, c, &plan, records, error))
            return STATUS_BAD_INPUT;
    print_sweeps(options, records);
    status_raise(&session.status, progress_interruption());
    if (given.output != NULL && records->len > 0 && !draw_sweeps(scenario, records, error))
        return STATUS_ENVIRONMENT;
    return session.status;
}

const Command sweep_command = {
    .name = "sweep",
    .arguments = "FILE",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Vary one or two settings, to see where checks fail and what each costs",
    .description =
        "Runs the scenario for each value, and gives the windows in which checks and\n"
        "expectations fail. A path names a step by its id or position, and pools or\n"
        "workloads by a name or a pattern with *. With --measure it gives each setting's\n"
        "means over the seeds, and with two measures marks those that no other beats.\n"
        "`scalerace list measures` names them.",
    .examples = "scalerace sweep my.yaml --vary steps.up.at=60s..70s\n"
                "scalerace sweep my.yaml --vary steps.1.lag.by=0s..1s/10ms --vary "
                "policy.mcm=v0.61.2,v0.62.1\n"
                "scalerace sweep my.yaml --vary 'pools.*.maxSurge=1..6' --measure "
                "rollout-time,node-hours --seeds 20\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS | OPTION_JSON | OPTION_DB |
              OPTION_NO_DB,
    .options = own_options,
    .run = sweep,
};
