// The scenario library, built into the program by embed.sh so that it is there wherever that runs.
#ifndef LANG_LIBRARY_H
#define LANG_LIBRARY_H

#include <stddef.h>

// Goes before a file's path where it must be told from one on the disk.
#define LIBRARY_PREFIX "built-in:"

typedef struct {
    const char *path; // from the root of the source tree
    const unsigned char *text;
    size_t length;
} LibraryFile;

// Both end with a NULL path. The examples, from docs/, are not all text.
extern const LibraryFile library_files[], library_examples[];

// NULL unless the path has the prefix, and the library has such a file.
const char *library_text(const char *path);

#endif
