// Finding the scenario files that a command line names.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "reports/error.h"

// Adds the path or, for a folder, every .yaml and .yml under it in sorted order, but not hidden
// ones. Fails for a folder without any; a missing file is left for loading to report. Protects
// what it finds from being overwritten.
bool files_find(GPtrArray *paths, const char *path, GError **error);

// The same, and .json as well.
bool files_find_dumps(GPtrArray *paths, const char *path, GError **error);

bool files_is_yaml(const char *name); // by its ending

#endif
