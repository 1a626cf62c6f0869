#include "lang/yaml/document_builder.h"

#include <string.h>

static const Doc wanted_whole = {.type = DOC_NULL};

// A map or a list that is open.
typedef struct {
    Doc *doc;          // NULL if nothing is wanted of it
    const Doc *wanted; // likewise
    const Doc *next;   // what is wanted of the value that comes next
    char *key;         // of that value, if it is wanted
    Place key_place;
    char *anchor;
    bool is_map, awaits_key;
    bool is_document;    // it goes to the sink
    bool next_is_listed; // so does the value that comes next, or its items
} Level;

struct DocBuilder {
    DocSink *sink;
    GError **error;
    size_t max_nesting, max_keys;
    GHashTable *anchors;
    DocSize held, anchored; // by the document so far, and by the anchors before it
    size_t depth;
    Level levels[MAX_STREAM_NESTING + 1]; // the first stands for the stream
};

static void refuse(DocBuilder *builder, Place place, const char *message) {
    input_error(builder->error, INPUT_ERROR_INVALID, place, "%s", message);
}

static bool has_failed(const DocBuilder *builder) {
    return *builder->error != NULL;
}

static bool afford(DocBuilder *builder, DocSize size, Place place) {
    builder->held.nodes += size.nodes;
    builder->held.bytes += size.bytes;
    if (builder->depth + size.depth > builder->max_nesting)
        input_error(builder->error, INPUT_ERROR_TOO_LARGE, place,
                    "nested deeper than the limit of %zu levels", builder->max_nesting);
    else if (builder->held.nodes + builder->anchored.nodes > MAX_DOCUMENT_NODES ||
             builder->held.bytes + builder->anchored.bytes > MAX_FILE_BYTES)
        input_error(
            builder->error, INPUT_ERROR_TOO_LARGE, place,
            "with aliases expanded, the %s passes the limit of %d keys and values or %d MiB",
            builder->sink->streams ? "object" : "document", MAX_DOCUMENT_NODES,
            MAX_FILE_BYTES >> 20);
    return !has_failed(builder);
}

static bool has_room(DocBuilder *builder, const Doc *map, Place place) {
    if (map->count >= builder->max_keys)
        input_error(builder->error, INPUT_ERROR_TOO_LARGE, place,
                    "this map has more keys than the limit of %zu", builder->max_keys);
    return !has_failed(builder);
}

static bool is_word(const char *word, const char *text, size_t length) {
    size_t same = 0;
    while (same < length && word[same] == text[same] && word[same] != '\0')
        same++;
    return length > 0 && same == length && word[same] == '\0';
}

static const Doc *wanted_under(const Doc *wanted, const char *key, size_t length) {
    if (wanted->type == DOC_NULL || is_word("<<", key, length))
        return wanted;
    for (guint i = 0; i < wanted->count; i++)
        if (is_word(wanted->items[i]->key, key, length) && *key != '*')
            return wanted->items[i];
    return NULL;
}

static Doc *copy_wanted(const Doc *doc, const Doc *wanted) {
    if (doc->count == 0 || wanted->type == DOC_NULL)
        return doc_copy(doc);
    Doc *copy = doc_new(doc->type);
    copy->place = doc->place;
    for (guint i = 0; i < doc->count; i++) {
        const char *key = doc->items[i]->key;
        const Doc *part = key != NULL ? wanted_under(wanted, key, strlen(key)) : wanted;
        if (part != NULL)
            doc_append(copy, copy_wanted(doc->items[i], part))->key = g_strdup(key);
    }
    return copy;
}

// `<<` supplies the keys that the map lacks; of several sources, the first wins.
static void merge_into(DocBuilder *builder, Doc *map, const Doc *source) {
    if (source->type != DOC_MAP && source->type != DOC_LIST)
        refuse(builder, source->place, "'<<' takes a map or a list of maps, as in '<<: *defaults'");
    for (guint i = 0; i < source->count && !has_failed(builder); i++) {
        const Doc *item = source->items[i];
        if (source->type == DOC_LIST)
            merge_into(builder, map, item);
        else if (doc_get(map, item->key) == NULL && has_room(builder, map, item->key_place))
            doc_set(map, item->key, doc_copy(item));
    }
}

static void hand_over(DocBuilder *builder, Doc *document) {
    const Doc *holder = NULL;
    for (size_t i = builder->depth; i > 0 && holder == NULL; i--)
        holder = builder->levels[i].is_map ? builder->levels[i].doc : NULL;
    builder->sink->take(builder->sink, document, holder, builder->error);
    builder->held = (DocSize){0};
    if (builder->depth == 0) {
        g_hash_table_remove_all(builder->anchors);
        builder->anchored = (DocSize){0};
    }
}

