#include "cluster/play/performance.h"

#include "cluster/play/journal.h"
#include "cluster/play/mirror.h"
#include "cluster/play/preparation.h"
#include "runner/run.h"

// The run's clock is at most this far behind the wall's.
#define TICK ((Duration)2)

// A process that is alive has renewed a watch by then.
#define REWATCH (5 * SECOND)

typedef struct {
    bool is_armed;
    uint32_t visits;
} CueState;

typedef struct {
    Performance performance; // first, so that one free serves both
    Playground *playground;
    const Rehearsal *rehearsal;
    Stage stage;
    Gate gate;
    RosterListener roster_listener;
    OrderListener order_listener;
    Timer timer;
    Api *api; // both are NULL once the run is over
    Mirror *mirror;
    Journal journal;
    CueState *cues;
    GArray *due;                 // of WallTime: when each order of kubectl's that is open was made
    Kinds lagged[PROXIED_COUNT]; // those of which an event was late
} Performer;

static Performer *performer_of(Director *director) {
    return CONTAINER_OF(director, Performer, performance.director);
}

static void arm_cues(Performer *performer, int32_t step) {
    const GArray *cues = performer->rehearsal->cues;
    for (guint i = 0; i < cues->len; i++)
        performer->cues[i].is_armed |= g_array_index(cues, Cue, i).after_step == step;
}

static void begin_step(Director *director, const Step *step, Time now) {
    Performer *performer = performer_of(director);
    g_autofree char *text = g_strdup_printf("%s: %s", duration_text(now).text, step->text);
    performer->playground->settings.say(text);
    arm_cues(performer, (int32_t)(step - director->c->steps));
}

static void take_orders(Director *director) {
    Performer *performer = performer_of(director);
    WallTime due = director->translation.origin + director->current_time;
    for (guint i = 0; i < director->orders->len; i++) {
        const Order *order = director->orders->pdata[i];
        if (order->kind == API_KIND_COUNT)
            continue;
        mirror_hold(performer->mirror, order);
        g_array_append_val(performer->due, due);
    }
    playground_order(performer->playground, director->orders);
}

static void take_answer(OrderListener *listener, const Order *order, const char *answer) {
    Performer *performer = CONTAINER_OF(listener, Performer, order_listener);
    if (order->kind == API_KIND_COUNT)
        return;
    Playground *playground = performer->playground;
    ApiCall call = {order->verb,   order->kind,
                    false,         api_kind_is_mcm(order->kind) ? playground->namespace : "",
                    order->object, "",
                    NULL};
    WallTime now = wall_now();
    g_autoptr(Doc) object = journal_add_request(
        &performer->journal, playground->roster, &call, order->actor, (Period){0, now}, HTTP_OK,
        (Bytes){answer, order->verb != VERB_DELETE ? strlen(answer) : 0});
    performer->performance.lateness =
        MAX(performer->performance.lateness, now - g_array_index(performer->due, WallTime, 0));
    g_array_remove_index(performer->due, 0);
    if (performer->mirror != NULL)
        mirror_release(performer->mirror, order, object);
}

static void take_change(RosterListener *listener, Listed *listed, const char *type) {
    Performer *performer = CONTAINER_OF(listener, Performer, roster_listener);
    journal_add_event(&performer->journal, listed, type, wall_now());
    if (performer->mirror != NULL)
        mirror_take(performer->mirror, listed);
}

// False if it is about no object of the scenario's. What is created or listed is named by its kind.
static bool translate(const Performer *performer, const ProxiedCall *call, const char *namespace,
                      const char *name, Request *request) {
    if (performer->api == NULL || call->api.kind >= API_LEASE || call->api.verb == VERB_COUNT ||
        api_kinds[call->api.kind].modelled == KIND_COUNT)
        return false;
    *request = (Request){.actor = process_actor[call->process],
                         .verb = call->api.verb,
                         .kind = api_kinds[call->api.kind].modelled};
    return *name == '\0' ||
           mirror_name(performer->mirror,
                       roster_find(performer->playground->roster, call->api.kind, namespace, name),
                       &request->name);
}

// The deviation whose turn it is, or NULL.
static const Deviation *take_cue(Performer *performer, const Request *request) {
    Site site = site_at_proxy(site_of(request->actor, request->verb, request->kind, request->name));
    const Deviation *taken = NULL;
    for (guint i = 0; i < performer->rehearsal->cues->len; i++) {
        const Cue *cue = &g_array_index(performer->rehearsal->cues, Cue, i);
        if (performer->cues[i].is_armed && site_equal(cue->deviation.site, site) &&
            ++performer->cues[i].visits == cue->deviation.occurrence) {
            performer->playground->settings.say(cue->text);
            taken = &cue->deviation;
        }
    }
    return taken;
}

static Duration time_left(const Performer *performer, Time until) {
    return MAX(performer->performance.director.translation.origin + until - wall_now(), 0);
}

