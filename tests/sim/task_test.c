#include "sim/task.h"

#include <glib.h>

#include "sim/hold.h"
#include "tests/test.h"

typedef struct {
    Sim *sim;
    TaskGroup group;
    Mutex mutex;
    Timer timer;
    GString *log;
} Bench;

static void open_bench(Bench *bench, SimOptions options) {
    *bench = (Bench){.sim = sim_new(), .log = g_string_new("")};
    sim_reset(bench->sim, options);
    task_group_init(&bench->group);
}

static void close_bench(Bench *bench, const char *expected_log) {
    CHECK_TEXT(bench->log->str, expected_log);
    g_string_free(bench->log, TRUE);
    sim_free(bench->sim);
}

static void note(Bench *bench, const char *what, size_t index) {
    g_string_append_printf(bench->log, "%s%zu@%d ", what, index, (int)bench->sim->now);
}

static void sleep_by_index(void *context, size_t index) {
    Bench *bench = context;
    task_sleep(bench->sim, 30 - 10 * (Duration)index);
    note(bench, "child", index);
}

static void fork_three(void *context, size_t index) {
    Bench *bench = context;
    task_each(bench->sim, 3, sleep_by_index, bench);
    note(bench, "parent", index);
}

TEST(a_parent_waits_for_its_slowest_child_across_calls_of_run) {
    Bench bench;
    open_bench(&bench, (SimOptions){0});
    task_spawn(bench.sim, &bench.group, 0, fork_three, &bench);
    sim_run(bench.sim, 20);
    note(&bench, "pause", 0);
    sim_run(bench.sim, HOUR);
    close_bench(&bench, "child2@10 pause0@20 child1@20 child0@30 parent0@30 ");
}

static void sleep_into_turn(void *context, size_t index) {
    static const Turn turns[] = {TURN_LAST, TURN_REQUEST, TURN_STEP, TURN_REQUEST};
    Bench *bench = context;
    task_sleep_until(bench->sim, 5, turns[index]);
    note(bench, "task", index);
}

static void fork_into_turns(void *context, size_t index) {
    task_each(((Bench *)context)->sim, 4, sleep_into_turn, context);
}

TEST(an_instant_goes_by_turn_and_then_by_arrival) {
    Bench bench;
    open_bench(&bench, (SimOptions){0});
    task_spawn(bench.sim, &bench.group, 0, fork_into_turns, &bench);
    sim_run(bench.sim, HOUR);
    close_bench(&bench, "task2@5 task1@5 task3@5 task0@5 ");
}

static void kill_and_respawn(Sim *sim, Timer *timer) {
    Bench *bench = CONTAINER_OF(timer, Bench, timer);
    task_group_kill(sim, &bench->group);
    task_spawn(sim, &bench->group, 0, sleep_by_index, bench);
}

// The timer fires on the stack of a task that it kills.
TEST(killed_tasks_never_run_again) {
    Bench bench;
    open_bench(&bench, (SimOptions){0});
    task_spawn(bench.sim, &bench.group, 0, fork_three, &bench);
    timer_start(bench.sim, &bench.timer, 5, TURN_STEP, kill_and_respawn);
    sim_run(bench.sim, HOUR);
    close_bench(&bench, "child0@35 ");
}

static void hold_lock(void *context, size_t index) {
    Bench *bench = context;
    if (!mutex_lock(bench->sim, &bench->mutex, 15)) {
        note(bench, "timeout", index);
        return;
    }
    note(bench, "locked", index);
    task_sleep(bench->sim, 10);
    mutex_unlock(bench->sim, &bench->mutex);
}

static void contend(void *context, size_t index) {
    task_each(((Bench *)context)->sim, 3, hold_lock, context);
}

TEST(a_mutex_is_handed_over_in_order_or_times_out) {
    Bench bench;
    open_bench(&bench, (SimOptions){0});
    task_spawn(bench.sim, &bench.group, 0, contend, &bench);
    sim_run(bench.sim, HOUR);
    CU_ASSERT_FALSE(bench.mutex.held);
    close_bench(&bench, "locked0@0 locked1@10 timeout2@15 ");
}

static void spin(void *context, size_t index) {
    for (;;)
        task_sleep(((Bench *)context)->sim, 0);
}

TEST(a_livelock_ends_the_run) {
    Bench bench;
    open_bench(&bench, (SimOptions){0});
    task_spawn(bench.sim, &bench.group, 0, spin, &bench);
    CHECK_INT(sim_run(bench.sim, HOUR), SIM_LIVELOCK);
    close_bench(&bench, "");
}

TEST(timers_and_tasks_stop_at_the_limit_of_events) {
    Sim *sim = sim_new();
    CHECK_INT(hold_timers(sim, 5000), 5000);
    CHECK_INT(hold_tasks(sim, 5000), 5000);
    CHECK_INT(sim->status, SIM_TOO_MANY_EVENTS);
    sim_free(sim);
}

TEST(a_deviation_hits_only_its_own_visit_to_its_own_site) {
    Site here = {.actor = 1, .number = 7};
    Site there = {.actor = 1, .number = 8};
    Schedule schedule = {2, {{here, 2, DEVIATION_DELAY, 5}, {there, 1, DEVIATION_KILL, 0}}};
    Sim *sim = sim_new();
    sim_reset(sim, (SimOptions){.schedule = &schedule});
    CU_ASSERT_PTR_NULL(sim_choose(sim, here, MAY(DELAY)));
    CU_ASSERT_PTR_NULL(sim_choose(sim, there, MAY(DELAY)));
    CU_ASSERT_PTR_EQUAL(sim_choose(sim, here, MAY(DELAY)), &schedule.deviations[0]);
    CU_ASSERT_PTR_NULL(sim_choose(sim, here, MAY(DELAY)));
    CU_ASSERT_FALSE(choices_all_hit(&sim->choices));
    sim_free(sim);
}
