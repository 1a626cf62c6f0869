#include "model/checks/monitor.h"

// Cause and effect may pass through a lagging cache a few times before a matter is closed.
enum { LAGS_ALLOWED = 4 };

// Covers a late watch event and then a slow request.
#define STALENESS_ALLOWED (150 * SECOND)

// The clock is read after every step, so the windows of faults that run between two readings have
// all begun by the first, and the longest covers the rest.
WorkTime monitor_clock(Monitor *monitor) {
    const Downtime *downtime = monitor->context->downtime;
    if (downtime == NULL || monitor->read_at == monitor_now(monitor))
        return monitor_now(monitor) - monitor->stalled;
    monitor->read_at = monitor_now(monitor);
    Duration longest = 0;
    for (Actors rest = monitor->checker->responsible; rest != 0; rest &= rest - 1) {
        Actor actor = (Actor)__builtin_ctz(rest);
        Duration stalled = downtime->so_far(downtime, actor);
        longest = GREATER(longest, stalled - monitor->stalls_seen[actor]);
        monitor->stalls_seen[actor] = stalled;
    }
    monitor->stalled += longest;
    return monitor_now(monitor) - monitor->stalled;
}

Duration monitor_lag_allowance(const Monitor *monitor) {
    return LAGS_ALLOWED * monitor->context->longest_lag;
}

Duration monitor_time_left(Monitor *monitor, WorkTime since, Duration allowed) {
    return since + allowed + monitor_lag_allowance(monitor) - monitor_clock(monitor);
}

bool monitor_is_recent(Monitor *monitor, WorkTime then) {
    return monitor_time_left(monitor, then, STALENESS_ALLOWED) > 0;
}

Violation violation_of(Reason reason, Kind kind, Name name, Blame blame) {
    Violation violation = {.reason = reason, .kind = kind, .name = name};
    violation_blame(&violation, blame);
    return violation;
}

Violation monitor_blame(const Monitor *monitor, Reason reason, const Change *change) {
    return violation_of(reason, change->kind, change->name, monitor_blame_of(monitor, change));
}

void leave_unjudged(CheckContext *context, Check check, Unjudged unjudged) {
    unjudged.time = context->sim->now;
    if (context->verdict.unjudged[check].why == JUDGED)
        context->verdict.unjudged[check] = unjudged;
}

static Violation *keep(const Monitor *monitor, const Violation *violation) {
    Violation *kept = ARENA_NEW(monitor_arena(monitor), Violation);
    *kept = *violation;
    kept->next = NULL;
    kept->time = monitor_now(monitor);
    kept->check = reason_info[violation->reason].check;
    return kept;
}

static void add_to_verdict(Monitor *monitor, const Violation *violation) {
    CheckContext *context = monitor->context;
    Violation *kept = keep(monitor, violation);
    Evidence lacking = (context->lacking & (ALL_EVIDENCE ^ EVIDENCE_AUTHORS)) |
                       (kept->actor == ACTOR_NOBODY ? EVIDENCE_AUTHORS : 0);
    lacking &= check_info[kept->check].excuses;
    if (lacking != 0) {
        leave_unjudged(context, kept->check,
                       (Unjudged){.why = UNJUDGED_DOUBTFUL, .lacking = lacking, .feared = kept});
        return;
    }
    if (context->last != NULL)
        context->last->next = kept;
    else
        context->verdict.violations = kept;
    context->last = kept;
}

void monitor_report(Monitor *monitor, Violation violation) {
    if (!monitor->context->overtime)
        add_to_verdict(monitor, &violation);
}

static Violation as_of_now(const Suspicion *suspicion) {
    Violation violation = suspicion->violation;
    violation.time_taken = monitor_now(suspicion->monitor) - violation.time;
    return violation;
}

void suspicion_convict(Suspicion *suspicion) {
    timer_stop(suspicion->monitor->context->sim, &suspicion->timer);
    Violation violation = as_of_now(suspicion);
    add_to_verdict(suspicion->monitor, &violation);
}

void suspicion_judge(Suspicion *suspicion) {
    Monitor *monitor = suspicion->monitor;
    Duration left = monitor_time_left(monitor, suspicion->since, suspicion->allowed);
    if (left > 0)
        suspicion_postpone(suspicion, left);
    else if (monitor->checker->excuse == NULL || !monitor->checker->excuse(monitor, suspicion))
        suspicion_convict(suspicion);
}

static void fall_due(Sim *sim, Timer *timer) {
    suspicion_judge(CONTAINER_OF(timer, Suspicion, timer));
}

