#include "cluster/manifests/dump.h"

#include <string.h>
#include <yaml.h>

#include "cluster/manifests/prefilter.h"
#include "lang/yaml/event.h"

enum { MAX_DUMP_KEYS = 2000 };

typedef struct {
    yaml_parser_t yaml;
    yaml_event_t event; // the current one
    Prefilter filter;
    size_t bytes_of_event, directives_of_event;
    size_t values, anchored_values; // held for the current object, and for the document's anchors
    size_t depth;
    GHashTable *anchors;
    const char *name;
    DumpSink *sink;
    GError **error;
} Parser;

static Place place_of(Parser *parser, yaml_mark_t mark) {
    Position origin = tape_origin(&parser->filter.tape, (Position){mark.line, mark.column});
    return (Place){parser->name, (int)MIN(origin.line + 1, INT_MAX),
                   (int)MIN(origin.column + 1, INT_MAX)};
}

static Place here(Parser *parser) {
    return place_of(parser, parser->event.start_mark);
}

static bool refuse(Parser *parser, Place place, const char *message) {
    input_error(parser->error, INPUT_ERROR_INVALID, place, "%s", message);
    return false;
}

static bool within(Parser *parser, size_t amount, size_t limit, const char *what) {
    if (amount > limit)
        input_error(parser->error, INPUT_ERROR_TOO_LARGE, here(parser),
                    "this passes the limit of %zu %s", limit, what);
    return amount <= limit;
}

static int supply(void *data, unsigned char *bytes, size_t size, size_t *length) {
    Parser *parser = data;
    *length = prefilter_read(&parser->filter, bytes, size);
    parser->bytes_of_event += *length;
    // libyaml compares each directive with all earlier ones, before it gives any event.
    for (size_t i = 1; parser->depth == 0 && i < *length; i++)
        parser->directives_of_event += bytes[i - 1] == '%' && bytes[i] == 'T';
    return parser->filter.tape.failure == 0 && parser->bytes_of_event <= MAX_FILE_BYTES &&
           parser->directives_of_event <= MAX_DUMP_KEYS;
}

// libyaml gives no line for a bad byte, but has decoded everything before it.
static yaml_mark_t mark_of_bad_byte(const yaml_parser_t *yaml) {
    yaml_mark_t mark = yaml->mark;
    for (const yaml_char_t *at = yaml->buffer.pointer; at < yaml->buffer.last; at++) {
        mark.line += *at == '\n';
        mark.column = *at == '\n' ? 0 : mark.column + ((*at & 0xC0) != 0x80);
    }
    return mark;
}

static const char *likely_fix(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->eof && yaml->unread <= 1)
        return "the file ends too soon; was the dump cut short?";
    if (strstr(yaml->problem, "tab") != NULL || *yaml->buffer.pointer == '\t')
        return "indent with spaces, since YAML allows no tabs";
    if (strstr(yaml->problem, "Unicode") != NULL)
        return "names and labels are ASCII in Kubernetes, so this one is probably mistyped";
    if (*yaml->buffer.pointer == '`')
        return "remove this Markdown fence";
    if (yaml->context != NULL && strstr(yaml->context, "flow") != NULL)
        return "a bracket, a comma or a quote may be missing";
    return "check the indentation, and that nothing but kubectl's standard output is in the file";
}

static bool report_failure(Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (parser->filter.tape.failure != 0)
        input_error(parser->error, INPUT_ERROR_UNREADABLE, (Place){.file = parser->name}, "%s",
                    g_strerror(parser->filter.tape.failure));
    else if (!within(parser, parser->bytes_of_event, MAX_FILE_BYTES, "bytes in one value") ||
             !within(parser, parser->directives_of_event, MAX_DUMP_KEYS, "%TAG directives"))
        return false;
    else if (yaml->error == YAML_READER_ERROR)
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, mark_of_bad_byte(yaml)),
                    "%s; save the file as UTF-8, or unpack it if it is compressed", yaml->problem);
    else
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, yaml->problem_mark),
                    "%s; %s", yaml->problem, likely_fix(parser));
    return false;
}

static bool is_start(const yaml_event_t *event) {
    return event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT;
}

static bool is_end(const yaml_event_t *event) {
    return event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT;
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    parser->bytes_of_event = parser->directives_of_event = 0;
    if (!yaml_parser_parse(&parser->yaml, &parser->event))
        return report_failure(parser);
    parser->depth += is_start(&parser->event);
    parser->depth -= is_end(&parser->event);
    return within(parser, parser->depth, MAX_DUMP_NESTING, "levels of nesting");
}

// Moves to the next entry of a map or list. False at its end, or on an error.
static bool next_entry(Parser *parser) {
    return *parser->error == NULL && advance(parser) && !is_end(&parser->event);
}

