#include "model/objects/actor.h"

const ActorInfo actor_info[ACTOR_COUNT] = {
#define X(id, name, process, controller) {name, PROCESS_##process, ACTOR_##controller},
    ACTORS(X)
#undef X
};

const Actor process_actor[PROCESS_COUNT] = {
    [PROCESS_MCM] = ACTOR_MCM,           [PROCESS_PROVIDER] = ACTOR_PROVIDER,
    [PROCESS_MCO] = ACTOR_MCO,           [PROCESS_AUTOSCALER] = ACTOR_AUTOSCALER,
    [PROCESS_WATCHDOG] = ACTOR_WATCHDOG, [PROCESS_WORKER] = ACTOR_WORKER,
};
