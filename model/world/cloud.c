#include "model/world/cloud.h"

#include "model/kube/process.h"
#include "model/world/parts.h"

#define JOINING VERB_COUNT // in place of a call, for a fault

struct CloudFault {
    CloudFault *next; // an older one
    Time until;
    CloudScope scope;
    Verb call;
    CloudCode error;
};

// What a call does in the cloud. May block.
typedef CloudCode (*Effect)(World *world, Request *request);

Cloud *world_cloud(World *world) {
    return &world->cloud;
}

void cloud_fault_in(Cloud *cloud, CloudScope scope, Verb call, CloudCode error, Duration length) {
    World *world = CONTAINER_OF(cloud, World, cloud);
    CloudFault *fault = ARENA_NEW(world->arena, CloudFault);
    *fault = (CloudFault){cloud->faults, world->sim->now + length, scope, call, error};
    cloud->faults = fault;
}

static bool strikes(const World *world, CloudScope scope, Name name) {
    const Vm *vm = store_vm(world->truth, name);
    uint32_t pool = vm != NULL ? vm->spec.pool : name.owner;
    return (scope.pool == NAME_ANY || scope.pool == pool) &&
           (scope.zone == NO_ZONE ||
            (pool < world->spec->pool_count && scope.zone == world->spec->pools[pool].node.zone));
}

static CloudCode ordered_error(World *world, Verb call, Name name) {
    for (CloudFault **place = &world->cloud.faults; *place != NULL;) {
        CloudFault *fault = *place;
        if (fault->until <= world->sim->now)
            *place = fault->next;
        else if (fault->call == call && strikes(world, fault->scope, name))
            return fault->error;
        else
            place = &fault->next;
    }
    return CLOUD_OK;
}

static DeviationKinds possible_deviations(Verb verb) {
    if (verb == VERB_CLOUD_LIST)
        return MAY(DELAY);
    if (verb == VERB_CLOUD_STATUS)
        return MAY(DELAY) | MAY(FAIL_BEFORE);
    return MAY(DELAY) | MAY(FAIL_BEFORE) | MAY(FAIL_AFTER) | MAY(KILL);
}

static CloudCode call(Cloud *cloud, Verb verb, Name name, Effect effect) {
    World *world = CONTAINER_OF(cloud, World, cloud);
    Sim *sim = world->sim;
    Request request = {.name = name,
                       .function = sim->task->scope.function,
                       .actor = (Actor)sim->task->scope.actor,
                       .verb = verb,
                       .kind = KIND_VM};
    const Deviation *deviation =
        sim_choose(sim, site_of(request.actor, verb, KIND_VM, name), possible_deviations(verb));
    DeviationKind kind = deviation != NULL ? deviation->kind : DEVIATION_KINDS;
    if (kind == DEVIATION_DELAY)
        task_sleep_until(sim, sim->now + deviation->amount, TURN_REQUEST);
    CloudCode code =
        kind == DEVIATION_FAIL_BEFORE ? CLOUD_UNAVAILABLE : ordered_error(world, verb, name);
    if (code == CLOUD_OK && effect != NULL)
        code = effect(world, &request);
    request.cloud_result = kind == DEVIATION_FAIL_AFTER ? CLOUD_DEADLINE_EXCEEDED : code;
    request.result = request.cloud_result == CLOUD_OK ? API_OK : API_OTHER;
    api_report(world->api, &request);
    if (kind == DEVIATION_KILL)
        process_crash(world->api->processes[actor_info[request.actor].process], deviation->amount);
    return request.cloud_result;
}

// Writes as the caller, so that observers see which call did it.
static void put_vm(World *world, Request *request, const Vm *vm) {
    world->api->serving = request;
    api_put(world->api, request->actor, &vm->meta);
    world->api->serving = NULL;
}

static Duration outage_left_in(const World *world, uint32_t pool) {
    return world->outage_until[world->spec->pools[pool].node.zone] - world->sim->now;
}

static void join(World *world, Name name) {
    Duration outage_left = outage_left_in(world, name.owner);
    if (outage_left > 0)
        alarm_set(world, ALARM_JOIN, name, outage_left, join);
    else if (store_node(world->truth, name) != NULL) // left behind by a lost VM of this name
        kubelet_resume(world, name, SILENCE_NO_VM);
    else
        kubelet_register(world, name, world_stamp(world));
}

static Duration creation_time(const World *world, Name name) {
    return DRAW(world, world->spec->world, vm_create_time, name);
}

