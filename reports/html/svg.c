#include "reports/html/svg.h"

#include "reports/format/escape.h"

static void append_points(GString *out, const char *element, const GArray *points) {
    g_string_append_printf(out, "<%s points='", element);
    for (guint i = 0; i < points->len; i++) {
        const Point point = g_array_index(points, Point, i);
        g_string_append_printf(out, "%s%.5g,%.5g", i > 0 ? " " : "", (int)(point.x * 2) / 2.0,
                               (int)(point.y * 2) / 2.0);
    }
}

static void append_fills(GString *out, const Canvas *canvas, Layer layer) {
    for (guint i = 0; i < canvas->fills->len; i++) {
        const Fill *fill = &g_array_index(canvas->fills, Fill, i);
        if (fill->layer != layer)
            continue;
        append_points(out, "polygon", fill->corners);
        g_string_append_printf(out, "' fill='#%06x'/>", fill->colour);
    }
}

static void append_label(GString *out, const Label *label) {
    static const char *const anchors[] = {"", " text-anchor='middle'", " text-anchor='end'"};
    const TextStyle style = label->style;
    g_string_append_printf(out, "<text x='%.0f' y='%.1f' font-size='%d' fill='#%06x'%s%s>",
                           label->at.x, label->at.y + style.font.size * 0.35, style.font.size,
                           style.colour, anchors[style.align],
                           style.font.bold ? " font-weight='bold'" : "");
    ESCAPE_FILL(out, ESCAPE_XML, "{}</text>", label->text);
}

void svg_append_figure(GString *out, const Canvas *canvas, const char *label) {
    ESCAPE_FILL(out, ESCAPE_XML, "<figure class=scroll><svg role=img aria-label='{}'", label);
    g_string_append_printf(out, " viewBox='0 0 %.0f %.0f'>", canvas->width, canvas_height(canvas));
    append_fills(out, canvas, LAYER_GROUND);
    append_fills(out, canvas, LAYER_BARS);
    for (guint i = 0; i < canvas->strokes->len; i++) {
        const Stroke *stroke = &g_array_index(canvas->strokes, Stroke, i);
        append_points(out, "polyline", stroke->points);
        g_string_append_printf(out, "' stroke='#%06x' stroke-width='%g'%s/>", stroke->pen.colour,
                               stroke->pen.width,
                               stroke->pen.dashed ? " stroke-dasharray='4'" : "");
    }
    append_fills(out, canvas, LAYER_FRONT);
    for (guint i = 0; i < canvas->labels->len; i++)
        append_label(out, &g_array_index(canvas->labels, Label, i));
    g_string_append(out, "</svg></figure>\n");
}
