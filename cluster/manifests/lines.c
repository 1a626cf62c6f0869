#include "config.h"

#include "cluster/manifests/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 128 << 10 };

struct Lines {
    gzFile file;
    char mark;    // the first byte of UTF-16, or 0
    GString *raw; // read, but not yet converted
    GString *text;
    size_t at; // in `text`
    bool has_ended;
    char *head;
    Place place; // of `at`
    GError *failure;
};

static void read_block(Lines *lines, GString *out) {
    size_t before = out->len;
    g_string_set_size(out, before + BLOCK_BYTES);
    int length = gzread(lines->file, out->str + before, BLOCK_BYTES), code = Z_OK;
    g_string_set_size(out, before + (size_t)MAX(length, 0));
    lines->has_ended = length < BLOCK_BYTES;
    (void)gzerror(lines->file, &code);
    Place whole = {.file = lines->place.file};
    if (code == Z_ERRNO || lines->file == NULL)
        input_error(&lines->failure, INPUT_ERROR_UNREADABLE, whole, "%s", g_strerror(errno));
    else if (code != Z_OK)
        input_error(&lines->failure, INPUT_ERROR_INVALID, whole,
                    "this gzipped file is cut short or damaged; copy it again");
}

static void convert(Lines *lines) {
    if (input_convert_utf16(lines->raw, lines->mark, lines->text))
        return;
    input_error(&lines->failure, INPUT_ERROR_INVALID, (Place){.file = lines->place.file},
                "this starts as UTF-16, but is not; save the file as UTF-8");
    lines->has_ended = true;
}

static void refill(Lines *lines) {
    g_string_erase(lines->text, 0, (gssize)lines->at);
    lines->at = 0;
    read_block(lines, lines->mark != 0 ? lines->raw : lines->text);
    if (lines->mark != 0)
        convert(lines);
}

Lines *lines_open(FILE *file, const char *name) {
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.file = gzdopen(dup(fileno(file)), "rb"),
                     .raw = g_string_new(""),
                     .text = g_string_new(""),
                     .place = {g_intern_string(name), 1, 1}};
    refill(lines);
    if (input_is_utf16(lines->text->str)) {
        lines->mark = lines->text->str[0];
        g_string_append_len(lines->raw, lines->text->str, (gssize)lines->text->len);
        g_string_truncate(lines->text, 0);
        convert(lines);
    }
    if (g_str_has_prefix(lines->text->str, "\xEF\xBB\xBF"))
        lines->at = strlen("\xEF\xBB\xBF");
    lines->head = g_strdup(lines->text->str + lines->at);
    return lines;
}

void lines_free(Lines *lines) {
    (void)gzclose(lines->file);
    g_string_free(lines->raw, TRUE);
    g_string_free(lines->text, TRUE);
    g_clear_error(&lines->failure);
    g_free(lines->head);
    g_free(lines);
}

const char *lines_head(const Lines *lines) {
    return lines->head;
}

bool lines_next(Lines *lines, Line *line) {
    const GString *text = lines->text;
    const char *end = memchr(text->str + lines->at, '\n', text->len - lines->at);
    if (end == NULL && !lines->has_ended) {
        refill(lines);
        end = memchr(text->str, '\n', text->len);
    }
    const char *start = text->str + lines->at;
    *line = (Line){start, end != NULL ? (size_t)(end + 1 - start) : text->len - lines->at,
                   lines->place};
    lines->at += line->length;
    lines->place.line += end != NULL && lines->place.line < INT_MAX;
    lines->place.column =
        end != NULL ? 1 : (int)MIN((size_t)lines->place.column + line->length, INT_MAX / 2);
    return line->length > 0;
}

const GError *lines_failure(const Lines *lines) {
    return lines->failure;
}
