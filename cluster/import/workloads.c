// Writes `workloads`.
//
// Pods form a group by their budget, or else by their owner. A few groups get an entry each. Many
// share entries, and the more there are, the less alike those that share one need be.
#include <inttypes.h>

#include "cluster/import/budgets.h"
#include "cluster/import/sketch.h"

enum { SHORT_ENOUGH = 30, NAMES_IN_LEGEND = 3, FEW_PODS = 300, MOST_PLACED_NODES = 200 };

#define UNPLACED "Where a pod is; it is scheduled anew"

// A pod that has not been ready for this long is taken to stay so. So is any, if none of its
// workload is ready.
#define LONG_UNREADY (2 * MINUTE)

// What may differ within an entry. Each level allows what the earlier ones do.
typedef enum {
    EXCEPT_NOTHING,
    EXCEPT_NAME,
    EXCEPT_NEAR_REQUESTS,
    EXCEPT_REQUESTS,
    EXCEPT_GRACE
} Likeness;

typedef struct {
    const PodSort *sort; // of its first pod
    const Doc *budget;
    int64_t samples;       // how many pods and templates these two sum up
    Resources requests;    //
    int64_t grace_seconds; //
    int64_t pods, serving, unready, starting;
    int64_t wanted;   // by its Deployments or StatefulSets; UNSET without
    GTree *placement; // how many pods each node has; in a large cluster, only an unsettled one
    bool has_volume;
    guint index; // in the scenario
} Group;

typedef struct {
    Sketch *sketch;
    BudgetIndex *budgets;
    GTree *groups;
    GHashTable *group_of_sort;
    bool is_small;
    int64_t unplaced;
} Grouper;

static void group_free(void *group) {
    g_tree_unref(((Group *)group)->placement);
    g_free(group);
}

static bool is_daemon_set(const Group *group) {
    return group->sort->role == POD_OF_DAEMON_SET;
}

static Group *group_for(Grouper *grouper, const PodSort *sort) {
    Group *group = g_hash_table_lookup(grouper->group_of_sort, sort);
    if (group != NULL)
        return group;
    // Drains leave a DaemonSet's pods alone, so its budget is nothing to them.
    bool is_daemon = sort->role == POD_OF_DAEMON_SET;
    Budgets budgets = is_daemon ? (Budgets){0} : budgets_of(grouper->budgets, sort);
    g_autofree char *key = g_strconcat(sort->namespace, "/",
                                       budgets.first != NULL ? name_of(budgets.first) : sort->owner,
                                       budgets.first != NULL ? " budget"
                                       : is_daemon           ? " daemon"
                                                             : "",
                                       NULL);
    if (budgets.second != NULL &&
        !g_hash_table_contains(grouper->sketch->workloads, budgets.second)) {
        g_hash_table_insert(grouper->sketch->workloads, (Doc *)budgets.second, NULL);
        sketch_omit(grouper->sketch, 1, "A pod's second budget, which forbids its eviction");
    }
    if ((group = g_tree_lookup(grouper->groups, key)) == NULL) {
        *(group = g_new(Group, 1)) = (Group){sort, budgets.first, .wanted = UNSET};
        group->placement = text_tree_new(NULL);
        g_tree_insert(grouper->groups, g_steal_pointer(&key), group);
    }
    g_hash_table_insert(grouper->group_of_sort, (PodSort *)sort, group);
    return group;
}

static void add_sample(Group *group, const PodSort *sort) {
    group->samples++;
    resources_add(&group->requests, sort->requests, 1);
    group->grace_seconds += sort->grace_seconds;
    group->has_volume |= sort->has_volume && !is_daemon_set(group);
}

// On a node that is not Ready, a pod is not to blame.
static void count_readiness(const Sketch *sketch, const DumpedPod *pod, const Member *member,
                            Group *group) {
    const Doc *ready = member != NULL ? condition_of(member->node, "Ready") : NULL;
    bool is_long = (WallTime)pod->since * SECOND + LONG_UNREADY <= sketch->inventory->latest;
    if (pod->state == POD_SERVING || (ready != NULL && !is_text_at(ready, "status", "True")))
        group->serving++;
    else if (pod->state == POD_CRASHING || (pod->state == POD_UNREADY && is_long))
        group->unready++;
    else
        group->starting += pod->state == POD_UNREADY;
}

