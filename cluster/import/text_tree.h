// Trees by texts, which they own. Their order is what makes an import repeatable.
#ifndef CLUSTER_IMPORT_TEXT_TREE_H
#define CLUSTER_IMPORT_TEXT_TREE_H

#include <glib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define FOR_EACH_IN_TREE(node, tree)                                                               \
    for (GTreeNode *node = g_tree_node_first(tree); node != NULL; node = g_tree_node_next(node))
// NOLINTEND(bugprone-macro-parentheses)

static inline int text_tree_compare(gconstpointer a, gconstpointer b, gpointer unused) {
    return strcmp(a, b);
}

static inline GTree *text_tree_new(GDestroyNotify free_value) {
    return g_tree_new_full(text_tree_compare, NULL, g_free, free_value);
}

// For a tree of arrays.
static inline void pointer_array_free(void *array) {
    g_ptr_array_unref(array);
}

// Adds to the count that a tree of counts has for the text.
static inline void text_tree_count(GTree *tree, const char *text, guint count) {
    g_tree_insert(tree, g_strdup(text),
                  GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(tree, text)) + count));
}

#endif
