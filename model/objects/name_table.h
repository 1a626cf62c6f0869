// The texts that objects were given, both ways. An object without one reads as its owner's name and
// its number, such as worker-7: see words.h. Zeroed, the table is empty.
#ifndef MODEL_OBJECTS_NAME_TABLE_H
#define MODEL_OBJECTS_NAME_TABLE_H

#include "model/objects/table.h"

typedef struct GivenName {
    struct GivenName *next; // in its bucket
    Name name;
    Kind kind;
    char text[];
} GivenName;

typedef struct {
    Table by_name[KIND_COUNT]; // of GivenName *
    GivenName **buckets;
    uint32_t bucket_count;
    uint32_t count;
} NameTable;

// Copies the text, in place of any earlier one. A machine's text serves its node, VM and token too,
// unless they have their own.
void name_table_add(NameTable *table, Arena *arena, Kind kind, Name name, const char *text);
void name_table_remove(NameTable *table, Arena *arena, Kind kind, Name name);

// NULL if it has none.
const char *name_table_text(const NameTable *table, Kind kind, Name name);

// Among that kind first, and then among those that share names with it.
bool name_table_find(const NameTable *table, Kind kind, const char *text, Name *name);

#endif
