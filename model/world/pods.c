// A pod's life: created, bound, started, terminating, gone.
#include "model/world/parts.h"
#include "model/world/world.h"

// The pod garbage collector's quarantine for a missing node, and the period of its passes.
#define QUARANTINE (40 * SECOND)
#define COLLECTION_PERIOD (20 * SECOND)

// A real controller marks pods not ready only for a kubelet that it has lost.
static bool node_allows_ready(const World *world, const Pod *pod) {
    const Node *node = store_node(world->truth, pod->spec.node);
    if (node == NULL)
        return pod->status.ready;
    ConditionStatus ready = condition_status(&node->status.conditions, CONDITION_READY);
    return ready == STATUS_TRUE || (world->production && ready == STATUS_FALSE);
}

static void put(World *world, Actor actor, Pod *pod) {
    pod->status.ready = pod->status.started && !pod->status.failing &&
                        pod->meta.deleted == NO_STAMP && node_allows_ready(world, pod);
    api_put(world->api, actor, &pod->meta);
}

static bool can_start(const World *world, const Pod *pod) {
    return !world->production || !kubelet_is_absent(world, pod->spec.node);
}

static void finish_startup(World *world, Name name) {
    Pod pod = *store_pod(world->truth, name);
    pod.status.started = pod.status.running = true;
    if (can_start(world, &pod))
        put(world, ACTOR_WORLD, &pod);
}

static Duration startup_time(const World *world, const Pod *pod) {
    return DRAW(world, *pod->spec.shape, startup_time, pod->meta.name);
}

static void start_containers(World *world, Name name) {
    Pod pod = *store_pod(world->truth, name);
    if (!can_start(world, &pod))
        return;
    Duration whole = startup_time(world, &pod);
    pod.status.running = true;
    put(world, ACTOR_WORLD, &pod);
    alarm_set(world, ALARM_POD, name, LESSER(pod.spec.shape->readiness_time, whole),
              finish_startup);
}

void pod_start(World *world, Name name) {
    const Pod *pod = store_pod(world->truth, name);
    Duration readiness = pod->spec.shape->readiness_time;
    alarm_set(world, ALARM_POD, name, startup_time(world, pod) - readiness,
              readiness > 0 ? start_containers : finish_startup);
}

// A pod with a volume starts when that is attached.
static void put_placed(World *world, Pod *pod, Duration wait) {
    put(world, ACTOR_WORLD, pod);
    if (!pod_is_bound(pod) || pod->status.started || pod->spec.volume != 0)
        return;
    if (wait > 0)
        alarm_set(world, ALARM_POD, pod->meta.name, wait, pod_start);
    else
        pod_start(world, pod->meta.name);
}

Pod pod_prepare(World *world, uint32_t workload) {
    const WorkloadState *state = &world->workloads[workload];
    Pod pod = pod_new(world->spec, api_next_name(world->api, KIND_POD, workload));
    pod.status.failing = state->failing < scaled_value(world->spec->workloads[workload].unready,
                                                       state->replicas, ROUND_UP);
    if (pod.spec.shape->has_volume)
        volume_claim(world, &pod);
    return pod;
}

void pod_create(World *world, Pod *pod, Name node) {
    pod->spec.node = node;
    if (world->populating) {
        pod->meta.created = stamp_at(FIRST_MACHINE_CREATED);
        pod->status.started = pod->status.running = pod_is_bound(pod);
    }
    put_placed(world, pod, 0);
}

void pod_bind(World *world, Name name, Name node, Duration wait) {
    Pod pod = *store_pod(world->truth, name);
    pod.spec.node = node;
    put_placed(world, &pod, wait);
}

static void remove_pod(World *world, Name name) {
    api_delete(world->api, ACTOR_WORLD, KIND_POD, name);
}

static void finish_shutdown(World *world, Name name) {
    if (!kubelet_is_absent(world, store_pod(world->truth, name)->spec.node))
        remove_pod(world, name);
}

void pod_terminate_within(World *world, Actor actor, Name name, Duration grace_period) {
    Pod pod = *store_pod(world->truth, name);
    if (!pod_is_bound(&pod)) {
        api_delete(world->api, actor, KIND_POD, name);
    } else if (pod.meta.deleted == NO_STAMP) {
        Duration shutdown = DRAW(world, *pod.spec.shape, shutdown_time, name);
        pod.meta.deleted = world_stamp(world);
        put(world, actor, &pod);
        alarm_set(world, ALARM_POD, name, LESSER(shutdown, grace_period), finish_shutdown);
    }
}

void pod_terminate(World *world, Actor actor, Name name) {
    pod_terminate_within(world, actor, name, world->spec->workloads[name.owner].pod.grace_period);
}

// Backwards, because a removal moves the pods that follow.
void pods_kubelet_returned(World *world, Name node) {
    for (uint32_t i = store_node_load(world->truth, node)->count; i-- > 0;) {
        Name name = store_node_load(world->truth, node)->pods[i];
        const Pod *pod = store_pod(world->truth, name);
        if (alarm_is_set(world, ALARM_POD, name))
            continue;
        if (pod->meta.deleted != NO_STAMP)
            remove_pod(world, name);
        else if (!pod->status.started && (pod->spec.volume == 0 || volume_serves(world, pod)))
            pod_start(world, name);
    }
}

// PodGCController.gcOrphaned
static void collect_pods(World *world, Name node) {
    for (const NodeLoad *load; (load = store_node_load(world->truth, node))->count > 0;)
        remove_pod(world, load->pods[0]);
}

static void await_collection(World *world, Name node) {
    if (store_node_load(world->truth, node)->count == 0)
        return;
    Duration next_pass =
        chance_up_to(world, "pod-gc", node, COLLECTION_PERIOD, COLLECTION_PERIOD / 2);
    alarm_set(world, ALARM_POD_COLLECTION, node, next_pass + QUARANTINE, collect_pods);
}

void pods_node_changed(World *world, const Node *before, const Node *after) {
    if (after == NULL) {
        (world->production ? await_collection : collect_pods)(world, before->meta.name);
        return;
    }
    if (before != NULL && condition_status(&before->status.conditions, CONDITION_READY) ==
                              condition_status(&after->status.conditions, CONDITION_READY))
        return;
    const NodeLoad *load = store_node_load(world->truth, after->meta.name);
    for (uint32_t i = 0; i < load->count; i++) {
        Pod pod = *store_pod(world->truth, load->pods[i]);
        put(world, ACTOR_WORLD, &pod);
    }
    if (before == NULL && load->count > 0) { // a new VM has taken the name of a lost one
        alarm_cancel(world, ALARM_POD_COLLECTION, after->meta.name);
        pods_kubelet_returned(world, after->meta.name);
    }
}
