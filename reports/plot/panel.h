// The rows that a timeline's panels are made of. Each function draws below what the canvas holds.
#ifndef REPORTS_PLOT_PANEL_H
#define REPORTS_PLOT_PANEL_H

#include "reports/plot/scale.h"
#include "reports/plot/timeline.h"

// What has been drawn, and so belongs in the legend.
typedef struct {
    bool states[SHOWN_STATES];
    bool violation, stale_period, fault_period;
} Drawn;

typedef struct {
    Canvas *canvas;
    const Timeline *timeline;
    Scale scale;
    Drawn *drawn;
    const GArray *uprights; // of double, in order: the x of lines that cross the lanes; or NULL
} Panel;

// A thin lane has no room for words.
typedef enum { LANE_FULL, LANE_THIN } LaneSize;
enum { MOST_FULL_LANES = 12 };

// With a row for each track that shows something within the panel's times.
void panel_draw_lane(const Panel *panel, const Lane *lane, LaneSize size);

// Machines stacked by phase, under the wanted replicas; then counts of closed and preserved nodes.
void panel_draw_census(const Panel *panel);

// Wanted against actual replicas.
void panel_draw_replicas(const Panel *panel);

// Ready and pending pods, if the run had any.
void panel_draw_pods(const Panel *panel);

#endif
