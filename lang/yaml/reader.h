// Reads a document into structs, by tables of keys. The same tables give the JSON Schema.
//
// A Reader keeps its first error and ignores later ones, so callers go on without checking, and
// look at reader_ok only before they rely on what was read. To add a key, add a member to the
// struct and a row to its table.
#ifndef LANG_YAML_READER_H
#define LANG_YAML_READER_H

#include "lang/yaml/document.h"
#include "lang/yaml/vocabulary.h"
#include "model/objects/predicate.h"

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
extern const KeyType key_text;           // const char *
extern const KeyType key_boolean;        // bool
extern const KeyType key_count;          // int32_t
extern const KeyType key_count64;        // int64_t
extern const KeyType key_duration;       // Duration
extern const KeyType key_int_or_percent; // IntOrPercent
extern const KeyType key_choice;         // an enum of the size of an int: the index in `words`
extern const KeyType key_choices;        // uint32_t, with a bit for each of `words` that is listed
extern const KeyType key_map;            // a struct, by `keys`
extern const KeyType key_document;       // const Doc *, which lasts as long as the scenario

// Reads a map into `target`. Unknown keys are errors; an empty value counts as an empty map.
void read_keys(Reader *reader, const Doc *map, const Key *keys, void *target);

// The same for a map that has other keys too, which the caller reads or rejects.
void read_known_keys(Reader *reader, const Doc *map, const Key *keys, void *target);
// Whether a table has the key, or it starts with `x-`, which any map may have.
bool keys_allow(const Key *keys, const char *name);

// For a map that takes `keys` and, unless that is NULL, the `|`-separated `others`.
void reader_reject_key(Reader *reader, const Doc *entry, const char *others, const Key *keys);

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

#define reader_fail(reader, place, ...)                                                            \
    input_error(&(reader)->error, INPUT_ERROR_INVALID, (place), __VA_ARGS__)

// "unknown WHAT 'TEXT'", with the nearest of `known`, which are separated by `|`, or else all.
void reader_fail_unknown(Reader *reader, Place place, const char *what, const char *text,
                         const char *known);

// For a place where any word is legal: fails if the text is none of `words`, yet close to one.
void refuse_near_miss(Reader *reader, const Doc *doc, const char *what, const char *const *words,
                      size_t count);

const char *reader_keep(Reader *reader, const char *text); // a copy in the arena

// After an error these return something harmless: "", 0 or false.
bool read_is(Reader *reader, const Doc *doc, DocType type);
bool read_is_map(Reader *reader, const Doc *doc);              // or nothing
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

#endif
