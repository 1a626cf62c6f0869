// A canvas as a part of a page.
#ifndef REPORTS_HTML_SVG_H
#define REPORTS_HTML_SVG_H

#include "reports/plot/canvas.h"

// `label` says what it shows, to those who cannot see it.
void svg_append_figure(GString *out, const Canvas *canvas, const char *label);

#endif
