// The checks on drains and cordons, at the edges of what they allow.
#include "tests/model/checks/stream.h"

#define BUDGETED WORKER("drainTimeout: 10m, maxEvictRetries: 2") WEB("pdb: {minAvailable: 3}")

static void preserve_failed(Stream *s) {
    EDIT(s, MACHINE, Machine, 2, it.status.phase = PHASE_FAILED;
         it.status.updated_at = stream_stamp(s, 0);
         it.status.preserved_until = stream_stamp(s, DAY));
}

static void delete_machine(Stream *s) {
    DELETE(s, USER, MACHINE, 2);
}

static void select_for_update(Stream *s) {
    EDIT(s, MACHINE, Node, 2, it.labels.update_selected = true;
         condition_set_in_place(&it.status.conditions, IN_PLACE_SELECTED, stream_stamp(s, 0)));
}

static void set_read_only(Stream *s, ConditionStatus status) {
    EDIT(s, WORLD, Node, 2,
         condition_set(&it.status.conditions, CONDITION_READONLY_FILESYSTEM, status,
                       stream_stamp(s, 0)));
}

static void turn_read_only(Stream *s) {
    set_read_only(s, STATUS_TRUE);
}

static void stay_writable(Stream *s) {
    set_read_only(s, STATUS_FALSE);
}

TEST(each_drain_may_use_force_after_its_own_timeout_or_by_its_own_label) {
    static const struct {
        void (*begin)(Stream *s);
        Duration wait;
        bool force_deletion, force_drain, allowed;
    } rows[] = {
        {delete_machine, 599 * SECOND, false, true, false},
        {delete_machine, 600 * SECOND, false, false, true},
        {delete_machine, 0, true, false, true},
        {select_for_update, 599 * SECOND, true, false, false},
        {select_for_update, 600 * SECOND, false, false, true},
        {select_for_update, 0, false, true, true},
        {preserve_failed, 599 * SECOND, true, false, false},
        {preserve_failed, 600 * SECOND, false, false, true},
        {preserve_failed, 0, false, true, true},
        {turn_read_only, 299 * SECOND, false, false, false},
        {turn_read_only, 300 * SECOND, false, false, true},
        {stay_writable, HOUR, true, true, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(BUDGETED);
        EDIT(s, USER, Machine, 2, it.labels.force_deletion = rows[i].force_deletion;
             it.labels.force_drain = rows[i].force_drain);
        rows[i].begin(s);
        stream_run(s, rows[i].wait);
        DELETE(s, TERMINATION, VM, 2);
        CHECK_INT(*stream_end(s, CHECK_DRAINED_BEFORE_DISRUPTION) == '\0', rows[i].allowed);
        CHECK_INT(*stream_end(s, CHECK_BUDGET_RESPECTED) == '\0', rows[i].allowed);
    }
}

TEST(only_a_controllers_deletion_of_a_ready_nodes_vm_counts) {
    g_autoptr(Stream) s = stream_open(BUDGETED);
    DELETE(s, WORLD, VM, 1);
    EDIT(s, WORLD, Node, 2,
         condition_set(&it.status.conditions, CONDITION_READY, STATUS_UNKNOWN, stream_stamp(s, 0)));
    DELETE(s, TERMINATION, VM, 2);
    stream_run(s, MINUTE);
    stream_remove(s, ACTOR_USER, KIND_MACHINE, 3);
    DELETE(s, ORPHANS, VM, 3);
    CHECK_TEXT(stream_end(s, CHECK_DRAINED_BEFORE_DISRUPTION), "not-cordoned 1m");
    CHECK_TEXT(stream_end(s, CHECK_BUDGET_RESPECTED), "vm-deleted 1m");
}

TEST(a_terminating_pod_is_at_risk_unless_it_never_had_its_volume) {
    for (int mode = 0; mode < 8; mode++) {
        bool terminating = mode & 1, started = mode & 2, has_volume = mode & 4;
        g_autoptr(Stream) s = stream_open(BUDGETED);
        EDIT(s, WORLD, Pod, 2, it.meta.finalizer = true;
             it.status.started = it.status.ready = started; it.spec.volume = has_volume);
        if (terminating)
            EDIT(s, TERMINATION, Pod, 2, it.meta.deleted = stream_stamp(s, 0));
        DELETE(s, TERMINATION, VM, 2);
        CHECK_TEXT(stream_end(s, CHECK_DRAINED_BEFORE_DISRUPTION),
                   terminating && !started && has_volume ? "" : "not-cordoned 0s");
        CHECK_TEXT(stream_end(s, CHECK_BUDGET_RESPECTED),
                   started && !terminating ? "vm-deleted 0s" : "");
    }
}

TEST(an_uncordon_is_the_cause_only_while_the_node_awaits_its_disruption) {
    for (int mode = 0; mode < 5; mode++) {
        g_autoptr(Stream) s = stream_open(BUDGETED);
        EDIT(s, MACHINE, Node, 2, it.spec.unschedulable = true;
             it.labels.update_selected = mode == 1;
             node_set_taint(&it, TAINT_TO_BE_DELETED, mode == 2);
             it.annotations.mco.state = mode == 3 ? DAEMON_WORKING : DAEMON_DONE);
        if (mode == 4)
            delete_machine(s);
        EDIT(s, USER, Node, 2, it.spec.unschedulable = false);
        EDIT(s, DAEMON, Node, 2, it.status.rebooting = true);
        EDIT(s, DAEMON, Node, 2, it.annotations.not_managed = true);
        EDIT(s, USER, Node, 1, it.status.rebooting = true);
        CHECK_TEXT(stream_end(s, CHECK_DRAINED_BEFORE_DISRUPTION),
                   mode == 0 ? "not-cordoned 0s" : "user-uncordon 0s");
    }
}

TEST(a_pod_that_lands_on_a_dying_node_counts_once_unless_it_tolerates_that) {
    for (int mode = 0; mode < 4; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER("") WEB(""));
        EDIT(s, WORLD, Pod, 2, it.spec.node = (Name){0});
        EDIT(s, WORLD, Pod, 3, it.spec.node = (Name){0});
        EDIT(s, USER, Machine, 2, it.labels.force_deletion = mode == 1);
        EDIT(s, TERMINATION, Node, 2, it.spec.unschedulable = mode == 2);
        delete_machine(s);
        EDIT(s, WORLD, Vm, 2, it.meta.finalizer = true);
        DELETE(s, TERMINATION, VM, 2);
        if (mode == 3)
            stream_remove(s, ACTOR_WORLD, KIND_VM, 2);
        EDIT(s, WORLD, Pod, 2, it.spec.node = ((Name){0, 2}));
        EDIT(s, WORLD, Pod, 3, it.spec.node = ((Name){0, 2}));
        CHECK_TEXT(stream_end(s, CHECK_DRAINED_BEFORE_DISRUPTION), mode == 0 ? "landed 0s" : "");
    }
}

