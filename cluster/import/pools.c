// Finds the pools, and who belongs to each, from whichever kinds the dump has.
#include <string.h>

#include "cluster/import/sketch.h"
#include "lang/cluster_keys.h"

#define MACHINE_LABEL "node.gardener.cloud/machine-name"
#define ROLE_PREFIX "node-role.kubernetes.io/"

static char *without_last_part(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash != NULL && dash > name ? g_strndup(name, (gsize)(dash - name)) : g_strdup(name);
}

static SketchPool *ensure_pool(Sketch *sketch, const char *name) {
    SketchPool *pool = g_tree_lookup(sketch->pool_by_name, name);
    if (pool != NULL)
        return pool;
    const char *dash = strrchr(name, '-');
    bool is_zone = dash != NULL && dash[1] == 'z' &&
                   g_ascii_string_to_unsigned(dash + 2, 10, 1, MAX_POOLS, NULL, NULL);
    pool = g_new(SketchPool, 1);
    *pool = (SketchPool){.name = g_strdup(name),
                         .family = is_zone ? without_last_part(name) : g_strdup(name),
                         .zone = "",
                         .members = g_ptr_array_new_with_free_func(g_free),
                         .sets = g_ptr_array_new_with_free_func(g_free),
                         .max = UNSET};
    g_ptr_array_add(sketch->pools, pool);
    g_tree_insert(sketch->pool_by_name, g_strdup(name), pool);
    return pool;
}

static SketchPool *ensure_zone(Sketch *sketch, const char *family, guint index) {
    g_autofree char *name = g_strdup_printf("%s-z%u", family, index + 1);
    return ensure_pool(sketch, name);
}

// Gardener puts the control plane's namespace before a deployment's name.
static SketchPool *ensure_deployment(Sketch *sketch, const char *name, const Doc *object) {
    g_autofree char *prefix = g_strconcat(namespace_of(object), "-", NULL);
    bool prefixed = g_str_has_prefix(prefix, "shoot-") && g_str_has_prefix(name, prefix);
    return ensure_pool(sketch, name + (prefixed ? strlen(prefix) : 0));
}

static void note_zone(SketchPool *pool, const char *zone) {
    if (*pool->zone == '\0')
        pool->zone = zone;
}

static void add_deployment(Sketch *sketch, const Doc *deployment) {
    SketchPool *pool = ensure_deployment(sketch, name_of(deployment), deployment);
    pool->source = deployment;
    g_tree_insert(sketch->pool_by_source, g_strdup(name_of(deployment)), pool);
    pool->is_rolling = count_at(deployment, "status.updatedReplicas", 0, &sketch->error) <
                       count_at(deployment, "status.replicas", 0, &sketch->error);
}

static SketchPool *pool_of_set(Sketch *sketch, const Doc *set) {
    return ensure_deployment(
        sketch, owner_of(set) != NULL ? text_at(owner_of(set), "name") : name_of(set), set);
}

static bool is_set(const Doc *source) {
    return strcmp(text_at(source, "kind"), "MachineSet") == 0;
}

static SketchSet *ensure_set(SketchPool *pool, const char *name, const Doc *object) {
    for (guint i = pool->sets->len; i-- > 0;)
        if (strcmp(((SketchSet *)pool->sets->pdata[i])->name, name) == 0)
            return pool->sets->pdata[i];
    SketchSet set = {name, template_name_of(object), .created = created_at(object),
                     .is_later = true};
    g_ptr_array_add(pool->sets, g_memdup2(&set, sizeof set));
    return pool->sets->pdata[pool->sets->len - 1];
}

static void add_set(Sketch *sketch, const Doc *source) {
    SketchPool *pool = pool_of_set(sketch, source);
    SketchSet *set = ensure_set(pool, name_of(source), source);
    set->source = source;
    set->is_later = is_later(source);
    if (set->is_later)
        return;
    set->replicas = LESSER(count_at(source, "spec.replicas", 0, &sketch->error), MAX_MACHINES + 1);
    if (pool->source == NULL || (is_set(pool->source) && set->created > created_at(pool->source)))
        pool->source = source;
    sketch_omit(sketch, owner_of(source) == NULL,
                "That a MachineSet has no MachineDeployment; here it has one");
}

