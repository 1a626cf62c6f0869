#include "analysis/compare/differences.h"

#include "lang/policy_text.h"
#include "lang/script_keys.h"

static const Doc *own_policy(const Case *c) {
    return doc_get(c->document, "policy");
}

static bool pins_autoscaler(const Differences *differences) {
    return doc_get(own_policy(differences->base), "autoscaler") != NULL ||
           doc_get(own_policy(differences->with), "autoscaler") != NULL;
}

// Steps make the autoscaler's writes even where its loop does not run.
static bool runs_component(const Case *c, Component component) {
    return cluster_spec_has_manager(&c->spec,
                                    component == COMPONENT_MCO ? MANAGER_MCO : MANAGER_MCM);
}

static bool follows_mcm(const Differences *differences, const SwitchInfo *info) {
    return info->component == COMPONENT_AUTOSCALER && !pins_autoscaler(differences) &&
           doc_get(doc_get(own_policy(differences->base), "switches"), info->name) == NULL &&
           doc_get(doc_get(own_policy(differences->with), "switches"), info->name) == NULL;
}

static bool same_value(const Doc *a, const Doc *b) {
    g_autofree char *first = a != NULL ? doc_to_line(a) : NULL;
    g_autofree char *second = b != NULL ? doc_to_line(b) : NULL;
    return g_strcmp0(first, second) == 0;
}

static void compare_setting(Differences *differences, DifferenceType type, const char *name) {
    const char *section = type == DIFFERENT_SWITCH ? "switches" : "flags";
    const Doc *value = doc_get(doc_get(differences->new_policy, section), name);
    if (!same_value(doc_get(doc_get(differences->old_policy, section), name), value))
        g_array_append_vals(differences->list, &(Difference){type, name, value}, 1);
}

static const char *section_of(DifferenceType type) {
    return type == DIFFERENT_RULE ? "rules" : "scripts";
}

static const char *name_of(DifferenceType type, const Doc *item) {
    return type == DIFFERENT_RULE ? doc_get(item, "name")->text : script_name(item);
}

// The list's length if it lacks the rule or script.
static guint find_item(DifferenceType type, const Doc *list, const char *name) {
    guint index = 0;
    while (index < doc_length(list) && !g_str_equal(name_of(type, doc_item(list, index)), name))
        index++;
    return index;
}

// Among those that both lists have, since their order matters.
static guint rank_of(DifferenceType type, const Doc *list, const Doc *other, guint index) {
    guint rank = 0;
    for (guint i = 0; i < index; i++)
        rank += find_item(type, other, name_of(type, doc_item(list, i))) < doc_length(other);
    return rank;
}

static void compare_lists(Differences *differences, DifferenceType type) {
    const Doc *old = doc_get(differences->old_policy, section_of(type));
    const Doc *new = doc_get(differences->new_policy, section_of(type));
    for (guint i = 0; i < doc_length(new); i++) {
        const Doc *item = doc_item(new, i);
        guint before = find_item(type, old, name_of(type, item));
        if (before == doc_length(old) || !same_value(doc_item(old, before), item) ||
            rank_of(type, old, new, before) != rank_of(type, new, old, i))
            g_array_append_vals(differences->list, &(Difference){type, name_of(type, item), item},
                                1);
    }
    for (guint i = 0; i < doc_length(old); i++) {
        const char *name = name_of(type, doc_item(old, i));
        if (find_item(type, new, name) == doc_length(new))
            g_array_append_vals(differences->list, &(Difference){type, name, NULL}, 1);
    }
}

// A flag that only one side's scripts declare comes and goes with those.
static void compare_script_flags(Differences *differences) {
    const Doc *flags = script_flags(&differences->with->policy);
    for (guint i = 0; flags != NULL && i < flags->count; i++)
        if (doc_get(script_flags(&differences->base->policy), flags->items[i]->key) != NULL)
            compare_setting(differences, DIFFERENT_FLAG, flags->items[i]->key);
}

Differences *differences_new(const Case *base, const Case *with) {
    Differences *differences = g_new(Differences, 1);
    *differences = (Differences){base, with, policy_to_document(base), policy_to_document(with),
                                 g_array_new(FALSE, FALSE, sizeof(Difference))};
    for (const SwitchInfo *info = switch_info; info < switch_info + SWITCH_COUNT; info++)
        if (runs_component(base, info->component) && !follows_mcm(differences, info))
            compare_setting(differences, DIFFERENT_SWITCH, info->name);
    for (const FlagInfo *info = flag_info; info < flag_info + FLAG_COUNT; info++)
        if (runs_component(base, info->component))
            compare_setting(differences, DIFFERENT_FLAG, info->name);
    compare_script_flags(differences);
    compare_lists(differences, DIFFERENT_RULE);
    compare_lists(differences, DIFFERENT_SCRIPT);
    const Doc *defaults = doc_get(differences->new_policy, "defaults");
    if (base->policy.defaults != with->policy.defaults)
        g_array_append_vals(differences->list,
                            &(Difference){DIFFERENT_DEFAULTS, "defaults", defaults}, 1);
    return differences;
}

