// Whatever a script answers or writes, the model stays whole: the run ends, or fails with a
// message.
#include "lang/script/points.h"
#include "tests/lang/script/scripted.h"
#include "tests/test.h"

enum { SCRIPTS = 150, HOOKS_IN_A_SCRIPT = 6 };

// clang-format off
static const char *const stories[] = {
    "pools: [{name: worker, replicas: 2, healthTimeout: 1m, autoPreserveFailedMachineMax: 1}],"
    "workloads: [{name: web, replicas: 2, volume: true}],"
    "steps: [{at: 9s, rollout: worker}, {at: 10s, cloud-fault: {call: create, error: Internal, for: 9s}},"
    "        {at: 1m, orphan-vm: {pool: worker, name: stray}}, {at: 2m, restart: {process: provider, down: 5s}},"
    "        {at: 15m, fail-node: worker-4, optional: true}]",
    "pools: [{name: worker, replicas: 2, strategy: InPlaceUpdate, maxUnavailable: 1}],"
    "workloads: [{name: web, replicas: 2}], steps: [{at: 9s, rollout: worker}]",
    "autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}},"
    "pools: [{name: worker, replicas: 1, min: 1, max: 3, podsPerNode: 2}], workloads: [{name: web, replicas: 5}],"
    "steps: [{at: 5m, scale-workload: {name: web, replicas: 1}}]",
    "pools: [{name: worker, manager: mco, replicas: 2}], workloads: [{name: web, replicas: 2}],"
    "steps: [{at: 9s, rollout: worker}]"};

static const char *const answers[][4] = {
    [ANSWER_NOTHING] = {"done()", "nil", "nil", "nil"},
    [ANSWER_BOOLEAN] = {"true", "false", "true", "false"},
    [ANSWER_COUNT] = {"0", "1", "3", "20"},
    [ANSWER_DURATION] = {"0.5", "'1s'", "'1h'", "30"},
    [ANSWER_WORD] = {"nil", "nil", "nil", "nil"},
    [ANSWER_ERROR] = {"done()", "'NotFound'", "'Conflict'", "'AlreadyExists'"},
    [ANSWER_RETRY] = {"done()", "false", "1", "'Conflict'"},
    [ANSWER_PODS] = {"{}", "'Timeout'", "cache.list('pod')", "nil"}};
// clang-format on

static void append_write(GString *lua, Rng *rng, Kind kind) {
    Fields fields = fields_of(kind);
    const Field *field = &fields.items[rng_below(rng, fields.count)];
    g_autofree char *name = g_strdelimit(g_strdup(field->name), "-", '_');
    if (field->truth_only)
        return;
    g_string_append_printf(lua, "local _ = it.name, it.%s ", name);
    if (field->size == 0)
        return;
    g_string_append_printf(lua, "it.%s = ", name);
    if (field->type == VALUE_WORD)
        g_string_append_printf(lua, "'%s' ", field->words[rng_below(rng, field->word_count)]);
    else
        g_string_append(lua, field->type == VALUE_BOOLEAN    ? "math.random(2) == 1 "
                             : field->type == VALUE_PRESERVE ? "'now' "
                                                             : "math.random(0, 3) ");
}

static void append_hook(GString *lua, Rng *rng) {
    static const char *const deeds[] = {"",
                                        "",
                                        "sleep(7) ",
                                        "if it.exists and kept[K] then api.update(it) end ",
                                        "if it.exists and kept[K] then api.update_status(it) end ",
                                        "if kept[K] then api.delete(it) end "};
    HookPoint point = 0;
    do
        point = (HookPoint)rng_below(rng, rng_below(rng, 2) == 0 ? HOOK_COUNT : PERIODIC_POINT);
    while (*point_name(point).text == '\0');
    HookInfo info = point_info(point);
    bool after = rng_below(rng, 2) == 0;
    g_string_append_printf(lua, "%s('%s', function(%sit) if math.random(4) > 1 then return end ",
                           after ? "after" : "before", point_name(point).text, after ? "_, " : "");
    if (info.subject != KIND_COUNT) {
        g_string_append_printf(lua, "local K = '%s' ", kind_info[info.subject].name);
        for (int i = 0; i < 3; i++)
            append_write(lua, rng, info.subject);
        g_string_append(lua, deeds[rng_below(rng, COUNT_OF(deeds))]);
    }
    g_string_append_printf(lua, "return %s end)\n", answers[info.answer][rng_below(rng, 4)]);
}

TEST(no_script_breaks_the_model_and_each_does_the_same_twice) {
    const char *wanted = g_getenv("SCRIPTS");
    int finished = 0, scripts = wanted != NULL ? (int)g_ascii_strtoll(wanted, NULL, 10) : SCRIPTS;
    for (int seed = 0; seed < scripts; seed++) {
        Rng rng = {(uint64_t)seed};
        g_autoptr(GString) lua = g_string_new(
            "local kept = {pool = true, machineset = true, machine = true, node = true}\n"
            "for _, process in ipairs({'mcm', 'provider', 'mco'}) do\n"
            "  for _, kind in ipairs({'pod', 'node', 'machine'}) do watch(process, kind) end\n"
            "end\n");
        for (int i = 0; i < HOOKS_IN_A_SCRIPT; i++)
            append_hook(lua, &rng);
        const char *story = stories[seed % (int)COUNT_OF(stories)];
        g_autoptr(RunRecord) once = scripted_run(lua->str, story);
        g_autoptr(RunRecord) again = scripted_run(lua->str, story);
        CHECK_INT(once->events_simulated, again->events_simulated);
        finished += story_remark(once, REMARK_ABORTED) == NULL;
    }
    CU_ASSERT(finished > scripts / 2);
}
