// A schedule as YAML:
//
//     schedule:
//       - {delay: 2s, actor: mcm, verb: watch, kind: machine, name: worker-2, occurrence: 3}
//       - {fail: before, actor: machineset, verb: delete, kind: machine, name: worker-2}
//       - {kill: 5s, actor: machine, verb: update, kind: node, name: worker-1}
//       - {pick: other, actor: machineset, verb: order, kind: machineset, name: worker-r1}
//       - {delay: 7s, step: up}
#ifndef LANG_SCHEDULE_H
#define LANG_SCHEDULE_H

#include "lang/case.h"

// Its member is the Case itself, whose steps have been read.
extern const KeyType key_schedule;
extern const Key deviation_keys[];

// The list that goes under `schedule:`. It names a step by its id, or else by its position.
Doc *schedule_to_document(const Case *c, const Schedule *schedule);

// "the watch event for machine worker-2 (the 3rd) reached mcm 2s late", for the caller to free.
char *deviation_describe(const Case *c, const Deviation *deviation);

#endif
