#include "lang/policy_keys.h"

#include <string.h>

#include "lang/rule_keys.h"
#include "lang/script_keys.h"
#include "lang/yaml/schema.h"
#include "lang/yaml/syntax.h"
#include "model/autoscaler/defaults.h"

static char *profile_words(Component component) {
    GString *words = g_string_new("");
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
        if (profile_info[profile].component == component)
            g_string_append_printf(words, "%s%s", words->len > 0 ? "|" : "",
                                   profile_info[profile].name);
    return g_string_free(words, FALSE);
}

static Component component_of(const char *name) {
    return (Component)FIND_ROW(name, component_names, COMPONENT_COUNT);
}

static void read_profile(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Component component = component_of(key->name);
    g_autofree char *words = profile_words(component);
    // A release that has no profile of its own is no slip of the finger.
    if (component == COMPONENT_MCM &&
        FIND_ROW(doc->text, profile_info, PROFILE_COUNT) == PROFILE_COUNT &&
        g_regex_match_simple("^(v[0-9.]+|master|main|latest)$", doc->text, 0, 0)) {
        g_autoptr(GString) all = g_string_new(words);
        g_string_replace(all, "|", ", ", 0);
        reader_fail(reader, doc->place,
                    "unknown profile '%s'; take the last before your version, of: %s. The default, "
                    "%s, is master as it was modelled",
                    doc->text, all->str, profile_info[policy_default().profiles[component]].name);
    }
    Profile first = 0;
    while (profile_info[first].component != component)
        first++;
    policy_apply_profile(member, (Profile)(first + read_choice(reader, doc, "profile", words)));
}

static void describe_profile(GString *out, const Key *key) {
    g_autofree char *words = profile_words(component_of(key->name));
    schema_append_words(out, words);
}

static bool is_on_off(Switch which) {
    return strcmp(switch_info[which].values, "off|on") == 0;
}

static void read_switch_map(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Policy *policy = member;
    for (guint i = 0; read_is_map(reader, doc) && i < doc->count; i++) {
        const Doc *entry = doc->items[i];
        Doc name = doc_key(entry);
        Switch which = (Switch)READ_ROW(reader, &name, "switch", switch_info, SWITCH_COUNT);
        policy->switches[which] =
            (uint8_t)(is_on_off(which)
                          ? read_boolean(reader, entry)
                          : read_choice(reader, entry, "value", switch_info[which].values));
    }
}

static void describe_switches(GString *out, const Key *key) {
    schema_open_map(out);
    for (Switch which = 0; which < SWITCH_COUNT; which++)
        schema_append_property(
            out, &(Key){switch_info[which].name, is_on_off(which) ? &key_boolean : &key_choice,
                        .meaning = switch_info[which].meaning, .words = switch_info[which].values});
    g_string_append_c(out, '}');
}

static int64_t read_condition_types(Reader *reader, const Doc *doc) {
    int64_t types = 0;
    for (guint i = 0; i < doc_length(doc); i++) {
        g_auto(GStrv) names =
            g_strsplit(read_text(reader, doc_item(doc, i)), ",", CONDITION_CAPACITY + 1);
        for (char **name = names; *name != NULL; name++) {
            Doc type = doc_excerpt(g_strstrip(*name), doc->place);
            types |= CONDITION_BIT(read_condition_type(reader, &type));
        }
    }
    return types;
}

static int64_t read_flag(Reader *reader, const Doc *doc, const FlagInfo *info) {
    int64_t value = 0;
    switch (info->type) {
    case FLAG_TYPE_DURATION:
        key_duration.read(reader, doc, &(Key){info->name, .least = info->least}, &value);
        return value;
    case FLAG_TYPE_COUNT:
        return read_integer(reader, doc, info->least, 1000000);
    case FLAG_TYPE_BOOLEAN:
        return read_boolean(reader, doc);
    case FLAG_TYPE_RATIO:
        if (parse_quantity(read_text(reader, doc), RATIO_ONE, &value) != NULL || value > RATIO_ONE)
            reader_fail(reader, doc->place,
                        "%s must be a number from 0 to 1, such as 0.5, but here is '%s'",
                        info->name, doc->text);
        return value;
    case FLAG_TYPE_CONDITIONS:
        return read_condition_types(reader, doc);
    default:
        return read_choice(reader, doc, "value", info->values);
    }
}

char *flag_words(void) {
    g_autofree char *rows = ROW_WORDS(flag_info, FLAG_COUNT);
    GString *words = g_string_new(rows);
    for (const FlagInfo *info = flag_info; info < flag_info + FLAG_COUNT; info++)
        if (g_str_has_prefix(info->name, "mcm."))
            g_string_append_printf(words, "|%s", strchr(info->name, '.') + 1);
    return g_string_free(words, FALSE);
}

