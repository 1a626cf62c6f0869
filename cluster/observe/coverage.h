// When a capture begins and ends, and what it does not show in between.
#ifndef CLUSTER_OBSERVE_COVERAGE_H
#define CLUSTER_OBSERVE_COVERAGE_H

#include "cluster/observe/capture.h"
#include "model/checks/evidence.h"

typedef struct {
    Period period;
    Evidence lost;
} Gap;

typedef struct {
    Period span;           // 0 if nothing changes in the capture, and nothing watched it
    WallTime silent_until; // after its last line, it may have gone on until then
    Evidence lacking;      // throughout
    Evidence partial;      // of kinds whose objects show only once somebody writes to them
    GArray *gaps;          // of Gap, by their start; they may overlap
    bool is_watched[API_KIND_COUNT];
} CaptureCoverage;

// Of a capture whose entries are in order.
CaptureCoverage coverage_of(const Capture *capture);
// Completes `partial`, for a history that starts at this time.
void coverage_start_at(CaptureCoverage *coverage, const Capture *capture, WallTime start);

void coverage_clear(CaptureCoverage *coverage);

// A log's time as a true one.
static inline WallTime coverage_log_time(const CaptureCoverage *coverage, const Capture *capture,
                                         LogTime time) {
    return logs_wall_time(&capture->logs, time, coverage->span.from, coverage->span.to);
}

#endif
