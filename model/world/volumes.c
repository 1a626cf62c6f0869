// Volumes and the attach/detach controller. A volume is on one node at a time, so a replacement pod
// starts only when its predecessor is gone and the volume has followed.
#include "model/world/parts.h"

// ReconcilerMaxWaitForUnmountDuration
#define LONGEST_UNMOUNT_WAIT (6 * MINUTE)

// Each is a number, or 0 for none.
typedef struct {
    uint32_t claimant;   // the active pod that wants the volume
    uint32_t user;       // the pod for which it is attached, or being attached
    uint32_t next_spare; // while it has no claimant, the volume given up before it
} Claim;

void volumes_init(World *world) {
    world->claims = TABLE_OF(Claim);
}

uint32_t volume_claim(World *world, Name pod) {
    uint32_t *spare = &world->workloads[pod.owner].spare_volume;
    Name name = {pod.owner, *spare};
    if (name.number == 0) {
        name = api_next_name(world->api, KIND_VOLUME, pod.owner);
        api_put(world->api, ACTOR_WORLD,
                &(Volume){.meta = {.name = name, .kind = KIND_VOLUME}}.meta);
    }
    Claim *claim = table_ensure(&world->claims, world->arena, name);
    claim->claimant = pod.number;
    *spare = claim->next_spare;
    return name.number;
}

static void move(World *world, Name name, Name to) {
    Volume volume = *store_volume(world->truth, name);
    bool attaches = to.number != 0;
    const Node *stored = store_node(world->truth, attaches ? to : volume.status.node);
    volume.status.node = to;
    volume.status.detaching = false;
    api_put(world->api, ACTOR_WORLD, &volume.meta);
    if (stored != NULL && (attaches || stored->status.volumes_attached > 0)) {
        Node node = *stored;
        node.status.volumes_attached =
            (uint16_t)(node.status.volumes_attached + (attaches ? 1 : -1));
        api_put(world->api, ACTOR_WORLD, &node.meta);
    }
}

static void finish_attach(World *world, Name name) {
    const Claim *claim = table_find(&world->claims, name);
    const Pod *pod = store_pod(world->truth, (Name){name.owner, claim->user});
    move(world, name, pod->spec.node);
    if (!pod->status.started && pod->meta.deleted == NO_STAMP)
        pod_start(world, pod->meta.name);
}

static bool is_attached(const World *world, Name name) {
    return store_volume(world->truth, name)->status.node.number != 0;
}

static void attach_if_wanted(World *world, Name name) {
    Claim *claim = table_find(&world->claims, name);
    if (claim->user != 0 || claim->claimant == 0 || is_attached(world, name) ||
        !pod_is_bound(store_pod(world->truth, (Name){name.owner, claim->claimant})))
        return;
    claim->user = claim->claimant;
    if (world->populating)
        finish_attach(world, name);
    else
        alarm_set(world, ALARM_VOLUME, name, world->spec->world.volume_attach_time, finish_attach);
}

static void finish_detach(World *world, Name name) {
    move(world, name, NO_NODE);
    attach_if_wanted(world, name);
}

ApiError volume_force_detach(World *world, Actor actor, const Volume *volume) {
    Name name = volume->meta.name;
    if (!is_attached(world, name))
        return API_NOT_FOUND;
    if (volume->status.detaching)
        return API_OK;
    Volume detaching = *volume;
    detaching.status.detaching = true;
    api_put(world->api, actor, &detaching.meta);
    ((Claim *)table_find(&world->claims, name))->user = 0;
    table_mark(&world->stuck_volumes, world->arena, name, false);
    alarm_set(world, ALARM_VOLUME, name, world->spec->world.volume_detach_time, finish_detach);
    return API_OK;
}

static void detach(World *world, Name name) {
    volume_force_detach(world, ACTOR_WORLD, store_volume(world->truth, name));
}

static void let_go(World *world, Name name, Name node) {
    if (!is_attached(world, name)) {
        alarm_cancel(world, ALARM_VOLUME, name);
    } else if (kubelet_is_silent(world, node)) {
        table_mark(&world->stuck_volumes, world->arena, name, true);
        alarm_set(world, ALARM_VOLUME, name, LONGEST_UNMOUNT_WAIT, detach);
    } else {
        detach(world, name);
    }
}

void volumes_pod_changed(World *world, const Pod *before, const Pod *after) {
    const Pod *pod = after != NULL ? after : before;
    Name name = {pod->meta.name.owner, pod->spec.volume};
    Claim *claim = table_find(&world->claims, name);
    if (claim->claimant == pod->meta.name.number &&
        (after == NULL || after->meta.deleted != NO_STAMP)) {
        claim->claimant = 0;
        claim->next_spare = world->workloads[name.owner].spare_volume;
        world->workloads[name.owner].spare_volume = name.number;
    }
    if (claim->user == pod->meta.name.number && after == NULL) {
        claim->user = 0;
        let_go(world, name, pod->spec.node);
    }
    attach_if_wanted(world, name);
}

void volumes_release_stuck(World *world, Name node) {
    FOR_EACH_NAME (volume, &world->stuck_volumes)
        if (name_equal(store_volume(world->truth, volume)->status.node, node))
            detach(world, volume);
}