// For a deviation that kills the process after its write.
static void order_restart(Performer *performer, ProcessId process, Duration down) {
    g_autoptr(GPtrArray) orders = orders_new();
    g_autoptr(Doc) arguments = with_duration(
        with_text(NULL, "process", actor_info[process_actor[process]].name), "down", down);
    order_hook(orders, &performer->playground->venue, "restart", arguments);
    playground_order(performer->playground, orders);
}

// A paused process keeps its lease.
static Fate admit(Gate *gate, const ProxiedCall *call) {
    Performer *performer = CONTAINER_OF(gate, Performer, gate);
    Request request;
    if (performer->api == NULL)
        return (Fate){0};
    Faults *faults = &performer->api->faults;
    if (faults_is_cut_off(faults, call->cluster))
        return (Fate){.error = API_UNAVAILABLE};
    if (call->api.verb == VERB_WATCH ||
        !translate(performer, call, call->api.namespace, call->api.name, &request))
        return (Fate){0};
    Fate fate = {time_left(performer, faults->paused_until[request.actor]),
                 .error = faults_take_error(faults, &request)};
    const Deviation *deviation = take_cue(performer, &request);
    if (deviation == NULL)
        return fate;
    fate.delay += deviation->kind == DEVIATION_DELAY ? deviation->amount : 0;
    fate.error = deviation->kind == DEVIATION_FAIL_BEFORE ? API_UNAVAILABLE : fate.error;
    fate.loses_answer = deviation->kind == DEVIATION_FAIL_AFTER;
    if (deviation->kind == DEVIATION_KILL) {
        fate.silence = MINUTE;
        order_restart(performer, call->process, deviation->amount);
    }
    return fate;
}

// A paused controller looks at an object only once, and so finds only its latest state.
static Hold hold(Gate *gate, const ProxiedCall *watch, const char *namespace, const char *name) {
    Performer *performer = CONTAINER_OF(gate, Performer, gate);
    Request request;
    if (performer->api == NULL)
        return (Hold){0};
    Faults *faults = &performer->api->faults;
    Duration pause = time_left(performer, faults->paused_until[process_actor[watch->process]]),
             outage = time_left(performer, faults->outage_until[watch->cluster]), lag = 0;
    Kind kind = watch->api.kind < API_LEASE ? api_kinds[watch->api.kind].modelled : KIND_COUNT;
    if (kind != KIND_COUNT && (lag = faults_lag_of(faults, watch->process, kind)) > 0)
        performer->lagged[watch->process] |= KIND_BIT(kind);
    const Deviation *deviation = translate(performer, watch, namespace, name, &request)
                                     ? take_cue(performer, &request)
                                     : NULL;
    lag += deviation != NULL ? deviation->amount : 0;
    return (Hold){MAX(lag, MAX(pause, outage)), pause > 0};
}

static ApiError error_of(int status) {
    ApiError error = API_OK;
    while (status >= 300 && error < API_OTHER && api_error_statuses[error] != status)
        error++;
    return error;
}

static void take_request(Gate *gate, const ProxiedCall *call, int status, Bytes body) {
    Performer *performer = CONTAINER_OF(gate, Performer, gate);
    Request request;
    doc_free(journal_add_request(&performer->journal, performer->playground->roster, &call->api,
                                 process_actor[call->process], (Period){call->start, wall_now()},
                                 status, body));
    if (!translate(performer, call, call->api.namespace, call->api.name, &request))
        return;
    request.result = call->loses_answer ? API_INTERNAL : error_of(status);
    api_report(performer->api, &request);
}

static void tick(Sim *sim, Timer *timer) {
    Performer *performer = CONTAINER_OF(timer, Performer, timer);
    if (!playground_serve(performer->playground, time_left(performer, sim->now + TICK)))
        sim_stop(sim, SIM_TOO_MANY_EVENTS); // any reason will do, since the record is dropped
    Time now = wall_now() - performer->performance.director.translation.origin;
    timer_start(sim, timer, MAX(now, sim->now + 1), TURN_LAST, tick);
}

static void populate(Stage *stage, Cluster *cluster) {
    Performer *performer = CONTAINER_OF(stage, Performer, stage);
    performer->api = &cluster->api;
    performer->mirror =
        mirror_new(&performer->performance.director, performer->playground->roster, performer->api);
}

static void launch(Stage *stage, Cluster *cluster, Checks *checks) {
    Performer *performer = CONTAINER_OF(stage, Performer, stage);
    arm_cues(performer, UNSET);
    timer_start(cluster->api.sim, &performer->timer, 0, TURN_LAST, tick);
}

// Leaves the checks to `observe`, and drops the expectations that a cluster does not show.
static void strip(Director *director) {
    Case *c = director->c;
    Expectation *kept =
        ARENA_ARRAY(&director->scenario->arena, Expectation, c->expectation_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < c->expectation_count; i++)
        if (condition_why_unseen(c->expectations[i].condition) == NULL)
            kept[count++] = c->expectations[i];
    c->expectations = kept;
    c->expectation_count = count;
    for (Check check = 0; check < CHECK_COUNT; check++)
        c->checks.off[check] = true;
}

