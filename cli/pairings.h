// From --base and --with to the pairs of cases that `compare` runs.
#ifndef CLI_PAIRINGS_H
#define CLI_PAIRINGS_H

#include "analysis/compare/compare.h"
#include "cli/session.h"

typedef struct {
    Pairing pairing;
    GString *names; // of the cases that come to it
} NamedPairing;

typedef struct {
    GArray *list;                    // of NamedPairing
    GPtrArray *unmatched;            // the titles of cases that stored results lack
    bool stored;                     // the base is a database
    GPtrArray *scenarios, *searches; // which the list points into
} Pairings;

// Each side is its option's values, or NULL.
Pairings *pairings_load(Session *session, char **const sides[SIDES], GError **error);
void pairings_free(Pairings *pairings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairings, pairings_free)

#endif
