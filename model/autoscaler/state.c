#include "model/autoscaler/state.h"

Time next_tick(Time origin, Duration period, Time time) {
    return origin + GREATER((time - origin + period - 1) / period, 1) * period;
}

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
