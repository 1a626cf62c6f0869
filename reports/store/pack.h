// A run's record as bytes, for handing it from a forked job to its parent. Not a file format.
#ifndef REPORTS_STORE_PACK_H
#define REPORTS_STORE_PACK_H

#include "reports/store/layout.h"

void pack_record(GByteArray *out, const RunRecord *record);

// Reads one record, and moves `*at` past it.
RunRecord *unpack_record(const guint8 **at);

// Likewise for one row, whose texts then point into the bytes.
void pack_row(GByteArray *out, const Layout *layout, const void *row);
void unpack_row(const guint8 **at, const Layout *layout, void *row);
void unpack_bytes(const guint8 **at, void *to, size_t size);

#endif
