// Random clusters under random events, held to a scheduler that looks at everything and to counts
// made from scratch. Where nodes are scored, a pod need only go where it may.
#include "model/objects/fit.h"
#include "tests/model/world/fixture.h"

enum { SEEDS = 300, EVENTS = 80, MOST_NODES = 12 };

typedef struct {
    Observer observer;
    Fixture *f;
    Rng rng;
    uint32_t last_node[FIXTURE_OWNERS];
    bool allowed[FIXTURE_OWNERS][FIXTURE_OWNERS];
    int bindings;
} Trial;

static int32_t draw(Trial *trial, uint64_t bound) {
    return (int32_t)rng_below(&trial->rng, bound);
}

static bool is_daemon(const Fixture *f, const Pod *pod) {
    return f->workloads[pod->meta.name.owner].pod.daemon_set;
}

static bool exceeds(int64_t used, int64_t wanted, int64_t capacity) {
    return capacity != 0 && wanted != 0 && used + wanted > capacity;
}

static const Toleration tolerate_cordon = {"node.kubernetes.io/unschedulable", NULL, EFFECT_ANY,
                                           FOREVER};

static int32_t siblings_in_zone(const Fixture *f, const Pod *pod, Zone zone) {
    int32_t count = 0;
    FOR_EACH_OBJECT (Pod, other, &f->api.truth) {
        const Node *node = store_node(&f->api.truth, other->spec.node);
        count += other->meta.name.owner == pod->meta.name.owner &&
                 !name_equal(other->meta.name, pod->meta.name) && other->meta.deleted == NO_STAMP &&
                 node != NULL && node->shape->zone == zone;
    }
    return count;
}

static bool breaks_spread(const Fixture *f, const Pod *pod, Zone zone) {
    const PodShape *shape = pod->spec.shape;
    if (shape->zone_spread.strictness != REQUIRED)
        return false;
    FOR_EACH_OBJECT (Node, node, &f->api.truth)
        if (shape->pools[node->meta.name.owner] &&
            siblings_in_zone(f, pod, zone) >=
                siblings_in_zone(f, pod, node->shape->zone) + shape->zone_spread.max_skew)
            return true;
    return false;
}

// How little the scheduler likes the node for the pod, as if that were unbound; -1 if it cannot go.
static int64_t naive_cost(const Fixture *f, const Pod *pod, const Node *node) {
    const WorkloadSpec *workload = &f->workloads[pod->meta.name.owner];
    const PoolSpec *pool = &f->pools[node->meta.name.owner];
    Resources used = {0};
    int32_t all = 0;
    int32_t counted = 0;
    FOR_EACH_OBJECT (Pod, other, &f->api.truth) {
        if (!name_equal(other->spec.node, node->meta.name) ||
            name_equal(other->meta.name, pod->meta.name))
            continue;
        if (workload->pod.anti_affinity == REQUIRED &&
            other->meta.name.owner == pod->meta.name.owner)
            return -1;
        all++;
        counted += !is_daemon(f, other);
        used.millicores += f->workloads[other->meta.name.owner].pod.requests.millicores;
        used.bytes += f->workloads[other->meta.name.owner].pod.requests.bytes;
    }
    Zone zone = pool->node.zone;
    if (!workload->pod.pools[node->meta.name.owner] ||
        (node->spec.taints & ~TAINT_BIT(TAINT_PREFER_NO_SCHEDULE)) != 0 ||
        breaks_spread(f, pod, zone) ||
        (node->spec.unschedulable && workload->pod.toleration_count == 0) ||
        (pod->spec.volume_zone != NO_ZONE && pod->spec.volume_zone != zone) ||
        all >= pool->node.max_pods ||
        exceeds(used.millicores, workload->pod.requests.millicores,
                pool->node.capacity.millicores) ||
        exceeds(used.bytes, workload->pod.requests.bytes, pool->node.capacity.bytes))
        return -1;
    bool avoided = f->spec.world.soft_taints && node_has_taint(node, TAINT_PREFER_NO_SCHEDULE);
    return counted + (avoided ? 1000 : 0);
}

static Name naive_choice(const Fixture *f, const Pod *pod) {
    Name best = {0, 0};
    int64_t least = INT64_MAX;
    FOR_EACH_OBJECT (Node, node, &f->api.truth) {
        int64_t cost = naive_cost(f, pod, node);
        if (cost >= 0 && cost < least) {
            best = node->meta.name;
            least = cost;
        }
    }
    return best;
}

