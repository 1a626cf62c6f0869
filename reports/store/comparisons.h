// Comparisons in the results database, and on their way from a forked job.
#ifndef REPORTS_STORE_COMPARISONS_H
#define REPORTS_STORE_COMPARISONS_H

#include "analysis/compare/comparison.h"
#include "reports/store/store.h"

// With its two runs, in one transaction. Sets comparison->id to its `seq`.
bool results_save_comparison(Results *results, ComparisonRecord *comparison, GError **error);

// Of ComparisonRecord, which the array owns.
GPtrArray *results_load_comparisons(Results *results, int64_t invocation_id, GError **error);

// Like pack_record and unpack_record.
void pack_comparison(GByteArray *out, const ComparisonRecord *comparison);
ComparisonRecord *unpack_comparison(const guint8 **at);

extern const Layout comparison_layout, compared_cause_layout, measure_layout;

#endif