static bool is_unsettled(const Member *member) {
    const Doc *ready = condition_of(member->node, "Ready");
    return is_deleting(member->machine) || is_true_at(member->node, "spec.unschedulable") ||
           (ready != NULL && !is_text_at(ready, "status", "True"));
}

static void add_pod(Grouper *grouper, const DumpedPod *pod) {
    Sketch *sketch = grouper->sketch;
    const Member *member = g_tree_lookup(sketch->member_by_node, pod->node);
    bool is_stray =
        member == NULL && inventory_find(sketch->inventory, API_NODE, pod->node) != NULL;
    sketch_omit(sketch, pod->sort->role == POD_STATIC, "Static pods");
    sketch_omit(sketch, is_stray && pod->sort->role != POD_STATIC, "Pods on nodes of no pool");
    if (pod->sort->role == POD_STATIC || is_stray || pod->state == POD_FINISHED)
        return;
    Group *group = group_for(grouper, pod->sort);
    add_sample(group, pod->sort);
    // A StatefulSet replaces a pod only once it has gone.
    bool counts = pod->state < POD_TERMINATING ||
                  (pod->state == POD_TERMINATING && pod->sort->role == POD_OF_STATEFUL_SET);

    group->pods += counts;
    count_readiness(sketch, pod, member, group);
    if (pod->state >= POD_TERMINATING || member == NULL || member->presence != MEMBER_JOINED ||
        is_daemon_set(group))
        return;
    if (grouper->is_small || is_unsettled(member))
        text_tree_count(group->placement, pod->node, 1);
    else
        grouper->unplaced++;
}

// A Deployment beside MCM's objects is of the control plane, which runs in another cluster.
static bool is_of_control_plane(const Sketch *sketch, const PodSort *sort) {
    const SketchPool *pool = sketch->pools->len > 0 ? sketch->pools->pdata[0] : NULL;
    return pool != NULL && g_str_has_prefix(sort->namespace, "shoot-") &&
           strcmp(sort->namespace, namespace_of(pool->source)) == 0;
}

static void find_groups(Grouper *grouper) {
    Sketch *sketch = grouper->sketch;
    FOR_EACH_IN_TREE (entry, sketch->inventory->pods)
        add_pod(grouper, g_tree_node_value(entry));
    FOR_EACH_IN_TREE (entry, sketch->inventory->templates) {
        const DumpedPod *template = g_tree_node_value(entry);
        if (is_of_control_plane(sketch, template->sort))
            continue;
        Group *group = group_for(grouper, template->sort);
        group->wanted = MAX(group->wanted, 0) + template->replicas;
        if (group->samples == 0)
            add_sample(group, template->sort);
    }
    FOR_EACH_IN_TREE (entry, grouper->groups) {
        Group *group = g_tree_node_value(entry);
        // With a number for minAvailable, a budget only counts pods, terminating ones too.
        const char *least = text_at(group->budget, "spec.minAvailable");
        int32_t expected = *least == '\0' || strchr(least, '%') != NULL
                               ? count_at(group->budget, "status.expectedPods", 0, &sketch->error)
                               : 0;
        group->pods = group->wanted != UNSET ? group->wanted
                      : expected > 0         ? expected
                                             : group->pods;
        group->unready += group->serving == 0 ? group->starting : 0;
        g_auto(GStrv) omissions = g_strsplit(group->sort->omissions, "\n", -1);
        for (char **what = omissions; *what != NULL && **what != '\0'; what++)
            sketch_omit(sketch, 1, "A workload's %s", *what);
    }
}

// Near means within a factor of 4.
static int64_t request_class(int64_t request, Likeness likeness) {
    if (likeness < EXCEPT_NEAR_REQUESTS)
        return request;
    return likeness == EXCEPT_NEAR_REQUESTS ? g_bit_storage((gulong)request) / 2 : 0;
}

// What holds among its own pods keeps a group from being added to others.
static bool stays_apart(const Group *group) {
    return group->budget != NULL || is_daemon_set(group) ||
           strstr(group->sort->constraints, "topologyKey") != NULL;
}