// A stopped clock with a moment left must not be looked at every moment.
void suspicion_postpone(Suspicion *suspicion, Duration by) {
    Sim *sim = suspicion->monitor->context->sim;
    timer_start(sim, &suspicion->timer, sim->now + GREATER(by, SECOND), TURN_LAST, fall_due);
}

void suspicion_renew(Suspicion *suspicion, WorkTime since) {
    Monitor *monitor = suspicion->monitor;
    suspicion->since = since;
    Duration left = monitor_time_left(monitor, since, suspicion->allowed);
    timer_start(monitor->context->sim, &suspicion->timer, monitor_now(monitor) + left, TURN_LAST,
                fall_due);
}

static bool is_open(const Suspicion *suspicion) {
    return suspicion != NULL && timer_is_running(&suspicion->timer);
}

Suspicion *monitor_suspect(Monitor *monitor, Violation violation, Duration allowed) {
    if (monitor->context->overtime && !is_open(monitor_suspicion(monitor, violation.name)))
        return NULL;
    Suspicion *suspicion =
        table_ensure(&monitor->suspicions, monitor_arena(monitor), violation.name);
    suspicion->monitor = monitor;
    suspicion->violation = violation;
    suspicion->violation.time = monitor_now(monitor);
    suspicion->allowed = allowed;
    suspicion_renew(suspicion, monitor_clock(monitor));
    return suspicion;
}

void monitor_suspect_from(Monitor *monitor, Violation violation, Time start, Duration allowed) {
    Duration wait = GREATER(start - monitor_now(monitor), 0);
    if (wait > 0 && monitor->context->overtime)
        monitor_dismiss(monitor, violation.name);
    Suspicion *suspicion = monitor_suspect(monitor, violation, wait + allowed);
    if (suspicion != NULL)
        suspicion->violation.time = start;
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

Monitor *monitor_new(CheckContext *context, const Checker *checker, Duration limit) {
    Monitor *monitor = arena_alloc(&context->sim->arena, checker->size);
    monitor->context = context;
    monitor->checker = checker;
    monitor->limit = limit;
    monitor->suspicions = TABLE_OF(Suspicion);
    if (checker->start != NULL)
        checker->start(monitor);
    return monitor;
}

void monitor_stop(Monitor *monitor) {
    FOR_EACH_NAME (name, &monitor->suspicions)
        monitor_dismiss(monitor, name);
}

bool monitor_lacks_controller(const Monitor *monitor) {
    const Downtime *downtime = monitor->context->downtime;
    for (Actor actor = 0; downtime != NULL && actor < ACTOR_COUNT; actor++)
        if ((monitor->checker->responsible & ACTOR_BIT(actor)) != 0 &&
            downtime->is_scaled_to_zero(downtime, actor))
            return true;
    return false;
}

void monitor_end_steps(Monitor *monitor) {
    if (monitor->checker->steps_ended != NULL)
        monitor->checker->steps_ended(monitor);
    if (!monitor_has_suspected(monitor))
        return;
    const Suspicion *suspicion;
    FOR_EACH_ENTRY (name, suspicion, &monitor->suspicions)
        if (suspicion->violation.time > monitor_now(monitor))
            monitor_dismiss(monitor, name);
}

Time monitor_next_due(const Monitor *monitor) {
    Time due = FOREVER;
    const Suspicion *suspicion;
    FOR_EACH_ENTRY (name, suspicion, &monitor->suspicions)
        if (is_open(suspicion))
            due = LESSER(due, timer_due(&suspicion->timer));
    return due;
}

void monitor_give_up(Monitor *monitor) {
    Suspicion *suspicion;
    FOR_EACH_ENTRY (name, suspicion, &monitor->suspicions) {
        if (!is_open(suspicion))
            continue;
        if (suspicion->violation.obstacle.type == OBSTACLE_NONE)
            suspicion->violation.obstacle =
                (Obstacle){.type = OBSTACLE_END_OF_OVERTIME, .kind = KIND_COUNT};
        suspicion_convict(suspicion);
    }
}

void monitor_leave_open(Monitor *monitor) {
    Time due = monitor_next_due(monitor);
    const Suspicion *suspicion;
    FOR_EACH_ENTRY (name, suspicion, &monitor->suspicions) {
        if (!is_open(suspicion) || timer_due(&suspicion->timer) != due)
            continue;
        Violation feared = as_of_now(suspicion);
        leave_unjudged(monitor->context, reason_info[feared.reason].check,
                       (Unjudged){.why = UNJUDGED_OPEN,
                                  .feared = keep(monitor, &feared),
                                  .time_left = GREATER(due - monitor_now(monitor), SECOND)});
        return;
    }
}
