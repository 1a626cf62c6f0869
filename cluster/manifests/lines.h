// A file of any size as lines of UTF-8, whether it is plain or gzipped, UTF-8 or UTF-16. Every
// line break comes as LF.
#ifndef CLUSTER_MANIFESTS_LINES_H
#define CLUSTER_MANIFESTS_LINES_H

#include <stdio.h>

#include "lang/yaml/input.h"

typedef struct Lines Lines;

// A line with its line break, or a piece of a very long one. It lasts until the next is read.
typedef struct {
    const char *text; // not terminated
    size_t length;
    Place place;
} Line;

// `name` is for messages. The caller still closes the file.
Lines *lines_open(FILE *file, const char *name);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

// The start of the text: all of a short file.
const char *lines_head(const Lines *lines);

// False at the end, or where the file cannot be read further.
bool lines_next(Lines *lines, Line *line);

// Why it could not be read to its end, or NULL. A gzipped file that is cut short is
// INPUT_ERROR_INVALID, and one that is no text INPUT_ERROR_FOREIGN.
const GError *lines_failure(const Lines *lines);

#endif
