#include <string.h>

#include "lang/case_keys.h"
#include "lang/cluster_keys.h"
#include "lang/reference.h"
#include "tests/lang/story.h"
#include "tests/test.h"

#define BASE "duration: 10m\npools: [{name: worker, replicas: 2}]\n"
#define STEP(step) BASE "steps: [" step "]"
#define EXPECT(expectation) BASE "expect: [" expectation "]"
#define POOL(keys) "duration: 10m\npools: [{name: a, " keys "}]"

static const char *const mistakes[][2] = {
    {"", "story.yaml: the file is empty"},
    {"# nothing\n", "the file is empty"},
    {"- a\n", "story.yaml:1:1: expected a map"},
    {"mcm: v0.61.2\n", "this is a policy"},
    {BASE "stepps: []", "story.yaml:3:1: unknown key 'stepps'; did you mean 'steps'?"},
    {"pools: [{name: a, replicas: 1}]", "'duration' is missing"},
    {"duration: 30\npools: []", "story.yaml:1:11: '30' is a duration without a unit"},
    {"duration: 4000d\npools: []", "longer than the limit"},
    {POOL("replicas: three"), "story.yaml:2:29: replicas must be a whole number"},
    {POOL("replicas: [1]"), "'replicas' takes a single value, but here is a list"},
    {POOL("replicas: -1"), "out of range"},
    {POOL("replicas: 100001"), "the limit of 100000"},
    {POOL("replicas: 1, maxsurge: 1"), "did you mean 'maxSurge'?"},
    {POOL("replicas: 1, maxSurge: 1.5"), "a whole number or a percentage"},
    {POOL("replicas: 1, manager: mco, maxSurge: 1"), "means nothing to a pool with 'manager: mco'"},
    {POOL("replicas: 1, min: 1"), "'min' needs a 'max'"},
    {POOL("replicas: 1, capacity: {memory: 16GB}"), "is not a quantity"},
    {POOL("replicas: 1}, {name: a, replicas: 1"), "a pool named 'a' already"},
    {BASE "workloads: [{name: w, replicas: 1, pool: wroker}]",
     "unknown pool 'wroker'; did you mean 'worker'?"},
    {BASE "workloads: [{name: w, replicas: 1, pdb: {}}]", "either 'minAvailable' or"},
    {BASE "workloads: [{name: w}]", "'replicas' is missing"},
    {BASE "policy: {mcm: v0.61.1}", "unknown profile 'v0.61.1'"},
    {BASE "policy: v0.61.2", "{mcm: v0.61.2}"},
    {BASE "flags: {health-timeout: 1m}", "did you mean 'machine-health-timeout'?"},
    {BASE "flags: {kube-api-qps: 0}", "out of range"},
    {BASE "world: {apiLatency: 0s}", "at least 1ms"},
    {STEP("{at: 1s, cordon: wroker-2}"),
     "story.yaml:3:26: unknown node 'wroker-2'; did you mean 'worker-2'?"},
    {STEP("{at: 1s, scale_up: {pool: worker, by: 1}}"), "did you mean 'scale-up'?"},
    {STEP("{at: 1s, scale-up: {pool: worker}}"), "'by' is missing"},
    {STEP("{at: 10m, cordon: worker-1}"), "after the end of the run, 10m"},
    {STEP("{at: 9m..11m, cordon: worker-1}"), "after the end"},
    {STEP("{at: 2s..1s, cordon: worker-1}"), "ends before it starts"},
    {STEP("{cordon: worker-1}"), "either 'at'"},
    {STEP("{at: 1s}"), "no action"},
    {STEP("{after: up, cordon: worker-1}"), "'after' counts from a 'when'"},
    {STEP("{at: 1s, taint: {node: worker-1, key: 'a:PreferNoSchedule'}}"),
     "more than a taint's key"},
    {STEP("{at: 1s, scale-up: {pool: worker, by: 60000}}, {at: 2s, scale-up: {pool: worker, by: "
          "60000}}"),
     "add more machines together than the limit"},
    {STEP("{at: 1s, scale-workload: {name: '*', replicas: 600000}}") "\nworkloads: [{name: a, "
                                                                     "replicas: 1, copies: 2}]",
     "more pods together than the limit"},
    {"duration: 3650d\npools: [{name: a, replicas: 1000}]", "change the number of machines"},
    {"duration: 1d\npools: [{name: a, replicas: 1}]\nflags: {machine-safety-orphan-vms-period: "
     "1ms}",
     "change machine-safety-orphan-vms-period"},
    {"duration: 3650d\npools: [{name: a, replicas: 1}]\nworkloads: [{name: w, demand: {repeat: 2s, "
     "replicas: {0s: 1, 1s: 2}}}]",
     "change a demand's 'repeat'"},
    {BASE "checks: {no-leak: {after: 5m}}", "as in {no-leak: off"},
    {"duration: 300d\npools: [{name: a, replicas: 1}]\nsteps: [{at: 1m, scale: {pool: a, replicas: "
     "99999}}]",
     "change the number of machines"},
    {"duration: 300d\npools: [{name: a, replicas: 1}]\nworkloads: [{name: w, demand: {repeat: 1h, "
     "replicas: {0s: 1, 1s: 999999}}}]",
     "change a demand's 'repeat'"},
    {BASE "checks: [no-leak]", "as in {no-leak: off"},
    {EXPECT("{never: {node: '*', taints: {has: a}}}"), "as one text"},
    {EXPECT("{never: {verb: evict}}"), "as in {request: evict}"},
    {EXPECT("{never: {node: '*'}, count: 2}"), "goes inside the condition"},
    {EXPECT("{never: {request: get, kind: pod, object: node/worker-1}}"), "leave no kind"},
    {EXPECT("{never: {request: evict, kind: node}}"), "leave no kind"},
    {EXPECT("{never: {request: evict, object: worker-1}}"), "unknown pod"},
    {BASE "common: &pool {replicas: 1}", "call it 'x-common'"},
    {STEP("{at: 1s, annotate: {machine: worker-1, preserv: now}}"), "did you mean 'preserve'?"},
    {STEP("{at: 1s, annotate: {machine: worker-1, Marked_At: x}}"), "did you mean 'marked-at'?"},
    {STEP("{at: 1s, annotate: {node: worker-1, machine.sapcloud.io/preserve: now}}"),
     "did you mean 'node.machine.sapcloud.io/preserve'?"},
    {STEP("{at: 1s, annotate: {pool: worker, preserve: now}}"),
     "did you mean 'preserve' on a machine?"},
    {STEP("{at: 1s, label: {machine: worker-1, force-deletoin: x}}"),
     "did you mean 'force-deletion'?"},
    {STEP("{at: 1s, untaint: {node: worker-1, key: ToBeDeletedByClusterAutoScaler}}"),
     "did you mean 'ToBeDeletedByClusterAutoscaler'?"},
    {STEP("{at: 1s, set-condition: {node: worker-1, type: KubeletProblm, status: 'True'}}") "\nflag"
                                                                                            "s: "
                                                                                            "{node-"
                                                                                            "condit"
                                                                                            "ions: "
                                                                                            "Kubele"
                                                                                            "tProbl"
                                                                                            "em}",
     "did you mean 'KubeletProblem'"},
    {EXPECT("{never: {request: update, actor: user}}"), "only controllers send requests"},
    {STEP("{at: 1s, add-pool: worker}"), "'absent: true'"},
    {EXPECT("{never: {request: delete, function: prepareMachineForDeleton}}"),
     "did you mean 'prepareMachineForDeletion'?"},
    {EXPECT("{never: {vm: worker-1}}, {never: {vm: worker-2}}") "\nviolates: never",
     "'never' is ambiguous"},
    {EXPECT("{name: 'never#1', never: {vm: worker-1}}"), "tells namesakes apart"},
    {STEP("{at: 1s, cordon: worker-1, uncordon: worker-1}"), "one action"},
    {STEP("{at: 1s, cordon: $name}"), "has no 'when'"},
    {STEP("{when: {pool: worker}, cordon: $name}"), "$name is a pool here"},
    {STEP("{at: 1s, annotate: {machine: worker-1, force-deletion: 'True'}}"),
     "use the action 'label'"},
    {STEP("{at: 1s, annotate: {pool: worker, scaler-time: {now}}}"), "in quotes"},
    {STEP("{at: 1s, zone-outage: {zone: a, for: 1m}}"), "unknown zone 'a'"},
    {STEP("{at: 1s, api-fault: {verb: cloud-create}}"), "use the action 'cloud-fault'"},
    {STEP("{id: a, at: 1s, cordon: worker-1}, {id: a, at: 2s, cordon: worker-1}"),
     "the id 'a' already"},
    {BASE "initial: [{restart: mcm}]", "not the state of an object"},
    {EXPECT("{never: {node: '*', cordoned: true}}"), "unknown node field 'cordoned'"},
    {EXPECT("{never: {machine: '*', phase: running}}"), "did you mean 'Running'?"},
    {EXPECT("{never: {node: '*', taints: has ToBeDeleted}}"),
     "did you mean 'ToBeDeletedByClusterAutoscaler'?"},
    {EXPECT("{never: {machine: '*', phase: '> Running'}}"), "has no order"},
    {EXPECT("{never: {node: 'blue-*'}}"), "matches no node"},
    {EXPECT("{never: {nodes: '*'}}"), "did you mean 'node'?"},
    {EXPECT("{never: {pool: worker, node.ready: true}}"), "a pool has no one node"},
    {EXPECT("{never: {node: '*'}, for: 10m}"), "nothing can last this long"},
    {EXPECT("{never: {request: evcit}}"), "did you mean 'evict'?"},
    {EXPECT("{never: {request: get, object: wroker-1}}"), "did you mean 'worker-1'?"},
    {EXPECT("{eventually: {node: '*'}, after: up}"), "unknown step id 'up'"},
    {EXPECT("{name: x}"), "one of 'at-end'"},
    {BASE "violates: [no-leaks]", "did you mean 'no-leak'?"},
    {BASE "checks: {no-leak: off}\nviolates: no-leak", "cannot be violated"},
    {BASE "cases: [{name: a}, {name: a}]", "a case named 'a' already"},
    {BASE "cases: [{name: a, violate: []}]", "did you mean 'violates'?"},
    {BASE "cases: []", "nothing would run"},
};