static Member *add_member(SketchPool *pool, const char *node_name) {
    Member member = {.node_name = node_name, .pool = pool};
    g_ptr_array_add(pool->members, g_memdup2(&member, sizeof member));
    return pool->members->pdata[pool->members->len - 1];
}

static SketchPool *pool_of_machine(Sketch *sketch, const Doc *machine) {
    const char *set_name = text_at(owner_of(machine), "name");
    const Doc *set = inventory_find(sketch->inventory, API_MACHINE_SET, set_name);
    g_autofree char *deployment = without_last_part(set_name);
    sketch_omit(sketch, *set_name == '\0', "That a Machine has no owner; here a pool replaces it");
    if (set != NULL)
        return pool_of_set(sketch, set);
    return ensure_deployment(sketch, *set_name != '\0' ? deployment : "machines", machine);
}

static Presence presence_of(const Doc *machine, const Doc *node) {
    static const char *const phases[] = {"", "Pending", "CrashLoopBackOff", NULL};
    if (is_later(machine))
        return MEMBER_LATER;
    bool has_joined = !is_later(node) && is_text_at(condition_of(node, "Ready"), "status", "True");
    return !has_joined && !is_deleting(machine) && g_strv_contains(phases, phase_of(machine))
               ? MEMBER_ARRIVING
               : MEMBER_JOINED;
}

static void add_machine(Sketch *sketch, const Doc *machine) {
    const char *node = label_of(machine, "node"), *set_name = text_at(owner_of(machine), "name");
    node = *node != '\0' ? node : text_at(machine, "status.node");
    Member *member = add_member(pool_of_machine(sketch, machine), node);
    member->machine = machine;
    member->presence = presence_of(machine, inventory_find(sketch->inventory, API_NODE, node));
    g_tree_insert(sketch->member_by_machine, g_strdup(name_of(machine)), member);
    if (g_tree_lookup(sketch->member_by_node, node) != NULL) // a cloud may use a name again
        member->node_name = "";
    else if (*node != '\0')
        g_tree_insert(sketch->member_by_node, g_strdup(node), member);
    SketchSet *set = *set_name != '\0' ? ensure_set(member->pool, set_name, machine) : NULL;
    if (set != NULL && member->presence != MEMBER_LATER) {
        set->is_later = false;
        set->machines++;
        set->replicas += set->source == NULL && !is_deleting(machine);
    }
}

static void add_worker(Sketch *sketch, const Doc *worker, bool is_whole) {
    const Doc *zones = field_at(worker, "zones");
    const char *name = text_at(worker, "name");
    guint count = is_whole || zones == NULL ? 0 : zones->count;
    g_autofree char *first_zone = g_strconcat(name, "-z1", NULL);
    if (*name == '\0')
        fail_at(&sketch->error, worker, "this worker has no 'name'; check the indentation");
    for (guint i = 0; i < MAX(count, 1); i++) {
        bool zoned = count > 0 || g_tree_lookup(sketch->pool_by_name, first_zone) != NULL;
        SketchPool *pool = zoned ? ensure_zone(sketch, name, i) : ensure_pool(sketch, name);
        pool->worker = worker;
        pool->zone_index = i;
        pool->is_whole = count == 0;
        note_zone(pool, count > 0 ? zones->items[i]->text : "");
    }
}

static void add_config_pool(Sketch *sketch, const Doc *source) {
    SketchPool *pool = ensure_pool(sketch, name_of(source));
    if (pool->source != NULL || pool->worker != NULL)
        fail_at(&sketch->error, source,
                "MCM has a pool named '%s' too; import one cluster at a time", pool->name);
    pool->manager = MANAGER_MCO;
    pool->source = source;
    g_tree_insert(sketch->pool_by_source, g_strdup(name_of(source)), pool);
    pool->is_rolling = field_at(source, "status.updatedMachineCount") != NULL &&
                       count_at(source, "status.updatedMachineCount", 0, &sketch->error) <
                           count_at(source, "status.machineCount", 0, &sketch->error);
}

static bool is_being_configured(const Doc *node) {
    return strcmp(text_at(annotation_of(node, MCO_ANNOTATION("currentConfig")), ""),
                  text_at(annotation_of(node, MCO_ANNOTATION("desiredConfig")), "")) != 0;
}

