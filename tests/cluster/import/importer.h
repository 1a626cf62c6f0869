// Imports from strings.
#ifndef TESTS_CLUSTER_IMPORT_IMPORTER_H
#define TESTS_CLUSTER_IMPORT_IMPORTER_H

#include "cluster/import/import.h"
#include "tests/test.h"

// The scenario's text, or else "error: " and the message. The dump is called `dump` there. Lasts
// until the next call.
const char *imported(const char *dump);

// Files of tests/cluster/import/data, by their names without the ending, as documents of one
// stream. The caller frees it.
char *fixtures(const char *names);

// What a scenario has at a path of doc_at_path's, on one line. Lasts until the next call.
const char *scenario_value(const char *scenario, const char *path);

#define CHECK_LACKS(text, part) CU_ASSERT_PTR_NULL(strstr((text), (part)))

#endif
