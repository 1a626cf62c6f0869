#include "lang/conditions.h"
#include "tests/test.h"

// One Running machine of priority 1, whose cordoned and tainted node has a pod.
static void furnish(Store *store) {
    Name name = {0, 1};
    Machine machine = {.meta = {.name = name, .kind = KIND_MACHINE},
                       .labels = {.set = 1},
                       .annotations = {.priority = 1, .marked_at = stamp_at(MINUTE)},
                       .status = {.phase = PHASE_RUNNING}};
    Node node = {.meta = {.name = name, .kind = KIND_NODE},
                 .shape = &store->spec->pools[0].node,
                 .spec = {.unschedulable = true,
                          .taints = TAINT_BIT(TAINT_TO_BE_DELETED) | TAINT_BIT(TAINT_UNREACHABLE)}};
    Pod pod = {.meta = {.name = name, .kind = KIND_POD},
               .spec = {.node = name, .shape = &store->spec->workloads[0].pod}};
    store_put(store, &machine.meta);
    store_put(store, &node.meta);
    store_put(store, &pod.meta);
}

// Of the first object of the predicate's kind.
static bool holds(const char *text) {
    Arena arena = {0};
    ClusterSpec spec = cluster_spec_default();
    spec.pools = (PoolSpec[]){{.name = "worker"}, {.name = "other"}};
    spec.pool_count = 2;
    spec.workloads = &(WorkloadSpec){.name = "web"};
    spec.workload_count = 1;
    Store store;
    store_init(&store, &arena, &spec);
    furnish(&store);
    Reader reader = {.arena = &arena, .spec = &spec};
    Predicate predicate = {0};
    g_autoptr(Doc) doc = doc_parse(text, "f", NULL);
    key_predicate.read(&reader, doc, NULL, &predicate);
    CHECK_TEXT(reader_ok(&reader) ? "" : reader.error->message, "");
    bool result =
        reader_ok(&reader) &&
        predicate_matches(&predicate, &store, store_find(&store, predicate.kind, (Name){0, 1}));
    g_clear_error(&reader.error);
    arena_destroy(&arena);
    return result;
}

TEST(names_lists_and_patterns_select) {
    CU_ASSERT(holds("{machine: worker-1}"));
    CU_ASSERT(holds("{machine: [other-1, 'worker-*']}"));
    CU_ASSERT(holds("{machine: 'w*'}"));
    CU_ASSERT_FALSE(holds("{machine: 'other-*'}"));
    CU_ASSERT_FALSE(holds("{machine: worker-10}"));
}

TEST(lists_are_alternatives_or_ranges) {
    CU_ASSERT(holds("{machine: '*', phase: [Pending, Running], priority: ['>= 1', '< 2']}"));
    CU_ASSERT_FALSE(holds("{machine: '*', phase: ['!= Failed', '!= Running']}"));
    CU_ASSERT_FALSE(holds("{machine: '*', priority: '> 1'}"));
    CU_ASSERT(holds("{machine: '*', set: worker-r1, preserve: null, deleting: False}"));
}

TEST(sets_have_members) {
    CU_ASSERT(holds("{node: '*', taints: has ToBeDeletedByClusterAutoscaler, unreachable: true}"));
    CU_ASSERT(holds("{node: '*', taints: ToBeDeletedByClusterAutoscaler}"));
    CU_ASSERT(holds("{node: '*', taints: lacks node.machine.sapcloud.io/preserved}"));
    CU_ASSERT_FALSE(holds("{node: '*', taints: ''}"));
    CU_ASSERT_FALSE(holds("{node: '*', taints: []}"));
}

TEST(an_unset_time_is_neither_early_nor_late) {
    CU_ASSERT(holds("{machine: '*', marked-at: ['>= 1m', '< 61s']}"));
    CU_ASSERT(holds("{machine: '*', preserved-until: ''}"));
    CU_ASSERT_FALSE(holds("{machine: '*', preserved-until: '< 1h'}"));
}

TEST(related_objects_join_and_default_when_absent) {
    CU_ASSERT(holds("{machine: '*', node.pods: '> 0', node.unschedulable: true}"));
    CU_ASSERT(holds("{pod: '*', on-node: worker-1, machine.phase: Running}"));
    CU_ASSERT(holds("{node: '*', vm.exists: false, machineset.replicas: 0}"));
}
