// Keeps the many versions of a history's objects out of memory until their turn comes. Beyond a few
// megabytes they wait in a temporary file that has no name.
#ifndef CLUSTER_OBSERVE_SPOOL_H
#define CLUSTER_OBSERVE_SPOOL_H

#include "lang/yaml/document.h"

typedef struct Spool Spool;
typedef uint64_t Ticket;
#define NO_TICKET ((Ticket)0)

Spool *spool_new(void);
void spool_free(Spool *spool);

Ticket spool_put(Spool *spool, const Doc *object);

// A copy for the caller, in which every part has the place of the whole. NULL for NO_TICKET.
Doc *spool_get(Spool *spool, Ticket ticket);

// Whether the file could be written and read so far. If not, spool_get gives empty maps.
bool spool_check(const Spool *spool, GError **error);

#endif