static bool is_expectation(const Case *c, const char *name) {
    for (size_t i = 0; i < c->expectation_count; i++)
        if (g_str_equal(c->expectations[i].name, name))
            return true;
    return false;
}

static void list_misses(const Performer *performer) {
    const Performance *performance = &performer->performance;
    const Case *c = performance->director.c;
    GPtrArray *misses = performance->misses;
    for (guint i = 0; i < performance->record->remarks->len; i++) {
        const RecordedRemark *remark =
            &g_array_index(performance->record->remarks, RecordedRemark, i);
        if (remark->type == REMARK_VACUOUS && remark->fails)
            g_ptr_array_add(is_expectation(c, remark->subject) ? performance->doubts : misses,
                            g_strdup(remark->message));
    }
    for (const Step *step = c->steps; step != NULL && step < c->steps + c->step_count; step++) {
        const Arguments *arguments = step->arguments;
        if (!step->optional && (director_fault_missed(&performance->director, step) ||
                                (g_str_equal(step->action->name, "lag") &&
                                 (performer->lagged[actor_info[arguments->actor].process] &
                                  KIND_BIT(arguments->kind)) == 0)))
            g_ptr_array_add(misses, g_strdup_printf("nothing met the step '%s'", step->text));
    }
    for (guint i = 0; i < performer->rehearsal->cues->len; i++) {
        const Cue *cue = &g_array_index(performer->rehearsal->cues, Cue, i);
        if (performer->cues[i].visits < cue->deviation.occurrence)
            g_ptr_array_add(misses, g_strconcat("it never came about that ", cue->text, NULL));
    }
}

static void run(Performer *performer) {
    Playground *playground = performer->playground;
    Performance *performance = &performer->performance;
    g_autoptr(Runner) runner = runner_new();
    roster_listen(playground->roster, &performer->roster_listener);
    proxy_set_gate(playground->proxy, &performer->gate);
    playground->listener = &performer->order_listener;
    performance->record = runner_record(runner,
                                        &(RunPlan){.c = performance->director.c,
                                                   .schedule = &(Schedule){0},
                                                   .observer = &performance->director.observer,
                                                   .stage = &performer->stage},
                                        KEEP_VERDICTS);
    performer->api = NULL;
    g_clear_pointer(&performer->mirror, mirror_free);
    list_misses(performer);
    playground_serve(playground, time_left(performer, performer->rehearsal->length));
    while (performer->due->len > 0 && playground_serve(playground, TICK))
        continue;
    roster_listen(playground->roster, NULL);
    proxy_set_gate(playground->proxy, NULL);
}

Performance *perform_in(Playground *playground, const Rehearsal *rehearsal, GError **error) {
    // Timestamps are in whole seconds, from which the model's count.
    playground_serve(playground, SECOND - wall_now() % SECOND);
    WallTime origin = wall_now() / SECOND * SECOND;
    g_autofree CueState *cues = g_new0(CueState, rehearsal->cues->len);
    g_autoptr(GArray) due = g_array_new(FALSE, FALSE, sizeof(WallTime));
    Performer *performer = g_new(Performer, 1);
    *performer = (Performer){{.director = {.begins = begin_step,
                                           .ordered = take_orders,
                                           .is_live = true,
                                           .translation.origin = origin},
                              .misses = g_ptr_array_new_with_free_func(g_free),
                              .doubts = g_ptr_array_new_with_free_func(g_free)},
                             playground,
                             rehearsal,
                             .stage = {populate, launch, .is_live = true},
                             .gate = {admit, hold, take_request},
                             .roster_listener = {take_change},
                             .order_listener = {take_answer},
                             .cues = cues,
                             .due = due};
    g_autoptr(Performance) performance = &performer->performance;
    if (!director_load(&performance->director, rehearsal->form->document, rehearsal->path,
                       rehearsal->overrides, &playground->venue, error))
        return NULL;
    strip(&performance->director);
    performer->journal = journal_new(playground->roster, origin);
    run(performer);
    WallTime end = wall_now();
    while (absent_process(playground) != NULL && wall_now() < end + REWATCH &&
           playground_serve(playground, TICK))
        continue;
    if (absent_process(playground) != NULL)
        g_ptr_array_add(performance->misses, g_strdup_printf("the process %s was gone at the end",
                                                             absent_process(playground)));
    playground_end_faults(playground);
    if (playground->loop->failure != NULL)
        g_propagate_error(error, g_error_copy(playground->loop->failure));
    else
        performance->capture = journal_finish(&performer->journal, end, error);
    journal_clear(&performer->journal);
    return performance->capture != NULL ? g_steal_pointer(&performance) : NULL;
}

void performance_free(Performance *performance) {
    director_clear(&performance->director);
    g_clear_pointer(&performance->record, run_record_free);
    g_clear_pointer(&performance->capture, capture_free);
    g_ptr_array_unref(performance->misses);
    g_ptr_array_unref(performance->doubts);
    g_free(performance);
}