void differences_free(Differences *differences) {
    doc_free(differences->old_policy);
    doc_free(differences->new_policy);
    g_array_unref(differences->list);
    g_free(differences);
}

char *difference_describe(const Difference *difference) {
    if (difference->type == DIFFERENT_RULE || difference->type == DIFFERENT_SCRIPT)
        return g_strconcat(difference->value != NULL ? "" : "no ",
                           difference->type == DIFFERENT_RULE ? "rule " : "script ",
                           difference->name, NULL);
    return g_strjoin("=", difference->name,
                     difference->value != NULL ? difference->value->text : "unset", NULL);
}

static Doc *map_under(Doc *parent, const char *key) {
    Doc *map = doc_get(parent, key);
    return map != NULL && map->type == DOC_MAP ? map : doc_set(parent, key, doc_new(DOC_MAP));
}

static Doc *list_under(Doc *parent, const char *key) {
    const Doc *given = doc_get(parent, key);
    Doc *list = doc_new(DOC_LIST);
    for (guint i = 0; i < doc_length(given); i++)
        doc_append(list, doc_copy(doc_item(given, i)));
    return doc_set(parent, key, list);
}

// A rule or script goes before the first that follows it in the new policy.
static void apply_item(const Differences *differences, Doc *policy, const Difference *difference) {
    DifferenceType type = difference->type;
    Doc *list = list_under(policy, section_of(type));
    guint place = find_item(type, list, difference->name);
    if (place < list->count)
        doc_remove_at(list, place);
    if (difference->value == NULL)
        return;
    const Doc *all = doc_get(differences->new_policy, section_of(type));
    place = list->count;
    for (guint i = find_item(type, all, difference->name) + 1; i < doc_length(all); i++)
        place = MIN(place, find_item(type, list, name_of(type, doc_item(all, i))));
    doc_insert(list, place, doc_copy(difference->value));
}

static void apply(const Differences *differences, Doc *document, const Difference *difference) {
    Doc *policy = map_under(document, "policy");
    if (difference->type == DIFFERENT_RULE || difference->type == DIFFERENT_SCRIPT) {
        apply_item(differences, policy, difference);
    } else if (difference->type == DIFFERENT_DEFAULTS) {
        doc_remove(policy, "defaults");
        doc_set(document, "defaults", doc_copy(difference->value));
    } else if (difference->type == DIFFERENT_SWITCH) {
        doc_set(map_under(policy, "switches"), difference->name, doc_copy(difference->value));
    } else if (difference->value != NULL) {
        doc_set(map_under(document, "flags"), difference->name, doc_copy(difference->value));
    } else {
        doc_remove(map_under(document, "flags"), difference->name);
    }
}

// Only loading tells which of the flags that one side's scripts declare the chosen scripts have.
static Scenario *load_with_script_flags(const Differences *differences, Doc *document) {
    const char *path = differences->base->scenario->path;
    const Doc *old = script_flags(&differences->base->policy);
    const Doc *new = script_flags(&differences->with->policy);
    if (old == NULL && new == NULL)
        return scenario_from_document(document, path, NULL, NULL);
    Doc *flags = map_under(document, "flags");
    for (guint i = 0; old != NULL && i < old->count; i++)
        if (doc_get(new, old->items[i]->key) == NULL)
            doc_remove(flags, old->items[i]->key);
    g_autoptr(Scenario) bare = scenario_from_document(document, path, NULL, NULL);
    const Doc *declared = bare != NULL ? script_flags(&bare->cases->policy) : NULL;
    for (guint i = 0; declared != NULL && i < declared->count; i++) {
        const char *name = declared->items[i]->key;
        const Doc *before = doc_get(old, name), *after = doc_get(new, name);
        if ((before == NULL) != (after == NULL))
            doc_set(flags, name, doc_copy(before != NULL ? before : after));
    }
    return scenario_from_document(document, path, NULL, NULL);
}

Scenario *differences_apply(const Differences *differences, const bool *chosen) {
    g_autoptr(Doc) document = doc_copy(differences->base->document);
    if (pins_autoscaler(differences))
        doc_set(map_under(document, "policy"), "autoscaler",
                doc_copy(doc_get(differences->old_policy, "autoscaler")));
    for (guint i = 0; i < differences->list->len; i++)
        if (chosen[i])
            apply(differences, document, &g_array_index(differences->list, Difference, i));
    return load_with_script_flags(differences, document);
}
