// What a stream cannot show leaves a check unjudged, and overtime settles only what was open.
#include "tests/model/checks/stream.h"

static void strand(Stream *s, uint32_t node) {
    EDIT(s, AUTOSCALER, Node, node, it.spec.unschedulable = true);
}

TEST(a_check_without_its_evidence_is_blind_and_the_others_are_not) {
    for (EvidenceIndex index = 0; index < EVIDENCE_COUNT; index++) {
        Evidence lacking = (Evidence)(1 << index);
        g_autoptr(Stream) s = stream_open_lacking(WORKER("") "autoscaler: {}", lacking);
        for (Check check = 0; check < CHECK_COUNT; check++) {
            CHECK_TEXT(stream_end(s, check),
                       (check_info[check].needs & lacking) != 0 ? "blind" : "");
            CHECK_INT(s->verdict->unjudged[check].lacking, check_info[check].needs & lacking);
        }
    }
}

TEST(a_check_that_is_off_or_has_no_subject_is_not_unjudged) {
    g_autoptr(Stream) s = stream_open_lacking(WORKER("") "checks: {no-leak: off}",
                                              ALL_EVIDENCE ^ EVIDENCE_AUTOSCALER);
    CHECK_TEXT(stream_end(s, CHECK_NO_LEAK), "");
    CHECK_TEXT(stream_end(s, CHECK_NO_STARVED_POD), "");
}

TEST(an_autoscaler_that_is_not_known_is_not_taken_for_absent) {
    g_autoptr(Stream) s = stream_open_lacking(WORKER(""), EVIDENCE_AUTOSCALER);
    CHECK_TEXT(stream_end(s, CHECK_NO_STARVED_POD), "blind");
    CHECK_TEXT(stream_end(s, CHECK_NO_UNNEEDED_NODE), "blind");
}

TEST(what_is_open_when_a_history_ends_is_unjudged) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    strand(s, 2);
    stream_run(s, MINUTE);
    strand(s, 1);
    stream_run(s, 9 * MINUTE);
    CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON), "open");
    const Unjudged *unjudged = &s->verdict->unjudged[CHECK_NO_STRANDED_CORDON];
    CHECK_INT(unjudged->time_left, 5 * MINUTE);
    CHECK_INT(unjudged->feared->name.number, 2);
    CHECK_INT(unjudged->feared->time_taken, 10 * MINUTE);
}

TEST(a_violated_check_is_judged_whatever_else_is_open) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    strand(s, 2);
    stream_run(s, 20 * MINUTE);
    strand(s, 1);
    CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON), "never-marked 15m");
}

TEST(an_unknown_author_is_not_blamed) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    EDIT(s, USER, Node, 2, it.spec.unschedulable = true);
    EDIT(s, NOBODY, Node, 2, it.spec.unschedulable = false);
    CHECK_TEXT(stream_end(s, CHECK_USER_CORDON_KEPT), "doubtful");
    CHECK_INT(s->verdict->unjudged[CHECK_USER_CORDON_KEPT].lacking, EVIDENCE_AUTHORS);
}

TEST(a_known_author_is_blamed_although_others_are_unknown) {
    g_autoptr(Stream) s = stream_open_lacking(WORKER(""), EVIDENCE_AUTHORS);
    strand(s, 2);
    stream_run(s, 20 * MINUTE);
    CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON), "never-marked 15m");
}

TEST(unknown_flags_leave_in_doubt_only_what_they_could_excuse) {
    for (int deletes = 0; deletes <= 1; deletes++) {
        g_autoptr(Stream) s = stream_open_lacking(WORKER("") WEB(""), EVIDENCE_FLAGS);
        if (deletes)
            DELETE(s, TERMINATION, VM, 2);
        CHECK_TEXT(stream_end(s, CHECK_DRAINED_BEFORE_DISRUPTION), deletes ? "doubtful" : "");
    }
}

