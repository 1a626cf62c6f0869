// The objects that an import has read. Pods, being many, are boiled down as they arrive.
#ifndef CLUSTER_IMPORT_INVENTORY_H
#define CLUSTER_IMPORT_INVENTORY_H

#include "cluster/import/import.h"
#include "cluster/manifests/dump.h"
#include "cluster/manifests/manifest.h"

typedef enum {
    SHELF_SHOOTS,
    SHELF_DEPLOYMENTS,
    SHELF_SETS,
    SHELF_MACHINES,
    SHELF_CLASSES,
    SHELF_CONFIG_POOLS,
    SHELF_NODES,
    SHELF_BUDGETS,
    SHELF_COUNT
} Shelf;

extern const char *const shelf_kinds[SHELF_COUNT];

enum { DEFAULT_GRACE_SECONDS = 30 };

typedef enum { POD_OF_WORKLOAD, POD_OF_DAEMON_SET, POD_STATIC, POD_ENDING } PodRole;

// Its texts belong to the inventory.
typedef struct {
    const char *namespace, *owner; // a Deployment's name for its ReplicaSet's, or its own for none
    const char *node;
    const char *labels; // a line `KEY=VALUE` for each, with a line break before the first too
    Resources requests;
    int32_t grace_seconds;
    PodRole role;
    bool has_volume;
    bool chooses_nodes; // by a selector or a required affinity
    bool minds_pods;    // by an affinity or a spread constraint
} DumpedPod;

struct Inventory {
    DumpSink sink;
    GTree *shelves[SHELF_COUNT]; // of Docs, by name; budgets by NAMESPACE/NAME
    GTree *pods;                 // of DumpedPods, by NAMESPACE/NAME
    GTree *other_kinds;          // how many objects of each were passed over
    GStringChunk *texts;
    size_t object_count;
    int64_t latest; // the last time that an object mentions, which stands for the time of the dump
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define FOR_EACH_IN_TREE(node, tree)                                                               \
    for (GTreeNode *node = g_tree_node_first(tree); node != NULL; node = g_tree_node_next(node))
// NOLINTEND(bugprone-macro-parentheses)

// A tree by texts, which it owns.
GTree *text_tree_new(GDestroyNotify free_value);

void pointer_array_free(void *array); // g_ptr_array_unref, for a container of them

// Adds to the count that a tree of counts has for the text.
void text_tree_count(GTree *tree, const char *text, guint count);

static inline const Doc *inventory_find(const Inventory *inventory, Shelf shelf, const char *name) {
    return g_tree_lookup(inventory->shelves[shelf], name);
}

static inline bool inventory_has(const Inventory *inventory, Shelf shelf) {
    return g_tree_nnodes(inventory->shelves[shelf]) > 0;
}

#endif