// Groups that stay apart can be copies of each other only if they are of one size.
static char *signature(const Group *group, const char *key, Likeness likeness) {
    const Doc *budget = field_at(group->budget, "spec");
    bool is_sized = stays_apart(group) && !is_daemon_set(group);
    return g_strdup_printf(
        "%d %d %d %s/%s/%s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %s %s",
        group->sort->role, group->has_volume, is_sized, text_at(budget, "minAvailable"),
        text_at(budget, "maxUnavailable"), text_at(budget, "unhealthyPodEvictionPolicy"),
        is_sized ? group->pods : 0, is_sized ? group->unready : 0,
        request_class(group->requests.millicores / group->samples, likeness),
        request_class(group->requests.bytes / group->samples, likeness),
        likeness < EXCEPT_GRACE ? group->grace_seconds / group->samples : 0,
        group->sort->constraints,
        likeness == EXCEPT_NOTHING || (is_sized && g_tree_nnodes(group->placement) > 0) ? key : "");
}

// A batch is the groups of one entry.
static GPtrArray *find_batches(GTree *groups, Likeness likeness) {
    GPtrArray *batches = g_ptr_array_new_with_free_func(pointer_array_free);
    g_autoptr(GTree) by_signature = text_tree_new(NULL);
    FOR_EACH_IN_TREE (entry, groups) {
        char *text = signature(g_tree_node_value(entry), g_tree_node_key(entry), likeness);
        GPtrArray *batch = g_tree_lookup(by_signature, text);
        if (batch == NULL)
            g_ptr_array_add(batches, batch = g_ptr_array_new());
        g_tree_insert(by_signature, text, batch);
        g_ptr_array_add(batch, g_tree_node_value(entry));
    }
    return batches;
}

// A mean is rounded down, so that the pods fit where they did.
static Resources mean_requests(Resources sum, int64_t pods) {
    enum { MEBIBYTE = 1 << 20 };
    assert(pods > 0);
    int64_t bytes = sum.bytes / pods;
    return (Resources){sum.millicores / pods, bytes < MEBIBYTE ? bytes : bytes - bytes % MEBIBYTE};
}

static void write_budget(const Doc *budget, Doc *entry) {
    const Doc *least = field_at(budget, "spec.minAvailable"),
              *most = field_at(budget, "spec.maxUnavailable");
    if (least == NULL && most == NULL)
        return;
    Doc *pdb = ensure_map(entry, "pdb");
    pdb->place = budget->place;
    copy_amount(pdb, "minAvailable", least);
    copy_amount(pdb, "maxUnavailable", most);
    if (is_text_at(budget, "spec.unhealthyPodEvictionPolicy", "AlwaysAllow"))
        with_text(pdb, "unhealthyPodEvictionPolicy", "AlwaysAllow");
}

// Whether the input tells which nodes have the label. If so, the pools are to have it.
static bool select_label(Sketch *sketch, const char *key) {
    bool is_implied = strcmp(key, LABEL_ZONE) == 0 || strcmp(key, LABEL_HOSTNAME) == 0,
         is_told = is_implied || strcmp(key, LABEL_WORKER_POOL) == 0 ||
                   inventory_has(sketch->inventory, API_NODE);
    for (guint i = 0; i < sketch->pools->len && !is_told; i++) {
        const SketchPool *pool = sketch->pools->pdata[i];
        is_told = doc_get(field_at(pool->worker, "labels"), key) != NULL ||
                  doc_get(field_at(pool->source, "spec.template.spec.nodeTemplate.metadata.labels"),
                          key) != NULL;
    }
    if (is_told && !is_implied)
        text_tree_count(sketch->selected_labels, key, 1);
    sketch_omit(sketch, !is_told, "That a workload selects nodes by %s, which needs the Nodes",
                key);
    return is_told;
}

static void set_places(Doc *doc, Place place) {
    doc->place = doc->key_place = place;
    for (guint i = 0; i < doc->count; i++)
        set_places(doc->items[i], place);
}

