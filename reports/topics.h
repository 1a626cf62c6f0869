// What `list` shows, read from the tables that declare it.
#ifndef REPORTS_TOPICS_H
#define REPORTS_TOPICS_H

#include "reports/format/listing.h"

typedef struct {
    const char *name;
    Listing *(*list)(void);
} Topic;

extern const Topic topics[]; // ends with a NULL name

#endif
