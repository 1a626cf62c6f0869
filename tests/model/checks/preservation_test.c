// The checks on preservation, at the edges of what they allow.
#include "tests/model/checks/stream.h"

static void preserve(Stream *s, uint32_t number, Preserve value, Phase phase, Duration length) {
    EDIT(s, USER, Machine, number, it.annotations.preserve = value);
    EDIT(s, MACHINE, Machine, number, it.status.phase = phase;
         it.status.preserved_until = length > 0 ? stream_stamp(s, length) : NO_STAMP);
}

typedef enum {
    NO_EXCUSE,
    EXPIRED,
    ROLLOUT,
    POOL_DELETED,
    SET_DELETED,
    SCALED_DOWN,
    MARKED,
    RELEASED,
    NODE_SAYS_NO,
    EXCUSES
} Excuse;

TEST(a_failed_machine_that_is_to_be_preserved_goes_only_with_an_excuse) {
    for (Excuse excuse = NO_EXCUSE; excuse < EXCUSES; excuse++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        if (excuse == NODE_SAYS_NO)
            EDIT(s, USER, Node, 2, it.annotations.preserve = PRESERVE_FALSE);
        preserve(s, 2, PRESERVE_WHEN_FAILED, PHASE_FAILED,
                 MINUTE + (excuse == EXPIRED ? 0 : SECOND));
        stream_run(s, MINUTE);
        if (excuse == ROLLOUT)
            stream_begin_rollout(s);
        if (excuse == POOL_DELETED)
            DELETE(s, USER, POOL, 0);
        if (excuse == SET_DELETED)
            DELETE(s, USER, MACHINESET, 1);
        if (excuse == SCALED_DOWN)
            stream_scale(s, ACTOR_USER, 2);
        if (excuse == MARKED)
            EDIT(s, USER, Machine, 2, machine_set_priority(&it, PRIORITY_DELETE_FIRST));
        if (excuse == RELEASED)
            EDIT(s, USER, Machine, 2, it.annotations.preserve = PRESERVE_ABSENT);
        DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED),
                   excuse == NO_EXCUSE ? "before-expiry 1m" : "");
    }
}

TEST(auto_preservation_has_only_so_many_places_and_one_turn_for_each_failure) {
    for (int mode = 0; mode < 5; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER("autoPreserveFailedMachineMax: 1"));
        if (mode == 1)
            EDIT(s, MACHINESET, Machine, 1, it.annotations.preserve = PRESERVE_AUTO);
        EDIT(s, MACHINE, Machine, 2, it.status.phase = PHASE_FAILED;
             it.status.preserved_until = mode >= 3 ? stream_stamp(s, 0) : NO_STAMP);
        EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = NO_STAMP;
             it.annotations.preserve = mode == 2 ? PRESERVE_FALSE : PRESERVE_ABSENT);
        if (mode == 4) {
            EDIT(s, MACHINE, Machine, 2, it.status.phase = PHASE_RUNNING);
            EDIT(s, MACHINE, Machine, 2, it.status.phase = PHASE_FAILED);
        }
        DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED),
                   mode == 0 || mode == 4 ? "place-free 0s" : "");
    }
}

TEST(the_autoscaler_must_not_name_a_machine_that_it_can_know_to_be_preserved) {
    static const struct {
        Duration named_at; // from the preservation
        Actor actor;
        bool allowed;
    } rows[] = {{150 * SECOND, ACTOR_AUTOSCALER, false},
                {149 * SECOND, ACTOR_AUTOSCALER, true},
                {-1, ACTOR_AUTOSCALER, true},
                {150 * SECOND, ACTOR_USER, true}};
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        Duration named_at = rows[i / 2].named_at;
        g_autoptr(Stream) s = stream_open(WORKER(""));
        if (named_at >= 0) {
            preserve(s, 2, PRESERVE_NOW, PHASE_RUNNING, DAY);
            stream_run(s, named_at);
        }
        Machine marked = *store_machine(&s->api->truth, (Name){0, 2});
        machine_set_priority(&marked, PRIORITY_DELETE_FIRST);
        if (i % 2 == 0)
            stream_list(s, rows[i / 2].actor, 2);
        else
            api_put(s->api, rows[i / 2].actor, &marked.meta);
        if (named_at < 0)
            preserve(s, 2, PRESERVE_NOW, PHASE_RUNNING, DAY);
        stream_run(s, 5 * MINUTE - s->sim->now);
        DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED),
                   rows[i / 2].allowed ? "" : "scaled-down 5m");
    }
}

