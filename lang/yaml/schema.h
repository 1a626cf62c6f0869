// The JSON Schema of keys, for a KeyType's `describe`. Each function appends to the inside of a
// JSON object.
#ifndef LANG_YAML_SCHEMA_H
#define LANG_YAML_SCHEMA_H

#include "lang/yaml/reader.h"

#define SCHEMA_TEXT "\"type\": [\"string\", \"number\", \"boolean\"]"
#define SCHEMA_TEXTS "\"type\": [\"string\", \"array\", \"null\"]"

void schema_append_words(GString *out, const char *words);
#define SCHEMA_APPEND_ROWS(out, table, count)                                                      \
    schema_append_rows((out), (table), sizeof *(table), (count))
void schema_append_rows(GString *out, const void *table, size_t row_size, size_t count);
void schema_append_map(GString *out, const Key *key);  // of the key's `keys`
void schema_append_maps(GString *out, const Key *key); // a list of them
void schema_open_map(GString *out);                    // for properties, and then a closing brace
void schema_append_property(GString *out, const Key *key);

#endif
