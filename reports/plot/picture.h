// A canvas as a file, in the format that the file's ending names.
#ifndef REPORTS_PLOT_PICTURE_H
#define REPORTS_PLOT_PICTURE_H

#include "reports/plot/canvas.h"

// Fails for an unknown ending, a file that cannot be written, and without gnuplot. For failing
// before long work.
bool picture_check(const char *path, GError **error);

bool picture_write(const char *path, Canvas *canvas, GError **error);

// Writes a gnuplot script that draws the picture again, by its name, in the working directory.
bool picture_write_script(const char *script_path, const char *picture_path, const Canvas *canvas,
                          GError **error);

#endif
