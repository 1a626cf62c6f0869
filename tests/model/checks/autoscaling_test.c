// The checks of the autoscaler's purpose, of leftover marks and of write loops, at the edges of
// what they allow.
#include "tests/model/checks/stream.h"

#define SCALED(flags, pool, web)                                                                   \
    "autoscaler: {defaults: binary, flags: {" flags                                                \
    "}}, " WORKER("capacity: {cpu: 4, memory: 4Gi}, " pool) WEB(web)
#define FREE "min: 0, max: 5"

static void unbind(Stream *s, uint32_t pod) {
    EDIT(s, WORLD, Pod, pod, it.spec.node = (Name){0});
}

static void set_ready(Stream *s, uint32_t node, bool ready) {
    EDIT(s, WORLD, Node, node,
         condition_set(&it.status.conditions, CONDITION_READY, ready ? STATUS_TRUE : STATUS_UNKNOWN,
                       stream_stamp(s, 0)));
}

TEST(a_pod_starves_only_if_the_limits_allow_a_node_that_would_take_it) {
    static const struct {
        const char *keys, *verdict;
    } rows[] = {
        {SCALED("", FREE, ""), "pool-could-grow 45m"},
        {SCALED("max-node-provision-time: 20m, new-pod-scale-up-delay: 1m", FREE, ""),
         "pool-could-grow 56m"},
        {SCALED("max-node-group-backoff-duration: 1h", FREE, ""), "pool-could-grow 1h15m"},
        {SCALED("scan-interval: 10m", FREE, ""), "pool-could-grow 58m"},
        {SCALED("max-nodes-total: 4", FREE, ""), "pool-could-grow 45m"},
        {SCALED("max-nodes-total: 3", FREE, ""), ""},
        {SCALED("", "min: 0, max: 3", ""), ""},
        {SCALED("", "", ""), ""},
        {SCALED("", FREE, "requests: {cpu: 5}"), ""},
        {SCALED("", FREE, "priority: -10"), "pool-could-grow 45m"},
        {SCALED("", FREE, "priority: -11"), ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(rows[i].keys);
        unbind(s, 2);
        CHECK_TEXT(stream_settle(s, CHECK_NO_STARVED_POD), rows[i].verdict);
    }
}

TEST(whatever_keeps_the_autoscaler_from_its_work_gives_it_its_time_again) {
    static const char *const verdicts[] = {"45m",     "55m", "45m", "55m", "45m",
                                           "1h30m1s", "55m", "",    ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(SCALED("ok-total-unready-count: 1", FREE, ""));
        unbind(s, 2);
        stream_run(s, 10 * MINUTE);
        if (mode == 1 || mode == 2)
            stream_refuse(s, (Request){.actor = ACTOR_AUTOSCALER,
                                       .verb = mode == 1 ? VERB_GET : VERB_EVICT,
                                       .result = API_TOO_MANY_REQUESTS});
        stream_refuse(s, (Request){.actor = ACTOR_MACHINE, .result = API_INTERNAL});
        set_ready(s, 1, mode != 3 && mode != 4);
        set_ready(s, 2, mode != 3);
        set_ready(s, 2, true);
        if (mode == 5)
            faults_pause(&s->api->faults, ACTOR_AUTOSCALER, SECOND);
        if (mode == 6) {
            stream_scale(s, ACTOR_AUTOSCALER, 4);
            stream_scale(s, ACTOR_AUTOSCALER, 3);
        }
        if (mode == 7)
            api_set_pool_limits(s->api, 0, (PoolLimits){0, 3, 0});
        if (mode == 8)
            DELETE(s, WORLD, POD, 2);
        stream_run(s, 2 * HOUR);
        const char *verdict = stream_end(s, CHECK_NO_STARVED_POD);
        CHECK_TEXT(*verdict != '\0' ? strchr(verdict, ' ') + 1 : verdict, verdicts[mode]);
    }
}

TEST(a_pool_that_is_tried_in_overtime_has_done_what_it_could) {
    g_autoptr(Stream) s = stream_open(SCALED("", FREE, ""));
    unbind(s, 2);
    sim_run(s->sim, checks_overtime(s->checks));
    stream_scale(s, ACTOR_AUTOSCALER, 4);
    stream_scale(s, ACTOR_AUTOSCALER, 3);
    CHECK_TEXT(stream_settle(s, CHECK_NO_STARVED_POD), "");
}

TEST(a_node_is_unneeded_only_if_it_is_a_candidate_and_its_pods_can_move) {
    static const struct {
        const char *keys, *verdict;
    } rows[] = {
        {SCALED("", FREE, "requests: {cpu: 1999m}"), "underused 40m"},
        {SCALED("", FREE, "requests: {cpu: 2}"), ""},
        {SCALED("unremovable-node-recheck-timeout: 1h", FREE, ""), "underused 1h13m20s"},
        {SCALED("", FREE, "requests: {memory: 2Gi}"), ""},
        {SCALED("scale-down-utilization-threshold: 0.9", FREE, "requests: {cpu: 2}"),
         "underused 40m"},
        {SCALED("scale-down-utilization-threshold: 0.9", FREE, "requests: {cpu: 2001m}"), ""},
        {SCALED("scale-down-unneeded-time: 1h", FREE, ""), "underused 1h30m"},
        {SCALED("scale-down-delay-after-add: 20m", FREE, ""), "underused 50m"},
        {SCALED("scale-down-delay-after-delete: 25m", FREE, ""), "underused 55m"},
        {SCALED("scale-down-enabled: false", FREE, ""), ""},
        {SCALED("", "min: 2, max: 3", "pdb: {maxUnavailable: 1}"), "underused 40m"},
        {SCALED("", "min: 3, max: 3", ""), ""},
        {SCALED("", FREE, "pdb: {maxUnavailable: 0}"), ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(rows[i].keys);
        stream_run(s, 2 * HOUR);
        CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), rows[i].verdict);
    }
}

