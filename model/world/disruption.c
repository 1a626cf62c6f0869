// Mass-failure protection: how fast Kubernetes' node lifecycle controller gives nodes that are not
// Ready the NoExecute taint, from which their pods' toleration runs.
#include "model/world/parts.h"

#define NORMAL_INTERVAL (10 * SECOND)     // node-eviction-rate
#define SECONDARY_INTERVAL (100 * SECOND) // secondary-node-eviction-rate

enum { UNHEALTHY_ZONE_PERCENT = 55, LARGE_ZONE_NODES = 50, FEW_NODES = 2 };

struct ZoneHealth {
    Link waiting; // for the taint, in order of failure
    Link tainted;
    Duration interval; // of its rate limiter
    Time last_tainted;
    int32_t nodes; // as of the last census
    int32_t unreachable;
};

typedef struct {
    Link link;
    Name name;
    Zone zone;
} Unreachable;

static void map_zones(World *world) {
    world->unreachable = TABLE_OF(Unreachable);
    world->zones = ARENA_ARRAY(world->arena, ZoneHealth, ZONE_CAPACITY);
    for (ZoneHealth *zone = world->zones; zone < world->zones + ZONE_CAPACITY; zone++) {
        *zone = (ZoneHealth){.interval = NORMAL_INTERVAL, .last_tainted = -FOREVER};
        list_init(&zone->waiting);
        list_init(&zone->tainted);
    }
}

// ComputeZoneState and setLimiterInZone. A zone that is wholly down is emptied at the normal pace.
static Duration taint_interval(const ZoneHealth *zone) {
    bool partly_down = zone->unreachable < zone->nodes && zone->unreachable > FEW_NODES &&
                       zone->unreachable * 100 >= zone->nodes * UNHEALTHY_ZONE_PERCENT;
    if (!partly_down)
        return NORMAL_INTERVAL;
    return zone->nodes > LARGE_ZONE_NODES ? SECONDARY_INTERVAL : FOREVER;
}

// SwapLimiter: a new limiter starts empty if the old one was.
static void set_interval(ZoneHealth *zone, Duration interval, Time now) {
    if (zone->interval == FOREVER && interval != FOREVER)
        zone->last_tainted = next_monitor_pass(now);
    else if (zone->interval != interval && now < zone->last_tainted + zone->interval)
        zone->last_tainted = now;
    zone->interval = interval;
}

static Name move_first(Link *from, Link *to) {
    Link *link = from->next;
    link_remove(link);
    list_append(to, link);
    return CONTAINER_OF(link, Unreachable, link)->name;
}

// doNoExecuteTaintingPass. Returns how long it is until the zone's next node is due.
static Duration taint_next(World *world, ZoneHealth *zone) {
    Time now = world->sim->now;
    if (zone->interval == FOREVER || list_is_empty(&zone->waiting))
        return FOREVER;
    if (now >= zone->last_tainted + zone->interval) {
        Name node = move_first(&zone->waiting, &zone->tainted);
        taint_eviction_set_turn(world, node, true);
        Stamp failed = store_node(world->truth, node)->status.conditions.ready_since;
        if (now > 0 || stamp_time(failed) >= 0) // else its turn came before the scenario began
            zone->last_tainted = now;
    }
    return GREATER(zone->last_tainted + zone->interval - now, 0);
}

// handleDisruption: with every zone down, the fault is taken to be the control plane's own.
static void pace(World *world, Name key) {
    Zones zones = world->truth->zones;
    bool any_ready = false;
    for (Zones rest = zones; rest != 0; rest &= rest - 1) {
        ZoneHealth *zone = &world->zones[__builtin_ctz(rest)];
        zone->nodes = world->truth->nodes_in_zone[__builtin_ctz(rest)];
        any_ready |= zone->unreachable < zone->nodes;
    }
    Duration next = FOREVER;
    for (Zones rest = zones; rest != 0; rest &= rest - 1) {
        ZoneHealth *zone = &world->zones[__builtin_ctz(rest)];
        while (!any_ready && !list_is_empty(&zone->tainted)) {
            PROBE(world->sim, "world/taint-evictions-called-off");
            taint_eviction_set_turn(world, move_first(&zone->tainted, &zone->waiting), false);
        }
        set_interval(zone, any_ready ? taint_interval(zone) : FOREVER, world->sim->now);
        Duration due_in = taint_next(world, zone);
        next = LESSER(next, due_in);
    }
    if (next < FOREVER)
        alarm_set(world, ALARM_TAINT_PACE, key, next, pace);
}

// Nodes that fail together still turn one by one, since their leases differ. So the first has its
// turn before the zone is seen to be unhealthy.
void disruption_node_changed(World *world, const Node *node, bool unreachable) {
    if (world->zones == NULL && !unreachable)
        return;
    if (world->zones == NULL)
        map_zones(world);
    Name name = node->meta.name;
    Unreachable *entry = table_find(&world->unreachable, name);
    if (unreachable) {
        entry = table_ensure(&world->unreachable, world->arena, name);
        *entry = (Unreachable){.name = name, .zone = node->shape->zone};
        world->zones[entry->zone].unreachable++;
        list_append(&world->zones[entry->zone].waiting, &entry->link);
    } else if (entry != NULL) {
        world->zones[entry->zone].unreachable--;
        link_remove(&entry->link);
        table_remove(&world->unreachable, world->arena, name);
    }
    if (unreachable && !world->controller_manager_down)
        pace(world, NO_NODE);
    else
        alarm_set(world, ALARM_TAINT_PACE, NO_NODE, 0, pace);
}
