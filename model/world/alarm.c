// The world's timers.
#include "model/world/parts.h"

typedef struct {
    Timer timer;
    World *world;
    AlarmCallback ring;
    Name name;
    AlarmType type;
} Alarm;

void alarms_init(World *world) {
    for (AlarmType type = 0; type < ALARM_COUNT; type++)
        world->alarms[type] = TABLE_OF(Alarm *);
}

static void discard(World *world, Alarm *alarm) {
    timer_stop(world->sim, &alarm->timer);
    table_remove(&world->alarms[alarm->type], world->arena, alarm->name);
    arena_free(world->arena, alarm, sizeof *alarm);
}

static void fire(Sim *sim, Timer *timer) {
    Alarm *alarm = CONTAINER_OF(timer, Alarm, timer);
    World *world = alarm->world;
    AlarmCallback ring = alarm->ring;
    Name name = alarm->name;
    if (world->controller_manager_down && alarm->type >= ALARM_MONITOR_GRACE)
        return;
    discard(world, alarm);
    world_enter(world);
    ring(world, name);
    world_leave(world);
}

void alarm_set(World *world, AlarmType type, Name name, Duration delay, AlarmCallback ring) {
    Alarm **place = table_ensure(&world->alarms[type], world->arena, name);
    if (*place == NULL) {
        *place = arena_alloc_raw(world->arena, sizeof(Alarm));
        **place = (Alarm){.world = world, .name = name, .type = type};
    }
    (*place)->ring = ring;
    timer_start(world->sim, &(*place)->timer, world->sim->now + delay, TURN_WORLD, fire);
}

void alarm_ensure(World *world, AlarmType type, Name name, Duration delay, AlarmCallback ring) {
    if (!alarm_is_set(world, type, name))
        alarm_set(world, type, name, delay, ring);
}

void alarm_cancel(World *world, AlarmType type, Name name) {
    Alarm **place = table_find(&world->alarms[type], name);
    if (place != NULL)
        discard(world, *place);
}

void alarms_resume(World *world) {
    Alarm **place = NULL;
    for (AlarmType type = ALARM_MONITOR_GRACE; type < ALARM_COUNT; type++)
        FOR_EACH_ENTRY (name, place, &world->alarms[type])
            if (!timer_is_running(&(*place)->timer))
                timer_start(world->sim, &(*place)->timer, world->sim->now, TURN_WORLD, fire);
}