TEST(mistakes_get_a_place_a_cause_and_a_fix) {
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        CHECK_CONTAINS(story_error(mistakes[i][0]), mistakes[i][1]);
}

static Scenario *load(const char *text, const Overrides *overrides) {
    CHECK_TEXT(story_error(text), "");
    return scenario_parse(text, "folder/story.yml", overrides, NULL);
}

TEST(spelling_does_not_matter) {
    g_autoptr(Scenario) scenario =
        load("# c\r\nx-pool: &p {replicas: \"3\", paused: True}\r\nduration: '1h'\r\npools:\r\n- "
             "<<: *p\r\n  name: 7\r\nsteps:\r\n",
             NULL);
    const PoolSpec *pool = scenario->cases[0].spec.pools;
    CHECK_TEXT(scenario->name, "story");
    CHECK_TEXT(pool->name, "7");
    CHECK_INT(pool->replicas, 3);
    CU_ASSERT(pool->paused);
}

TEST(zones_share_a_pool_out) {
    g_autoptr(Scenario) scenario =
        load(POOL("replicas: 4, zones: [x, y, z], min: 2, max: 7, maxSurge: 30%, "
                  "maxUnavailable: 2") "\nworkloads: [{name: w, replicas: 1, pool: a}]",
             NULL);
    const ClusterSpec *spec = &scenario->cases[0].spec;
    const PoolSpec *first = &spec->pools[0], *last = &spec->pools[2];
    CHECK_TEXT(last->name, "a-z3");
    CHECK_TEXT(spec->zones[last->node.zone], "z");
    CU_ASSERT(first->replicas == 2 && first->min == 1 && first->max == 3 &&
              first->max_unavailable.value == 1);
    CU_ASSERT(last->replicas == 1 && last->min == 0 && last->max == 2 &&
              last->max_unavailable.value == 0);
    CHECK_INT(first->max_surge.value, 39);
    CHECK_INT(last->max_surge.value, 26);
    CU_ASSERT(spec->workloads[0].pod.pools[2]);
}