TEST(a_set_deletes_a_preserved_machine_last) {
    for (int mode = 0; mode < 9; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        preserve(s, 2, PRESERVE_NOW, PHASE_RUNNING, mode == 1 ? 5 * MINUTE : DAY);
        preserve(s, 1, PRESERVE_NOW, PHASE_RUNNING, DAY);
        stream_run(s, mode == 2 ? 2 * MINUTE : 5 * MINUTE);
        stream_scale(s, ACTOR_USER, mode == 3 ? 1 : 2);
        if (mode == 4)
            stream_begin_rollout(s);
        if (mode == 5)
            DELETE(s, USER, POOL, 0);
        if (mode == 6)
            DELETE(s, USER, MACHINE, 3);
        if (mode == 7)
            EDIT(s, USER, Node, 2, it.annotations.preserve = PRESERVE_FALSE);
        if (mode == 8)
            DELETE(s, ORPHANS, VM, 2);
        else
            DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED), mode == 0   ? "chosen-first 5m"
                                                               : mode == 8 ? "vm-deleted 5m"
                                                                           : "");
    }
}

TEST(an_expiry_goes_only_when_it_is_due_or_no_longer_wanted) {
    static const struct {
        Preserve value;
        Phase before, after;
        Duration length;
        bool allowed;
    } rows[] = {
        {PRESERVE_NOW, PHASE_RUNNING, PHASE_RUNNING, 5 * MINUTE + SECOND, false},
        {PRESERVE_NOW, PHASE_RUNNING, PHASE_RUNNING, 5 * MINUTE, true},
        {PRESERVE_NOW, PHASE_RUNNING, PHASE_TERMINATING, DAY, true},
        {PRESERVE_FALSE, PHASE_FAILED, PHASE_FAILED, DAY, true},
        {PRESERVE_WHEN_FAILED, PHASE_FAILED, PHASE_IN_PLACE_UPDATING, DAY, false},
        {PRESERVE_WHEN_FAILED, PHASE_UNKNOWN, PHASE_FAILED, DAY, false},
        {PRESERVE_WHEN_FAILED, PHASE_FAILED, PHASE_RUNNING, DAY, true},
        {PRESERVE_WHEN_FAILED, PHASE_UNKNOWN, PHASE_UNKNOWN, DAY, true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        preserve(s, 2, rows[i].value, rows[i].before, rows[i].length);
        stream_run(s, 5 * MINUTE);
        EDIT(s, MACHINE, Machine, 2, it.status.phase = rows[i].after;
             it.status.preserved_until = NO_STAMP);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED),
                   rows[i].allowed ? "" : "expiry-wiped 5m");
    }
}

TEST(a_nodes_annotation_takes_a_moment_to_protect_an_expiry) {
    for (Duration age = 149 * SECOND; age <= 150 * SECOND; age += SECOND) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        preserve(s, 2, PRESERVE_ABSENT, PHASE_RUNNING, DAY);
        EDIT(s, USER, Node, 2, it.annotations.preserve = PRESERVE_NOW);
        stream_run(s, age);
        EDIT(s, WORLD, Node, 2, it.annotations.not_managed = true);
        EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = NO_STAMP);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED),
                   age < 150 * SECOND ? "" : "expiry-wiped 2m30s");
    }
}

TEST(an_expiry_is_a_suspicion_once_it_has_passed) {
    for (Duration end = 9 * MINUTE; end <= 10 * MINUTE; end += MINUTE) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        preserve(s, 2, PRESERVE_NOW, PHASE_FAILED, 10 * MINUTE);
        stream_run(s, end);
        CHECK_TEXT(stream_settle(s, CHECK_PRESERVATION_EXPIRES),
                   end < 10 * MINUTE ? "" : "overdue 30m");
    }
}

