// Finds the pools, and who belongs to each, from whichever kinds the dump has.
#include <string.h>

#include "cluster/import/draft.h"
#include "lang/cluster_keys.h"

#define WORKER_LABEL "worker.gardener.cloud/pool"
#define MACHINE_LABEL "node.gardener.cloud/machine-name"
#define ZONE_LABEL "topology.kubernetes.io/zone"
#define ROLE_PREFIX "node-role.kubernetes.io/"

static void member_free(void *member) {
    g_free(((Member *)member)->name);
    g_free(member);
}

void draft_pool_free(void *data) {
    DraftPool *pool = data;
    g_free(pool->name);
    g_free(pool->family);
    g_ptr_array_unref(pool->members);
    g_free(pool);
}

static char *without_last_part(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash != NULL && dash > name ? g_strndup(name, (gsize)(dash - name)) : g_strdup(name);
}

static DraftPool *ensure_pool(Draft *draft, const char *name) {
    DraftPool *pool = g_tree_lookup(draft->pool_by_name, name);
    if (pool != NULL)
        return pool;
    const char *dash = strrchr(name, '-');
    bool is_zone = dash != NULL && dash[1] == 'z' &&
                   g_ascii_string_to_unsigned(dash + 2, 10, 1, MAX_POOLS, NULL, NULL);
    pool = g_new(DraftPool, 1);
    *pool = (DraftPool){.name = g_strdup(name),
                        .family = is_zone ? without_last_part(name) : g_strdup(name),
                        .zone = "",
                        .members = g_ptr_array_new_with_free_func(member_free),
                        .wanted_by_sets = UNSET};
    g_ptr_array_add(draft->pools, pool);
    g_tree_insert(draft->pool_by_name, g_strdup(name), pool);
    return pool;
}

static DraftPool *ensure_zone(Draft *draft, const char *family, guint index) {
    g_autofree char *name = g_strdup_printf("%s-z%u", family, index + 1);
    return ensure_pool(draft, name);
}

// Gardener puts the control plane's namespace before a deployment's name.
static DraftPool *ensure_deployment(Draft *draft, const char *name, const Doc *object) {
    g_autofree char *prefix = g_strconcat(namespace_of(object), "-", NULL);
    bool prefixed = g_str_has_prefix(prefix, "shoot-") && g_str_has_prefix(name, prefix);
    return ensure_pool(draft, name + (prefixed ? strlen(prefix) : 0));
}

static void note_zone(DraftPool *pool, const char *zone) {
    if (*pool->zone == '\0')
        pool->zone = zone;
}

static void add_deployment(Draft *draft, const Doc *deployment) {
    DraftPool *pool = ensure_deployment(draft, name_of(deployment), deployment);
    pool->source = deployment;
    pool->is_rolling = count_at(deployment, "status.updatedReplicas", 0, &draft->error) <
                       count_at(deployment, "status.replicas", 0, &draft->error);
}

static DraftPool *pool_of_set(Draft *draft, const Doc *set) {
    return ensure_deployment(
        draft, owner_of(set) != NULL ? text_at(owner_of(set), "name") : name_of(set), set);
}

static bool is_set(const Doc *source) {
    return strcmp(text_at(source, "kind"), "MachineSet") == 0;
}

static bool is_newer(const Doc *object, const Doc *other) {
    return seconds_of(text_at(object, "metadata.creationTimestamp")) >
           seconds_of(text_at(other, "metadata.creationTimestamp"));
}

static void add_set(Draft *draft, const Doc *set) {
    DraftPool *pool = pool_of_set(draft, set);
    int32_t replicas = LESSER(count_at(set, "spec.replicas", 0, &draft->error), MAX_MACHINES + 1);
    pool->is_rolling |= replicas > 0 && pool->wanted_by_sets > 0;
    pool->wanted_by_sets = LESSER(GREATER(pool->wanted_by_sets, 0) + replicas, MAX_MACHINES + 1);
    if (pool->source == NULL || (is_set(pool->source) && is_newer(set, pool->source)))
        pool->source = set;
    draft_omit(draft, owner_of(set) == NULL,
               "That a MachineSet has no MachineDeployment; here it has one");
}

static Member *add_member(DraftPool *pool) {
    Member *member = g_new0(Member, 1);
    member->pool = pool;
    g_ptr_array_add(pool->members, member);
    return member;
}

