#include "model/checks/autoscaling.h"

#include "model/objects/fit.h"

bool autoscaling_is_on(const CheckContext *context) {
    return context->spec->autoscaler;
}

static PoolLimits limits_of(const CheckContext *context, uint32_t pool) {
    const PoolSpec *spec = &context->spec->pools[pool];
    return context->limits != NULL && *context->limits != NULL
               ? (*context->limits)[pool]
               : (PoolLimits){spec->min, spec->max, spec->priority};
}

// NULL for one that it leaves alone.
static const Pool *node_group(const CheckContext *context, uint32_t index) {
    const Pool *pool = store_pool(context->truth, (Name){index, 0});
    return pool != NULL && pool->meta.deleted == NO_STAMP &&
                   is_managed_by_mcm(context->spec, pool->meta.name) &&
                   limits_of(context, index).max != UNSET
               ? pool
               : NULL;
}

int32_t autoscaling_room_to_grow(const CheckContext *context, uint32_t index) {
    const Pool *pool = node_group(context, index);
    int64_t most_nodes = context->policy->flags[FLAG_MAX_NODES_TOTAL];
    if (pool == NULL ||
        (most_nodes > 0 && GREATER(context->truth->counts[KIND_NODE],
                                   context->truth->counts[KIND_MACHINE]) >= most_nodes))
        return 0;
    return limits_of(context, index).max - pool->spec.replicas;
}

int32_t autoscaling_room_to_shrink(const CheckContext *context, uint32_t index) {
    const Pool *pool = node_group(context, index);
    return pool != NULL ? pool->spec.replicas - limits_of(context, index).min : 0;
}

Duration autoscaling_provision_time(const CheckContext *context, uint32_t pool) {
    return policy_effective(context->policy,
                            context->spec->pools[pool].autoscaler.max_node_provision_time,
                            FLAG_MAX_NODE_PROVISION_TIME);
}

Duration autoscaling_margin(const Monitor *monitor) {
    const int64_t *flags = monitor->context->policy->flags;
    Duration slowness = 2 * flags[FLAG_SCAN_INTERVAL] + flags[FLAG_UNREMOVABLE_RECHECK] +
                        flags[FLAG_DELAY_AFTER_FAILURE];
    return GREATER(monitor->limit, slowness);
}

static double share_of(int64_t requested, int64_t capacity) {
    return capacity == 0 ? 0 : (double)requested / (double)capacity;
}

Candidacy autoscaling_candidacy(const CheckContext *context, const Node *node) {
    uint32_t pool = node->meta.name.owner;
    if (!context->policy->flags[FLAG_SCALE_DOWN_ENABLED] || node->annotations.scale_down_disabled ||
        autoscaling_room_to_shrink(context, pool) <= 0)
        return NO_CANDIDATE;
    double threshold =
        (double)policy_effective(context->policy,
                                 context->spec->pools[pool].autoscaler.utilization_threshold,
                                 FLAG_UTILIZATION_THRESHOLD) /
        RATIO_ONE;
    Resources requests = store_node_load(context->truth, node->meta.name)->requests;
    double cpu = share_of(requests.millicores, node->shape->capacity.millicores);
    double memory = share_of(requests.bytes, node->shape->capacity.bytes);
    double used = GREATER(cpu, memory);
    return used < threshold ? CANDIDATE : used > threshold ? NO_CANDIDATE : BORDERLINE_CANDIDATE;
}

bool autoscaling_would_help(const CheckContext *context, uint32_t pool, const Pod *pod) {
    const NodeInfo bare = {.shape = &context->spec->pools[pool].node, .name = {pool, 0}};
    if (!pod_has_room(pod->spec.shape, &bare) ||
        !pod_selects(context->spec, pod->spec.shape, bare.shape, bare.name))
        return false; // only for speed: the template has to look at every workload
    NodeInfo fresh = template_node_info(context->spec, pool);
    Siblings siblings = siblings_in(context->truth, pod->meta.name.owner, pod->spec.shape);
    return pod_fits(context->spec, &pod->spec, &fresh, &siblings);
}

const Pod *autoscaling_first_pending(const CheckContext *context, uint32_t workload) {
    const Series *pending = table_series(&context->census.pending_pods, workload);
    FOR_EACH_NUMBER (number, pending) {
        const Pod *pod = store_pod(context->truth, (Name){workload, number});
        if (!pod->spec.shape->daemon_set &&
            pod->spec.shape->priority >= context->policy->flags[FLAG_EXPENDABLE_PRIORITY_CUTOFF])
            return pod;
    }
    return NULL;
}

// Whether it would stop, with `more` unready nodes than there are. It may also stop for one pool.
static bool is_unhealthy(const CheckContext *context, int32_t more) {
    return context->census.unready_nodes + more >
           context->policy->flags[FLAG_OK_TOTAL_UNREADY_COUNT];
}

bool autoscaling_may_have_stopped(const CheckContext *context) {
    return is_unhealthy(context, 0);
}

void ability_note_node(Ability *ability, const Monitor *monitor, const Change *change) {
    if (change->before != NULL && !node_is_ready(as_node(change->before)) &&
        is_unhealthy(monitor->context, 1))
        ability->since = monitor_now(monitor);
}

void ability_note_refusal(Ability *ability, const Monitor *monitor, const Request *request) {
    if (request->actor == ACTOR_AUTOSCALER &&
        (request->verb != VERB_EVICT || request->result != API_TOO_MANY_REQUESTS))
        ability->since = monitor_now(monitor);
}

Time ability_since(Ability *ability, Monitor *monitor) {
    monitor_clock(monitor);
    if (monitor->stalled != ability->stalled || is_unhealthy(monitor->context, 0))
        ability->since = monitor_now(monitor);
    ability->stalled = monitor->stalled;
    return ability->since;
}
