// Most of a run may be controllers polling a cluster in which nothing happens any more. A search
// skips that, once it has proved that nothing would.
//
// When only the resyncs of pure queues are pending, a rehearsal runs them all at once. If none
// changes anything, meets an error or looks at the clock, each would do the same at its own time
// and ever after. Otherwise the rehearsal has spoilt the run.
#ifndef MODEL_KUBE_REST_H
#define MODEL_KUBE_REST_H

#include "model/kube/api.h"

typedef enum {
    REST_UNTRIED, // it is the run that sim_run gives
    REST_PROVED,  // the same in its changes and probes. It has no timers, so it cannot go on.
    REST_SPOILT,
} Rest;

// As sim_run. `*wanted` is read as the run goes, since a checkpoint outlasts its caller's wishes.
// The policy may have no rules, which count their firings and may remember anything.
Rest rest_run(Api *api, Time end, const bool *wanted);

#endif
