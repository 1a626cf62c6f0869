#include "sim/agenda.h"

#include <glib.h>

#include "sim/rng.h"
#include "tests/test.h"

enum { ENTRIES = 200 };

typedef struct {
    AgendaEntry entries[ENTRIES];
    uint64_t added_as[ENTRIES];
    uint64_t additions;
} Reference;

static AgendaEntry *earliest(Reference *reference) {
    size_t best = ENTRIES;
    for (size_t i = 0; i < ENTRIES; i++) {
        const AgendaEntry *entry = &reference->entries[i];
        if (!link_is_listed(&entry->link))
            continue;
        if (best == ENTRIES || entry->key < reference->entries[best].key ||
            (entry->key == reference->entries[best].key &&
             reference->added_as[i] < reference->added_as[best]))
            best = i;
    }
    return best < ENTRIES ? &reference->entries[best] : NULL;
}

TEST(agrees_with_a_linear_search_under_random_use) {
    g_autofree Agenda *agenda = g_new0(Agenda, 1);
    g_autofree Reference *reference = g_new0(Reference, 1);
    Rng rng = {1};
    int wrong = 0;
    for (int round = 0; round < 50000; round++) {
        size_t i = rng_below(&rng, ENTRIES);
        AgendaEntry *entry = &reference->entries[i];
        if (!link_is_listed(&entry->link)) {
            agenda_add(agenda, entry,
                       agenda->cursor + rng_below(&rng, (uint64_t)1 << rng_below(&rng, 30)));
            reference->added_as[i] = reference->additions++;
        } else if (rng_below(&rng, 4) == 0) {
            agenda_remove(agenda, entry);
        } else {
            AgendaEntry *expected = earliest(reference);
            wrong += agenda_is_clear_through(agenda, expected->key);
            wrong += agenda_take(agenda, expected->key) != NULL;
            wrong += agenda_take(agenda, expected->key + 1) != expected;
        }
    }
    for (size_t i = 0; i < ENTRIES; i++) {
        int met = 0;
        for (AgendaEntry *entry = NULL; (entry = agenda_next(agenda, entry)) != NULL;)
            met += entry == &reference->entries[i];
        wrong += met != link_is_listed(&reference->entries[i].link);
    }
    CHECK_INT(wrong, 0);
}
