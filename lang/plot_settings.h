// A scenario's `plot:` key, which says what its timeline should show.
#ifndef LANG_PLOT_SETTINGS_H
#define LANG_PLOT_SETTINGS_H

#include "lang/yaml/reader.h"

typedef enum { ZOOM_ON_CAUSE, ZOOM_ON_WINDOW, ZOOM_NONE } ZoomMode;

typedef struct {
    ZoomMode mode;
    Time from, to; // for ZOOM_ON_WINDOW
} Zoom;

// All zeroes is the default.
typedef struct {
    Zoom zoom;
    const char *const *lanes; // names, which may hold `*`, ending with NULL; or NULL for the usual
} PlotSettings;

extern const Key plot_keys[]; // of PlotSettings

// `auto`, `none` or FROM..TO. Returns NULL, or else what is wrong with the text.
const char *parse_zoom(const char *text, Zoom *zoom);

#endif
