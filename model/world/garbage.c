// The control cluster's garbage collector: it deletes the sets of a deployment that is gone, and
// the machines of a set that is. MCM does so itself first, but only as far as its cache shows them.
#include "model/world/parts.h"

static const Series *dependents(const World *world, Name owner) {
    return owner.number == 0 ? store_owned(world->truth, KIND_MACHINESET, owner.owner)
                             : &store_set_index(world->truth, owner)->members;
}

static bool is_gone(const World *world, Name owner) {
    return store_find(world->truth, owner.number == 0 ? KIND_POOL : KIND_MACHINESET, owner) == NULL;
}

// A deletion may move the series, so each step looks it up anew.
static void collect(World *world, Name owner) {
    Kind kind = owner.number == 0 ? KIND_MACHINESET : KIND_MACHINE;
    for (uint32_t number = 0;
         is_gone(world, owner) &&
         (number = series_next(dependents(world, owner), number)) != SERIES_END;
         number++)
        api_delete(world->api, ACTOR_WORLD, kind, (Name){owner.owner, number});
}

static void review(World *world, Name owner) {
    if (is_gone(world, owner) && dependents(world, owner)->count > 0)
        alarm_ensure(world, ALARM_GARBAGE, owner,
                     world->spec->world.watch_latency + world->spec->world.api_latency, collect);
}

void garbage_changed(World *world, const Change *change) {
    if (change->after == NULL && change->kind != KIND_MACHINE)
        review(world, change->name);
    else if (change->before == NULL && change->kind == KIND_MACHINESET)
        review(world, name_of_owner(change->name));
    else if (change->before == NULL && change->kind == KIND_MACHINE &&
             as_machine(change->after)->labels.set != 0)
        review(world, machine_set_name(as_machine(change->after)));
}
