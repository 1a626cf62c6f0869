// The rows that a timeline's panels are made of. Each function draws below what the canvas holds.
#ifndef REPORTS_PLOT_PANEL_H
#define REPORTS_PLOT_PANEL_H

#include "lang/plot_settings.h"
#include "reports/plot/scale.h"
#include "reports/plot/short_names.h"
#include "reports/plot/timeline.h"

// What has been drawn, and so belongs in the legend.
typedef struct {
    bool states[SHOWN_STATES];
    bool labelled[SHOWN_STATES]; // a bar bears its words
    bool violation, stale_period, fault_period, gap;
} Drawn;

typedef struct {
    Canvas *canvas;
    const Timeline *timeline;
    const Timeline *peer; // the other run, whose axes it shares; or this one again
    const PlotSettings *settings;
    const ShortNames *names;
    bool terse; // on a slide, which leaves out what says little
    Scale scale;
    Drawn *drawn;
    const GArray *uprights; // of double, in order: the x of lines that cross the lanes; or NULL
} Panel;

// A thin lane has no room for words.
typedef enum { LANE_FULL, LANE_THIN } LaneSize;
enum { MOST_FULL_LANES = 12 };

// With a row for each track that shows something within the panel's times.
void panel_draw_lane(const Panel *panel, const Lane *lane, LaneSize size);

// The machines of some lanes, stacked by phase, on an axis that fits the peer's lanes too.
void panel_draw_census(const Panel *panel, const GPtrArray *lanes, const GPtrArray *peers,
                       double height);

// Counts of closed and preserved nodes.
void panel_draw_nodes(const Panel *panel);

// A line of text across the page, with its names shortened.
void panel_write(const Panel *panel, const char *text, TextStyle style, guint max_lines);

// Wanted against actual replicas.
void panel_draw_replicas(const Panel *panel);

// Ready and pending pods, if the run had any.
void panel_draw_pods(const Panel *panel);

#endif
