// The files that a command line names.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "reports/error.h"

// Adds the path or, for a folder, every .yaml and .yml under it in sorted order, but not hidden
// ones. Fails for a folder without any; a missing file is left for loading to report. Protects
// what it finds from being overwritten.
bool files_find(GPtrArray *paths, const char *path, GError **error);

// The same, and .json as well.
bool files_find_dumps(GPtrArray *paths, const char *path, GError **error);

// Refuses an output whose ending is that of an input, as when `--junit *.yaml` swallows a scenario.
// NULL passes.
bool files_check_ending(const char *option, const char *path, GError **error);

// The answer to --json of a command whose results are files. `paths` ends with NULL.
void files_print_json(const char *const *paths);

#endif