// Puts a finished value in its place, and takes it. It is NULL if nothing is wanted of it.
static void finish(DocBuilder *builder, Doc *value, bool is_document) {
    Level *level = &builder->levels[builder->depth];
    level->awaits_key = level->is_map;
    // A list whose items have been handed over is of no more use.
    bool is_spent =
        !is_document && (level->doc == NULL || (level->next_is_listed && !level->is_map));
    if (value == NULL || has_failed(builder) || is_spent) {
        doc_free(value);
    } else if (is_document) {
        g_clear_pointer(&level->key, g_free);
        hand_over(builder, value);
    } else {
        doc_append(level->doc, value)->key = g_steal_pointer(&level->key);
        value->key_place = level->is_map ? level->key_place : value->key_place;
    }
}

// An anchored value is read whole, since an alias may want more of it. Takes it.
static Doc *keep_anchored(DocBuilder *builder, Doc *whole, const char *anchor) {
    const Doc *wanted = builder->levels[builder->depth].next;
    DocSize size = doc_size(whole);
    builder->anchored.nodes += size.nodes;
    builder->anchored.bytes += size.bytes;
    g_hash_table_insert(builder->anchors, g_strdup(anchor), whole);
    if (!afford(builder, (DocSize){0}, whole->place) || wanted == NULL)
        return NULL;
    Doc *value = copy_wanted(whole, wanted);
    value->anchored = true;
    return value;
}

static bool repeats_first_key(const DocBuilder *builder, const char *text, size_t length) {
    const Doc *map = builder->levels[builder->depth].doc;
    return builder->depth == 1 && builder->sink->streams && map->count > 1 &&
           is_word(map->items[0]->key, text, length);
}

// `*` is the last key of its map in the allow-list.
static void note_other_key(DocBuilder *builder, Level *level, const char *text, size_t length,
                           Place place) {
    const Doc *wanted = level->wanted;
    const Doc *known = wanted->count > 0 ? wanted->items[wanted->count - 1] : NULL;
    if (known == NULL || *known->key != '*' || !g_utf8_validate_len(text, length, NULL))
        return;
    for (guint i = 0; i < known->count; i++)
        if (is_word(known->items[i]->text, text, length))
            return;
    Doc *others = doc_get(level->doc, "*");
    if (afford(builder, (DocSize){1, length, 0}, place))
        doc_append(others != NULL ? others : doc_set(level->doc, "*", doc_new(DOC_LIST)),
                   doc_new_span(text, length))
            ->place = place;
}

static void take_key(DocBuilder *builder, const char *text, size_t length, Place place) {
    Level *level = &builder->levels[builder->depth];
    if (level->doc != NULL && repeats_first_key(builder, text, length)) {
        builder_close(builder, place);
        builder_open(builder, DOC_MAP, &(Mark){.place = place});
    }
    level->awaits_key = false;
    if (level->doc == NULL || has_failed(builder))
        return;
    level->next_is_listed =
        level->is_document && builder->sink->streams && is_word("items", text, length);
    level->next = level->next_is_listed ? level->wanted : wanted_under(level->wanted, text, length);
    if (level->next == NULL)
        note_other_key(builder, level, text, length, place);
    if (level->next == NULL || !has_room(builder, level->doc, place) ||
        !afford(builder, (DocSize){1, length, 0}, place))
        return;
    level->key = g_strndup(text, length);
    level->key_place = place;
    const Doc *earlier = doc_get(level->doc, level->key);
    if (earlier != NULL)
        input_error(builder->error, INPUT_ERROR_INVALID, place,
                    "duplicate key '%s', first given on line %d; keep one of them%s", level->key,
                    earlier->key_place.line,
                    builder->sink->streams ? ", or put a line '---' between two objects" : "");
}

// Whether a value may come now.
static bool awaits_value(DocBuilder *builder, Place place) {
    if (builder->levels[builder->depth].awaits_key)
        refuse(builder, place, "a key must be a plain word; if this is a template, render it");
    return !has_failed(builder);
}

static bool next_is_document(const DocBuilder *builder) {
    const Level *level = &builder->levels[builder->depth];
    return level->next_is_listed && !level->is_map;
}

// Some programs write every number as a float, and Kubernetes has no fractions but in quotes.
static void drop_zero_fraction(char *text) {
    char *point = text + strspn(text, "-0123456789");
    if (point > text && strcmp(point, ".0") == 0)
        *point = '\0';
}

