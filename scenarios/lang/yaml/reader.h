// Reads a document into structs, by tables of keys. The same tables give the JSON Schema.
//
// A Reader keeps its first error and ignores later ones, so callers go on without checking, and
// look at reader_ok only before they rely on what was read. To add a key, add a member to the
// struct and a row to its table.
#ifndef SCENARIOS_LANG_YAML_READER_H
#define SCENARIOS_LANG_YAML_READER_H

#include "model/objects/predicate.h"
#include "scenarios/lang/yaml/document.h"

#define MAX_DURATION (3650 * DAY)

typedef struct {
    Arena *arena;      // holds whatever is read
    ClusterSpec *spec; // gives names their meaning, and learns the scenario's own words
    GError *error;
    bool lenient;       // a name or a word that the scenario lacks is no error, and matches nothing
    size_t comparisons; // of names, which have a limit
} Reader;

typedef struct Key Key;

typedef struct {
    void (*read)(Reader *reader, const Doc *doc, const Key *key, void *member);
    const char *schema;                             // the inside of a JSON Schema object,
    void (*describe)(GString *out, const Key *key); // or what appends it
} KeyType;

// A table ends with a zeroed row. Keys are read in the table's order, whatever the file's.
struct Key {
    const char *name;
    const KeyType *type; // NULL for a key that is allowed here, but read elsewhere
    size_t offset;       // of its member
    const char *meaning;
    bool required;
    Kind kind;           // of a name
    int64_t least, most; // of a count or a duration; a `most` of 0 is the type's own limit
    const char *words;   // of a choice, separated by `|`
    const Key *keys;     // of a map
};

// Each with the type of its member.
extern const KeyType key_text;     // const char *
extern const KeyType key_boolean;  // bool
extern const KeyType key_count;    // int32_t
extern const KeyType key_count64;  // int64_t
extern const KeyType key_duration; // Duration
extern const KeyType key_quota;    // Quota
extern const KeyType key_choice;   // an enum of the size of an int: the index in `words`
extern const KeyType key_choices;  // uint32_t, with a bit for each of `words` that is listed
extern const KeyType key_map;      // a struct, by `keys`
extern const KeyType key_document; // const Doc *, which lasts as long as the scenario

// Reads a map into `target`. Unknown keys are errors; an empty value counts as an empty map.
void read_keys(Reader *reader, const Doc *map, const Key *keys, void *target);

// The same for a map that has other keys too, which the caller reads or rejects.
void read_known_keys(Reader *reader, const Doc *map, const Key *keys, void *target);
void reader_reject_key(Reader *reader, const Doc *entry, const char *known);

size_t keys_count(const Key *keys);

// A row of a table, from its name, type, struct and member, then its meaning and other members.
#define KEY(key_name, key_type, Struct, member, ...)                                               \
    {                                                                                              \
        .name = (key_name), .type = &(key_type), .offset = offsetof(Struct, member),               \
        .meaning = __VA_ARGS__                                                                     \
    }

static inline bool reader_ok(const Reader *reader) {
    return reader->error == NULL;
}

void reader_fail(Reader *reader, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);

// "unknown WHAT 'TEXT'", with the nearest of `known`, which are separated by `|`, or else all.
void reader_fail_unknown(Reader *reader, Place place, const char *what, const char *text,
                         const char *known);

// The `|`-separated words for a table whose rows start with their name; empty names are left out.
#define WORDS_OF(reader, table, count) reader_words((reader), (table), sizeof *(table), (count))
const char *reader_words(Reader *reader, const void *table, size_t row_size, size_t count);

const char *reader_keep(Reader *reader, const char *text); // a copy in the arena

// After an error these return something harmless: "", 0 or false.
bool read_is(Reader *reader, const Doc *doc, DocType type);
bool read_is_list(Reader *reader, const Doc *doc, guint most); // or nothing
const char *read_text(Reader *reader, const Doc *doc);         // the document's own
bool read_boolean(Reader *reader, const Doc *doc);
int64_t read_integer(Reader *reader, const Doc *doc, int64_t least, int64_t most);
Duration read_duration(Reader *reader, const Doc *doc);
uint32_t read_choice(Reader *reader, const Doc *doc, const char *what, const char *words);

// The index of the row whose name the text is, in a table whose rows start with their name.
#define READ_ROW(reader, doc, what, table, count)                                                  \
    read_row((reader), (doc), (what), (table), sizeof *(table), (count))
uint32_t read_row(Reader *reader, const Doc *doc, const char *what, const void *table,
                  size_t row_size, size_t count);

// The same without an error: `count` if there is no such row.
#define FIND_ROW(name, table, count) find_row((name), (table), sizeof *(table), (count))
size_t find_row(const char *name, const void *table, size_t row_size, size_t count);

// Where a list is wanted, one value stands for a list of one, and nothing for an empty one.
guint doc_length(const Doc *doc);
const Doc *doc_item(const Doc *doc, guint index);

// The index of the item that has this text under `key`; the list's length if none has.
guint doc_find_item(const Doc *list, const char *key, const Doc *wanted);

// A part of a text, or a key, to be read like a value. It borrows `text`.
Doc doc_excerpt(const char *text, Place place);

// The word at an index of a `|`-separated list, for the caller to free.
char *words_at(const char *words, uint32_t index);

// For a KeyType's `describe`. Each appends to the inside of a JSON object.
#define SCHEMA_TEXT "\"type\": [\"string\", \"number\", \"boolean\"]"
#define SCHEMA_TEXTS "\"type\": [\"string\", \"array\", \"null\"]"
void schema_append_text(GString *out, const char *text);
void schema_append_words(GString *out, const char *words);
void schema_append_map(GString *out, const Key *key);  // of the key's `keys`
void schema_append_maps(GString *out, const Key *key); // a list of them
void schema_open_map(GString *out);                    // for properties, and then a closing brace
void schema_append_property(GString *out, const Key *key);

#endif
