#include "model/objects/name_table.h"

#include <glib.h>
#include <string.h>

static GivenName **bucket_of(const NameTable *table, const char *text) {
    return &table->buckets[g_str_hash(text) % table->bucket_count];
}

static void enlist(NameTable *table, GivenName *given) {
    GivenName **bucket = bucket_of(table, given->text);
    given->next = *bucket;
    *bucket = given;
}

static void grow(NameTable *table, Arena *arena) {
    GivenName **old = table->buckets;
    uint32_t old_count = table->bucket_count;
    table->bucket_count = old_count * 2 + 15;
    table->buckets = ARENA_ARRAY(arena, GivenName *, table->bucket_count);
    for (uint32_t i = 0; i < old_count; i++)
        for (GivenName *given = old[i], *next; given != NULL; given = next) {
            next = given->next;
            enlist(table, given);
        }
    arena_free(arena, old, old_count * sizeof(GivenName *));
}

static size_t entry_size(const char *text) {
    return sizeof(GivenName) + strlen(text) + 1;
}

static GivenName *entry_of(const NameTable *table, Kind kind, Name name) {
    GivenName *const *entry = table_find(&table->by_name[kind], name);
    return entry != NULL ? *entry : NULL;
}

void name_table_add(NameTable *table, Arena *arena, Kind kind, Name name, const char *text) {
    GivenName *given = arena_alloc(arena, entry_size(text));
    given->name = name;
    given->kind = kind;
    memcpy(given->text, text, strlen(text) + 1);
    name_table_remove(table, arena, kind, name);
    if (table->count++ == table->bucket_count)
        grow(table, arena);
    enlist(table, given);
    table->by_name[kind].item_size = sizeof(GivenName *);
    *(GivenName **)table_ensure(&table->by_name[kind], arena, name) = given;
}

void name_table_remove(NameTable *table, Arena *arena, Kind kind, Name name) {
    GivenName *given = entry_of(table, kind, name);
    if (given == NULL)
        return;
    GivenName **place = bucket_of(table, given->text);
    while (*place != given)
        place = &(*place)->next;
    *place = given->next;
    table->count--;
    table_remove(&table->by_name[kind], arena, name);
    arena_free(arena, given, entry_size(given->text));
}

const char *name_table_text(const NameTable *table, Kind kind, Name name) {
    const GivenName *given = entry_of(table, kind, name);
    if (given == NULL && kinds_share_names(kind, KIND_MACHINE))
        given = entry_of(table, KIND_MACHINE, name);
    return given != NULL ? given->text : NULL;
}

bool name_table_find(const NameTable *table, Kind kind, const char *text, Name *name) {
    const GivenName *found = NULL;
    for (const GivenName *given = table->count > 0 ? *bucket_of(table, text) : NULL; given != NULL;
         given = given->next)
        if (strcmp(given->text, text) == 0 &&
            (given->kind == kind || (found == NULL && kinds_share_names(given->kind, kind))))
            found = given;
    if (found != NULL)
        *name = found->name;
    return found != NULL;
}