void builder_text(DocBuilder *builder, const char *text, size_t length, bool plain,
                  const Mark *mark) {
    Level *level = &builder->levels[builder->depth];
    if (has_failed(builder))
        return;
    if (level->awaits_key) {
        take_key(builder, text, length, mark->place);
        return;
    }
    if ((level->next == NULL && mark->anchor == NULL) ||
        !afford(builder, (DocSize){1, length, 1}, mark->place)) {
        level->awaits_key = level->is_map;
        return;
    }
    if (!g_utf8_validate_len(text, length, NULL))
        refuse(builder, mark->place,
               memchr(text, '\0', length) != NULL ? "a text may not hold a null character"
                                                  : "this is not UTF-8; save the file as UTF-8");
    // Of what is wanted as `{}`, only that it is there.
    bool is_blanked =
        mark->anchor == NULL && level->next->type == DOC_MAP && level->next->count == 0;
    Doc *value = doc_new_span(text, is_blanked ? 0 : length);
    if (plain && (is_blanked ? length == 0 : text_is_null(value->text))) {
        value->type = DOC_NULL;
        value->text[0] = '\0';
    }
    if (plain && builder->sink->streams && length > 2 && text[length - 2] == '.')
        drop_zero_fraction(value->text);
    value->quoted = !plain;
    value->place = mark->place;
    finish(builder, mark->anchor != NULL ? keep_anchored(builder, value, mark->anchor) : value,
           next_is_document(builder));
}

void builder_alias(DocBuilder *builder, const Mark *mark) {
    const Doc *wanted = builder->levels[builder->depth].next,
              *original = g_hash_table_lookup(builder->anchors, mark->anchor);
    if (builder->levels[builder->depth].awaits_key && original != NULL &&
        original->type == DOC_TEXT) {
        builder_text(builder, original->text, strlen(original->text), false, mark);
        return;
    }
    if (wanted != NULL && original == NULL)
        input_error(builder->error, INPUT_ERROR_INVALID, mark->place,
                    "no anchor &%s comes before this alias; a name that starts with * needs quotes",
                    mark->anchor);
    if (awaits_value(builder, mark->place))
        finish(builder,
               wanted != NULL && original != NULL &&
                       afford(builder, doc_size(original), mark->place)
                   ? copy_wanted(original, wanted)
                   : NULL,
               next_is_document(builder));
}

void builder_open(DocBuilder *builder, DocType type, const Mark *mark) {
    const Level *outer = &builder->levels[builder->depth];
    // No alias can refer to the outermost value, which may be too long to hold.
    const char *anchor = builder->depth > 0 ? mark->anchor : NULL;
    const Doc *wanted = anchor != NULL ? &wanted_whole : outer->next;
    if (!awaits_value(builder, mark->place) ||
        !afford(builder, (DocSize){wanted != NULL, 0, 1}, mark->place))
        return;
    bool lists = type == DOC_LIST && builder->sink->streams && outer->next_is_listed && !anchor;
    Level level = {.wanted = wanted,
                   .next = wanted,
                   .is_map = type == DOC_MAP,
                   .awaits_key = type == DOC_MAP,
                   .is_document = next_is_document(builder) && !lists,
                   .next_is_listed = lists};
    if (wanted != NULL) {
        (level.doc = doc_new(type))->place = mark->place;
        level.anchor = g_strdup(anchor);
    }
    builder->levels[++builder->depth] = level;
}

void builder_close(DocBuilder *builder, Place place) {
    if (has_failed(builder))
        return;
    assert(builder->depth > 0);
    Level *level = &builder->levels[builder->depth--];
    Doc *value = level->doc;
    if (value != NULL && doc_get(value, "<<") != NULL) {
        merge_into(builder, value, doc_get(value, "<<"));
        doc_remove(value, "<<");
    }
    if (value != NULL && level->anchor != NULL) {
        value = keep_anchored(builder, value, level->anchor);
        g_free(level->anchor);
    }
    // A list that is cut short is missing something at its end.
    if (value != NULL && level->is_document)
        value->key_place = place;
    finish(builder, value, level->is_document);
}

size_t builder_depth(const DocBuilder *builder) {
    return builder->depth;
}

void builder_reset(DocBuilder *builder) {
    for (; builder->depth > 0; builder->depth--) {
        doc_free(builder->levels[builder->depth].doc);
        g_free(builder->levels[builder->depth].key);
        g_free(builder->levels[builder->depth].anchor);
    }
    builder->held = (DocSize){0};
}

DocBuilder *builder_new(DocSink *sink, GError **error) {
    DocBuilder *builder = g_new0(DocBuilder, 1);
    builder->sink = sink;
    builder->error = error;
    builder->max_nesting = sink->streams ? MAX_STREAM_NESTING : MAX_NESTING;
    builder->max_keys = sink->streams ? MAX_STREAM_KEYS : MAX_KEYS_OF_MAP;
    builder->anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, doc_destroy);
    builder->levels[0] = (Level){.next = sink->wanted != NULL ? sink->wanted : &wanted_whole,
                                 .next_is_listed = true};
    return builder;
}

void builder_free(DocBuilder *builder) {
    builder_reset(builder);
    g_hash_table_unref(builder->anchors);
    g_free(builder);
}
