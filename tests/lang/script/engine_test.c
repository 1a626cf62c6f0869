#include "lang/scenario.h"
#include "lang/script/points.h"
#include "tests/lang/script/scripted.h"
#include "tests/test.h"

#define SHRINKS THREE ", steps: [{at: 60s, scale: {pool: worker, replicas: 2}}]"
#define FAILS THREE ", steps: [{at: 60s, fail-node: worker-1}]"

static Time deletion_of(const RunRecord *run, const char *machine) {
    return story_when(run, "machine", machine, "deleting", "true");
}

TEST(a_hook_answers_before_after_or_instead) {
    static const char *const scripts[] = {
        "before('getMachinesToDelete', function(m) if m.name == 'worker-3' then return 'first' end "
        "end)",
        "after('getMachinesToDelete', {machine = {'worker-1', 'worker-2'}}, function(rank)\n"
        "  return rank == 'usual' and 'last' end)",
        "instead('getMachinesToDelete', function(m, set)\n"
        "  return m.name == 'worker-3' and set.replicas == 2 and 'usual' or 'skip' end)"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        g_autoptr(RunRecord) run = scripted_run(scripts[i], SHRINKS);
        CU_ASSERT(deletion_of(run, "worker-3") > 0 && deletion_of(run, "worker-1") < 0);
    }
}

TEST(a_request_takes_time_conflicts_and_carries_its_line) {
    g_autoptr(RunRecord) run = scripted_run(
        "every('provider', '1h', function()\n"
        "  sleep(30)\n"
        "  local one, two = api.get('node', 'worker-1'), cache.get('node', 'worker-1')\n"
        "  assert(now() > 30)\n"
        "  one.unschedulable, two.scale_down_disabled = true, true\n"
        "  assert(api.update(one) == nil and api.update(two) == 'Conflict')\n"
        "end)",
        THREE);
    CU_ASSERT(story_when(run, "node", "worker-1", "unschedulable", "true") > 30 * SECOND);
    int traced = 0;
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
        traced += event->type == EVENT_REQUEST && g_str_equal(event->function, "fix.lua:6");
    }
    CHECK_INT(traced, 2);
}

TEST(a_hook_on_a_request_can_edit_it_or_fail_it) {
    g_autoptr(RunRecord) edited =
        scripted_run("before('Nodes.Update', {within = 'cordonNode'}, function(node) "
                     "node.scale_down_disabled = true end)",
                     SHRINKS);
    g_autoptr(RunRecord) failed = scripted_run(
        "before('Machines.Delete', function() if now() < 300 then return 'Forbidden' end end)",
        SHRINKS);
    CHECK_INT(story_when(edited, "node", "worker-1", "scale-down-disabled", "true"),
              story_when(edited, "node", "worker-1", "unschedulable", "true"));
    CU_ASSERT(deletion_of(edited, "worker-1") < 2 * MINUTE &&
              deletion_of(failed, "worker-1") > 5 * MINUTE);
}

#define COUNTS_MINUTES                                                                             \
    "local minutes = 0\n"                                                                          \
    "every('mcm', '1m', function()\n"                                                              \
    "  minutes = minutes + 1\n"                                                                    \
    "  if minutes == 5 then api.delete(cache.get('machine', 'worker-2')) end\n"                    \
    "end)\n"                                                                                       \
    "every('provider', '1s', function() assert(minutes == 0) end)"

TEST(memory_is_the_processs_own_and_a_restart_wipes_it) {
    g_autoptr(RunRecord) plain = scripted_run(COUNTS_MINUTES, THREE);
    g_autoptr(RunRecord) again = scripted_run(COUNTS_MINUTES, THREE);
    g_autoptr(RunRecord) restarted = scripted_run(
        COUNTS_MINUTES, THREE ", steps: [{at: 150s, restart: {process: mcm, down: 30s}}]");
    CHECK_INT(deletion_of(plain, "worker-2") / MINUTE, 4);
    CHECK_INT(deletion_of(again, "worker-2"), deletion_of(plain, "worker-2"));
    CHECK_INT(deletion_of(restarted, "worker-2") / MINUTE, 7);
}

TEST(a_process_may_die_while_its_script_waits) {
    g_autoptr(RunRecord) run =
        scripted_run("before('deleteVM', function() sleep('2m') end)",
                     THREE ", steps: [{at: 60s, scale: {pool: worker, replicas: 2}},"
                           "{at: 3m, restart: {process: provider, down: 10s}}]");
    CHECK_INT(story_when(run, "vm", "worker-1", "exists", "false") / MINUTE, 5);
}

TEST(a_handler_sees_a_change_when_its_cache_does) {
    g_autoptr(RunRecord) run =
        scripted_run("on('mcm', 'node', function(old, new)\n"
                     "  if old and new and new.unschedulable and not old.unschedulable then\n"
                     "    api.delete(cache.get('machine', new))\n"
                     "  end\n"
                     "end)",
                     THREE ", steps: [{at: 50s, lag: {process: mcm, kind: node, by: 30s, for: "
                           "20s}}, {at: 60s, cordon: worker-2}]");
    CHECK_INT(deletion_of(run, "worker-2") / SECOND, 90);
}