#define CASES                                                                                      \
    BASE "policy: {mcm: v0.62.1, switches: {preservation: off}}\nflags: {safety-up: 5}\n"          \
         "steps: [{id: up, at: 1s, cordon: worker-1}]\nexpect: [{never: {node: worker-2}}]\n"      \
         "cases:\n- {name: a}\n"                                                                   \
         "- {name: b, policy: {mcm: v0.61.2, flags: {safety-up: 6}}, pools: [{name: worker, "      \
         "maxSurge: 3}],\n"                                                                        \
         "   skip-steps: up, add-steps: [{id: late, at: 2s, cordon: worker-2}], expect: "          \
         "[{at-end: {node: worker-1}}]}"

TEST(a_case_lies_over_its_scenario) {
    g_autoptr(Scenario) scenario = load(CASES, NULL);
    const Case *a = scenario_find_case(scenario, "a"), *b = scenario_find_case(scenario, "b");
    CU_ASSERT(a->policy.flags[FLAG_SAFETY_UP] == 5 && b->policy.flags[FLAG_SAFETY_UP] == 6);
    CHECK_INT(a->policy.profiles[COMPONENT_AUTOSCALER], PROFILE_GEN4);
    CHECK_INT(b->policy.profiles[COMPONENT_AUTOSCALER], PROFILE_GEN2);
    CU_ASSERT(b->spec.pools[0].replicas == 2 && b->spec.pools[0].max_surge.value == 3);
    CU_ASSERT(a->expectation_count == 1 && b->expectation_count == 2 && b->step_count == 1);
    CHECK_TEXT(b->steps[0].id, "late");
    CHECK_INT(b->line, 9);
}

