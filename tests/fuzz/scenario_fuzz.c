// A libFuzzer target: whatever the bytes, they are refused with a message, or they load, print,
// load again and run. tests/fuzz/run builds and starts it.
#include "scenarios/lang/run.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static bool is_quick(const Case *c) {
    int64_t objects = 0;
    for (uint32_t i = 0; i < c->spec.pool_count; i++)
        objects += c->spec.pools[i].replicas;
    for (uint32_t i = 0; i < c->spec.workload_count; i++)
        objects += c->spec.workloads[i].replicas;
    return objects < 100 && c->duration <= 2 * HOUR;
}

// A step can still ask for a huge cluster, and a flag for a busy one.
typedef struct {
    Observer observer;
    Sim *sim;
} Brake;

static void brake(Observer *observer, const Change *change) {
    Sim *sim = CONTAINER_OF(observer, Brake, observer)->sim;
    sim->max_events = LESSER(sim->max_events, 5000);
    sim->next_audit = LESSER(sim->next_audit, sim->max_events);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static Runner *runner;
    g_autofree char *text = g_strndup((const char *)bytes, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(Overrides) overrides = overrides_new();
    overrides_add_policy_text(overrides, text, "policy.yaml", NULL);
    g_autoptr(Scenario) scenario = scenario_parse(text, "fuzz/scenario.yaml", NULL, &error);
    g_assert((scenario == NULL) == (error != NULL));
    if (scenario == NULL)
        return 0;
    const Case *c = &scenario->cases[scenario->case_count - 1];
    g_autofree char *printed = doc_to_yaml(c->document);
    g_autoptr(Scenario) again = scenario_parse(printed, "printed.yaml", NULL, &error);
    g_assert_no_error(error);
    if (runner == NULL)
        runner = runner_new();
    Brake limit = {{.kinds = ALL_KINDS, .changed = brake}, runner_sim(runner)};
    if (is_quick(c))
        run_record_free(
            runner_record(runner, &(RunPlan){.c = c, .observer = &limit.observer}, KEEP_TRACE));
    return 0;
}