static bool afford(Parser *parser, DocSize size) {
    enum { BYTES_OF_VALUE = 64 };
    parser->values += size.nodes + size.bytes / BYTES_OF_VALUE;
    return within(parser, parser->values + parser->anchored_values, MAX_DOCUMENT_NODES,
                  "values in one object and the anchors before it") &&
           within(parser, parser->depth + size.depth - 1, MAX_DUMP_NESTING, "levels of nesting");
}

static Doc *copy_wanted(const Doc *doc, const Wanted *wanted) {
    if (doc->count == 0 || wanted->type == DOC_NULL)
        return doc_copy(doc);
    Doc *copy = doc_new(doc->type);
    copy->place = doc->place;
    for (guint i = 0; i < doc->count; i++) {
        const char *key = doc->items[i]->key;
        const Wanted *part = key != NULL ? wanted_under(wanted, key, strlen(key)) : wanted;
        if (part != NULL)
            doc_append(copy, copy_wanted(doc->items[i], part))->key = g_strdup(key);
    }
    return copy;
}

// Each of these reads the value that starts at the current event. They return NULL if nothing is
// wanted of it, or on an error.
static Doc *read_value(Parser *parser, const Wanted *wanted);

static Doc *read_alias(Parser *parser, const Wanted *wanted) {
    const Doc *original = g_hash_table_lookup(parser->anchors, parser->event.data.alias.anchor);
    if (wanted != NULL && original == NULL)
        refuse(parser, here(parser),
               "this alias has no anchor in the fields that are read; write its value out");
    return wanted != NULL && original != NULL && afford(parser, doc_size(original))
               ? copy_wanted(original, wanted)
               : NULL;
}

static Doc *read_scalar(const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return plain && text_is_null(text) ? doc_new(DOC_NULL) : doc_new_text(text);
}

static void merge_into(Parser *parser, Doc *map, const Doc *source) {
    for (guint i = 0; i < source->count && *parser->error == NULL; i++) {
        const Doc *item = source->items[i];
        if (source->type == DOC_LIST)
            merge_into(parser, map, item);
        else if (doc_get(map, item->key) == NULL &&
                 within(parser, map->count + 1, MAX_DUMP_KEYS, "keys in one map"))
            doc_set(map, item->key, doc_copy(item));
    }
}

static const char *key_text(const Parser *parser) {
    return parser->event.type == YAML_SCALAR_EVENT ? (const char *)parser->event.data.scalar.value
                                                   : "";
}

// `map` is NULL if `wanted` is.
static void read_entry(Parser *parser, Doc *map, const Wanted *wanted) {
    const char *text = key_text(parser);
    const Wanted *part = wanted == NULL || strcmp(text, "<<") == 0
                             ? wanted
                             : wanted_under(wanted, text, strlen(text));
    g_autofree char *key = part != NULL ? g_strdup(text) : NULL;
    if (parser->event.type != YAML_SCALAR_EVENT)
        refuse(parser, here(parser),
               "a key must be a plain word; if this is a template, render it");
    else if (key != NULL && doc_get(map, key) != NULL)
        input_error(parser->error, INPUT_ERROR_INVALID, here(parser),
                    "duplicate key '%s'; keep one, or put a line '---' between two objects", key);
    Doc *value = next_entry(parser) ? read_value(parser, part) : NULL;
    if (value == NULL)
        return;
    doc_append(map, value)->key = g_steal_pointer(&key);
    within(parser, map->count, MAX_DUMP_KEYS, "keys in one map");
}

static void finish_map(Parser *parser, Doc *map) {
    if (doc_get(map, "<<") == NULL)
        return;
    g_autoptr(Doc) source = doc_copy(doc_get(map, "<<"));
    doc_remove(map, "<<");
    merge_into(parser, map, source);
}

static Doc *read_collection(Parser *parser, const Wanted *wanted) {
    bool is_map = parser->event.type == YAML_MAPPING_START_EVENT;
    Doc *doc = wanted != NULL ? doc_new(is_map ? DOC_MAP : DOC_LIST) : NULL;
    while (next_entry(parser)) {
        Doc *item = is_map ? NULL : read_value(parser, wanted);
        if (is_map)
            read_entry(parser, doc, wanted);
        else if (item != NULL)
            doc_append(doc, item);
    }
    finish_map(parser, doc);
    return doc;
}

