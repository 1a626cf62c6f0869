// Random search. Half of the runs add one deviation to the plain run. The others add one to a
// schedule that showed something new earlier in the same batch.
#include "sim/search/batch.h"

// Batches start small, so that a short search can be shared out, and grow, so that a long one has
// time to build on what it has seen.
enum { FIRST_BATCH_RUNS = 64, BATCHES_OF_A_SIZE = 16, DOUBLINGS = 6 };

// A parent has to be surveyed, which costs more than a run, so it gets this many children.
enum { LITTER = 32, MAX_PARENTS = 256 };

typedef struct {
    const Batch *batch;
    Rng rng;
    uint64_t runs_left;
    uint64_t even_throws;
    Novelty novelty;
    Aim aim;
    size_t parents_seen;
    Schedule parents[MAX_PARENTS]; // the latest ones
} Breeder;

static uint64_t first_run_of(uint64_t batch) {
    uint64_t doublings = LESSER(batch / BATCHES_OF_A_SIZE, DOUBLINGS);
    uint64_t size = (uint64_t)FIRST_BATCH_RUNS << doublings;
    return (size - FIRST_BATCH_RUNS) * BATCHES_OF_A_SIZE +
           (batch - doublings * BATCHES_OF_A_SIZE) * size;
}

uint64_t random_batch_count(const SearchPlan *plan) {
    if (plan->runs == 0)
        return UINT64_MAX;
    uint64_t count = plan->runs / (FIRST_BATCH_RUNS << DOUBLINGS);
    while (first_run_of(count) < plan->runs)
        count++;
    return count;
}

static void breed(const Aim *aim, Draw draw, Rng *rng, Schedule *child) {
    size_t room = aim->survey.subject->max_deviations - aim->deviation_count;
    schedule_copy(child, &aim->survey.schedule);
    if (aim->window_count > 0 && (room == 0 || rng_below(rng, 2) == 0)) {
        aim_move_windows(aim, rng, child);
        if (rng_below(rng, 2) == 0)
            return;
    }
    if (room > 0)
        aim_add_deviation(aim, draw, child);
    // Neither of two deviations need show anything new by itself.
    if (room > 1 && rng_below(rng, 8) == 0)
        aim_add_deviation(aim, draw_at_random(rng), child);
}

// A run that went wrong in a new way is no parent: its children would only go wrong likewise.
static bool is_promising(const Breeder *breeder, const Outcome *outcome) {
    for (size_t i = 0; i < outcome->symptom_count; i++)
        if (!outcome_shows(&breeder->batch->plain->survey.outcome, outcome->symptoms[i]))
            return false;
    return breeder->novelty.fresh > 0;
}

// The plain run's turns take one even sequence between them, through all batches and shards.
static bool run_litter(Breeder *breeder, const Aim *aim, bool evenly) {
    const Subject *subject = breeder->batch->subject;
    for (size_t i = 0; i < LITTER && breeder->runs_left > 0; i++, breeder->runs_left--) {
        Schedule child;
        Outcome outcome;
        Draw draw = evenly ? draw_evenly(breeder->batch->plan->seed, breeder->even_throws++)
                           : draw_at_random(&breeder->rng);
        breed(aim, draw, &breeder->rng, &child);
        breeder->novelty.fresh = 0;
        if (!batch_try(breeder->batch, &child, &breeder->novelty, &outcome))
            return false;
        schedule_filter(&child, outcome.hit);
        if (is_promising(breeder, &outcome) &&
            child.count < subject->max_deviations + aim->window_count)
            schedule_copy(&breeder->parents[breeder->parents_seen++ % MAX_PARENTS], &child);
    }
    return true;
}

// What was still new late in a batch is rarer, so the later of two wins.
static const Schedule *draw_parent(Breeder *breeder) {
    size_t count = LESSER(breeder->parents_seen, MAX_PARENTS);
    size_t age = rng_below(&breeder->rng, count);
    size_t other_age = rng_below(&breeder->rng, count);
    return &breeder->parents[(breeder->parents_seen - 1 - LESSER(age, other_age)) % MAX_PARENTS];
}

static bool run_litters(Breeder *breeder) {
    const Batch *batch = breeder->batch;
    if (batch->number == 0) {
        Outcome outcome;
        breeder->runs_left--;
        if (!batch_try(batch, &batch->plain->survey.schedule, NULL, &outcome))
            return false;
    }
    for (size_t litter = 0; breeder->runs_left > 0; litter++) {
        bool from_plain = litter % 2 == 0 || breeder->parents_seen == 0;
        if (!from_plain)
            aim_prepare(&breeder->aim, batch->subject, draw_parent(breeder));
        if (!run_litter(breeder, from_plain ? batch->plain : &breeder->aim, litter % 2 == 0))
            return false;
    }
    return true;
}

bool random_batch_run(const Batch *batch) {
    uint64_t end = first_run_of(batch->number + 1);
    g_autofree Breeder *breeder = g_new(Breeder, 1);
    breeder->batch = batch;
    breeder->rng = (Rng){rng_mix(rng_mix(batch->plan->seed) + batch->number)};
    breeder->runs_left = (batch->plan->runs != 0 ? LESSER(end, batch->plan->runs) : end) -
                         first_run_of(batch->number);
    breeder->even_throws = first_run_of(batch->number) / 2;
    breeder->novelty = (Novelty){0};
    breeder->aim = (Aim){0};
    breeder->parents_seen = 0;
    bool finished = run_litters(breeder);
    aim_clear(&breeder->aim);
    return finished;
}
