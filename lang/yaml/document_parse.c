// From a whole text to its one document.
#include <string.h>

#include "lang/yaml/document_builder.h"

typedef struct {
    DocSink sink;
    YamlSource source;
    const char *at;
    Doc *root;
} Parser;

// Empty documents, as a stray `---` makes, do not count.
static void take(DocSink *sink, Doc *document, const Doc *holder, GError **error) {
    Parser *parser = CONTAINER_OF(sink, Parser, sink);
    g_autoptr(Doc) owned = document;
    document->key_place = (Place){0};
    if (document->type != DOC_NULL && parser->root != NULL)
        input_error(error, INPUT_ERROR_INVALID, document->place,
                    "a second document starts here; give each its own file");
    else if (document->type != DOC_NULL)
        parser->root = g_steal_pointer(&owned);
}

static size_t supply(YamlSource *source, char *bytes, size_t size) {
    Parser *parser = CONTAINER_OF(source, Parser, source);
    size_t length = 0;
    while (length < size && *parser->at != '\0')
        bytes[length++] = *parser->at++;
    return length;
}

static void read_json(Parser *parser, DocBuilder *builder, GError **error) {
    g_autoptr(JsonReader) reader = json_reader_new(builder, error);
    Place place = {parser->source.file, 1, 1};
    for (const char *line = parser->at; *line != '\0' && *error == NULL; place.line++) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        json_reader_feed(reader, line, length, place);
        line += length;
    }
    if (builder_depth(builder) > 0)
        input_error(error, INPUT_ERROR_INVALID, place, "the file ends too soon");
}

Doc *doc_parse(const char *text, const char *file, GError **error) {
    GError *failure = NULL;
    Parser parser = {{.take = take}, {g_intern_string(file), text, supply}, .at = text};
    g_autoptr(DocBuilder) builder = builder_new(&parser.sink, &failure);
    // JSON is YAML, but for the escapes of surrogate pairs.
    if (text_starts_json(text) && (strstr(text, "\\ud") != NULL || strstr(text, "\\uD") != NULL))
        read_json(&parser, builder, &failure);
    else
        builder_read_yaml(builder, &parser.source, &failure);
    if (failure != NULL) {
        g_propagate_error(error, failure);
        g_clear_pointer(&parser.root, doc_free);
    } else if (parser.root == NULL) {
        (parser.root = doc_new(DOC_NULL))->place.file = parser.source.file;
    }
    return parser.root;
}

Doc *doc_load(const char *path, GError **error) {
    g_autofree char *text = input_read(path, error);
    return text != NULL ? doc_parse(text, path, error) : NULL;
}
