#include "tests/lang/story.h"
#include "tests/test.h"

#define THREE "pools: [{name: worker, replicas: 3}], workloads: [{name: web, replicas: 3}]"
#define SHRINK "{at: 60s, scale: {pool: worker, replicas: 2}}"

static char *story_with(const char *profile, const char *rules, const char *rest) {
    return g_strdup_printf("{duration: 30m, policy: {mcm: %s, rules: [%s]}, %s}", profile, rules,
                           rest);
}

static RunRecord *run_under(const char *profile, const char *rules, const char *rest) {
    g_autofree char *text = story_with(profile, rules, rest);
    return story_run(text);
}

static const char *error_of(const char *rules) {
    g_autofree char *text = story_with("pr-1119", rules, THREE);
    return story_error(text);
}

static bool was_deleted(const RunRecord *run, const char *machine) {
    return story_when(run, "machine", machine, "deleting", "true") >= 0;
}

TEST(a_rule_changes_which_machine_is_deleted) {
    const char *story = THREE ", steps: [" SHRINK "]";
    g_autoptr(RunRecord) upstream = run_under("pr-1119", "", story);
    g_autoptr(RunRecord) last = run_under(
        "pr-1119", "{name: r, decide: machineset.victim, if: {machine: worker-1}, then: last}",
        story);
    g_autoptr(RunRecord) first = run_under(
        "pr-1119", "{name: r, decide: machineset.victim, if: {machine: worker-3}, then: first}",
        story);
    g_autoptr(RunRecord) skip =
        run_under("pr-1119", "{name: r, decide: machineset.victim, then: skip}", story);
    CU_ASSERT(was_deleted(upstream, "worker-1") && !was_deleted(upstream, "worker-2"));
    CU_ASSERT(was_deleted(last, "worker-2") && !was_deleted(last, "worker-1"));
    CU_ASSERT(was_deleted(first, "worker-3") && !was_deleted(first, "worker-1"));
    CU_ASSERT(!was_deleted(skip, NULL));
    CHECK_CONTAINS(last->profiles, "+rule:r");
}

TEST(the_first_rule_that_matches_answers) {
    g_autoptr(RunRecord) run =
        run_under("pr-1119",
                  "{name: a, decide: machineset.victim, if: {machine: worker-2}, then: first},"
                  "{name: b, decide: machineset.victim, if: {machine: worker-2}, then: skip}",
                  THREE ", steps: [" SHRINK "]");
    const RecordedRemark *a = story_remark(run, REMARK_RULE);
    CU_ASSERT_FATAL(a != NULL && was_deleted(run, "worker-2"));
    CU_ASSERT(a[0].count > 0);
    CHECK_CONTAINS(a[0].message, "rule a fired ");
    CHECK_INT(a[1].count, 0);
    CHECK_TEXT(a[1].message, "rule b never fired");
}

// The cordon moves from worker-2 to worker-3 five seconds before the scale-down.
#define MOVE_CORDON                                                                                \
    "{at: 10s, cordon: worker-2}, {at: 55s, uncordon: worker-2}, {at: 55s, cordon: "               \
    "worker-3}, " SHRINK

TEST(a_rule_sees_the_cache_and_not_the_truth) {
    const char *rule = "{name: r, decide: machineset.victim, if: {machine: '*', "
                       "node.unschedulable: true}, then: first}";
    g_autoptr(RunRecord) fresh = run_under("pr-1119", rule, THREE ", steps: [" MOVE_CORDON "]");
    g_autoptr(RunRecord) stale = run_under(
        "pr-1119", rule,
        THREE
        ", steps: [{at: 50s, lag: {process: mcm, kind: node, by: 30s, for: 10s}}, " MOVE_CORDON
        "]");
    CU_ASSERT(was_deleted(fresh, "worker-3") && !was_deleted(fresh, "worker-2"));
    CU_ASSERT(was_deleted(stale, "worker-2") && !was_deleted(stale, "worker-3"));
    Time decided = story_when(stale, "machine", "worker-2", "deleting", "true") - 1;
    CHECK_TEXT(story_value(stale, "node", "worker-2", "unschedulable", decided), "false");
    CHECK_TEXT(story_value(stale, "node", "worker-3", "unschedulable", decided), "true");

    bool traced = false;
    for (guint i = 0; i < stale->events->len; i++) {
        const RecordedEvent *event = &g_array_index(stale->events, RecordedEvent, i);
        traced |= event->type == EVENT_STALE_READ && g_str_equal(event->actor, "machineset") &&
                  g_str_equal(event->kind, "node") && g_str_equal(event->name, "worker-2");
    }
    CU_ASSERT(traced);
}

