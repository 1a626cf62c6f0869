// Probes name the rare branches of a model. Search favours the runs that reach them, and says which
// it reached.
//
//     if (machine->status.phase == PHASE_UNKNOWN && timed_out) {
//         PROBE(process->sim, "mcm/health-timeout-fails-machine");
//
// A probe is declared where it stands: the linker gathers them all into one section. Reaching one
// sets a bit. Their order depends on the link, so only a name may outlast the process.
#ifndef SIM_PROBE_H
#define SIM_PROBE_H

#include "sim/base.h"
#include "sim/section.h"

typedef struct {
    const char *name;
} Probe;

enum { MAX_PROBES = 512 }; // sim_new asserts it

// Zeroed, it is empty.
typedef struct {
    uint64_t words[MAX_PROBES / 64];
} ProbeSet;

SECTION_ARRAY(Probe, probes);

// A statement, for a .c file. `text` is a literal that no other probe has:
// "component/what-happens".
#define PROBE(sim, text)                                                                           \
    do {                                                                                           \
        static Probe probe_here IN_SECTION(probes) = {text};                                       \
        probe_set_add(&(sim)->probes, probe_index(&probe_here));                                   \
    } while (0)

static inline size_t probe_index(const Probe *probe) {
    return ((uintptr_t)probe - (uintptr_t)probes_begin) / sizeof *probe;
}

static inline size_t probe_count(void) {
    return probe_index(probes_end);
}

static inline const char *probe_name(size_t index) {
    return probes_begin[index].name;
}

static inline void probe_set_add(ProbeSet *set, size_t index) {
    set->words[index / 64] |= (uint64_t)1 << index % 64;
}

static inline bool probe_set_has(const ProbeSet *set, size_t index) {
    return (set->words[index / 64] >> index % 64 & 1) != 0;
}

// Returns how many were new.
static inline unsigned probe_set_join(ProbeSet *set, const ProbeSet *other) {
    unsigned added = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        for (uint64_t fresh = other->words[i] & ~set->words[i]; fresh != 0; fresh &= fresh - 1)
            added++;
        set->words[i] |= other->words[i];
    }
    return added;
}

#endif