static void delete_pod_by_force(Stream *s, uint32_t number) {
    Request request = {
        .name = {0, number}, .actor = ACTOR_TERMINATION, .verb = VERB_DELETE, .kind = KIND_POD};
    s->api->serving = &request;
    DELETE(s, TERMINATION, POD, number);
    s->api->serving = NULL;
}

TEST(a_pod_may_be_deleted_once_its_evictions_are_used_up_or_its_budget_allows) {
    static const struct {
        const char *keys;
        int refusals;
        bool allowed;
    } rows[] = {
        {BUDGETED, 1, false},
        {BUDGETED, 2, true},
        {WORKER("drainTimeout: 1m") WEB("pdb: {minAvailable: 3}"), 2, false},
        {WORKER("drainTimeout: 1m") WEB("pdb: {minAvailable: 3}"), 3, true},
        {WORKER("drainTimeout: 10s") WEB("pdb: {minAvailable: 3}"), 0, true},
        {WORKER("") WEB("pdb: {minAvailable: 2}"), 0, true},
        {WORKER("") WEB("pdb: {minAvailable: 67%}"), 0, false},
        {WORKER("") WEB("pdb: {maxUnavailable: 1}"), 0, true},
        {WORKER("") WEB("pdb: {maxUnavailable: 0}"), 0, false},
        {WORKER("") WEB(""), 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(rows[i].keys);
        delete_machine(s);
        for (int refusal = 0; refusal < rows[i].refusals; refusal++)
            stream_refuse(s, (Request){.name = {0, 2},
                                       .verb = VERB_EVICT,
                                       .kind = KIND_POD,
                                       .result = API_TOO_MANY_REQUESTS});
        stream_refuse(
            s,
            (Request){.name = {0, 2}, .verb = VERB_GET, .kind = KIND_POD, .result = API_INTERNAL});
        stream_refuse(
            s, (Request){
                   .name = {0, 2}, .verb = VERB_EVICT, .kind = KIND_POD, .result = API_CONFLICT});
        delete_pod_by_force(s, 2);
        CHECK_TEXT(stream_end(s, CHECK_BUDGET_RESPECTED), rows[i].allowed ? "" : "pod-deleted 0s");
    }
}

TEST(a_drain_that_began_in_a_gap_may_have_used_up_its_evictions) {
    g_autoptr(Stream) s = stream_open(BUDGETED);
    checks_note_gap(s->checks, EVIDENCE_REQUESTS);
    delete_machine(s);
    EDIT(s, TERMINATION, Machine, 2, it.status.operation.next = NEXT_DRAIN);
    checks_note_gap(s->checks, 0);
    delete_pod_by_force(s, 2);
    stream_run(s, MINUTE);
    delete_pod_by_force(s, 1);
    CHECK_TEXT(stream_end(s, CHECK_BUDGET_RESPECTED), "pod-deleted 1m");
}

TEST(a_preserved_node_is_drained_if_it_is_closed_in_either_way_or_empty) {
    for (int mode = 0; mode < 12; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER("") WEB(""));
        bool early = mode % 2 == 1;
        if (!early)
            preserve_failed(s);
        int how = mode / 2;
        EDIT(s, MACHINE, Node, 2, it.spec.unschedulable = how == 1;
             node_set_taint(&it, TAINT_PRESERVED, how == 2);
             node_set_taint(&it, TAINT_UNREACHABLE, how == 0));
        if (how == 3)
            DELETE(s, MACHINE, POD, 2);
        if (how == 4)
            stream_remove(s, ACTOR_USER, KIND_NODE, 2);
        if (early)
            preserve_failed(s);
        if (how == 5)
            EDIT(s, MACHINE, Machine, 2, it.status.phase = PHASE_RUNNING);
        CHECK_TEXT(stream_settle(s, CHECK_PRESERVED_NODE_DRAINED),
                   how == 0 ? "preserved-when-failed 15m" : "");
    }
}

