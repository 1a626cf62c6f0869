// A run's record, rearranged for drawing: spans for each machine and its node, counts over time,
// and marks. It knows no pixels, and borrows the record's strings.
#ifndef REPORTS_PLOT_TIMELINE_H
#define REPORTS_PLOT_TIMELINE_H

#include "reports/plot/canvas.h"
#include "reports/plot/marks.h"

// The rows of a lane. Each is in at most one state at a time.
typedef enum {
    TRACK_MACHINE,
    TRACK_MARK,
    TRACK_PRESERVE,
    TRACK_NODE,
    TRACK_CORDON,
    TRACK_TAINT,
    TRACK_DRAIN,
    TRACKS
} Track;

typedef enum {
#define STATE(id, track, words, colour) SHOWS_##id,
#include "reports/plot/states.def"
#undef STATE
    SHOWN_STATES,
    SHOWS_NOTHING = SHOWN_STATES
} ShownState;

typedef struct {
    Track track;
    const char *words;
    Colour colour;
} ShownStateInfo;

extern const ShownStateInfo shown_states[SHOWN_STATES];

typedef struct {
    Time from, to;
    ShownState state;
    const char *detail; // the node's pods, who cordoned, the taints, the annotation; or ""
} Span;

// A machine, its VM and its node, which share a name.
typedef struct {
    const char *name;
    GArray *spans[TRACKS]; // of Span, in order of time
} Lane;

// A count from this time until the next sample's. Before the first it is 0.
typedef struct {
    Time time;
    int64_t value;
} Sample;

// Summed over all pools or workloads.
typedef enum {
    GAUGE_WANTED,
    GAUGE_EXISTING,
    GAUGE_RUNNING, // machines, and Ready nodes that have none
    GAUGE_PODS_READY,
    GAUGE_PODS_PENDING,
    GAUGE_CORDONED,
    GAUGE_DRAINING,
    GAUGE_PRESERVED,
    GAUGES
} Gauge;

typedef struct {
    const RunRecord *record;
    GPtrArray *lanes;             // in order of name
    GArray *gauges[GAUGES];       // of Sample
    GArray *census[SHOWN_STATES]; // of Sample: machines by phase, and nodes that have none
    GArray *marks;                // of Mark, in order of time
} Timeline;

Timeline *timeline_new(const RunRecord *record);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

// When anything last changed, or the last mark ended.
Time timeline_last_activity(const Timeline *timeline);

// The lanes that match any of the names, which may hold `*`. `names` ends with NULL, or is NULL.
GPtrArray *timeline_lanes_named(const Timeline *timeline, const char *const *names);

// Adds the lane of this name to `lanes`, if there is one and it is not among them.
void timeline_pick_lane(const Timeline *timeline, const char *name, GPtrArray *lanes);

#endif
