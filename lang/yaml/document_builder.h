// Builds trees from a parser's events, within stated limits. YAML and JSON both end up here.
//
// A builder expands aliases and merge keys, keeps only what an allow-list names, and hands each
// finished document to its sink. The first error sticks, and later events do nothing.
#ifndef LANG_YAML_DOCUMENT_BUILDER_H
#define LANG_YAML_DOCUMENT_BUILDER_H

#include "lang/yaml/document.h"

enum { MAX_STREAM_NESTING = 100, MAX_STREAM_KEYS = 2000 };

typedef struct DocSink DocSink;
struct DocSink {
    // The allow-list, or NULL for everything. A bare key in it is wanted whole, and of one with
    // `{}` only whether it is there. Of a list, it says what is wanted of each item. Where a map of
    // it has the key `*`, the keys that it names neither there nor elsewhere are listed under `*`,
    // without their values.
    const Doc *wanted;

    // For Kubernetes' lists, which are too long to hold. The items of an outermost list, or of one
    // under `items`, count as documents themselves, and their list stays empty. An outermost map
    // that repeats its first key is two maps, as `cat` joins them. A number such as 3.0 is 3.
    bool streams;

    // Takes ownership. `holder` is what has been read of the map that lists it, or NULL.
    void (*take)(DocSink *sink, Doc *document, const Doc *holder, GError **error);
};

typedef struct DocBuilder DocBuilder;

// `*error` must be NULL, and gets the first error. A caller that goes on clears it and resets.
DocBuilder *builder_new(DocSink *sink, GError **error);
void builder_reset(DocBuilder *builder);
void builder_free(DocBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DocBuilder, builder_free)

// How many maps and lists are open.
size_t builder_depth(const DocBuilder *builder);

// Where an event is, and the anchor on it or NULL.
typedef struct {
    Place place;
    const char *anchor;
} Mark;

// In a map, every other text is a key. A plain text may stand for null.
void builder_text(DocBuilder *builder, const char *text, size_t length, bool plain,
                  const Mark *mark);
void builder_alias(DocBuilder *builder, const Mark *mark);
void builder_open(DocBuilder *builder, DocType type, const Mark *mark);
void builder_close(DocBuilder *builder, Place place);

// Supplies YAML to builder_read_yaml.
typedef struct YamlSource YamlSource;
struct YamlSource {
    const char *file; // interned
    const char *head; // as much of the text's start as is at hand, to find a mistake's cause in
    size_t (*read)(YamlSource *source, char *bytes, size_t size); // 0 at the end
};

void builder_read_yaml(DocBuilder *builder, YamlSource *source, GError **error);

// Takes JSON in pieces: any number of values, one after the other.
typedef struct JsonReader JsonReader;

JsonReader *json_reader_new(DocBuilder *builder, GError **error);
void json_reader_free(JsonReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonReader, json_reader_free)

// The piece lies within one line, and starts at `place`.
void json_reader_feed(JsonReader *reader, const char *piece, size_t length, Place place);

// Whether the text starts as JSON does, and as no YAML that people type.
bool text_starts_json(const char *text);

#endif