static Doc *read_unnamed(Parser *parser, const Wanted *wanted) {
    bool is_scalar = parser->event.type == YAML_SCALAR_EVENT;
    if (wanted == NULL)
        return is_scalar ? NULL : read_collection(parser, NULL);
    if (!afford(parser, (DocSize){1, is_scalar ? parser->event.data.scalar.length : 0, 1}))
        return NULL;
    Place place = here(parser);
    g_autoptr(Doc) doc = is_scalar ? read_scalar(&parser->event) : read_collection(parser, wanted);
    doc->place = doc->key_place = place;
    return *parser->error == NULL ? g_steal_pointer(&doc) : NULL;
}

static Doc *read_value(Parser *parser, const Wanted *wanted) {
    if (parser->event.type == YAML_ALIAS_EVENT)
        return read_alias(parser, wanted);
    if (event_anchor(&parser->event) == NULL)
        return read_unnamed(parser, wanted);
    g_autofree char *anchor = g_strdup(event_anchor(&parser->event));
    Doc *whole = read_unnamed(parser, wanted_whole());
    if (whole == NULL)
        return NULL;
    parser->anchored_values += doc_size(whole).nodes;
    g_hash_table_insert(parser->anchors, g_steal_pointer(&anchor), whole);
    return wanted != NULL ? copy_wanted(whole, wanted) : NULL;
}

static const char *kind_of(const Doc *object) {
    return doc_get(object, "kind") != NULL ? doc_get(object, "kind")->text : "";
}

// The API server's own lists, such as a PodList, name the kind once for all items.
static void inherit_kind(Doc *object, const Doc *list) {
    const char *kind = kind_of(list);
    if (*kind_of(object) == '\0' && g_str_has_suffix(kind, "List"))
        doc_set(object, "kind", doc_new_printf("%.*s", (int)(strlen(kind) - strlen("List")), kind));
}

static void deliver(Parser *parser, Doc *object, const Doc *list, bool had_items) {
    g_autoptr(Doc) owned = object;
    parser->values = 0;
    if (*parser->error != NULL || object->type == DOC_NULL)
        return;
    if (object->type != DOC_MAP) {
        refuse(parser, object->place,
               strstr(object->text, ":\u00A0") != NULL
                   ? "a colon here is followed by a no-break space, where YAML needs a plain one"
                   : "this is not a Kubernetes object; dump with 'kubectl get ... -o yaml' or '-o "
                     "json'");
        return;
    }
    finish_map(parser, object);
    inherit_kind(object, list);
    if (*parser->error != NULL)
        return;
    if (had_items && *kind_of(object) == '\0' && doc_get(object, "apiVersion") != NULL)
        refuse(parser, here(parser), "the list ends without its 'kind'; was the dump cut short?");
    else if (!had_items && *kind_of(object) == '\0')
        refuse(parser, object->place,
               "this object has no 'kind'; give whole objects, as from 'kubectl get ... -o yaml'");
    else if (!had_items)
        parser->sink->take(parser->sink, g_steal_pointer(&owned), parser->error);
}

// An object, a List, or a bare list of either.
static void read_objects(Parser *parser, const Doc *list) {
    if (parser->event.type == YAML_SEQUENCE_START_EVENT) {
        while (next_entry(parser))
            read_objects(parser, list);
        return;
    }
    if (parser->event.type != YAML_MAPPING_START_EVENT ||
        (parser->depth > 1 && event_anchor(&parser->event) != NULL)) {
        deliver(parser, read_value(parser, wanted_object()), list, false);
        return;
    }
    Doc *object = doc_new(DOC_MAP);
    bool had_items = false;
    object->place = here(parser);
    while (next_entry(parser)) {
        // Dumps that were joined with `cat` each start with the same key.
        if (list == NULL && object->count > 1 &&
            strcmp(key_text(parser), object->items[0]->key) == 0) {
            deliver(parser, object, list, had_items);
            (object = doc_new(DOC_MAP))->place = here(parser);
            had_items = false;
        }
        if (*parser->error == NULL && strcmp(key_text(parser), "items") != 0) {
            read_entry(parser, object, wanted_object());
        } else if (next_entry(parser)) {
            had_items = true;
            read_objects(parser, object);
        }
    }
    deliver(parser, object, list, had_items);
}

bool dump_read(FILE *file, const char *name, DumpSink *sink, GError **error) {
    GError *failure = NULL;
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, doc_destroy);
    Parser parser = {
        .anchors = anchors, .name = g_intern_string(name), .sink = sink, .error = &failure};
    prefilter_open(&parser.filter, file);
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input(&parser.yaml, supply, &parser);
    while (next_entry(&parser) && parser.event.type != YAML_STREAM_END_EVENT) {
        if (parser.event.type != YAML_DOCUMENT_START_EVENT || !advance(&parser))
            continue;
        read_objects(&parser, NULL);
        g_hash_table_remove_all(anchors);
        parser.anchored_values = 0;
    }
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    prefilter_close(&parser.filter);
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}
