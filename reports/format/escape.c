#include "reports/format/escape.h"

#include <stdbool.h>
#include <string.h>

static bool is_one_of(gunichar c, const char *characters) {
    return c < 0x80 && strchr(characters, (int)c) != NULL;
}

// Controls, the marks that reorder the text after them, and the two code points that XML forbids.
static bool is_unprintable(gunichar c) {
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

static void append_visibly(GString *out, gunichar c) {
    if (!is_unprintable(c))
        g_string_append_unichar(out, c);
    else if (is_one_of(c, "\n\r\t"))
        g_string_append(out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
    else
        g_string_append_printf(out, "\\u%04x", c);
}

static void append_xml(GString *out, gunichar c) {
    if (is_one_of(c, "<>&"))
        g_string_append(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
    else if (is_one_of(c, "\"'\n\r\t"))
        g_string_append_printf(out, "&#%u;", c);
    else
        append_visibly(out, c);
}

static void append_markdown(GString *out, gunichar c) {
    if (c == '\n') {
        g_string_append(out, "<br>");
    } else if (is_one_of(c, "@#")) {
        // GitHub links a mention or an issue's number even after a backslash.
        g_string_append_printf(out, "\\%c<!-- -->", (char)c);
    } else {
        if (is_one_of(c, "\\`*_[]<>|~&$"))
            g_string_append_c(out, '\\');
        append_visibly(out, c);
    }
}

static void append_json(GString *out, gunichar c) {
    if (is_one_of(c, "\"\\"))
        g_string_append_c(out, '\\');
    if (c == '<')
        g_string_append(out, "\\u003c");
    else
        append_visibly(out, c);
}

static void append_github(GString *out, gunichar c, const char *special) {
    if (is_one_of(c, special))
        g_string_append_printf(out, "%%%02X", c);
    else
        append_visibly(out, c);
}

static void append_character(GString *out, Escape escape, gunichar c) {
    switch (escape) {
    case ESCAPE_TERMINAL:
        append_visibly(out, c);
        break;
    case ESCAPE_TERMINAL_LINES:
        if (c == '\n')
            g_string_append_c(out, '\n');
        else
            append_visibly(out, c);
        break;
    case ESCAPE_XML:
        append_xml(out, c);
        break;
    case ESCAPE_MARKDOWN:
        append_markdown(out, c);
        break;
    case ESCAPE_JSON:
        append_json(out, c);
        break;
    case ESCAPE_GITHUB_MESSAGE:
        append_github(out, c, "%\r\n");
        break;
    case ESCAPE_GITHUB_PROPERTY:
        append_github(out, c, "%\r\n:,");
        break;
    }
}

// GitHub's runner takes a line of any output for a command if it starts with `::` after white
// space, or holds `##[` anywhere.
static bool completes_workflow_command(const GString *out, char c) {
    if (c == '[')
        return out->len >= 2 && strcmp(out->str + out->len - 2, "##") == 0;
    if (c != ':' || out->len == 0 || out->str[out->len - 1] != ':')
        return false;
    const char *at = out->str + out->len - 1;
    while ((at = g_utf8_find_prev_char(out->str, at)) != NULL && *at != '\n')
        if (!g_unichar_isspace(g_utf8_get_char(at)))
            return false;
    return true;
}

void escape_append(GString *out, Escape escape, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(out, *at);
        else if (completes_workflow_command(out, *at))
            g_string_append_printf(
                out, escape == ESCAPE_XML || escape == ESCAPE_MARKDOWN ? "&#%u;" : "\\u%04x",
                (unsigned)*at);
        else
            append_character(out, escape, g_utf8_get_char(at));
    }
}

char *escape_text(Escape escape, const char *text) {
    GString *out = g_string_new(NULL);
    escape_append(out, escape, text);
    return g_string_free(out, FALSE);
}

void escape_fill(GString *out, Escape escape, const char *form, const char *const *texts) {
    for (; *texts != NULL; texts++) {
        const char *hole = strstr(form, "{}");
        g_assert(hole != NULL);
        g_string_append_len(out, form, hole - form);
        escape_append(out, escape, *texts);
        form = hole + 2;
    }
    g_string_append(out, form);
}

void escape_code_block(GString *out, const char *language, const char *text) {
    size_t longest = 2;
    for (const char *at = strchr(text, '`'); at != NULL; at = strchr(at, '`')) {
        size_t length = strspn(at, "`");
        longest = MAX(longest, length);
        at += length;
    }
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s%s\n", fence, language);
    escape_append(out, ESCAPE_TERMINAL_LINES, text);
    g_string_append_printf(out, "%s%s\n", g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}

char *escape_shell_word(const char *text) {
    size_t plain = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=:,+");
    return plain > 0 && text[plain] == '\0' ? g_strdup(text) : g_shell_quote(text);
}
