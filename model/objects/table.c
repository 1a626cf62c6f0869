#include "model/objects/table.h"

#include <string.h>

// The first owners have pages of their own. An odd number to a block spreads one owner's items over
// the processor's cache sets.
enum { UNWOVEN_OWNERS = 8, WOVEN_OWNERS = 15 };

static size_t page_size(const Series *series) {
    return (size_t)PAGE_ITEMS * series->item_size;
}

// The members of a set have no items, yet are found at an address that is not NULL.
OUT_OF_LINE static void open_page(Series *series, Arena *arena, uint32_t page) {
    if (page >= series->page_count) {
        uint32_t count = GREATER(page + 1, series->page_count * 2);
        series->pages = arena_grow(arena, series->pages, series->page_count * sizeof(Page),
                                   count * sizeof(Page));
        series->page_count = count;
    }
    series->pages[page].items = series->item_size > 0 ? arena_alloc_sparse(arena, page_size(series))
                                                      : (unsigned char *)arena;
    series->pages[page].stride = series->item_size;
}

INLINE_HINT void *series_insert(Series *series, Arena *arena, uint32_t number) {
    uint32_t index = number / PAGE_ITEMS;
    if (UNLIKELY(index >= series->page_count || series->pages[index].items == NULL))
        open_page(series, arena, index);
    Page *page = &series->pages[index];
    uint64_t bit = (uint64_t)1 << number % PAGE_ITEMS;
    assert((page->present & bit) == 0);
    page->present |= bit;
    if (series->count++ == 0 || index < series->first_page)
        series->first_page = index;
    size_t offset = (size_t)(number % PAGE_ITEMS) * page->stride;
    if (series->item_size > 0)
        arena_use(page->items - page->offset, page->offset + offset + series->item_size);
    return page->items + offset;
}

OUT_OF_LINE static void close_page(Series *series, Arena *arena, Page *page) {
    if (page != series->pages && series->item_size > 0) { // for speed, a small cluster's stays
        arena_free_sparse(arena, page->items);
        page->items = NULL;
    }
    while (series->count > 0 && series_word(series, series->first_page) == 0)
        series->first_page++;
}

INLINE_HINT void series_remove(Series *series, Arena *arena, uint32_t number) {
    Page *page = &series->pages[number / PAGE_ITEMS];
    assert(series_has(series, number));
    page->present &= ~((uint64_t)1 << number % PAGE_ITEMS);
    series->count--;
    if (page->present == 0 && series->page_count > 1)
        close_page(series, arena, page);
}

INLINE_HINT void series_mark(Series *series, Arena *arena, uint32_t number, bool member) {
    if (series_has(series, number) == member)
        return;
    if (member)
        series_insert(series, arena, number);
    else
        series_remove(series, arena, number);
}

void series_clear(Series *series, Arena *arena) {
    for (uint32_t page = 0; series->item_size > 0 && page < series->page_count; page++)
        if (series->pages[page].offset == 0)
            arena_free_sparse(arena, series->pages[page].items);
    arena_free(arena, series->pages, series->page_count * sizeof(Page));
    *series = (Series){.item_size = series->item_size};
}

static const Series no_series;

uint32_t series_next_outside(const Series *series, const Series *excluded, uint32_t from) {
    if (series->count == 0)
        return SERIES_END;
    from = GREATER(from, series->first_page * PAGE_ITEMS);
    uint64_t wanted = UINT64_MAX << from % PAGE_ITEMS;
    for (uint32_t page = from / PAGE_ITEMS; page < series->page_count;
         page++, wanted = UINT64_MAX) {
        uint64_t found = series_word(series, page) & wanted & ~series_word(excluded, page);
        if (found != 0)
            return page * PAGE_ITEMS + (uint32_t)__builtin_ctzll(found);
    }
    return SERIES_END;
}

INLINE_HINT uint32_t series_next(const Series *series, uint32_t from) {
    uint64_t near = series_word(series, from / PAGE_ITEMS) >> from % PAGE_ITEMS;
    if (near != 0)
        return from + (uint32_t)__builtin_ctzll(near);
    return series->page_count > 1 ? series_next_outside(series, &no_series, from) : SERIES_END;
}

const Series *table_series(const Table *table, uint32_t owner) {
    return owner < table->owners ? &table->series[owner] : &no_series;
}

static void weave_first_pages(Series *series, Arena *arena) {
    uint32_t size = series->item_size;
    unsigned char *block = arena_alloc_sparse(arena, WOVEN_OWNERS * page_size(series));
    for (uint32_t i = 0, offset = 0; i < WOVEN_OWNERS; i++, offset += size)
        series[i].pages[0] =
            (Page){.items = block + offset, .stride = WOVEN_OWNERS * size, .offset = offset};
}

OUT_OF_LINE static void add_owners(Table *table, Arena *arena, uint32_t count) {
    uint32_t next_woven = GREATER(table->owners, UNWOVEN_OWNERS);
    while (count > next_woven && (count - next_woven) % WOVEN_OWNERS != 0)
        count++;
    table->series =
        arena_grow(arena, table->series, table->owners * sizeof(Series), count * sizeof(Series));
    // First pages that lie together save many owners a cache miss in each look-up.
    for (; table->owners < count; table->owners++)
        table->series[table->owners] = (Series){
            .pages = ARENA_NEW(arena, Page), .page_count = 1, .item_size = table->item_size};
    for (; table->item_size > 0 && next_woven < count; next_woven += WOVEN_OWNERS)
        weave_first_pages(&table->series[next_woven], arena);
}

INLINE_HINT Series *table_series_to_change(Table *table, Arena *arena, uint32_t owner) {
    if (UNLIKELY(owner >= table->owners))
        add_owners(table, arena, GREATER(owner + 1, table->owners * 2));
    return &table->series[owner];
}

OUT_OF_LINE static void *add_zeroed(Table *table, Arena *arena, Name name) {
    Series *series = table_series_to_change(table, arena, name.owner);
    return memset(series_insert(series, arena, name.number), 0, table->item_size);
}

INLINE_HINT void *table_ensure(Table *table, Arena *arena, Name name) {
    void *item = table_find(table, name);
    return item != NULL ? item : add_zeroed(table, arena, name);
}

void table_remove(Table *table, Arena *arena, Name name) {
    series_remove(&table->series[name.owner], arena, name.number);
}

void table_clear(Table *table, Arena *arena) {
    for (uint32_t owner = 0; owner < table->owners; owner++)
        series_clear(&table->series[owner], arena);
    arena_free(arena, table->series, table->owners * sizeof(Series));
    *table = (Table){.item_size = table->item_size};
}

void *table_seek(const Table *table, Name *name) {
    for (Name at = *name; at.owner < table->owners; at = (Name){at.owner + 1, 0}) {
        if (table->series[at.owner].count == 0)
            continue;
        at.number = series_next(&table->series[at.owner], at.number);
        if (at.number != SERIES_END) {
            *name = at;
            return series_find(&table->series[at.owner], at.number);
        }
    }
    return NULL;
}
