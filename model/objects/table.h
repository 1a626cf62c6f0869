// Items looked up by name, in constant time, and visited in order of name.
//
// A Series maps numbers to items through pages of 64. A page goes when its last item does, and
// items never move. With an item size of 0 it is a set. A Table has one Series for each owner.
// Where owners are many, most have few items, so neighbours' first pages are woven into one block.
#ifndef MODEL_OBJECTS_TABLE_H
#define MODEL_OBJECTS_TABLE_H

#include "model/objects/name.h"
#include "sim/arena.h"

enum { PAGE_ITEMS = 64 };

typedef struct {
    uint64_t present;     // a bit for each item
    unsigned char *items; // apart, so that a set needs none and a look-up reads only its item
    uint32_t stride;      // from one item to the next
    uint32_t offset;      // of `items` in their block
} Page;

// Zeroed, it is an empty set.
typedef struct {
    Page *pages;
    uint32_t page_count;
    uint32_t first_page; // all before this one are empty
    uint32_t count;
    uint32_t item_size;
} Series;

typedef struct {
    Series *series;
    uint32_t owners;
    uint32_t item_size;
} Table;

#define TABLE_OF(Type) ((Table){.item_size = sizeof(Type)})
#define SERIES_END UINT32_MAX

// The loop's body may add and remove items.
#define FOR_EACH_NUMBER(number, series)                                                            \
    for (uint32_t number = series_next((series), 0); (number) != SERIES_END;                       \
         (number) = series_next((series), (number) + 1))

// The members among the 64 numbers of one page, as bits.
static inline uint64_t series_word(const Series *series, uint32_t page) {
    return page < series->page_count ? series->pages[page].present : 0;
}

static inline bool series_has(const Series *series, uint32_t number) {
    return (series_word(series, number / PAGE_ITEMS) >> number % PAGE_ITEMS & 1) != 0;
}

static inline void *series_find(const Series *series, uint32_t number) {
    if (!series_has(series, number))
        return NULL;
    const Page *page = &series->pages[number / PAGE_ITEMS];
    return page->items + (size_t)(number % PAGE_ITEMS) * page->stride;
}

// Adds an absent number. Its item is not zeroed.
void *series_insert(Series *series, Arena *arena, uint32_t number);

// Adds a number to a set or takes it out, whether or not it was there.
void series_mark(Series *series, Arena *arena, uint32_t number, bool member);

void series_remove(Series *series, Arena *arena, uint32_t number);
void series_clear(Series *series, Arena *arena); // not for one of a table's

// The least member from `from` on, or SERIES_END.
uint32_t series_next(const Series *series, uint32_t from);

// The same among those that `excluded` lacks, at 64 numbers a step.
uint32_t series_next_outside(const Series *series, const Series *excluded, uint32_t from);

// Empty for an owner that has nothing. The pointer lasts until the table gains an owner or
// is cleared.
const Series *table_series(const Table *table, uint32_t owner);
Series *table_series_to_change(Table *table, Arena *arena, uint32_t owner);

static inline void *table_find(const Table *table, Name name) {
    return name.owner < table->owners ? series_find(&table->series[name.owner], name.number) : NULL;
}

static inline bool table_has(const Table *table, Name name) {
    return name.owner < table->owners && series_has(&table->series[name.owner], name.number);
}

// Adds a name to a set or takes it out, whether or not it was there.
static inline void table_mark(Table *table, Arena *arena, Name name, bool member) {
    series_mark(table_series_to_change(table, arena, name.owner), arena, name.number, member);
}

// Adds a zeroed item if the name has none.
void *table_ensure(Table *table, Arena *arena, Name name);

void table_remove(Table *table, Arena *arena, Name name);
void table_clear(Table *table, Arena *arena);

// Returns the first item from `*name` on and moves `*name` to it, or returns NULL.
void *table_seek(const Table *table, Name *name);

// Both declare `name`, and the second sets the pointer `item`. The body may add and remove items.
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define FOR_EACH_NAME(name, table)                                                                 \
    for (Name name = {0, 0}; table_seek((table), &name) != NULL; name.number++)
#define FOR_EACH_ENTRY(name, item, table)                                                          \
    for (Name name = {0, 0}; ((item) = table_seek((table), &name)) != NULL; name.number++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
