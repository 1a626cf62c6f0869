#include "model/objects/store.h"

#include "tests/test.h"

TEST(a_set_s_index_knows_its_marked_machines_and_whether_their_config_is_one) {
    static const MachineConfig configs[2] = {MACHINE_CONFIG_UNSET, MACHINE_CONFIG_UNSET};
    Arena arena = {0};
    ClusterSpec spec = cluster_spec_default();
    Store store;
    store_init(&store, &arena, &spec);
    for (uint32_t number = 1; number <= 3; number++) {
        Machine machine = {.meta = {.name = {0, number}, .kind = KIND_MACHINE},
                           .labels.set = 1,
                           .annotations.priority = (int32_t)number,
                           .spec.config = &configs[number / 3]};
        store_put(&store, &machine.meta);
        const SetIndex *set = store_set_index(&store, (Name){0, 1});
        CHECK_INT(set->counts.marked, 1);
        CU_ASSERT_PTR_EQUAL(set->config, number < 3 ? &configs[0] : NULL);
    }
    arena_destroy(&arena);
}