TEST(overrides_lie_over_every_case) {
    g_autoptr(Overrides) overrides = overrides_new();
    CU_ASSERT(overrides_add_policy(overrides, "mcm=pr-1135", NULL));
    CU_ASSERT(overrides_add_policy(overrides, "on-node-error=retry", NULL));
    CU_ASSERT(overrides_add_policy(overrides, "safety-up=9", NULL));

    g_autoptr(Scenario) scenario = load(CASES, overrides);
    for (const Case *c = scenario->cases; c < scenario->cases + 2; c++) {
        CU_ASSERT(policy_is_on(&c->policy, SWITCH_PRESERVATION));
        CHECK_INT(c->policy.switches[SWITCH_ON_NODE_ERROR], NODE_ERROR_RETRY);
        CHECK_INT(c->policy.flags[FLAG_SAFETY_UP], 9);
    }
}

TEST(a_bad_override_is_refused_at_once) {
    static const char *const arguments[][2] = {{"mcn=v0.61.2", "did you mean 'mcm'?"},
                                               {"mcm=v9", "--policy mcm=v9: unknown profile"},
                                               {"preservation=maybe", "true or false"},
                                               {"no-such-file.yaml", "no-such-file.yaml: "}};
    g_autoptr(Overrides) overrides = overrides_new();
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        g_autoptr(GError) error = NULL;
        overrides_add_policy(overrides, arguments[i][0], &error);
        CHECK_CONTAINS(error != NULL ? error->message : "", arguments[i][1]);
    }
}

