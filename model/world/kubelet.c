// Kubelets: registering, and every way of falling silent and coming back.
#include <string.h>

#include "model/world/parts.h"

void kubelet_register(World *world, Name name, Stamp since) {
    Node node = node_new(world->spec, name);
    node.meta.created = since;
    if (!is_managed_by_mcm(world->spec, name))
        node.annotations.mco = (McoAnnotations){.current_config = 1, .desired_config = 1};
    else if (!policy_has_target_cluster(world->policy))
        return;
    else if (world->populating)
        node.meta.finalizer = node.labels.has_machine_name = true;
    condition_set(&node.status.conditions, CONDITION_READY, STATUS_TRUE, since);
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

void kubelet_silence(World *world, Name node, Silence reason) {
    Silence *reasons = table_ensure(&world->silences, world->arena, node);
    bool was_silent = *reasons != 0;
    *reasons |= reason;
    if (was_silent)
        return;
    lifecycle_kubelet_changed(world, node);
    agent_review(world, node);
}

void kubelet_resume(World *world, Name node, Silence reason) {
    Silence *reasons = table_find(&world->silences, node);
    if (reasons != NULL) {
        *reasons &= (Silence)~reason;
        if (*reasons != 0)
            return;
        table_remove(&world->silences, world->arena, node);
    }
    world_enter(world);
    lifecycle_kubelet_changed(world, node);
    pods_finish_overdue(world, node);
    volumes_release_stuck(world, node);
    agent_review(world, node);
    world_leave(world);
}

// Von Neumann's way to draw from an exponential distribution, which needs no floating point: a
// uniform draw stands if the falling run that it starts has an odd length.
static Duration draw_lifetime(Rng *rng, Duration mean) {
    for (Duration whole = 0;; whole += mean) {
        uint64_t first = rng_below(rng, (uint64_t)mean);
        bool odd = true;
        for (uint64_t last = first, next; (next = rng_below(rng, (uint64_t)mean)) < last;
             last = next)
            odd = !odd;
        if (odd)
            return LESSER(whole + (Duration)first, FOREVER);
    }
}

static void fail(World *world, Name node) {
    kubelet_silence(world, node, SILENCE_FAILED);
}

static void plan_failure(World *world, Name node) {
    Duration mean = world->spec->world.mean_node_lifetime;
    if (mean > 0)
        alarm_ensure(world, ALARM_RANDOM_FAILURE, node, draw_lifetime(&world->sim->rng, mean),
                     fail);
}

void kubelet_node_changed(World *world, const Node *before, const Node *after) {
    if (before == NULL)
        plan_failure(world, after->meta.name);
    if (after != NULL)
        return;
    Name node = before->meta.name;
    alarm_cancel(world, ALARM_RANDOM_FAILURE, node);
    alarm_cancel(world, ALARM_REBOOT, node);
    if (kubelet_is_silent(world, node))
        table_remove(&world->silences, world->arena, node);
    volumes_release_stuck(world, node);
}

bool world_fail_node(World *world, Name node) {
    if (store_node(world->truth, node) == NULL)
        return false;
    fail(world, node);
    return true;
}

bool world_recover_node(World *world, Name node) {
    if (store_node(world->truth, node) == NULL)
        return false;
    kubelet_resume(world, node, SILENCE_FAILED);
    plan_failure(world, node);
    return true;
}

static void set_rebooting(World *world, Actor actor, Name name, bool rebooting) {
    Node node = *store_node(world->truth, name);
    node.status.rebooting = rebooting;
    api_put(world->api, actor, &node.meta);
}

static void finish_reboot(World *world, Name node) {
    set_rebooting(world, ACTOR_WORLD, node, false);
    kubelet_resume(world, node, SILENCE_REBOOT);
}

bool world_reboot_node(World *world, Actor actor, Name node) {
    if (store_node(world->truth, node) == NULL)
        return false;
    set_rebooting(world, actor, node, true);
    kubelet_silence(world, node, SILENCE_REBOOT);
    alarm_set(world, ALARM_REBOOT, node, world->spec->world.reboot_time, finish_reboot);
    return true;
}

static void end_zone_outage(World *world, Name pool) {
    FOR_EACH_NUMBER (number, store_owned(world->truth, KIND_NODE, pool.owner))
        kubelet_resume(world, (Name){pool.owner, number}, SILENCE_ZONE_OUTAGE);
}

bool world_zone_outage(World *world, const char *zone, Duration length) {
    bool found = false;
    Time now = world->sim->now;
    for (uint32_t pool = 0; pool < world->spec->pool_count; pool++) {
        const char *pool_zone = world->spec->pools[pool].zone;
        if (pool_zone == NULL || strcmp(pool_zone, zone) != 0)
            continue;
        found = true;
        Time *until = &world->pools[pool].outage_until;
        *until = GREATER(*until, now + length);
        alarm_set(world, ALARM_ZONE_OUTAGE, (Name){pool, 0}, *until - now, end_zone_outage);
        FOR_EACH_NUMBER (number, store_owned(world->truth, KIND_NODE, pool))
            kubelet_silence(world, (Name){pool, number}, SILENCE_ZONE_OUTAGE);
    }
    return found;
}
