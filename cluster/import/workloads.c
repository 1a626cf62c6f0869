// Writes `workloads`.
//
// Pods form a group by their budget, or else by their owner. A few groups get an entry each. Many
// share entries, and the more there are, the less alike those that share one need be.
#include <inttypes.h>
#include <string.h>

#include "cluster/import/budgets.h"
#include "cluster/import/draft.h"

enum { SHORT_ENOUGH = 30, NAMES_IN_LEGEND = 3 };

// What may differ within an entry. Each level allows what the earlier ones do.
typedef enum {
    EXCEPT_NOTHING,
    EXCEPT_NAME,
    EXCEPT_NEAR_REQUESTS,
    EXCEPT_REQUESTS,
    EXCEPT_GRACE
} Likeness;

typedef struct {
    char *real_name;
    const char *name;
    const Doc *budget;
    int64_t pods;
    Resources requests;         // of all its pods together
    int64_t grace_seconds;      // likewise
    guint first_pool, end_pool; // where it runs; the same if nowhere
    bool is_daemon_set, has_volume, chooses_nodes, minds_pods;
} Group;

static void group_free(void *group) {
    g_free(((Group *)group)->real_name);
    g_free(group);
}

static void widen(Group *group, guint first, guint end) {
    bool nowhere = group->first_pool == group->end_pool;
    group->first_pool = nowhere ? first : MIN(group->first_pool, first);
    group->end_pool = nowhere ? end : MAX(group->end_pool, end);
}

static void add_pod(Draft *draft, GTree *groups, const DumpedPod *pod, const Doc *budget) {
    bool is_daemon_set = pod->role == POD_OF_DAEMON_SET;
    // Drains leave a DaemonSet's pods alone, so its budget is nothing to them.
    budget = is_daemon_set ? NULL : budget;
    g_autofree char *key =
        g_strconcat(pod->namespace, "/", budget != NULL ? name_of(budget) : pod->owner,
                    budget != NULL  ? " budget"
                    : is_daemon_set ? " daemon"
                                    : "",
                    NULL);
    Group *group = g_tree_lookup(groups, key);
    if (group == NULL) {
        group = g_new(Group, 1);
        *group = (Group){
            g_strconcat(pod->namespace, *pod->namespace != '\0' ? "/" : "", pod->owner, NULL),
            pod->owner, budget, .is_daemon_set = is_daemon_set};
        g_tree_insert(groups, g_steal_pointer(&key), group);
    }
    group->pods++;
    group->requests.millicores += pod->requests.millicores;
    group->requests.bytes += pod->requests.bytes;
    group->grace_seconds += pod->grace_seconds;
    group->has_volume |= pod->has_volume && !is_daemon_set;
    group->chooses_nodes |= pod->chooses_nodes;
    group->minds_pods |= pod->minds_pods;
    const Member *member = g_tree_lookup(draft->member_by_node, pod->node);
    if (member != NULL)
        widen(group, member->pool->index, member->pool->index + 1);
}

static bool is_same_family(const Draft *draft, guint a, guint b) {
    return strcmp(((DraftPool *)draft->pools->pdata[a])->family,
                  ((DraftPool *)draft->pools->pdata[b])->family) == 0;
}

// From where the pods run to where they may: those worker pools in all their zones, and unless they
// choose their nodes, every pool without a taint as well.
static void place(Draft *draft, Group *group) {
    guint count = draft->pools->len, open = 0;
    while (open < count && !((DraftPool *)draft->pools->pdata[open])->is_dedicated)
        open++;
    if (group->first_pool == group->end_pool && (open == 0 || group->is_daemon_set))
        widen(group, 0, count);
    else if (open > 0 && (group->first_pool == group->end_pool || !group->chooses_nodes))
        widen(group, 0, open);
    while (group->first_pool > 0 && is_same_family(draft, group->first_pool - 1, group->first_pool))
        group->first_pool--;
    while (group->end_pool < count && is_same_family(draft, group->end_pool - 1, group->end_pool))
        group->end_pool++;
}