static void check_binding(Observer *observer, const Change *change) {
    Trial *trial = CONTAINER_OF(observer, Trial, observer);
    const Fixture *f = trial->f;
    const Pod *before = as_pod(change->before);
    const Pod *pod = as_pod(change->after);
    if (pod == NULL || !pod_is_bound(pod) || (before != NULL && pod_is_bound(before)) ||
        is_daemon(f, pod))
        return;
    trial->bindings++;
    if (f->spec.world.scheduler == SCHEDULER_FEWEST_PODS)
        CU_ASSERT_TRUE(name_equal(naive_choice(f, pod), pod->spec.node));
    CU_ASSERT_TRUE(naive_cost(f, pod, store_node(&f->api.truth, pod->spec.node)) >= 0);
    if (f->spec.world.production) // volumes' zones and this very binding change who could
        return;

    // No older pod that still waits could have had the place.
    FOR_EACH_OBJECT (Pod, other, &f->api.truth) {
        if (pod_is_bound(other) || pod_minds_siblings(other->spec.shape) ||
            (before != NULL && other->meta.version > before->meta.version))
            continue;
        CHECK_INT(naive_choice(f, other).number, 0);
    }
}

static void check_workload(const Fixture *f, const Workload *workload) {
    int32_t active = 0;
    int32_t ready = 0;
    int32_t pending = 0;
    FOR_EACH_OBJECT (Pod, pod, &f->api.truth) {
        if (pod->meta.name.owner != workload->meta.name.owner)
            continue;
        active += is_daemon(f, pod) ? store_node(&f->api.truth, pod->spec.node) != NULL
                                    : pod->meta.deleted == NO_STAMP;
        ready += pod->status.ready;
        pending += !pod_is_bound(pod);
        const Node *node = store_node(&f->api.truth, pod->spec.node);
        CU_ASSERT_TRUE(pod_is_bound(pod) ? node != NULL || f->spec.world.production
                                         : naive_choice(f, pod).number == 0);
        if (node != NULL)
            CHECK_INT(pod->status.ready,
                      pod->status.started && pod->meta.deleted == NO_STAMP && node_is_ready(node));
    }
    CHECK_INT(workload->spec.replicas, active);
    CHECK_INT(workload->status.ready, ready);
    CHECK_INT(workload->status.pending, pending);
}

static void check_invariants(const Fixture *f) {
    FOR_EACH_OBJECT (Workload, workload, &f->api.truth)
        check_workload(f, workload);
    FOR_EACH_OBJECT (Node, node, &f->api.truth) {
        int32_t volumes = 0;
        FOR_EACH_OBJECT (Volume, volume, &f->api.truth)
            volumes += name_equal(volume->status.node, node->meta.name);
        CHECK_INT(node->status.volumes_attached, volumes);
        if (!f->spec.world.production)
            CHECK_INT(node_has_taint(node, TAINT_UNREACHABLE), !node_is_ready(node));
    }
}

static void draw_cluster(Trial *trial) {
    Fixture *f = trial->f = fixture(0, 0);
    f->spec.pool_count = 1 + (uint32_t)draw(trial, 3);
    f->spec.workload_count = FIXTURE_OWNERS;
    world_spec_set_production(&f->spec.world, draw(trial, 2));
    f->spec.world.scheduler = (SchedulerProfile)draw(trial, 3);
    f->seed = (uint64_t)draw(trial, 2);
    for (size_t i = 0; i < FIXTURE_OWNERS; i++) {
        PoolSpec *pool = &f->pools[i];
        pool->node.zone = cluster_spec_zone(&f->spec, draw(trial, 2) ? "a" : "b");
        pool->replicas = draw(trial, 5);
        pool->node.max_pods = 1 + draw(trial, 6);
        pool->node.capacity = (Resources){draw(trial, 8), draw(trial, 8)};
        trial->last_node[i] = (uint32_t)pool->replicas;
        WorkloadSpec *workload = &f->workloads[i];
        for (size_t other = 0; other < FIXTURE_OWNERS; other++)
            trial->allowed[i][other] = draw(trial, 3) > 0;
        workload->pod.pools = trial->allowed[i];
        workload->replicas = draw(trial, 8);
        workload->pod.requests = (Resources){draw(trial, 3), draw(trial, 3)};
        workload->pod.shutdown_time = draw(trial, 3) * 20 * SECOND;
        workload->budget_type = (BudgetType)draw(trial, 3);
        workload->budget.value = draw(trial, 3);
        workload->pod.daemon_set = draw(trial, 8) == 0;
        workload->pod.has_volume = draw(trial, 3) == 0;
        workload->pod.anti_affinity = (Strictness)(draw(trial, 6) % 4 % 3);
        workload->pod.zone_spread = (Spread){(Strictness)draw(trial, 3), 1 + draw(trial, 2), 0};
        workload->pod.tolerations = &tolerate_cordon;
        workload->pod.toleration_count = draw(trial, 6) == 0;
    }
    fixture_populate(f);
}