static DraftPool *pool_of_machine(Draft *draft, const Doc *machine) {
    const char *set_name = text_at(owner_of(machine), "name");
    const Doc *set = inventory_find(draft->inventory, SHELF_SETS, set_name);
    g_autofree char *deployment = without_last_part(set_name);
    draft_omit(draft, *set_name == '\0', "That a Machine has no owner; here a pool replaces it");
    if (set != NULL)
        return pool_of_set(draft, set);
    return ensure_deployment(draft, *set_name != '\0' ? deployment : "machines", machine);
}

static bool is_arriving(const Doc *machine) {
    static const char *const phases[] = {"", "Pending", "CrashLoopBackOff", NULL};
    return !is_deleting(machine) && g_strv_contains(phases, phase_of(machine));
}

static void add_machine(Draft *draft, const Doc *machine) {
    DraftPool *pool = pool_of_machine(draft, machine);
    Member *member = is_arriving(machine) ? NULL : add_member(pool);
    const char *node = label_of(machine, "node");
    pool->arriving += member == NULL;
    if (member != NULL)
        member->machine = machine;
    g_tree_insert(draft->member_by_machine, g_strdup(name_of(machine)), member);
    node = *node != '\0' ? node : text_at(machine, "status.node");
    if (*node != '\0')
        g_tree_insert(draft->member_by_node, g_strdup(node), member);
}

static void add_worker(Draft *draft, const Doc *worker, bool is_whole) {
    const Doc *zones = field_at(worker, "zones");
    const char *name = text_at(worker, "name");
    guint count = is_whole || zones == NULL ? 0 : zones->count;
    g_autofree char *first_zone = g_strconcat(name, "-z1", NULL);
    if (*name == '\0')
        fail_at(&draft->error, worker, "this worker has no 'name'; check the indentation");
    for (guint i = 0; i < MAX(count, 1); i++) {
        bool zoned = count > 0 || g_tree_lookup(draft->pool_by_name, first_zone) != NULL;
        DraftPool *pool = zoned ? ensure_zone(draft, name, i) : ensure_pool(draft, name);
        pool->worker = worker;
        pool->zone_index = i;
        pool->is_whole = count == 0;
        note_zone(pool, count > 0 ? zones->items[i]->text : "");
    }
}

static void add_config_pool(Draft *draft, const Doc *source) {
    DraftPool *pool = ensure_pool(draft, name_of(source));
    if (pool->source != NULL || pool->worker != NULL)
        fail_at(&draft->error, source,
                "MCM has a pool named '%s' too; import one cluster at a time", pool->name);
    pool->manager = MANAGER_MCO;
    pool->source = source;
    pool->is_rolling = field_at(source, "status.updatedMachineCount") != NULL &&
                       count_at(source, "status.updatedMachineCount", 0, &draft->error) <
                           count_at(source, "status.machineCount", 0, &draft->error);
}

bool is_being_configured(const Doc *node) {
    return strcmp(text_at(annotation_of(node, CURRENT_CONFIG_KEY), ""),
                  text_at(annotation_of(node, DESIRED_CONFIG_KEY), "")) != 0;
}

// A rendered config is named rendered-POOL-HASH. Failing that, a node's role tells, and any other
// counts for more than `worker`.
static DraftPool *config_pool_of(Draft *draft, const Doc *node) {
    const char *config = text_at(annotation_of(node, DESIRED_CONFIG_KEY), "");
    DraftPool *pool = NULL;
    if (g_str_has_prefix(config, "rendered-")) {
        g_autofree char *name = without_last_part(config + strlen("rendered-"));
        pool = ensure_pool(draft, name);
        pool->manager = pool->source == NULL && pool->worker == NULL ? MANAGER_MCO : pool->manager;
        pool->is_rolling |= is_being_configured(node);
        return pool;
    }
    FOR_EACH_ITEM (label, field_at(node, "metadata.labels")) {
        DraftPool *named =
            label->key != NULL && g_str_has_prefix(label->key, ROLE_PREFIX)
                ? g_tree_lookup(draft->pool_by_name, label->key + strlen(ROLE_PREFIX))
                : NULL;
        if (named != NULL && named->manager == MANAGER_MCO &&
            (pool == NULL || strcmp(pool->name, "worker") == 0))
            pool = named;
    }
    return pool;
}

