// What happened in a round, as the two files that `observe` reads: the watches, and an audit log of
// the controllers' and the steps' writes. It has no headers, only the watched kinds, and of
// those only the fields of the allow-list.
#ifndef CLUSTER_PLAY_JOURNAL_H
#define CLUSTER_PLAY_JOURNAL_H

#include "cluster/observe/capture.h"
#include "cluster/play/roster.h"

typedef struct {
    GString *events, *requests;
    GHashTable *arrivals; // when the watch showed each write
} Journal;

// Begins with what the roster has.
Journal journal_new(const Roster *roster, WallTime now);
void journal_clear(Journal *journal);

void journal_add_event(Journal *journal, const Listed *listed, const char *type, WallTime now);

// A period from 0 is kubectl's, which ends long after its write: that gets the time of its watch
// event. `answer` is JSON, or empty. Returns the object in it for the caller to free; or NULL.
Doc *journal_add_request(Journal *journal, const Roster *roster, const ApiCall *call, Actor actor,
                         Period period, int status, Bytes answer);

// Notes that it has been listening until now.
Capture *journal_finish(Journal *journal, WallTime now, GError **error);

#endif