TEST(an_empty_node_may_stay_while_something_holds_it) {
    static const char *const verdicts[] = {"empty 45m", "", "",         "",        "",
                                           "",          "", "empty 1h", "empty 1h"};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(SCALED("", FREE, "requests: {cpu: 3}"));
        stream_run(s, 5 * MINUTE);
        DELETE(s, WORLD, POD, 2);
        stream_run(s, 15 * MINUTE);
        EDIT(s, MACHINE, Node, 2, it.annotations.scale_down_disabled = mode == 1 || mode == 7;
             node_set_taint(&it, TAINT_TO_BE_DELETED, mode == 2));
        EDIT(s, MACHINE, Node, 2, it.annotations.scale_down_disabled = mode == 1);
        if (mode == 3)
            EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = stream_stamp(s, DAY));
        if (mode == 4)
            EDIT(s, USER, Pool, 0, it.spec.template_number = 2; it.spec.paused = true);
        if (mode == 5)
            unbind(s, 1);
        set_ready(s, 2, mode != 6 && mode != 8);
        set_ready(s, 2, mode != 6);
        stream_run(s, 2 * HOUR);
        CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), verdicts[mode]);
    }
}

TEST(a_scale_up_is_to_be_taken_back_once_no_pod_waits) {
    static const char *const verdicts[] = {"scale-up-kept 1h", "", "scale-up-kept 1h10m", "", ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(SCALED("", FREE, "requests: {cpu: 3}"));
        stream_scale(s, mode == 1 ? ACTOR_USER : ACTOR_AUTOSCALER, 4);
        stream_add_machine(s, 4, 1);
        if (mode == 2 || mode == 3)
            unbind(s, 1);
        stream_run(s, 10 * MINUTE);
        if (mode == 2)
            EDIT(s, WORLD, Pod, 1, it.spec.node = ((Name){0, 1}));
        if (mode == 4)
            EDIT(s, MACHINE, Machine, 4, it.status.preserved_until = stream_stamp(s, DAY));
        stream_run(s, 2 * HOUR);
        CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), verdicts[mode]);
    }
}

