// The one source of nondeterminism.
//
// Wherever a run could go another way, the model offers a choice. Nearly always the answer is "the
// ordinary thing". A schedule lists the exceptions, each addressed by what it hits, so that it
// still applies when other things move.
#ifndef SIM_CHOICE_H
#define SIM_CHOICE_H

#include <string.h>

#include "sim/base.h"
#include "sim/clock.h"

// Who does what to which object. The model gives the numbers their meaning.
typedef struct {
    uint16_t actor;
    uint8_t verb;
    uint8_t kind;
    uint32_t owner;
    uint32_t number;
} Site;

typedef enum BYTE_SIZED {
    DEVIATION_DELAY,       // it came `amount` later
    DEVIATION_FAIL_BEFORE, // the request errored without taking effect
    DEVIATION_FAIL_AFTER,  // it took effect, but its answer was lost
    DEVIATION_KILL,        // the process died after this write, and was down for `amount`
    DEVIATION_PICK,        // a tie broke the other way
    DEVIATION_INVENTED,    // a search added to the story; no Sim sees it (search/subject.h)
    DEVIATION_KINDS
} DeviationKind;

typedef uint8_t DeviationKinds; // a set
#define MAY(kind) ((DeviationKinds)(1U << DEVIATION_##kind))

typedef struct {
    Site site;
    uint32_t occurrence; // 1 is the first time that the run reaches the site
    DeviationKind kind;
    Duration amount;
} Deviation;

// Whether something only comes later: by a delay, or by losing a tie.
static inline bool deviation_is_lateness(const Deviation *deviation) {
    return deviation->kind == DEVIATION_DELAY || deviation->kind == DEVIATION_PICK;
}

enum { SCHEDULE_CAPACITY = 32 };

// Empty for the plain run.
typedef struct {
    size_t count;
    Deviation deviations[SCHEDULE_CAPACITY];
} Schedule;

typedef struct {
    Site site;
    DeviationKinds possible;
    Time time;
    uint32_t occurrence; // 0 unless somebody on its way to the listener has counted
} ChoicePoint;

// Learns of every choice that a run offers. `taken` is NULL for the ordinary thing.
typedef struct ChoiceListener {
    void (*offered)(struct ChoiceListener *listener, const ChoicePoint *point,
                    const Deviation *taken);
    // May be NULL. Asked where the schedule says nothing and a tie could break the other way.
    bool (*breaks_tie)(struct ChoiceListener *listener, const ChoicePoint *point);
    // May be NULL. If not, a run may begin with this in place of the plain run's first choices.
    void (*passed_over)(struct ChoiceListener *listener, size_t count);
} ChoiceListener;

typedef struct {
    const Schedule *schedule;
    ChoiceListener *listener;
    uint64_t wanted;                    // by site_bit, the sites that may matter; only for speed
    uint32_t pending;                   // a bit for each deviation whose turn has not come
    uint32_t hit;                       // a bit for each that took effect
    uint32_t visits[SCHEDULE_CAPACITY]; // how often each one's site was reached
} Choices;

static inline bool site_equal(Site a, Site b) {
    static_assert(sizeof(Site) == 3 * sizeof(uint32_t), "a site has no padding");
    return memcmp(&a, &b, sizeof a) == 0;
}

// Sites that differ only in their object are of one class.
static inline uint32_t site_class(Site site) {
    return (uint32_t)site.actor << 16 | (uint32_t)site.verb << 8 | site.kind;
}

static inline uint64_t site_bit(Site site) {
    return (uint64_t)1 << ((site.actor * 19U + site.verb + site.number * 7U) % 64);
}

// The index of an equal deviation, or else the count.
size_t schedule_find(const Schedule *schedule, const Deviation *deviation);

// Both may be NULL, and must outlive the run.
void choices_reset(Choices *choices, const Schedule *schedule, ChoiceListener *listener);

// Goes on under a schedule that has the same past. `visits` says how often the run has come to each
// of its deviations' sites.
void choices_switch(Choices *choices, const Schedule *schedule, ChoiceListener *listener,
                    const uint32_t *visits);

// Returns the deviation that applies here, or NULL for the ordinary thing.
const Deviation *choices_offer(Choices *choices, const ChoicePoint *point);

bool choices_all_hit(const Choices *choices);

#endif
