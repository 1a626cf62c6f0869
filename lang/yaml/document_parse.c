// From text to a tree, within the stated limits.

#include <string.h>

#include "lang/yaml/document.h"
#include "lang/yaml/event.h"

typedef struct {
    yaml_parser_t yaml;
    yaml_event_t event; // the current one
    const char *text;
    const char *file;
    GHashTable *anchors; // of copies
    size_t nodes, bytes; // so far, aliases expanded
    GError **error;
} Parser;

static Place place_of(const Parser *parser, yaml_mark_t mark) {
    return (Place){parser->file, (int)mark.line + 1, (int)mark.column + 1};
}

// libyaml's messages speak of tokens. These name what people have usually typed.
static const char *syntax_hint(const Parser *parser) {
    const char *line = parser->text,
               *context = parser->yaml.context != NULL ? parser->yaml.context : "";
    for (size_t i = 0; i < parser->yaml.problem_mark.line && strchr(line, '\n') != NULL; i++)
        line = strchr(line, '\n') + 1;
    if (line[strspn(line, " -")] == '\t')
        return "; this line is indented with a tab, and YAML allows only spaces";
    if (g_str_has_prefix(line, "```"))
        return "; remove this Markdown fence";
    if (g_strstr_len(parser->text, line + strcspn(line, "\n") - parser->text, ":\u00A0") != NULL)
        return "; a colon here or above is followed by a no-break space, where YAML needs a plain "
               "one";
    if (strstr(context, "alias") != NULL)
        return "; a name that starts with * needs quotes, as in \"*\"";
    if (strstr(context, "block scalar") != NULL || strstr(context, "next token") != NULL)
        return "; a value that starts with a symbol needs quotes, as in \">= 2\"";
    if (strstr(context, "flow") != NULL)
        return "; a bracket or a comma may be missing, or a value may need quotes";
    if (strstr(parser->yaml.problem, "mapping values") != NULL)
        return "; check the indentation, and put quotes around a text that contains ': '";
    return strstr(context, "block") != NULL ? "; check the indentation" : "";
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_READER_ERROR)
        input_error(parser->error, INPUT_ERROR_INVALID,
                    place_at(parser->file, parser->text, yaml->problem_offset), "%s",
                    yaml->problem);
    else if (yaml->context != NULL && yaml->context_mark.line != yaml->problem_mark.line)
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, yaml->problem_mark),
                    "%s %s from line %zu%s", yaml->problem, yaml->context,
                    yaml->context_mark.line + 1, syntax_hint(parser));
    else
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, yaml->problem_mark),
                    "%s%s", yaml->problem, syntax_hint(parser));
    return false;
}

static bool afford(Parser *parser, DocSize size, size_t depth) {
    Place place = place_of(parser, parser->event.start_mark);
    parser->nodes += size.nodes;
    parser->bytes += size.bytes;
    if (depth + size.depth > MAX_NESTING)
        input_error(parser->error, INPUT_ERROR_TOO_LARGE, place,
                    "nested deeper than the limit of %d levels", MAX_NESTING);
    else if (parser->nodes > MAX_DOCUMENT_NODES || parser->bytes > MAX_FILE_BYTES)
        input_error(
            parser->error, INPUT_ERROR_TOO_LARGE, place,
            "with aliases expanded, the document passes the limit of %d keys and values or %d MiB",
            MAX_DOCUMENT_NODES, MAX_FILE_BYTES >> 20);
    else
        return true;
    return false;
}

static Doc *expand_alias(Parser *parser, size_t depth) {
    const char *anchor = (const char *)parser->event.data.alias.anchor;
    const Doc *original = g_hash_table_lookup(parser->anchors, anchor);
    if (original == NULL) {
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, parser->event.start_mark),
                    "no anchor &%s comes before this alias; a name that starts with * needs quotes",
                    anchor);
        return NULL;
    }
    return afford(parser, doc_size(original), depth) ? doc_copy(original) : NULL;
}

bool text_is_null(const char *text) {
    return *text == '\0' || strcmp(text, "~") == 0 || g_ascii_strcasecmp(text, "null") == 0;
}

static Doc *parse_scalar(Parser *parser) {
    const yaml_event_t *event = &parser->event;
    const char *text = (const char *)event->data.scalar.value,
               *tag = (const char *)event->data.scalar.tag;
    Place place = place_of(parser, event->start_mark);
    if (tag != NULL && !g_str_has_prefix(tag, "tag:yaml.org,2002:")) {
        input_error(parser->error, INPUT_ERROR_INVALID, place,
                    "YAML takes '%s' for a tag; put the value in quotes, as in \"!= 1\"", tag);
        return NULL;
    }
    if (!g_utf8_validate_len(text, event->data.scalar.length, NULL)) {
        input_error(parser->error, INPUT_ERROR_INVALID, place,
                    "a text may not hold a null character");
        return NULL;
    }
    bool plain =
        event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strcmp0(tag, YAML_STR_TAG) != 0;
    Doc *doc = plain && text_is_null(text) ? doc_new(DOC_NULL) : doc_new_text(text);
    doc->quoted = !plain;
    return doc;
}

static Doc *parse_node(Parser *parser, size_t depth);

static Doc *parse_list(Parser *parser, size_t depth) {
    g_autoptr(Doc) list = doc_new(DOC_LIST);
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT)
            return g_steal_pointer(&list);
        Doc *item = parse_node(parser, depth + 1);
        if (item == NULL)
            break;
        doc_append(list, item);
    }
    return NULL;
}

