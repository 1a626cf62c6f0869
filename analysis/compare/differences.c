#include "analysis/compare/differences.h"

#include "lang/policy_text.h"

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

// The rule's document, or NULL.
static const Doc *rule_in(const Case *c, const char *name) {
    size_t index = FIND_ROW(name, c->policy.rules.items, c->policy.rules.count);
    return index < c->policy.rules.count ? doc_get(own_policy(c), "rules")->items[index] : NULL;
}

// Among the rules that both policies have, since their order matters.
static size_t rank_of_rule(const Case *c, const Case *other, const char *name) {
    size_t rank = 0;
    for (const Rule *rule = c->policy.rules.items; !g_str_equal(rule->name, name); rule++)
        rank += rule_in(other, rule->name) != NULL;
    return rank;
}

static void compare_rules(Differences *differences) {
    const Case *base = differences->base, *with = differences->with;
    for (size_t i = 0; i < with->policy.rules.count; i++) {
        const char *name = with->policy.rules.items[i].name;
        if (!same_value(rule_in(base, name), rule_in(with, name)) ||
            rank_of_rule(base, with, name) != rank_of_rule(with, base, name))
            g_array_append_vals(differences->list,
                                &(Difference){DIFFERENT_RULE, name, rule_in(with, name)}, 1);
    }
    for (size_t i = 0; i < base->policy.rules.count; i++) {
        const char *name = base->policy.rules.items[i].name;
        if (rule_in(with, name) == NULL)
            g_array_append_vals(differences->list, &(Difference){DIFFERENT_RULE, name, NULL}, 1);
    }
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
    compare_rules(differences);
    return differences;
}

void differences_free(Differences *differences) {
    doc_free(differences->old_policy);
    doc_free(differences->new_policy);
    g_array_unref(differences->list);
    g_free(differences);
}

char *difference_describe(const Difference *difference) {
    if (difference->type == DIFFERENT_RULE)
        return g_strconcat(difference->value != NULL ? "rule " : "no rule ", difference->name,
                           NULL);
    return g_strjoin("=", difference->name,
                     difference->value != NULL ? difference->value->text : "unset", NULL);
}

static Doc *map_under(Doc *parent, const char *key) {
    Doc *map = doc_get(parent, key);
    return map != NULL && map->type == DOC_MAP ? map : doc_set(parent, key, doc_new(DOC_MAP));
}

// A rule goes before the first that follows it in the new policy.
static void apply_rule(const Case *with, Doc *rules, const Difference *difference) {
    Doc name = doc_excerpt(difference->name, (Place){0});
    guint place = doc_find_item(rules, "name", &name);
    if (place < rules->count)
        doc_remove_at(rules, place);
    if (difference->value == NULL)
        return;
    const Doc *all = doc_get(own_policy(with), "rules");
    place = rules->count;
    for (guint i = doc_find_item(all, "name", &name) + 1; i < all->count; i++)
        place = MIN(place, doc_find_item(rules, "name", doc_get(all->items[i], "name")));
    doc_insert(rules, place, doc_copy(difference->value));
}

Scenario *differences_apply(const Differences *differences, const bool *chosen) {
    const Case *base = differences->base;
    g_autoptr(Doc) document = doc_copy(base->document);
    Doc *policy = map_under(document, "policy");
    if (pins_autoscaler(differences))
        doc_set(policy, "autoscaler", doc_copy(doc_get(differences->old_policy, "autoscaler")));
    if (base->policy.rules.count == 0)
        doc_set(policy, "rules", doc_new(DOC_LIST));
    for (guint i = 0; i < differences->list->len; i++) {
        const Difference *difference = &g_array_index(differences->list, Difference, i);
        if (!chosen[i])
            continue;
        if (difference->type == DIFFERENT_RULE)
            apply_rule(differences->with, doc_get(policy, "rules"), difference);
        else if (difference->type == DIFFERENT_SWITCH)
            doc_set(map_under(policy, "switches"), difference->name, doc_copy(difference->value));
        else if (difference->value != NULL)
            doc_set(map_under(document, "flags"), difference->name, doc_copy(difference->value));
        else
            doc_remove(map_under(document, "flags"), difference->name);
    }
    return scenario_from_document(document, base->scenario->path, NULL, NULL);
}