TEST(nothing_is_timed_across_a_gap) {
    for (int after = 14; after <= 16; after += 2) {
        g_autoptr(Stream) s = stream_open(WORKER(""));
        strand(s, 2);
        stream_run(s, 10 * MINUTE);
        checks_note_gap(s->checks, EVIDENCE_NODES);
        stream_run(s, 10 * MINUTE);
        checks_note_gap(s->checks, 0);
        stream_run(s, after * MINUTE);
        CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON),
                   after < 15 ? "gap" : "never-marked 35m");
        CHECK_TEXT(stream_end(s, CHECK_ONE_REPLACEMENT_AT_A_TIME), "");
    }
}

TEST(a_users_cordon_stays_the_users_after_a_gap) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    checks_note_gap(s->checks, EVIDENCE_NODES);
    EDIT(s, USER, Node, 2, it.spec.unschedulable = true);
    EDIT(s, MACHINE, Node, 2, it.annotations.scale_down_disabled = true);
    checks_note_gap(s->checks, 0);
    stream_run(s, HOUR);
    CHECK_TEXT(stream_end(s, CHECK_NO_STRANDED_CORDON), "gap");
}

TEST(a_node_that_was_named_in_a_gap_is_named) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    checks_note_gap(s->checks, EVIDENCE_NODES);
    EDIT(s, AUTOSCALER, Node, 2, node_set_taint(&it, TAINT_TO_BE_DELETED, true));
    checks_note_gap(s->checks, 0);
    stream_scale(s, ACTOR_AUTOSCALER, 2);
    DELETE(s, MACHINESET, MACHINE, 2);
    CHECK_TEXT(stream_end(s, CHECK_SCALE_DOWN_REMOVES_CHOSEN), "gap");
}

TEST(overtime_opens_nothing_new) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    strand(s, 2);
    EDIT(s, USER, Node, 3, it.spec.unschedulable = true);
    stream_run(s, MINUTE);
    CU_ASSERT(checks_overtime(s->checks) > MINUTE);
    strand(s, 1);
    EDIT(s, MACHINE, Node, 3, it.spec.unschedulable = false);
    CHECK_TEXT(stream_settle(s, CHECK_NO_STRANDED_CORDON), "never-marked 15m");
    CHECK_TEXT(stream_settle(s, CHECK_USER_CORDON_KEPT), "");
    CHECK_INT(s->sim->now, 15 * MINUTE + 1);
}

TEST(reaching_the_bound_of_overtime_is_a_violation) {
    g_autoptr(Stream) s = stream_open(WORKER(""));
    strand(s, 2);
    faults_set_stalled(&s->api->faults, ACTOR_MACHINESET, true);
    checks_note_step(s->checks, DAY);
    CHECK_TEXT(stream_settle(s, CHECK_NO_STRANDED_CORDON), "never-marked 744h30m end-of-overtime");
}

TEST(overtime_does_not_wait_for_a_controller_that_is_scaled_to_zero) {
    static const Actor actors[] = {ACTOR_MACHINESET, ACTOR_ORPHANS};
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        g_autoptr(Stream) s = stream_open(WORKER("") "checks: {no-stranded-cordon: 1h}");
        strand(s, 2);
        faults_set_stalled(&s->api->faults, actors[i], true);
        s->scaled_to_zero = actors[i];
        CHECK_TEXT(stream_settle(s, CHECK_NO_STRANDED_CORDON), i == 0 ? "" : "never-marked 1h");
        CU_ASSERT(s->sim->now >= 15 * MINUTE);
    }
}

TEST(no_violation_is_dropped) {
    g_autoptr(Stream) s = stream_open("pools: [{name: worker, replicas: 300}]");
    for (uint32_t node = 1; node <= 300; node++)
        strand(s, node);
    stream_settle(s, CHECK_NO_STRANDED_CORDON);
    int count = 0;
    for (const Violation *each = s->verdict->violations; each != NULL; each = each->next)
        count++;
    CHECK_INT(count, 300);
}
