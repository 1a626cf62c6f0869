#include "model/objects/table.h"

#include "sim/rng.h"
#include "tests/test.h"

enum { OWNERS = 70, NUMBERS = 140 };

typedef struct {
    uint64_t words[3];
} Item;

TEST(the_items_of_many_owners_keep_their_places_and_contents) {
    Arena arena = {0};
    Rng rng = {15};
    Table table = TABLE_OF(Item);
    for (int round = 0; round < 3; round++) {
        Item *places[OWNERS][NUMBERS] = {0};
        for (uint32_t step = 0; step < 20000; step++) {
            Name name = {(uint32_t)rng_below(&rng, LESSER(step / 20 + 1, OWNERS)),
                         (uint32_t)rng_below(&rng, NUMBERS)};
            Item **place = &places[name.owner][name.number];
            if (*place != NULL) {
                table_remove(&table, &arena, name);
                *place = NULL;
            } else {
                *place = table_ensure(&table, &arena, name);
                **place = (Item){{name.owner, step, name.number}};
            }
        }
        int wrong = 0;
        for (Name name = {0, 0}; name.owner < OWNERS; name.owner++)
            for (name.number = 0; name.number < NUMBERS; name.number++) {
                const Item *item = table_find(&table, name);
                wrong += item != places[name.owner][name.number] ||
                         (item != NULL &&
                          (item->words[0] != name.owner || item->words[2] != name.number));
            }
        CHECK_INT(wrong, 0);
        table_clear(&table, &arena);
        CU_ASSERT(table_seek(&table, &(Name){0, 0}) == NULL);
    }
    arena_destroy(&arena);
}
