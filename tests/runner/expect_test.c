#include "tests/lang/story.h"
#include "tests/test.h"

// a-1 is cordoned from 1m to 4m and a-2 from 3m to 6m; then a-2 is replaced by a-3.
#define STORY                                                                                      \
    "duration: 20m\nworld: {preset: bare}\npools: [{name: a, replicas: 2}]\n"                      \
    "workloads: [{name: web, replicas: 2}]\n"                                                      \
    "steps: [{id: close, at: 1m, cordon: a-1}, {at: 3m, cordon: a-2},\n"                           \
    "  {id: open, at: 4m, uncordon: a-1}, {at: 6m, uncordon: a-2},\n"                              \
    "  {at: 7m, taint: {node: a-1, key: blip}}, {at: 7m, untaint: {node: a-1, key: blip}},\n"      \
    "  {id: delete, at: 10m, delete-machine: a-2}]\n"

enum { HOLDS = -1, VACUOUS = -2 };

static RunRecord *judge(const char *expectation) {
    g_autofree char *text = g_strconcat(STORY "expect: [", expectation, "]", NULL);
    return story_run(text);
}

// The second of the first violation.
static int64_t verdict(const char *expectation) {
    g_autoptr(RunRecord) run = judge(expectation);
    const RecordedViolation *violation = story_violation(run, NULL);
    CHECK_INT(run->passed, violation == NULL && story_remark(run, REMARK_VACUOUS) == NULL);
    return violation != NULL ? violation->time / SECOND : run->passed ? HOLDS : VACUOUS;
}

TEST(always_means_all_and_never_means_any) {
    CHECK_INT(verdict("{always: {node: '*', unschedulable: false}}"), 60);
    CHECK_INT(verdict("{never: {node: '*', unschedulable: true}}"), 60);
    CHECK_INT(verdict("{never: {node: '*', unschedulable: true, count: '>= 2'}}"), 180);
    CHECK_INT(verdict("{always: {node: '*', unschedulable: false, count: '>= 1'}}"), 180);
    CHECK_INT(verdict("{always: {workload: web, ready: '>= 1'}}"), HOLDS);
}

TEST(an_instant_is_judged_at_its_end) {
    CHECK_INT(verdict("{never: {node: a-1, taints: has blip}}"), HOLDS);
}

TEST(each_object_has_its_own_clock) {
    CHECK_INT(verdict("{never: {node: '*', unschedulable: true}, for: 2m}"), 180);
    CHECK_INT(verdict("{never: {node: '*', unschedulable: true}, for: 4m}"), HOLDS);
    CHECK_INT(verdict("{never: {node: '*', unschedulable: true, count: '> 0'}, for: 4m}"), 300);
}

TEST(after_and_within_bound_the_time) {
    CHECK_INT(verdict("{never: {node: a-1, unschedulable: true}, after: open}"), HOLDS);
    CHECK_INT(verdict("{never: {node: a-2, unschedulable: true}, after: 5m}"), 300);
    CHECK_INT(verdict("{never: {node: a-2, unschedulable: true}, within: 2m}"), HOLDS);
    CHECK_INT(verdict("{eventually: {node: a-1, unschedulable: false}, after: close, within: 3m}"),
              HOLDS);
    CHECK_INT(verdict("{eventually: {node: a-1, unschedulable: false}, after: close, within: 2m}"),
              180);
    CHECK_INT(verdict("{eventually: {node: a-1, unschedulable: true}, for: 4m}"), 1200);
}

// The story, cut off at 3m30s: a-1 and a-2 stay cordoned.
static RunRecord *judge_cut(const char *expectation) {
    g_autofree char *text = g_strconcat(
        "duration: 210s\nworld: {preset: bare}\npools: [{name: a, replicas: 2}]\n"
        "steps: [{at: 1m, cordon: a-1}, {id: last, at: 200s, delete-machine: a-2}]\nexpect: [",
        expectation, "]", NULL);
    return story_run(text);
}

static int64_t verdict_cut(const char *expectation) {
    g_autoptr(RunRecord) run = judge_cut(expectation);
    const RecordedViolation *violation = story_violation(run, NULL);
    CHECK_INT(run->passed, violation == NULL);
    return violation != NULL ? violation->time / SECOND : HOLDS;
}

