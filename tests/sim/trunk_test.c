#include "sim/trunk.h"

#include "sim/sanitizer.h"
#include "sim/task.h"
#include "tests/test.h"

enum { TASKS = 3, ROUNDS = 400 };

// Outside the run's state, but for the attachment.
typedef struct {
    Sim *sim;
    int rounds_simulated;
    uint64_t result;
    struct {
        size_t size;
        uint64_t digest;
    } attachment;
} Rig;

// Keeps state on its stack, in the arena and in the attachment.
static void wander(void *context, size_t index) {
    Rig *rig = context;
    Sim *sim = rig->sim;
    uint64_t *kept = arena_alloc_sparse(&sim->arena, ROUNDS * sizeof *kept), local = index;
    for (size_t round = 0; round < ROUNDS; round++) {
        const Deviation *delay = sim_choose(sim, (Site){.number = (uint32_t)index}, MAY(DELAY));
        task_sleep(sim,
                   1 + (Duration)rng_below(&sim->rng, 9) + (delay != NULL ? delay->amount : 0));
        arena_use(kept, (round + 1) * sizeof *kept);
        kept[round] = local = rng_mix(local + (uint64_t)sim->now);
        rig->attachment.digest = rng_mix(rig->attachment.digest + kept[round / 2]);
        kept[round / 2]++;
        rig->rounds_simulated++;
    }
}

static void wander_side_by_side(void *context, size_t index) {
    task_each(((Rig *)context)->sim, TASKS, wander, context);
}

static void play(void *context, const Schedule *schedule, ChoiceListener *listener) {
    Rig *rig = context;
    sim_reset(rig->sim, (SimOptions){.schedule = schedule, .listener = listener});
    rig->attachment.size = sizeof rig->attachment;
    rig->attachment.digest = 0;
    sim_attach(rig->sim, &rig->attachment);
    TaskGroup group;
    task_group_init(&group);
    task_spawn(rig->sim, &group, 0, wander_side_by_side, rig);
    sim_run(rig->sim, FOREVER);
    rig->result = rig->attachment.digest + rig->sim->choices.hit;
}

static Deviation delay_at(uint32_t task, uint32_t occurrence) {
    return (Deviation){{.number = task}, occurrence, DEVIATION_DELAY, 20};
}

TEST(a_branch_repeats_only_what_follows_its_first_difference) {
    Rig rig = {.sim = sim_new()};
    Trunk *trunk = trunk_new(rig.sim, play, &rig);
    trunk_grow(trunk, NULL, &(Schedule){1, {delay_at(0, 100)}}, NULL);
    const struct {
        Schedule schedule;
        int shared_rounds;
    } branches[] = {{{2, {delay_at(1, 390), delay_at(0, 100)}}, 380},
                    {{2, {delay_at(0, 100), delay_at(2, 200)}}, 190},
                    {{1, {delay_at(1, 390)}}, 90},
                    {{2, {delay_at(0, 100), delay_at(2, 9999)}}, 390}};
    for (size_t i = 0; i < COUNT_OF(branches) && !IS_SANITIZED; i++) {
        play(&rig, &branches[i].schedule, NULL);
        uint64_t replayed = rig.result;
        rig.result = 0;
        rig.rounds_simulated = 0;
        CU_ASSERT(trunk_branch(trunk, &branches[i].schedule));
        CU_ASSERT(rig.result == replayed);
        CU_ASSERT(rig.rounds_simulated < (ROUNDS - branches[i].shared_rounds + 30) * TASKS);
    }
    CU_ASSERT_FALSE(trunk_branch(trunk, &(Schedule){1, {delay_at(0, 1)}}));
    trunk_fell(trunk);
    CU_ASSERT_FALSE(trunk_branch(trunk, &branches[0].schedule));
    trunk_free(trunk);
    sim_free(rig.sim);
}

static void ignore_choice(ChoiceListener *listener, const ChoicePoint *point,
                          const Deviation *taken) {}
static void ignore_start(ChoiceListener *listener, size_t count) {}

TEST(a_trunk_that_grows_from_another_owes_nothing_to_the_runs_between) {
    Rig rig = {.sim = sim_new()};
    Trunk *plain = trunk_new(rig.sim, play, &rig), *parent = trunk_new(rig.sim, play, &rig);
    ChoiceListener listener = {.offered = ignore_choice, .passed_over = ignore_start};
    trunk_grow(plain, NULL, &(Schedule){0}, NULL);
    for (uint32_t i = 1; i <= 8 && !IS_SANITIZED; i++) {
        Schedule child = {2, {delay_at(0, 200), delay_at(1, 390)}};
        play(&rig, &(Schedule){1, {delay_at(2, i)}}, NULL);
        trunk_grow(parent, plain, &(Schedule){1, {child.deviations[0]}}, &listener);
        play(&rig, &child, NULL);
        uint64_t replayed = rig.result;
        CU_ASSERT(trunk_branch(parent, &child));
        CU_ASSERT(rig.result == replayed);
    }
    trunk_free(parent);
    trunk_free(plain);
    sim_free(rig.sim);
}