// Any one object of the kind; a name with the number 0 if there is none.
static Name draw_name(Trial *trial, Kind kind) {
    const Store *truth = &trial->f->api.truth;
    Name name = {0, 0};
    if (truth->counts[kind] == 0)
        return name;
    for (int32_t skip = draw(trial, truth->counts[kind]);
         table_seek(&truth->objects[kind], &name) != NULL && skip > 0; skip--)
        name.number++;
    return name;
}

static void disturb_node(Trial *trial, Name name) {
    Fixture *f = trial->f;
    Node node = *store_node(&f->api.truth, name);
    switch (draw(trial, 9)) {
    case 0:
        world_fail_node(f->world, name);
        break;
    case 1:
        world_recover_node(f->world, name);
        break;
    case 2:
        world_reboot_node(f->world, ACTOR_DAEMON, name);
        break;
    case 3:
        call_cloud(f, cloud_delete_machine, name);
        break;
    case 4:
        set_taint(f, name, TAINT_PRESERVED, draw(trial, 2));
        break;
    case 5:
        set_taint(f, name, TAINT_PREFER_NO_SCHEDULE, draw(trial, 2));
        break;
    case 6:
        node.meta.finalizer = false;
        api_put(&f->api, ACTOR_NODE, &node.meta);
        request(f, VERB_DELETE, KIND_NODE, name);
        break;
    default:
        set_cordon(f, name, !node.spec.unschedulable);
    }
}

static void disturb(Trial *trial) {
    Fixture *f = trial->f;
    uint32_t pool = (uint32_t)draw(trial, f->spec.pool_count);
    switch (draw(trial, 12)) {
    case 0:
        request(f, VERB_DELETE, KIND_POD, draw_name(trial, KIND_POD));
        break;
    case 1:
        request(f, VERB_DELETE, KIND_VOLUME, draw_name(trial, KIND_VOLUME));
        break;
    case 2:
        world_scale_workload(f->world, (uint32_t)draw(trial, FIXTURE_OWNERS), draw(trial, 10));
        break;
    case 3:
        world_zone_outage(f->world, "a", draw(trial, 60) * SECOND);
        break;
    case 4:
        if (f->api.truth.counts[KIND_NODE] < MOST_NODES)
            call_cloud(f, cloud_create_machine, (Name){pool, ++trial->last_node[pool]});
        break;
    case 5:
    case 6:
    case 7:
        request(f, VERB_EVICT, KIND_POD, draw_name(trial, KIND_POD));
        break;
    default:
        if (f->api.truth.counts[KIND_NODE] > 0)
            disturb_node(trial, draw_name(trial, KIND_NODE));
    }
}

// However the run went, once the kubelets are back no pod is left half way.
static void check_comes_to_rest(Fixture *f) {
    run_to(f, f->sim->now + HOUR);
    FOR_EACH_OBJECT (Node, node, &f->api.truth)
        world_recover_node(f->world, node->meta.name);
    run_to(f, f->sim->now + HOUR);
    FOR_EACH_OBJECT (Pod, pod, &f->api.truth) {
        const Node *node = store_node(&f->api.truth, pod->spec.node);
        if (node != NULL && node_is_ready(node) && pod->spec.volume == 0)
            CU_ASSERT_TRUE(pod->status.ready);
    }
    uint64_t events = f->sim->events;
    run_to(f, f->sim->now + DAY);
    CHECK_INT(f->sim->events, events);
}

TEST(the_world_agrees_with_a_naive_one) {
    int bindings = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Trial trial = {.observer = {.kinds = KIND_BIT(KIND_POD), .changed = check_binding},
                       .rng = {seed}};
        draw_cluster(&trial);
        api_observe(&trial.f->api, &trial.observer);
        for (int event = 0; event < EVENTS; event++) {
            check_invariants(trial.f);
            disturb(&trial);
            check_invariants(trial.f);
            run_to(trial.f, trial.f->sim->now + draw(&trial, 4) * draw(&trial, 20) * SECOND);
        }
        check_comes_to_rest(trial.f);
        bindings += trial.bindings;
    }
    CU_ASSERT_TRUE(bindings > SEEDS * 5);
}
