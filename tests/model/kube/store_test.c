// A store's running counts must equal what listing everything would give.
#include <string.h>

#include "tests/model/kube/rig.h"
#include "tests/test.h"

enum { SETS = 3, NUMBERS = 200 };

static Machine random_machine(Rng *rng, Name name) {
    return (Machine){
        .meta = {.name = name, .kind = KIND_MACHINE, .deleted = (Stamp)rng_below(rng, 2)},
        .labels = {.set = (uint32_t)rng_below(rng, SETS), .has_node = true},
        .annotations = {.priority = 1 + (int32_t)rng_below(rng, 3),
                        .preserve = (Preserve)rng_below(rng, PRESERVE_FIRST_INVALID)},
        .spec = {.has_provider_id = rng_below(rng, 2) == 0},
        .status = {.operation.state = (OperationState)rng_below(rng, 4),
                   .preserved_until = (Stamp)rng_below(rng, 2),
                   .phase = (Phase)rng_below(rng, PHASE_COUNT)},
    };
}

static bool indexes_agree(const Store *store) {
    MachineCounts counts[SETS] = {0};
    uint32_t undeleted = 0;
    bool agree = true;
    FOR_EACH_OBJECT (Machine, machine, store) {
        Name name = machine->meta.name;
        machine_counts_add(&counts[machine->labels.set], machine, 1);
        undeleted += machine->meta.deleted == NO_STAMP;
        agree &=
            series_has(&store_set_index(store, machine_set_name(machine))->members, name.number);
        agree &= (table_has(&store->provisioned, name)) == machine->spec.has_provider_id;
    }
    for (uint32_t set = 0; set < SETS; set++) {
        const SetIndex *index = store_set_index(store, (Name){0, set});
        agree &= memcmp(&index->counts, &counts[set], sizeof counts[set]) == 0;
        agree &= index->members.count == (uint32_t)counts[set].total;
    }
    return agree && store_class_index(store, (Name){0, 0})->undeleted.count == undeleted;
}

TEST(counts_survive_random_writes_and_removals) {
    Arena arena = {0};
    ClusterSpec spec = cluster_spec_default();
    Store store;
    store_init(&store, &arena, &spec);
    Rng rng = {7};
    int wrong = 0;
    for (int round = 0; round < 3000; round++) {
        Name name = {0, (uint32_t)rng_below(&rng, NUMBERS)};
        Machine machine = random_machine(&rng, name);
        // Every so often removals win, so that whole pages come and go.
        if (round / 500 % 2 == 0 || rng_below(&rng, 50) == 0)
            store_put(&store, &machine.meta);
        else if (store_machine(&store, name) != NULL)
            store_remove(&store, KIND_MACHINE, name);
        wrong += !indexes_agree(&store);
    }
    CHECK_INT(wrong, 0);
    store_clear(&store);
    CHECK_INT(store_pool_counts(&store, 0).total, 0);
    arena_destroy(&arena);
}