typedef struct {
    const char *profile, *rule, *story;
    const char *kind, *name, *field, *value; // a change
    bool upstream_makes_it;
} Effect;

#define FAILS THREE ", steps: [{at: 60s, fail-node: worker-1}]"
#define UPDATES                                                                                    \
    "pools: [{name: worker, manager: mco, replicas: 1}], steps: [{at: 10s, rollout: worker}]"

// clang-format off
static const Effect effects[] = {
    {"pr-1119", "machineset.counts-as-replica, if: {machine: '*', phase: Unknown}, then: no",
     THREE ", steps: [{at: 60s, fail-node: worker-1}, {at: 3m, recover-node: worker-1}]",
     "machine", "worker-4", "exists", "true", false},
    {"pr-1119", "machineset.delete-marked, then: yes",
     THREE ", steps: [{at: 60s, annotate: {machine: worker-2, priority: 1}}]",
     "machine", "worker-2", "deleting", "true", false},
    {"pr-1119", "machineset.terminate-failed, then: no", FAILS, "machine", "worker-1", "deleting", "true", true},
    {"pr-1119", "machine.mark-failed, then: no", FAILS, "machine", "worker-1", "phase", "Failed", true},
    {"pr-1119", "machine.close-node, then: taint", THREE ", steps: [" SHRINK "]",
     "node", "worker-1", "unschedulable", "true", true},
    {"pr-1119", "machine.close-node, then: cordon",
     THREE ", steps: [{at: 1s, annotate: {machine: worker-1, preserve: when-failed}}, {at: 60s, fail-node: worker-1}]",
     "node", "worker-1", "unschedulable", "true", false},
    {"v0.62.0", "machine.uncordon, then: no", THREE ", steps: [{at: 60s, cordon: worker-1}]",
     "node", "worker-1", "unschedulable", "false", true},
    {"pr-1119", "drain.complete, then: no", THREE ", steps: [" SHRINK "]", "vm", "worker-1", "exists", "false", true},
    {"pr-1119", "drain.complete, then: no", UPDATES, "node", "worker-1", "rebooting", "true", true},
    {"pr-1119", "autoscaler.candidate, then: no",
     "autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}, "
     "pools: [{name: worker, replicas: 2, min: 1, max: 3}]", "pool", "worker", "replicas", "1", true},
};
// clang-format on

TEST(each_decision_has_an_effect) {
    for (const Effect *effect = effects; effect < effects + COUNT_OF(effects); effect++) {
        g_autofree char *rule = g_strdup_printf("{name: r, decide: %s}", effect->rule);
        g_autoptr(RunRecord) upstream = run_under(effect->profile, "", effect->story);
        g_autoptr(RunRecord) ruled = run_under(effect->profile, rule, effect->story);
        bool before =
            story_when(upstream, effect->kind, effect->name, effect->field, effect->value) >= 0;
        bool after =
            story_when(ruled, effect->kind, effect->name, effect->field, effect->value) >= 0;
        CHECK_TEXT(before == effect->upstream_makes_it && after != before ? "" : effect->rule, "");
    }
}

// A rule adds informers, whose events the controllers' own handlers must not act on.
TEST(rules_that_never_match_change_nothing) {
    g_autoptr(GString) rules = g_string_new(NULL);
    for (const HookInfo *info = hook_info; info < hook_info + HOOK_COUNT; info++)
        if (info->decision != NULL)
            g_string_append_printf(
                rules,
                "{name: %s, decide: %s, then: %s, if: {%s: '*', node.pods: 99, pool.nodes: 1, "
                "machineset.machines: 1, machine.priority: 1, token.exists: true}},",
                info->name, info->decision,
                info->words != NULL ? strrchr(info->words, '|') + 1 : "no",
                kind_info[info->subject].name);
    for (const Effect *effect = effects; effect < effects + COUNT_OF(effects); effect++) {
        g_autoptr(RunRecord) upstream = run_under(effect->profile, "", effect->story);
        g_autoptr(RunRecord) ruled = run_under(effect->profile, rules->str, effect->story);
        CHECK_INT(ruled->changes->len, upstream->changes->len);
        CHECK_INT(story_requests(ruled, NULL, NULL, NULL, NULL),
                  story_requests(upstream, NULL, NULL, NULL, NULL));
    }
}

