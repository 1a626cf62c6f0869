#include "model/autoscaler/state.h"

enum { MAX_QUEUED_EVENTS = 1000 };

void plan_pass(Autoscaler *autoscaler, Time earliest) {
    Process *process = &autoscaler->process;
    Time scan = next_tick(autoscaler->idle_since, flag_of(process, FLAG_SCAN_INTERVAL), earliest);
    autoscaler->next_pass = LESSER(autoscaler->next_pass, scan);
    queue_add_after(&autoscaler->loop, SINGLE_KEY, autoscaler->next_pass - process_now(process));
}

void request_pass(Autoscaler *autoscaler) {
    if (!autoscaler->pass_requested && !autoscaler->in_pass)
        plan_pass(autoscaler, process_now(&autoscaler->process));
    autoscaler->pass_requested = true;
}

// The broadcaster sends one event at a time.
static void send_event(Sim *sim, Timer *timer) {
    Autoscaler *autoscaler = CONTAINER_OF(timer, Autoscaler, broadcaster);
    if (autoscaler->events == 0)
        return;
    autoscaler->events--;
    Time sent = rate_limiter_take(&autoscaler->limiters[CLUSTER_TARGET], sim->now);
    timer_start(sim, timer, sent + autoscaler->process.spec->world.api_latency, TURN_REQUEST,
                send_event);
}

void record_events(Autoscaler *autoscaler, int32_t count) {
    Sim *sim = autoscaler->process.sim;
    autoscaler->events = LESSER(autoscaler->events + count, MAX_QUEUED_EVENTS);
    if (!timer_is_running(&autoscaler->broadcaster))
        timer_start(sim, &autoscaler->broadcaster, sim->now, TURN_WORKER, send_event);
}
