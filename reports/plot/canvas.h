// A picture as a list of shapes and texts, in pixels from the top left corner.
//
// Layout fills a canvas from the top down, and gnuplot.h or html/svg.h prints it without deciding
// anything. So tests can look for overlapping text without rendering.
#ifndef REPORTS_PLOT_CANVAS_H
#define REPORTS_PLOT_CANVAS_H

#include "reports/plot/text.h"

// The measures of the usual page.
enum {
    CANVAS_WIDTH = 1100,
    BOTTOM_MARGIN = 12,
    PAGE_LEFT = 20,
    PAGE_RIGHT = CANVAS_WIDTH - 20,
    PLOT_LEFT = 200, // between the page's edge and this one stand the names of rows
    PLOT_RIGHT = PAGE_RIGHT - 20,
};

typedef uint32_t Colour; // 0xRRGGBB

// Hues here and in the table of states start from Okabe and Ito's palette and Paul Tol's, which are
// made for colour-blind readers.
enum {
    COLOUR_PAPER = 0xffffff,
    COLOUR_INK = 0x1a1a1a,
    COLOUR_MUTED = 0x5f6368,
    COLOUR_RULE = 0xb8bcc2,
    COLOUR_GRID = 0xe9ebee,
    COLOUR_GOOD = 0x0072b2,
    COLOUR_VIOLATION = 0xc43c00,
    COLOUR_VIOLATION_TINT = 0xfde7dc,
    COLOUR_FAULT = 0x7b3294,
    COLOUR_FAULT_TINT = 0xe9dcf0,
    COLOUR_FAULT_PERIOD = 0xb48cc6,
    COLOUR_ACTION_TINT = 0xe3f0fa,
    COLOUR_STALE = 0xe6c200,
    COLOUR_STALE_TINT = 0xfff3b0,
};

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, right, bottom;
} Box;

// Lines lie between the bars and the front, and texts above everything.
typedef enum { LAYER_GROUND, LAYER_BARS, LAYER_FRONT } Layer;

typedef struct {
    GArray *corners; // of Point
    Colour colour;
    Layer layer;
} Fill;

typedef struct {
    Colour colour;
    double width;
    bool dashed;
} Pen;

typedef struct {
    GArray *points; // of Point
    Pen pen;
} Stroke;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    Font font;
    Colour colour;
    Align align;
} TextStyle;

typedef struct {
    Point at; // its middle in height
    char *text;
    TextStyle style;
} Label;

typedef struct {
    double width, page_right, plot_left, plot_right;
    int pixels_wide, pixels_high; // the size to which it is scaled, or 0 to leave it as it is
    double y;                     // how far down it is filled
    GArray *fills;                // of Fill
    GArray *strokes;              // of Stroke
    GArray *labels;               // of Label
} Canvas;

Canvas *canvas_new(void);
Canvas *canvas_new_of_width(double width); // a narrower one has less room for names
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

// With a margin below what it holds, or in the proportions of the size to which it is scaled.
double canvas_height(const Canvas *canvas);

void canvas_polygon(Canvas *canvas, const Point *corners, guint count, Colour colour, Layer layer);
void canvas_box(Canvas *canvas, Box box, Colour colour, Layer layer);
void canvas_diamond(Canvas *canvas, Point centre, double radius, Colour colour);
void canvas_path(Canvas *canvas, const Point *points, guint count, Pen pen);
void canvas_line(Canvas *canvas, Point from, Point to, Pen pen);

// One line, shortened to `width`. Returns the width that it took.
double canvas_text(Canvas *canvas, Point at, const char *text, TextStyle style, double width);

// Across the page, below what is there.
void canvas_paragraph(Canvas *canvas, const char *text, TextStyle style, guint max_lines);

// A rule, and below it a panel's name followed by a quieter note. Without a name, the note is one.
void canvas_heading(Canvas *canvas, const char *name, const char *note);

bool boxes_overlap(Box a, Box b);

// Black or white, whichever reads better on it.
Colour ink_on(Colour ground);

#endif