// What names one process wins over what names none. Other names wait for the scripts.
static void read_flags(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Policy *policy = &((Case *)member)->policy;
    for (guint i = 0; read_is_map(reader, doc) && i < doc->count; i++) {
        const Doc *entry = doc->items[i];
        for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
            const char *name = flag_info[flag].name;
            if (!flag_is_named(flag, entry->key) ||
                (strcmp(name, entry->key) != 0 && doc_get(doc, name) != NULL))
                continue;
            policy->flags[flag] = read_flag(reader, entry, &flag_info[flag]);
            policy->flag_given[flag] = true;
        }
    }
}

static void describe_flags(GString *out, const Key *key) {
    static const KeyType *const types[] = {
        [FLAG_TYPE_DURATION] = &key_duration, [FLAG_TYPE_COUNT] = &key_count,
        [FLAG_TYPE_BOOLEAN] = &key_boolean,   [FLAG_TYPE_RATIO] = &key_text,
        [FLAG_TYPE_CONDITIONS] = NULL,        [FLAG_TYPE_CHOICE] = &key_choice};
    schema_open_map(out);
    for (const FlagInfo *info = flag_info; info < flag_info + FLAG_COUNT; info++) {
        Key row = {info->name, types[info->type], .meaning = info->meaning, .words = info->values};
        schema_append_property(out, &row);
        if (!g_str_has_prefix(info->name, "mcm."))
            continue;
        row.name = strchr(info->name, '.') + 1;
        row.meaning = "For both of MCM's processes.";
        schema_append_property(out, &row);
    }
    g_string_append_c(out, '}');
}

static const KeyType key_profile = {read_profile, NULL, describe_profile};
static const KeyType key_switches = {read_switch_map, NULL, describe_switches};
const KeyType key_flags = {read_flags, NULL, describe_flags};
const KeyType key_defaults = {NULL, "\"enum\": [\"gardener\", \"binary\"]", NULL};

const Key policy_keys[] = {
    {"defaults", &key_defaults, .meaning = "As at the top of a scenario."},
    KEY("mcm", key_profile, Case, policy, "The version of machine-controller-manager."),
    KEY("mco", key_profile, Case, policy, "The version of the machine-config-operator."),
    KEY("autoscaler", key_profile, Case, policy,
        "The generation of the autoscaler; by default the one that suits MCM."),
    KEY("switches", key_switches, Case, policy, "Single behaviours, on top of the profiles."),
    {"flags", &key_flags, .meaning = "Command-line flags, under upstream's names."},
    KEY("rules", key_rules, Case, policy.rules,
        "Changes to the controllers' decisions; the first that matches answers.",
        .keys = rule_keys),
    {"scripts", &key_scripts, .meaning = "Changes to the controllers, as Lua files."},
    {0},
};

// The autoscaler that suits MCM depends on the switches, and may itself have some set.
static void read_policy(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Case *c = member;
    const Doc *switches = doc_get(doc, "switches");
    read_keys(reader, doc, policy_keys, c);
    if (doc_get(doc, "autoscaler") != NULL)
        return;
    policy_apply_profile(&c->policy, policy_suitable_autoscaler(&c->policy));
    if (switches != NULL)
        read_switch_map(reader, switches, key, &c->policy);
}

static void describe_policy(GString *out, const Key *key) {
    schema_append_map(g_string_append(out, "\"anyOf\": [{\"type\": \"string\"}, {"), key);
    g_string_append(out, "}]");
}

const Key autoscaler_keys[] = {
    {"defaults", &key_defaults, .meaning = "Whose default flags apply; by default Gardener's."},
    {"flags", &key_flags, .meaning = "Command-line flags, under upstream's names."},
    {0},
};

static Defaults read_defaults(Reader *reader, const Doc *map, Defaults fallback) {
    const Doc *doc = doc_get(map, "defaults");
    return doc != NULL ? (Defaults)read_choice(reader, doc, "defaults", DEFAULTS_WORDS) : fallback;
}

static void read_autoscaler(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Case *c = member;
    c->spec.autoscaler = doc->type != DOC_TEXT || read_boolean(reader, doc);
    if (doc->type != DOC_TEXT)
        read_keys(reader, doc, autoscaler_keys, c);
}

static void describe_autoscaler(GString *out, const Key *key) {
    schema_append_map(g_string_append(out, "\"anyOf\": [{\"type\": \"boolean\"}, {"), key);
    g_string_append(out, "}]");
}

