// From a tree to YAML as a person would write it.
#include <string.h>

#include "lang/yaml/document.h"

enum { LINE_WIDTH = 100, INDENT = 2 };

static bool can_be_plain(const char *text, bool in_flow) {
    if (text_is_null(text) || g_str_has_suffix(text, " ") ||
        !(g_ascii_isalnum(*text) || *text == '$' || (*text == '-' && g_ascii_isdigit(text[1]))))
        return false;
    for (; *text != '\0'; text++)
        if (!g_ascii_isalnum(*text) &&
            strchr(in_flow ? " -_./%~$=+" : " -_./%~$=+,;'()", *text) == NULL)
            return false;
    return true;
}

static void append_text(GString *out, const char *text, bool quoted, bool in_flow) {
    if (!quoted && can_be_plain(text, in_flow)) {
        g_string_append(out, text);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(g_string_append_c(out, '\\'), *at);
        else if (character == '\n')
            g_string_append(out, "\\n");
        else if (character == ' ' ||
                 (g_unichar_isprint(character) && !g_unichar_isspace(character)))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, "\\U%08X", character);
    }
    g_string_append_c(out, '"');
}

static void append_flow(GString *out, const Doc *doc, bool in_flow) {
    if (doc->type == DOC_NULL) {
        g_string_append(out, "null");
        return;
    }
    if (doc->type == DOC_TEXT) {
        append_text(out, doc->text, doc->quoted, in_flow);
        return;
    }
    g_string_append_c(out, doc->type == DOC_MAP ? '{' : '[');
    for (guint i = 0; i < doc->count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        if (doc->type == DOC_MAP) {
            append_text(out, doc->items[i]->key, false, true);
            g_string_append(out, ": ");
        }
        append_flow(out, doc->items[i], true);
    }
    g_string_append_c(out, doc->type == DOC_MAP ? '}' : ']');
}

static bool is_list_of_maps(const Doc *doc) {
    return doc->type == DOC_LIST && doc->count > 0 && doc->items[0]->type == DOC_MAP;
}

// Ends the line with the value, if that suits it.
static bool append_inline(GString *out, const Doc *doc, size_t line_start) {
    size_t before = out->len;
    if (is_list_of_maps(doc))
        return false;
    append_flow(g_string_append_c(out, ' '), doc, false);
    if (doc->count > 0 && out->len - line_start > LINE_WIDTH) {
        g_string_truncate(out, before);
        return false;
    }
    g_string_append_c(out, '\n');
    return true;
}

// With `continues`, the first entry goes on the line that a list's dash has begun.
static void append_block(GString *out, const Doc *doc, int indent, bool continues) {
    for (guint i = 0; i < doc->count; i++) {
        const Doc *item = doc->items[i];
        if (indent == 0 && i > 0 && (is_list_of_maps(item) || is_list_of_maps(doc->items[i - 1])))
            g_string_append_c(out, '\n');
        g_string_append_printf(out, "%*s", continues && i == 0 ? 1 : indent, "");
        size_t line_start = out->len - (size_t)indent;
        if (doc->type == DOC_MAP)
            append_text(out, item->key, false, true);
        g_string_append_c(out, doc->type == DOC_MAP ? ':' : '-');
        if (append_inline(out, item, line_start))
            continue;
        if (doc->type == DOC_MAP)
            g_string_append_c(out, '\n');
        append_block(out, item, indent + INDENT, doc->type == DOC_LIST);
    }
}

char *doc_to_yaml(const Doc *doc) {
    GString *out = g_string_new("");
    if (doc->count == 0) {
        append_flow(out, doc, false);
        g_string_append_c(out, '\n');
    } else if (doc->type == DOC_MAP) {
        append_block(out, doc, 0, false);
    } else {
        append_block(out, doc, INDENT, false);
    }
    return g_string_free(out, FALSE);
}

char *doc_to_line(const Doc *doc) {
    GString *out = g_string_new("");
    append_flow(out, doc, true);
    return g_string_free(out, FALSE);
}
