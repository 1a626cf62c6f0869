// A scenario's `plot:` key, which says what its timeline should show. `plot` has an option for
// each.
#ifndef LANG_PLOT_SETTINGS_H
#define LANG_PLOT_SETTINGS_H

#include "lang/yaml/reader.h"

typedef enum { ZOOM_ON_CAUSE, ZOOM_ON_WINDOW, ZOOM_NONE } ZoomMode;

typedef struct {
    ZoomMode mode;
    Time from, to; // for ZOOM_ON_WINDOW
} Zoom;

// In pixels. All zeroes is a page that is as long as it needs to be.
typedef struct {
    int width, height;
} PlotSize;

typedef enum { PANEL_LANES = 1, PANEL_REPLICAS = 2, PANEL_PODS = 4, PANEL_CAUSE = 8 } PanelBit;
typedef unsigned Panels; // a set

typedef enum { GROUP_AS_FITS, GROUP_BY_POOL, GROUP_BY_ZONE } Grouping;

// All zeroes is the default.
typedef struct {
    Zoom zoom;
    const char *const *lanes; // names, which may hold `*`, ending with NULL; or NULL for the usual
    const char *title;
    PlotSize size;
    Panels panels;
    Grouping grouping;

    // Only options set these.
    Time from, to; // of the overview; a `to` of 0 is the run's end
    const char *pool;
} PlotSettings;

extern const Key plot_keys[]; // of PlotSettings

// Each returns NULL, or else what is wrong with the text.
const char *parse_zoom(const char *text, Zoom *zoom);
const char *parse_plot_size(const char *text, PlotSize *size);
const char *parse_panel(const char *text, Panels *panels); // adds one
const char *parse_grouping(const char *text, Grouping *grouping);

#endif
