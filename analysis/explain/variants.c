#include "analysis/explain/variants.h"

#include "lang/library.h"

// Each script there is a switch, and is tried as that.
#define SWITCH_SCRIPTS "scenarios/hardened/"

typedef struct {
    Runner *runner;
    RunPlan plan;
    const RecordedViolation *violation;
    bool violated[CHECK_COUNT]; // without any change
    bool vacuous;
} Subject;

static VariantResult judge(const Subject *subject, const Case *c, GError **error) {
    RunPlan plan = subject->plan;
    plan.c = c;
    const Trial *trial = runner_try(subject->runner, &plan);
    const char *reason = subject->violation->reason;
    if (trial->status == SIM_SCRIPT_FAILED)
        input_error(error, INPUT_ERROR_INVALID, (Place){0}, "%s", trial->failure);
    bool broken = trial->status != SIM_OK;
    for (const Violation *each = trial->violations;
         each < trial->violations + trial->violation_count; each++) {
        const bool same_check = g_str_equal(violation_name(c, each), subject->violation->check);
        if (same_check && (*reason == '\0' || g_str_equal(violation_reason(each), reason)))
            return VARIANT_AFFECTED;
        broken |= same_check || (violation_is_of_check(each) && !subject->violated[each->check]);
    }
    if (broken)
        return VARIANT_OTHERWISE_BROKEN;
    return trial->all_hit && (!trial->vacuous || subject->vacuous) ? VARIANT_CURED
                                                                   : VARIANT_UNTESTED;
}

// Takes the variant's setting. An autoscaler that went with the one MCM goes with the other.
static bool try_variant(const Subject *subject, Variant variant, GArray *variants, GError **error) {
    const Case *c = subject->plan.c;
    g_autoptr(Overrides) overrides = overrides_new();
    g_autoptr(Scenario) scenario =
        overrides_add_policy(overrides, variant.setting, error)
            ? scenario_from_document(c->document, c->scenario->path, overrides, error)
            : NULL;
    variant.result = VARIANT_UNTESTED;
    if (scenario != NULL) {
        Policy *policy = &scenario->cases->policy;
        if (policy->profiles[COMPONENT_MCM] != c->policy.profiles[COMPONENT_MCM] &&
            c->policy.profiles[COMPONENT_AUTOSCALER] == policy_suitable_autoscaler(&c->policy))
            policy_apply_profile(policy, policy_suitable_autoscaler(policy));
        variant.result = judge(subject, scenario->cases, error);
    }
    if (variant.profile != PROFILE_NEVER ||
        (scenario != NULL && variant.result != VARIANT_AFFECTED))
        g_array_append_val(variants, variant);
    else
        g_free(variant.setting);
    return error == NULL || *error == NULL;
}

// A step that stands for the autoscaler is no fault of the autoscaler's.
static Component component_of(const Case *c, const RecordedViolation *violation) {
    if (c->spec.autoscaler && g_str_equal(violation->actor, actor_info[ACTOR_AUTOSCALER].name))
        return COMPONENT_AUTOSCALER;
    bool of_mco = !cluster_spec_has_manager(&c->spec, MANAGER_MCM);
    for (Actor actor = 0; actor < ACTOR_COUNT; actor++)
        of_mco |= g_str_equal(actor_info[actor].name, violation->actor) &&
                  (actor_info[actor].process == PROCESS_MCO || actor == ACTOR_DAEMON);
    return of_mco ? COMPONENT_MCO : COMPONENT_MCM;
}

static void try_switches(const Subject *subject, Variants *variants) {
    const Case *c = subject->plan.c;
    for (Switch which = 0; which < SWITCH_COUNT; which++) {
        const SwitchInfo *info = &switch_info[which];
        g_auto(GStrv) values = g_strsplit(info->values, "|", -1);
        for (guint value = 0; values[value] != NULL; value++)
            // Taking a released change back is no remedy.
            if (value != c->policy.switches[which] && (value != 0 || info->since == PROFILE_NEVER))
                try_variant(subject,
                            (Variant){g_strjoin("=", info->name, values[value], NULL),
                                      PROFILE_NEVER, which, 0},
                            variants->remedies, NULL);
    }
}

static GArray *variant_array(void) {
    return g_array_new(FALSE, FALSE, sizeof(Variant));
}

bool variants_try(Runner *runner, const RunPlan *plan, const RecordedViolation *violation,
                  char *const *scripts, Variants *variants, GError **error) {
    Subject subject = {.runner = runner, .plan = *plan, .violation = violation};
    const Trial *trial = runner_try(runner, plan);
    subject.vacuous = trial->vacuous;
    for (size_t i = 0; i < trial->violation_count; i++)
        if (violation_is_of_check(&trial->violations[i]))
            subject.violated[trial->violations[i].check] = true;
    *variants = (Variants){component_of(plan->c, violation), variant_array(), variant_array()};
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
        if (profile_info[profile].component == variants->component)
            try_variant(&subject,
                        (Variant){g_strjoin("=", component_names[variants->component],
                                            profile_info[profile].name, NULL),
                                  profile, SWITCH_COUNT, 0},
                        variants->versions, NULL);
    try_switches(&subject, variants);
    for (const LibraryFile *file = library_files; file->path != NULL; file++)
        if (g_str_has_suffix(file->path, ".lua") && !g_str_has_prefix(file->path, SWITCH_SCRIPTS))
            try_variant(&subject,
                        (Variant){g_strconcat(LIBRARY_PREFIX, file->path, NULL), PROFILE_NEVER,
                                  SWITCH_COUNT, 0},
                        variants->remedies, NULL);
    for (; *scripts != NULL; scripts++)
        if (!try_variant(&subject, (Variant){g_strdup(*scripts), PROFILE_NEVER, SWITCH_COUNT, 0},
                         variants->remedies, error))
            return false;
    return true;
}

void variants_clear(Variants *variants) {
    GArray *arrays[] = {variants->versions, variants->remedies};
    for (size_t i = 0; i < COUNT_OF(arrays) && arrays[i] != NULL; i++) {
        for (guint j = 0; j < arrays[i]->len; j++)
            g_free(g_array_index(arrays[i], Variant, j).setting);
        g_array_unref(arrays[i]);
    }
}
