#include "cluster/import/inventory.h"

#include <string.h>

enum { MAX_OBJECTS = 1000000 };

const char *const shelf_kinds[SHELF_COUNT] = {"Shoot",   "MachineDeployment",  "MachineSet",
                                              "Machine", "MachineClass",       "MachineConfigPool",
                                              "Node",    "PodDisruptionBudget"};

// OpenShift and the Cluster API have Machines and MachineSets of their own.
static const char *const shelf_groups[SHELF_COUNT] = {"core.gardener.cloud/",
                                                      "machine.sapcloud.io/",
                                                      "machine.sapcloud.io/",
                                                      "machine.sapcloud.io/",
                                                      "machine.sapcloud.io/",
                                                      "machineconfiguration.openshift.io/",
                                                      "v1",
                                                      "policy/"};

static int compare_texts(gconstpointer a, gconstpointer b, gpointer unused) {
    return strcmp(a, b);
}

GTree *text_tree_new(GDestroyNotify free_value) {
    return g_tree_new_full(compare_texts, NULL, g_free, free_value);
}

void pointer_array_free(void *array) {
    g_ptr_array_unref(array);
}

void text_tree_count(GTree *tree, const char *text, guint count) {
    g_tree_insert(tree, g_strdup(text),
                  GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(tree, text)) + count));
}

static void add_resources(Resources *sum, Resources part) {
    sum->millicores += part.millicores;
    sum->bytes += part.bytes;
}

// As the scheduler counts: sidecars run beside everything after them, other init containers alone.
static Resources requests_of(const Doc *spec, GError **error) {
    Resources running = {0}, peak = {0};
    FOR_EACH_ITEM (container, field_at(spec, "initContainers")) {
        Resources need = resources_at(container, "resources.requests", error);
        add_resources(&need, running);
        if (strcmp(text_at(container, "restartPolicy"), "Always") == 0)
            running = need;
        peak = (Resources){MAX(peak.millicores, need.millicores), MAX(peak.bytes, need.bytes)};
    }
    FOR_EACH_ITEM (container, field_at(spec, "containers"))
        add_resources(&running, resources_at(container, "resources.requests", error));
    return (Resources){MIN(MAX(peak.millicores, running.millicores), MAX_QUANTITY),
                       MIN(MAX(peak.bytes, running.bytes), MAX_QUANTITY)};
}

static PodRole role_of(const Doc *pod) {
    const char *owner = text_at(owner_of(pod), "kind"), *phase = text_at(pod, "status.phase");
    if (strcmp(phase, "Succeeded") == 0 || strcmp(phase, "Failed") == 0 ||
        field_at(pod, "metadata.deletionTimestamp") != NULL)
        return POD_ENDING;
    if (strcmp(owner, "Node") == 0)
        return POD_STATIC;
    return strcmp(owner, "DaemonSet") == 0 ? POD_OF_DAEMON_SET : POD_OF_WORKLOAD;
}

static char *workload_name(const Doc *pod) {
    const char *owner = text_at(owner_of(pod), "name"), *hash = label_of(pod, "pod-template-hash");
    if (*owner == '\0')
        return g_strdup(name_of(pod));
    bool hashed =
        *hash != '\0' && strlen(owner) > strlen(hash) + 1 && g_str_has_suffix(owner, hash);
    return g_strndup(owner, strlen(owner) - (hashed ? strlen(hash) + 1 : 0));
}

static bool chooses_nodes(const Doc *spec) {
    FOR_EACH_ITEM (term, field_at(spec, "nodeSelector"))
        if (term->key != NULL && !g_str_has_suffix(term->key, "kubernetes.io/os"))
            return true;
    return has_field(spec, "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution");
}

static void add_pod(Inventory *inventory, const Doc *object, GError **error) {
    const Doc *spec = field_at(object, "spec");
    g_autofree char *owner = workload_name(object);
    g_autoptr(GString) labels = g_string_new("\n");
    FOR_EACH_ITEM (label, field_at(object, "metadata.labels")) {
        g_string_append_c(g_string_append(labels, label->key != NULL ? label->key : ""), '=');
        g_string_append_c(g_string_append(labels, label->text), '\n');
    }
    DumpedPod pod = {
        .namespace = g_string_chunk_insert_const(inventory->texts, namespace_of(object)),
        .owner = g_string_chunk_insert_const(inventory->texts, owner),
        .node = g_string_chunk_insert_const(inventory->texts, text_at(spec, "nodeName")),
        .labels = g_string_chunk_insert_const(inventory->texts, labels->str),
        .requests = requests_of(spec, error),
        .grace_seconds =
            count_at(spec, "terminationGracePeriodSeconds", DEFAULT_GRACE_SECONDS, error),
        .role = role_of(object),
        .chooses_nodes = chooses_nodes(spec),
        .minds_pods = has_field(spec, "affinity.podAffinity") ||
                      has_field(spec, "affinity.podAntiAffinity") ||
                      has_field(spec, "topologySpreadConstraints")};
    FOR_EACH_ITEM (volume, field_at(spec, "volumes"))
        pod.has_volume |=
            has_field(volume, "persistentVolumeClaim") || has_field(volume, "ephemeral");
    g_tree_insert(inventory->pods, g_strconcat(pod.namespace, "/", name_of(object), NULL),
                  g_memdup2(&pod, sizeof pod));
}

