// The half of the check `preservation-honoured` that goes by the expiry time alone: it stays until
// it is due or no longer wanted, and so does a machine that has one and has not failed. Private to
// this folder.
#ifndef MODEL_CHECKS_PRESERVATION_KEPT_H
#define MODEL_CHECKS_PRESERVATION_KEPT_H

#include "model/checks/monitor.h"

// `news` is this half's memory.
void kept_start(Monitor *monitor, Table *news);
void kept_note_pool(Monitor *monitor, Table *news, const Change *change);
void kept_note_machine(Monitor *monitor, Table *news, const Change *change);
void kept_note_node(Monitor *monitor, Table *news, const Change *change);

// A controller deletes the machine, which is as it was before, or the VM behind it.
void kept_review_loss(Monitor *monitor, const Table *news, const Change *change,
                      const Machine *machine);

#endif
