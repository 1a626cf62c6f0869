#include "reports/plot/gnuplot.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#define FONT_FAMILY "Arial"
#define SCRIPT_NAME "script.gp"

enum { PIXELS_PER_INCH = 96, PNG_DENSITY = 2 };

static const char *const endings[FORMATS] = {".svg", ".png", ".pdf"};

PictureFormat picture_format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (PictureFormat format = 0; ending != NULL && format < FORMATS; format++)
        if (g_ascii_strcasecmp(ending, endings[format]) == 0)
            return format;
    return FORMATS;
}

// gnuplot runs what stands in backticks and expands @macros before it reads escapes, so those two
// are given by their codes. Characters that XML forbids become spaces.
static void append_string(GString *script, const char *text) {
    g_string_append_c(script, '"');
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        if (character == '`' || character == '@')
            g_string_append_printf(script, "\\%o", character);
        else if (character == '"' || character == '\\')
            g_string_append_printf(script, "\\%c", (char)character);
        else if (g_unichar_iscntrl(character) || character == 0xfffe || character == 0xffff)
            g_string_append_c(script, ' ');
        else
            g_string_append_unichar(script, character);
    }
    g_string_append_c(script, '"');
}

static void append_number(GString *script, const char *before, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(script, before);
    g_string_append(script, g_ascii_formatd(text, sizeof text, "%g", number));
}

static void append_point(GString *script, const char *before, Point point) {
    append_number(script, before, round(point.x * 10) / 10);
    append_number(script, ", ", round(point.y * 10) / 10);
}

// The scales make a font's size, and a line's width, mean the canvas's pixels in every format.
static void append_terminal(GString *script, PictureFormat format, const Canvas *canvas,
                            double height) {
    const double zoom = canvas->pixels_wide > 0 ? canvas->pixels_wide / canvas->width
                        : format == FORMAT_PNG  ? PNG_DENSITY
                                                : 1;
    static const struct {
        const char *terminal;
        double pixels_a_unit, line, font;
    } scales[FORMATS] = {
        {"svg", 1, 1, 1}, {"pngcairo", 1, 1, 0.75}, {"pdfcairo", PIXELS_PER_INCH, 1.5, 0.5625}};
    g_string_append_printf(script, "set terminal %s", scales[format].terminal);
    append_number(script, " size ", round(canvas->width * zoom) / scales[format].pixels_a_unit);
    append_number(script, ",", round(height * zoom) / scales[format].pixels_a_unit);
    append_number(script, " linewidth ", scales[format].line * zoom);
    append_number(script, " fontscale ", scales[format].font * zoom);
    g_string_append(script, " noenhanced background '#ffffff'\n");
}

static void append_fill(GString *script, const Fill *fill, guint tag) {
    static const char *const layers[] = {"behind", "back", "front"};
    const Point *corners = &g_array_index(fill->corners, Point, 0);
    g_string_append_printf(script, "set object %u polygon", tag);
    for (guint i = 0; i <= fill->corners->len; i++)
        append_point(script, i == 0 ? " from " : " to ", corners[i % fill->corners->len]);
    g_string_append_printf(script, " %s fc rgb '#%06x' fs solid noborder\n", layers[fill->layer],
                           fill->colour);
}

static void append_label(GString *script, const Label *label) {
    static const char *const aligns[] = {"left", "center", "right"};
    const TextStyle style = label->style;
    g_string_append(script, "set label ");
    append_string(script, label->text);
    append_point(script, " at ", label->at);
    g_string_append_printf(script, " %s front font '" FONT_FAMILY "%s,%d' tc rgb '#%06x'\n",
                           aligns[style.align], style.font.bold ? " Bold" : "", style.font.size,
                           style.colour);
}

static bool pens_equal(Pen a, Pen b) {
    return a.colour == b.colour && a.width == b.width && a.dashed == b.dashed;
}

