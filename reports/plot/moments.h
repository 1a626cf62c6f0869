// The few events that a zoomed panel shows, and who acted in each.
#ifndef REPORTS_PLOT_MOMENTS_H
#define REPORTS_PLOT_MOMENTS_H

#include "lang/plot_settings.h"
#include "reports/explanation.h"
#include "reports/plot/short_names.h"

typedef struct {
    LineType type;
    Time time;
    char *actor;  // whose lane it is in
    char *object; // or ""
    char *text;
    Time from, to; // while a stale read's cache was behind, or a fault lasted; else both are `time`
    Bearing bearing;
    bool decisive; // the action that completed the violation
} Moment;

// An array of Moment in order of time. They are the explanation's lines or, for a window that holds
// too few of those, whatever happened in it. Sets how many more there were than fit. `explanation`
// may be NULL.
GArray *moments_new(const RunRecord *record, const Explanation *explanation, Zoom zoom,
                    guint *left_out);

// Drops the moment that bears least on the violation; of equals, the earliest. Steps and the
// deciding events stay. False if only those are left.
bool moments_drop_one(GArray *moments);

void moments_shorten_names(GArray *moments, const ShortNames *names);

#endif