static void plan_join(World *world, Name name, Time created) {
    Time due = created + creation_time(world, name) +
               DRAW(world, world->spec->world, node_join_time, name);
    if (ordered_error(world, JOINING, name) == CLOUD_OK)
        alarm_set(world, ALARM_JOIN, name, due - world->sim->now, join);
}

static CloudCode create_vm(World *world, Request *request) {
    Name name = request->name;
    const PoolState *pool = &world->pools[name.owner];
    Time now = world->sim->now;
    if (outage_left_in(world, name.owner) > 0)
        return CLOUD_UNAVAILABLE;
    if (store_vm(world->truth, name) == NULL) {
        if (pool->vm_quota != UNSET && pool->vms >= pool->vm_quota)
            return CLOUD_RESOURCE_EXHAUSTED;
        put_vm(world, request,
               &(Vm){.meta = {.name = name, .kind = KIND_VM}, .spec.pool = name.owner});
        plan_join(world, name, now);
    }
    task_sleep_until(world->sim, now + creation_time(world, name), TURN_REQUEST);
    return CLOUD_OK;
}

static void finish_deletion(World *world, Name name) {
    api_delete(world->api, store_vm(world->truth, name)->meta.deleter, KIND_VM, name);
}

static CloudCode delete_vm(World *world, Request *request) {
    const Vm *stored = store_vm(world->truth, request->name);
    Duration length = DRAW(world, world->spec->world, vm_delete_time, request->name);
    if (stored == NULL)
        return CLOUD_NOT_FOUND;
    if (stored->meta.deleted == NO_STAMP) {
        Vm vm = *stored;
        vm.meta.deleted = world_stamp(world);
        put_vm(world, request, &vm);
        alarm_set(world, ALARM_VM_GONE, request->name, length, finish_deletion);
    }
    task_sleep_until(world->sim, world->sim->now + length, TURN_REQUEST);
    return CLOUD_OK;
}

static CloudCode find_vm(World *world, Request *request) {
    return store_vm(world->truth, request->name) != NULL ? CLOUD_OK : CLOUD_NOT_FOUND;
}

CloudCode cloud_create_machine(Cloud *cloud, Name machine) {
    return call(cloud, VERB_CLOUD_CREATE, machine, create_vm);
}

CloudCode cloud_delete_machine(Cloud *cloud, Name vm) {
    return call(cloud, VERB_CLOUD_DELETE, vm, delete_vm);
}

CloudCode cloud_machine_status(Cloud *cloud, Name machine) {
    return call(cloud, VERB_CLOUD_STATUS, machine, find_vm);
}

const Store *cloud_list_machines(Cloud *cloud, Name class_name) {
    call(cloud, VERB_CLOUD_LIST, (Name){class_name.owner, NAME_ANY}, NULL);
    return CONTAINER_OF(cloud, World, cloud)->truth;
}

void cloud_vm_changed(World *world, const Vm *before, const Vm *after) {
    if (before == NULL)
        world->pools[after->spec.pool].vms++;
    if (after != NULL)
        return;
    Name name = before->meta.name;
    world->pools[before->spec.pool].vms--;
    alarm_cancel(world, ALARM_VM_GONE, name);
    alarm_cancel(world, ALARM_JOIN, name);
    if (store_node(world->truth, name) != NULL) {
        kubelet_silence(world, name, SILENCE_NO_VM);
        lifecycle_check_cloud(world, name);
    }
}

bool world_lose_vm(World *world, Name vm) {
    return api_delete(world->api, ACTOR_WORLD, KIND_VM, vm) == API_OK;
}

void world_orphan_vm(World *world, uint32_t pool, Name vm) {
    if (store_vm(world->truth, vm) == NULL)
        api_put(world->api, ACTOR_WORLD,
                &(Vm){.meta = {.name = vm, .kind = KIND_VM}, .spec.pool = pool}.meta);
}

void world_add_vm(World *world, Name vm, Time created) {
    Object meta = {.name = vm, .kind = KIND_VM, .created = stamp_at(created)};
    api_put(world->api, ACTOR_WORLD, &(Vm){.meta = meta, .spec.pool = vm.owner}.meta);
    plan_join(world, vm, created);
}

void world_set_quota(World *world, uint32_t pool, int32_t quota) {
    world->pools[pool].vm_quota = quota;
}

void world_join_fault_in(World *world, CloudScope scope, Duration length) {
    cloud_fault_in(&world->cloud, scope, JOINING, CLOUD_UNAVAILABLE, length);
}
