// Who acts in a cluster, and in which process.
#ifndef MODEL_OBJECTS_ACTOR_H
#define MODEL_OBJECTS_ACTOR_H

#include "sim/base.h"

typedef enum BYTE_SIZED {
    PROCESS_MCM,
    PROCESS_PROVIDER,
    PROCESS_MCO,
    PROCESS_AUTOSCALER,
    PROCESS_WATCHDOG,
    PROCESS_WORKER,
    PROCESS_COUNT,
    PROCESS_NONE = PROCESS_COUNT
} ProcessId;

// X(identifier, name, process, the controller whose pause holds it)
#define ACTORS(X)                                                                                  \
    X(NOBODY, "", NONE, NOBODY)                                                                    \
    X(USER, "user", NONE, NOBODY)                                                                  \
    X(WORLD, "world", NONE, NOBODY)                                                                \
    X(MCM, "mcm", MCM, NOBODY)                                                                     \
    X(MACHINEDEPLOYMENT, "machinedeployment", MCM, MACHINEDEPLOYMENT)                              \
    X(MACHINESET, "machineset", MCM, MACHINESET)                                                   \
    X(OVERSHOOT, "overshoot", MCM, NOBODY)                                                         \
    X(PROVIDER, "provider", PROVIDER, NOBODY)                                                      \
    X(MACHINE, "machine", PROVIDER, MACHINE)                                                       \
    X(TERMINATION, "termination", PROVIDER, MACHINE)                                               \
    X(MACHINECLASS, "machineclass", PROVIDER, MACHINE)                                             \
    X(NODE, "node", PROVIDER, MACHINE)                                                             \
    X(ORPHANS, "orphans", PROVIDER, MACHINE)                                                       \
    X(API_CHECK, "api-check", PROVIDER, MACHINE)                                                   \
    X(MCO, "mco", MCO, NOBODY)                                                                     \
    X(DRAIN, "drain", MCO, DRAIN)                                                                  \
    X(CONFIG_POOL, "configpool", MCO, NOBODY)                                                      \
    X(DAEMON, "daemon", NONE, NOBODY)                                                              \
    X(AUTOSCALER, "autoscaler", AUTOSCALER, AUTOSCALER)                                            \
    X(WATCHDOG, "watchdog", WATCHDOG, WATCHDOG)                                                    \
    X(WORKER, "worker-controller", WORKER, WORKER)

// An actor with a process's name stands for that process's informers and event handlers.
typedef enum BYTE_SIZED {
#define X(id, name, process, controller) ACTOR_##id,
    ACTORS(X)
#undef X
        ACTOR_COUNT
} Actor;

typedef struct {
    const char *name;
    ProcessId process;
    Actor controller;
} ActorInfo;

extern const ActorInfo actor_info[ACTOR_COUNT];
extern const Actor process_actor[PROCESS_COUNT];

// "" for an actor of no process.
static inline const char *actor_process_name(Actor actor) {
    ProcessId process = actor_info[actor].process;
    return process != PROCESS_NONE ? actor_info[process_actor[process]].name : "";
}

// In a scenario, a process or a controller stands for all of its actors.
static inline bool actor_covers(Actor named, Actor actor) {
    ProcessId process = actor_info[actor].process;
    return named == actor || named == actor_info[actor].controller ||
           (process != PROCESS_NONE && named == process_actor[process]);
}

#endif
