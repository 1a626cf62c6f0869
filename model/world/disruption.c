// Mass-failure protection: how fast Kubernetes' node lifecycle controller gives unreachable nodes
// the NoExecute taint, from which their pods' toleration runs.
#include <string.h>

#include "model/world/parts.h"

#define NORMAL_INTERVAL (10 * SECOND)     // node-eviction-rate
#define SECONDARY_INTERVAL (100 * SECOND) // secondary-node-eviction-rate

enum { UNHEALTHY_ZONE_PERCENT = 55, LARGE_ZONE_NODES = 50, FEW_NODES = 2 };

// Each pool has one. All but `home` matter only in the first pool of a zone.
struct ZoneHealth {
    ZoneHealth *home;
    Link waiting; // for the taint, in order of failure
    Link tainted;
    Time last_tainted;
    uint32_t nodes; // as of the last census
    uint32_t unreachable;
};

typedef struct {
    Link link;
    Name name;
} Unreachable;

static bool same_zone(const PoolSpec *a, const PoolSpec *b) {
    return a->zone == b->zone || (a->zone != NULL && b->zone != NULL && !strcmp(a->zone, b->zone));
}

static void map_zones(World *world) {
    const PoolSpec *pools = world->spec->pools;
    world->unreachable = TABLE_OF(Unreachable);
    world->zones = ARENA_ARRAY(world->arena, ZoneHealth, world->spec->pool_count);
    for (uint32_t pool = 0; pool < world->spec->pool_count; pool++) {
        uint32_t first = 0;
        while (!same_zone(&pools[first], &pools[pool]))
            first++;
        ZoneHealth *zone = &world->zones[pool];
        *zone = (ZoneHealth){.home = &world->zones[first], .last_tainted = -FOREVER};
        list_init(&zone->waiting);
        list_init(&zone->tainted);
    }
}

// Returns whether any node at all is Ready.
static bool take_census(World *world) {
    bool any_ready = false;
    for (uint32_t pool = 0; pool < world->spec->pool_count; pool++) {
        ZoneHealth *zone = &world->zones[pool];
        uint32_t nodes = store_owned(world->truth, KIND_NODE, pool)->count;
        uint32_t unreachable = table_series(&world->unreachable, pool)->count;
        zone->nodes = zone->unreachable = 0;
        zone->home->nodes += nodes;
        zone->home->unreachable += unreachable;
        any_ready |= unreachable < nodes;
    }
    return any_ready;
}

// ComputeZoneState and setLimiterInZone. A zone that is wholly down is emptied at the normal pace.
static Duration taint_interval(const ZoneHealth *zone) {
    bool partly_down = zone->unreachable < zone->nodes && zone->unreachable > FEW_NODES &&
                       zone->unreachable * 100 >= zone->nodes * UNHEALTHY_ZONE_PERCENT;
    if (!partly_down)
        return NORMAL_INTERVAL;
    return zone->nodes > LARGE_ZONE_NODES ? SECONDARY_INTERVAL : FOREVER;
}

static Name move_first(Link *from, Link *to) {
    Link *link = from->next;
    link_remove(link);
    list_append(to, link);
    return CONTAINER_OF(link, Unreachable, link)->name;
}

// doNoExecuteTaintingPass. Returns how long it is until the zone's next node is due.
static Duration taint_next(World *world, ZoneHealth *zone) {
    Duration interval = taint_interval(zone);
    Time now = world->sim->now;
    if (interval == FOREVER || list_is_empty(&zone->waiting))
        return FOREVER;
    if (now >= zone->last_tainted + interval) {
        lifecycle_start_eviction_clock(world, move_first(&zone->waiting, &zone->tainted));
        zone->last_tainted = now;
    }
    return zone->last_tainted + interval - now;
}

// handleDisruption: with every zone down, the fault is taken to be the control plane's own.
static void pace(World *world, Name key) {
    bool any_ready = take_census(world);
    Duration next = FOREVER;
    for (uint32_t pool = 0; pool < world->spec->pool_count; pool++) {
        ZoneHealth *zone = &world->zones[pool];
        while (!any_ready && !list_is_empty(&zone->tainted))
            alarm_cancel(world, ALARM_TAINT_EVICTION, move_first(&zone->tainted, &zone->waiting));
        Duration due_in = any_ready ? taint_next(world, zone) : FOREVER;
        next = LESSER(next, due_in);
    }
    if (next < FOREVER)
        alarm_set(world, ALARM_TAINT_PACE, key, next, pace);
}

void disruption_node_changed(World *world, Name node, bool unreachable) {
    if (world->zones == NULL && !unreachable)
        return;
    if (world->zones == NULL)
        map_zones(world);
    Unreachable *entry = table_find(&world->unreachable, node);
    if (unreachable) {
        entry = table_ensure(&world->unreachable, world->arena, node);
        entry->name = node;
        list_append(&world->zones[node.owner].home->waiting, &entry->link);
    } else if (entry != NULL) {
        link_remove(&entry->link);
        table_remove(&world->unreachable, world->arena, node);
    }
    // By an alarm, so that nodes that fail in one instant are judged together.
    alarm_set(world, ALARM_TAINT_PACE, NO_NODE, 0, pace);
}
