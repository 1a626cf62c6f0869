// A pod's life: created, bound, started, terminating, gone.
#include "model/world/parts.h"

static void put(World *world, Actor actor, Pod *pod) {
    pod->status.running = pod->status.started;
    pod->status.ready = pod->status.started && pod->meta.deleted == NO_STAMP &&
                        node_is_ready(store_node(world->truth, pod->spec.node));
    api_put(world->api, actor, &pod->meta);
}

static void finish_startup(World *world, Name name) {
    Pod pod = *store_pod(world->truth, name);
    pod.status.started = true;
    put(world, ACTOR_WORLD, &pod);
}

void pod_start(World *world, Name name) {
    alarm_set(world, ALARM_POD, name, world->spec->workloads[name.owner].startup_time,
              finish_startup);
}

// A pod with a volume starts when that is attached.
static void put_placed(World *world, Pod *pod) {
    put(world, ACTOR_WORLD, pod);
    if (pod_is_bound(pod) && !pod->status.started && pod->spec.volume == 0)
        pod_start(world, pod->meta.name);
}

void pod_create(World *world, uint32_t workload, Name node) {
    Pod pod = pod_new(world->spec, api_next_name(world->api, KIND_POD, workload));
    pod.spec.node = node;
    if (world->populating) {
        pod.meta.created = stamp_at(FIRST_MACHINE_CREATED);
        pod.status.started = pod_is_bound(&pod);
    }
    if (world->spec->workloads[workload].has_volume)
        pod.spec.volume = volume_claim(world, pod.meta.name);
    put_placed(world, &pod);
}

void pod_bind(World *world, Name name, Name node) {
    Pod pod = *store_pod(world->truth, name);
    pod.spec.node = node;
    put_placed(world, &pod);
}

static void remove_pod(World *world, Name name) {
    api_delete(world->api, ACTOR_WORLD, KIND_POD, name);
}

static void finish_shutdown(World *world, Name name) {
    if (!kubelet_is_silent(world, store_pod(world->truth, name)->spec.node))
        remove_pod(world, name);
}

void pod_terminate(World *world, Actor actor, Name name) {
    const WorkloadSpec *spec = &world->spec->workloads[name.owner];
    Pod pod = *store_pod(world->truth, name);
    if (!pod_is_bound(&pod)) {
        api_delete(world->api, actor, KIND_POD, name);
    } else if (pod.meta.deleted == NO_STAMP) {
        pod.meta.deleted = world_stamp(world);
        put(world, actor, &pod);
        alarm_set(world, ALARM_POD, name, LESSER(spec->shutdown_time, spec->grace_period),
                  finish_shutdown);
    }
}

// The taint eviction controller. DaemonSet pods tolerate the taint for good.
void pods_evict_from(World *world, Name node) {
    const NodeLoad *load = store_node_load(world->truth, node);
    for (uint32_t i = 0; i < load->count; i++)
        if (!is_daemon_set_pod(world->spec, load->pods[i]))
            pod_terminate(world, ACTOR_WORLD, load->pods[i]);
}

// Backwards, because a removal moves the pods that follow.
void pods_finish_overdue(World *world, Name node) {
    for (uint32_t i = store_node_load(world->truth, node)->count; i-- > 0;) {
        Name name = store_node_load(world->truth, node)->pods[i];
        if (store_pod(world->truth, name)->meta.deleted != NO_STAMP &&
            !alarm_is_set(world, ALARM_POD, name))
            remove_pod(world, name);
    }
}

void pods_node_changed(World *world, const Node *before, const Node *after) {
    if (after == NULL) {
        for (const NodeLoad *load;
             (load = store_node_load(world->truth, before->meta.name))->count;)
            remove_pod(world, load->pods[0]);
    } else if (before != NULL && node_is_ready(before) != node_is_ready(after)) {
        const NodeLoad *load = store_node_load(world->truth, after->meta.name);
        for (uint32_t i = 0; i < load->count; i++) {
            Pod pod = *store_pod(world->truth, load->pods[i]);
            put(world, ACTOR_WORLD, &pod);
        }
    }
}
