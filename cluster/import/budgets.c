#include "cluster/import/budgets.h"

#include <string.h>

// A NULL value is any.
static bool has_label(const DumpedPod *pod, const char *key, const char *value) {
    g_autofree char *line = g_strconcat("\n", key, "=", value, "\n", NULL);
    return key != NULL && strstr(pod->labels, line) != NULL;
}

static bool meets(const DumpedPod *pod, const Doc *expression) {
    const char *key = text_at(expression, "key"), *relation = text_at(expression, "operator");
    if (strcmp(relation, "Exists") == 0 || strcmp(relation, "DoesNotExist") == 0)
        return has_label(pod, key, NULL) == (strcmp(relation, "Exists") == 0);
    bool listed = false;
    FOR_EACH_ITEM (value, field_at(expression, "values"))
        listed |= has_label(pod, key, value->text);
    return listed == (strcmp(relation, "In") == 0);
}

// An empty selector takes every pod, and an absent one none.
static bool selects(const Doc *budget, const DumpedPod *pod) {
    FOR_EACH_ITEM (label, field_at(budget, "spec.selector.matchLabels"))
        if (!has_label(pod, label->key, label->text))
            return false;
    FOR_EACH_ITEM (expression, field_at(budget, "spec.selector.matchExpressions"))
        if (!meets(pod, expression))
            return false;
    return field_at(budget, "spec.selector") != NULL;
}

static GPtrArray *list_for(BudgetIndex *index, const Doc *budget, const Doc *label) {
    g_autofree char *key =
        g_strconcat(namespace_of(budget), "\n", label != NULL ? label->key : NULL, "=",
                    text_at(label, ""), NULL);
    if (g_tree_lookup(index, key) == NULL)
        g_tree_insert(index, g_strdup(key), g_ptr_array_new());
    return g_tree_lookup(index, key);
}

BudgetIndex *budget_index_new(const Inventory *inventory) {
    BudgetIndex *index = text_tree_new(pointer_array_free);
    FOR_EACH_IN_TREE (entry, inventory->shelves[SHELF_BUDGETS]) {
        Doc *budget = g_tree_node_value(entry);
        GPtrArray *shortest = NULL;
        FOR_EACH_ITEM (label, field_at(budget, "spec.selector.matchLabels")) {
            GPtrArray *list = list_for(index, budget, label);
            shortest = shortest == NULL || list->len < shortest->len ? list : shortest;
        }
        g_ptr_array_add(shortest != NULL ? shortest : list_for(index, budget, NULL), budget);
    }
    return index;
}

const Doc *budget_of(BudgetIndex *index, const DumpedPod *pod, guint *count) {
    const Doc *first = NULL;
    g_autoptr(GString) key = g_string_new(pod->namespace);
    *count = 0;
    // The last line break stands for the budgets that demand no label.
    for (const char *line = pod->labels; line != NULL; line = strchr(line + 1, '\n')) {
        g_string_truncate(key, strlen(pod->namespace));
        g_string_append_len(key, line, (gssize)strcspn(line + 1, "\n") + 1);
        const GPtrArray *list = g_tree_lookup(index, key->str);
        for (guint i = 0; list != NULL && i < list->len; i++) {
            const Doc *budget = list->pdata[i];
            if (!selects(budget, pod))
                continue;
            if (++*count == 1 || strcmp(name_of(budget), name_of(first)) < 0)
                first = budget;
        }
    }
    return first;
}
