// Searches and their findings in the results database.
#ifndef REPORTS_STORE_SEARCHES_H
#define REPORTS_STORE_SEARCHES_H

#include "analysis/search/results.h"
#include "reports/store/store.h"

// With its findings and their runs, in one transaction. Sets search->id to its `seq`.
bool results_save_search(Results *results, SearchRecord *search, GError **error);

// Of SearchRecord, which the array owns. The findings' runs are loaded as by results_load.
GPtrArray *results_load_searches(Results *results, int64_t invocation_id, Keep keep,
                                 GError **error);

extern const Layout search_layout, finding_layout;

#endif