// Without its Machine, a node of Gardener's is placed by the name of that, or else by its zone.
static DraftPool *worker_pool_of(Draft *draft, const Doc *node) {
    const char *family = label_of(node, WORKER_LABEL), *zone = label_of(node, ZONE_LABEL);
    g_autofree char *infix = g_strconcat("-", family, "-z", NULL);
    const char *found = g_strrstr(label_of(node, MACHINE_LABEL), infix);
    guint64 number = found != NULL ? g_ascii_strtoull(found + strlen(infix), NULL, 10) : 0;
    if (number > 0 && number <= MAX_POOLS)
        return ensure_zone(draft, family, (guint)number - 1);
    if (g_tree_lookup(draft->pool_by_name, family) != NULL)
        return ensure_pool(draft, family);
    for (guint i = 0;; i++) {
        DraftPool *pool = ensure_zone(draft, family, i);
        if (*pool->zone == '\0' || strcmp(pool->zone, zone) == 0 || i == MAX_POOLS)
            return pool;
    }
}

static DraftPool *pool_of_node(Draft *draft, const Doc *node) {
    DraftPool *pool = config_pool_of(draft, node);
    if (pool != NULL || inventory_has(draft->inventory, SHELF_MACHINES))
        return pool;
    if (*label_of(node, WORKER_LABEL) != '\0')
        return worker_pool_of(draft, node);
    return NULL;
}

static void join(Draft *draft, Member *member, const Doc *node) {
    member->node = node;
    note_zone(member->pool, member->pool->manager == MANAGER_MCM ? label_of(node, ZONE_LABEL) : "");
    g_tree_insert(draft->member_by_node, g_strdup(name_of(node)), member);
}

static bool add_node(Draft *draft, const Doc *node) {
    void *member = NULL;
    if (!g_tree_lookup_extended(draft->member_by_node, name_of(node), NULL, &member) &&
        !g_tree_lookup_extended(draft->member_by_machine, label_of(node, MACHINE_LABEL), NULL,
                                &member)) {
        DraftPool *pool = pool_of_node(draft, node);
        if (pool == NULL)
            return false;
        member = add_member(pool);
    }
    if (member != NULL)
        join(draft, member, node);
    return true;
}

// Where nothing tells of pools, the nodes are one; and where nothing tells of nodes, the pods do.
static void add_sole_pool(Draft *draft) {
    const Inventory *inventory = draft->inventory;
    DraftPool *pool = ensure_pool(draft, "worker");
    FOR_EACH_IN_TREE (entry, inventory->shelves[SHELF_NODES])
        join(draft, add_member(pool), g_tree_node_value(entry));
    FOR_EACH_IN_TREE (entry, inventory->pods) {
        const char *node = ((const DumpedPod *)g_tree_node_value(entry))->node;
        if (*node != '\0' && g_tree_lookup(draft->member_by_node, node) == NULL)
            g_tree_insert(draft->member_by_node, g_strdup(node), add_member(pool));
    }
    pool->zone = "";
    draft_omit(draft, 1, "The real pools, which nothing in the input names; all nodes are in one");
}

Taint model_taint(const char *key) {
    ClusterSpec defaults = cluster_spec_default();
    return (Taint)FIND_ROW(key, defaults.taint_keys, TAINT_FIRST_CUSTOM);
}

static const Doc *pool_taints(const DraftPool *pool) {
    const Doc *taints = field_at(pool->source, "spec.template.spec.nodeTemplate.spec.taints");
    return taints != NULL ? taints : field_at(pool->worker, "taints");
}

static bool has_key(const Doc *taints, const char *key) {
    FOR_EACH_ITEM (taint, taints)
        if (strcmp(text_at(taint, "key"), key) == 0)
            return true;
    return false;
}

// Where no template tells, a taint is the pool's if all its nodes have it, and no controller gives
// it.
bool is_pool_taint(const DraftPool *pool, const char *key) {
    if (pool->worker != NULL || (pool->source != NULL && pool->manager == MANAGER_MCM))
        return has_key(pool_taints(pool), key);
    if (model_taint(key) != TAINT_FIRST_CUSTOM)
        return false;
    for (guint i = 0; i < pool->members->len; i++)
        if (!has_key(field_at(((Member *)pool->members->pdata[i])->node, "spec.taints"), key))
            return false;
    return !g_str_has_prefix(key, "node.kubernetes.io/");
}