static void note_times(Inventory *inventory, const Doc *object) {
    static const char *const paths[] = {"metadata.creationTimestamp", "metadata.deletionTimestamp",
                                        "status.currentStatus.lastUpdateTime"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        inventory->latest = GREATER(inventory->latest, seconds_of(text_at(object, paths[i])));
    FOR_EACH_ITEM (condition, field_at(object, "status.conditions"))
        inventory->latest =
            GREATER(inventory->latest, seconds_of(text_at(condition, "lastHeartbeatTime")));
}

static void check_one_cluster(GTree *objects, Shelf shelf, const Doc *object, GError **error) {
    GTreeNode *first = g_tree_node_first(objects);
    const Doc *other = first != NULL ? g_tree_node_value(first) : object;
    if (shelf == SHELF_SHOOTS && strcmp(name_of(other), name_of(object)) != 0)
        fail_at(error, object,
                "a scenario is one cluster, and this is a second Shoot; give '%s' "
                "or '%s' alone",
                name_of(other), name_of(object));
    else if (*namespace_of(other) != '\0' && *namespace_of(object) != '\0' &&
             strcmp(namespace_of(other), namespace_of(object)) != 0)
        fail_at(error, object,
                "a scenario is one cluster, and there are %s objects in both '%s' "
                "and '%s'; dump one namespace, with 'kubectl -n'",
                shelf_kinds[shelf], namespace_of(other), namespace_of(object));
}

static void shelve(Inventory *inventory, Shelf shelf, Doc *object, GError **error) {
    if (shelf != SHELF_BUDGETS)
        check_one_cluster(inventory->shelves[shelf], shelf, object, error);
    note_times(inventory, object);
    g_tree_insert(inventory->shelves[shelf],
                  shelf == SHELF_BUDGETS
                      ? g_strconcat(namespace_of(object), "/", name_of(object), NULL)
                      : g_strdup(name_of(object)),
                  object);
}

static bool is_a(const Doc *object, const char *kind, const char *group) {
    const char *version = text_at(object, "apiVersion");
    return strcmp(text_at(object, "kind"), kind) == 0 &&
           (*version == '\0' || g_str_has_prefix(version, group));
}

// A mistyped kind would silently lose its object.
static void check_kind(const Doc *kind, GError **error) {
    for (Shelf shelf = 0; shelf <= SHELF_COUNT; shelf++) {
        const char *known = shelf < SHELF_COUNT ? shelf_kinds[shelf] : "Pod";
        if (g_ascii_strcasecmp(kind->text, known) == 0 && strcmp(kind->text, known) != 0)
            fail_at(error, kind, "Kubernetes has no kind '%s'; write '%s'", kind->text, known);
    }
    if (kind->text[strspn(kind->text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-")] != '\0')
        fail_at(error, kind, "'%s' is no kind; a kind is one word of ASCII, such as Node",
                kind->text);
}

static void pass_over(Inventory *inventory, const Doc *object, GError **error) {
    check_kind(doc_get(object, "kind"), error);
    const char *version = text_at(object, "apiVersion"), *slash = strchr(version, '/');
    g_autofree char *kind = g_strdup_printf("%s%s%.*s", text_at(object, "kind"), slash ? "." : "",
                                            slash != NULL ? (int)(slash - version) : 0, version);
    text_tree_count(inventory->other_kinds, kind, 1);
}

static void take(DumpSink *sink, RecordSort sort, Doc *object, const char *prefix, GError **error) {
    Inventory *inventory = CONTAINER_OF(sink, Inventory, sink);
    g_autoptr(Doc) owned = object;
    Shelf shelf = 0;
    while (shelf < SHELF_COUNT && !is_a(object, shelf_kinds[shelf], shelf_groups[shelf]))
        shelf++;
    if (sort != RECORD_OBJECT)
        fail_at(error, object, "this is %s, not a dump; 'scalerace observe' reads it",
                sort == RECORD_WATCH_EVENT ? "a watch stream" : "an audit log");
    else if (++inventory->object_count > MAX_OBJECTS)
        fail_at(error, object, "this passes the limit of %d objects", MAX_OBJECTS);
    else if (shelf == SHELF_COUNT && !is_a(object, "Pod", "v1"))
        pass_over(inventory, object, error);
    else if (*name_of(object) == '\0')
        fail_at(error, object, "this %s has no metadata.name; check the indentation, or add one",
                text_at(object, "kind"));
    else if (shelf == SHELF_COUNT)
        add_pod(inventory, object, error);
    else
        shelve(inventory, shelf, g_steal_pointer(&owned), error);
}

Inventory *inventory_new(void) {
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){.sink = {.take = take},
                             .pods = text_tree_new(g_free),
                             .other_kinds = text_tree_new(NULL),
                             .texts = g_string_chunk_new(1 << 16)};
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
        inventory->shelves[shelf] = text_tree_new(doc_destroy);
    return inventory;
}

void inventory_free(Inventory *inventory) {
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
        g_tree_unref(inventory->shelves[shelf]);
    g_tree_unref(inventory->pods);
    g_tree_unref(inventory->other_kinds);
    g_string_chunk_free(inventory->texts);
    g_free(inventory);
}

bool inventory_read(Inventory *inventory, FILE *file, const char *name, GError **error) {
    return dump_read(file, name, &inventory->sink, error);
}
