// Why a pool is not at its wanted size and revision. Private to this folder.
#ifndef MODEL_CHECKS_HOLDUP_H
#define MODEL_CHECKS_HOLDUP_H

#include "model/checks/monitor.h"

// Gives the violation, which is about the pool, its reason and particulars, and an obstacle if the
// store shows one. Returns when the last timeout is over that runs for a machine made before
// `made_before`: 0 if none runs, and FOREVER if the pool waits as its user has asked.
Time holdup_diagnose(const CheckContext *context, Violation *violation, Time made_before);

// Whether a user, a node or the cloud has put the violation's obstacle there, and keeps it there.
bool holdup_is_imposed(const CheckContext *context, const Violation *violation);

#endif