// A rendered config is named rendered-POOL-HASH. Failing that, a node's role tells, and any other
// counts for more than `worker`.
static SketchPool *config_pool_of(Sketch *sketch, const Doc *node) {
    const char *config = text_at(annotation_of(node, MCO_ANNOTATION("desiredConfig")), "");
    SketchPool *pool = NULL;
    if (g_str_has_prefix(config, "rendered-")) {
        g_autofree char *name = without_last_part(config + strlen("rendered-"));
        pool = ensure_pool(sketch, name);
        pool->manager = pool->source == NULL && pool->worker == NULL ? MANAGER_MCO : pool->manager;
        pool->is_rolling |= is_being_configured(node) && !is_later(node);
        return pool;
    }
    FOR_EACH_ITEM (label, field_at(node, "metadata.labels")) {
        SketchPool *named =
            label->key != NULL && g_str_has_prefix(label->key, ROLE_PREFIX)
                ? g_tree_lookup(sketch->pool_by_name, label->key + strlen(ROLE_PREFIX))
                : NULL;
        if (named != NULL && named->manager == MANAGER_MCO &&
            (pool == NULL || strcmp(pool->name, "worker") == 0))
            pool = named;
    }
    return pool;
}

// Without its Machine, a node of Gardener's is placed by the name of that, or else by its zone.
static SketchPool *worker_pool_of(Sketch *sketch, const Doc *node) {
    const char *family = label_of(node, LABEL_WORKER_POOL), *zone = label_of(node, LABEL_ZONE);
    g_autofree char *infix = g_strconcat("-", family, "-z", NULL);
    const char *found = g_strrstr(label_of(node, MACHINE_LABEL), infix);
    guint64 number = found != NULL ? g_ascii_strtoull(found + strlen(infix), NULL, 10) : 0;
    if (number > 0 && number <= MAX_POOLS)
        return ensure_zone(sketch, family, (guint)number - 1);
    if (g_tree_lookup(sketch->pool_by_name, family) != NULL)
        return ensure_pool(sketch, family);
    for (guint i = 0;; i++) {
        SketchPool *pool = ensure_zone(sketch, family, i);
        if (*pool->zone == '\0' || strcmp(pool->zone, zone) == 0 || i == MAX_POOLS)
            return pool;
    }
}

static SketchPool *pool_of_node(Sketch *sketch, const Doc *node) {
    SketchPool *pool = config_pool_of(sketch, node);
    if (pool != NULL ||
        (inventory_has(sketch->inventory, API_MACHINE) && !sketch->inventory->lacks_machines))
        return pool;
    if (*label_of(node, LABEL_WORKER_POOL) != '\0')
        return worker_pool_of(sketch, node);
    return NULL;
}

static void join(Sketch *sketch, Member *member, const Doc *node) {
    member->node = node;
    member->node_name = name_of(node);
    if (member->machine == NULL && is_later(node))
        member->presence = MEMBER_LATER;
    note_zone(member->pool, label_of(node, LABEL_ZONE));
    g_tree_insert(sketch->member_by_node, g_strdup(name_of(node)), member);
}

static bool add_node(Sketch *sketch, const Doc *node) {
    Member *member = g_tree_lookup(sketch->member_by_node, name_of(node));
    if (member == NULL)
        member = g_tree_lookup(sketch->member_by_machine, label_of(node, MACHINE_LABEL));
    SketchPool *pool = member == NULL ? pool_of_node(sketch, node) : NULL;
    if (member != NULL || pool != NULL)
        join(sketch, member != NULL ? member : add_member(pool, ""), node);
    return member != NULL || pool != NULL;
}

// Where nothing tells of pools, the nodes are one; and where nothing tells of nodes, the pods do.
static void add_sole_pool(Sketch *sketch) {
    const Inventory *inventory = sketch->inventory;
    SketchPool *pool = ensure_pool(sketch, "worker");
    FOR_EACH_IN_TREE (entry, inventory->shelves[API_NODE])
        join(sketch, add_member(pool, ""), g_tree_node_value(entry));
    FOR_EACH_IN_TREE (entry, inventory->pods) {
        const char *node = ((const DumpedPod *)g_tree_node_value(entry))->node;
        if (*node != '\0' && g_tree_lookup(sketch->member_by_node, node) == NULL)
            g_tree_insert(sketch->member_by_node, g_strdup(node), add_member(pool, node));
    }
    sketch_omit(sketch, 1,
                "The real pools, which nothing in the input names; all nodes are in one");
}

