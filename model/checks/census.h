// Each pool's true numbers, kept up to date change by change.
#ifndef MODEL_CHECKS_CENSUS_H
#define MODEL_CHECKS_CENSUS_H

#include "model/kube/observer.h"
#include "sim/sim.h"

#define CENSUS_KINDS                                                                               \
    (KIND_BIT(KIND_POOL) | KIND_BIT(KIND_MACHINESET) | KIND_BIT(KIND_MACHINE) | KIND_BIT(KIND_NODE))
#define UNSETTLED ((Time)-1)

typedef struct {
    int32_t machines;
    int32_t undeleted; // and of these:
    int32_t running;
    int32_t joining;
    int32_t preserved_failed;
    int32_t outdated_nodes; // of an mco pool: those whose update is not over
    uint32_t current_set;   // the number of the set that has the pool's template; 0 for none yet
    Time settled_since;     // at its wanted size and revision; or UNSETTLED
} PoolCensus;

typedef struct {
    Sim *sim;
    const Store *truth;
    PoolCensus *pools;
    int32_t unready_nodes; // these two are kept only if the autoscaler runs
    Table pending_pods;    // a set
} Census;

void census_take(Census *census, Sim *sim, const Store *truth);
void census_update(Census *census, const Change *change);

// How many machines are missing or too many, or how many nodes lack their config.
int32_t census_distance(const Census *census, uint32_t owner);

// How many of the pool's undeleted machines are of an earlier template.
int32_t census_outdated_machines(const Census *census, uint32_t pool);

// Without a target cluster, a machine gets no further than Available.
static inline bool phase_is_running(Phase phase) {
    return phase == PHASE_RUNNING || phase == PHASE_AVAILABLE;
}

static inline bool phase_is_joining(Phase phase) {
    return phase == PHASE_NONE || phase == PHASE_PENDING || phase == PHASE_CRASH_LOOP;
}

// Whether the machine, which may be NULL, is Failed and being kept.
static inline bool machine_is_kept_failed(const Machine *machine) {
    return machine != NULL && machine->status.phase == PHASE_FAILED &&
           machine_is_preserved(machine) && machine->meta.deleted == NO_STAMP;
}

// Whether the pod, which may be NULL, waits for a node.
static inline bool pod_is_pending(const Pod *pod) {
    return pod != NULL && !pod_is_bound(pod);
}

// Whether MCO has chosen the node, and is not done with it.
static inline bool node_is_being_reconfigured(const Node *node) {
    const McoAnnotations *mco = &node->annotations.mco;
    return mco->current_config != mco->desired_config || mco->state != DAEMON_DONE;
}

#endif
