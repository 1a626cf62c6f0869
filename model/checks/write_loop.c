// The check `no-write-loop`. Reading every field costs, so that begins only once an object has
// changed hands more often than any does in an ordinary life.
#include <string.h>

#include "model/checks/monitor.h"

enum {
    ORDINARY_HANDOVERS = 6,
    SUSPICIOUS_UNDOS = 10,
    PERIODS_OF_SILENCE = 4, // after which a loop is over
};

// A field's latest change, and how many in a row have undone another controller's.
typedef struct {
    Value from, to;
    Actor actor;
    int32_t undos;
    Time began, latest;
} Tug;

typedef struct {
    Actor writer;
    uint8_t handovers;
    Tug *tugs; // by field; NULL while the handovers are ordinary
} Contest;

typedef struct {
    Monitor monitor;
    Table contests[KIND_COUNT];
} WriteLoops;

static Table *contests(Monitor *monitor, Kind kind) {
    return &CONTAINER_OF(monitor, WriteLoops, monitor)->contests[kind];
}

static void follow_field(Monitor *monitor, const Change *change, const Field *field, Tug *tug) {
    const Store *truth = monitor->context->truth;
    Value from = field->read(truth, change->before), to = field->read(truth, change->after);
    if (value_equal(field, from, to))
        return;
    bool undoes = tug->actor != ACTOR_NOBODY && tug->actor != change->actor &&
                  value_equal(field, to, tug->from) && value_equal(field, from, tug->to);
    Time now = monitor_now(monitor);
    Actor rival = tug->actor;
    *tug =
        (Tug){from, to, change->actor, undoes ? tug->undos + 1 : 0, undoes ? tug->began : now, now};
    if (tug->undos < SUSPICIOUS_UNDOS || monitor_suspicion(monitor, change->name) != NULL)
        return;
    Violation violation = monitor_blame(monitor, REASON_WRITES_UNDONE, change);
    violation.field = field->name;
    violation.rival = rival;
    monitor_suspect(monitor, violation, monitor->limit);
}

static void end_contest(Monitor *monitor, const Change *change) {
    const Contest *contest = table_find(contests(monitor, change->kind), change->name);
    if (contest == NULL)
        return;
    if (contest->tugs != NULL)
        arena_free(monitor_arena(monitor), contest->tugs,
                   fields_of(change->kind).count * sizeof(Tug));
    monitor_forget(monitor, contests(monitor, change->kind), change->name);
}

// The status of a pool or a set is only counts, which one controller keeps.
static bool writes_only_counts(const Change *change) {
    return (change->kind == KIND_POOL || change->kind == KIND_MACHINESET) &&
           memcmp(change->before + 1, change->after + 1,
                  kind_info[change->kind].status_offset - sizeof(Object)) == 0;
}

static void changed(Monitor *monitor, const Change *change) {
    if (change->after == NULL || change->actor == ACTOR_USER) {
        end_contest(monitor, change);
        return;
    }
    if (change->before == NULL || !actor_is_controller(change->actor) || writes_only_counts(change))
        return;
    Contest *contest =
        table_ensure(contests(monitor, change->kind), monitor_arena(monitor), change->name);
    if (contest->handovers <= ORDINARY_HANDOVERS) {
        if (contest->writer != change->actor)
            contest->handovers++;
        contest->writer = change->actor;
        return;
    }
    Fields fields = fields_of(change->kind);
    if (contest->tugs == NULL)
        contest->tugs = ARENA_ARRAY(monitor_arena(monitor), Tug, fields.count);
    for (size_t i = 0; i < fields.count; i++)
        if (fields.items[i].counted == 0)
            follow_field(monitor, change, &fields.items[i], &contest->tugs[i]);
}

static bool has_died_down(Monitor *monitor, Suspicion *suspicion) {
    Violation *violation = &suspicion->violation;
    const Contest *contest = table_find(contests(monitor, violation->kind), violation->name);
    const Tug *tug = contest != NULL && contest->tugs != NULL
                         ? &contest->tugs[field_find(violation->kind, violation->field) -
                                          fields_of(violation->kind).items]
                         : NULL;
    if (tug != NULL && tug->undos >= SUSPICIOUS_UNDOS) {
        Duration period = 2 * (tug->latest - tug->began) / tug->undos;
        Duration patience = PERIODS_OF_SILENCE * GREATER(period, SECOND);
        violation->amount = tug->undos;
        if (monitor_now(monitor) - tug->latest <= patience) {
            if (tug->latest > violation->time)
                return false;
            suspicion_postpone(suspicion, period); // a slow one has yet to show that it goes on
            return true;
        }
    }
    monitor_dismiss(monitor, violation->name);
    return true;
}

static void start(Monitor *monitor) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        *contests(monitor, kind) = TABLE_OF(Contest);
}

const Checker checker_NO_WRITE_LOOP = {
    .size = sizeof(WriteLoops),
    .start = start,
    .changed = {[KIND_POOL] = changed,
                [KIND_MACHINESET] = changed,
                [KIND_MACHINE] = changed,
                [KIND_NODE] = changed},
    .excuse = has_died_down,
};