static bool is_dedicated(const DraftPool *pool) {
    const Member *first = pool->members->len > 0 ? pool->members->pdata[0] : NULL;
    const Doc *taints = pool_taints(pool);
    if (taints == NULL && first != NULL)
        taints = field_at(first->node, "spec.taints");
    FOR_EACH_ITEM (taint, taints)
        if (strcmp(text_at(taint, "effect"), "PreferNoSchedule") != 0 &&
            is_pool_taint(pool, text_at(taint, "key")))
            return true;
    return false;
}

// By age, as the scenario's are. The pool controller takes nodes in order, so those that it has
// chosen come first.
static int compare_members(gconstpointer left, gconstpointer right) {
    const Member *a = *(Member *const *)left, *b = *(Member *const *)right;
    const Doc *first = a->machine != NULL ? a->machine : a->node,
              *second = b->machine != NULL ? b->machine : b->node;
    int order = is_being_configured(b->node) - is_being_configured(a->node);
    order = order != 0 ? order : is_newer(first, second) - is_newer(second, first);
    return order != 0 ? order : strcmp(name_of(first), name_of(second));
}

static int32_t wanted_size(Draft *draft, const DraftPool *pool, int32_t seen) {
    if (pool->manager == MANAGER_MCO)
        return seen > 0 ? seen : count_at(pool->source, "status.machineCount", 0, &draft->error);
    if (pool->source != NULL)
        return is_set(pool->source) ? pool->wanted_by_sets
                                    : count_at(pool->source, "spec.replicas", 0, &draft->error);
    if (pool->worker == NULL || pool->members->len > 0 || seen > 0)
        return seen;
    return zone_share(count_at(pool->worker, "minimum", 0, &draft->error), pool->zone_index,
                      zone_count(pool));
}

static void finish_pool(Draft *draft, DraftPool *pool) {
    const char *class_name = text_at(pool->source, "spec.template.spec.class.name");
    int32_t staying = pool->arriving;
    g_ptr_array_sort(pool->members, compare_members);
    for (guint i = 0; i < pool->members->len; i++) {
        Member *member = pool->members->pdata[i];
        member->name = g_strdup_printf("%s-%u", pool->name, i + 1);
        staying += !is_deleting(member->machine);
    }
    note_zone(pool, text_at(inventory_find(draft->inventory, SHELF_CLASSES, class_name),
                            "nodeTemplate.zone"));
    pool->wanted = wanted_size(draft, pool, staying);
    pool->replicas =
        pool->members->len > 0 || pool->arriving > 0 ? (int32_t)pool->members->len : pool->wanted;
    pool->is_dedicated = is_dedicated(pool);
}

// A workload's pools must be neighbours: so the zones of a family are, and the undedicated pools.
static int compare_pools(gconstpointer left, gconstpointer right) {
    const DraftPool *a = *(DraftPool *const *)left, *b = *(DraftPool *const *)right;
    int order = a->is_dedicated - b->is_dedicated;
    order = order != 0 ? order : strcmp(a->family, b->family);
    order = order != 0 ? order : (int)strlen(a->name) - (int)strlen(b->name);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static void add_all(Draft *draft, Shelf shelf, void (*add)(Draft *, const Doc *)) {
    FOR_EACH_IN_TREE (entry, draft->inventory->shelves[shelf])
        add(draft, g_tree_node_value(entry));
}

void find_pools(Draft *draft) {
    const Inventory *inventory = draft->inventory;
    add_all(draft, SHELF_DEPLOYMENTS, add_deployment);
    add_all(draft, SHELF_SETS, add_set);
    add_all(draft, SHELF_MACHINES, add_machine);
    bool shoot_alone = draft->pools->len == 0 && !inventory_has(inventory, SHELF_NODES);
    FOR_EACH_ITEM (worker, field_at(draft->shoot, "spec.provider.workers"))
        add_worker(draft, worker, shoot_alone);
    add_all(draft, SHELF_CONFIG_POOLS, add_config_pool);
    int64_t strays = 0;
    FOR_EACH_IN_TREE (entry, inventory->shelves[SHELF_NODES])
        strays += !add_node(draft, g_tree_node_value(entry));
    if (draft->pools->len == 0 && (strays > 0 || g_tree_nnodes(inventory->pods) > 0))
        add_sole_pool(draft);
    else
        draft_omit(draft, strays, "Nodes of no pool");
    for (guint i = 0; i < draft->pools->len; i++)
        finish_pool(draft, draft->pools->pdata[i]);
    g_ptr_array_sort(draft->pools, compare_pools);
    for (guint i = 0; i < draft->pools->len; i++)
        ((DraftPool *)draft->pools->pdata[i])->index = i;
}
