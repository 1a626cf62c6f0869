#include "model/kube/client.h"

#include "model/kube/hook.h"

static DeviationKinds possible_deviations(const Request *request) {
    DeviationKinds possible = MAY(DELAY) | MAY(PICK) | MAY(FAIL_BEFORE);
    if (!verb_is_write(request->verb))
        return possible;
    return possible | MAY(FAIL_AFTER) |
           (actor_info[request->actor].process != PROCESS_NONE ? MAY(KILL) : 0);
}

OUT_OF_LINE static ApiError ordered_error(Api *api, const Request *request) {
    ClusterId cluster = cluster_of(actor_info[request->actor].process, request->kind);
    return faults_is_cut_off(&api->faults, cluster) ? API_UNAVAILABLE
                                                    : faults_take_error(&api->faults, request);
}

static inline ApiError arrive(Api *api, Request *request) {
    ApiError ordered =
        UNLIKELY(api->faults.may_fail_requests) ? ordered_error(api, request) : API_OK;
    return ordered != API_OK ? ordered : api_serve(api, request);
}

static ApiError arrive_unanswered(Api *api, Request *request) {
    Object *sent = request->object;
    AnyObject answer;
    if (sent != NULL) {
        object_copy(&answer.meta, sent);
        request->object = &answer.meta;
    }
    arrive(api, request);
    request->object = sent;
    return API_INTERNAL;
}

COLD static ApiError send_deviating(Api *api, Request *request, Time due,
                                    const Deviation *deviation) {
    DeviationKind kind = deviation->kind;
    task_sleep_until(api->sim, due + (kind == DEVIATION_DELAY ? deviation->amount : 0),
                     kind == DEVIATION_PICK ? TURN_LAST : TURN_REQUEST);
    if (kind == DEVIATION_FAIL_BEFORE)
        request->result = API_UNAVAILABLE;
    else
        request->result =
            kind == DEVIATION_FAIL_AFTER ? arrive_unanswered(api, request) : arrive(api, request);
    api_report(api, request);
    if (kind == DEVIATION_KILL)
        process_crash(api->processes[actor_info[request->actor].process], deviation->amount);
    return request->result;
}

// With equal latencies, a request ties with the watch event of the write just before it. In real
// runs the request mostly wins. But where a controller changes a Machine and turns to
// another kind, the event mostly does. That is measured, not derived.
static Turn turn_of(const Api *api, const Request *request) {
    bool follows_echo =
        api->sim->now < api->echo_until[request->actor] && request->kind != KIND_MACHINE;
    return follows_echo ? TURN_WATCH : TURN_REQUEST;
}

ApiError client_send(Api *api, RateLimiter *limiter, Request *request) {
    Sim *sim = api->sim;
    const TaskScope *scope = &sim->task->scope;
    request->actor = (Actor)scope->actor;
    request->function = scope->function;
    // client-go gives up at once on a request that could not leave before its context ends.
    if (UNLIKELY(scope->deadline < FOREVER) &&
        (limiter != NULL ? rate_limiter_next(limiter, sim->now) : sim->now) >= scope->deadline)
        return API_DEADLINE;
    Time due = (limiter != NULL ? rate_limiter_take(limiter, sim->now) : sim->now) +
               api->spec->world.api_latency;
    if (UNLIKELY(due > scope->deadline)) {
        task_sleep_until(sim, scope->deadline, TURN_REQUEST);
        return API_DEADLINE;
    }
    const Deviation *deviation =
        sim_choose(sim, site_of(request->actor, request->verb, request->kind, request->name),
                   possible_deviations(request));
    if (UNLIKELY(deviation != NULL))
        return send_deviating(api, request, due, deviation);
    task_sleep_until(sim, due, turn_of(api, request));
    request->result = arrive(api, request);
    if (request->wrote) {
        bool echoes = request->kind == KIND_MACHINE && request->verb != VERB_CREATE;
        api->echo_until[request->actor] = sim->now + echoes;
    }
    api_report(api, request);
    return request->result;
}

ApiError client_send_unhooked(Process *process, Request *request) {
    RateLimiter *limiter = request->verb == VERB_EVICT      ? process->eviction_limiter
                           : request->verb == VERB_DISCOVER ? process->discovery_limiter
                                                            : process->limiter_for[request->kind];
    return client_send(process->api, limiter, request);
}

static ApiError send_unlimited(Process *process, Request *request) {
    return client_send(process->api, NULL, request);
}

ApiError client_send_unlimited(Process *process, Request *request) {
    return hooked_request(process, request, send_unlimited);
}

static ApiError send_limited(Process *process, Request *request) {
    return hooked_request(process, request, client_send_unhooked);
}

ApiError client_call(Process *process, Verb verb, Kind kind, Name name, Object *object) {
    return send_limited(process,
                        &(Request){.name = name, .object = object, .verb = verb, .kind = kind});
}

ApiError client_call_unmodelled(Process *process, ClusterId cluster) {
    task_sleep_until(process->sim, process_now(process) + process->spec->world.api_latency,
                     TURN_REQUEST);
    return faults_is_cut_off(&process->api->faults, cluster) ? API_UNAVAILABLE : API_OK;
}

ApiError client_evict_within(Process *process, Name pod, Duration grace_period) {
    Request request = {
        .name = pod, .grace_period = grace_period, .verb = VERB_EVICT, .kind = KIND_POD};
    return send_limited(process, &request);
}

ApiError client_patch_object(Process *process, Object *object, Patch patch) {
    Request request = {.name = object->name,
                       .object = object,
                       .patch = patch,
                       .verb = VERB_PATCH,
                       .kind = object->kind};
    return send_limited(process, &request);
}
