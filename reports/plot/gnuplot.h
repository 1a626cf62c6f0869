// Turns canvases into pictures, by writing a script and running gnuplot on it.
#ifndef REPORTS_PLOT_GNUPLOT_H
#define REPORTS_PLOT_GNUPLOT_H

#include "reports/plot/canvas.h"

typedef enum { FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMATS } PictureFormat;

// By the file's ending; FORMATS if it is none of them.
PictureFormat picture_format_of(const char *path);

// Appends the commands that draw the canvas into `file`, in gnuplot's working directory. They need
// no other file, and gnuplot interprets none of the texts.
void gnuplot_script(GString *script, const Canvas *canvas, PictureFormat format, const char *file);

bool gnuplot_is_installed(GError **error);

GBytes *gnuplot_render(const Canvas *canvas, PictureFormat format, GError **error);

#endif
