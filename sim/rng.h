// A seeded generator (SplitMix64), so that a seed means the same on every platform.
#ifndef SIM_RNG_H
#define SIM_RNG_H

#include <stdint.h>

typedef struct {
    uint64_t state; // any value is a good seed
} Rng;

// Scrambles a value; also serves to derive seeds and to build digests.
static inline uint64_t rng_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

static inline uint64_t rng_next(Rng *rng) {
    rng->state += 0x9E3779B97F4A7C15U;
    return rng_mix(rng->state);
}

// From 0 to bound - 1. The modulo's bias is negligible for bounds far below 2^64.
static inline uint64_t rng_below(Rng *rng, uint64_t bound) {
    return rng_next(rng) % bound;
}

#endif
