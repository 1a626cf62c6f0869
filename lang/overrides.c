#include "lang/overrides.h"

#include <string.h>

#include "lang/policy_keys.h"
#include "lang/rule_keys.h"
#include "lang/script_keys.h"

// A list of policies, and a schedule or NULL.
struct Overrides {
    Doc *policies, *schedule;
};

Overrides *overrides_copy(const Overrides *overrides) {
    Overrides *copy = g_new0(Overrides, 1);
    copy->policies = overrides != NULL ? doc_copy(overrides->policies) : doc_new(DOC_LIST);

    if (overrides != NULL && overrides->schedule != NULL)
        copy->schedule = doc_copy(overrides->schedule);
    return copy;
}

Overrides *overrides_new(void) {
    return overrides_copy(NULL);
}

void overrides_free(Overrides *overrides) {
    if (overrides == NULL)
        return;
    doc_free(overrides->policies);

    doc_free(overrides->schedule);
    g_free(overrides);
}

// Reads the policies so far as one. A flag that none of their scripts declares may yet be one of a
// scenario's, so it is left out.
static void try_policies(Reader *reader, const Doc *policies, Case *scratch) {
    g_autoptr(Doc) whole = doc_new(DOC_MAP);
    for (guint i = 0; i < policies->count && reader_ok(reader); i++) {
        read_keys(reader, policies->items[i], policy_keys, scratch);
        if (reader_ok(reader))
            policy_lay_over(whole, policies->items[i], SWITCHES_GO);
    }
    Doc *flags = doc_get(whole, "flags");
    for (guint i = flags != NULL ? flags->count : 0; i > 0; i--)
        if (!is_flag_name(flags->items[i - 1]->key))
            doc_remove_at(flags, i - 1);
    scratch->document = whole;
    settle_policy(reader, scratch);
    scratch->document = NULL;
}

static void check_setting(Reader *reader, const Doc *flag, const Doc *declared) {
    if (is_flag_name(flag->key) || doc_get(declared, flag->key) != NULL)
        return;
    g_autofree char *components = ROW_WORDS(component_names, COMPONENT_COUNT);
    g_autofree char *switches = ROW_WORDS(switch_info, SWITCH_COUNT);
    g_autofree char *flags = flag_words();
    g_autofree char *known = g_strjoin("|", components, "defaults", switches, flags, NULL);
    g_auto(GStrv) words = g_strsplit(known, "|", -1);
    const char *nearest = nearest_word(flag->key, words);
    if (nearest != NULL && (is_near_miss(flag->key, nearest) ||
                            strstr(nearest, flag->key) != NULL || strchr(nearest, '-') == NULL))
        reader_fail_unknown(reader, flag->key_place, "component, switch or flag", flag->key, known);
}

// Finds what is wrong with a policy whatever the scenario, so that it is said once.
static bool add_policy(Overrides *overrides, const Doc *policy, GError **error) {
    Arena arena = {0};
    Case scratch = {.spec = cluster_spec_default(), .policy = policy_default()};
    Reader reader = {.arena = &arena, .spec = &scratch.spec};
    Doc *general = doc_append(overrides->policies, doc_copy(policy));
    rules_make_optional(doc_get(general, "rules"));
    if (policy->type == DOC_NULL)
        reader_fail(&reader, policy->place,
                    "the file is empty; a policy has at least one key, such as 'mcm: pr-1119'");
    scripts_include(&reader, general);
    try_policies(&reader, overrides->policies, &scratch);
    const Doc *flags = doc_get(general, "flags");
    for (guint i = 0; reader_ok(&reader) && flags != NULL && i < flags->count; i++)
        check_setting(&reader, flags->items[i], script_flags(&scratch.policy));
    scripts_release(&scratch.policy);
    arena_destroy(&arena);
    if (reader_ok(&reader))
        return true;
    doc_remove_at(overrides->policies, overrides->policies->count - 1);
    g_propagate_error(error, reader.error);
    return false;
}

static void set_place(Doc *doc, const char *origin) {
    doc->place = doc->key_place = (Place){.file = g_intern_string(origin)};
    for (guint i = 0; i < doc->count; i++)
        set_place(doc->items[i], origin);
}

