// Sharing a deployment's replicas out among its sets.
#include "model/mcm/manager/deployment.h"

// The surge as a rollout of any strategy may use it.
static int32_t rollout_surge(const PoolSpec *spec, const Pool *pool) {
    return spec->strategy == STRATEGY_IN_PLACE_MANUAL
               ? 0
               : scaled_value(pool->spec.max_surge, pool->spec.replicas, ROUND_UP);
}

int32_t max_surge(const PoolSpec *spec, const Pool *pool) {
    MODELS("MaxSurge");
    return spec->strategy == STRATEGY_ROLLING ? rollout_surge(spec, pool) : 0;
}

static int32_t max_unavailable(const PoolSpec *spec, const Pool *pool) {
    MODELS("MaxUnavailable");
    MODELS("ResolveFenceposts");
    if (spec->strategy == STRATEGY_RECREATE)
        return 0;
    int32_t unavailable = scaled_value(pool->spec.max_unavailable, pool->spec.replicas, ROUND_DOWN);
    if (unavailable == 0 && rollout_surge(spec, pool) == 0)
        unavailable = 1;
    return LESSER(unavailable, pool->spec.replicas);
}

int32_t min_available(const Deployment *d) {
    return d->pool.spec.replicas - HOOKED(d->process, HOOK_MAX_UNAVAILABLE,
                                          max_unavailable(d->spec, &d->pool), &d->pool.meta);
}

// Upstream counts what the sets report, not what they were told to have.
static int32_t machines_against_surge(const Deployment *d) {
    MODELS("GetActualReplicaCountForMachineSets");
    int32_t machines = 0;
    for (size_t i = 0; i < set_count(d); i++) {
        const MachineSet *set = set_at(d, i);
        machines +=
            HOOKED(d->process, HOOK_ACTUAL_REPLICAS, set->status.counts.replicas, &set->meta);
    }
    return machines;
}

static int32_t replicas_within_surge(const Deployment *d, int32_t current) {
    MODELS("NewISNewReplicas");
    int32_t replicas = d->pool.spec.replicas;
    if (d->spec->strategy == STRATEGY_RECREATE)
        return replicas;
    if (d->spec->strategy == STRATEGY_IN_PLACE_MANUAL)
        return 0;
    int32_t room = replicas + rollout_surge(d->spec, &d->pool) - machines_against_surge(d);
    return room <= 0 ? current : LESSER(current + room, replicas);
}

int32_t newest_set_replicas(const Deployment *d, int32_t current) {
    return HOOKED(d->process, HOOK_NEW_REPLICAS, replicas_within_surge(d, current), &d->pool.meta,
                  .number = current);
}

bool is_scaling_event(const Deployment *d) {
    MODELS("isScalingEvent");
    if (d->newest == NULL)
        return false;
    for (size_t i = 0; i < set_count(d); i++)
        if (set_at(d, i)->spec.replicas > 0 &&
            set_at(d, i)->annotations.desired_replicas != d->pool.spec.replicas)
            return true;
    return set_totals(d).wanted == 0 && d->pool.spec.replicas > 0;
}

static ApiError write_size(const Deployment *d, MachineSet *set, int32_t size) {
    UPSTREAM(d->process, "scaleMachineSet");
    int32_t desired = d->pool.spec.replicas;
    int32_t most = desired + max_surge(d->spec, &d->pool);
    bool copies_time = is_on(d->process, SWITCH_SCALE_COPIES_SCALER_TIME);
    Stamp scaler_time =
        copies_time ? d->pool.annotations.shared.scaler_time : set->annotations.shared.scaler_time;
    if (set->spec.replicas == size && set->annotations.desired_replicas == desired &&
        set->annotations.max_replicas == most && set->annotations.shared.scaler_time == scaler_time)
        return API_OK;
    set->spec.replicas = size;
    set->annotations.desired_replicas = desired;
    set->annotations.max_replicas = most;
    set->annotations.shared.scaler_time = scaler_time;
    return client_update(d->process, set);
}

static ApiError scale_set(const Deployment *d, MachineSet *set, int32_t size) {
    return HOOKED(d->process, HOOK_SCALE_SET, write_size(d, set, size), &set->meta, &d->pool.meta,
                  size);
}

