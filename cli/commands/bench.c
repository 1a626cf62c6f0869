// `scalerace bench`: the speed of the kernel, or of one scenario.
#include "config.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cli/cases.h"
#include "cli/options.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "runner/run.h"
#include "sim/hold.h"

enum { ROUNDS = 5, WAKEUPS_A_ROUND = 4000000 };
static const double seconds_a_round = 0.2;

static struct { char *runs; } given;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int compare_numbers(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median(double rounds[static ROUNDS]) {
    qsort(rounds, ROUNDS, sizeof *rounds, compare_numbers);
    return rounds[ROUNDS / 2];
}

static double wakeups_per_cpu_second(uint64_t (*hold)(Sim *, uint64_t)) {
    Sim *sim = sim_new();
    double rates[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        uint64_t wakeups = hold(sim, WAKEUPS_A_ROUND);
        rates[round] = (double)wakeups / (cpu_seconds() - start);
    }
    sim_free(sim);
    return median(rates);
}

static void bench_kernel(const Options *options, GString *out) {
    double timers = wakeups_per_cpu_second(hold_timers);
    double tasks = wakeups_per_cpu_second(hold_tasks);
    if (!options->json) {
        g_string_append_printf(out,
                               "timers  %5.1f million wake-ups a CPU second\n"
                               "tasks   %5.1f million wake-ups a CPU second\n",
                               timers / 1e6, tasks / 1e6);
        return;
    }
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_integer(&json, "timers_per_cpu_s", (int64_t)timers);
    json_integer(&json, "tasks_per_cpu_s", (int64_t)tasks);
    json_close_object(&json);
}

static double seconds_a_run(Runner *runner, const RunPlan *plan, uint64_t runs) {
    double start = cpu_seconds();
    for (uint64_t i = 0; i < runs; i++)
        runner_try(runner, plan);
    return (cpu_seconds() - start) / (double)runs;
}

static void bench_case(const Options *options, const Case *c, uint64_t runs, GString *out) {
    g_autoptr(Runner) runner = runner_new();
    RunPlan plan = {.c = c, .seed = options->seed};
    uint64_t events = runner_try(runner, &plan)->events; // also warms the runner
    if (runs == 0)
        runs = 1 + (uint64_t)(seconds_a_round / MAX(seconds_a_run(runner, &plan, 1), 1e-6));
    double rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        rounds[round] = seconds_a_run(runner, &plan, runs);
    double seconds = median(rounds);

    if (!options->json) {
        g_autofree char *title = case_title(c->scenario->name, c->name);
        escape_append(out, ESCAPE_TERMINAL, title);
        g_string_append_printf(out,
                               ": %.1f µs of CPU a run; %" PRIu64
                               " events, at %.0f ns each (median of %d rounds of %" PRIu64 ")\n",
                               seconds * 1e6, events, seconds * 1e9 / (double)MAX(events, 1),
                               ROUNDS, runs);
        return;
    }
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_integer(&json, "runs", (int64_t)(runs * ROUNDS));
    json_integer(&json, "events_per_run", (int64_t)events);
    json_number(&json, "cpu_us_per_run", seconds * 1e6);
    json_number(&json, "runs_per_cpu_s", 1 / seconds);
    json_close_object(&json);
}

static bool bench_scenario(const Options *options, GString *out, GError **error) {
    uint64_t runs = 0;
    if (!option_number("--runs", given.runs, 1, INT32_MAX, &runs, error))
        return false;
    g_autoptr(Scenario) scenario = cases_load_one(options, error);
    const Case *c = scenario != NULL ? cases_select_one(options, scenario, error) : NULL;
    if (c != NULL)
        bench_case(options, c, runs, out);
    return c != NULL;
}

static Status bench(const Options *options, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    if (options->argument_count > 0)
        bench_scenario(options, out, error);
    else if (given.runs != NULL || options->case_name != NULL || options->policies[0] != NULL)
        fail_input(error, "--runs, --case and --policy need a scenario");
    else
        bench_kernel(options, out);
    fputs(out->str, stdout);
    return STATUS_OK;
}

static const GOptionEntry own_options[] = {
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given.runs,
     "Runs in each of five rounds (default: 0.2 s worth)", "N"},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .arguments = "[SCENARIO]",
    .most_arguments = 1,
    .summary = "Measure the speed of the kernel, or of one scenario",
    .description =
        "Without a scenario it runs the hold model: 1,000 timers or tasks wait, and the\n"
        "earliest wakes and waits again. With one, it repeats the plain run in this\n"
        "process, as a search would. Each figure is the median of five rounds.",
    .examples = "scalerace bench\n"
                "scalerace bench my.yaml --policy mcm=v0.62.1 --json\n",
    .shared = OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JSON,
    .options = own_options,
    .run = bench,
};
