// The check `converges`. Only the end of the steps shows that a pool is left to itself, so that is
// when an unsettled one comes under suspicion.
//
// A pool gets closer when its distance is less than it has been since it was last disturbed. In
// between it may take its time as long as it moves or a timeout runs, unless it goes in circles.
#include "model/checks/holdup.h"
#include "model/objects/words.h"

// Timeouts are polled each minute, and acting on one takes a few more steps.
#define TIMEOUT_MARGIN (5 * MINUTE)

// A drain may be between two attempts when its budget gives way.
#define LONGEST_DRAIN_PAUSE (10 * MINUTE)

// A timeout that is further off than this is not waited for.
#define HORIZON DAY

// Errors that come without a window may stop at any time. After this long they are the obstacle.
#define PATIENCE_WITH_ERRORS (6 * HOUR)

// A machine's whole life is about 12 moves.
enum { LAPS_OF_CIRCLE = 3, MOVES_PER_DISTANCE = 50 };

// Since the pool last got closer, or was disturbed.
typedef struct {
    Time since;
    int32_t nearest, farthest; // of its distances
    int32_t moves;
    int32_t laps; // how many machines in a row were made and lost
    Time lap_began;
    WorkTime began_at, moved_at;
    Blame blame;       // for the change that began it
    Obstacle obstacle; // the latest that a request or a machine met
    Time refused_at;   // when a request last met one
} Stretch;

typedef struct {
    Monitor monitor;
    Stretch *pools;
    WorkTime error_at;
} Convergence;

static Convergence *state_of(Monitor *monitor) {
    return CONTAINER_OF(monitor, Convergence, monitor);
}

static bool goes_in_circles(const Stretch *stretch) {
    return stretch->laps >= LAPS_OF_CIRCLE ||
           stretch->moves > MOVES_PER_DISTANCE * (stretch->farthest + 1);
}

// Returns NULL for an object of no pool.
static Stretch *stretch_of(Monitor *monitor, Name name) {
    return name.owner < monitor->context->spec->pool_count ? &state_of(monitor)->pools[name.owner]
                                                           : NULL;
}

static void note_move(Monitor *monitor, const Change *change, bool disturbs) {
    const CheckContext *context = monitor->context;
    Stretch *stretch = stretch_of(monitor, change->name);
    if (stretch == NULL)
        return;
    Time now = monitor_now(monitor);
    WorkTime clock = monitor_clock(monitor);
    int32_t distance = census_distance(&context->census, change->name.owner);
    // In overtime only the autoscaler disturbs a pool, and it could do so for ever.
    if (distance < stretch->nearest || stretch->nearest == 0 || (disturbs && !context->overtime) ||
        stretch->since < context->quiet_from) {
        *stretch = (Stretch){.since = now,
                             .nearest = distance,
                             .lap_began = now,
                             .began_at = clock,
                             .blame = monitor_blame_of(monitor, change)};
    }
    stretch->farthest = GREATER(stretch->farthest, distance);
    stretch->moves++;
    stretch->moved_at = clock;
}

static void dismiss_if_settled(Monitor *monitor, const Change *change) {
    const CheckContext *context = monitor->context;
    if (context->overtime && change->name.owner < context->spec->pool_count &&
        context->census.pools[change->name.owner].settled_since != UNSETTLED)
        monitor_dismiss(monitor, name_of_owner(change->name));
}

static void pool_changed(Monitor *monitor, const Change *change) {
    if (change->before == NULL || change->after == NULL || change_deletes(change) ||
        change->before->generation != change->after->generation)
        note_move(monitor, change, true);
    dismiss_if_settled(monitor, change);
}

static void set_changed(Monitor *monitor, const Change *change) {
    if (change->before == NULL || change->after == NULL)
        note_move(monitor, change, false);
    dismiss_if_settled(monitor, change);
}

static void note_loss(Monitor *monitor, const Machine *machine) {
    Stretch *stretch = stretch_of(monitor, machine->meta.name);
    // A creation time is in whole seconds.
    if (stretch == NULL || stamp_time(machine->meta.created) + SECOND <= stretch->lap_began)
        return;
    stretch->laps++;
    stretch->lap_began = monitor_now(monitor);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL || after == NULL || change_deletes(change)) {
        note_move(monitor, change, false);
    } else if (before->status.phase != after->status.phase ||
               before->labels.set != after->labels.set ||
               before->status.preserved_until != after->status.preserved_until ||
               before->status.operation.next < after->status.operation.next) {
        note_move(monitor, change,
                  phase_is_running(before->status.phase) && after->status.phase == PHASE_UNKNOWN);
        if (before->status.phase == PHASE_PENDING && after->status.phase == PHASE_FAILED)
            stretch_of(monitor, change->name)->obstacle =
                (Obstacle){.type = OBSTACLE_CREATION_TIMEOUT,
                           .kind = KIND_MACHINE,
                           .name = change->name,
                           .cause = monitor->context->sim->cause};
    }
    if (change_deletes(change))
        note_loss(monitor, before);
    dismiss_if_settled(monitor, change);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || after == NULL || node_is_ready(before) != node_is_ready(after) ||
        before->annotations.mco.desired_config != after->annotations.mco.desired_config ||
        before->annotations.mco.current_config != after->annotations.mco.current_config ||
        before->annotations.mco.applied_drain != after->annotations.mco.applied_drain ||
        before->annotations.mco.state != after->annotations.mco.state ||
        before->status.conditions.in_place != after->status.conditions.in_place)
        note_move(monitor, change, false);
    dismiss_if_settled(monitor, change);
}

