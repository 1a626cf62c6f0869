// The world's timers, addressed by purpose and object, so that an object at rest costs nothing.
#ifndef MODEL_WORLD_ALARM_H
#define MODEL_WORLD_ALARM_H

#include "model/world/world.h"

typedef enum {
    ALARM_POD, // its start-up, or its shutdown
    ALARM_BUDGET,
    ALARM_VOLUME,
    ALARM_VM_GONE,
    ALARM_JOIN,
    ALARM_REBOOT,
    ALARM_RANDOM_FAILURE,
    ALARM_MONITOR_GRACE,
    ALARM_TAINT_PACE,
    ALARM_TAINT_EVICTION,
    ALARM_CLOUD_CHECK,
    ALARM_IN_PLACE_UPDATE,
    ALARM_CRITICAL_COMPONENTS,
    ALARM_ZONE_OUTAGE,
    ALARM_LEASE,
    ALARM_COUNT
} AlarmType;

// The alarm is no longer set when this runs.
typedef void (*AlarmCallback)(World *world, Name name);

void alarms_init(World *world);

// Replaces the object's alarm of this type, if it has one.
void alarm_set(World *world, AlarmType type, Name name, Duration delay, AlarmCallback ring);

// Leaves an alarm that is set already as it is.
void alarm_ensure(World *world, AlarmType type, Name name, Duration delay, AlarmCallback ring);

void alarm_cancel(World *world, AlarmType type, Name name);
bool alarm_is_set(const World *world, AlarmType type, Name name);

#endif