static bool has_room(Parser *parser, const Doc *map, Place place) {
    if (map->count >= MAX_KEYS_OF_MAP)
        input_error(parser->error, INPUT_ERROR_TOO_LARGE, place,
                    "this map has more keys than the limit of %d", MAX_KEYS_OF_MAP);
    return map->count < MAX_KEYS_OF_MAP;
}

// `<<` supplies the keys that the map lacks; of several sources, the first wins.
static bool merge_into(Parser *parser, Doc *map, const Doc *source) {
    if (source->type != DOC_MAP && source->type != DOC_LIST) {
        input_error(parser->error, INPUT_ERROR_INVALID, source->place,
                    "'<<' takes a map or a list of maps, as in '<<: *defaults'");
        return false;
    }
    for (guint i = 0; i < source->count; i++) {
        const Doc *item = source->items[i];
        if (source->type == DOC_LIST ? !merge_into(parser, map, item)
                                     : !has_room(parser, map, item->key_place))
            return false;
        if (source->type == DOC_MAP && doc_get(map, item->key) == NULL)
            doc_set(map, item->key, doc_copy(item));
    }
    return true;
}

static bool parse_entry(Parser *parser, Doc *map, size_t depth) {
    g_autoptr(Doc) key = parse_node(parser, depth + 1);
    if (key == NULL || !has_room(parser, map, key->place))
        return false;
    const Doc *earlier = doc_get(map, key->text);
    if (key->type != DOC_TEXT) {
        input_error(parser->error, INPUT_ERROR_INVALID, key->place, "a key must be a plain word");
        return false;
    }
    if (earlier != NULL) {
        input_error(parser->error, INPUT_ERROR_INVALID, key->place,
                    "duplicate key '%s', first given on line %d; keep one of them", key->text,
                    earlier->key_place.line);
        return false;
    }
    Doc *value = advance(parser) ? parse_node(parser, depth + 1) : NULL;
    if (value != NULL)
        doc_set(map, key->text, value)->key_place = key->place;
    return value != NULL;
}

static Doc *parse_map(Parser *parser, size_t depth) {
    g_autoptr(Doc) map = doc_new(DOC_MAP);
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT) {
            const Doc *source = doc_get(map, "<<");
            if (source != NULL && !merge_into(parser, map, source))
                break;
            doc_remove(map, "<<");
            return g_steal_pointer(&map);
        }
        if (!parse_entry(parser, map, depth))
            break;
    }
    return NULL;
}

static Doc *parse_node(Parser *parser, size_t depth) {
    yaml_event_type_t type = parser->event.type;
    if (type == YAML_ALIAS_EVENT)
        return expand_alias(parser, depth);
    if (!afford(parser,
                (DocSize){1, type == YAML_SCALAR_EVENT ? parser->event.data.scalar.length : 0, 1},
                depth))
        return NULL;
    Place place = place_of(parser, parser->event.start_mark);
    g_autofree char *anchor = g_strdup(event_anchor(&parser->event));
    g_autoptr(Doc) doc = type == YAML_SCALAR_EVENT          ? parse_scalar(parser)
                         : type == YAML_MAPPING_START_EVENT ? parse_map(parser, depth)
                                                            : parse_list(parser, depth);
    if (doc == NULL || (anchor != NULL && !afford(parser, doc_size(doc), depth)))
        return NULL;
    doc->place = place;
    if (anchor != NULL) {
        g_hash_table_insert(parser->anchors, g_steal_pointer(&anchor), doc_copy(doc));
        doc->anchored = true;
    }
    return g_steal_pointer(&doc);
}

// Empty documents, as a stray `---` makes, do not count.
static Doc *parse_stream(Parser *parser) {
    g_autoptr(Doc) root = NULL;
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT) {
            if (root == NULL)
                (root = doc_new(DOC_NULL))->place.file = parser->file;
            return g_steal_pointer(&root);
        }
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        g_autoptr(Doc) next = advance(parser) ? parse_node(parser, 0) : NULL;
        if (next == NULL)
            break;
        if (next->type != DOC_NULL && root != NULL) {
            input_error(parser->error, INPUT_ERROR_INVALID, next->place,
                        "a second document starts here; give each its own file");
            break;
        }
        if (next->type != DOC_NULL)
            root = g_steal_pointer(&next);
    }
    return NULL;
}

// libyaml compares each of these directives with all earlier ones, before it gives any event.
static bool has_many_tag_directives(const char *text) {
    size_t count = 0;
    while ((text = strstr(text, "%TAG")) != NULL && ++count <= MAX_KEYS_OF_MAP)
        text++;
    return count > MAX_KEYS_OF_MAP;
}

Doc *doc_parse(const char *text, const char *file, GError **error) {
    if (has_many_tag_directives(text)) {
        input_error(error, INPUT_ERROR_TOO_LARGE, (Place){.file = file},
                    "more %%TAG directives than the limit of %d", MAX_KEYS_OF_MAP);
        return NULL;
    }
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, doc_destroy);
    Parser parser = {
        .text = text, .file = g_intern_string(file), .anchors = anchors, .error = error};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    Doc *root = parse_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return root;
}

Doc *doc_load(const char *path, GError **error) {
    g_autofree char *text = input_read(path, error);
    return text != NULL ? doc_parse(text, path, error) : NULL;
}
