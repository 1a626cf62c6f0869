// The checks on a pool's size and revision, at the edges of what they allow.
#include "tests/model/checks/stream.h"

static void set_phase(Stream *s, uint32_t number, Phase phase) {
    EDIT(s, MACHINE, Machine, number, it.status.phase = phase;
         it.status.updated_at = stream_stamp(s, 0));
}

TEST(a_surge_is_bounded_by_the_kindest_recent_size_and_limit) {
    for (int mode = 0; mode < 7; mode++) {
        g_autoptr(Stream) s =
            stream_open(mode == 1 ? WORKER("strategy: Recreate") : WORKER("maxSurge: 1"));
        if (mode != 2)
            stream_begin_rollout(s);
        EDIT(s, USER, Pool, 0, it.spec.paused = mode == 3; it.spec.replicas = mode >= 5 ? 4 : 3;
             it.spec.max_unavailable.value += mode == 4);
        EDIT(s, USER, Pool, 0, it.spec.replicas = 3);
        stream_run(s, mode == 6 ? 150 * SECOND : 149 * SECOND);
        stream_add_machine(s, 4, mode == 2 ? 1 : 2);
        stream_add_machine(s, 5, mode == 2 ? 1 : 2);
        CHECK_TEXT(stream_end(s, CHECK_ROLLOUT_WITHIN_BOUNDS), mode == 0   ? "above-surge 2m29s"
                                                               : mode == 6 ? "above-surge 2m30s"
                                                                           : "");
    }
}

TEST(a_set_is_not_blamed_for_machines_that_were_just_lost_marked_or_preserved) {
    for (int mode = 0; mode < 6; mode++) {
        g_autoptr(Stream) s = stream_open(mode == 5 ? WORKER("maxSurge: 0, maxUnavailable: 10%")
                                                    : WORKER("maxUnavailable: 1"));
        stream_begin_rollout(s);
        if (mode == 1)
            EDIT(s, MACHINE, Machine, 1, it.status.phase = PHASE_FAILED;
                 it.status.preserved_until = stream_stamp(s, DAY));
        else if (mode < 4)
            set_phase(s, 1, PHASE_UNKNOWN);
        if (mode == 2)
            EDIT(s, AUTOSCALER, Machine, 2, machine_set_priority(&it, PRIORITY_DELETE_FIRST));
        stream_run(s, mode == 3 ? 149 * SECOND : 150 * SECOND);
        DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_ROLLOUT_WITHIN_BOUNDS),
                   mode == 0 ? "below-available 2m30s" : "");
    }
}

TEST(a_replacement_lasts_until_a_later_machine_runs_or_the_first_recovers_or_is_kept) {
    static const char *const verdicts[] = {"first-still-there 0s",  "", "", "first-not-replaced 0s",
                                           "first-not-replaced 0s", "", ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        set_phase(s, 1, PHASE_UNKNOWN);
        set_phase(s, 2, PHASE_IN_PLACE_FAILED);
        set_phase(s, 1, PHASE_FAILED);
        if (mode == 1)
            set_phase(s, 1, PHASE_RUNNING);
        if (mode == 2)
            EDIT(s, MACHINE, Machine, 1, it.status.preserved_until = stream_stamp(s, DAY));
        if (mode >= 3)
            stream_remove(s, ACTOR_MACHINESET, KIND_MACHINE, 1);
        if (mode == 4 || mode == 5)
            stream_add_machine(s, 4, 1);
        if (mode == 5) {
            set_phase(s, 4, PHASE_RUNNING);
            stream_add_machine(s, 5, 1);
        }
        if (mode == 6)
            stream_scale(s, ACTOR_USER, 2);
        set_phase(s, 3, PHASE_UNKNOWN);
        set_phase(s, 3, PHASE_RUNNING);
        set_phase(s, 2, PHASE_FAILED);
        CHECK_TEXT(stream_end(s, CHECK_ONE_REPLACEMENT_AT_A_TIME), verdicts[mode]);
    }
}

TEST(a_new_machine_is_wasted_unless_it_ran_failed_or_is_no_longer_wanted) {
    for (int mode = 0; mode < 9; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        if (mode >= 7) {
            stream_scale(s, ACTOR_USER, 2);
            stream_run(s, mode == 7 ? 149 * SECOND : 150 * SECOND);
        }
        stream_add_machine(s, 4, 1);
        set_phase(s, 4, mode == 1 ? PHASE_RUNNING : mode == 2 ? PHASE_CRASH_LOOP : PHASE_PENDING);
        if (mode == 3)
            stream_scale(s, ACTOR_USER, 2);
        if (mode == 4)
            stream_begin_rollout(s);
        if (mode == 5)
            DELETE(s, USER, POOL, 0);
        if (mode == 6)
            EDIT(s, USER, Machine, 4, machine_set_priority(&it, 2));
        DELETE(s, MACHINESET, MACHINE, 4);
        CHECK_TEXT(stream_end(s, CHECK_NO_WASTED_MACHINE), mode == 0   ? "surplus 0s"
                                                           : mode == 8 ? "surplus 2m30s"
                                                                       : "");
    }
}

