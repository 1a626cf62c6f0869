#include "model/checks/monitor.h"

// Cause and effect may pass through a lagging cache a few times before a matter is closed.
enum { LAGS_ALLOWED = 4 };

// Covers a late watch event and then a slow request.
#define STALENESS_ALLOWED (150 * SECOND)

// The clock is read after every step, so the windows of faults that run between two readings have
// all begun by the first, and the longest covers the rest.
WorkTime monitor_clock(Monitor *monitor) {
    Duration longest = 0;
    for (Actors rest = monitor->checker->responsible; rest != 0; rest &= rest - 1) {
        Actor actor = (Actor)__builtin_ctz(rest);
        Duration stalled = faults_time_stalled(monitor->context->faults, actor);
        longest = GREATER(longest, stalled - monitor->stalls_seen[actor]);
        monitor->stalls_seen[actor] = stalled;
    }
    monitor->stalled += longest;
    return monitor_now(monitor) - monitor->stalled;
}

Duration monitor_time_left(Monitor *monitor, WorkTime since, Duration allowed) {
    return since + allowed + LAGS_ALLOWED * monitor->context->longest_lag - monitor_clock(monitor);
}

bool monitor_is_recent(Monitor *monitor, WorkTime then) {
    return monitor_time_left(monitor, then, STALENESS_ALLOWED) > 0;
}

Violation monitor_blame(const Monitor *monitor, Reason reason, const Change *change) {
    return (Violation){.reason = reason,
                       .kind = change->kind,
                       .name = change->name,
                       .actor = change->actor,
                       .function = change->request != NULL ? change->request->function : NULL,
                       .cause = monitor->context->sim->cause};
}

void monitor_report(Monitor *monitor, Violation violation) {
    CheckContext *context = monitor->context;
    if (context->reported[violation.reason] == MAX_VIOLATIONS_PER_REASON)
        return;
    context->reported[violation.reason]++;
    violation.next = NULL;
    violation.time = monitor_now(monitor);
    violation.check = reason_info[violation.reason].check;
    Violation *kept = ARENA_NEW(monitor_arena(monitor), Violation);
    *kept = violation;
    if (context->last != NULL)
        context->last->next = kept;
    else
        context->verdict.violations = kept;
    context->last = kept;
}

void monitor_leave_open(Monitor *monitor, const Violation *feared, Duration lacking) {
    Inconclusive *kept = &monitor->context->verdict.inconclusive[reason_info[feared->reason].check];
    if (!kept->open || lacking < kept->lacking)
        *kept = (Inconclusive){true, feared->kind, feared->name, GREATER(lacking, SECOND)};
}

static void fall_due(Sim *sim, Timer *timer) {
    Suspicion *suspicion = CONTAINER_OF(timer, Suspicion, timer);
    Monitor *monitor = suspicion->monitor;
    Duration left = monitor_time_left(monitor, suspicion->since, suspicion->allowed);
    if (left > 0) { // a stopped clock with a moment left must not be looked at every moment
        timer_start(sim, timer, sim->now + GREATER(left, SECOND), TURN_LAST, fall_due);
    } else if (monitor->checker->excuse == NULL || !monitor->checker->excuse(monitor, suspicion)) {
        suspicion->violation.time_taken += sim->now - suspicion->violation.time;
        monitor_report(monitor, suspicion->violation);
    }
}

void suspicion_renew(Suspicion *suspicion, WorkTime since) {
    Monitor *monitor = suspicion->monitor;
    suspicion->since = since;
    Duration left = monitor_time_left(monitor, since, suspicion->allowed);
    timer_start(monitor->context->sim, &suspicion->timer, monitor_now(monitor) + left, TURN_LAST,
                fall_due);
}

void monitor_suspect(Monitor *monitor, Violation violation, Duration allowed) {
    Suspicion *suspicion =
        table_ensure(&monitor->suspicions, monitor_arena(monitor), violation.name);
    suspicion->monitor = monitor;
    suspicion->violation = violation;
    suspicion->violation.time = monitor_now(monitor);
    suspicion->allowed = allowed;
    suspicion_renew(suspicion, monitor_clock(monitor));
}

void monitor_dismiss(Monitor *monitor, Name name) {
    Suspicion *suspicion = monitor_suspicion(monitor, name);
    if (suspicion == NULL)
        return;
    timer_stop(monitor->context->sim, &suspicion->timer);
    table_remove(&monitor->suspicions, monitor_arena(monitor), name);
}

void monitor_review(Monitor *monitor, Kind kind) {
    const Table *objects = &monitor->context->truth->objects[kind];
    const Object *object;
    FOR_EACH_ENTRY (name, object, objects)
        monitor->checker->changed[kind](monitor,
                                        &(Change){NULL, object, NULL, name, kind, object->writer});
}

void monitor_finish(Monitor *monitor) {
    if (monitor->checker->finish != NULL)
        monitor->checker->finish(monitor);
    const Suspicion *open;
    FOR_EACH_ENTRY (name, open, &monitor->suspicions)
        if (timer_is_running(&open->timer))
            monitor_leave_open(monitor, &open->violation,
                               monitor_time_left(monitor, open->since, open->allowed));
}
