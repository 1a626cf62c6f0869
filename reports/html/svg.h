// gnuplot's SVG as a part of a page.
#ifndef REPORTS_HTML_SVG_H
#define REPORTS_HTML_SVG_H

#include <glib.h>

// Leaves out the prologue, the ids that would recur, whatever draws nothing, and what the page's
// style sheet says once for all pictures. Appends nothing for NULL.
void svg_append_figure(GString *out, GBytes *svg);

#endif
