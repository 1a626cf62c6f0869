#include "reports/format/listing.h"

#include <string.h>

enum { TEXT_WIDTH = 80, INDENT = 4 };

Listing *listing_new(const char *const *headings) {
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){headings, g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    return listing;
}

void listing_free(Listing *listing) {
    g_ptr_array_unref(listing->rows);
    g_free(listing);
}

void listing_add(Listing *listing, const char *const *cells) {
    g_assert(g_strv_length((char **)cells) == g_strv_length((char **)listing->headings));
    g_ptr_array_add(listing->rows, g_strdupv((char **)cells));
}

static void append_wrapped(GString *out, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t column = TEXT_WIDTH;
    for (char **word = words; *word != NULL; word++) {
        if (column + 1 + strlen(*word) > TEXT_WIDTH) {
            g_string_append_printf(out, "\n%*s", INDENT - 1, "");
            column = INDENT - 1;
        }
        g_string_append_printf(out, " %s", *word);
        column += 1 + strlen(*word);
    }
}

void listing_append_text(GString *out, const Listing *listing, const Palette *palette) {
    for (guint i = 0; i < listing->rows->len; i++) {
        char **cells = listing->rows->pdata[i];
        g_autoptr(GString) facts = g_string_new(NULL);
        guint last = g_strv_length(cells) - 1;
        for (guint j = 1; j < last; j++)
            if (*cells[j] != '\0')
                g_string_append_printf(facts, "%s%s: %s", facts->len > 0 ? "; " : "",
                                       listing->headings[j], cells[j]);
        g_string_append_printf(out, "%s%s%s", palette->bold, cells[0], palette->reset);
        append_wrapped(out, cells[last]);
        g_string_append(out, palette->faint);
        append_wrapped(out, facts->str);
        g_string_append_printf(out, "%s\n", palette->reset);
    }
}

// The cells are the program's own, and may use Markdown.
static void append_cell(GString *out, const char *text, bool is_name) {
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "|", "\\|", 0);
    const char *page = g_str_has_prefix(text, "https://") ? strrchr(text, '/') + 1 : NULL;
    if (is_name)
        g_string_append_printf(out, " `%s` |", cell->str);
    else if (page != NULL)
        g_string_append_printf(out, " [%s%s](%s) |", g_ascii_isdigit(*page) ? "#" : "", page, text);
    else
        g_string_append_printf(out, " %s |", cell->str);
}

void listing_append_markdown(GString *out, const Listing *listing) {
    for (const char *const *heading = listing->headings; *heading != NULL; heading++)
        g_string_append_printf(out, "| %c%s ", g_ascii_toupper(**heading), *heading + 1);
    g_string_append(out, "|\n");
    for (const char *const *heading = listing->headings; *heading != NULL; heading++)
        g_string_append(out, "|---");
    g_string_append(out, "|\n");
    for (guint i = 0; i < listing->rows->len; i++) {
        char **cells = listing->rows->pdata[i];
        g_string_append_c(out, '|');
        for (guint j = 0; cells[j] != NULL; j++)
            append_cell(out, cells[j], j == 0);
        g_string_append_c(out, '\n');
    }
}

void listing_write_json(Json *json, const char *key, const Listing *listing) {
    json_open_array(json, key);
    for (guint i = 0; i < listing->rows->len; i++) {
        char **cells = listing->rows->pdata[i];
        json_open_object(json, NULL);
        for (guint j = 0; cells[j] != NULL; j++)
            json_string(json, listing->headings[j], cells[j]);
        json_close_object(json);
    }
    json_close_array(json);
}