// Where no template tells, a taint is the pool's if all its nodes have it, and no controller gives
// it.
Doc *pool_taints(const SketchPool *pool) {
    const Doc *given = field_at(pool->source, "spec.template.spec.nodeTemplate.spec.taints");
    bool is_told = pool->worker != NULL || (pool->source != NULL && pool->manager == MANAGER_MCM);
    if (given == NULL)
        given = is_told || pool->members->len == 0
                    ? field_at(pool->worker, "taints")
                    : field_at(((Member *)pool->members->pdata[0])->node, "spec.taints");
    ClusterSpec defaults = cluster_spec_default();
    Doc *taints = doc_new(DOC_LIST);
    FOR_EACH_ITEM (taint, given) {
        const Doc *key = field_at(taint, "key");
        bool is_common =
            key != NULL && !g_str_has_prefix(key->text, "node.kubernetes.io/") &&
            FIND_ROW(key->text, defaults.taint_keys, TAINT_FIRST_CUSTOM) == TAINT_FIRST_CUSTOM;
        for (guint i = 0; !is_told && is_common && i < pool->members->len; i++) {
            const Doc *own = field_at(((Member *)pool->members->pdata[i])->node, "spec.taints");
            is_common = own != NULL && doc_find_item(own, "key", key) < own->count;
        }
        if (is_common)
            doc_append(taints, doc_copy(taint));
    }
    return taints;
}

bool member_is_updated(const Member *member) {
    const SketchPool *pool = member->pool;
    if (pool->manager == MANAGER_MCO)
        return !is_being_configured(member->node) && *template_name_of(pool->source) != '\0' &&
               is_text_at(annotation_of(member->node, MCO_ANNOTATION("currentConfig")), "",
                          template_name_of(pool->source));
    return pool->new_set != NULL &&
           is_text_at(owner_of(member->machine), "name", pool->new_set->name);
}

static int compare_times(WallTime a, WallTime b) {
    return (a > b) - (a < b);
}

static WallTime time_gone(const Doc *object) {
    return has_field(object, GOES_KEY) ? g_ascii_strtoll(text_at(object, GOES_KEY), NULL, 10)
                                       : FOREVER;
}

// By age, as the scenario's are. Of those made in one second, a controller may take any first, so
// they stand in the order in which they went. The same goes for nodes that MCO has chosen.
static int compare_members(gconstpointer left, gconstpointer right) {
    const Member *a = *(Member *const *)left, *b = *(Member *const *)right;
    const Doc *first = a->machine != NULL ? a->machine : a->node,
              *second = b->machine != NULL ? b->machine : b->node;
    int order = (int)a->presence - (int)b->presence;
    order = order != 0 ? order : is_being_configured(b->node) - is_being_configured(a->node);
    order = order != 0 ? order
                       : strcmp(text_at(first, "metadata.creationTimestamp"),
                                text_at(second, "metadata.creationTimestamp"));
    order = order != 0 ? order : compare_times(time_gone(first), time_gone(second));
    return order != 0 ? order : strcmp(name_of(first), name_of(second));
}

static bool is_active(const SketchSet *set) {
    return set->machines > 0 || set->replicas > 0;
}

// Those at work, then those to come, then the rest; each by age.
static int compare_sets(gconstpointer left, gconstpointer right) {
    const SketchSet *a = *(SketchSet *const *)left, *b = *(SketchSet *const *)right;
    int order = is_active(b) - is_active(a);
    order = order != 0 ? order : b->is_later - a->is_later;
    order = order != 0 ? order : compare_times(a->created, b->created);
    return order != 0 ? order : strcmp(a->name, b->name);
}