static bool add_setting(Overrides *overrides, const char *argument, GError **error) {
    g_auto(GStrv) parts = g_strsplit(argument, "=", 2);
    g_autofree char *origin = g_strconcat("--policy ", argument, NULL);
    g_autoptr(Doc) policy = doc_new(DOC_MAP);
    const char *key = parts[0] + (*parts[0] == '+'); // as a summary spells it
    if (g_str_has_prefix(key, "switches.") || g_str_has_prefix(key, "flags."))
        key = strchr(key, '.') + 1; // as a policy file nests it
    Doc *parent = policy;
    if (FIND_ROW(key, switch_info, SWITCH_COUNT) < SWITCH_COUNT) {
        parent = doc_set(policy, "switches", doc_new(DOC_MAP));
    } else if (FIND_ROW(key, component_names, COMPONENT_COUNT) == COMPONENT_COUNT &&
               strcmp(key, "defaults") != 0) {
        parent = doc_set(policy, "flags", doc_new(DOC_MAP));
    }
    doc_set(parent, key, doc_new_text(parts[1]));
    set_place(policy, origin);
    return add_policy(overrides, policy, error);
}

// `hardened` is the name of a profile of more than one component.
static bool add_profiles(Overrides *overrides, const char *name, GError **error) {
    g_autoptr(Doc) policy = doc_new(DOC_MAP);
    for (const ProfileInfo *info = profile_info; info < profile_info + PROFILE_COUNT; info++)
        if (strcmp(info->name, name) == 0)
            doc_set(policy, component_names[info->component], doc_new_text(name));
    return add_policy(overrides, policy, error);
}

static bool add_script(Overrides *overrides, const char *path, GError **error) {
    g_autoptr(Doc) policy = doc_new(DOC_MAP);
    doc_set(policy, "scripts", doc_new_text(path));
    return add_policy(overrides, policy, error);
}

bool overrides_add_policy(Overrides *overrides, const char *argument, GError **error) {
    if (path_ends_in(argument, ".lua") &&
        (strchr(argument, '=') == NULL || g_file_test(argument, G_FILE_TEST_EXISTS)))
        return add_script(overrides, argument, error);
    if (strchr(argument, '=') != NULL && !g_file_test(argument, G_FILE_TEST_EXISTS))
        return add_setting(overrides, argument, error);
    if (FIND_ROW(argument, profile_info, PROFILE_COUNT) < PROFILE_COUNT &&
        !g_file_test(argument, G_FILE_TEST_EXISTS))
        return add_profiles(overrides, argument, error);
    g_autoptr(Doc) policy = doc_load(argument, error);
    return policy != NULL && add_policy(overrides, policy, error);
}

bool overrides_add_policy_text(Overrides *overrides, const char *text, const char *file,
                               GError **error) {
    g_autoptr(Doc) policy = doc_parse(text, file, error);
    return policy != NULL && add_policy(overrides, policy, error);
}

void overrides_append(Overrides *overrides, const Overrides *other) {
    for (guint i = 0; i < other->policies->count; i++)
        doc_append(overrides->policies, doc_copy(other->policies->items[i]));
}

void overrides_add_profiles(Overrides *overrides, const Overrides *other) {
    Doc *profiles = doc_append(overrides->policies, doc_new(DOC_MAP));
    for (guint i = 0; i < other->policies->count; i++) {
        for (Component component = 0; component < COMPONENT_COUNT; component++) {
            const Doc *name = doc_get(other->policies->items[i], component_names[component]);
            if (name != NULL)
                doc_set(profiles, name->key, doc_copy(name));
        }
    }
}

bool overrides_set_schedule(Overrides *overrides, const char *text, GError **error) {
    doc_free(overrides->schedule);
    overrides->schedule = doc_parse(text, "schedule", error);
    return overrides->schedule != NULL;
}

void overrides_lay_over(const Overrides *overrides, Doc *whole_case) {
    if (overrides == NULL)
        return;
    for (guint i = 0; i < overrides->policies->count; i++)
        policy_lay_over(whole_case, overrides->policies->items[i], SWITCHES_GO);
    if (overrides->schedule != NULL)
        doc_set(whole_case, "schedule", doc_copy(overrides->schedule));
}