TEST(a_scale_down_costs_no_healthy_machine_but_the_one_that_it_names) {
    static const char *const verdicts[] = {
        "chosen-is-unmarked 0s", "mark-overlooked 0s", "one-too-many 0s", "", "", "", "", ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, true));
        if (mode == 1)
            EDIT(s, AUTOSCALER, Machine, 2, machine_set_priority(&it, PRIORITY_DELETE_FIRST));
        if (mode == 2)
            EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, false));
        stream_scale(s, ACTOR_AUTOSCALER, 2);
        if (mode == 3)
            stream_scale(s, ACTOR_USER, 1);
        if (mode == 4)
            set_phase(s, 1, PHASE_UNKNOWN);
        if (mode == 5)
            stream_begin_rollout(s);
        if (mode == 6)
            stream_run(s, 150 * SECOND);
        if (mode == 7)
            DELETE(s, USER, POOL, 0);
        DELETE(s, MACHINESET, MACHINE, 1);
        CHECK_TEXT(stream_end(s, CHECK_SCALE_DOWN_REMOVES_CHOSEN), verdicts[mode]);
    }
}

TEST(a_leak_is_timed_from_when_the_sweep_could_have_had_it) {
    static const char *const verdicts[] = {"vm 18m30s", "vm 28m30s", "node 48m",
                                           "node-finalizer 48m", ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        stream_remove(s, ACTOR_USER, KIND_MACHINE, 2);
        stream_run(s, 10 * MINUTE);
        stream_refuse(
            s, (Request){.actor = mode == 1 ? ACTOR_ORPHANS : ACTOR_MACHINE, .result = API_OTHER});
        if (mode >= 2)
            stream_remove(s, ACTOR_WORLD, KIND_VM, 2);
        if (mode >= 3)
            EDIT(s, NODE, Node, 2, it.meta.finalizer = mode == 3);
        if (mode >= 3)
            DELETE(s, WORLD, NODE, 2);
        CHECK_TEXT(stream_settle(s, CHECK_NO_LEAK), verdicts[mode]);
    }
}

#define TIMEOUTS                                                                                   \
    WORKER("creationTimeout: 30m, healthTimeout: 40m, drainTimeout: 50m, inPlaceUpdateTimeout: "   \
           "1h")

TEST(a_pool_has_until_its_machines_timeout_is_over) {
    static const struct {
        Phase phase;
        const char *verdict;
    } rows[] = {
        {PHASE_NONE, "no-phase 35m20s"},
        {PHASE_PENDING, "not-running 35m20s"},
        {PHASE_CRASH_LOOP, "not-running 45m20s"},
        {PHASE_UNKNOWN, "not-running 45m"},
        {PHASE_IN_PLACE_FAILED, "not-running 45m failed-update"},
        {PHASE_IN_PLACE_UPDATING, "not-running 1h5m"},
        {PHASE_FAILED, "failed 15m"},
        {PHASE_TERMINATING, "terminating 55m30s"},
        {PHASE_RUNNING, "size 15m"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(TIMEOUTS);
        stream_add_machine(s, 4, 1);
        if (rows[i].phase == PHASE_TERMINATING)
            DELETE(s, USER, MACHINE, 4);
        set_phase(s, 4, rows[i].phase);
        CHECK_TEXT(stream_settle(s, CHECK_CONVERGES), rows[i].verdict);
    }
}

TEST(a_pool_may_wait_as_its_user_has_asked) {
    static const char *const verdicts[] = {
        "rollout 15m", "", "", "", "", "rollout 15m freeze", "rollout 1h45m", "rollout 15m"};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s =
            stream_open(mode == 1 ? WORKER("disableHealthTimeout: true") : TIMEOUTS);
        stream_begin_rollout(s);
        if (mode == 1)
            set_phase(s, 1, PHASE_UNKNOWN);
        if (mode == 2 || mode == 3 || mode == 7)
            EDIT(s, MACHINE, Machine, 1, it.status.phase = PHASE_FAILED;
                 it.annotations.preserve = PRESERVE_NOW;
                 it.status.preserved_until =
                     mode == 3 ? NO_STAMP : stream_stamp(s, mode == 2 ? HOUR : 0));
        EDIT(s, USER, Pool, 0, it.spec.paused = mode == 4; it.labels.frozen = mode == 5);
        if (mode == 6)
            EDIT(s, MACHINE, Node, 1,
                 condition_set_in_place(&it.status.conditions, IN_PLACE_SELECTED,
                                        stream_stamp(s, 0)));
        CHECK_TEXT(stream_settle(s, CHECK_CONVERGES), verdicts[mode]);
    }
}

