// Real names, shortened as far as they stay distinct: shoot--dev--app-worker-z1-7fb57-q7xcx is
// drawn as …q7xcx, and so is its node.
#ifndef REPORTS_PLOT_SHORT_NAMES_H
#define REPORTS_PLOT_SHORT_NAMES_H

#include "runner/record.h"

typedef struct ShortNames ShortNames;

// For all of these records' objects. Names of a handy length stay as they are.
ShortNames *short_names_new(const RunRecord *const *records, size_t count);
void short_names_free(ShortNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShortNames, short_names_free)

// The text with each name in it shortened, for the caller to free.
char *short_names_apply(const ShortNames *names, const char *text);

#endif
