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
    bool is_after_return; // the last byte read was a carriage return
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

// CR LF, and CR alone, become LF, as YAML reads them.
static void unify_line_breaks(Lines *lines, size_t from) {
    GString *text = lines->text;
    char *to = text->str + from;
    const char *at = to, *end = text->str + text->len;
    while (at < end) {
        at += lines->is_after_return && *at == '\n';
        const char *found = memchr(at, '\r', (size_t)(end - at));
        size_t length = (size_t)((found != NULL ? found : end) - at);
        if (to != at)
            memmove(to, at, length);
        to += length;
        at += length;
        if ((lines->is_after_return = found != NULL)) {
            *to++ = '\n';
            at++;
        }
    }
    g_string_truncate(text, (size_t)(to - text->str));
}

static void refill(Lines *lines) {
    size_t kept = g_string_erase(lines->text, 0, (gssize)lines->at)->len;
    lines->at = 0;
    read_block(lines, lines->mark != 0 ? lines->raw : lines->text);
    if (lines->mark != 0)
        convert(lines);
    unify_line_breaks(lines, kept);
}

// Files that `cat` has joined each bring one.
static void pass_byte_order_mark(Lines *lines) {
    const char *start = lines->text->str + lines->at;
    if (start[0] == '\xEF' && start[1] == '\xBB' && start[2] == '\xBF')
        lines->at += strlen("\xEF\xBB\xBF");
}

Lines *lines_open(FILE *file, const char *name) {
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.file = gzdopen(dup(fileno(file)), "rb"),
                     .raw = g_string_new(""),
                     .text = g_string_new(""),
                     .place = {g_intern_string(name), 1, 1}};
    read_block(lines, lines->text);
    if (input_is_utf16(lines->text->str)) {
        lines->mark = lines->text->str[0];
        g_string_append_len(lines->raw, lines->text->str, (gssize)lines->text->len);
        g_string_truncate(lines->text, 0);
        convert(lines);
    }
    size_t first_line = strcspn(lines->text->str, "\n");
    if (first_line < lines->text->len && lines->text->str[first_line] == '\0') {
        input_error(&lines->failure, INPUT_ERROR_FOREIGN, (Place){.file = lines->place.file},
                    "this is not text; unpack an archive, and save text as UTF-8");
        g_string_truncate(lines->text, 0);
        lines->has_ended = true;
    }
    unify_line_breaks(lines, 0);
    pass_byte_order_mark(lines);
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
    if (lines->place.column == 1)
        pass_byte_order_mark(lines);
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
