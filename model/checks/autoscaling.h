// What the autoscaler is allowed and able to do, for the checks of its purpose. Private to this
// folder.
#ifndef MODEL_CHECKS_AUTOSCALING_H
#define MODEL_CHECKS_AUTOSCALING_H

#include "model/checks/monitor.h"

// It also stands still while MCM is down, but not while MCM is merely busy.
#define AUTOSCALING_ACTORS                                                                         \
    (ACTOR_BIT(ACTOR_AUTOSCALER) | ACTOR_BIT(ACTOR_MCM) | ACTOR_BIT(ACTOR_PROVIDER))

bool autoscaling_is_on(const CheckContext *context);

// By how many machines its limits let a pool grow, or shrink.
int32_t autoscaling_room_to_grow(const CheckContext *context, uint32_t index);
int32_t autoscaling_room_to_shrink(const CheckContext *context, uint32_t index);

Duration autoscaling_provision_time(const CheckContext *context, uint32_t pool);

// For the many nodes that are unready.
bool autoscaling_may_have_stopped(const CheckContext *context);

// The check's limit, unless the flags let the autoscaler take longer to notice.
Duration autoscaling_margin(const Monitor *monitor);

// Versions differ on a node that is exactly at the threshold.
typedef enum { NO_CANDIDATE, BORDERLINE_CANDIDATE, CANDIDATE } Candidacy;

// For removal: by the flags, the pool's minimum and the node's own state.
Candidacy autoscaling_candidacy(const CheckContext *context, const Node *node);

// Whether a new node of the pool would take the pod.
bool autoscaling_would_help(const CheckContext *context, uint32_t pool, const Pod *pod);

// The first of a workload's pods that waits for a node and is worth one, or NULL.
const Pod *autoscaling_first_pending(const CheckContext *context, uint32_t workload);

static inline bool change_is_scale_up(const Change *change) {
    return change->actor == ACTOR_AUTOSCALER && change->before != NULL && change->after != NULL &&
           as_pool(change->after)->spec.replicas > as_pool(change->before)->spec.replicas;
}

// A restart wipes its timers, and it stops on purpose while many nodes are unready.
typedef struct {
    Time since;
    Duration stalled; // the check's, when it was last asked
} Ability;

void ability_note_node(Ability *ability, const Monitor *monitor, const Change *change);
void ability_note_refusal(Ability *ability, const Monitor *monitor, const Request *request);

// Since when nothing is known to have kept the autoscaler from its work.
Time ability_since(Ability *ability, Monitor *monitor);

#endif
