// The scenario library, built into the program by embed.sh so that `init` works wherever it runs.
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

typedef struct {
    const char *path; // from the root of the source tree
    const unsigned char *text;
} LibraryFile;

extern const LibraryFile library_files[]; // ends with a NULL path

#endif
