#include "model/objects/fit.h"

#include "tests/test.h"

TEST(a_template_node_carries_only_the_daemon_sets_that_would_run_there) {
    static const bool elsewhere[] = {false};
    ClusterSpec spec = cluster_spec_default();
    PoolSpec pool = pool_spec_default(MANAGER_MCM);
    WorkloadSpec workloads[] = {
        {.pod = {.requests = {100, 0}, .daemon_set = true}},
        {.pod = {.requests = {20, 0}, .daemon_set = true, .pools = elsewhere}},
        {.pod = {.requests = {300, 0}}}};
    pool.node.capacity.millicores = 1000;
    spec.pools = &pool;
    spec.pool_count = 1;
    spec.workloads = workloads;
    spec.workload_count = COUNT_OF(workloads);
    NodeInfo node = template_node_info(&spec, 0);
    CHECK_INT(node.pods, 1);
    CHECK_INT(pod_room(&workloads[2].pod, &node), 3);
    node_info_add(&node, &workloads[1].pod, 1);
    CHECK_INT(pod_room(&workloads[2].pod, &node), 2);
}

TEST(shapes_are_equal_if_their_labels_are_in_any_order) {
    static const NodeLabel labels[][2] = {{{"a", "1"}, {"b", "2"}},
                                          {{"b", "2"}, {"a", "1"}},
                                          {{"a", "1"}, {"b", "3"}},
                                          {{"a", "1"}, {"c", "2"}}};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        CHECK_INT(node_shapes_equal(&(NodeShape){.labels = labels[0], .label_count = 2},
                                    &(NodeShape){.labels = labels[i], .label_count = 2}),
                  i < 2);
}