// Strokes in a row with one pen share a data set.
static void append_strokes(GString *script, const GArray *strokes) {
    g_autoptr(GString) data = g_string_new(NULL);
    g_string_append(script, "plot NaN notitle");
    for (guint i = 0; i < strokes->len; i++) {
        const Stroke *stroke = &g_array_index(strokes, Stroke, i);
        for (guint p = 0; p < stroke->points->len; p++)
            append_point(data, "\n", g_array_index(stroke->points, Point, p));
        g_string_append_c(data, '\n');
        if (i + 1 < strokes->len && pens_equal(stroke->pen, stroke[1].pen))
            continue;
        g_string_append_c(data, 'e');
        g_string_append_printf(script, ", \\\n  '-' notitle with lines lc rgb '#%06x' dt %s",
                               stroke->pen.colour, stroke->pen.dashed ? "(8,8)" : "solid");
        append_number(script, " lw ", stroke->pen.width);
    }
    g_string_append_printf(script, "%s\n", data->str);
}

void gnuplot_script(GString *script, const Canvas *canvas, PictureFormat format, const char *file) {
    const double height = canvas_height(canvas);
    // A name that starts with a bar would be a command.
    g_autofree char *output = g_strconcat("./", file, NULL);
    g_string_append(script, "# Drawn by scalerace. Places are in pixels from the top left.\n"
                            "reset\nset encoding utf8\n");
    append_terminal(script, format, canvas, height);
    g_string_append(script, "set output ");
    append_string(script, output);
    g_string_append(script, "\nunset border\nunset tics\nunset key\nset margins 0, 0, 0, 0\n"
                            "set datafile separator comma\n");
    append_number(script, "set xrange [0:", canvas->width);
    append_number(script, "]\nset yrange [", height);
    g_string_append(script, ":0]\n");
    for (guint i = 0; i < canvas->fills->len; i++)
        append_fill(script, &g_array_index(canvas->fills, Fill, i), i + 1);
    for (guint i = 0; i < canvas->labels->len; i++)
        append_label(script, &g_array_index(canvas->labels, Label, i));
    append_strokes(script, canvas->strokes);
    g_string_append(script, "unset output\n");
}

bool gnuplot_is_installed(GError **error) {
    g_autofree char *program = g_find_program_in_path("gnuplot");
    if (program == NULL)
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT,
                            "pictures need gnuplot, which is not on the PATH; install it with "
                            "'apt install gnuplot-nox', 'dnf install gnuplot' or "
                            "'brew install gnuplot'");
    return program != NULL;
}

static bool run_script(const char *folder, const GString *script, GError **error) {
    g_autofree char *path = g_build_filename(folder, SCRIPT_NAME, NULL);
    g_autofree char *complaint = NULL;
    // Without the user's own ~/.gnuplot.
    g_auto(GStrv) arguments = g_strsplit("gnuplot --default-settings " SCRIPT_NAME, " ", 0);
    int status = 0;
    const bool ran =
        g_file_set_contents(path, script->str, (gssize)script->len, error) &&
        g_spawn_sync(folder, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                     NULL, NULL, NULL, &complaint, &status, error);
    g_unlink(path);
    if (ran && status != 0)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "gnuplot failed: %s",
                    g_strstrip(complaint));
    return ran && status == 0;
}

static GBytes *read_picture(const char *path, PictureFormat format, GError **error) {
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &contents, &length, error))
        return NULL;
    GString *picture = g_string_new_len(contents, (gssize)length);
    // gnuplot leaves this in a label as it is, and XML forbids it.
    if (format == FORMAT_SVG)
        g_string_replace(picture, "]]>", "]]&gt;", 0);
    return g_string_free_to_bytes(picture);
}

GBytes *gnuplot_render(const Canvas *canvas, PictureFormat format, GError **error) {
    g_autofree char *folder =
        gnuplot_is_installed(error) ? g_dir_make_tmp("scalerace-XXXXXX", error) : NULL;
    if (folder == NULL)
        return NULL;
    g_autofree char *file = g_strconcat("picture", endings[format], NULL);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autoptr(GString) script = g_string_new(NULL);
    gnuplot_script(script, canvas, format, file);
    GBytes *picture = run_script(folder, script, error) ? read_picture(path, format, error) : NULL;
    g_unlink(path);
    g_rmdir(folder);
    return picture;
}
