// From --base and --with to the pairs of cases that `compare` runs.
#ifndef CLI_PAIRINGS_H
#define CLI_PAIRINGS_H

#include "cli/command.h"
#include "reports/format/ci.h"
#include "scenarios/compare/compare.h"

typedef struct {
    Pairing pairing;
    GString *names; // of the cases that come to it
} NamedPairing;

typedef struct {
    GArray *list;         // of NamedPairing
    GPtrArray *errors;    // the messages about files that did not load
    GPtrArray *unmatched; // the titles of cases that stored results lack
    bool stored;          // the base is a database
    Status status;
    GPtrArray *scenarios, *searches; // which the list points into
} Pairings;

// Each side is its option's values, or NULL. A file that does not load goes into `ci`.
Pairings *pairings_load(const Options *options, char **const sides[SIDES], CiReport *ci,
                        GError **error);
void pairings_free(Pairings *pairings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairings, pairings_free)

#endif
