// From yajl's events to a builder's.
#include <string.h>
#include <yajl/yajl_parse.h>

#include "lang/yaml/document_builder.h"

struct JsonReader {
    yajl_handle yajl;
    DocBuilder *builder;
    GError **error;
    Place start;       // of the piece that is being read
    size_t unanswered; // bytes since the last event, which yajl holds
};

// Of the token that has just ended. Columns count bytes, and an escape as what it stands for.
static Mark mark_of(JsonReader *reader, size_t length) {
    size_t end = yajl_get_bytes_consumed(reader->yajl);
    Mark mark = {.place = reader->start};
    mark.place.column += (int)(end - MIN(end, length));
    reader->unanswered = 0;
    return mark;
}

static int on_text(JsonReader *reader, const char *text, size_t length, bool plain) {
    Mark mark = mark_of(reader, length + (plain ? 0 : 2));
    builder_text(reader->builder, text, length, plain, &mark);
    return *reader->error == NULL;
}

static int on_number(void *reader, const char *text, size_t length) {
    return on_text(reader, text, length, true);
}

static int on_null(void *reader) {
    return on_number(reader, "null", strlen("null"));
}

static int on_boolean(void *reader, int value) {
    const char *word = value ? "true" : "false";
    return on_number(reader, word, strlen(word));
}

static int on_string(void *reader, const unsigned char *text, size_t length) {
    return on_text(reader, (const char *)text, length, false);
}

static int on_open(JsonReader *reader, DocType type) {
    Mark mark = mark_of(reader, 1);
    builder_open(reader->builder, type, &mark);
    return *reader->error == NULL;
}

static int on_map(void *reader) {
    return on_open(reader, DOC_MAP);
}

static int on_list(void *reader) {
    return on_open(reader, DOC_LIST);
}

static int on_close(void *data) {
    JsonReader *reader = data;
    builder_close(reader->builder, mark_of(reader, 1).place);
    return *reader->error == NULL;
}

JsonReader *json_reader_new(DocBuilder *builder, GError **error) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_map,
                                             .yajl_map_key = on_string,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_list,
                                             .yajl_end_array = on_close};
    JsonReader *reader = g_new(JsonReader, 1);
    *reader = (JsonReader){
        .yajl = yajl_alloc(&callbacks, NULL, reader), .builder = builder, .error = error};
    yajl_config(reader->yajl, yajl_allow_multiple_values, 1);
    yajl_config(reader->yajl, yajl_allow_comments, 1);
    yajl_config(reader->yajl, yajl_dont_validate_strings, 1); // the builder does, of what it keeps
    return reader;
}

void json_reader_free(JsonReader *reader) {
    yajl_free(reader->yajl);
    g_free(reader);
}

void json_reader_feed(JsonReader *reader, const char *piece, size_t length, Place place) {
    reader->start = place;
    reader->unanswered += length;
    if (yajl_parse(reader->yajl, (const unsigned char *)piece, length) == yajl_status_error) {
        unsigned char *problem = yajl_get_error(reader->yajl, 0, NULL, 0);
        const char *cause = strstr((const char *)problem, "error: ") + strlen("error: ");
        input_error(reader->error, INPUT_ERROR_INVALID, mark_of(reader, 1).place,
                    "this is not JSON: %.*s; a bracket, a comma or a quote may be missing or too "
                    "many",
                    (int)strcspn(cause, ".\n"), cause);
        yajl_free_error(reader->yajl, problem);
    } else if (reader->unanswered > MAX_FILE_BYTES) {
        input_error(reader->error, INPUT_ERROR_TOO_LARGE, place,
                    "this passes the limit of %d MiB in one value", MAX_FILE_BYTES >> 20);
    }
}

bool text_starts_json(const char *text) {
    text += strspn(text, "[ \t\r\n");
    return *text == '{' && text[1 + strspn(text + 1, " \t\r\n")] == '"';
}
