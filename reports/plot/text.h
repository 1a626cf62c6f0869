// Measuring, shortening and wrapping text. Widths are those of Arial, which every system has or
// replaces with a font of the same measures.
#ifndef REPORTS_PLOT_TEXT_H
#define REPORTS_PLOT_TEXT_H

#include <glib.h>

#include "sim/base.h"

typedef struct {
    int size; // in pixels
    bool bold;
} Font;

#define FONT_TITLE ((Font){19, true})
#define FONT_HEADING ((Font){14, true})
#define FONT_BODY ((Font){13, false})
#define FONT_LABEL ((Font){12, false})
#define FONT_STRONG ((Font){12, true})
#define FONT_SMALL ((Font){11, false})

static inline double line_height(Font font) {
    return font.size + 3;
}

double text_width(const char *text, Font font);

// On one line no wider than `width`, ending in an ellipsis if it had to be cut.
char *text_shorten(const char *text, Font font, double width);

// Broken at its newlines and, where it is too wide, between words. The last line takes what is
// left.
GStrv text_wrap(const char *text, Font font, double width, guint max_lines);

#endif
