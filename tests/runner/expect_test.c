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

TEST(a_case_must_violate_all_that_it_lists_and_no_more) {
#define BROKEN STORY "expect: [{never: {node: a-1, unschedulable: true}}, {at-end: {node: a-1}}]\n"
    g_autoptr(RunRecord) listed = story_run(BROKEN "violates: [never]");
    g_autoptr(RunRecord) allowed = story_run(BROKEN "may-violate: [never, at-end, no-leak]");
    g_autoptr(RunRecord) missing = story_run(BROKEN "violates: [never, at-end]");
    g_autoptr(RunRecord) other = story_run(BROKEN "may-violate: [at-end]");
    CU_ASSERT(listed->passed && allowed->passed && !missing->passed && !other->passed);
    CHECK_TEXT(story_remark(missing, REMARK_MISSING_VIOLATION)->subject, "at-end");
}