TEST(a_pool_has_its_limit_after_the_last_move_step_and_error) {
    static const char *const verdicts[] = {"size 15m",       "size 25m",
                                           "size 1h25m",     "size 25m api-error",
                                           "size 15m quota", "size 25m cloud-error",
                                           "size 15m"};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        stream_scale(s, ACTOR_USER, 5);
        stream_run(s, 10 * MINUTE);
        if (mode == 1) {
            stream_add_machine(s, 4, 1);
            set_phase(s, 4, PHASE_RUNNING);
        }
        if (mode == 2)
            checks_note_step(s->checks, HOUR);
        if (mode == 3)
            stream_refuse(s, (Request){.actor = ACTOR_MACHINESET,
                                       .verb = VERB_CREATE,
                                       .kind = KIND_MACHINE,
                                       .result = API_FORBIDDEN});
        if (mode >= 4)
            stream_refuse(s, (Request){.actor = ACTOR_MACHINE,
                                       .verb = VERB_CLOUD_CREATE,
                                       .kind = KIND_VM,
                                       .result = API_OTHER,
                                       .cloud_result = mode == 4   ? CLOUD_RESOURCE_EXHAUSTED
                                                       : mode == 5 ? CLOUD_INTERNAL
                                                                   : CLOUD_NOT_FOUND});
        EDIT(s, MACHINEDEPLOYMENT, Pool, 0, it.status.updated++);
        EDIT(s, MACHINE, Machine, 1, it.labels.force_drain = true);
        EDIT(s, MACHINE, Node, 1, it.annotations.not_managed = true);
        CHECK_TEXT(stream_settle(s, CHECK_CONVERGES), verdicts[mode]);
    }
}

TEST(three_machines_in_a_row_that_are_made_and_lost_are_a_circle) {
    for (uint32_t laps = 2; laps <= 3; laps++) {
        g_autoptr(Stream) s = stream_open(TIMEOUTS);
        stream_scale(s, ACTOR_USER, 5);
        for (uint32_t lap = 0; lap < laps; lap++) {
            stream_add_machine(s, 4 + 2 * lap, 1);
            stream_add_machine(s, 5 + 2 * lap, 1);
            stream_run(s, 10 * MINUTE);
            stream_remove(s, ACTOR_MACHINESET, KIND_MACHINE, 4 + 2 * lap);
            stream_remove(s, ACTOR_MACHINESET, KIND_MACHINE, 5 + 2 * lap);
        }
        stream_add_machine(s, 20, 1);
        CHECK_TEXT(stream_end(s, CHECK_CONVERGES), laps < 3 ? "open" : "circles 30m");
    }
}

TEST(a_machine_that_only_flaps_goes_in_circles_unless_its_node_does) {
    static const Phase other[] = {PHASE_IN_PLACE_SUCCESSFUL, PHASE_RUNNING};
    for (size_t i = 0; i < COUNT_OF(other); i++) {
        g_autoptr(Stream) s = stream_open(TIMEOUTS);
        stream_scale(s, ACTOR_USER, 4);
        for (int flap = 0; flap < 120; flap++) {
            set_phase(s, 1, other[i]);
            set_phase(s, 1, PHASE_UNKNOWN);
            stream_run(s, MINUTE);
        }
        set_phase(s, 1, PHASE_IN_PLACE_SUCCESSFUL);
        CHECK_TEXT(stream_end(s, CHECK_CONVERGES), i == 0 ? "circles 2h" : "open");
    }
}

TEST(a_name_is_given_in_three_ways_and_stands_once_replicas_have_fallen) {
    for (int mode = 0; mode < 6; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        if (mode == 0)
            stream_list(s, ACTOR_AUTOSCALER, 2);
        EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, mode == 1));
        EDIT(s, AUTOSCALER, Machine, 2,
             it.annotations.priority = mode == 2   ? 1
                                       : mode == 3 ? 2
                                                   : 3);
        EDIT(s, USER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, mode == 1 || mode == 4));
        if (mode == 5)
            stream_list(s, ACTOR_MACHINEDEPLOYMENT, 2);
        stream_scale(s, ACTOR_AUTOSCALER, 2);
        EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, false));
        DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_SCALE_DOWN_REMOVES_CHOSEN),
                   mode < 3 ? "" : "one-too-many 0s");
    }
}

TEST(only_the_sweeps_own_work_holds_a_leaks_clock) {
    static const Actor actors[] = {ACTOR_ORPHANS, ACTOR_TERMINATION};
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        stream_remove(s, ACTOR_USER, KIND_MACHINE, 2);
        stream_run(s, 5 * MINUTE);
        stream_remove(s, actors[i], KIND_VM, 1);
        stream_run(s, 5 * MINUTE);
        EDIT(s, ORPHANS, Node, 3, it.annotations.not_managed = true);
        CHECK_TEXT(stream_settle(s, CHECK_NO_LEAK), i == 0 ? "vm 23m30s" : "vm 18m30s");
    }
}