static Obstacle obstacle_of(const Request *request) {
    Obstacle obstacle = {.type = OBSTACLE_API_ERROR,
                         .kind = request->kind,
                         .name = request->name,
                         .error = api_error_words[request->result]};
    if (verb_is_cloud_call(request->verb)) {
        obstacle.type = request->cloud_result == CLOUD_RESOURCE_EXHAUSTED ? OBSTACLE_QUOTA
                                                                          : OBSTACLE_CLOUD_ERROR;
        obstacle.error = cloud_code_words[request->cloud_result];
    } else if (request->verb == VERB_EVICT && request->result == API_TOO_MANY_REQUESTS) {
        obstacle = (Obstacle){
            .type = OBSTACLE_BUDGET, .kind = KIND_WORKLOAD, .name = name_of_owner(request->name)};
    }
    return obstacle;
}

static void refused(Monitor *monitor, const Request *request) {
    Obstacle obstacle = obstacle_of(request);
    obstacle.cause = monitor->context->sim->cause;
    if (obstacle.type == OBSTACLE_API_ERROR || obstacle.type == OBSTACLE_CLOUD_ERROR)
        state_of(monitor)->error_at = monitor_clock(monitor);
    Name place = request->name;
    if (kind_belongs_to_workload(request->kind)) {
        const Pod *pod = store_pod(monitor->context->truth, request->name);
        if (request->kind != KIND_POD || pod == NULL || !pod_is_bound(pod))
            return;
        place = pod->spec.node;
    }
    Stretch *stretch = stretch_of(monitor, place);
    if (stretch != NULL && request->actor != ACTOR_AUTOSCALER) {
        stretch->obstacle = obstacle;
        stretch->refused_at = monitor_now(monitor);
    }
}

// Brings the violation up to date. Returns how much longer the pool has, which may be FOREVER.
static Duration review(Monitor *monitor, Violation *violation) {
    const CheckContext *context = monitor->context;
    const Stretch *stretch = stretch_of(monitor, violation->name);
    Time now = monitor_now(monitor);
    bool circles = goes_in_circles(stretch);
    Time excused_until = holdup_diagnose(context, violation, circles ? stretch->since : FOREVER);
    if (excused_until - now > HORIZON) { // if the pool has really come to rest
        Duration left = monitor_time_left(monitor, stretch->moved_at, TIMEOUT_MARGIN);
        return left > 0 && !circles ? left : FOREVER;
    }
    if (circles)
        violation->reason = REASON_STUCK_IN_CIRCLES;
    // Machines that a quota fails by turns also freeze their set now and then.
    if (violation->obstacle.type == OBSTACLE_NONE || stretch->obstacle.type == OBSTACLE_BUDGET ||
        (circles && stretch->obstacle.type == OBSTACLE_QUOTA))
        violation->obstacle = stretch->obstacle;
    violation->unavoidable =
        holdup_is_imposed(context, violation) || (violation->obstacle.type == OBSTACLE_BUDGET &&
                                                  now - stretch->refused_at < LONGEST_DRAIN_PAUSE);
    violation->time = stretch->since;
    violation_blame(violation, stretch->blame);
    WorkTime since = circles ? stretch->began_at : stretch->moved_at;
    if (now < GREATER(stretch->since, context->quiet_from) + PATIENCE_WITH_ERRORS)
        since = GREATER(since, state_of(monitor)->error_at);
    Time end = GREATER(context->quiet_from + monitor->limit,
                       excused_until + LESSER(monitor->limit, TIMEOUT_MARGIN));
    Duration left = monitor_time_left(monitor, since, monitor->limit);
    return GREATER(left, end - now);
}

static bool has_time_left(Monitor *monitor, Suspicion *suspicion) {
    Duration left = review(monitor, &suspicion->violation);
    if (left <= 0 && monitor_lacks_controller(monitor)) // timeouts have run out meanwhile
        left = TIMEOUT_MARGIN;
    if (left == FOREVER)
        monitor_dismiss(monitor, suspicion->violation.name);
    else if (left > 0) // what excuses it now may be gone before then
        suspicion_postpone(suspicion, LESSER(left, GREATER(monitor->limit, MINUTE)));
    return left > 0;
}

static void steps_ended(Monitor *monitor) {
    for (uint32_t pool = 0; pool < monitor->context->spec->pool_count; pool++) {
        if (monitor->context->census.pools[pool].settled_since != UNSETTLED)
            continue;
        Suspicion *suspicion =
            monitor_suspect(monitor, (Violation){.kind = KIND_POOL, .name = {pool, 0}}, 0);
        suspicion->since = LONG_AGO;
        suspicion_judge(suspicion);
    }
}

static void start(Monitor *monitor) {
    const CheckContext *context = monitor->context;
    Stretch *pools = ARENA_ARRAY(monitor_arena(monitor), Stretch, context->spec->pool_count);
    Time now = monitor_now(monitor);
    WorkTime clock = monitor_clock(monitor);
    for (uint32_t pool = 0; pool < context->spec->pool_count; pool++)
        pools[pool] = (Stretch){.since = now,
                                .nearest = census_distance(&context->census, pool),
                                .lap_began = now,
                                .began_at = clock,
                                .moved_at = clock};
    state_of(monitor)->pools = pools;
}

const Checker checker_CONVERGES = {
    .size = sizeof(Convergence),
    .responsible = SCALING_ACTORS | ACTOR_BIT(ACTOR_MACHINE) | ACTOR_BIT(ACTOR_TERMINATION) |
                   ACTOR_BIT(ACTOR_DRAIN),
    .start = start,
    .changed = {[KIND_POOL] = pool_changed,
                [KIND_MACHINESET] = set_changed,
                [KIND_MACHINE] = machine_changed,
                [KIND_NODE] = node_changed},
    .refused = refused,
    .excuse = has_time_left,
    .steps_ended = steps_ended,
};
