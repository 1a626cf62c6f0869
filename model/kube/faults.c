#include "model/kube/faults.h"

struct Lag {
    Lag *next;
    Duration by;
    Time until;
    ProcessId process;
    Kind kind;
};

Duration faults_time_stalled(const Faults *faults, Actor actor) {
    const StallClock *clock = &faults->stalls[actor];
    Time end = clock->reasons > 0 ? faults->sim->now : LESSER(faults->sim->now, clock->until);
    return clock->total + GREATER(end - clock->counted_to, 0);
}

static StallClock *settle(Faults *faults, Actor actor) {
    StallClock *clock = &faults->stalls[actor];
    clock->total = faults_time_stalled(faults, actor);
    clock->counted_to = faults->sim->now;
    return clock;
}

static void extend(Time *until, Time end) {
    *until = GREATER(*until, end);
}

void faults_set_stalled(Faults *faults, Actor actor, bool stalled) {
    settle(faults, actor)->reasons += stalled ? 1 : -1;
    assert(faults->stalls[actor].reasons >= 0);
}

void faults_cut_off(Faults *faults, ClusterId cluster, Duration length) {
    Time end = faults->sim->now + length;
    extend(&faults->outage_until[cluster], end);
    faults->may_fail_requests = true;
    for (Actor actor = ACTOR_MCM; actor < ACTOR_COUNT; actor++)
        extend(&settle(faults, actor)->until, end);
}

void faults_pause(Faults *faults, Actor actor, Duration length) {
    Time end = faults->sim->now + length;
    Actor controller = actor_info[actor].controller;
    for (Actor held = 0; held < ACTOR_COUNT; held++) {
        if (held != actor &&
            (controller == ACTOR_NOBODY || actor_info[held].controller != controller))
            continue;
        extend(&faults->paused_until[held], end);
        extend(&settle(faults, held)->until, end);
    }
}

void faults_lag(Faults *faults, ProcessId process, Kind kind, Duration by, Duration length) {
    Lag *lag = ARENA_NEW(&faults->sim->arena, Lag);
    *lag = (Lag){faults->lags, by, faults->sim->now + length, process, kind};
    faults->lags = lag;
}

Duration faults_lag_of(Faults *faults, ProcessId process, Kind kind) {
    Duration largest = 0;
    for (Lag **place = &faults->lags; *place != NULL;) {
        Lag *lag = *place;
        if (lag->until <= faults->sim->now) {
            *place = lag->next;
            continue;
        }
        if (lag->process == process && lag->kind == kind)
            largest = GREATER(largest, lag->by);
        place = &lag->next;
    }
    return largest;
}

const RequestFault *faults_fail_requests(Faults *faults, RequestFault fault) {
    RequestFault **last = &faults->requests;
    while (*last != NULL)
        last = &(*last)->next;
    fault.next = NULL;
    faults->may_fail_requests = true;
    *last = ARENA_NEW(&faults->sim->arena, RequestFault);
    **last = fault;
    return *last;
}

static bool covers(const RequestFault *fault, const Request *request) {
    return (fault->actor == ACTOR_NOBODY || actor_covers(fault->actor, request->actor)) &&
           (fault->verb == VERB_COUNT ? request->verb != VERB_CACHE_GET
                                      : fault->verb == request->verb) &&
           (fault->kind == KIND_COUNT || fault->kind == request->kind) &&
           name_covers(fault->name, request->name);
}

ApiError faults_take_error(Faults *faults, const Request *request) {
    for (RequestFault **place = &faults->requests; *place != NULL; place = &(*place)->next) {
        RequestFault *fault = *place;
        if (!covers(fault, request))
            continue;
        fault->has_struck = true;
        if (--fault->times <= 0)
            *place = fault->next;
        return fault->error;
    }
    return API_OK;
}
