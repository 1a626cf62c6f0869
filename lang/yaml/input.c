#include "lang/yaml/input.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

GQuark input_error_quark(void) {
    return g_quark_from_static_string("scalerace-input-error");
}

// A message may quote megabytes of input. Its start and its end say what is wrong. Frees `text`.
static char *shorten(char *text) {
    enum { KEPT_BYTES = 400 };
    g_autofree char *whole = text;
    size_t length = strlen(whole);
    if (length <= (size_t)3 * KEPT_BYTES)
        return g_steal_pointer(&whole);
    g_autofree char *ends =
        g_strdup_printf("%.*s ... %s", KEPT_BYTES, whole, whole + length - KEPT_BYTES);
    return g_utf8_make_valid(ends, -1);
}

void input_error(GError **error, InputError code, Place place, const char *format, ...) {
    if (error == NULL || *error != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = shorten(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    if (place.file == NULL)
        g_set_error_literal(error, INPUT_ERROR, (int)code, message);
    else if (place.line == 0)
        g_set_error(error, INPUT_ERROR, (int)code, "%s: %s", place.file, message);
    else if (place.column == 0)
        g_set_error(error, INPUT_ERROR, (int)code, "%s:%d: %s", place.file, place.line, message);
    else
        g_set_error(error, INPUT_ERROR, (int)code, "%s:%d:%d: %s", place.file, place.line,
                    place.column, message);
}

Place place_at(const char *file, const char *text, size_t offset) {
    Place place = {file, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        place.line += text[i] == '\n';
        place.column = text[i] == '\n' ? 1 : place.column + 1;
    }
    return place;
}

// Reads in pieces, since a pipe has no size to ask for.
static GString *read_bytes(Place place, GError **error) {
    g_autoptr(GString) bytes = g_string_new("");
    FILE *file = fopen(place.file, "rb");
    char piece[16384];
    for (size_t length = 0;
         file != NULL && bytes->len <= MAX_FILE_BYTES && !feof(file) && !ferror(file);) {
        length = fread(piece, 1, sizeof piece, file);
        g_string_append_len(bytes, piece, (gssize)length);
    }
    int failure = file == NULL || ferror(file) ? errno : 0;
    if (file != NULL)
        (void)fclose(file);
    if (failure != 0)
        input_error(error, INPUT_ERROR_UNREADABLE, place, "%s", g_strerror(failure));
    else if (bytes->len > MAX_FILE_BYTES)
        input_error(error, INPUT_ERROR_TOO_LARGE, place,
                    "the file is larger than the limit of %d MiB", MAX_FILE_BYTES >> 20);
    else
        return g_steal_pointer(&bytes);
    return NULL;
}

bool path_ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && g_ascii_strcasecmp(dot, ending) == 0;
}

bool names_script_line(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, ".lua:") != NULL;
}

bool input_is_utf16(const char *bytes) {
    return g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
}

// g_convert would need modules that a static program lacks.
bool input_convert_utf16(GString *raw, char mark, GString *text) {
    glong count = (glong)raw->len / 2, used = 0;
    g_autofree gunichar2 *units = g_memdup2(raw->str, raw->len + 1);
    for (glong i = 0; i < count; i++)
        units[i] = mark == '\xFF' ? GUINT16_FROM_LE(units[i]) : GUINT16_FROM_BE(units[i]);
    g_autofree char *converted = g_utf16_to_utf8(units, count, &used, NULL, NULL);
    if (converted == NULL || used + 1 < count) // it stops at a null
        return false;
    g_string_append(text, converted);
    g_string_erase(raw, 0, used * 2);
    return true;
}

char *input_read(const char *path, GError **error) {
    Place place = {.file = g_intern_string(path)};
    g_autoptr(GString) bytes = read_bytes(place, error), converted = g_string_new("");
    if (bytes == NULL)
        return NULL;
    bool is_wide = input_is_utf16(bytes->str);
    const GString *text = is_wide ? converted : bytes;
    const char *end = NULL;
    if (is_wide ? !input_convert_utf16(bytes, bytes->str[0], converted) || bytes->len > 0
                : !g_utf8_validate_len(bytes->str, bytes->len, &end)) {
        input_error(error, INPUT_ERROR_INVALID,
                    is_wide ? place : place_at(place.file, bytes->str, (size_t)(end - bytes->str)),
                    "this is not text in UTF-8, nor in UTF-16 with a byte order mark; save the "
                    "file as UTF-8");
        return NULL;
    }
    return g_strdup(g_str_has_prefix(text->str, "\xEF\xBB\xBF") ? text->str + 3 : text->str);
}
