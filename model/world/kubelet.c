// Kubelets: registering, and every way of falling silent and coming back.
#include <glib.h>

#include "model/world/parts.h"
#include "model/world/world.h"

#define LEASE_PERIOD (10 * SECOND)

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
    if (!world->populating) {
        lifecycle_admit(world, &node);
        agent_admit(world, &node);
    }
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

static void silence_since(World *world, Name node, Silence reason, Time since) {
    SilentKubelet *silent = table_ensure(&world->silences, world->arena, node);
    if (silent->reasons != 0) {
        silent->reasons |= reason;
        return;
    }
    Duration lease_age = chance_up_to(world, "lease", node, LEASE_PERIOD, LEASE_PERIOD / 2);
    *silent = (SilentKubelet){since, since - lease_age, reason};
    lifecycle_kubelet_changed(world, node);
    agent_review(world, node);
    if (world->fell_silent != NULL)
        world->fell_silent(world->listener);
}

void kubelet_silence(World *world, Name node, Silence reason) {
    silence_since(world, node, reason, world->sim->now);
}

const Table *world_silent_kubelets(const World *world) {
    return &world->silences;
}

Time world_lease_renewed(const World *world, Name node) {
    const SilentKubelet *silent = table_find(&world->silences, node);
    return silent != NULL ? silent->renewed : world->sim->now;
}

void world_on_silence(World *world, void (*fell_silent)(Process *listener), Process *listener) {
    world->fell_silent = fell_silent;
    world->listener = listener;
}

void kubelet_resume(World *world, Name node, Silence reason) {
    SilentKubelet *silent = table_find(&world->silences, node);
    if (silent != NULL) {
        silent->reasons &= (Silence)~reason;
        if (silent->reasons != 0)
            return;
        table_remove(&world->silences, world->arena, node);
    }
    world_enter(world);
    lifecycle_kubelet_changed(world, node);
    pods_kubelet_returned(world, node);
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

// A node that has recovered draws anew.
static void plan_failure(World *world, Name node, Time recovered) {
    Duration mean = world->spec->world.mean_node_lifetime;
    if (mean == 0 || world->random_failures_stopped)
        return;
    Rng rng = {chance_stream(world, "lifetime", node).state + (uint64_t)recovered};
    alarm_ensure(world, ALARM_RANDOM_FAILURE, node, draw_lifetime(&rng, mean), fail);
}

void world_stop_random_failures(World *world) {
    world->random_failures_stopped = true;
    FOR_EACH_NAME (node, &world->alarms[ALARM_RANDOM_FAILURE])
        alarm_cancel(world, ALARM_RANDOM_FAILURE, node);
}

void kubelet_node_changed(World *world, const Node *before, const Node *after) {
    if (before == NULL)
        plan_failure(world, after->meta.name, 0);
    if (after != NULL)
        return;
    Name node = before->meta.name;
    alarm_cancel(world, ALARM_RANDOM_FAILURE, node);
    alarm_cancel(world, ALARM_REBOOT, node);
    if (kubelet_is_silent(world, node))
        table_remove(&world->silences, world->arena, node);
    if (!world->production)
        volumes_release_stuck(world, node);
}

bool world_fail_node(World *world, Name node) {
    return world_fail_node_since(world, node, world->sim->now);
}

bool world_fail_node_since(World *world, Name node, Time since) {
    if (store_node(world->truth, node) == NULL)
        return false;
    silence_since(world, node, SILENCE_FAILED, since);
    return true;
}

bool world_recover_node(World *world, Name node) {
    if (store_node(world->truth, node) == NULL)
        return false;
    kubelet_resume(world, node, SILENCE_FAILED);
    plan_failure(world, node, world->sim->now);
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
    alarm_set(world, ALARM_REBOOT, node, DRAW(world, world->spec->world, reboot_time, node),
              finish_reboot);
    return true;
}

static void end_zone_outage(World *world, Name zone) {
    FOR_EACH_OBJECT (Node, node, world->truth)
        if (node->shape->zone == zone.number)
            kubelet_resume(world, node->meta.name, SILENCE_ZONE_OUTAGE);
}

bool world_zone_outage(World *world, const char *zone_name, Duration length) {
    Zone zone = NO_ZONE + 1;
    while (zone < ZONE_CAPACITY && g_strcmp0(world->spec->zones[zone], zone_name) != 0)
        zone++;
    if (zone == ZONE_CAPACITY)
        return false;
    Time now = world->sim->now, *until = &world->outage_until[zone];
    *until = GREATER(*until, now + length);
    alarm_set(world, ALARM_ZONE_OUTAGE, (Name){0, zone}, *until - now, end_zone_outage);
    FOR_EACH_OBJECT (Node, node, world->truth)
        if (node->shape->zone == zone)
            kubelet_silence(world, node->meta.name, SILENCE_ZONE_OUTAGE);
    return true;
}
