// Cuts unwanted fields out of a dump before libyaml sees them, since it would spend three quarters
// of an import on them.
//
// The sieve knows the two forms that programs write: JSON, and YAML in block style. At anything
// else it steps aside and lets the rest through. So it does with YAML that fits in one window:
// people write such files by hand, and libyaml should find their mistakes. What is kept of an
// object never depends on the sieve, since the parser applies the allow-list as well.
#ifndef SCENARIOS_IMPORT_SIEVE_H
#define SCENARIOS_IMPORT_SIEVE_H

#include "scenarios/import/tape.h"
#include "scenarios/import/wanted.h"

enum { MAX_DUMP_NESTING = 100 };

typedef enum { SIEVE_ASIDE, SIEVE_JSON, SIEVE_BLOCK } SieveMode;

typedef struct {
    const Wanted *wanted;
    size_t indent; // in block style, of the key
    bool is_map;   // in JSON
} SieveLevel;

typedef struct {
    Tape tape;
    size_t delivered; // of the tape's kept text
    SieveMode mode;
    SieveLevel levels[MAX_DUMP_NESTING]; // what the position is inside
    size_t depth;
    const Wanted *of_value; // in JSON; NULL where a key must come
    bool in_string;         // in JSON, one that is kept
    bool in_line;           // in block style, one that is kept
    bool keeps_deeper;      // in block style: whatever is indented beyond `kept_indent`
    size_t kept_indent;
} Sieve;

void sieve_open(Sieve *sieve, FILE *file);
void sieve_close(Sieve *sieve);

// Returns how many bytes it gave, which is 0 at the end.
size_t sieve_read(Sieve *sieve, unsigned char *bytes, size_t size);

#endif