// A scenario starts with one set, so several old ones become that.
static void order_sets(Sketch *sketch, SketchPool *pool) {
    const char *template = template_name_of(pool->source);
    guint current = pool->sets->len, old = 0;
    g_ptr_array_sort(pool->sets, compare_sets);
    for (guint i = 0; i < pool->sets->len; i++) {
        const SketchSet *set = pool->sets->pdata[i];
        if (!set->is_later &&
            (*template != '\0' && *set->template != '\0' ? strcmp(set->template, template) == 0
                                                         : is_active(set)))
            current = i;
    }
    for (guint i = 0; i < pool->sets->len; i++)
        old += i != current && is_active(pool->sets->pdata[i]);
    pool->is_rolling |= old > 0;
    sketch_omit(sketch, old > 1, "That a pool has several old sets; here they are one");
    if (current == pool->sets->len || (pool->is_rolling && old == 0))
        return;
    SketchSet *set = g_ptr_array_steal_index(pool->sets, current);
    g_ptr_array_insert(pool->sets, old > 0, set);
    pool->new_set = old > 0 ? set : NULL;
}

static int32_t wanted_size(Sketch *sketch, const SketchPool *pool, int32_t seen) {
    int64_t by_sets = 0;
    for (guint i = 0; i < pool->sets->len; i++)
        by_sets += ((SketchSet *)pool->sets->pdata[i])->replicas;
    if (pool->manager == MANAGER_MCO)
        return seen > 0 ? seen : count_at(pool->source, "status.machineCount", 0, &sketch->error);
    if (pool->source != NULL)
        return is_set(pool->source) ? (int32_t)LESSER(by_sets, MAX_MACHINES + 1)
                                    : count_at(pool->source, "spec.replicas", 0, &sketch->error);
    if (pool->worker == NULL || pool->members->len > 0 || seen > 0)
        return seen;
    return zone_share(count_at(pool->worker, "minimum", 0, &sketch->error), pool->zone_index,
                      zone_count(pool));
}

static void finish_pool(Sketch *sketch, SketchPool *pool) {
    int32_t staying = 0, present = 0;
    g_ptr_array_sort(pool->members, compare_members);
    order_sets(sketch, pool);
    for (guint i = 0; i < pool->members->len; i++) {
        Member *member = pool->members->pdata[i];
        member->number = i + 1;
        pool->replicas += member->presence == MEMBER_JOINED;
        present += member->presence != MEMBER_LATER;
        staying += member->presence != MEMBER_LATER && !is_deleting(member->machine);
    }
    note_zone(pool, text_at(inventory_find(sketch->inventory, API_MACHINE_CLASS,
                                           template_name_of(pool->source)),
                            "nodeTemplate.zone"));
    pool->wanted = wanted_size(sketch, pool, staying);
    if (present == 0 && (pool->members->len == 0 || is_later(pool->source)))
        pool->replicas = pool->wanted;
}

// The zones of a family are neighbours, in their order.
static int compare_pools(gconstpointer left, gconstpointer right) {
    const SketchPool *a = *(SketchPool *const *)left, *b = *(SketchPool *const *)right;
    int order = strcmp(a->family, b->family);
    order = order != 0 ? order : (int)strlen(a->name) - (int)strlen(b->name);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static void add_all(Sketch *sketch, ApiKind kind, void (*add)(Sketch *, const Doc *)) {
    FOR_EACH_IN_TREE (entry, sketch->inventory->shelves[kind])
        add(sketch, g_tree_node_value(entry));
}

void find_pools(Sketch *sketch) {
    const Inventory *inventory = sketch->inventory;
    add_all(sketch, API_MACHINE_DEPLOYMENT, add_deployment);
    add_all(sketch, API_MACHINE_SET, add_set);
    add_all(sketch, API_MACHINE, add_machine);
    bool shoot_alone = sketch->pools->len == 0 && !inventory_has(inventory, API_NODE);
    FOR_EACH_ITEM (worker, field_at(sketch->shoot, "spec.provider.workers"))
        add_worker(sketch, worker, shoot_alone);
    add_all(sketch, API_CONFIG_POOL, add_config_pool);
    int64_t strays = 0;
    FOR_EACH_IN_TREE (entry, inventory->shelves[API_NODE])
        strays += !add_node(sketch, g_tree_node_value(entry));
    if (sketch->pools->len == 0 && (strays > 0 || g_tree_nnodes(inventory->pods) > 0))
        add_sole_pool(sketch);
    else
        sketch_omit(sketch, strays, "Nodes of no pool");
    for (guint i = 0; i < sketch->pools->len; i++)
        finish_pool(sketch, sketch->pools->pdata[i]);
    g_ptr_array_sort(sketch->pools, compare_pools);
}
