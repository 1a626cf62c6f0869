// The steps, faults, gaps and violations that a timeline marks.
#ifndef REPORTS_PLOT_MARKS_H
#define REPORTS_PLOT_MARKS_H

#include "runner/record.h"

typedef enum { MARK_STEP, MARK_FAULT, MARK_GAP, MARK_VIOLATION, MARK_TYPES } MarkType;

typedef struct {
    Time time;
    Duration lasts;
    MarkType type;
    const char *group; // marks of one group can share a label
    char *text;
    const char *object, *other; // or ""
} Mark;

// Of Mark, in order of time. It borrows from the record.
GArray *marks_new(const RunRecord *record);

#endif
