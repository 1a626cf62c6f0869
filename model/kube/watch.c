#include "model/kube/watch.h"

struct WatchEvent {
    WatchEvent *next;
    Time due;
    EventId cause;
    bool removed;
    bool loses_ties;
    AnyObject object; // only as much is allocated as its kind needs
};

static size_t event_size(const Watch *watch) {
    return offsetof(WatchEvent, object) + kind_info[watch->kind].size;
}

static Turn turn_of(const WatchEvent *event) {
    return event->loses_ties ? TURN_LAST : TURN_WATCH;
}

static void deliver(Sim *sim, Timer *timer) {
    Watch *watch = CONTAINER_OF(timer, Watch, timer);
    Time held_until = watch->faults->outage_until[cluster_of(watch->process, watch->kind)];
    while (watch->first != NULL) {
        WatchEvent *event = watch->first;
        Time due = GREATER(event->due, held_until);
        if (sim_key(sim, due, turn_of(event)) > sim->key) {
            timer_start(sim, timer, due, turn_of(event), deliver);
            return;
        }
        watch->first = event->next;
        sim->cause = event->cause;
        watch->receive(watch, &event->object.meta, event->removed);
        arena_free(&sim->arena, event, event_size(watch));
    }
}

void watch_send(Watch *watch, const Change *change) {
    Sim *sim = watch->faults->sim;
    assert(change->kind == watch->kind);
    WatchEvent *event = arena_alloc_raw(&sim->arena, event_size(watch));
    event->next = NULL;
    event->due =
        sim->now + watch->latency + faults_lag_of(watch->faults, watch->process, watch->kind);
    event->cause = sim->cause;
    event->removed = change->after == NULL;
    event->loses_ties = false;
    object_copy(&event->object.meta, event->removed ? change->before : change->after);

    Site site = site_of(process_actor[watch->process], VERB_WATCH, watch->kind, change->name);
    const Deviation *deviation = sim_choose(sim, site, MAY(DELAY) | MAY(PICK));
    if (deviation != NULL && deviation->kind == DEVIATION_DELAY)
        event->due += deviation->amount;
    else if (deviation != NULL)
        event->loses_ties = true;

    if (watch->first == NULL) {
        watch->first = event;
        timer_start(sim, &watch->timer, event->due, turn_of(event), deliver);
    } else {
        assert(watch->last->next == NULL);
        watch->last->next = event;
    }
    watch->last = event;
}

void watch_clear(Watch *watch) {
    Sim *sim = watch->faults->sim;
    timer_stop(sim, &watch->timer);
    while (watch->first != NULL) {
        WatchEvent *event = watch->first;
        watch->first = event->next;
        arena_free(&sim->arena, event, event_size(watch));
    }
}
