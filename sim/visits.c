// GHashTable would not do: a survey adds to this at every choice, and a checkpoint copies it.
#include "sim/visits.h"

#include <glib.h>

enum { FIRST_CAPACITY = 64 };

static Visit *slot_for(const Visits *visits, Site site) {
    uint64_t key = ((uint64_t)site_class(site) << 32 | site.number) + ((uint64_t)site.owner << 20);
    for (size_t i = (size_t)(key * 0x9E3779B97F4A7C15U >> 32);; i++) {
        Visit *slot = &visits->slots[i & (visits->capacity - 1)];
        if (slot->count == 0 || site_equal(slot->site, site))
            return slot;
    }
}

static void grow(Visits *visits) {
    Visits old = *visits;
    visits->capacity = GREATER(old.capacity * 2, FIRST_CAPACITY);
    visits->slots = g_new0(Visit, visits->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].count != 0)
            *slot_for(visits, old.slots[i].site) = old.slots[i];
    g_free(old.slots);
}

uint32_t visits_add(Visits *visits, Site site) {
    if (visits->used * 2 >= visits->capacity)
        grow(visits);
    Visit *slot = slot_for(visits, site);
    visits->used += slot->count == 0;
    slot->site = site;
    return ++slot->count;
}

uint32_t visits_of(const Visits *visits, Site site) {
    return visits->capacity > 0 ? slot_for(visits, site)->count : 0;
}

void visits_copy(Visits *to, const Visits *from) {
    Visit *slots =
        to->capacity == from->capacity ? to->slots : g_renew(Visit, to->slots, from->capacity);
    *to = (Visits){slots, from->used, from->capacity};
    if (from->capacity > 0)
        memcpy(slots, from->slots, from->capacity * sizeof *slots);
}

void visits_forget(Visits *visits) {
    if (visits->capacity > 0)
        memset(visits->slots, 0, visits->capacity * sizeof(Visit));
    visits->used = 0;
}

void visits_clear(Visits *visits) {
    g_free(visits->slots);
    *visits = (Visits){0};
}
