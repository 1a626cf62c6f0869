#include "model/objects/edges.h"

#include "sim/rng.h"
#include "tests/test.h"

enum { CONDITIONS = 100, VALUES = 40 };

TEST(edges_name_each_condition_whose_outcome_changes_and_few_others) {
    Arena arena = {0};
    Rng rng = {20};
    Edges edges = {0};
    const Field field = {.type = VALUE_COUNT};
    Test tests[CONDITIONS][2];
    Term terms[CONDITIONS];
    for (uint32_t i = 0; i < CONDITIONS; i++) {
        for (size_t j = 0; j < 2; j++)
            tests[i][j] =
                (Test){(Comparison)rng_below(&rng, i < 5 ? COMPARE_LACKS + 1 : COMPARE_HAS),
                       {(int64_t)rng_below(&rng, VALUES)}};
        terms[i] = (Term){KIND_NODE, &field, {tests[i], 1 + i % 2}};
        edges_add(&edges, &arena, &terms[i], i);
    }
    for (int64_t from = -1; from <= VALUES; from++)
        for (int64_t to = -1; to <= VALUES; to++) {
            Series named = {0};
            edges_between(&edges, (Value){from}, (Value){to}, &named, &arena);
            uint32_t missed = 0;
            for (uint32_t i = 0; i < CONDITIONS; i++)
                missed += !series_has(&named, i) && term_passes(&terms[i], (Value){from}) !=
                                                        term_passes(&terms[i], (Value){to});
            CHECK_INT(missed, 0);
            CU_ASSERT(to != from + 1 || named.count < CONDITIONS / 4);
            series_clear(&named, &arena);
        }
    arena_destroy(&arena);
}
