// The event queue: a radix heap with 64 buckets a level.
//
// An entry sits at the level of the highest digit in which its key differs from the cursor, which
// is the last key taken. Taking the earliest entry spreads its bucket over the levels below. Adding
// and removing cost O(1), whatever the number of entries, and equal keys leave in the order in
// which they came. Keys never lie before the cursor.
#ifndef SIM_AGENDA_H
#define SIM_AGENDA_H

#include "sim/list.h"
#include "sim/span.h"

enum { AGENDA_DIGIT_BITS = 6, AGENDA_BUCKETS = 64, AGENDA_LEVELS = 9 };

typedef uint64_t AgendaKey; // below 2^54

typedef struct {
    Link link;
    AgendaKey key;
} AgendaEntry;

typedef struct {
    Link entries;
    AgendaKey earliest; // a lower bound, since removing does not raise it
} AgendaBucket;

typedef struct {
    AgendaKey cursor;
    uint64_t levels;                  // a bit for each level that has entries
    uint64_t occupied[AGENDA_LEVELS]; // a bit for each bucket that has; the others hold garbage
    AgendaBucket buckets[AGENDA_LEVELS][AGENDA_BUCKETS];
} Agenda;

void agenda_reset(Agenda *agenda);
void agenda_add(Agenda *agenda, AgendaEntry *entry, AgendaKey key);
void agenda_remove(Agenda *agenda, AgendaEntry *entry);

// Removes the earliest entry, or returns NULL if there is none before `limit`.
AgendaEntry *agenda_take(Agenda *agenda, AgendaKey limit);

// The entry after `entry` in no particular order, or after NULL the first. NULL after the last.
AgendaEntry *agenda_next(const Agenda *agenda, const AgendaEntry *entry);

// The memory that it uses, but for the entries.
void agenda_visit(Agenda *agenda, SpanVisitor *visitor);

// Whether each entry is in its bucket, and each bucket and level is marked if it has any.
bool agenda_is_sound(const Agenda *agenda);

// True only if every entry lies after `key`. May say false when that holds.
static inline bool agenda_is_clear_through(const Agenda *agenda, AgendaKey key) {
    if (agenda->levels == 0)
        return true;
    int level = __builtin_ctzll(agenda->levels);
    return agenda->buckets[level][__builtin_ctzll(agenda->occupied[level])].earliest > key;
}

#endif
