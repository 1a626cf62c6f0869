#include "cluster/import/inventory.h"

#include <string.h>

enum { MAX_OBJECTS = 1000000 };

static char *full_name(const Doc *object) {
    return g_strconcat(namespace_of(object), "/", name_of(object), NULL);
}

static void check_one_cluster(GTree *objects, ApiKind kind, const Doc *object, GError **error) {
    GTreeNode *first = g_tree_node_first(objects);
    const Doc *other = first != NULL ? g_tree_node_value(first) : object;
    if (kind == API_SHOOT && strcmp(name_of(other), name_of(object)) != 0)
        fail_at(error, object,
                "a scenario is one cluster, and this is a second Shoot; give '%s' "
                "or '%s' alone",
                name_of(other), name_of(object));
    else if (*namespace_of(other) != '\0' && *namespace_of(object) != '\0' &&
             strcmp(namespace_of(other), namespace_of(object)) != 0)
        fail_at(error, object,
                "a scenario is one cluster, and there are %s objects in both '%s' "
                "and '%s'; dump one namespace, with 'kubectl -n'",
                api_kinds[kind].name, namespace_of(other), namespace_of(object));
}

// Of 5,000 nodes and their machines, these would take more room than all the pods.
static void trim(Doc *object) {
    static const char *const unread[] = {"uid", "resourceVersion"};
    static const char *const routine[] = {"MemoryPressure", "PIDPressure", "DiskPressure", NULL};
    Doc *conditions = doc_get(doc_get(object, "status"), "conditions");
    for (size_t i = 0; i < COUNT_OF(unread); i++)
        doc_remove(doc_get(object, "metadata"), unread[i]);
    if (!is_true_at(object, "spec.unschedulable"))
        doc_remove(doc_get(object, "metadata"), "managedFields");
    for (guint i = items_of(conditions) != NULL ? conditions->count : 0; i-- > 0;)
        if (is_text_at(conditions->items[i], "status", "False") &&
            g_strv_contains(routine, text_at(conditions->items[i], "type")))
            doc_remove_at(conditions, i);
}

static void shelve(Inventory *inventory, ApiKind kind, Doc *object, GError **error) {
    bool any_namespace = api_kinds[kind].any_namespace;
    if (!any_namespace)
        check_one_cluster(inventory->shelves[kind], kind, object, error);
    trim(object);
    g_tree_insert(inventory->shelves[kind],
                  any_namespace ? full_name(object) : g_strdup(name_of(object)), object);
}

static bool is_of_control_plane(const Doc *deployment) {
    return g_regex_match_simple("machine-controller|cluster-autoscaler|^kube-(apiserver|controller-"
                                "manager)$",
                                name_of(deployment), 0, 0);
}

static void add_pods(Inventory *inventory, GTree *tree, const Doc *object, GError **error) {
    DumpedPod pod = pod_boil_down(&inventory->pantry, object, error);
    g_tree_insert(tree, full_name(object), g_memdup2(&pod, sizeof pod));
}

static void add_lease(Inventory *inventory, const Doc *lease) {
    g_tree_insert(inventory->leases, full_name(lease),
                  GUINT_TO_POINTER(time_at(lease, "spec.renewTime") / SECOND));
    if (strcmp(name_of(lease), "machine-controller") == 0)
        inventory->provider_start = time_at(lease, "spec.acquireTime");
}

static void pass_over(Inventory *inventory, const Doc *object, GError **error) {
    api_kind_check(object, error);
    const char *version = text_at(object, "apiVersion"), *slash = strchr(version, '/');
    g_autofree char *kind = g_strdup_printf("%s%s%.*s", text_at(object, "kind"), slash ? "." : "",
                                            slash != NULL ? (int)(slash - version) : 0, version);
    text_tree_count(inventory->other_kinds, kind, 1);
}

void inventory_add(Inventory *inventory, Doc *object, GError **error) {
    g_autoptr(Doc) owned = object;
    ApiKind kind = api_kind_of(object);
    if (kind != API_KIND_COUNT && !is_later(object))
        inventory->latest = GREATER(inventory->latest, latest_stamp(object));
    if (++inventory->object_count > MAX_OBJECTS)
        fail_at(error, object, "this passes the limit of %d objects", MAX_OBJECTS);
    else if (kind == API_KIND_COUNT)
        pass_over(inventory, object, error);
    else if (*name_of(object) == '\0')
        fail_at(error, object, "this %s has no metadata.name; check the indentation, or add one",
                text_at(object, "kind"));
    else if (kind == API_LEASE)
        add_lease(inventory, object);
    else if (kind == API_DEPLOYMENT && is_of_control_plane(object))
        g_tree_insert(inventory->control_plane, g_strdup(name_of(object)), doc_copy(object));
    else if (kind >= API_DEPLOYMENT)
        add_pods(inventory, kind == API_POD ? inventory->pods : inventory->templates, object,
                 error);
    else
        shelve(inventory, kind, g_steal_pointer(&owned), error);
}

static void take(DumpSink *sink, RecordSort sort, Doc *record, const char *prefix, GError **error) {
    if (sort == RECORD_OBJECT) {
        inventory_add(CONTAINER_OF(sink, Inventory, sink), record, error);
        return;
    }
    fail_at(error, record, "this is %s, not a dump; 'scalerace observe' reads it",
            sort == RECORD_WATCH_EVENT ? "a watch stream" : "an audit log");
    doc_free(record);
}

Inventory *inventory_new(void) {
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){.sink = {.take = take},
                             .pods = text_tree_new(g_free),
                             .templates = text_tree_new(g_free),
                             .control_plane = text_tree_new(doc_destroy),
                             .leases = text_tree_new(NULL),
                             .other_kinds = text_tree_new(NULL),
                             .pantry = pod_pantry_new()};
    for (size_t i = 0; i < SHELF_COUNT; i++)
        inventory->shelves[i] = text_tree_new(doc_destroy);
    return inventory;
}

void inventory_free(Inventory *inventory) {
    for (size_t i = 0; i < SHELF_COUNT; i++)
        g_tree_unref(inventory->shelves[i]);
    g_tree_unref(inventory->pods);
    g_tree_unref(inventory->templates);
    g_tree_unref(inventory->control_plane);
    g_tree_unref(inventory->leases);
    g_tree_unref(inventory->other_kinds);
    pod_pantry_clear(&inventory->pantry);
    doc_free(inventory->flags);
    g_free(inventory);
}

bool inventory_read(Inventory *inventory, FILE *file, const char *name, GError **error) {
    if (!dump_read(file, name, &inventory->sink, error))
        return false;
    // kubectl prints a list even of no objects. The rest would pass for a smaller cluster.
    if (inventory->sink.content == CONTENT_NONE)
        input_error(error, INPUT_ERROR_FOREIGN, (Place){.file = g_intern_string(name)},
                    "this is empty, as after kubectl has failed; dump again, or leave it out");
    return inventory->sink.content != CONTENT_NONE;
}