const KeyType key_policy = {read_policy, NULL, describe_policy};
const KeyType key_autoscaler = {read_autoscaler, NULL, describe_autoscaler};

// A map of the flags that can only be a script's. The later places win, as for upstream's.
static Doc *other_flags(const Doc *whole) {
    const Doc *places[] = {doc_get(whole, "autoscaler"), doc_get(whole, "policy"), whole};
    Doc *others = doc_new(DOC_MAP);
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        const Doc *flags = doc_get(places[place], "flags");
        for (guint i = 0; flags != NULL && i < flags->count; i++)
            if (!is_flag_name(flags->items[i]->key))
                doc_set(others, flags->items[i]->key, doc_copy(flags->items[i]))->key_place =
                    flags->items[i]->key_place;
    }
    return others;
}

static void check_declared(Reader *reader, const Doc *given, const Doc *declared) {
    for (guint i = 0; i < given->count; i++) {
        if (doc_get(declared, given->items[i]->key) != NULL)
            continue;
        g_autofree char *upstreams = flag_words();
        g_autoptr(GString) known = g_string_new(upstreams);
        for (guint j = 0; declared != NULL && j < declared->count; j++)
            g_string_append_printf(known, "|%s", declared->items[j]->key);
        reader_fail_unknown(reader, given->items[i]->key_place, "flag", given->items[i]->key,
                            known->str);
    }
}

void settle_policy(Reader *reader, Case *c) {
    Policy *policy = &c->policy;
    const Doc *preset = doc_get(doc_get(c->document, "world"), "preset");
    bool bare = preset != NULL && strcmp(preset->text, "bare") == 0;
    policy->defaults = read_defaults(reader, doc_get(c->document, "policy"),
                                     bare ? DEFAULTS_BINARY : DEFAULTS_GARDENER);
    policy->defaults = read_defaults(reader, c->document, policy->defaults);
    policy->autoscaler_defaults =
        read_defaults(reader, doc_get(c->document, "autoscaler"), DEFAULTS_GARDENER);
    policy_settle_flags(policy);
    if (c->spec.autoscaler)
        autoscaler_settle_flags(policy, &c->spec);
    if (!reader_ok(reader))
        return;
    g_autoptr(Doc) given = other_flags(c->document);
    read_scripts(reader, c, given);
    check_declared(reader, given, script_flags(policy));
    index_rules(reader, &policy->rules);
}

static void drop_switches(Doc *switches, const Doc *policy) {
    for (Switch which = 0; which < SWITCH_COUNT; which++)
        if (doc_get(policy, component_names[switch_info[which].component]) != NULL)
            doc_remove(switches, switch_info[which].name);
}

// A later flag for both processes replaces an earlier one for one of them.
static void drop_flags_of_processes(Doc *older, const Doc *flags) {
    for (guint i = 0; flags != NULL && flags->type == DOC_MAP && i < flags->count; i++)
        for (Flag flag = 0; flag < FLAG_COUNT; flag++)
            if (flag_is_named(flag, flags->items[i]->key))
                doc_remove(older, flag_info[flag].name);
}

void policy_lay_over(Doc *scenario, const Doc *policy, OldSwitches old) {
    g_autoptr(Doc) overlay = doc_new(DOC_MAP);
    if (policy->type == DOC_NULL)
        return;
    if (old == SWITCHES_GO)
        drop_switches(doc_get(doc_get(scenario, "policy"), "switches"), policy);
    Doc *own = doc_set(overlay, "policy", doc_copy(policy));
    // The scenario's own `flags` and `defaults` have the last word, so these must go there to win.
    for (const char *const *key = (const char *const[]){"flags", "defaults", NULL}; *key; key++) {
        if (doc_get(own, *key) != NULL && doc_get(own, *key)->type != DOC_NULL)
            doc_set(overlay, *key, doc_copy(doc_get(own, *key)));
        doc_remove(own, *key);
    }
    drop_flags_of_processes(doc_get(scenario, "flags"), doc_get(overlay, "flags"));
    scripts_inherit(doc_get(own, "scripts"), doc_get(doc_get(scenario, "policy"), "scripts"));
    rules_inherit(doc_get(doc_get(overlay, "policy"), "rules"),
                  doc_get(doc_get(scenario, "policy"), "rules"));
    doc_merge(scenario, overlay);
}

bool document_is_policy(const Doc *document) {
    size_t count = keys_count(policy_keys);
    for (guint i = 0; i < document->count; i++)
        if (document->type != DOC_MAP ||
            FIND_ROW(document->items[i]->key, policy_keys, count) == count)
            return false;
    return document->count > 0;
}