TEST(a_second_preservation_needs_a_recovery_or_a_user) {
    for (int mode = 0; mode < 5; mode++) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        preserve(s, 2, PRESERVE_ABSENT, PHASE_FAILED, mode == 4 ? 2 * MINUTE : MINUTE);
        stream_run(s, MINUTE);
        EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = NO_STAMP;
             it.status.phase = mode == 1 ? PHASE_RUNNING : PHASE_FAILED);
        if (mode == 2)
            EDIT(s, USER, Machine, 2, it.annotations.preserve = PRESERVE_NOW);
        EDIT(s, USER, Node, 2, it.annotations.not_managed = true;
             it.annotations.preserve = mode == 3 ? PRESERVE_NOW : PRESERVE_ABSENT);
        EDIT(s, USER, Machine, 2, it.labels.force_drain = true);
        EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = stream_stamp(s, DAY);
             it.status.phase = PHASE_FAILED);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_EXPIRES), mode == 0 ? "preserved-anew 1m" : "");
    }
}

TEST(a_user_who_withdraws_a_wish_ends_only_the_present_failures_turn) {
    for (int failed = 0; failed <= 1; failed++) {
        g_autoptr(Stream) s = stream_open(WORKER("autoPreserveFailedMachineMax: 1"));
        preserve(s, 2, PRESERVE_WHEN_FAILED, failed ? PHASE_FAILED : PHASE_RUNNING, 0);
        preserve(s, 2, PRESERVE_ABSENT, PHASE_FAILED, 0);
        DELETE(s, MACHINESET, MACHINE, 2);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED), failed ? "" : "place-free 0s");
    }
}

TEST(the_cloud_may_lose_a_preserved_machines_vm) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    preserve(s, 2, PRESERVE_NOW, PHASE_FAILED, DAY);
    EDIT(s, MACHINE, Vm, 2, it.meta.other_metadata++);
    DELETE(s, WORLD, VM, 2);
    CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED), "");
}

TEST(a_naming_is_judged_once_when_it_is_made) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    preserve(s, 2, PRESERVE_NOW, PHASE_RUNNING, DAY);
    stream_run(s, 5 * MINUTE);
    stream_list(s, ACTOR_AUTOSCALER, 2);
    stream_list(s, ACTOR_USER, 2);
    DELETE(s, MACHINESET, MACHINE, 2);
    CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED), "scaled-down 5m");
}

TEST(an_expiry_that_is_moved_is_timed_anew) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    preserve(s, 2, PRESERVE_NOW, PHASE_FAILED, 10 * MINUTE);
    preserve(s, 2, PRESERVE_NOW, PHASE_FAILED, 20 * MINUTE);
    stream_run(s, HOUR);
    CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_EXPIRES), "overdue 40m");
}

TEST(a_wish_is_a_users_annotation_on_the_machine_or_its_node_seen_or_found) {
    static const Actor authors[] = {ACTOR_USER, ACTOR_MACHINE};
    for (int mode = 0; mode < 16; mode++) {
        bool on_node = mode & 1, in_gap = mode & 2, by_controller = mode & 4, automatic = mode & 8;
        g_autoptr(Stream) s = stream_open(WORKER(""));
        checks_note_gap(s->checks, in_gap ? EVIDENCE_POOLS : 0);
        Machine machine = *store_machine(&s->api->truth, (Name){0, 2});
        Node node = *store_node(&s->api->truth, (Name){0, 2});
        machine.annotations.preserve = automatic ? PRESERVE_AUTO : PRESERVE_WHEN_FAILED;
        node.annotations.preserve = automatic ? PRESERVE_EMPTY : PRESERVE_WHEN_FAILED;
        api_put(s->api, authors[by_controller], on_node ? &node.meta : &machine.meta);
        checks_note_gap(s->checks, 0);
        EDIT(s, MACHINE, Machine, 2, it.status.phase = PHASE_FAILED);
        DELETE(s, MACHINESET, MACHINE, 2);
        bool asked = !automatic && (in_gap || !by_controller);
        CHECK_TEXT(stream_end(s, CHECK_PRESERVATION_HONOURED), asked    ? "user-asked 0s"
                                                               : in_gap ? "gap"
                                                                        : "");
    }
}

TEST(a_preservation_that_is_prolonged_in_overtime_is_settled) {
    for (Duration length = 0; length <= HOUR; length += HOUR) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        preserve(s, 2, PRESERVE_NOW, PHASE_FAILED, MINUTE);
        stream_run(s, 2 * MINUTE);
        checks_overtime(s->checks);
        EDIT(s, MACHINE, Machine, 2, it.status.preserved_until = stream_stamp(s, length));
        CHECK_TEXT(stream_settle(s, CHECK_PRESERVATION_EXPIRES), length == 0 ? "overdue 22m" : "");
    }
}
