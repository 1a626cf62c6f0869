#include "model/objects/name_table.h"

#include <glib.h>

#include "model/objects/words.h"
#include "sim/rng.h"
#include "tests/test.h"

TEST(texts_and_names_stay_paired_through_random_changes) {
    enum { NUMBERS = 300 };
    Arena arena = {0};
    NameTable table = {0};
    Rng rng = {1};
    char texts[NUMBERS][16] = {""};
    for (int round = 0; round < 3000; round++) {
        Name name = {2, (uint32_t)rng_below(&rng, NUMBERS)}, found;
        char *text = texts[name.number];
        bool is_named = *text != '\0';
        CHECK_INT(name_table_find(&table, KIND_POD, text, &found) && name_equal(found, name),
                  is_named);
        CHECK_TEXT(is_named ? name_table_text(&table, KIND_POD, name) : "", text);
        CU_ASSERT_FALSE(name_table_find(&table, KIND_NODE, text, &found));
        g_autofree char *old = g_strdup(text);
        g_snprintf(text, sizeof texts[0], "pod-%d", round);
        name_table_add(&table, &arena, KIND_POD, name, text);
        CU_ASSERT_FALSE(name_table_find(&table, KIND_POD, old, &found));
        if (rng_below(&rng, 4) == 0) {
            name_table_remove(&table, &arena, KIND_POD, name);
            CU_ASSERT_PTR_NULL(name_table_text(&table, KIND_POD, name));
            *text = '\0';
        }
    }
    arena_destroy(&arena);
}

TEST(a_text_means_its_own_kind_before_one_that_shares_names) {
    Arena arena = {0};
    NameTable table = {0};
    Name found;
    name_table_add(&table, &arena, KIND_MACHINE, (Name){0, 1}, "x");
    name_table_add(&table, &arena, KIND_NODE, (Name){0, 2}, "x");
    CU_ASSERT_TRUE(name_table_find(&table, KIND_MACHINE, "x", &found) && found.number == 1);
    CU_ASSERT_TRUE(name_table_find(&table, KIND_NODE, "x", &found) && found.number == 2);
    arena_destroy(&arena);
}

TEST(a_numbered_name_needs_its_kinds_infix_and_no_leading_zero) {
    PoolSpec pool = pool_spec_default(MANAGER_MCM);
    pool.name = "worker";
    ClusterSpec spec = {.pools = &pool, .pool_count = 1};
    Name name;
    CU_ASSERT_TRUE(name_parse_numbered(&spec, KIND_MACHINESET, "worker-r12", &name));
    CHECK_INT(name.number, 12);
    CU_ASSERT_FALSE(name_parse_numbered(&spec, KIND_MACHINESET, "worker-12", &name));
    CU_ASSERT_FALSE(name_parse_numbered(&spec, KIND_MACHINESET, "worker-r012", &name));
}