static void write_constraints(Sketch *sketch, const PodSort *sort, Doc *entry) {
    // Alike pods share one sort, which has no place in the dump.
    g_autofree char *pods = g_strconcat("the pods of ", sort->namespace, "/", sort->owner, NULL);
    g_autoptr(Doc) keys = doc_parse(sort->constraints, pods, &sketch->error);
    if (keys == NULL)
        return;
    set_places(keys, (Place){.file = g_intern_string(pods)});
    Doc *selector = doc_get(keys, "nodeSelector"), *affinity = doc_get(keys, "affinity");
    bool is_told = true;
    for (guint i = selector != NULL ? selector->count : 0; i-- > 0;)
        if (!select_label(sketch, selector->items[i]->key))
            doc_remove_at(selector, i);
    FOR_EACH_ITEM (
        term,
        field_at(affinity,
                 "nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"))
        FOR_EACH_ITEM (expression, field_at(term, "matchExpressions"))
            is_told &= select_label(sketch, text_at(expression, "key"));
    if (!is_told)
        doc_remove(affinity, "nodeAffinity");
    FOR_EACH_ITEM (value, keys)
        if (value->type != DOC_MAP || value->count > 0)
            copy_field(entry, value->key, value);
}

static void write_placement(Sketch *sketch, const GPtrArray *batch, int64_t room, Doc *entry) {
    g_autoptr(GTree) counts = text_tree_new(NULL);
    for (guint i = 0; i < batch->len; i++) {
        const Group *group = batch->pdata[i];

        FOR_EACH_IN_TREE (node, group->placement)
            text_tree_count(counts, g_tree_node_key(node),
                            GPOINTER_TO_UINT(g_tree_node_value(node)));
    }
    int nodes = 0;
    FOR_EACH_IN_TREE (node, counts) {
        int64_t count = MIN(room, GPOINTER_TO_UINT(g_tree_node_value(node)));
        if (nodes++ >= MOST_PLACED_NODES)
            sketch_omit(sketch, count, UNPLACED);
        else if (count > 0)
            with_count(ensure_map(entry, "placement"), g_tree_node_key(node), count);
        room -= count;
    }
}

static Doc *batch_entry(Sketch *sketch, const GPtrArray *batch, const char *name) {
    const Group *first = batch->pdata[0];
    bool as_copies = stays_apart(first);
    Group sum = {0};
    for (guint i = 0; i < batch->len; i++) {
        const Group *group = batch->pdata[i];
        int64_t share =
            as_copies ? group->samples : 1; // copies are of one size, so they weigh the same
        sum.samples += group->samples / share;
        sum.requests.millicores += group->requests.millicores / share;
        sum.requests.bytes += group->requests.bytes / share;
        sum.grace_seconds += group->grace_seconds / share;
        sum.pods += i == 0 || !as_copies ? group->pods : 0;
        sum.unready += i == 0 || !as_copies ? group->unready : 0;
    }
    Doc *entry = with_text(NULL, "name", name),
        *requests = resources_to_doc(mean_requests(sum.requests, sum.samples));
    if (as_copies && batch->len > 1)
        with_count(entry, "copies", batch->len);
    if (is_daemon_set(first))
        with_text(entry, "daemonSet", "true");
    else
        with_count(entry, "replicas", sum.pods);
    if (first->sort->role == POD_OF_STATEFUL_SET ? !first->has_volume : first->has_volume)
        with_text(entry, "kind", first->has_volume ? "Deployment" : "StatefulSet");
    if (sum.unready > 0 && !is_daemon_set(first))
        with_count(entry, "unready", MIN(sum.unready, sum.pods));
    if (requests != NULL)
        doc_set(entry, "requests", requests);
    if (first->has_volume)
        with_text(entry, "volume", "true");
    if (sum.grace_seconds / sum.samples != DEFAULT_GRACE_SECONDS)
        with_duration(entry, "terminationGracePeriod", sum.grace_seconds / sum.samples * SECOND);
    write_budget(first->budget, entry);
    write_constraints(sketch, first->sort, entry);
    if (!is_daemon_set(first))
        write_placement(sketch, batch, sum.pods, entry);
    return entry;
}

