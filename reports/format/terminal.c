#include "config.h"

#include "reports/format/terminal.h"

#include <stdbool.h>
#include <unistd.h>

#include "reports/format/escape.h"

const Palette no_colour = {"", "", "", "", "", ""};

const Palette *palette_for(FILE *stream) {
    static const Palette ansi = {"\033[32m", "\033[1;31m", "\033[33m",
                                 "\033[2m",  "\033[1m",    "\033[0m"};
    const char *refusal = g_getenv("NO_COLOR");
    bool refused =
        (refusal != NULL && *refusal != '\0') || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    return !refused && isatty(fileno(stream)) ? &ansi : &no_colour;
}

void terminal_append_coloured(GString *out, const Palette *palette, const char *colour,
                              const char *text) {
    g_string_append(out, colour);
    escape_append(out, ESCAPE_TERMINAL, text);
    g_string_append(out, palette->reset);
}

void terminal_append_field(GString *out, const char *label, const char *lines) {
    g_auto(GStrv) parts = g_strsplit(lines, "\n", -1);
    for (char **part = parts; *part != NULL; part++) {
        g_string_append_printf(out, "    %-8s ", part == parts ? label : "");
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}\n", *part);
    }
}

void terminal_append_block(GString *out, const char *indent, const char *lines) {
    g_auto(GStrv) parts = g_strsplit(lines, "\n", -1);
    for (char **part = parts; *part != NULL; part++)
        if (**part != '\0')
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}\n", indent, *part);
}