static void mark(Stream *s, Reason reason) {
    if (reason == REASON_LEFT_PRIORITY)
        EDIT(s, MACHINEDEPLOYMENT, Machine, 2, machine_set_priority(&it, PRIORITY_DELETE_FIRST));
    EDIT(s, MACHINEDEPLOYMENT, Node, 2, it.meta.finalizer = true;
         it.annotations.scale_down_disabled = it.annotations.scale_down_disabled_by_mcm =
             reason == REASON_LEFT_SCALE_DOWN_DISABLED;
         node_set_taint(&it, TAINT_PREFER_NO_SCHEDULE, reason == REASON_LEFT_ROLLOUT_TAINT);
         node_set_taint(&it, TAINT_UPDATE_IN_PROGRESS, reason == REASON_LEFT_UPDATE_TAINT);
         node_set_taint(&it, TAINT_DELETION_CANDIDATE, reason == REASON_LEFT_SOFT_TAINT));
    if (reason == REASON_LEFT_FINALIZER)
        DELETE(s, USER, NODE, 2);
}

TEST(each_mark_has_its_purposes) {
    // By what is going on: nothing, a paused pool, a scale-up, the machine's deletion, its
    // preservation, a cordon, or the node is empty.
    static const struct {
        Reason reason;
        const char *left;
    } rows[] = {
        {REASON_LEFT_PRIORITY, "x...x.x"},
        {REASON_LEFT_FINALIZER, "xxx.xxx"},
        {REASON_LEFT_SCALE_DOWN_DISABLED, "x....xx"},
        {REASON_LEFT_ROLLOUT_TAINT, "x...xxx"},
        {REASON_LEFT_SOFT_TAINT, "xx..xx."},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (int mode = 0; rows[i].left[mode] != '\0'; mode++) {
            g_autoptr(Stream) s = stream_open(SCALED("", FREE, "requests: {cpu: 3}"));
            mark(s, rows[i].reason);
            EDIT(s, USER, Pool, 0, it.spec.paused = mode == 1; it.spec.replicas += mode == 2);
            if (mode == 3)
                DELETE(s, USER, MACHINE, 2);
            if (mode == 4)
                EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = stream_stamp(s, DAY));
            EDIT(s, USER, Node, 2, it.spec.unschedulable = mode == 5);
            if (mode == 6)
                DELETE(s, WORLD, POD, 2);
            g_autofree char *verdict = g_strconcat(reason_info[rows[i].reason].name, " 30m", NULL);
            CHECK_TEXT(stream_settle(s, CHECK_NO_LEFTOVER_MARK),
                       rows[i].left[mode] == 'x' ? verdict : "");
        }
    }
}

TEST(the_update_taint_is_left_once_no_node_awaits_an_update) {
    for (uint32_t config = 1; config <= 2; config++) {
        g_autoptr(Stream) s = stream_open(WORKER("manager: mco"));
        mark(s, REASON_LEFT_UPDATE_TAINT);
        EDIT(s, USER, Pool, 0, it.spec.template_number = config);
        CHECK_TEXT(stream_settle(s, CHECK_NO_LEFTOVER_MARK), config == 1 ? "update-taint 30m" : "");
    }
}

TEST(a_mark_is_timed_from_the_last_change_that_could_have_ended_its_purpose) {
    static const char *const verdicts[] = {"soft-taint 40m", "soft-taint 50m", "soft-taint 50m",
                                           "soft-taint 1h",  "soft-taint 45m", ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s = stream_open(SCALED("", FREE, "requests: {cpu: 3}"));
        mark(s, REASON_LEFT_SOFT_TAINT);
        stream_run(s, 20 * MINUTE);
        if (mode == 1)
            EDIT(s, USER, Pool, 0, it.status.updated++);
        if (mode == 2) {
            unbind(s, 1);
            EDIT(s, WORLD, Pod, 1, it.spec.node = ((Name){0, 2}));
        }
        if (mode == 3) {
            stream_scale(s, ACTOR_AUTOSCALER, 4);
            stream_scale(s, ACTOR_AUTOSCALER, 3);
        }
        if (mode == 4)
            faults_pause(&s->api->faults, ACTOR_AUTOSCALER, 15 * MINUTE);
        stream_run(s, mode == 5 ? 0 : 20 * MINUTE);
        checks_overtime(s->checks);
        if (mode == 5)
            mark(s, REASON_COUNT);
        CHECK_TEXT(stream_settle(s, CHECK_NO_LEFTOVER_MARK), verdicts[mode]);
    }
}

