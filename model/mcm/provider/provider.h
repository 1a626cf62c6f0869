// The `provider` process: the machine controller and its companions (upstream's
// pkg/util/provider/machinecontroller).
#ifndef MODEL_MCM_PROVIDER_PROVIDER_H
#define MODEL_MCM_PROVIDER_PROVIDER_H

#include "model/kube/client.h"
#include "model/kube/hook.h"
#include "model/kube/listener.h"
#include "model/kube/lister.h"
#include "model/kube/workqueue.h"
#include "model/world/cloud.h"

// How a step of a pass ends: with the time after which to look at the machine again, or with
// CARRY_ON to let the pass go on to its next step.
typedef Duration Retry;
#define CARRY_ON ((Retry)-1)
#define CONFLICT_RETRY (200 * MILLISECOND)
#define SHORT_RETRY (5 * SECOND)
#define MEDIUM_RETRY (3 * MINUTE)
#define LONG_RETRY (10 * MINUTE)
#define TIMEOUT_POLL MINUTE

static inline Retry retry_after(ApiError error) {
    return error == API_CONFLICT ? CONFLICT_RETRY : SHORT_RETRY;
}

static inline Retry carry_on_unless(ApiError error) {
    return error == API_OK ? CARRY_ON : retry_after(error);
}

typedef struct {
    Process process;
    Cloud *cloud;
    RateLimiter limiters[CLUSTER_COUNT];
    WorkQueue classes;
    WorkQueue machines;
    WorkQueue terminations;
    WorkQueue orphans;
    WorkQueue nodes;
    WorkQueue api_check;
    Listener node_events;
    Table creating; // the set of machines in the creation flow
    Mutex *permits; // one for each pool, held while declaring a machine Failed
    Link attachment_workers;
    bool frozen;         // because an API server is down
    Time api_down_since; // FOREVER if it has not been
} Provider;

static inline Provider *provider_of(Process *process) {
    return CONTAINER_OF(process, Provider, process);
}

void provider_launch(Api *api, const Policy *policy, Cloud *cloud);

// machine.c
ApiError reconcile_machine(Process *process, Name name);
ApiError reconcile_termination(Process *process, Name name);
WorkQueue *termination_queue(Process *process);
bool is_ready_to_terminate(Process *process, const Machine *machine);

// The flows. Each gets the cache's copy, which stays as it was read whatever the pass writes.
Retry create_machine(Process *process, const Machine *machine);
Retry check_health(Process *process, const Machine *machine);
Retry track_update_labels(Process *process, const Machine *machine);
Retry update_in_place(Process *process, const Machine *machine);
Retry manage_preservation(Process *process, const Machine *machine);
Retry delete_machine_step(Process *process, const Machine *machine);

// health.c
bool awaits_timeout(Phase phase);

// status.c
void set_phase(Process *process, Machine *machine, Phase phase, OperationType type,
               OperationState state);
ApiError record_operation(Process *process, const Machine *machine, Operation operation,
                          const MachineStatus *current);
bool is_past_creation_timeout(Process *process, const Machine *machine);
bool conditions_differ(const Conditions *a, const Conditions *b);
bool is_transient(CloudCode code);

// node.c
void handle_node_change(Process *process, const Object *before, const Object *after);
ApiError reconcile_node(Process *process, Name name);
ApiError set_node_finalizer(Process *process, const Node *node, bool present);

ApiError reconcile_class(Process *process, Name name);
ApiError reconcile_orphans(Process *process, Name key);
ApiError reconcile_api_check(Process *process, Name key);

#endif