TEST(the_autoscaler_has_gardeners_defaults_unless_told) {
    g_autoptr(Scenario) scenario =
        load(BASE "autoscaler:\ncases: [{name: a}, {name: b, autoscaler: {defaults: binary}}, "
                  "{name: c, autoscaler: {flags: {scale-down-unneeded-time: 1m}}}]",
             NULL);
    CU_ASSERT(scenario->cases[0].spec.autoscaler);
    CHECK_INT(scenario->cases[0].policy.flags[FLAG_UNNEEDED_TIME], 30 * MINUTE);
    CHECK_INT(scenario->cases[1].policy.flags[FLAG_UNNEEDED_TIME], 10 * MINUTE);
    CHECK_INT(scenario->cases[2].policy.flags[FLAG_UNNEEDED_TIME], MINUTE);
}

TEST(the_schema_is_well_formed_and_has_every_action) {
    g_autofree char *text = scenario_schema();
    g_autoptr(Doc) schema = doc_parse(text, "schema", NULL);
    const Doc *step = doc_at_path(schema, "definitions.steps.items.properties");
    for (size_t i = 0; i < action_count(); i++)
        CU_ASSERT_PTR_NOT_NULL(doc_get(step, action_at(i)->name));
    CU_ASSERT_PTR_NOT_NULL(
        doc_at_path(schema, "properties.flags.properties.machine-health-timeout"));
}

// Whatever loads must also run.
TEST(mangled_scenarios_load_or_are_refused) {
    static const char *const pieces[] = {"",       "null", "[]",     "{}",       "'*'",
                                         "$name",  "0",    "worker", "worker-9", "[a, [b]]",
                                         "{a: b}", "''",   "1s"};
    g_autoptr(Doc) original = doc_parse(CASES, "f", NULL);
    g_autoptr(Runner) runner = runner_new();
    Rng rng = {11};
    int loaded = 0, unplaced = 0;
    for (int round = 0; round < 2000; round++) {
        g_autoptr(Doc) doc = doc_copy(original);
        Doc *parent = doc, *child = NULL;
        while ((child = parent->items[rng_below(&rng, parent->count)])->count > 0 &&
               rng_below(&rng, 4) > 0)
            parent = child;
        if (child->key != NULL)
            doc_set(parent, child->key,
                    doc_parse(pieces[rng_below(&rng, COUNT_OF(pieces))], "f", NULL));
        g_autoptr(GError) error = NULL;
        g_autoptr(Scenario) scenario = scenario_from_document(doc, "f", NULL, &error);
        unplaced += error != NULL && !g_str_has_prefix(error->message, "f:");
        loaded += scenario != NULL &&
                  runner_try(runner, &(RunPlan){.c = &scenario->cases[scenario->case_count - 1]})
                          ->status == SIM_OK;
    }
    CU_ASSERT(loaded > 100);
    CHECK_INT(unplaced, 0);
}

static void check_refused(const char *head, const char *piece, int times, const char *tail,
                          const char *part) {
    g_autoptr(GString) text = g_string_new(head);
    for (int i = 0; i < times; i++) {
        g_autoptr(GString) numbered = g_string_new(piece);
        g_autofree char *number = g_strdup_printf("%d", i);
        g_string_replace(numbered, "#", number, 0);
        g_string_append(text, numbered->str);
    }
    CHECK_CONTAINS(story_error(g_string_append(text, tail)->str), part);
}

TEST(too_much_of_anything_is_refused) {
    check_refused("duration: 1m\npools:\n", "- {name: p#, replicas: 1}\n", 1001, "",
                  "the limit of 1000");
    check_refused(BASE "cases:\n", "- {name: c#}\n", 257, "", "the limit of 256");
    check_refused(BASE, "x-#: 1\n", 300, "", "more keys than the limit");
    check_refused(BASE "steps:\n", "- {at: 1s, taint: {node: worker-1, key: k#}}\n", 65, "",
                  "one taint more than the limit");
    check_refused(BASE "steps:\n", "- {at: 1s, orphan-vm: {pool: worker, name: v#}}\n", 1001, "",
                  "the limit of 1000");
    check_refused("", "%TAG !t#! x\n", 300, "---\n" BASE, "%TAG directives");
    check_refused(BASE "steps: [{at: 1s, cordon: ", "x", 50000, "}]", "x ... x");
}
