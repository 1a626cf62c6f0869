#include "model/checks/judge.h"

// Cause and effect may pass through a lagging cache a few times before a matter is closed.
enum { LAGS_ALLOWED = 4 };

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

// Stalls that overlap count twice, which errs on the side of patience.
static Duration time_stalled(const Suspicion *suspicion) {
    Duration sum = 0;
    for (Actors rest = suspicion->responsible; rest != 0; rest &= rest - 1)
        sum += faults_time_stalled(suspicion->judge->court->faults, (Actor)__builtin_ctz(rest));
    return sum;
}

Duration suspicion_time_left(const Suspicion *suspicion) {
    const Court *court = suspicion->judge->court;
    Duration worked =
        court->sim->now - suspicion->since - (time_stalled(suspicion) - suspicion->stalled_before);
    return suspicion->allowed + LAGS_ALLOWED * court->longest_lag - worked;
}

static void fall_due(Sim *sim, Timer *timer) {
    Suspicion *suspicion = CONTAINER_OF(timer, Suspicion, timer);
    Duration left = suspicion_time_left(suspicion);
    // A stopped clock with a moment left must not be looked at every moment.
    if (left > 0)
        timer_start(sim, timer, sim->now + GREATER(left, SECOND), TURN_LAST, fall_due);
    else
        suspicion->judge->checker->overdue(suspicion->judge, suspicion);
}

void suspicion_renew(Suspicion *suspicion, Duration allowed) {
    Sim *sim = suspicion->judge->court->sim;
    suspicion->since = sim->now;
    suspicion->allowed = allowed;
    suspicion->stalled_before = time_stalled(suspicion);
    timer_start(sim, &suspicion->timer, sim->now + allowed, TURN_LAST, fall_due);
}

void judge_suspect(Judge *judge, Violation violation, Actors responsible, Duration allowed) {
    Suspicion *suspicion = table_ensure(&judge->suspicions, judge_arena(judge), violation.name);
    suspicion->judge = judge;
    suspicion->violation = violation;
    suspicion->responsible = responsible;
    suspicion_renew(suspicion, allowed);
}

void judge_acquit(Judge *judge, Name name) {
    Suspicion *suspicion = judge_suspicion(judge, name);
    if (suspicion == NULL)
        return;
    timer_stop(judge->court->sim, &suspicion->timer);
    table_remove(&judge->suspicions, judge_arena(judge), name);
}
