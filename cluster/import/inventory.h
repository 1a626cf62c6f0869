// The objects that an import has read.
#ifndef CLUSTER_IMPORT_INVENTORY_H
#define CLUSTER_IMPORT_INVENTORY_H

#include "cluster/import/pods.h"
#include "cluster/import/text_tree.h"
#include "cluster/manifests/api_kinds.h"
#include "cluster/manifests/dump.h"

// The kinds before this are kept whole.
enum { SHELF_COUNT = API_DEPLOYMENT };

typedef struct {
    DumpSink sink;
    GTree *shelves[SHELF_COUNT]; // of Docs, by name; budgets by NAMESPACE/NAME
    GTree *pods;                 // of DumpedPods, by NAMESPACE/NAME
    GTree *templates;            // likewise, of Deployments and StatefulSets
    GTree *control_plane;        // of Docs: the Deployments of the controllers, by name
    GTree *leases;               // when each was renewed, in seconds, by NAMESPACE/NAME
    GTree *other_kinds;          // how many objects of each were passed over
    PodPantry pantry;
    size_t object_count, foreign_files;
    WallTime latest;         // the last time that an object mentions, which stands for the dump's
    WallTime provider_start; // when it became the leader; 0 if that is not known
    Doc *flags;              // that are known otherwise, as a scenario's; or NULL
    bool is_of_history;      // whose steps stand for the autoscaler
    bool lacks_machines;     // some nodes have one that is not here
} Inventory;

Inventory *inventory_new(void);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

// Takes the object. One that is there already is replaced.
void inventory_add(Inventory *inventory, Doc *object, GError **error);

// Adds the stream's objects. `name` is for messages.
bool inventory_read(Inventory *inventory, FILE *file, const char *name, GError **error);

static inline const Doc *inventory_find(const Inventory *inventory, ApiKind kind,
                                        const char *name) {
    return g_tree_lookup(inventory->shelves[kind], name);
}

static inline bool inventory_has(const Inventory *inventory, ApiKind kind) {
    return g_tree_nnodes(inventory->shelves[kind]) > 0;
}

#endif
