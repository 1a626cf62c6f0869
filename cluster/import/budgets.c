#include "cluster/import/budgets.h"

// Under `KEY=VALUE`, under `KEY` for any value, or under nothing.
static GPtrArray *list_for(BudgetIndex *index, const Doc *budget, const char *key,
                           const Doc *value) {
    g_autofree char *text = g_strconcat(namespace_of(budget), "\n", key, value != NULL ? "=" : NULL,
                                        text_at(value, ""), NULL);
    if (g_tree_lookup(index, text) == NULL)
        g_tree_insert(index, g_strdup(text), g_ptr_array_new());
    return g_tree_lookup(index, text);
}

// One thing that a budget demands: a label with this value, with one of a list, or with any.
typedef struct {
    const char *key;
    const Doc *values;
    size_t rivals; // how many budgets are listed there already
} LabelDemand;

static void consider(BudgetIndex *index, const Doc *budget, LabelDemand demand, LabelDemand *best) {
    demand.rivals = demand.values == NULL ? list_for(index, budget, demand.key, NULL)->len + 1 : 0;
    for (guint i = 0; i < doc_length(demand.values); i++)
        demand.rivals += list_for(index, budget, demand.key, doc_item(demand.values, i))->len;
    if (demand.key != NULL && (best->key == NULL || demand.rivals < best->rivals))
        *best = demand;
}

BudgetIndex *budget_index_new(const Inventory *inventory) {
    BudgetIndex *index = text_tree_new(pointer_array_free);
    FOR_EACH_IN_TREE (entry, inventory->shelves[API_BUDGET]) {
        Doc *budget = g_tree_node_value(entry);
        LabelDemand best = {0};
        FOR_EACH_ITEM (label, field_at(budget, "spec.selector.matchLabels"))
            if (label->type == DOC_TEXT)
                consider(index, budget, (LabelDemand){label->key, label, 0}, &best);
        FOR_EACH_ITEM (term, field_at(budget, "spec.selector.matchExpressions"))
            if (is_text_at(term, "operator", "In") || is_text_at(term, "operator", "Exists"))
                consider(index, budget,
                         (LabelDemand){text_at(term, "key"), field_at(term, "values"), 0}, &best);
        if (best.values == NULL && field_at(budget, "spec.selector") != NULL)
            g_ptr_array_add(list_for(index, budget, best.key, NULL), budget);
        for (guint i = 0; i < doc_length(best.values); i++)
            g_ptr_array_add(list_for(index, budget, best.key, doc_item(best.values, i)), budget);
    }
    return index;
}

static bool is_before(const Doc *budget, const Doc *other) {
    return other == NULL || strcmp(name_of(budget), name_of(other)) < 0;
}

// A list is in order of name.
static void search(const GPtrArray *list, const PodSort *pods, Budgets *found) {
    for (guint i = 0; list != NULL && i < list->len && is_before(list->pdata[i], found->second);
         i++) {
        const Doc *budget = list->pdata[i];
        if (budget != found->first &&
            selector_takes(field_at(budget, "spec.selector"), pods->labels))
            *found = is_before(budget, found->first) ? (Budgets){budget, found->first}
                                                     : (Budgets){found->first, budget};
    }
}

Budgets budgets_of(BudgetIndex *index, const PodSort *pods) {
    Budgets found = {0};
    g_autoptr(GString) key = g_string_new(pods->namespace);
    // The last line break stands for the budgets that demand no label.
    for (const char *line = pods->labels; line != NULL; line = strchr(line + 1, '\n')) {
        for (const char *ends = "=\n"; *ends != '\0'; ends++) {
            g_string_truncate(key, strlen(pods->namespace));
            g_string_append_len(key, line, (gssize)strcspn(line + 1, ends) + 1);
            search(g_tree_lookup(index, key->str), pods, &found);
        }
    }
    return found;
}
