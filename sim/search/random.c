#include "sim/search/random.h"

// Batches start small, so that a short search can be shared out, and grow, so that a long one has
// time to build on what it has seen. A story takes several rounds to build.
enum { FIRST_BATCH_RUNS = 128, FIRST_INVENTING_RUNS = 512, LARGEST_BATCH_RUNS = 4096 };
enum { BATCHES_OF_A_SIZE = 16 };

// A parent has to be surveyed, which costs more than a run, so it gets this many children.
enum { CHILDREN_PER_PARENT = 64, CHILDREN_PER_STORY = 16, MAX_PARENTS = 256, RIVALS = 4 };

// Reaching a probe counts as so many new features.
enum { PROBE_WORTH = 16 };

typedef struct {
    Schedule schedule;
    uint32_t promise; // how much it showed that was new, halved with each round that it gets
} Parent;

typedef struct {
    Batch *batch;
    Rng rng;
    uint64_t swarm;
    uint64_t runs_left;
    uint64_t even_draws;
    Novelty novelty;
    ProbeSet probes;
    Aim aim;
    size_t parents_seen;
    Parent parents[MAX_PARENTS]; // the latest ones
} RandomBatch;

// How a round's children differ from their parent.
typedef enum { BY_EVEN_DEVIATION, BY_DEVIATION, BY_INVENTION } Change;

static uint64_t first_run_of(const Subject *subject, uint64_t batch) {
    uint64_t size = subject->inventor != NULL ? FIRST_INVENTING_RUNS : FIRST_BATCH_RUNS, first = 0;
    for (; size < LARGEST_BATCH_RUNS && batch >= BATCHES_OF_A_SIZE; size *= 2) {
        first += size * BATCHES_OF_A_SIZE;
        batch -= BATCHES_OF_A_SIZE;
    }
    return first + batch * size;
}

uint64_t random_batch_count(const Subject *subject, const SearchPlan *plan) {
    if (plan->runs == 0)
        return UINT64_MAX;
    uint64_t count = plan->runs / LARGEST_BATCH_RUNS;
    while (first_run_of(subject, count) < plan->runs)
        count++;
    return count;
}

static void deviate(const Aim *aim, Draw draw, Rng *rng, Schedule *child) {
    size_t room = aim->survey.subject->max_deviations - aim->deviation_count;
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

static void derive(RandomBatch *state, const Aim *aim, Change change, Schedule *child) {
    const Inventor *inventor = state->batch->subject->inventor;
    schedule_copy(child, &aim->survey.schedule);
    if (change == BY_INVENTION)
        inventor->invent(inventor, &aim->survey, state->swarm, &state->rng, child);
    else // the plain run's turns take one even sequence, through all batches and shards
        deviate(aim,
                change == BY_EVEN_DEVIATION
                    ? draw_evenly(state->batch->plan->seed, state->even_draws++)
                    : draw_at_random(&state->rng),
                &state->rng, child);
}

// A run that went wrong in a new way is no parent: its children would only go wrong likewise.
static bool is_promising(const RandomBatch *state, const Schedule *child, const Outcome *outcome) {
    const Subject *subject = state->batch->subject;
    for (size_t i = 0; i < outcome->cause_count; i++)
        if (!outcome_shows(&state->batch->plain->survey.outcome, outcome->causes[i]))
            return false;
    size_t inventions = (size_t)__builtin_popcount(schedule_select(child, DEVIATION_INVENTED));
    return state->novelty.fresh > 0 &&
           child->count - inventions < subject->max_deviations + state->batch->plain->window_count;
}

static bool run_children(RandomBatch *state, const Aim *aim, Change change) {
    size_t count =
        state->batch->subject->inventor != NULL ? CHILDREN_PER_STORY : CHILDREN_PER_PARENT;
    for (size_t i = 0; i < count && state->runs_left > 0; i++, state->runs_left--) {
        Schedule child;
        Outcome outcome;
        derive(state, aim, change, &child);
        state->novelty.fresh = 0;
        if (!batch_try(state->batch, &child, &state->novelty, &outcome))
            return false;
        state->novelty.fresh += PROBE_WORTH * probe_set_join(&state->probes, outcome.probes);
        schedule_filter(&child, outcome.hit & ~outcome.idle);
        if (!is_promising(state, &child, &outcome))
            continue;
        Parent *parent = &state->parents[state->parents_seen++ % MAX_PARENTS];
        schedule_copy(&parent->schedule, &child);
        parent->promise = state->novelty.fresh;
    }
    return true;
}

// What was still new late in a batch is rarer, so the later of two stands against a few rivals.
static const Aim *draw_parent(RandomBatch *state) {
    size_t count = LESSER(state->parents_seen, MAX_PARENTS);
    if (count == 0)
        return state->batch->plain;
    size_t age = rng_below(&state->rng, count);
    size_t other_age = rng_below(&state->rng, count);
    Parent *parent =
        &state->parents[(state->parents_seen - 1 - LESSER(age, other_age)) % MAX_PARENTS];
    for (int i = 0; i < RIVALS; i++) {
        Parent *rival = &state->parents[rng_below(&state->rng, count)];
        parent = rival->promise > parent->promise ? rival : parent;
    }
    parent->promise /= 2;
    aim_prepare_noting(&state->aim, state->batch->subject, &parent->schedule, &state->novelty);
    return &state->aim;
}

static bool run_round(RandomBatch *state, size_t round) {
    enum { ROUNDS_TO_A_FRESH_START = 8 };
    const Aim *plain = state->batch->plain;
    if (state->batch->subject->inventor == NULL)
        return round % 2 == 0 ? run_children(state, plain, BY_EVEN_DEVIATION)
                              : run_children(state, draw_parent(state), BY_DEVIATION);
    if (round % ROUNDS_TO_A_FRESH_START == 0)
        return run_children(state, plain, BY_INVENTION);
    return run_children(state, draw_parent(state), round % 3 == 1 ? BY_DEVIATION : BY_INVENTION);
}

bool random_batch_run(Batch *batch) {
    uint64_t first = first_run_of(batch->subject, batch->number);
    uint64_t end = first_run_of(batch->subject, batch->number + 1);
    g_autofree RandomBatch *state = g_new(RandomBatch, 1);
    state->batch = batch;
    state->swarm = rng_mix(rng_mix(batch->plan->seed) + batch->number);
    state->rng = (Rng){state->swarm};
    state->runs_left = (batch->plan->runs != 0 ? LESSER(end, batch->plan->runs) : end) - first;
    state->even_draws = first / 2;
    state->novelty = *batch->plain_novelty;
    state->novelty.batch = batch->number + 1;
    state->probes = (ProbeSet){0};
    state->aim = (Aim){.is_thrifty = true, .survey.plain = &batch->plain->survey};
    state->parents_seen = 0;
    bool going = true;
    if (batch->number == 0) {
        Outcome outcome;
        state->runs_left--;
        going = batch_try(batch, &batch->plain->survey.schedule, NULL, &outcome);
    }
    for (size_t round = 0; going && state->runs_left > 0; round++)
        going = run_round(state, round);
    aim_clear(&state->aim);
    return going;
}
