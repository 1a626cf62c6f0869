#include "cluster/manifests/tape.h"

#include <errno.h>
#include <string.h>

void tape_open(Tape *tape, FILE *file) {
    *tape = (Tape){.file = file,
                   .window = g_malloc(TAPE_WINDOW + 1),
                   .kept = g_string_new(""),
                   .line_is_empty = true,
                   .origins = g_array_new(FALSE, FALSE, sizeof(Position))};
    tape->at = tape->end = tape->window;
    *tape->window = '\0';
    g_array_append_val(tape->origins, tape->position);
}

void tape_close(Tape *tape) {
    g_free(tape->window);
    g_string_free(tape->kept, TRUE);
    g_array_unref(tape->origins);
}

bool tape_look(Tape *tape) {
    size_t length = (size_t)(tape->end - tape->at);
    if (length >= TAPE_LOOKAHEAD || feof(tape->file) || ferror(tape->file))
        return length > 0;
    memmove(tape->window, tape->at, length);
    length += fread(tape->window + length, 1, TAPE_WINDOW - length, tape->file);
    tape->failure = ferror(tape->file) ? errno : 0;
    tape->window[length] = '\0';
    tape->at = tape->window;
    tape->end = tape->window + length;
    return length > 0;
}

static void advance(Tape *tape, size_t length, bool kept) {
    const char *end = tape->at + length;
    for (const char *line_end;
         tape->at < end && (line_end = memchr(tape->at, '\n', (size_t)(end - tape->at))) != NULL;
         tape->at = line_end + 1) {
        tape->position = (Position){tape->position.line + 1, 0};
        if (kept)
            g_array_append_val(tape->origins, tape->position);
    }
    size_t characters = 0;
    for (const char *at = tape->at; at < end; at++)
        characters += (*at & 0xC0) != 0x80;
    tape->position.column += characters;
    tape->at = end;
}

void tape_keep(Tape *tape, size_t length) {
    g_string_append_len(tape->kept, tape->at, (gssize)length);
    if (length > 0)
        tape->line_is_empty = tape->at[length - 1] == '\n';
    advance(tape, length, true);
}

void tape_cut(Tape *tape, size_t length) {
    advance(tape, length, false);
}

void tape_keep_rest(Tape *tape) {
    g_string_append_len(tape->kept, tape->at, tape->end - tape->at);
    tape->at = tape->end;
}

void tape_splice(Tape *tape) {
    if (tape->line_is_empty) {
        g_array_index(tape->origins, Position, tape->origins->len - 1) = tape->position;
        return;
    }
    g_string_append_c(tape->kept, '\n');
    g_array_append_val(tape->origins, tape->position);
    tape->line_is_empty = true;
}

void tape_insert(Tape *tape, const char *line) {
    tape_splice(tape);
    g_string_append(tape->kept, line);
    tape->line_is_empty = false;
    tape_splice(tape);
}

Position tape_origin(Tape *tape, Position kept) {
    enum { REMEMBERED = 1 << 15 };
    size_t wanted = kept.line - MIN(kept.line, tape->first_origin),
           index = MIN(wanted, tape->origins->len - 1);
    Position origin = g_array_index(tape->origins, Position, index);
    if (index > 2 * REMEMBERED) {
        g_array_remove_range(tape->origins, 0, REMEMBERED);
        tape->first_origin += REMEMBERED;
    }
    return (Position){origin.line + wanted - index,
                      kept.column + (wanted == index ? origin.column : 0)};
}
