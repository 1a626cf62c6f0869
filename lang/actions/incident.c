// States in which an imported cluster may start: in mid-rollout, or with machines on their way.
#include "lang/actions/table.h"
#include "model/mcm/mcm.h"

static const Pool *pool_of(const ActionCall *call) {
    return store_pool(&call->api->truth, name_of_owner(call->name));
}

// The set of the pool's template, which is made as the deployment controller would have.
static Name ensure_newest_set(const ActionCall *call) {
    const Pool *pool = pool_of(call);
    MachineSet set = {0};
    FOR_EACH_NUMBER (number, store_owned(&call->api->truth, KIND_MACHINESET, call->name.owner)) {
        set = *store_machineset(&call->api->truth, (Name){call->name.owner, number});
        if (set.spec.template_number == pool->spec.template_number)
            return set.meta.name;
    }
    set.meta = (Object){.name = api_next_name(call->api, KIND_MACHINESET, call->name.owner),
                        .kind = KIND_MACHINESET,
                        .finalizer = true};
    set.annotations.revision++;
    set.spec.template_number = pool->spec.template_number;
    set.spec.replicas = 0;
    api_put(call->api, ACTOR_MACHINEDEPLOYMENT, &set.meta);
    return set.meta.name;
}

// The deployment controller may look before the set controller has counted.
static void resize_set(const ActionCall *call, Name name, int32_t by) {
    MachineSet set = *store_machineset(&call->api->truth, name);
    const MachineCounts *counts = &store_set_index(&call->api->truth, name)->counts;
    set.spec.replicas = GREATER(0, set.spec.replicas + by);
    set.status.counts.replicas = counts->total;
    set.status.counts.ready = set.status.counts.available = counts->in_phase[PHASE_RUNNING];
    api_put(call->api, ACTOR_MACHINEDEPLOYMENT, &set.meta);
}

static bool add_machine(ActionCall *call) {
    const WorldSpec *world = &call->api->spec->world;
    Duration age = call->arguments->since;
    bool has_vm = call->arguments->choice == 0;
    bool is_pending = has_vm && age >= world->vm_create_time;
    Name set = ensure_newest_set(call);
    Machine machine = {.meta = {.name = api_next_name(call->api, KIND_MACHINE, call->name.owner),
                                .created = stamp_at(call->sim->now - age),
                                .kind = KIND_MACHINE,
                                .finalizer = true},
                       .labels = {.set = set.number, .has_node = is_pending},
                       .annotations = {.priority = PRIORITY_DEFAULT, .has_priority = true},
                       .spec = {.config = pool_of(call)->spec.config,
                                .class_number = pool_of(call)->spec.template_number,
                                .has_provider_id = is_pending}};
    if (is_pending) {
        machine.status.phase = PHASE_PENDING;
        machine.status.operation =
            (Operation){OPERATION_CREATE, STATE_PROCESSING, NEXT_NOTHING, CLOUD_OK};
        machine.status.updated_at = machine.status.operation_at =
            stamp_at(call->sim->now - age + world->vm_create_time);
    }
    api_put(call->api, ACTOR_MACHINESET, &machine.meta);
    resize_set(call, set, 1);
    if (has_vm && age > (world->vm_create_time + world->node_join_time) * 3 / 2)
        world_orphan_vm(call->world, call->name.owner, machine.meta.name); // which never joins
    else if (has_vm)
        world_add_vm(call->world, machine.meta.name, call->sim->now - age);
    return true;
}

static bool set_updated(ActionCall *call) {
    const Machine *stored = store_machine(&call->api->truth, call->name);
    uint32_t template = pool_of(call)->spec.template_number;
    if (stored == NULL) {
        McoAnnotations *mco = &call->object.node.annotations.mco;
        mco->current_config = mco->desired_config = (uint16_t) template;
        api_put(call->api, ACTOR_DAEMON, &call->object.meta);
        return true;
    }
    Machine machine = *stored;
    Name old = machine_set_name(&machine), newest = ensure_newest_set(call);
    machine.labels.set = newest.number;
    machine.spec.class_number = template;
    api_put(call->api, ACTOR_MACHINESET, &machine.meta);
    resize_set(call, old, -1);
    resize_set(call, newest, 1);
    return true;
}

typedef struct {
    Timer timer;
    Api *api;
    Name pod;
} Shutdown;

// Under a silent kubelet it stays.
static void finish_shutdown(Sim *sim, Timer *timer) {
    const Shutdown *shutdown = CONTAINER_OF(timer, Shutdown, timer);
    const Pod *pod = store_pod(&shutdown->api->truth, shutdown->pod);
    const Node *node = pod != NULL ? store_node(&shutdown->api->truth, pod->spec.node) : NULL;
    if (node != NULL && node_is_ready(node))
        api_delete(shutdown->api, ACTOR_WORLD, KIND_POD, shutdown->pod);
}

static bool add_pod(ActionCall *call) {
    Time since = call->sim->now - call->arguments->since;
    Pod pod =
        pod_new(call->api->spec, api_next_name(call->api, KIND_POD, call->arguments->name.owner));
    pod.meta.deleted = stamp_at(since);
    pod.spec.node = call->name;
    pod.status.running = pod.status.started = true;
    api_put(call->api, ACTOR_WORLD, &pod.meta);
    const PodShape *shape = pod.spec.shape;
    bool is_slow = call->arguments->since > shape->shutdown_time + 5 * SECOND;
    Shutdown *shutdown = ARENA_NEW(&call->sim->arena, Shutdown);
    *shutdown = (Shutdown){.api = call->api, .pod = pod.meta.name};
    timer_start(
        call->sim, &shutdown->timer,
        since + (is_slow ? shape->grace_period : LESSER(shape->shutdown_time, shape->grace_period)),
        TURN_WORLD, finish_shutdown);
    return true;
}

static void read_workload(Reader *reader, const Doc *doc, Arguments *arguments) {
    arguments->name = read_name(reader, doc_get(doc, "workload"), KIND_WORKLOAD);
}

static bool set_reconciled(ActionCall *call) {
    mcm_note_last_pass(call->api, call->name, call->arguments->since);
    return call->sim->now == 0;
}

// clang-format off
#define SINCE(meaning) MAY_HAVE("since", key_duration, since, meaning)
const Action incident_actions[] = {
    {"add-machine", KEYS(POOL, SINCE("How long ago it was created."),
                         MAY_HAVE("vm", key_choice, choice, "Whether the cloud has made its VM; by default it has.", .words = "created|missing")),
     ACTS_ON_EACH, add_machine, .needs_mcm = true,
     .only_initial = true, .meaning = "For `initial`: the newest set has one more machine, which has not joined. It never will if it is overdue by half."},
    {"add-terminating-pod", KEYS(NODE, {"workload", NULL, .meaning = "Whose it is.", .required = true}, SINCE("How long ago it was evicted.")),
     ACTS_ON_EACH, add_pod, .read_rest = read_workload,
     .only_initial = true, .meaning = "For `initial`: a pod that is shutting down. If that is overdue, it takes its whole grace period."},
    {"set-updated", KEYS(NODE), ACTS_ON_EACH, set_updated,
     .only_initial = true, .meaning = "For `initial`, after `rollout`: the node has the new template already."},
    {"set-reconciled", KEYS(MACHINE, SINCE("How long ago.")), ACTS_ON_EACH, set_reconciled, .needs_mcm = true,
     .only_initial = true, .meaning = "For `initial`: the provider next looks at the machine when its period ends, not at once."},
    {0},
};
// clang-format on