TEST(an_optional_rule_may_name_what_the_scenario_lacks) {
    const char *story = THREE ", steps: [" SHRINK "]";
    g_autoptr(RunRecord) partly = run_under(
        "pr-1119",
        "{name: r, optional: true, decide: machineset.victim, then: first, "
        "if: {machine: [infra*, infra-1, worker-3], set: '!= infra-r1', node.taints: lacks mine}}",
        story);
    g_autoptr(RunRecord) typo = run_under("pr-1119",
                                          "{name: r, optional: true, decide: machineset.victim, "
                                          "then: first, if: {machine: wroker-3}}",
                                          story);
    CU_ASSERT(was_deleted(partly, "worker-3") && was_deleted(typo, "worker-1"));
    CHECK_CONTAINS(story_remark(typo, REMARK_RULE)->message, "did you mean 'worker-3'");
    CHECK_CONTAINS(
        error_of("{name: r, decide: machineset.victim, then: first, if: {machine: wroker-3}}"),
        "did you mean 'worker-3'");
}

TEST(a_case_asks_its_own_rules_first_and_replaces_by_name) {
    g_autoptr(RunRecord) run = run_under(
        "pr-1119",
        "{name: a, decide: machine.uncordon, then: no}, {name: b, decide: machine.uncordon, then: "
        "no}",
        THREE
        ", cases: [{name: c, policy: {rules: [{name: b, decide: machine.uncordon, then: yes}]}}]");
    g_autoptr(RunRecord) none =
        run_under("pr-1119", "{name: a, decide: machine.uncordon, then: no}",
                  THREE ", cases: [{name: c, policy: {rules: []}}]");
    CHECK_TEXT(run->profiles, "mcm=pr-1119 +rule:b +rule:a");
    CHECK_TEXT(none->profiles, "mcm=pr-1119");
}

TEST(a_rule_may_not_know_the_truth) {
    static const char *const terms[] = {"vm.exists: true", "node.cordoned-by: user",
                                        "node.rebooting: true"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        g_autofree char *rule = g_strdup_printf(
            "{name: r, optional: true, decide: machine.uncordon, then: no, if: {machine: '*', %s}}",
            terms[i]);
        CHECK_CONTAINS(error_of(rule), "a rule sees only a controller's cache");
    }
    CHECK_CONTAINS(
        error_of("{name: r, decide: drain.complete, then: no, if: {node: '*', cordoned-by: user}}"),
        "no cache has node.cordoned-by");
}

TEST(a_wrong_rule_is_explained) {
    CHECK_CONTAINS(
        error_of("{name: r, decide: machineset.victim, then: last, if: {node: '*', pods: 1}}"),
        "decides about a machine, not a node; start with {machine: \"*\"}, and reach the node's "
        "fields as 'node.FIELD'");
    CHECK_CONTAINS(error_of("{name: r, decide: machineset.victims, then: last}"),
                   "did you mean 'machineset.victim'");
    CHECK_CONTAINS(error_of("{name: r, decide: machineset.victim, then: yes}"),
                   "first, usual, last, skip");
    CHECK_CONTAINS(error_of("{name: r, decide: machineset.victim}"), "'then' is missing");
    CHECK_CONTAINS(error_of("{name: r, optional: true, decide: machineset.victim, then: last, if: "
                            "{machine: '*', prority: 1}}"),
                   "did you mean 'priority'");
    CHECK_CONTAINS(error_of("{name: r, decide: machine.uncordon, then: no}, {name: r, decide: "
                            "machine.uncordon, then: no}"),
                   "named 'r' already");
}
