// What the size of a case says about its run, before anything runs.
#ifndef LANG_SIZE_H
#define LANG_SIZE_H

#include "lang/case.h"

enum { MAX_EVENTS_OF_RUN = 200000000 };

// Refuses a case whose steps ask for too many machines or pods, or whose periodic work alone
// would pass MAX_EVENTS_OF_RUN.
void check_size(Reader *reader, const Case *c);

#endif