static char *batch_name(const GPtrArray *batch, GTree *taken) {
    const Group *first = batch->pdata[0];
    const char *wish = batch->len == 1         ? first->sort->owner
                       : is_daemon_set(first)  ? "daemons"
                       : first->budget != NULL ? "guarded"
                       : first->has_volume     ? "stateful"
                                               : "stateless";
    char *name = g_strdup(wish);
    // With a letter, since NAME-2 would read as a pod.
    while (g_tree_lookup(taken, name) != NULL) {
        g_free(name);
        text_tree_count(taken, wish, 1);
        name = g_strdup_printf("%s-w%u", wish, GPOINTER_TO_UINT(g_tree_lookup(taken, wish)));
    }
    text_tree_count(taken, name, 1);
    return name;
}

static void explain_name(Sketch *sketch, const GPtrArray *batch, const char *name) {
    if (batch->len == 1 && strcmp(name, ((Group *)batch->pdata[0])->sort->owner) == 0)
        return;
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < MIN(batch->len, NAMES_IN_LEGEND); i++) {
        const PodSort *sort = ((Group *)batch->pdata[i])->sort;
        g_string_append_printf(names, "%s %s%s%s", i > 0 ? "," : "", sort->namespace,
                               *sort->namespace != '\0' ? "/" : "", sort->owner);
    }
    if (batch->len > NAMES_IN_LEGEND)
        g_string_append_printf(names, " and %u more", batch->len - NAMES_IN_LEGEND);
    sketch_explain(sketch, "workloads", "%s is%s.", name, names->str);
}

static void note_indexes(Grouper *grouper, const GPtrArray *batches) {
    GHashTable *indexes = grouper->sketch->workloads;
    for (guint i = 0, next = 0; i < batches->len; i++) {
        const GPtrArray *batch = batches->pdata[i];
        for (guint k = 0; k < batch->len; k++) {
            Group *group = batch->pdata[k];
            group->index = k == 0 || stays_apart(group) ? next++ : next - 1;
            if (group->budget != NULL)
                g_hash_table_insert(indexes, (Doc *)group->budget,
                                    GUINT_TO_POINTER(group->index + 1));
        }
    }
    sketch_omit(grouper->sketch,
                g_tree_nnodes(grouper->sketch->inventory->shelves[API_BUDGET]) -
                    (int64_t)g_hash_table_size(indexes),
                "Budgets that protect no pod from a drain");
    GHashTableIter all;
    void *sort = NULL, *group = NULL;
    for (g_hash_table_iter_init(&all, grouper->group_of_sort);
         g_hash_table_iter_next(&all, &sort, &group);)
        g_hash_table_insert(indexes, sort, GUINT_TO_POINTER(((Group *)group)->index + 1));
}

void write_workloads(Sketch *sketch) {
    g_autoptr(GTree) groups = text_tree_new(group_free), taken = text_tree_new(NULL),
                     budgets = budget_index_new(sketch->inventory);
    g_autoptr(GHashTable) group_of_sort = g_hash_table_new(NULL, NULL);
    Grouper grouper = {sketch, budgets, groups, group_of_sort,
                       .is_small = g_tree_nnodes(sketch->inventory->pods) <= FEW_PODS};
    find_groups(&grouper);
    sketch_omit(sketch, grouper.unplaced, UNPLACED);
    Likeness likeness = EXCEPT_NOTHING;
    g_autoptr(GPtrArray) batches = find_batches(groups, likeness);
    while (batches->len > SHORT_ENOUGH && likeness < EXCEPT_GRACE) {
        g_ptr_array_unref(batches);
        batches = find_batches(groups, ++likeness);
    }
    if (likeness > EXCEPT_NAME)
        sketch_omit(sketch, 1,
                    "The %s of single workloads; those that share an entry get their mean",
                    likeness == EXCEPT_GRACE ? "requests and grace periods" : "requests");
    note_indexes(&grouper, batches);
    Doc *list = batches->len > 0 ? doc_set(sketch->scenario, "workloads", doc_new(DOC_LIST)) : NULL;
    for (guint i = 0; i < batches->len; i++) {
        g_autofree char *name = batch_name(batches->pdata[i], taken);
        doc_append(list, batch_entry(sketch, batches->pdata[i], name));
        explain_name(sketch, batches->pdata[i], name);
    }
}