TEST(a_clock_that_runs_at_the_end_is_settled_in_overtime) {
    CHECK_INT(verdict_cut("{never: {node: a-1, unschedulable: true}, for: 3m}"), 240);
    CHECK_INT(verdict_cut("{always: {pool: a, running: 2}, for: 30s}"), 230);
    CHECK_INT(verdict_cut("{always: {pool: a, running: 2}, for: 3m}"), HOLDS);
    CHECK_INT(verdict_cut("{eventually: {node: a-1, unschedulable: true}, for: 3m}"), HOLDS);
    CHECK_INT(verdict_cut("{eventually: {machine: a-2, deleting: true}, for: 3m}") > 210, true);
    CHECK_INT(verdict_cut("{eventually: {node: a-3}, after: last, within: 5m}"), HOLDS);
    CHECK_INT(verdict_cut("{eventually: {node: a-3}, after: last, within: 20s}"), 220);
    CHECK_INT(verdict_cut("{never: {node: a-3}, after: last, within: 5m}"), 280);
}

TEST(overtime_opens_nothing_new) {
    CHECK_INT(
        verdict_cut("{never: {node: '*', count: 2, unschedulable: false}, after: last, for: 5s},"
                    "{eventually: {machine: a-3, phase: Running}}"),
        210);
    CHECK_INT(verdict_cut("{at-end: {machine: a-2}}, {never: {machine: a-3, phase: Running}},"
                          "{never: {node: a-1, ready: false}, within: 1h}"),
              HOLDS);
}

TEST(nothing_fails_at_random_or_follows_demand_in_overtime) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 10s, seed: 1, world: {preset: bare, meanNodeLifetime: 1d}, pools: "
                  "[{name: a, replicas: 3}],"
                  " workloads: [{name: web, demand: {replicas: {0s: 1, 1h: 2}}}],"
                  " expect: [{always: {node: '*', ready: true}, within: 10d}, {always: {workload: "
                  "web, replicas: 1}, within: 10d}]}");
    CU_ASSERT(run->passed && run->overtime >= 9 * DAY);
}

TEST(violations_past_the_first_hundred_are_counted) {
    g_autoptr(RunRecord) run = story_run("{duration: 1s, pools: [{name: a, replicas: 130}], "
                                         "expect: [{at-end: {node: '*', ready: false}}]}");
    CHECK_INT(run->violations->len, MAX_VIOLATIONS_OF_EXPECTATION);
    CHECK_CONTAINS(
        g_array_index(run->violations, RecordedViolation, run->violations->len - 1).message,
        "30 later violations are not listed");
}

TEST(an_absent_object_matches_only_by_saying_so) {
    CHECK_INT(verdict("{at-end: {node: a-2, exists: false}}"), HOLDS);
    CHECK_INT(verdict("{at-end: {node: a-2, unschedulable: false}}"), 1200);
    CHECK_INT(verdict("{at-end: {machine: '*', phase: Running}}"), HOLDS);
    CHECK_INT(verdict("{always: {machine: a-3, phase: '!= Failed'}}"), HOLDS);
    CHECK_INT(verdict("{always: {vm: '*', exists: true}}") / 60, 11);
    CHECK_INT(verdict("{never: {vm: '*', exists: false}}") / 60, 11);
}

TEST(changes_of_related_objects_count) {
    CHECK_INT(verdict("{never: {machine: '*', node.unschedulable: true}}"), 60);
    CHECK_INT(verdict("{never: {pod: '*', node.unschedulable: true}}"), 60);
    CHECK_INT(verdict("{never: {machine: a-1, node.pods: 2}}") / 60, 10);
    CHECK_INT(verdict("{always: {pool: a, running: 2}}"), 600);
    CHECK_INT(verdict("{always: {node: a-1, machineset.machines: 2}}"), 600);
}

