// What users do to the Shoot, which Gardener then carries out.
#include "lang/actions/table.h"
#include "model/gardener/gardener.h"

static bool reconcile_shoot(ActionCall *call) {
    return gardener_reconcile(call->api);
}

static bool hibernate(ActionCall *call) {
    return gardener_hibernate(call->api, true);
}

static bool wake(ActionCall *call) {
    return gardener_hibernate(call->api, false);
}

static bool remove_pool(ActionCall *call) {
    return gardener_remove_pool(call->api, call->name.owner);
}

// clang-format off
#define NOTHING (const Key[]){{0}}

const Action shoot_actions[] = {
    {"reconcile-shoot", NOTHING, ACTS_ONCE, reconcile_shoot, .meaning = "Gardener reconciles the Shoot, and so the worker controller every pool.", .needs_gardener = true},
    {"hibernate", NOTHING, ACTS_ONCE, hibernate, .meaning = "The Shoot goes into hibernation.", .needs_gardener = true},
    {"wake", NOTHING, ACTS_ONCE, wake, .meaning = "The Shoot wakes up.", .needs_gardener = true},
    {"remove-pool", KEYS(POOL), ACTS_ON_EACH, remove_pool, .meaning = "Takes the pool out of the Shoot; it is deleted once the others are available.", .needs_mcm = true, .needs_gardener = true},
    {0},
};
// clang-format on
