// Cuts unwanted fields out of a dump before libyaml sees them, since it would spend three quarters
// of an import on them.
//
// The prefilter knows the two forms that programs write: JSON, and YAML in block style. At anything
// else it turns off and lets the rest through. So it does with YAML that fits in one window:
// people write such files by hand, and libyaml should find their mistakes. What is kept of an
// object never depends on the prefilter, since the parser applies the allow-list as well.
#ifndef CLUSTER_MANIFESTS_PREFILTER_H
#define CLUSTER_MANIFESTS_PREFILTER_H

#include "cluster/manifests/tape.h"
#include "cluster/manifests/wanted.h"

enum { MAX_DUMP_NESTING = 100 };

typedef enum { PREFILTER_OFF, PREFILTER_JSON, PREFILTER_BLOCK } PrefilterMode;

typedef struct {
    const Wanted *wanted;
    size_t indent; // in block style, of the key
    bool is_map;   // in JSON
} PrefilterLevel;

typedef struct {
    Tape tape;
    size_t delivered; // of the tape's kept text
    PrefilterMode mode;
    PrefilterLevel levels[MAX_DUMP_NESTING]; // what the position is inside
    size_t depth;
    const Wanted *of_value; // in JSON; NULL where a key must come
    bool in_string;         // in JSON, one that is kept
    bool in_line;           // in block style, one that is kept
    bool keeps_deeper;      // in block style: whatever is indented beyond `kept_indent`
    size_t kept_indent;
} Prefilter;

void prefilter_open(Prefilter *filter, FILE *file);
void prefilter_close(Prefilter *filter);

// Returns how many bytes it gave, which is 0 at the end.
size_t prefilter_read(Prefilter *filter, unsigned char *bytes, size_t size);

#endif
