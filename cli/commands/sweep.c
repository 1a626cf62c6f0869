// `scalerace sweep`: a run for each value of one or two settings.
#include "analysis/sweep/sweep.h"

#include "cli/cases.h"
#include "reports/plot/figure.h"
#include "reports/plot/picture.h"
#include "reports/plot/sweep_figure.h"
#include "reports/sweep.h"
#include "sim/jobs.h"

static struct {
    char **vary;
    char *output;
} given;

static const GOptionEntry own_options[] = {
    {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.vary,
     "What to vary, once or twice: PATH=FROM..TO, PATH=FROM..TO/STEP or PATH=A,B,C", "PATH=VALUES"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output,
     "Also draw the windows: .svg, .png or .pdf", "FILE"},
    {0},
};

typedef struct {
    Work work;
    Runner *runner;
    const Case *c;
    uint64_t seed;
    SweepRecord *record;
    bool violated; // a check that the case does not list
} Sweeping;

// A cell's result is a series of these: whether the case allows it, and the check's name.
static void pack_violation(GByteArray *out, bool allowed, const char *check) {
    g_byte_array_append(out, &(guint8){allowed}, 1);
    g_byte_array_append(out, (const guint8 *)check, (guint)strlen(check) + 1);
}

static bool run_cell(Work *work, size_t cell, GByteArray *out, GError **error) {
    const Sweeping *sweeping = CONTAINER_OF(work, Sweeping, work);
    g_autoptr(GError) problem = NULL;
    g_autoptr(Scenario) scenario = sweep_load_cell(sweeping->record, sweeping->c, cell, &problem);
    if (scenario == NULL)
        return fail_input(error, "%s", problem->message);
    const Trial *trial =
        runner_try(sweeping->runner, &(RunPlan){.c = &scenario->cases[0], .seed = sweeping->seed});
    if (trial->status == SIM_SCRIPT_FAILED)
        return fail_input(error, "%s", trial->failure);
    for (const Violation *each = trial->violations;
         each < trial->violations + trial->violation_count; each++)
        pack_violation(out, each->allowed, violation_name(scenario->cases, each));
    if (trial->vacuous)
        pack_violation(out, false, "tests-something");
    if (trial->status != SIM_OK)
        pack_violation(out, false, ABORTED_CHECK);
    return true;
}

static bool collect_cell(Work *work, size_t cell, const guint8 *bytes, size_t length,
                         GError **error) {
    Sweeping *sweeping = CONTAINER_OF(work, Sweeping, work);
    for (size_t at = 0; at < length;) {
        const char *check = (const char *)bytes + at + 1;
        sweeping->violated |= !bytes[at];
        sweep_mark(sweeping->record, cell, check);
        at += strlen(check) + 2;
    }
    return true;
}

static SweepRecord *sweep_case(const Options *options, const Case *c, Status *status,
                               GError **error) {
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(SweepRecord) record = sweep_plan(runner, c, given.vary, error);
    if (record == NULL)
        return NULL;
    Sweeping sweeping = {.work = {sweep_cell_count(record), run_cell, collect_cell},
                         .runner = runner,
                         .c = c,
                         .seed = options->seed,
                         .record = record};
    if (!jobs_run(&sweeping.work, options->jobs, error))
        return NULL;
    if (sweeping.violated)
        status_raise(status, STATUS_VIOLATED);
    return g_steal_pointer(&record);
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
        json_close_object(&json);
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
    if (given.vary == NULL) {
        fail_input(error, "say what to vary, as in --vary steps.up.at=60s..70s");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Scenario) scenario = cases_load_one(options, error);
    if (scenario == NULL || (given.output != NULL && !picture_check(given.output, error)))
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) records =
        g_ptr_array_new_with_free_func((GDestroyNotify)sweep_record_free);
    Status status = STATUS_OK;
    for (size_t i = 0; i < scenario->case_count; i++) {
        if (!cases_is_selected(options, &scenario->cases[i]))
            continue;
        SweepRecord *record = sweep_case(options, &scenario->cases[i], &status, error);
        if (record == NULL)
            return STATUS_BAD_INPUT;
        g_ptr_array_add(records, record);
    }
    print_sweeps(options, records);
    return given.output == NULL || draw_sweeps(scenario, records, error) ? status
                                                                         : STATUS_ENVIRONMENT;
}

const Command sweep_command = {
    .name = "sweep",
    .arguments = "FILE",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Vary one or two values, and show where each check fails",
    .description =
        "Runs the scenario once for each value, and gives the windows in which checks and\n"
        "expectations fail. A path names a step by its id or position, and a pool or\n"
        "workload by its name.",
    .examples = "scalerace sweep my.yaml --vary steps.up.at=60s..70s\n"
                "scalerace sweep my.yaml --vary steps.1.lag.by=0s..1s/10ms --vary "
                "policy.mcm=v0.61.2,v0.62.1\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS | OPTION_JSON | OPTION_DB |
              OPTION_NO_DB,
    .options = own_options,
    .run = sweep,
};
