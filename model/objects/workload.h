// Workloads, their pods and their volumes.
#ifndef MODEL_OBJECTS_WORKLOAD_H
#define MODEL_OBJECTS_WORKLOAD_H

#include "model/objects/object.h"
#include "model/objects/shape.h"

BEGIN_UNPADDED

// A PodDisruptionBudget's status.
typedef struct {
    int32_t expected;
    int32_t healthy;
    int32_t wanted_healthy;
    int32_t allowed;
    int32_t disrupted; // how many pods `disruptedPods` lists
} BudgetStatus;

typedef struct {
    Object meta;
    struct {
        int32_t replicas;
    } spec;
    struct {
        int32_t ready;
        int32_t pending; // unscheduled
        BudgetStatus budget;
    } status;
} Workload;

typedef struct {
    const PodShape *shape;
    Name node;        // number 0 while unscheduled
    uint32_t volume;  // the number of its Volume, or 0
    Zone volume_zone; // to which that ties it
    uint8_t spare[3];
} PodSpec;

typedef struct {
    Object meta;
    PodSpec spec;
    struct {
        bool ready;
        bool running; // its phase; otherwise Pending
        bool started; // its start-up time has passed
        bool failing; // it will never be ready
        uint8_t spare[4];
    } status;
} Pod;

// meta.deleted stays unset: a volume outlives its attachments.
typedef struct {
    Object meta;
    struct {
        Name node; // where it is attached; number 0 for nowhere
        bool detaching;
        uint8_t spare[3];
    } status;
} Volume;

END_UNPADDED

static inline bool pod_is_bound(const Pod *pod) {
    return pod->spec.node.number != 0;
}

#endif
