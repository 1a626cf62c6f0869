// A YAML document as a tree that can be read, edited and printed.
//
// Loading expands aliases and merge keys, so every node has one parent, which owns it. Comments are
// not kept.
#ifndef LANG_YAML_DOCUMENT_H
#define LANG_YAML_DOCUMENT_H

#include "lang/yaml/input.h"

enum { MAX_NESTING = 32, MAX_DOCUMENT_NODES = 250000, MAX_KEYS_OF_MAP = 256 };

typedef enum { DOC_NULL, DOC_TEXT, DOC_LIST, DOC_MAP } DocType;

typedef struct Doc Doc;
struct Doc {
    DocType type;
    bool quoted; // a text that must not read as a number or a boolean when printed
    bool anchored;
    guint count; // of `items`
    Doc **items; // of a list, or the values of a map in their order
    char *text;  // "" unless DOC_TEXT
    char *key;   // under which its parent, a map, holds it; otherwise NULL
    Place place, key_place;
};

// `file` is for messages.
Doc *doc_parse(const char *text, const char *file, GError **error);
Doc *doc_load(const char *path, GError **error);

Doc *doc_new(DocType type);
Doc *doc_new_text(const char *text); // the printer adds quotes where YAML needs them
Doc *doc_new_span(const char *text, size_t length);
Doc *doc_new_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
Doc *doc_copy(const Doc *doc);
void doc_free(Doc *doc);
void doc_destroy(void *doc); // the same, for a container
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Doc, doc_free)

typedef struct {
    size_t nodes, bytes, depth;
} DocSize;

DocSize doc_size(const Doc *doc);

// Whether YAML reads this text, unquoted, as null.
bool text_is_null(const char *text);

// NULL if `map` is NULL, no map, or lacks the key.
Doc *doc_get(const Doc *map, const char *key);

// Where a list is wanted, one value stands for a list of one, and nothing for an empty one.
guint doc_length(const Doc *doc);
const Doc *doc_item(const Doc *doc, guint index);

// The index of the item that has this text under `key`; the list's length if none has.
guint doc_find_item(const Doc *list, const char *key, const Doc *wanted);

// A part of a text, or a key, to be read like a value. It borrows `text`.
Doc doc_excerpt(const char *text, Place place);
Doc doc_key(const Doc *entry); // the same, of the key under which a map holds it

// These take ownership of `value` and return it. doc_set replaces in place, or else appends.
Doc *doc_set(Doc *map, const char *key, Doc *value);
Doc *doc_append(Doc *list, Doc *value);
Doc *doc_insert(Doc *list, guint index, Doc *value);

void doc_remove(Doc *map, const char *key); // which it need not have
void doc_remove_at(Doc *parent, guint index);

// Copies `overlay`'s entries into `map`: maps merge, and everything else replaces.
void doc_merge(Doc *map, const Doc *overlay);

// A path is keys joined by dots. In a list, a key is an item's `id` or `name`, or else its position
// from 1: `steps.up.at`, `steps.2.pause.for`, `pools.worker.replicas`. Setting creates missing maps
// and takes ownership of `value`, even if it fails.
const Doc *doc_at_path(const Doc *root, const char *path);
bool doc_set_path(Doc *root, const char *path, Doc *value, GError **error);

// As a file, with whatever fits on a line in flow style; and as one line. The caller frees both.
char *doc_to_yaml(const Doc *doc);
char *doc_to_line(const Doc *doc);

#endif
