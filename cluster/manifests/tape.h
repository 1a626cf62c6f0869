// A stream from which parts are cut, and which remembers where in the file each line that is left
// came from. It holds a window of the file, never the whole.
#ifndef CLUSTER_MANIFESTS_TAPE_H
#define CLUSTER_MANIFESTS_TAPE_H

#include <stdio.h>

#include "lang/yaml/document.h"

enum { TAPE_WINDOW = 1 << 20, TAPE_LOOKAHEAD = 4096 };

typedef struct {
    size_t line, column; // from 0
} Position;

typedef struct {
    FILE *file;
    int failure; // errno of a read
    char *window;
    const char *at, *end; // what is neither kept nor cut yet; a NUL follows it
    Position position;    // of `at`
    GString *kept;        // the reader takes from it
    bool line_is_empty;   // the last kept one
    GArray *origins;      // a Position for each kept line from `first_origin` on
    size_t first_origin;
} Tape;

void tape_open(Tape *tape, FILE *file);
void tape_close(Tape *tape);

// Brings TAPE_LOOKAHEAD bytes into view, or all that are left. False at the end.
bool tape_look(Tape *tape);

// Both move on by bytes that are in view.
void tape_keep(Tape *tape, size_t length);
void tape_cut(Tape *tape, size_t length);

// Keeps what is in view. From here on nothing may be cut.
void tape_keep_rest(Tape *tape);

// What is kept next starts a line. Needed after a cut.
void tape_splice(Tape *tape);

// Adds a line that the file lacks.
void tape_insert(Tape *tape, const char *line);

// Where in the file a position of the kept text is. Lines well before it are forgotten.
Position tape_origin(Tape *tape, Position kept);

#endif
