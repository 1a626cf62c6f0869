#include "reports/plot/text.h"

#include <string.h>

#define ELLIPSIS "…"

// In hundredths of the font's size, from the space to the tilde.
static const uint8_t ascii_widths[] = {
    28, 28, 35, 56, 56, 89, 67, 19, 33,  33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67,  67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
    56, 22, 22, 50, 22, 83, 56, 56, 56,  56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58};

// Beyond ASCII, and in bold, it errs on the wide side.
static double character_width(gunichar character, Font font) {
    int hundredths = 105;
    if (character <= '~')
        hundredths = ascii_widths[MAX(character, ' ') - ' '];
    else if (g_unichar_iszerowidth(character))
        hundredths = 0;
    else if (g_unichar_islower(character))
        hundredths = 68;
    return (hundredths + (font.bold ? 6 : 1)) * font.size / 100.0;
}

double text_width(const char *text, Font font) {
    double width = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text))
        width += character_width(g_utf8_get_char(text), font);
    return width;
}

// The end of the longest beginning that fits.
static const char *fitting_end(const char *text, Font font, double width) {
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        width -= character_width(g_utf8_get_char(text), font);
        if (width < -1e-6)
            break;
    }
    return text;
}

char *text_shorten(const char *text, Font font, double width) {
    if (*fitting_end(text, font, width) == '\0')
        return g_strdup(text);
    const char *end = fitting_end(text, font, width - text_width(ELLIPSIS, font));
    return g_strdup_printf("%.*s" ELLIPSIS, (int)(end - text), text);
}

static const char *line_end(const char *text, Font font, double width) {
    const char *end = fitting_end(text, font, width);
    const char *newline = text + strcspn(text, "\n");
    if (newline <= end)
        return newline;
    for (const char *space = end; space > text; space--)
        if (*space == ' ')
            return space;
    return end > text ? end : g_utf8_next_char(text);
}

GStrv text_wrap(const char *text, Font font, double width, guint max_lines) {
    GPtrArray *lines = g_ptr_array_new();
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    for (text = trimmed; *text != '\0';) {
        if (lines->len + 1 == max_lines) {
            g_ptr_array_add(lines, text_shorten(text, font, width));
            break;
        }
        const char *end = line_end(text, font, width);
        g_ptr_array_add(lines, g_strndup(text, (gsize)(end - text)));
        text = *end == ' ' || *end == '\n' ? end + 1 : end;
    }
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}
