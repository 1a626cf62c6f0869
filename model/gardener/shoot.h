// A Shoot as Gardener's controllers share it: what its owner wants, and its control plane's
// Deployments. Neither is an API object here. Private to this folder.
#ifndef MODEL_GARDENER_SHOOT_H
#define MODEL_GARDENER_SHOOT_H

#include "model/kube/client.h"
#include "model/kube/workqueue.h"
#include "model/world/world.h"

// From a scale-up to a ready pod. An assumption.
#define POD_START (5 * SECOND)

typedef enum { PART_CONTROLLER_MANAGER, PART_MCM, PART_AUTOSCALER, PART_COUNT } ControlPlanePart;

// One zone of a worker pool.
typedef struct {
    PoolLimits limits;
    int32_t size_before_hibernation; // stands for the minimum of a pool that has no limits
    bool has_limits;                 // other than the scenario's
    bool removed;
} WantedPool;

typedef struct {
    Api *api;
    World *world;
    WantedPool *pools;
    bool hibernation;    // spec.hibernation.enabled
    bool hibernated;     // its machines are gone, and MCM is stopped
    bool prober_stopped; // from a hibernation's start to a waking's success
    bool stopped[PART_COUNT];
} Shoot;

PoolLimits shoot_limits(const Shoot *shoot, uint32_t pool);

// Scales a part to one replica or to none. Returns false if it is so already, or does not exist.
bool shoot_scale(Shoot *shoot, ControlPlanePart part, bool up);

void shoot_delete_mcm_pod(Shoot *shoot);

#endif