TEST(a_closed_node_has_a_purpose_while_something_is_to_happen_to_it) {
    for (int mode = 0; mode < 6; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        EDIT(s, MACHINE, Node, 2, it.spec.unschedulable = true; it.meta.finalizer = true);
        if (mode == 1)
            delete_machine(s);
        if (mode == 2)
            preserve_failed(s);
        if (mode == 3)
            select_for_update(s);
        if (mode == 4)
            DELETE(s, USER, NODE, 2);
        if (mode == 5)
            stream_remove(s, ACTOR_USER, KIND_MACHINE, 2);
        CHECK_TEXT(stream_settle(s, CHECK_NO_STRANDED_CORDON), mode == 0 ? "cordon 15m" : "");
    }
}

TEST(each_way_of_closing_a_node_can_strand_it) {
    static const struct {
        Taint taint;
        const char *verdict;
    } rows[] = {{TAINT_TO_BE_DELETED, "never-marked 15m"},
                {TAINT_PRESERVED, "preserved-taint 15m"},
                {TAINT_DRAINING, "cordon 15m"},
                {TAINT_DRAINED, "cordon 15m"},
                {TAINT_DELETION_CANDIDATE, ""}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        EDIT(s, MACHINE, Node, 2, node_set_taint(&it, rows[i].taint, true));
        checks_note_user_cordon(s->checks, (Name){0, 2});
        CHECK_TEXT(stream_settle(s, CHECK_NO_STRANDED_CORDON), rows[i].verdict);
    }
}

TEST(the_autoscalers_drain_holds_the_clock_of_its_node) {
    g_autoptr(Stream) s = stream_open(WORKER("") WEB(""));
    EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, true));
    EDIT(s, AUTOSCALER, Pod, 2, it.meta.finalizer = true; it.meta.deleted = stream_stamp(s, 0);
         it.meta.deleter = ACTOR_AUTOSCALER);
    stream_run(s, 20 * MINUTE);
    stream_remove(s, ACTOR_WORLD, KIND_POD, 2);
    stream_run(s, 16 * MINUTE);
    CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON), "never-marked 35m");
}

TEST(a_users_cordon_may_go_with_its_node_or_by_a_user) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    for (uint32_t node = 1; node <= 3; node++) {
        EDIT(s, USER, Node, node, it.spec.unschedulable = true);
        checks_note_user_cordon(s->checks, (Name){0, node});
    }
    stream_remove(s, ACTOR_TERMINATION, KIND_NODE, 1);
    EDIT(s, USER, Node, 2, it.spec.unschedulable = false);
    EDIT(s, MACHINE, Node, 2, it.spec.unschedulable = true);
    EDIT(s, MACHINE, Node, 2, it.spec.unschedulable = false);
    EDIT(s, MACHINE, Node, 3, it.annotations.not_managed = true);
    stream_run(s, MINUTE);
    EDIT(s, MACHINE, Node, 3, it.spec.unschedulable = false);
    CHECK_TEXT(stream_end(s, CHECK_USER_CORDON_KEPT), "lifted 1m");
}

TEST(a_stranded_node_is_reported_once) {
    g_autoptr(Stream) s = stream_open(WORKER("") WEB(""));
    EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, true));
    stream_run(s, 20 * MINUTE);
    for (uint32_t pod = 1; pod <= 2; pod++) {
        EDIT(s, AUTOSCALER, Pod, pod, it.meta.finalizer = true;
             it.meta.deleted = stream_stamp(s, 0); it.meta.deleter = ACTOR_AUTOSCALER);
        stream_remove(s, ACTOR_WORLD, KIND_POD, pod);
    }
    stream_run(s, HOUR);
    CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON), "never-marked 15m");
}
