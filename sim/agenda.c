#include "sim/agenda.h"

#include <string.h>

typedef struct {
    unsigned level, digit;
} Place;

static inline Place place_of(const Agenda *agenda, AgendaKey key) {
    unsigned level =
        (unsigned)(63 - __builtin_clzll((key ^ agenda->cursor) | 1)) / AGENDA_DIGIT_BITS;
    return (Place){level, (unsigned)(key >> (level * AGENDA_DIGIT_BITS)) % AGENDA_BUCKETS};
}

static inline void vacate(Agenda *agenda, Place place) {
    agenda->occupied[place.level] &= ~((uint64_t)1 << place.digit);
    agenda->levels &= ~((uint64_t)(agenda->occupied[place.level] == 0) << place.level);
}

static inline void insert(Agenda *agenda, AgendaEntry *entry) {
    Place place = place_of(agenda, entry->key);
    AgendaBucket *bucket = &agenda->buckets[place.level][place.digit];
    uint64_t bit = (uint64_t)1 << place.digit;
    if ((agenda->occupied[place.level] & bit) == 0) {
        agenda->occupied[place.level] |= bit;
        agenda->levels |= (uint64_t)1 << place.level;
        list_init(&bucket->entries);
        bucket->earliest = entry->key;
    }
    bucket->earliest = LESSER(bucket->earliest, entry->key);
    list_append(&bucket->entries, &entry->link);
}

void agenda_reset(Agenda *agenda) {
    memset(agenda, 0, offsetof(Agenda, buckets));
}

void agenda_add(Agenda *agenda, AgendaEntry *entry, AgendaKey key) {
    assert(key >= agenda->cursor && !link_is_listed(&entry->link));
    entry->key = key;
    insert(agenda, entry);
}

void agenda_remove(Agenda *agenda, AgendaEntry *entry) {
    if (entry->link.next == entry->link.previous)
        vacate(agenda, place_of(agenda, entry->key));
    link_remove(&entry->link);
}

OUT_OF_LINE static void spread(Agenda *agenda, Place place) {
    AgendaBucket *bucket = &agenda->buckets[place.level][place.digit];
    vacate(agenda, place);
    agenda->cursor = bucket->earliest;
    for (Link *link = bucket->entries.next, *next = NULL; link != &bucket->entries; link = next) {
        next = link->next;
        insert(agenda, CONTAINER_OF(link, AgendaEntry, link));
    }
}

AgendaEntry *agenda_take(Agenda *agenda, AgendaKey limit) {
    while (agenda->levels != 0) {
        Place place = {.level = (unsigned)__builtin_ctzll(agenda->levels)};
        place.digit = (unsigned)__builtin_ctzll(agenda->occupied[place.level]);
        AgendaBucket *bucket = &agenda->buckets[place.level][place.digit];
        AgendaEntry *first = CONTAINER_OF(bucket->entries.next, AgendaEntry, link);
        if (bucket->earliest >= limit)
            return NULL;
        bool alone = first->link.next == &bucket->entries;
        if (!alone && place.level > 0) {
            spread(agenda, place);
            continue;
        }
        if (first->key >= limit)
            return NULL;
        if (alone)
            vacate(agenda, place);
        link_remove(&first->link);
        agenda->cursor = first->key;
        return first;
    }
    return NULL;
}

AgendaEntry *agenda_next(const Agenda *agenda, const AgendaEntry *entry) {
    Place place = {0, 0};
    uint64_t later = UINT64_MAX; // of the level's buckets
    if (entry != NULL) {
        place = place_of(agenda, entry->key);
        if (entry->link.next != &agenda->buckets[place.level][place.digit].entries)
            return CONTAINER_OF(entry->link.next, AgendaEntry, link);
        later = (UINT64_MAX - 1) << place.digit;
    }
    for (unsigned level = place.level; level < AGENDA_LEVELS; level++, later = UINT64_MAX)
        if ((later &= agenda->occupied[level]) != 0)
            return CONTAINER_OF(agenda->buckets[level][__builtin_ctzll(later)].entries.next,
                                AgendaEntry, link);
    return NULL;
}

void agenda_visit(Agenda *agenda, SpanVisitor *visitor) {
    visitor->visit(visitor, agenda, offsetof(Agenda, buckets));
    for (size_t level = 0; level < AGENDA_LEVELS; level++)
        for (uint64_t rest = agenda->occupied[level]; rest != 0; rest &= rest - 1)
            visitor->visit(visitor, &agenda->buckets[level][__builtin_ctzll(rest)],
                           sizeof(AgendaBucket));
}

static bool bucket_is_sound(const Agenda *agenda, Place place) {
    const AgendaBucket *bucket = &agenda->buckets[place.level][place.digit];
    FOR_EACH_LINK (link, &bucket->entries) {
        AgendaKey key = CONTAINER_OF(link, AgendaEntry, link)->key;
        Place own = place_of(agenda, key);
        if (key < bucket->earliest || own.level != place.level || own.digit != place.digit)
            return false;
    }
    return !list_is_empty(&bucket->entries);
}

bool agenda_is_sound(const Agenda *agenda) {
    for (unsigned level = 0; level < AGENDA_LEVELS; level++) {
        if ((agenda->levels >> level & 1) != (agenda->occupied[level] != 0))
            return false;
        for (uint64_t rest = agenda->occupied[level]; rest != 0; rest &= rest - 1)
            if (!bucket_is_sound(agenda, (Place){level, (unsigned)__builtin_ctzll(rest)}))
                return false;
    }
    return true;
}
