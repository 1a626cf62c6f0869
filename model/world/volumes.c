// Volumes and the attach/detach controller. A volume is on one node at a time, so a replacement pod
// starts only when its predecessor is gone and the volume has followed.
#include "model/world/parts.h"

// ReconcilerMaxWaitForUnmountDuration
#define LONGEST_UNMOUNT_WAIT (6 * MINUTE)

// The controller finds that somebody else has detached a volume only when it next verifies them
// all.
#define SYNC_PERIOD MINUTE
#define MEASURED_SYNC_WAIT (50 * SECOND)

// Each number may be 0, for none.
typedef struct {
    uint32_t claimant;   // the active pod that wants the volume
    uint32_t user;       // the pod for which it is attached, or being attached
    uint32_t next_spare; // while it has no claimant, the volume given up before it
    Zone zone;
    bool taken; // somebody has deleted its VolumeAttachment
} Claim;

void volumes_init(World *world) {
    world->claims = TABLE_OF(Claim);
}

void volume_claim(World *world, Pod *pod) {
    uint32_t workload = pod->meta.name.owner, *spare = &world->workloads[workload].spare_volume;
    const WorkloadSpec *spec = &world->spec->workloads[workload];
    Name name = {workload, *spare};
    if (name.number == 0) {
        name = api_next_name(world->api, KIND_VOLUME, workload);
        api_put(world->api, ACTOR_WORLD,
                &(Volume){.meta = {.name = name, .kind = KIND_VOLUME}}.meta);
    }
    Claim *claim = table_ensure(&world->claims, world->arena, name);
    claim->claimant = pod->meta.name.number;
    if (name.number <= spec->volume_zone_count)
        claim->zone = spec->volume_zones[name.number - 1];
    *spare = claim->next_spare;
    pod->spec.volume = name.number;
    pod->spec.volume_zone = claim->zone;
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
        if (attaches)
            node.status.volumes_attached++;
        else
            node.status.volumes_attached--;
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

bool volume_serves(const World *world, const Pod *pod) {
    Name name = {pod->meta.name.owner, pod->spec.volume};
    const Claim *claim = table_find(&world->claims, name);
    return claim->user == pod->meta.name.number && is_attached(world, name);
}

static void attach_if_wanted(World *world, Name name) {
    Claim *claim = table_find(&world->claims, name);
    const Pod *pod = store_pod(world->truth, (Name){name.owner, claim->claimant});
    if (claim->user != 0 || pod == NULL || is_attached(world, name) || !pod_is_bound(pod) ||
        pod->meta.deleted != NO_STAMP)
        return;
    claim->user = claim->claimant;
    Duration delay = DRAW(world, world->spec->world, volume_attach_time, name);
    if (claim->taken)
        delay += chance_up_to(world, "volume-sync", name, SYNC_PERIOD, MEASURED_SYNC_WAIT);
    claim->taken = false;
    if (world->populating)
        finish_attach(world, name);
    else
        alarm_set(world, ALARM_VOLUME, name, delay, finish_attach);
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
    Claim *claim = table_find(&world->claims, name);
    claim->user = 0;
    claim->taken = world->production && actor != ACTOR_WORLD;
    table_mark(&world->stuck_volumes, world->arena, name, false);
    alarm_set(world, ALARM_VOLUME, name, DRAW(world, world->spec->world, volume_detach_time, name),
              finish_detach);
    return API_OK;
}

static void detach(World *world, Name name) {
    volume_force_detach(world, ACTOR_WORLD, store_volume(world->truth, name));
}

static void let_go(World *world, Name name, Name node) {
    if (!is_attached(world, name)) {
        alarm_cancel(world, ALARM_VOLUME, name);
    } else if (kubelet_is_absent(world, node)) {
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
    const Node *node = store_node(world->truth, pod->spec.node);
    if (world->production && claim->zone == NO_ZONE && node != NULL) // WaitForFirstConsumer
        claim->zone = node->shape->zone;
    bool stateful = world->spec->workloads[name.owner].stateful;
    if (claim->claimant == pod->meta.name.number &&
        (after == NULL || (after->meta.deleted != NO_STAMP && !stateful))) {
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
