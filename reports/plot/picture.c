#include "reports/plot/picture.h"

#include "reports/output.h"
#include "reports/plot/gnuplot.h"

bool picture_check(const char *path, GError **error) {
    if (picture_format_of(path) == FORMATS)
        return fail_input(error, "%s names no picture format; end it in .svg, .png or .pdf", path);
    return output_check(path, error) && gnuplot_is_installed(error);
}

bool picture_write(const char *path, Canvas *canvas, GError **error) {
    g_autoptr(GBytes) picture = gnuplot_render(canvas, picture_format_of(path), error);
    if (picture == NULL)
        return false;
    gsize length = 0;
    const char *bytes = g_bytes_get_data(picture, &length);
    return output_write(path, bytes, (gssize)length, error);
}

bool picture_write_script(const char *script_path, const char *picture_path, const Canvas *canvas,
                          GError **error) {
    g_autofree char *name = g_filename_display_basename(picture_path);
    g_autoptr(GString) script = g_string_new(NULL);
    gnuplot_script(script, canvas, picture_format_of(picture_path), name);
    return output_write(script_path, script->str, (gssize)script->len, error);
}
