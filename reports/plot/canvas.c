#include "reports/plot/canvas.h"

enum { NARROW_PLOT_LEFT = 156 };

static void clear_fill(gpointer fill) {
    g_array_unref(((Fill *)fill)->corners);
}

static void clear_stroke(gpointer stroke) {
    g_array_unref(((Stroke *)stroke)->points);
}

static void clear_label(gpointer label) {
    g_free(((Label *)label)->text);
}

static GArray *owning_array(guint element_size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

Canvas *canvas_new(void) {
    return canvas_new_of_width(CANVAS_WIDTH);
}

Canvas *canvas_new_of_width(double width) {
    Canvas *canvas = g_new(Canvas, 1);
    *canvas = (Canvas){.width = width,
                       .page_right = width - (CANVAS_WIDTH - PAGE_RIGHT),
                       .plot_left = width < CANVAS_WIDTH ? NARROW_PLOT_LEFT : PLOT_LEFT,
                       .plot_right =
                           width - (width < CANVAS_WIDTH ? PAGE_LEFT : CANVAS_WIDTH - PLOT_RIGHT),
                       .y = 14,
                       .fills = owning_array(sizeof(Fill), clear_fill),
                       .strokes = owning_array(sizeof(Stroke), clear_stroke),
                       .labels = owning_array(sizeof(Label), clear_label)};
    return canvas;
}

void canvas_free(Canvas *canvas) {
    g_array_unref(canvas->fills);
    g_array_unref(canvas->strokes);
    g_array_unref(canvas->labels);
    g_free(canvas);
}

double canvas_height(const Canvas *canvas) {
    return canvas->pixels_wide > 0 ? canvas->width * canvas->pixels_high / canvas->pixels_wide
                                   : (int)canvas->y + BOTTOM_MARGIN;
}

static GArray *copy_points(const Point *points, guint count) {
    return g_array_append_vals(g_array_sized_new(FALSE, FALSE, sizeof(Point), count), points,
                               count);
}

void canvas_polygon(Canvas *canvas, const Point *corners, guint count, Colour colour, Layer layer) {
    Fill fill = {copy_points(corners, count), colour, layer};
    g_array_append_val(canvas->fills, fill);
}

void canvas_box(Canvas *canvas, Box box, Colour colour, Layer layer) {
    const Point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    canvas_polygon(canvas, corners, COUNT_OF(corners), colour, layer);
}

void canvas_diamond(Canvas *canvas, Point centre, double radius, Colour colour) {
    const Point corners[] = {{centre.x - radius, centre.y},
                             {centre.x, centre.y - radius},
                             {centre.x + radius, centre.y},
                             {centre.x, centre.y + radius}};
    canvas_polygon(canvas, corners, COUNT_OF(corners), colour, LAYER_FRONT);
}

void canvas_path(Canvas *canvas, const Point *points, guint count, Pen pen) {
    Stroke stroke = {copy_points(points, count), pen};
    g_array_append_val(canvas->strokes, stroke);
}

void canvas_line(Canvas *canvas, Point from, Point to, Pen pen) {
    canvas_path(canvas, (Point[]){from, to}, 2, pen);
}

double canvas_text(Canvas *canvas, Point at, const char *text, TextStyle style, double width) {
    Label label = {at, text_shorten(text, style.font, width), style};
    g_array_append_val(canvas->labels, label);
    return text_width(label.text, style.font);
}

void canvas_paragraph(Canvas *canvas, const char *text, TextStyle style, guint max_lines) {
    const double width = canvas->page_right - PAGE_LEFT, height = line_height(style.font) + 2;
    g_auto(GStrv) lines = text_wrap(text, style.font, width, max_lines);
    for (GStrv line = lines; *line != NULL; line++) {
        canvas_text(canvas, (Point){PAGE_LEFT, canvas->y + height / 2}, *line, style, width);
        canvas->y += height;
    }
}

void canvas_heading(Canvas *canvas, const char *name, const char *note) {
    const double width = canvas->page_right - PAGE_LEFT;
    Point at = {PAGE_LEFT, canvas->y + 22};
    canvas_box(canvas, (Box){PAGE_LEFT, canvas->y + 6, canvas->page_right, canvas->y + 7},
               COLOUR_INK, LAYER_GROUND);
    const bool both = *name != '\0' && *note != '\0';
    at.x += 10 + canvas_text(canvas, at, *name != '\0' ? name : note,
                             (TextStyle){FONT_HEADING, COLOUR_INK, ALIGN_LEFT},
                             both ? width * 0.6 : width);
    if (both)
        canvas_text(canvas, at, note, (TextStyle){FONT_BODY, COLOUR_MUTED, ALIGN_LEFT},
                    canvas->page_right - at.x);
    canvas->y += 32;
}

bool boxes_overlap(Box a, Box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

Colour ink_on(Colour ground) {
    const Colour brightness = 3 * (ground >> 16) + 6 * (ground >> 8 & 0xff) + (ground & 0xff);
    return brightness > 1250 ? COLOUR_INK : COLOUR_PAPER;
}
