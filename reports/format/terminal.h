// Text for terminals: colour, and indented lines. Every text is escaped on its way in.
#ifndef REPORTS_FORMAT_TERMINAL_H
#define REPORTS_FORMAT_TERMINAL_H

#include <glib.h>
#include <stdio.h>

// Escape sequences; all are empty where there is to be no colour.
typedef struct {
    const char *good, *bad, *warning, *faint, *bold, *reset;
} Palette;

extern const Palette no_colour;

// Colour only on a terminal that can show it, and not under NO_COLOR.
const Palette *palette_for(FILE *stream);

// In one of the palette's colours.
void terminal_append_coloured(GString *out, const Palette *palette, const char *colour,
                              const char *text);

// Indented lines, the first after a label. Appends nothing for an empty text.
void terminal_append_field(GString *out, const char *label, const char *lines);

// Indents the lines, and leaves out empty ones.
void terminal_append_block(GString *out, const char *indent, const char *lines);

#endif
