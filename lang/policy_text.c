#include "lang/policy_text.h"

#include <inttypes.h>

#include "lang/script_keys.h"

static bool matters(const Case *c, Component component) {
    const Policy *policy = &c->policy;
    if (component == COMPONENT_AUTOSCALER)
        return c->spec.autoscaler ||
               policy->profiles[component] != policy_suitable_autoscaler(policy);
    return cluster_spec_has_manager(&c->spec,
                                    component == COMPONENT_MCM ? MANAGER_MCM : MANAGER_MCO);
}

char *policy_summary(const Case *c) {
    const Policy *policy = &c->policy;
    GString *out = g_string_new("");
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        if (matters(c, component))
            g_string_append_printf(out, "%s%s=%s", out->len > 0 ? " " : "",
                                   component_names[component],
                                   profile_info[policy->profiles[component]].name);
    for (Switch which = 0; which < SWITCH_COUNT; which++) {
        const SwitchInfo *info = &switch_info[which];
        if (policy->switches[which] == profile_has_switch(policy->profiles[info->component], which))
            continue;
        g_autofree char *value = words_at(info->values, policy->switches[which]);
        g_string_append_printf(out, " +%s=%s", info->name, value);
    }
    for (size_t i = 0; i < policy->rules.count && policy->rules.items[i].script == NULL; i++)
        g_string_append_printf(out, " +rule:%s", policy->rules.items[i].name);
    const Doc *scripts = doc_get(doc_get(c->document, "policy"), "scripts");
    for (guint i = 0; scripts != NULL && i < scripts->count; i++)
        g_string_append_printf(out, " +%s", script_name(scripts->items[i]));
    return g_string_free(out, FALSE);
}

char *flag_text(const ClusterSpec *spec, Flag flag, int64_t value) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (value == UNSET)
        return NULL;
    switch (flag_info[flag].type) {
    case FLAG_TYPE_DURATION:
        return g_strdup(duration_text(value).text);
    case FLAG_TYPE_COUNT:
        return g_strdup_printf("%" PRId64, value);
    case FLAG_TYPE_BOOLEAN:
        return g_strdup(value != 0 ? "true" : "false");
    case FLAG_TYPE_RATIO:
        return g_strdup(g_ascii_formatd(number, sizeof number, "%g", (double)value / RATIO_ONE));
    case FLAG_TYPE_CONDITIONS: {
        GString *types = g_string_new("");
        value_append(types, spec, &(Field){.type = VALUE_CONDITIONS}, (Value){value});
        return g_string_free(types, FALSE);
    }
    default:
        return words_at(flag_info[flag].values, (uint32_t)value);
    }
}

Doc *policy_to_document(const Case *c) {
    const Policy *policy = &c->policy;
    Doc *doc = doc_new(DOC_MAP);
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        doc_set(doc, component_names[component],
                doc_new_text(profile_info[policy->profiles[component]].name));
    Doc *switches = doc_set(doc, "switches", doc_new(DOC_MAP));
    for (Switch which = 0; which < SWITCH_COUNT; which++) {
        g_autofree char *value = words_at(switch_info[which].values, policy->switches[which]);
        doc_set(switches, switch_info[which].name, doc_new_text(value));
    }
    Doc *flags = doc_set(doc, "flags", doc_new(DOC_MAP));
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        g_autofree char *value = flag_text(&c->spec, flag, policy->flags[flag]);
        if (value != NULL)
            doc_set(flags, flag_info[flag].name, doc_new_text(value));
    }
    if (script_flags(policy) != NULL)
        doc_merge(flags, script_flags(policy));
    doc_set(doc, "defaults",
            doc_new_text(policy->defaults == DEFAULTS_GARDENER ? "gardener" : "binary"));
    for (const char *const *key = (const char *const[]){"rules", "scripts", NULL}; *key; key++) {
        const Doc *list = doc_get(doc_get(c->document, "policy"), *key);
        if (list != NULL)
            doc_set(doc, *key, doc_copy(list));
    }
    return doc;
}
