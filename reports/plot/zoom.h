// The zoomed panel: a lane for each actor, with what it did and believed, over the objects
// concerned.
#ifndef REPORTS_PLOT_ZOOM_H
#define REPORTS_PLOT_ZOOM_H

#include "reports/plot/moments.h"
#include "reports/plot/panel.h"

// What one panel shows.
typedef struct {
    Zoom zoom;
    const char *check; // whose cause it is; NULL for a window
    GArray *moments;
    guint left_out;
    bool with_peer; // whether the other run's lanes stand below, on the same axis
} ZoomPlan;

void zoom_draw(const Panel *overview, const ZoomPlan *plan);

#endif
