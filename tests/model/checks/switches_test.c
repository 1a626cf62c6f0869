// Every switch must matter: flipping it alone changes what some case of the library violates.
#include <string.h>

#include "lang/library.h"
#include "runner/run.h"
#include "tests/test.h"

// Loads the case again, since a switch may bring a script or another default for a flag.
static Scenario *load_flipped(const Case *c, Switch which) {
    const SwitchInfo *info = &switch_info[which];
    g_autofree char *value = words_at(info->values, !c->policy.switches[which]);
    g_autofree char *policy = g_strdup_printf(
        "{policy: {autoscaler: %s, switches: {%s: %s}}}",
        profile_info[c->policy.profiles[COMPONENT_AUTOSCALER]].name, info->name, value);
    g_autoptr(Doc) overlay = doc_parse(policy, "flipped", NULL);
    g_autoptr(Doc) document = doc_copy(c->document);
    policy_lay_over(document, doc_get(overlay, "policy"), SWITCHES_STAY);
    g_autoptr(GError) error = NULL;
    Scenario *flipped = scenario_from_document(document, c->scenario->path, NULL, &error);
    CHECK_TEXT(error != NULL ? error->message : "", "");
    for (Switch other = 0; flipped != NULL && other < SWITCH_COUNT; other++)
        CHECK_INT(flipped->cases->policy.switches[other] != c->policy.switches[other],
                  other == which);
    return flipped;
}

// A bit for each check and expectation.
static uint64_t violated(Runner *runner, const Case *c) {
    const Trial *trial = runner_try(runner, &(RunPlan){.c = c});
    CHECK_INT(trial->status, SIM_OK);
    uint64_t set = 0;
    for (size_t i = 0; i < trial->violation_count; i++)
        set |= (uint64_t)1 << (trial->violations[i].check + trial->violations[i].expectation);
    return set;
}

// Whether a case is worth trying for a switch.
typedef bool (*Clue)(const Case *c, Switch which);

static bool names_it(const Case *c, Switch which) {
    return strstr(c->scenario->text, switch_info[which].name) != NULL;
}

static bool cases_differ_in_it(const Case *c, Switch which) {
    for (size_t i = 0; i < c->scenario->case_count; i++)
        if (c->scenario->cases[i].policy.switches[which] != c->policy.switches[which])
            return true;
    return false;
}

static bool shows_a_fault(const Case *c, Switch which) {
    return doc_get(c->document, "violates") != NULL && !policy_is_on(&c->policy, which);
}

static bool shows_a_race(const Case *c, Switch which) {
    return shows_a_fault(c, which) && (strstr(c->scenario->path, "scenarios/races/") != NULL ||
                                       strstr(c->scenario->path, "scenarios/findings/") != NULL);
}

static bool flipping_matters(Runner *runner, const Case *c, Switch which) {
    g_autoptr(Scenario) flipped = load_flipped(c, which);
    return flipped != NULL && violated(runner, c) != violated(runner, flipped->cases);
}

// Trying every case for every switch would take a minute, so the likeliest come first.
static bool has_witness(Runner *runner, const GPtrArray *library, Switch which) {
    static const Clue clues[] = {names_it, cases_differ_in_it, shows_a_race, shows_a_fault};
    for (size_t clue = 0; clue < COUNT_OF(clues); clue++) {
        for (guint i = 0; i < library->len; i++) {
            const Scenario *scenario = library->pdata[i];
            for (const Case *c = scenario->cases; c < scenario->cases + scenario->case_count; c++)
                if (clues[clue](c, which) && flipping_matters(runner, c, which))
                    return true;
        }
    }
    return false;
}

TEST(each_switch_changes_a_verdict) {
    g_autoptr(GPtrArray) library = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
    for (const LibraryFile *file = library_files; file->path != NULL; file++) {
        g_autofree char *path = g_build_filename(SOURCE_DIR, file->path, NULL);
        Scenario *scenario = scenario_load(path, NULL, NULL); // NULL for a policy or a script
        if (scenario != NULL)
            g_ptr_array_add(library, scenario);
    }
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GString) without_witness = g_string_new(NULL);
    for (Switch which = 0; which < SWITCH_COUNT; which++)
        if (!has_witness(runner, library, which))
            g_string_append_printf(without_witness, "%s ", switch_info[which].name);
    CHECK_TEXT(without_witness->str, "");
}
