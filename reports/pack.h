// A run's record as bytes, for handing it from a forked job to its parent. Not a file format.
#ifndef REPORTS_PACK_H
#define REPORTS_PACK_H

#include "scenarios/lang/record.h"

void pack_record(GByteArray *out, const RunRecord *record);

// Reads one record, and moves `*at` past it.
RunRecord *unpack_record(const guint8 **at);

#endif
