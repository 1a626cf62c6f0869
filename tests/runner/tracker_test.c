#include "tests/lang/story.h"
#include "tests/test.h"

#define STORY                                                                                      \
    "duration: 30m\nworld: {preset: bare}\nchecks: off\n"                                          \
    "pools: [{name: a, replicas: 6, maxSurge: 3}, {name: b, replicas: 2}]\n"                       \
    "workloads: [{name: web, replicas: 12}]\n"                                                     \
    "steps: [{at: 1m, rollout: a}, {at: 2m, fail-node: b-1}]\nexpect:\n"

static char *random_expectation(Rng *rng, int number) {
    static const char *const keywords[] = {"never", "always", "eventually", "at-end"};
    static const char *const conditions[] = {"machine: '*', phase: Running",
                                             "machine: '*', phase: Pending",
                                             "machine: 'a-*', phase: Running",
                                             "machine: [a-7, 'a-*'], phase: Running",
                                             "node: '*', pods: '> 1'",
                                             "node: a-7, pods: '> 1'",
                                             "vm: '*', exists: false",
                                             "pool: a, running: '> 6'",
                                             "pod: '*', node.unschedulable: true",
                                             "request: evict",
                                             "request: delete, object: [a-1, 'a-*']"};
    static const char *const comparisons[] = {"=", "!=", "<", ">="};
    const char *condition = conditions[rng_below(rng, COUNT_OF(conditions))];
    g_autofree char *count =
        g_str_has_prefix(condition, "request") || rng_below(rng, 2) == 0
            ? g_strdup_printf(", count: '%s %d'", comparisons[rng_below(rng, 4)],
                              (int)rng_below(rng, 10))
            : g_strdup("");
    return g_strdup_printf("- {name: e%d, %s: {%s%s}, after: %dm}\n", number,
                           keywords[rng_below(rng, 4)], condition, count, (int)rng_below(rng, 4));
}

static char *violations_of(const RunRecord *run, int number) {
    g_autofree char *name = g_strdup_printf("e%d", number);
    GString *text = g_string_new("");
    for (guint i = 0; i < run->violations->len; i++) {
        const RecordedViolation *violation = &g_array_index(run->violations, RecordedViolation, i);
        if (strcmp(violation->check, name) == 0)
            g_string_append_printf(text, "%d %s\n", (int)violation->time, violation->message);
    }
    return g_string_free(text, FALSE);
}

TEST(an_expectation_is_judged_among_many_as_it_is_alone) {
    enum { COUNT = 60 };
    Rng rng = {4};
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) all = g_string_new(STORY);
    for (int i = 0; i < COUNT; i++) {
        g_ptr_array_add(lines, random_expectation(&rng, i));
        g_string_append(all, lines->pdata[i]);
    }
    g_autoptr(RunRecord) together = story_run(all->str);
    CU_ASSERT(together->violations->len > COUNT / 2);
    for (int i = 0; i < COUNT; i++) {
        g_autofree char *text = g_strconcat(STORY, lines->pdata[i], NULL);
        g_autoptr(RunRecord) alone = story_run(text);
        g_autofree char *expected = violations_of(alone, i), *found = violations_of(together, i);
        CHECK_TEXT(found, expected);
    }
}

TEST(a_count_is_noticed_when_it_is_reached) {
    for (int count = 1; count <= 12; count++) {
        g_autofree char *text =
            g_strdup_printf(STORY "- {never: {request: evict, count: '>= %d'}}", count);
        g_autoptr(RunRecord) run = story_run(text);
        Time reached = -1;
        for (guint i = 0, seen = 0; i < run->events->len && reached < 0; i++) {
            const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
            if (event->type == EVENT_REQUEST && strcmp(event->verb, "evict") == 0 &&
                ++seen == (guint)count)
                reached = event->time;
        }
        const RecordedViolation *violation = story_violation(run, NULL);
        CHECK_INT(violation != NULL ? violation->time : -1, reached);
    }
}

TEST(pods_follow_their_node_whether_named_or_matched) {
    static const char *const terms[] = {"node.unschedulable: true", "node.pods: '> 1'",
                                        "machine.phase: Terminating"};
    // As found by looking at every pod after each change.
    static const Time times[] = {150705, 0, 140435};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        g_autoptr(GString) text = g_string_new(STORY);
        g_string_append_printf(text, "- {name: e0, never: {pod: '*', ready: true, %s}}\n",
                               terms[i]);
        g_string_append(text, "- {name: e1, optional: true, never: {pod: [web-1");
        for (int pod = 2; pod <= 60; pod++)
            g_string_append_printf(text, ", web-%d", pod);
        g_string_append_printf(text, "], ready: true, %s}}\n", terms[i]);
        g_autoptr(RunRecord) run = story_run(text->str);
        const RecordedViolation *first[2] = {story_violation(run, "e0"),
                                             story_violation(run, "e1")};
        CU_ASSERT_FATAL(first[0] != NULL && first[1] != NULL);
        CHECK_INT(first[0]->time, times[i]);
        CHECK_INT(first[0]->time, first[1]->time);
        CHECK_TEXT(first[0]->object, first[1]->object);
    }
}