TEST(a_loop_is_two_controllers_that_undo_the_same_write_and_go_on) {
    static const struct {
        Actor rival;
        int rounds;
        Duration period;
        bool new_values, user_joins, loops;
    } rows[] = {
        {ACTOR_MACHINE, 200, SECOND, false, false, true},
        {ACTOR_MACHINE, 100, SECOND, false, false, false},
        {ACTOR_MACHINE, 12, 10 * MINUTE, false, false, true},
        {ACTOR_MACHINE, 8, 10 * MINUTE, false, false, false},
        {ACTOR_MACHINE, 200, SECOND, true, false, false},
        {ACTOR_MACHINE, 200, SECOND, false, true, false},
        {ACTOR_AUTOSCALER, 200, SECOND, false, false, false},
        {ACTOR_WORLD, 200, SECOND, false, false, false},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        size_t row = i / 2;
        g_autoptr(Stream) s = stream_open(WORKER(""));
        for (int round = 0; round < rows[row].rounds; round++) {
            int32_t value = 4 + (rows[row].new_values ? round : 0);
            Machine machine = *store_machine(&s->api->truth, (Name){0, 2});
            Pool pool = *store_pool(&s->api->truth, (Name){0, 0});
            if (i % 2 == 0)
                EDIT(s, AUTOSCALER, Machine, 2, it.annotations.priority = value);
            else
                EDIT(s, AUTOSCALER, Pool, 0, it.spec.replicas = value);
            api_put(s->api, rows[row].rival, i % 2 == 0 ? &machine.meta : &pool.meta);
            if (rows[row].user_joins) {
                EDIT(s, USER, Machine, 2, it.meta.other_metadata++);
                EDIT(s, USER, Pool, 0, it.meta.other_metadata++);
            }
            stream_run(s, rows[row].period);
        }
        CHECK_INT(*stream_settle(s, CHECK_NO_WRITE_LOOP) != '\0', rows[row].loops);
    }
}

TEST(a_loop_may_be_over_a_set_or_a_node_but_not_over_counts) {
    for (int mode = 0; mode < 3; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        for (int round = 0; round < 200; round++) {
            EDIT(s, OVERSHOOT, MachineSet, 1, it.labels.frozen = mode == 0;
                 it.status.counts.ready -= mode == 1);
            EDIT(s, MACHINESET, MachineSet, 1, it.labels.frozen = false;
                 it.status.counts.ready = 3);
            EDIT(s, AUTOSCALER, Node, 1, it.status.volumes_attached = mode == 2);
            EDIT(s, MACHINE, Node, 1, it.status.volumes_attached = 0);
            stream_run(s, SECOND);
        }
        CHECK_INT(*stream_end(s, CHECK_NO_WRITE_LOOP) != '\0', mode != 1);
    }
}

TEST(a_priority_is_the_users_if_a_user_listed_the_machine) {
    static const Actor listers[] = {ACTOR_USER, ACTOR_AUTOSCALER};
    for (size_t i = 0; i < COUNT_OF(listers); i++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        stream_list(s, listers[i], 2);
        stream_list(s, ACTOR_MACHINEDEPLOYMENT, 2);
        EDIT(s, USER, Pool, 0, it.meta.other_metadata++);
        mark(s, REASON_LEFT_PRIORITY);
        CHECK_TEXT(stream_settle(s, CHECK_NO_LEFTOVER_MARK), i == 0 ? "" : "priority 30m");
    }
}

TEST(pods_may_move_to_the_roomiest_open_node) {
    for (uint32_t roomy = 2; roomy <= 3; roomy++) {
        for (int cordoned = 0; cordoned <= 1; cordoned++) {
            g_autoptr(Stream) s = stream_open("autoscaler: {defaults: binary}, " WORKER(
                "capacity: {cpu: 4}, " FREE) "workloads: [{name: web, replicas: 7, requests: {cpu: "
                                             "1}}]");
            for (uint32_t pod = 1; pod <= 7; pod++) {
                unbind(s, pod);
                EDIT(s, WORLD, Pod, pod,
                     it.spec.node = ((Name){0, pod == 1   ? 1
                                               : pod <= 3 ? roomy
                                                          : 5 - roomy}));
            }
            EDIT(s, USER, Node, roomy, it.spec.unschedulable = cordoned);
            stream_run(s, HOUR);
            CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), cordoned ? "" : "underused 40m");
        }
    }
}

