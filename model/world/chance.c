// What the run's seed decides.
#include <glib.h>

#include "model/world/parts.h"

Rng chance_stream(const World *world, const char *purpose, Name name) {
    uint64_t object = (uint64_t)name.owner << 32 | name.number;
    return (Rng){rng_mix(rng_mix(rng_mix(world->seed) + g_str_hash(purpose)) + object)};
}

Duration chance_up_to(const World *world, const char *purpose, Name name, Duration most,
                      Duration plain) {
    if (world->seed == 0)
        return plain;
    Rng rng = chance_stream(world, purpose, name);
    return (Duration)rng_below(&rng, (uint64_t)most + 1);
}