ApiError resize_set(const Deployment *d, const MachineSet *set, int32_t replicas,
                    MachineSet *updated) {
    MODELS("scaleMachineSetAndRecordEvent");
    MachineSet copy = *set;
    ApiError error = set->spec.replicas == replicas ? API_OK : scale_set(d, &copy, replicas);
    if (updated != NULL)
        *updated = copy;
    return error;
}

typedef struct {
    MachineSet set;
    int32_t size; // that it is to have
} Share;

// The sets that want machines: the old ones, latest first, and then the newest.
static size_t list_active(const Deployment *d, Share *shares) {
    size_t count = 0;
    for (size_t i = 0; i < set_count(d); i++) {
        const MachineSet *set = set_at(d, i < d->old_count ? d->old_count - 1 - i : i);
        if (set->spec.replicas > 0)
            shares[count++] = (Share){*set, set->spec.replicas};
    }
    return count;
}

// As MachineSetsBySizeOlder sorts.
static bool shrinks_before(const MachineSet *a, const MachineSet *b) {
    return a->spec.replicas != b->spec.replicas ? a->spec.replicas > b->spec.replicas
                                                : a->meta.name.number < b->meta.name.number;
}

// The change that keeps the set's share of the pool.
static int32_t proportional_change(const Deployment *d, const MachineSet *set) {
    MODELS("getMachineSetFraction");
    int64_t replicas = d->pool.spec.replicas;
    int64_t most = replicas == 0 ? 0 : replicas + max_surge(d->spec, &d->pool);
    int64_t before = GREATER(set->annotations.max_replicas, 1);
    return (int32_t)((2 * most * set->spec.replicas + before) / (2 * before)) - set->spec.replicas;
}

// `change` is negative, and the largest set takes what is left
// over.
static void shrink_in_proportion(const Deployment *d, Share *shares, size_t count, int32_t change) {
    MODELS("scaleMachineSetsProportionally");
    PROBE(d->process->sim, "mcm/scale-down-in-mid-rollout");
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0 && shrinks_before(&shares[j].set, &shares[j - 1].set); j--) {
            Share moved = shares[j];
            shares[j] = shares[j - 1];
            shares[j - 1] = moved;
        }
    }
    for (size_t i = 0; i < count && change != 0; i++) {
        int32_t part = GREATER(proportional_change(d, &shares[i].set), change);
        shares[i].size += part;
        change -= part;
    }
    shares[0].size = GREATER(shares[0].size + change, 0);
}

static bool is_saturated(const Deployment *d) {
    MODELS("IsSaturated");
    int32_t replicas = d->pool.spec.replicas;
    return d->newest != NULL && d->newest->spec.replicas == replicas &&
           d->newest->annotations.desired_replicas == replicas &&
           d->newest->status.counts.available == replicas;
}

static ApiError scale_in_mid_rollout(const Deployment *d, Share *shares, size_t count) {
    int32_t replicas = d->pool.spec.replicas;
    int32_t change =
        (replicas > 0 ? replicas + max_surge(d->spec, &d->pool) : 0) - set_totals(d).wanted;
    if (change < 0)
        shrink_in_proportion(d, shares, count, change);
    else if (d->newest != NULL && d->newest->spec.replicas > 0)
        shares[count - 1].size += change;
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < count; i++)
        error = scale_set(d, &shares[i].set, shares[i].size);
    return error;
}

ApiError scale_sets(Deployment *d) {
    UPSTREAM(d->process, "scale");
    if (set_count(d) == 0)
        return API_OK;
    Share *shares = SCRATCH_ARRAY(d->process->sim, Share, set_count(d));
    size_t count = list_active(d, shares);
    if (count <= 1) { // FindActiveOrLatest
        MachineSet only = count == 1 ? shares[0].set : *set_at(d, set_count(d) - 1);
        return scale_set(d, &only, d->pool.spec.replicas);
    }
    if (!is_saturated(d))
        return d->spec->strategy == STRATEGY_ROLLING ? scale_in_mid_rollout(d, shares, count)
                                                     : API_OK;
    ApiError error = API_OK;
    for (size_t i = d->old_count; error == API_OK && i > 0; i--)
        error = resize_set(d, &d->old[i - 1], 0, NULL);
    return error;
}
