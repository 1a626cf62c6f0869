// Colour for terminals.
#ifndef REPORTS_FORMAT_TERMINAL_H
#define REPORTS_FORMAT_TERMINAL_H

#include <stdio.h>

// Escape sequences; all are empty where there is to be no colour.
typedef struct {
    const char *good, *bad, *warning, *faint, *bold, *reset;
} Palette;

extern const Palette no_colour;

// Colour only on a terminal that can show it, and not under NO_COLOR.
const Palette *palette_for(FILE *stream);

#endif