static GTree *find_groups(Draft *draft) {
    GTree *groups = text_tree_new(group_free);
    g_autoptr(GTree) index = budget_index_new(draft->inventory);
    int64_t unused_budgets = g_tree_nnodes(draft->inventory->shelves[SHELF_BUDGETS]);
    FOR_EACH_IN_TREE (entry, draft->inventory->pods) {
        const DumpedPod *pod = g_tree_node_value(entry);
        guint budgets = 0;
        bool is_stray = *pod->node != '\0' &&
                        inventory_find(draft->inventory, SHELF_NODES, pod->node) != NULL &&
                        !g_tree_lookup_extended(draft->member_by_node, pod->node, NULL, NULL);
        if (pod->role == POD_ENDING)
            draft_omit(draft, 1, "Pods that have finished or are terminating");
        else if (pod->role == POD_STATIC)
            draft_omit(draft, 1, "Static pods");
        else if (is_stray)
            draft_omit(draft, 1, "Pods on nodes of no pool");
        else
            add_pod(draft, groups, pod, budget_of(index, pod, &budgets));
        draft_omit(draft, budgets > 1,
                   "That pods have several budgets, which forbids their eviction");
    }
    FOR_EACH_IN_TREE (entry, groups) {
        Group *group = g_tree_node_value(entry);
        place(draft, group);
        unused_budgets -= group->budget != NULL;
        draft_omit(draft, group->minds_pods, "A workload's pod affinities and spread constraints");
    }
    draft_omit(draft, unused_budgets, "Budgets that protect no pod from a drain");
    return groups;
}

// Near means within a factor of 4.
static int64_t request_class(int64_t request, Likeness likeness) {
    if (likeness < EXCEPT_NEAR_REQUESTS)
        return request;
    return likeness == EXCEPT_NEAR_REQUESTS ? g_bit_storage((gulong)request) / 2 : 0;
}

