// Times for people. `origin` is a record's: for a real cluster's history, times are those of the
// wall clock, in UTC.
#ifndef REPORTS_FORMAT_CLOCK_H
#define REPORTS_FORMAT_CLOCK_H

#include "model/objects/field.h"

// As a scenario would spell it, but with days: 2d12h.
DurationText time_label(Time time);

// The same or, with an origin, as short as it goes: 14:05, 14:05:10, 14:05:10.250.
DurationText clock_label(Time origin, Time time);

// 1:00.020, 1:00:00.020 or 14:05:10.000, for a column whose lines may be milliseconds apart.
DurationText clock_text(Time origin, Time time);

// 2027-01-31
DurationText date_text(Time origin, Time time);

// A duration from the start or, with an origin, also 14:05, 14:05:10 or 2027-01-31T14:05:10Z. A
// time of day is the first such from an hour before the origin on. No time is less than 0.
bool clock_parse(const char *text, Time origin, Time *time);

#endif