TEST(a_process_stands_for_its_controllers) {
    CHECK_INT(verdict("{never: {node: '*', cordoned-by: provider}}") / 60, 10);
    CHECK_INT(verdict("{never: {node: '*', cordoned-by: machine}}") / 60, 10);
    CHECK_INT(verdict("{always: {node: '*', cordoned-by: '!= provider'}}") / 60, 10);
    CHECK_INT(verdict("{never: {node: '*', cordoned-by: mcm}}"), HOLDS);
}

TEST(requests_are_counted) {
    CHECK_INT(verdict("{at-end: {request: evict, result: OK, count: 1}}"), HOLDS);
    CHECK_INT(verdict("{at-end: {request: '*', verb: evict, count: 2}}"), 1200);
    CHECK_INT(verdict("{never: {request: {verb: cloud-delete, object: a-2}}}") / 60, 11);
    CHECK_INT(verdict("{never: {request: cloud-delete, result: '!= OK'}}"), HOLDS);
    CHECK_INT(verdict("{never: {request: evict}, after: 15m}"), HOLDS);
}

TEST(what_tests_nothing_fails) {
    CHECK_INT(verdict("{at-end: {node: a-9, exists: false}}"), VACUOUS);
    CHECK_INT(verdict("{never: {machine: a-9, phase: Failed}}"), VACUOUS);
    CHECK_INT(verdict("{never: {request: delete, object: a-9}}"), VACUOUS);
    CHECK_INT(verdict("{never: {request: evict, actor: autoscaler}}"), VACUOUS);
    CHECK_INT(verdict("{never: {request: evict, actor: mcm}}"), HOLDS);
    CHECK_INT(verdict("{never: {machine: [a-2, a-9], phase: Failed}}"), VACUOUS);
    CHECK_INT(verdict("{never: {machine: [a-2, a-3], phase: Failed}}"), HOLDS);
    CHECK_INT(verdict("{never: {request: evict, object: [web-1, web-9], result: 429}}"), VACUOUS);
    CHECK_INT(verdict("{eventually: {node: a-1, ready: true}}"), VACUOUS);
    CHECK_INT(verdict("{eventually: {node: a-1, ready: true}, after: delete}"), VACUOUS);
    CHECK_INT(verdict("{eventually: {node: a-1, unschedulable: true}, after: close}"), HOLDS);
}

TEST(a_violation_says_what_was_expected_and_found) {
    g_autoptr(RunRecord) run = judge("{always: {node: '*', unschedulable: false}, name: open}");
    const RecordedViolation *violation = story_violation(run, "open");
    CHECK_TEXT(violation->message, "expected always {node: \"*\", unschedulable: false}, but node "
                                   "a-1 had unschedulable: true");
    CHECK_TEXT(violation->actor, "user");
    CHECK_INT(violation->line, 9);
    CHECK_TEXT(g_array_index(run->events, RecordedEvent, violation->event - 1).verb, "cordon");
}

TEST(namesakes_are_two_things) {
#define TWO STORY "expect: [{at-end: {node: a-1}}, {at-end: {node: a-2}}]\n"
    g_autoptr(RunRecord) right = story_run(TWO "violates: [at-end#2]");
    g_autoptr(RunRecord) wrong = story_run(TWO "may-violate: [at-end#1]");
    CU_ASSERT(right->passed && !wrong->passed);
    CU_ASSERT(story_violation(wrong, "at-end#2") != NULL &&
              story_violation(wrong, "at-end#1") == NULL);
}

TEST(a_case_must_violate_all_that_it_lists_and_no_more) {
#define BROKEN STORY "expect: [{never: {node: a-1, unschedulable: true}}, {at-end: {node: a-1}}]\n"
    g_autoptr(RunRecord) listed = story_run(BROKEN "violates: [never]");
    g_autoptr(RunRecord) allowed = story_run(BROKEN "may-violate: [never, at-end, no-leak]");
    g_autoptr(RunRecord) missing = story_run(BROKEN "violates: [never, at-end]");
    g_autoptr(RunRecord) other = story_run(BROKEN "may-violate: [at-end]");
    CU_ASSERT(listed->passed && allowed->passed && !missing->passed && !other->passed);
    CHECK_TEXT(story_remark(missing, REMARK_MISSING_VIOLATION)->subject, "at-end");
}
