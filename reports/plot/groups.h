// An overview's lanes, by pool or zone. Where they are too many, each group collapses into counts,
// and only the machines that matter keep a lane.
#ifndef REPORTS_PLOT_GROUPS_H
#define REPORTS_PLOT_GROUPS_H

#include "reports/plot/panel.h"

// `parted` is the object in which two runs diverge, or NULL.
void groups_draw(const Panel *panel, const char *parted);

#endif
