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

// In full, and then ever shorter.
GStrv span_wordings(const Span *span);

extern const char *const track_names[TRACKS];

// A machine, its VM and its node.
typedef struct {
    const char *name, *pool, *zone; // the last two may be ""
    bool had_machine;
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
    Time end;
    GPtrArray *lanes;       // in order of appearance
    GHashTable *by_name;    // the lanes, by the names of their objects
    GArray *gauges[GAUGES]; // of Sample
    GArray *marks;          // of Mark, in order of time
} Timeline;

// Of the pools that `pool` names or, with NULL, of all. It may hold `*`, or be a part of a name
// between dashes, so `worker` stands for shoot--dev--app-worker-z1 too.
Timeline *timeline_new(const RunRecord *record, const char *pool);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

// When anything last changed, or the last mark ended.
Time timeline_last_activity(const Timeline *timeline);

// The lanes that match any of the names, which may hold `*`. `names` ends with NULL, or is NULL.
GPtrArray *timeline_lanes_named(const Timeline *timeline, const char *const *names);

// Adds the lane of this object to `lanes`, if it has one that is not among them.
void timeline_pick_lane(const Timeline *timeline, const char *name, GPtrArray *lanes);

// Those that violations name, then those that steps name, then those that failed or were preserved.
GPtrArray *timeline_lanes_that_matter(const Timeline *timeline);

// The row by which it is counted: its machine's or, if it has none, its node's.
static inline const GArray *lane_standing(const Lane *lane) {
    return lane->spans[lane->had_machine ? TRACK_MACHINE : TRACK_NODE];
}

#endif
