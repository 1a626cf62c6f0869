// Random search. Half of the runs add one deviation to the plain run. The others add one to a
// schedule that showed something new earlier in the same batch.
#include "sim/search/batch.h"

// Batches start small, so that a short search can be shared out, and grow, so that a long one has
// time to build on what it has seen.
enum { FIRST_BATCH_RUNS = 64, BATCHES_OF_A_SIZE = 16, DOUBLINGS = 6 };

// A parent has to be surveyed, which costs more than a run, so it gets this many children.
enum { CHILDREN_PER_PARENT = 32, MAX_PARENTS = 256 };

typedef struct {
    const Batch *batch;
    Rng rng;
    uint64_t runs_left;
    uint64_t even_draws;
    Novelty novelty;
    Aim aim;
    size_t parents_seen;
    Schedule parents[MAX_PARENTS]; // the latest ones
} RandomBatch;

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

static void derive(const Aim *aim, Draw draw, Rng *rng, Schedule *child) {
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
static bool is_promising(const RandomBatch *state, const Outcome *outcome) {
    for (size_t i = 0; i < outcome->symptom_count; i++)
        if (!outcome_shows(&state->batch->plain->survey.outcome, outcome->symptoms[i]))
            return false;
    return state->novelty.fresh > 0;
}

// The plain run's turns take one even sequence between them, through all batches and shards.
static bool run_children(RandomBatch *state, const Aim *aim, bool evenly) {
    const Subject *subject = state->batch->subject;
    for (size_t i = 0; i < CHILDREN_PER_PARENT && state->runs_left > 0; i++, state->runs_left--) {
        Schedule child;
        Outcome outcome;
        Draw draw = evenly ? draw_evenly(state->batch->plan->seed, state->even_draws++)
                           : draw_at_random(&state->rng);
        derive(aim, draw, &state->rng, &child);
        state->novelty.fresh = 0;
        if (!batch_try(state->batch, &child, &state->novelty, &outcome))
            return false;
        schedule_filter(&child, outcome.hit);
        if (is_promising(state, &outcome) &&
            child.count < subject->max_deviations + aim->window_count)
            schedule_copy(&state->parents[state->parents_seen++ % MAX_PARENTS], &child);
    }
    return true;
}

// What was still new late in a batch is rarer, so the later of two wins.
static const Schedule *draw_parent(RandomBatch *state) {
    size_t count = LESSER(state->parents_seen, MAX_PARENTS);
    size_t age = rng_below(&state->rng, count);
    size_t other_age = rng_below(&state->rng, count);
    return &state->parents[(state->parents_seen - 1 - LESSER(age, other_age)) % MAX_PARENTS];
}

static bool run_rounds(RandomBatch *state) {
    const Batch *batch = state->batch;
    if (batch->number == 0) {
        Outcome outcome;
        state->runs_left--;
        if (!batch_try(batch, &batch->plain->survey.schedule, NULL, &outcome))
            return false;
    }
    for (size_t round = 0; state->runs_left > 0; round++) {
        bool from_plain = round % 2 == 0 || state->parents_seen == 0;
        if (!from_plain)
            aim_prepare(&state->aim, batch->subject, draw_parent(state));
        if (!run_children(state, from_plain ? batch->plain : &state->aim, round % 2 == 0))
            return false;
    }
    return true;
}

bool random_batch_run(const Batch *batch) {
    uint64_t end = first_run_of(batch->number + 1);
    g_autofree RandomBatch *state = g_new(RandomBatch, 1);
    state->batch = batch;
    state->rng = (Rng){rng_mix(rng_mix(batch->plan->seed) + batch->number)};
    state->runs_left = (batch->plan->runs != 0 ? LESSER(end, batch->plan->runs) : end) -
                       first_run_of(batch->number);
    state->even_draws = first_run_of(batch->number) / 2;
    state->novelty = (Novelty){0};
    state->aim = (Aim){0};
    state->parents_seen = 0;
    bool finished = run_rounds(state);
    aim_clear(&state->aim);
    return finished;
}
