// gnuplot's SVG as a part of a page.
#ifndef REPORTS_HTML_SVG_H
#define REPORTS_HTML_SVG_H

#include <glib.h>

// Leaves out the prologue, the ids that would recur and whatever draws nothing,
// so the page's style sheet must set the font.
void svg_append_inline(GString *out, GBytes *svg);

#endif
