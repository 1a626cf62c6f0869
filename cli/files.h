// The files that a command line names.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdio.h>

#include "reports/error.h"

// Adds the path or, for a folder, every .yaml and .yml under it in sorted order, but not hidden
// ones. Fails for a folder without any; a missing file is left for loading to report. Protects
// what it finds from being overwritten.
bool files_find(GPtrArray *paths, const char *path, GError **error);

// The same, and .lua as well.
bool files_find_with_scripts(GPtrArray *paths, const char *path, GError **error);

// Which of a folder's files are meant. Dumps are .json as well, and may be gzipped.
typedef enum {
    FILES_OF_SCENARIOS,
    FILES_OF_SCENARIOS_AND_SCRIPTS,
    FILES_OF_DUMPS,
    FILES_OF_ANY_NAME
} FileSort;

// Embedded in its owner.
typedef struct FileReader {
    bool (*read)(struct FileReader *reader, FILE *file, const char *name, GError **error);
    // Told of each file in a folder for which `read` gives INPUT_ERROR_FOREIGN.
    void (*pass_over)(struct FileReader *reader, const GError *why);
} FileReader;

// Finds and reads them all. "-" is standard input. `paths` ends with NULL.
bool files_read(FileReader *reader, char *const *paths, FileSort sort, GError **error);

// Refuses an output whose ending is that of an input, as when `--junit *.yaml` swallows a scenario.
// NULL passes.
bool files_check_ending(const char *option, const char *path, GError **error);

// The answer to --json of a command whose results are files. `paths` ends with NULL.
void files_print_json(const char *const *paths);

#endif