TEST(only_scale_ups_that_may_bring_a_node_put_off_a_scale_down) {
    static const struct {
        int scale_ups;
        bool node_joins;
        const char *verdict;
    } rows[] = {{3, false, "empty 2h"},
                {4, false, "empty 2h scale-up"},
                {4, true, "empty 2h10m"},
                {0, true, "empty 1h30m"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s =
            stream_open("autoscaler: {defaults: binary, flags: {scale-down-delay-after-add: 1h}}, "
                        "pools: [{name: a, replicas: 1, min: 0, max: 1}, {name: b, replicas: 0}]");
        for (int turn = 1; turn <= 4; turn++) {
            stream_run(s, 10 * MINUTE);
            EDIT_NAMED(s, AUTOSCALER, Pool, ((Name){1, 0}),
                       it.spec.replicas += turn <= rows[i].scale_ups);
        }
        Node node = node_new(s->api->spec, (Name){1, 1});
        if (rows[i].node_joins)
            api_put(s->api, ACTOR_WORLD, &node.meta);
        stream_run(s, 3 * HOUR);
        CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), rows[i].verdict);
    }
}

TEST(only_the_autoscalers_own_scale_down_begins_a_cool_down) {
    static const Actor actors[] = {ACTOR_AUTOSCALER, ACTOR_USER};
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        g_autoptr(Stream) s = stream_open(SCALED("scale-down-delay-after-delete: 1h", FREE, ""));
        stream_run(s, 10 * MINUTE);
        stream_scale(s, actors[i], 2);
        stream_remove(s, ACTOR_MACHINESET, KIND_MACHINE, 3);
        stream_run(s, 3 * HOUR);
        CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE),
                   i == 0 ? "underused 1h40m" : "underused 1h30m");
    }
}

TEST(a_pool_that_is_being_deleted_is_none_of_the_autoscalers) {
    for (int gone = 0; gone <= 1; gone++) {
        g_autoptr(Stream) s = stream_open(SCALED("", FREE, ""));
        unbind(s, 2);
        DELETE(s, USER, POOL, 0);
        if (gone)
            stream_remove(s, ACTOR_MACHINEDEPLOYMENT, KIND_POOL, 0);
        stream_run(s, 2 * HOUR);
        CHECK_TEXT(stream_end(s, CHECK_NO_STARVED_POD), "");
        CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), "");
    }
}

TEST(the_soft_taint_may_stay_while_the_autoscaler_has_stopped) {
    static const char *const verdicts[] = {"", "soft-taint 40m", ""};
    for (size_t mode = 0; mode < COUNT_OF(verdicts); mode++) {
        g_autoptr(Stream) s =
            stream_open(SCALED("ok-total-unready-count: 0", FREE, "requests: {cpu: 3}"));
        mark(s, REASON_LEFT_SOFT_TAINT);
        if (mode == 2)
            checks_overtime(s->checks);
        set_ready(s, 1, false);
        stream_run(s, 10 * MINUTE);
        set_ready(s, 1, mode != 0);
        CHECK_TEXT(stream_settle(s, CHECK_NO_LEFTOVER_MARK), verdicts[mode]);
    }
}

TEST(the_soft_taint_of_a_node_with_the_hard_one_is_not_reported_as_well) {
    g_autoptr(Stream) s = stream_open(SCALED("", FREE, "requests: {cpu: 3}"));
    mark(s, REASON_LEFT_SOFT_TAINT);
    EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, true));
    CHECK_TEXT(stream_settle(s, CHECK_NO_LEFTOVER_MARK), "");
    CHECK_TEXT(stream_settle(s, CHECK_NO_STRANDED_CORDON), "never-marked 15m");
}