static void move(Stream *s, int how) {
    EDIT(s, MACHINE, Machine, 1, it.labels.set += how == 0; it.status.operation.next += how == 1;
         it.status.preserved_until = how == 2 ? stream_stamp(s, DAY) : NO_STAMP);
    EDIT(s, MACHINE, Node, 1, it.annotations.mco.desired_config ^= how == 3;
         it.annotations.mco.current_config ^= how == 4;
         it.annotations.mco.applied_drain += how == 5; it.annotations.mco.state += how == 6;
         it.status.conditions.in_place += how == 7);
    if (how == 8)
        EDIT(s, WORLD, Node, 1,
             condition_set(&it.status.conditions, CONDITION_READY, STATUS_FALSE,
                           stream_stamp(s, 0)));
    if (how == 9)
        stream_remove(s, ACTOR_WORLD, KIND_NODE, 1);
    if (how == 10)
        stream_remove(s, ACTOR_USER, KIND_MACHINE, 1);
    if (how == 12)
        stream_remove(s, ACTOR_USER, KIND_MACHINESET, 1);
    if (how == 13)
        DELETE(s, USER, MACHINE, 1);
    if (how == 11)
        stream_scale(s, ACTOR_AUTOSCALER, 6);
}

TEST(each_sign_of_life_gives_a_pool_its_limit_again) {
    for (int how = 0; how <= 14; how++) {
        g_autoptr(Stream) s = stream_open(WORKER("drainTimeout: 1m"));
        stream_scale(s, ACTOR_USER, 5);
        stream_run(s, 10 * MINUTE);
        move(s, how);
        CHECK_CONTAINS(stream_settle(s, CHECK_CONVERGES), how < 14 ? " 25m" : " 15m");
    }
}

TEST(a_pool_that_is_unsettled_after_a_gap_has_its_limit_from_then) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    checks_note_gap(s->checks, EVIDENCE_POOLS);
    stream_scale(s, ACTOR_USER, 5);
    stream_run(s, HOUR);
    checks_note_gap(s->checks, 0);
    CHECK_TEXT(stream_settle(s, CHECK_CONVERGES), "size 1h15m");
}

TEST(a_pool_that_waits_as_asked_is_watched_until_it_is_at_rest) {
    g_autoptr(Stream) s = stream_open(WORKER("disableHealthTimeout: true"));
    set_phase(s, 1, PHASE_UNKNOWN);
    sim_run(s->sim, checks_overtime(s->checks));
    set_phase(s, 1, PHASE_FAILED);
    CHECK_TEXT(stream_settle(s, CHECK_CONVERGES), "failed 15m10s");
}

TEST(pools_do_not_share_their_bounds_unless_they_are_zones_of_one) {
    g_autoptr(Stream) s = stream_open(
        "pools: [{name: a, replicas: 1, maxSurge: 10%}, {name: b, replicas: 1, maxSurge: 10%}]");
    Machine surplus = *store_machine(&s->api->truth, (Name){1, 1});
    surplus.meta.name.number = 2;
    api_put(s->api, ACTOR_MACHINESET, &surplus.meta);
    stream_begin_rollout(s);
    stream_add_machine(s, 2, 2);
    CHECK_TEXT(stream_end(s, CHECK_ROLLOUT_WITHIN_BOUNDS), "");
}

TEST(a_machine_that_is_made_for_a_set_or_a_pool_that_has_gone_is_no_waste) {
    static const Kind kinds[] = {KIND_POOL, KIND_MACHINESET};
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        stream_remove(s, ACTOR_USER, kinds[i], i);
        stream_add_machine(s, 4, 1);
        DELETE(s, MACHINESET, MACHINE, 4);
        CHECK_TEXT(stream_end(s, CHECK_NO_WASTED_MACHINE), "");
    }
}

TEST(a_drain_that_begins_again_has_its_timeout_again) {
    g_autoptr(Stream) s = stream_open(TIMEOUTS);
    DELETE(s, USER, MACHINE, 3);
    EDIT(s, TERMINATION, Machine, 3, it.status.phase = PHASE_TERMINATING;
         it.status.operation.next = NEXT_DRAIN);
    CHECK_TEXT(stream_settle(s, CHECK_CONVERGES), "terminating 1h45m30s");
}

TEST(a_scale_down_is_no_rollout) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    DELETE(s, MACHINESET, MACHINE, 2);
    CHECK_TEXT(stream_end(s, CHECK_ROLLOUT_WITHIN_BOUNDS), "");
}
