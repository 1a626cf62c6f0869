#include "analysis/compare/differences.h"

#include "tests/test.h"

#define RULE(name, answer) "{name: " name ", decide: machine.uncordon, then: " answer "}"

static const char *const policies[] = {
    "mcm: v0.61.0",
    "mcm: v0.61.3",
    "mcm: pr-1135",
    "mcm: v0.61.2, autoscaler: gen1",
    "switches: {on-node-error: retry, delete-marked: off}, flags: {machine-health-timeout: 1m}",
    "rules: [" RULE("a", "yes") ", " RULE("b", "no") ", " RULE("c", "no") "]",
    "rules: [" RULE("c", "no") ", " RULE("b", "no") ", " RULE("a", "yes") "]",
    "rules: [" RULE("d", "no") ", " RULE("b", "yes") "]",
};

static Scenario *load(const char *policy) {
    g_autoptr(Overrides) overrides = overrides_new();
    g_autofree char *text = g_strdup_printf("{%s}", policy);
    CU_ASSERT(overrides_add_policy_text(overrides, text, "policy.yaml", NULL));
    return scenario_parse("{duration: 1m, pools: [{name: worker, replicas: 1}]}", "s.yaml",
                          overrides, NULL);
}

TEST(all_differences_together_make_the_new_policy) {
    for (size_t i = 0; i < COUNT_OF(policies) * COUNT_OF(policies); i++) {
        size_t first = i / COUNT_OF(policies), second = i % COUNT_OF(policies);
        g_autoptr(Scenario) base = load(policies[first]), with = load(policies[second]);
        g_autoptr(Differences) differences = differences_new(base->cases, with->cases);
        CHECK_INT(differences->list->len == 0, first == second);
        g_autofree bool *all = g_new(bool, differences->list->len + 1);
        memset(all, true, differences->list->len);
        g_autoptr(Scenario) made = differences_apply(differences, all);
        const Policy *actual = &made->cases->policy, *wanted = &with->cases->policy;
        CU_ASSERT(memcmp(actual->switches, wanted->switches, sizeof wanted->switches) == 0);
        CU_ASSERT(memcmp(actual->flags, wanted->flags, sizeof wanted->flags) == 0);
        CU_ASSERT_FATAL(actual->rules.count == wanted->rules.count);
        for (size_t k = 0; k < wanted->rules.count; k++) {
            CHECK_TEXT(actual->rules.items[k].name, wanted->rules.items[k].name);
            CHECK_INT(actual->rules.items[k].answer, wanted->rules.items[k].answer);
        }
    }
}

TEST(a_component_that_does_not_run_makes_no_difference) {
    g_autoptr(Scenario) base = load("mco: no-recordon"), with = load("mco: recordon-on-retry");
    g_autoptr(Differences) differences = differences_new(base->cases, with->cases);
    CHECK_INT(differences->list->len, 0);
}
