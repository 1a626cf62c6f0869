// Workloads, their pods and their volumes. What all of a workload's pods share, such as requests
// and the grace period, is in its WorkloadSpec.
#ifndef MODEL_OBJECTS_WORKLOAD_H
#define MODEL_OBJECTS_WORKLOAD_H

#include "model/objects/object.h"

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
    Object meta;
    struct {
        Name node;       // number 0 while unscheduled
        uint32_t volume; // the number of its Volume, or 0
    } spec;
    struct {
        bool ready;
        bool started; // its start-up time has passed
        uint8_t spare[2];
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
