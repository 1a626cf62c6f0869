#include "reports/plot/callouts.h"

#include <math.h>

enum { PADDING = 4, GAP = 2, MAX_LINES = 5, SHORTEST_POLE = 4 };

// What a placement costs, as pixels of height.
enum { COST_OF_CROSSING = 70, COST_OF_FLIPPING = 8, COST_OF_LINE = 6, COST_OF_CUTTING = 200 };

// The order of placing. Flags that point back to where it started hide no pole that is yet to come,
// so the first two form stairs. The last takes whichever side is lower.
typedef enum { FROM_THE_RIGHT, FROM_THE_LEFT, EITHER_SIDE, DIRECTIONS } Direction;

// Until it is drawn, the poles' feet are at y = 0 and every box is above that.
typedef struct {
    const Callout *callout;
    const Canvas *canvas;
    GStrv lines;
    Box box;
} Flag;

static bool hides_pole(Box box, const Flag *flag, double margin) {
    const double x = flag->callout->x;
    return box.left - margin < x && x < box.right + margin && box.bottom > flag->box.top;
}

static bool has_room(const Flag *flag, const Flag *placed, guint count) {
    const Box box = flag->box;
    const Box room = {box.left - 2 * GAP, box.top, box.right + 2 * GAP, box.bottom};
    for (const Flag *other = placed; other < placed + count; other++) {
        const bool back_to_back = other->callout->x == flag->callout->x;
        if (boxes_overlap(back_to_back ? box : room, other->box))
            return false;
    }
    return box.left >= flag->canvas->plot_left && box.right <= flag->canvas->page_right;
}

static double blemishes_of(const Flag *flag, const Flag *placed, guint count) {
    double cost = flag->box.left < flag->callout->x ? COST_OF_FLIPPING : 0;
    for (const Flag *other = placed; other < placed + count; other++)
        // Of two on one pole, the one placed later goes on top, so that they stay in order.
        if (hides_pole(flag->box, other, 1) || hides_pole(other->box, flag, -1))
            cost += COST_OF_CROSSING;
    if (g_strv_length(flag->lines) == MAX_LINES)
        cost += COST_OF_CUTTING;
    return cost;
}

// Tries both sides of the pole, on the ground and on top of each flag that is already there.
static void place(Flag *flag, const Flag *placed, guint count, Direction direction) {
    const Callout *callout = flag->callout;
    double width = 0, least = INFINITY;
    for (GStrv line = flag->lines; *line != NULL; line++)
        width = MAX(width, text_width(*line, callout->font) + 2 * PADDING);
    const double height = g_strv_length(flag->lines) * line_height(callout->font) + 2;
    for (guint below = 0; below <= count; below++) {
        const double bottom = below < count ? placed[below].box.top - GAP : -SHORTEST_POLE;
        const Box sides[] = {{callout->x, bottom - height, callout->x + width, bottom},
                             {callout->x - width, bottom - height, callout->x, bottom}};
        for (Direction side = FROM_THE_RIGHT; side <= FROM_THE_LEFT; side++) {
            const Flag tried = {callout, flag->canvas, flag->lines, sides[side]};
            const bool against_stairs = direction != EITHER_SIDE && side != direction;
            const double cost = blemishes_of(&tried, placed, count) - bottom +
                                (against_stairs ? 2 * COST_OF_CROSSING : 0);
            if (cost < least && has_room(&tried, placed, count)) {
                least = cost;
                flag->box = sides[side];
            }
        }
    }
}

static void draw_flag(Canvas *canvas, const Flag *flag) {
    const Callout *callout = flag->callout;
    const Box box = {flag->box.left, flag->box.top + canvas->y, flag->box.right,
                     flag->box.bottom + canvas->y};
    const double height = line_height(callout->font);
    canvas_line(canvas, (Point){callout->x, box.bottom}, (Point){callout->x, canvas->y},
                (Pen){callout->colour, 1, false});
    canvas_box(canvas, box, callout->ground, LAYER_FRONT);
    canvas_box(canvas, (Box){callout->x - 1, box.top, callout->x + 1, box.bottom}, callout->colour,
               LAYER_FRONT);
    for (guint i = 0; flag->lines[i] != NULL; i++)
        canvas_text(canvas, (Point){box.left + PADDING, box.top + 1 + (i + 0.5) * height},
                    flag->lines[i], (TextStyle){callout->font, callout->colour, ALIGN_LEFT},
                    INFINITY);
}

static void clear_flag(gpointer flag) {
    g_strfreev(((Flag *)flag)->lines);
}

typedef struct {
    GArray *flags;
    double height, cost;
} Arrangement;

static Arrangement arrange(const Canvas *canvas, const GArray *callouts, double width,
                           Direction direction) {
    Arrangement made = {g_array_new(FALSE, TRUE, sizeof(Flag)), 0, 0};
    g_array_set_clear_func(made.flags, clear_flag);
    Flag *flags = &g_array_index(g_array_set_size(made.flags, callouts->len), Flag, 0);
    for (guint i = 0; i < callouts->len; i++) {
        flags[i].callout = &g_array_index(callouts, Callout,
                                          direction == FROM_THE_LEFT ? i : callouts->len - 1 - i);
        flags[i].canvas = canvas;
        flags[i].lines =
            text_wrap(flags[i].callout->text, flags[i].callout->font, width, MAX_LINES);
        place(&flags[i], flags, i, direction);
        made.height = MAX(made.height, -flags[i].box.top);
        made.cost +=
            blemishes_of(&flags[i], flags, i) + COST_OF_LINE * g_strv_length(flags[i].lines);
    }
    made.cost += made.height;
    return made;
}

void callouts_draw(Canvas *canvas, const GArray *callouts, double width) {
    // Then one side of every pole has room.
    width = MIN(width, (canvas->page_right - canvas->plot_left) / 2 - 2 * PADDING);
    if (callouts->len == 0)
        return;
    Arrangement best = arrange(canvas, callouts, width, FROM_THE_RIGHT);
    // Narrower texts take more lines, but may stand side by side.
    for (int quarters = 4; quarters >= 2; quarters--) {
        for (Direction direction = 0; direction < DIRECTIONS; direction++) {
            const Arrangement tried = arrange(canvas, callouts, width * quarters / 4, direction);
            const bool better = tried.cost < best.cost;
            g_array_unref(better ? best.flags : tried.flags);
            best = better ? tried : best;
        }
    }
    canvas->y += best.height;
    for (guint i = 0; i < best.flags->len; i++)
        draw_flag(canvas, &g_array_index(best.flags, Flag, i));
    g_array_unref(best.flags);
}
