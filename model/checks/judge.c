#include "model/checks/judge.h"

// Cause and effect may pass through a lagging cache a few times before a matter is closed.
enum { LAGS_ALLOWED = 4 };

// Covers a late watch event and then a slow request.
#define STALENESS_ALLOWED (150 * SECOND)

// The clock is read after every step, so the windows of faults that run between two readings have
// all begun by the first, and the longest covers the rest.
WorkTime judge_clock(Judge *judge) {
    Duration longest = 0;
    for (Actors rest = judge->checker->responsible; rest != 0; rest &= rest - 1) {
        Actor actor = (Actor)__builtin_ctz(rest);
        Duration stalled = faults_time_stalled(judge->court->faults, actor);
        longest = GREATER(longest, stalled - judge->stalls_seen[actor]);
        judge->stalls_seen[actor] = stalled;
    }
    judge->stalled += longest;
    return judge_now(judge) - judge->stalled;
}

Duration judge_time_left(Judge *judge, WorkTime since, Duration allowed) {
    return since + allowed + LAGS_ALLOWED * judge->court->longest_lag - judge_clock(judge);
}

bool judge_is_recent(Judge *judge, WorkTime then) {
    return judge_time_left(judge, then, STALENESS_ALLOWED) > 0;
}

Violation judge_blame(const Judge *judge, Reason reason, const Change *change) {
    return (Violation){.reason = reason,
                       .kind = change->kind,
                       .name = change->name,
                       .actor = change->actor,
                       .function = change->request != NULL ? change->request->function : NULL,
                       .cause = judge->court->sim->cause};
}

void judge_convict(Judge *judge, Violation violation) {
    Court *court = judge->court;
    if (court->reported[violation.reason] == MAX_VIOLATIONS_PER_REASON)
        return;
    court->reported[violation.reason]++;
    violation.next = NULL;
    violation.time = judge_now(judge);
    violation.check = reason_info[violation.reason].check;
    Violation *kept = ARENA_NEW(judge_arena(judge), Violation);
    *kept = violation;
    if (court->last != NULL)
        court->last->next = kept;
    else
        court->verdict.violations = kept;
    court->last = kept;
    court->verdict.violated |= CHECK_BIT(violation.check);
}

void judge_leave_open(Judge *judge, const Violation *feared, Duration lacking) {
    Inconclusive *kept = &judge->court->verdict.inconclusive[reason_info[feared->reason].check];
    if (!kept->open || lacking < kept->lacking)
        *kept = (Inconclusive){true, feared->kind, feared->name, GREATER(lacking, SECOND)};
}

static void fall_due(Sim *sim, Timer *timer) {
    Suspicion *suspicion = CONTAINER_OF(timer, Suspicion, timer);
    Judge *judge = suspicion->judge;
    Duration left = judge_time_left(judge, suspicion->since, suspicion->allowed);
    if (left > 0) { // a stopped clock with a moment left must not be looked at every moment
        timer_start(sim, timer, sim->now + GREATER(left, SECOND), TURN_LAST, fall_due);
    } else if (judge->checker->excuse == NULL || !judge->checker->excuse(judge, suspicion)) {
        suspicion->violation.time_taken += sim->now - suspicion->violation.time;
        judge_convict(judge, suspicion->violation);
    }
}

void suspicion_renew(Suspicion *suspicion, WorkTime since) {
    Judge *judge = suspicion->judge;
    suspicion->since = since;
    Duration left = judge_time_left(judge, since, suspicion->allowed);
    timer_start(judge->court->sim, &suspicion->timer, judge_now(judge) + left, TURN_LAST, fall_due);
}

void judge_suspect(Judge *judge, Violation violation, Duration allowed) {
    Suspicion *suspicion = table_ensure(&judge->suspicions, judge_arena(judge), violation.name);
    suspicion->judge = judge;
    suspicion->violation = violation;
    suspicion->violation.time = judge_now(judge);
    suspicion->allowed = allowed;
    suspicion_renew(suspicion, judge_clock(judge));
}

void judge_acquit(Judge *judge, Name name) {
    Suspicion *suspicion = judge_suspicion(judge, name);
    if (suspicion == NULL)
        return;
    timer_stop(judge->court->sim, &suspicion->timer);
    table_remove(&judge->suspicions, judge_arena(judge), name);
}

void judge_review(Judge *judge, Kind kind) {
    const Table *objects = &judge->court->truth->objects[kind];
    const Object *object;
    FOR_EACH_ENTRY (name, object, objects)
        judge->checker->changed[kind](judge,
                                      &(Change){NULL, object, NULL, name, kind, object->writer});
}

void judge_finish(Judge *judge) {
    if (judge->checker->finish != NULL)
        judge->checker->finish(judge);
    const Suspicion *open;
    FOR_EACH_ENTRY (name, open, &judge->suspicions)
        if (timer_is_running(&open->timer))
            judge_leave_open(judge, &open->violation,
                             judge_time_left(judge, open->since, open->allowed));
}