TEST(a_scripts_flag_is_a_flag) {
    const char *lua = "local patience = flag('patience', '2m')\n"
                      "assert(flag('machine-health-timeout') == 600 and flag('how-many', 3) == 3)\n"
                      "instead('getEffectiveHealthTimeout', function() return patience end)";
    g_autoptr(RunRecord) usual = scripted_run(lua, FAILS);
    g_autofree char *story = scripted_story(lua, FAILS);
    g_autoptr(RunRecord) given = story_run_with(story, "patience=5m");
    CHECK_INT((deletion_of(given, "worker-1") - deletion_of(usual, "worker-1") + SECOND) / MINUTE,
              3);
    CHECK_CONTAINS(given->policy, "patience: 5m");
    CHECK_CONTAINS(given->policy, "getEffectiveHealthTimeout");
    CHECK_CONTAINS(scripted_failure(lua, FAILS ", flags: {patiense: 1m}"),
                   "did you mean 'patience'");
    CHECK_CONTAINS(scripted_failure(lua, FAILS ", flags: {patience: 5}"), "must be a duration");
    CHECK_CONTAINS(scripted_failure(lua, FAILS ", flags: {how-many: 1.5}"),
                   "must be a whole number");
}

TEST(a_hook_that_never_ran_is_reported) {
    g_autoptr(RunRecord) run = scripted_run("\nbefore('deleteVM', function() end)", THREE);
    CHECK_TEXT(story_remark(run, REMARK_RULE)->message, "hook fix.lua:2 deleteVM never ran");
}

TEST(a_wrong_word_gets_the_likely_one) {
    static const char *const pairs[][2] = {
        {"before('reconcileMachineHelth', print)", "did you mean 'reconcileMachineHealth'"},
        {"before('Nodes.Updat', print)", "did you mean 'Nodes.Update'"},
        {"before('Nodes.Update', {within = 'cordonNod'}, print)", "did you mean 'cordonNode'"},
        {"before('isHealthy', {phse = 'Running'}, print)", "did you mean 'phase'"},
        {"before('isHealthy', {phase = 'Runing'}, print)", "did you mean 'Running'"},
        {"before('isHealthy', function(m) return m.phase_sinse end)", "did you mean 'phase_since'"},
        {"before('isHealthy', function(m) m.phase = 'Faild' end)", "did you mean 'Failed'"},
        {"before('deleteVM', function(m) return m.phase == 'Unkown' end)",
         "did you mean 'Unknown'"},
        {"before('deleteVM', function(m) return cloud.status(m) ~= 'Notfound' end)",
         "did you mean 'NotFound'"},
        {"before('isHealthy', function(m) return cache.get('nod', m) end)", "did you mean 'node'"},
        {"before('isHealthy', function() return 1 end)",
         "fix.lua:1: isHealthy must answer true or false"},
        {"before('isHealthy', function(m) m.deleting = true end)", "cannot be set"},
        {"before('isHealthy', function(m) return cache.get('node', m).cordoned_by end)",
         "no controller can know"},
        {"every('mcm', 60, function() cache.list('pod') end)", "add watch(\"mcm\", \"pod\")"},
        {"every('mcm', 60, function() cloud.status(cache.list('machine')[1]) end)",
         "only the provider"},
        {"api.get('node', 'worker-1')", "only be done inside a hook"},
        {"before('isHealthy', function() watch('mcm', 'pod') end)", "only be done at the top"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        CHECK_CONTAINS(scripted_failure(pairs[i][0], THREE), pairs[i][1]);
}

// Rules' shortcuts and the informers that they add must not show.
TEST(hooks_that_do_nothing_change_nothing) {
    static const char *const stories[] = {
        SHRINKS, FAILS, THREE ", steps: [{at: 60s, rollout: worker}]",
        "pools: [{name: worker, manager: mco, replicas: 2}], steps: [{at: 10s, rollout: worker}]",
        ("autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}, "
         "pools: [{name: worker, replicas: 2, min: 1, max: 3}]")};
    g_autoptr(GString) lua = g_string_new("watch('mcm', 'pod') watch('mco', 'machine')\n");
    for (HookPoint point = 0; point < PERIODIC_POINT; point++)
        if (*point_name(point).text != '\0')
            g_string_append_printf(lua, "%s('%s', function() end)\n",
                                   point % 2 == 0 ? "before" : "after", point_name(point).text);
    for (size_t i = 0; i < COUNT_OF(stories); i++) {
        g_autoptr(RunRecord) upstream = scripted_run("", stories[i]);
        g_autoptr(RunRecord) hooked = scripted_run(lua->str, stories[i]);
        CHECK_INT(hooked->changes->len, upstream->changes->len);
        CHECK_INT(story_requests(hooked, NULL, NULL, NULL, NULL),
                  story_requests(upstream, NULL, NULL, NULL, NULL));
    }
}