// Groups with budgets can be copies of each other only if they are of one size.
static char *signature(const Group *group, const char *key, Likeness likeness) {
    return g_strdup_printf("%d %u %u %d %s/%s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %s",
                           group->is_daemon_set, group->first_pool, group->end_pool,
                           group->has_volume, text_at(group->budget, "spec.minAvailable"),
                           text_at(group->budget, "spec.maxUnavailable"),
                           group->budget != NULL ? group->pods : 0,
                           request_class(group->requests.millicores / group->pods, likeness),
                           request_class(group->requests.bytes / group->pods, likeness),
                           likeness < EXCEPT_GRACE ? group->grace_seconds / group->pods : 0,
                           likeness == EXCEPT_NOTHING ? key : "");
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

static Doc *pools_of(const Draft *draft, const Group *group) {
    Doc *list = doc_new(DOC_LIST);
    for (guint i = group->first_pool; i < group->end_pool; i++) {
        const DraftPool *pool = draft->pools->pdata[i];
        doc_append(list, doc_new_text(pool->name));
    }
    return list;
}

// A mean is rounded down, so that the pods fit where they did.
static Resources mean_requests(Resources sum, int64_t pods) {
    enum { MEBIBYTE = 1 << 20 };
    g_assert(pods > 0);
    int64_t bytes = sum.bytes / pods;
    return (Resources){sum.millicores / pods, bytes < MEBIBYTE ? bytes : bytes - bytes % MEBIBYTE};
}

static void write_budget(const Doc *budget, Doc *entry) {
    const Doc *least = field_at(budget, "spec.minAvailable"),
              *most = field_at(budget, "spec.maxUnavailable");
    if (least == NULL && most == NULL)
        return;
    Doc *pdb = doc_set(entry, "pdb", doc_new(DOC_MAP));
    pdb->place = budget->place;
    copy_field(pdb, "minAvailable", least);
    copy_field(pdb, "maxUnavailable", most);
}

static Doc *batch_entry(const Draft *draft, const GPtrArray *batch, const char *name) {
    const Group *first = batch->pdata[0];
    bool as_copies = first->budget != NULL || first->is_daemon_set;
    Group sum = {0};
    for (guint i = 0; i < batch->len; i++) {
        const Group *group = batch->pdata[i];
        int64_t pods =
            as_copies ? 1 : group->pods; // copies are of one size, so they weigh the same
        sum.pods += pods;
        sum.requests.millicores += group->requests.millicores / (group->pods / pods);
        sum.requests.bytes += group->requests.bytes / (group->pods / pods);
        sum.grace_seconds += group->grace_seconds / (group->pods / pods);
    }
    Doc *entry = doc_new(DOC_MAP),
        *requests = resources_to_doc(mean_requests(sum.requests, sum.pods));
    doc_set(entry, "name", doc_new_text(name));
    if (as_copies && batch->len > 1)
        doc_set(entry, "copies", doc_new_printf("%u", batch->len));
    if (first->is_daemon_set)
        doc_set(entry, "daemonSet", doc_new_text("true"));
    else
        doc_set(entry, "replicas", doc_new_printf("%" PRId64, as_copies ? first->pods : sum.pods));
    if (first->end_pool - first->first_pool < draft->pools->len)
        doc_set(entry, "pool", pools_of(draft, first));
    if (requests != NULL)
        doc_set(entry, "requests", requests);
    if (first->has_volume)
        doc_set(entry, "volume", doc_new_text("true"));
    if (sum.grace_seconds / sum.pods != DEFAULT_GRACE_SECONDS)
        doc_set(entry, "terminationGracePeriod",
                doc_new_printf("%" PRId64 "s", sum.grace_seconds / sum.pods));
    write_budget(first->budget, entry);
    return entry;
}

static char *batch_name(const GPtrArray *batch, GTree *taken) {
    const Group *first = batch->pdata[0];
    const char *wish = batch->len == 1         ? first->name
                       : first->is_daemon_set  ? "daemons"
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

static void explain_name(GString *legend, const GPtrArray *batch, const char *name) {
    if (batch->len == 1 && strcmp(name, ((Group *)batch->pdata[0])->name) == 0)
        return;
    g_string_append_printf(legend, "%s is", name);
    for (guint i = 0; i < MIN(batch->len, NAMES_IN_LEGEND); i++)
        g_string_append_printf(legend, "%s %s", i > 0 ? "," : "",
                               ((Group *)batch->pdata[i])->real_name);
    if (batch->len > NAMES_IN_LEGEND)
        g_string_append_printf(legend, " and %u more", batch->len - NAMES_IN_LEGEND);
    g_string_append(legend, ".\n");
}

void write_workloads(Draft *draft, Doc *scenario) {
    g_autoptr(GTree) groups = find_groups(draft), taken = text_tree_new(NULL);
    Likeness likeness = EXCEPT_NOTHING;
    g_autoptr(GPtrArray) batches = find_batches(groups, likeness);
    while (batches->len > SHORT_ENOUGH && likeness < EXCEPT_GRACE) {
        g_ptr_array_unref(batches);
        batches = find_batches(groups, ++likeness);
    }
    if (likeness > EXCEPT_NAME)
        draft_omit(draft, 1, "The %s of single workloads; those that share an entry get their mean",
                   likeness == EXCEPT_GRACE ? "requests and grace periods" : "requests");
    Doc *list = batches->len > 0 ? doc_set(scenario, "workloads", doc_new(DOC_LIST)) : NULL;
    for (guint i = 0; i < batches->len; i++) {
        g_autofree char *name = batch_name(batches->pdata[i], taken);
        doc_append(list, batch_entry(draft, batches->pdata[i], name));
        explain_name(draft->legend, batches->pdata[i], name);
    }
}
