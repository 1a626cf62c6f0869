#include "lang/actions.h"

#include "lang/cluster_keys.h"
#include "model/autoscaler/steps.h"
#include "model/kube/process.h"
#include "model/world/cloud.h"

// A pool over zones shares a number out among them.
static int32_t share_of(const ActionCall *call) {
    bool zoned = call->api->spec->pools[call->name.owner].zone != NULL;
    return zoned ? zone_share(call->arguments->count, call->index, call->targets.count)
                 : call->arguments->count;
}

static bool scale(ActionCall *call) {
    call->object.pool.spec.replicas = share_of(call);
    return is_managed_by_mcm(call->api->spec, call->name);
}

static bool scale_set(ActionCall *call) {
    call->object.machineset.spec.replicas = call->arguments->count;
    return true;
}

static bool scale_up(ActionCall *call) {
    return is_managed_by_mcm(call->api->spec, call->name) &&
           autoscaler_step_scale_up(call->api, call->name.owner, share_of(call));
}

static bool scale_down(ActionCall *call) {
    return autoscaler_step_scale_down(call->api, call->scope->cluster->policy, call->targets.items,
                                      call->targets.count);
}

typedef struct {
    uint32_t newest, previous;
} Templates;

static Templates *templates_of(const ActionCall *call) {
    Table *table = &call->scope->templates;
    table->item_size = sizeof(Templates);
    Templates *templates = table_ensure(table, &call->sim->arena, call->name);
    templates->newest = GREATER(templates->newest, call->object.pool.spec.template_number);
    return templates;
}

static void use_template(ActionCall *call, uint32_t number) {
    templates_of(call)->previous = call->object.pool.spec.template_number;
    call->object.pool.spec.template_number = number;
}

static bool rollout(ActionCall *call) {
    use_template(call, ++templates_of(call)->newest);
    Object class = {.name = {call->name.owner, call->object.pool.spec.template_number},
                    .kind = KIND_MACHINECLASS};
    if (is_managed_by_mcm(call->api->spec, call->name))
        api_put(call->api, call->actor, &class);
    return true;
}

static bool rollback(ActionCall *call) {
    const Templates *templates = templates_of(call);
    uint32_t number =
        call->arguments->count != UNSET ? (uint32_t)call->arguments->count : templates->previous;
    if (number == 0 || number > templates->newest)
        return false;
    use_template(call, number);
    return true;
}

static bool pause_rollout(ActionCall *call) {
    call->object.pool.spec.paused = true;
    return true;
}

static bool resume_rollout(ActionCall *call) {
    call->object.pool.spec.paused = false;
    return true;
}

static void apply_setting(int64_t *setting, int64_t given) {
    if (given != SETTING_KEPT)
        *setting = given;
}

static bool configure(ActionCall *call) {
    DeploymentSpec *spec = &call->object.pool.spec;
    const MachineConfig *given = &call->arguments->config;
    MachineConfig *config = ARENA_NEW(&call->sim->arena, MachineConfig);
    *config = *spec->config;
    apply_setting(&config->health_timeout, given->health_timeout);
    apply_setting(&config->creation_timeout, given->creation_timeout);
    apply_setting(&config->drain_timeout, given->drain_timeout);
    apply_setting(&config->preserve_timeout, given->preserve_timeout);
    apply_setting(&config->in_place_update_timeout, given->in_place_update_timeout);
    apply_setting(&config->max_evict_retries, given->max_evict_retries);
    apply_setting(&config->disable_health_timeout, given->disable_health_timeout);
    if (!machine_config_equal(config, spec->config))
        spec->config = config;
    if (call->arguments->count != UNSET)
        spec->auto_preserve_max = share_of(call);
    return true;
}

static void read_configure(Reader *reader, const Doc *doc, Arguments *arguments) {
    if (doc->count < 2)
        reader_fail(reader, doc->place,
                    "this changes nothing; add a setting, as in 'drainTimeout: 5m'");
}

static bool delete_object(ActionCall *call) {
    return api_delete(call->api, call->actor, call->object.meta.kind, call->name) == API_OK;
}

// With `since`, the machine controller has taken the first step, so that its set no longer counts
// it.
static bool delete_machine(ActionCall *call) {
    if (!delete_object(call))
        return false;
    const Machine *deleting = store_machine(&call->api->truth, call->name);
    if (deleting == NULL || call->arguments->by == 0)
        return true;
    Machine machine = *deleting;
    machine.meta.deleted = machine.status.updated_at = machine.status.operation_at =
        stamp_at(call->sim->now - call->arguments->by);
    machine.status.phase = PHASE_TERMINATING;
    machine.status.preserved_until = NO_STAMP;
    machine.status.operation =
        (Operation){OPERATION_DELETE, STATE_PROCESSING, NEXT_GET_VM_STATUS, CLOUD_OK};
    api_put(call->api, ACTOR_TERMINATION, &machine.meta);
    return true;
}

static bool delete_pool(ActionCall *call) {
    return is_managed_by_mcm(call->api->spec, call->name) && delete_object(call);
}

static bool cordon(ActionCall *call) {
    call->object.node.spec.unschedulable = true;
    api_put(call->api, call->actor, &call->object.meta);
    if (call->actor == ACTOR_USER && call->scope->checks != NULL)
        checks_note_user_cordon(call->scope->checks, call->name);
    return true;
}

static bool uncordon(ActionCall *call) {
    call->object.node.spec.unschedulable = false;
    return true;
}

static bool taint(ActionCall *call) {
    Node *node = &call->object.node;
    if (call->arguments->taint == TAINT_TO_BE_DELETED && !node_has_taint(node, TAINT_TO_BE_DELETED))
        node->spec.to_be_deleted_at = stamp_at(call->sim->now);
    node_set_taint(node, call->arguments->taint, true);
    return true;
}

// An effect belongs to the key, for the whole cluster.
static void read_effect(Reader *reader, const Doc *doc, Arguments *arguments) {
    const Doc *effect = doc_get(doc, "effect");
    bool soft = arguments->choice != 0,
         is_soft = (reader->spec->soft_taints & TAINT_BIT(arguments->taint)) != 0;
    if (effect != NULL && soft != is_soft && (is_soft || arguments->taint < TAINT_FIRST_CUSTOM))
        reader_fail(reader, effect->place,
                    "this key has the effect %s elsewhere, and can have only one",
                    is_soft ? "PreferNoSchedule" : "NoSchedule");
    if (soft)
        reader->spec->soft_taints |= TAINT_BIT(arguments->taint);
}

static bool untaint(ActionCall *call) {
    if (call->arguments->taint == TAINT_TO_BE_DELETED)
        call->object.node.spec.to_be_deleted_at = NO_STAMP;
    node_set_taint(&call->object.node, call->arguments->taint, false);
    return true;
}

static bool set_condition(ActionCall *call) {
    condition_set(&call->object.node.status.conditions, call->arguments->condition,
                  (ConditionStatus)call->arguments->choice, stamp_at(call->sim->now));
    return true;
}

static bool set_phase(ActionCall *call) {
    MachineStatus *status = &call->object.machine.status;
    Time now = call->sim->now;
    status->phase = call->arguments->phase;
    status->updated_at = status->operation_at = stamp_at(now - call->arguments->by);
    if (call->arguments->config.preserve_timeout > 0)
        status->preserved_until = stamp_at(now + call->arguments->config.preserve_timeout);
    return true;
}

static bool scale_workload(ActionCall *call) {
    return world_scale_workload(call->world, call->name.owner, call->arguments->count);
}

static bool fail_node(ActionCall *call) {
    return world_fail_node(call->world, call->name);
}

static bool recover_node(ActionCall *call) {
    return world_recover_node(call->world, call->name);
}

static bool reboot_node(ActionCall *call) {
    return world_reboot_node(call->world, call->actor, call->name);
}

static bool lose_vm(ActionCall *call) {
    return world_lose_vm(call->world, call->name);
}

static bool orphan_vm(ActionCall *call) {
    if (store_vm(&call->api->truth, call->arguments->name) != NULL)
        return false;
    world_orphan_vm(call->world, call->name.owner, call->arguments->name);
    return true;
}

static bool fail_cloud(ActionCall *call) {
    static const Verb calls[] = {VERB_CLOUD_CREATE, VERB_CLOUD_DELETE, VERB_CLOUD_STATUS};
    cloud_fault(world_cloud(call->world), calls[call->arguments->choice],
                call->arguments->cloud_error, call->arguments->length);
    return true;
}

static bool fail_joins(ActionCall *call) {
    world_join_fault(call->world, call->arguments->length);
    return true;
}

static bool fail_in_place(ActionCall *call) {
    world_in_place_fault(call->world, (InPlaceFault)call->arguments->choice,
                         call->arguments->length);
    return true;
}

static bool fail_zone(ActionCall *call) {
    return world_zone_outage(call->world, call->arguments->text, call->arguments->length);
}

static void read_zone(Reader *reader, const Doc *doc, Arguments *arguments) {
    const ClusterSpec *spec = reader->spec;
    g_autofree const char **zones = g_new0(const char *, spec->pool_count + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < spec->pool_count; i++)
        if (spec->pools[i].zone != NULL && FIND_ROW(spec->pools[i].zone, zones, count) == count)
            zones[count++] = spec->pools[i].zone;
    READ_ROW(reader, doc_get(doc, "zone"), "zone", zones, count);
}

// NULL if this cluster has no such process.
static Process *process_of(const ActionCall *call) {
    return call->api->processes[actor_info[call->arguments->actor].process];
}

static bool pause_controller(ActionCall *call) {
    faults_pause(&call->api->faults, call->arguments->actor, call->arguments->length);
    return process_of(call) != NULL;
}

static bool lag(ActionCall *call) {
    const Arguments *arguments = call->arguments;
    faults_lag(&call->api->faults, actor_info[arguments->actor].process, arguments->kind,
               arguments->by, arguments->length);
    checks_note_lag(call->scope->checks, arguments->by);
    return process_of(call) != NULL &&
           (process_of(call)->program->watched & KIND_BIT(arguments->kind)) != 0;
}

static bool restart(ActionCall *call) {
    return process_of(call) != NULL && process_restart(process_of(call), call->arguments->length);
}

static bool cut_off(ActionCall *call) {
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        if (call->arguments->choice == cluster || call->arguments->choice == CLUSTER_COUNT)
            world_cut_off(call->world, cluster, call->arguments->length);
    return true;
}

static bool fail_requests(ActionCall *call) {
    const Arguments *arguments = call->arguments;
    call->scope->ordered_fault = faults_fail_requests(
        &call->api->faults,
        (RequestFault){.actor = arguments->actor,
                       .verb = arguments->verb,
                       .kind = arguments->kind,
                       .name = call->targets.count > 0 ? call->targets.items[0] : EVERY_NAME,
                       .error = arguments->api_error,
                       .times = arguments->count != UNSET ? arguments->count : 1});
    return true;
}

static void read_fault_object(Reader *reader, const Doc *doc, Arguments *arguments) {
    const Doc *name = doc_get(doc, "name");
    if (name == NULL || strcmp(name->text, "*") == 0)
        return;
    if (arguments->kind == KIND_COUNT) {
        reader_fail(reader, name->key_place, "'name' needs a 'kind' beside it");
        return;
    }
    key_target.read(reader, name, &(Key){.kind = arguments->kind}, &arguments->target);
    if (arguments->target.names.count > 1)
        reader_fail(reader, name->place, "name one object here, or one pool's with '*'");
}

// clang-format off
#define KEYS(...) (const Key[]){__VA_ARGS__, {0}}
#define MAY_HAVE(name, type, member, ...) KEY(name, type, Arguments, member, __VA_ARGS__)
#define NEEDS(name, type, member, ...) MAY_HAVE(name, type, member, __VA_ARGS__, .required = true)
#define TARGET(name, KIND) NEEDS(name, key_target, target, "The target's name, a list or a pattern.", .kind = (KIND))
#define POOL TARGET("pool", KIND_POOL)
#define NODE TARGET("node", KIND_NODE)
#define MACHINE TARGET("machine", KIND_MACHINE)
#define FOR NEEDS("for", key_duration, length, "How long it lasts.")
#define PROCESS NEEDS("process", key_actor, actor, "The process.", .words = "mcm|provider|mco|autoscaler")
#define TAINT KEYS(NODE, NEEDS("key", key_taint, taint, "The taint's key."), \
                   MAY_HAVE("value", key_text, text, "Nothing reads it, since no pod has tolerations."), \
                   MAY_HAVE("effect", key_choice, choice, "By default NoSchedule.", .words = "NoSchedule|PreferNoSchedule"))
#define TAGGED KEYS(MAY_HAVE("node", key_target, target, "The target.", .kind = KIND_NODE), \
                    MAY_HAVE("machine", key_target, target, "The target.", .kind = KIND_MACHINE), \
                    MAY_HAVE("machineset", key_target, target, "The target.", .kind = KIND_MACHINESET), \
                    MAY_HAVE("pool", key_target, target, "The target.", .kind = KIND_POOL))

const Action actions[] = {
    {"scale", KEYS(POOL, NEEDS("replicas", key_count, count, "The new size.", .most = MAX_MACHINES)),
     EDITS_EACH, scale, .meaning = "A user sets a pool's replicas.", .needs_mcm = true},
    {"scale-set", KEYS(TARGET("machineset", KIND_MACHINESET), NEEDS("replicas", key_count, count, "The new size.", .most = MAX_MACHINES)),
     EDITS_EACH, scale_set, .meaning = "Sets a machine set's replicas; meant for `initial`.", .needs_mcm = true},
    {"scale-up", KEYS(POOL, NEEDS("by", key_count, count, "How many machines to add.", .least = 1, .most = MAX_MACHINES)),
     ACTS_ON_EACH, scale_up, .meaning = "The autoscaler's write that raises replicas.", .actor = ACTOR_AUTOSCALER, .needs_mcm = true},
    {"scale-down", KEYS(TARGET("nodes", KIND_NODE)),
     ACTS_ONCE, scale_down, .meaning = "The autoscaler's writes that close nodes and ask for their machines to go.", .actor = ACTOR_AUTOSCALER, .needs_mcm = true},
    {"rollout", KEYS(POOL),
     EDITS_EACH, rollout, .meaning = "The pool gets a new machine class or rendered config."},
    {"rollback", KEYS(POOL, MAY_HAVE("template", key_count, count, "Which one, counted from 1; by default the one before.", .least = 1)),
     EDITS_EACH, rollback, .meaning = "The pool returns to an earlier machine class or rendered config."},
    {"pause-rollout", KEYS(POOL), EDITS_EACH, pause_rollout, .meaning = "Sets the pool's spec.paused."},
    {"resume-rollout", KEYS(POOL), EDITS_EACH, resume_rollout, .meaning = "Clears the pool's spec.paused."},
    {"configure", KEYS(POOL, SETTING_KEYS(Arguments, config, count)),
     EDITS_EACH, configure, .meaning = "Changes a pool's settings, without a rollout.", .needs_mcm = true, .read_rest = read_configure},
    {"delete-pool", KEYS(POOL), ACTS_ON_EACH, delete_pool, .meaning = "Deletes the MachineDeployment, as kubectl.", .needs_mcm = true},
    {"delete-machine", KEYS(MACHINE, MAY_HAVE("since", key_duration, by, "It has been Terminating this long; meant for `initial`.")),
     ACTS_ON_EACH, delete_machine, .meaning = "As kubectl, so finalizers hold it.", .needs_mcm = true},
    {"delete-node", KEYS(NODE), ACTS_ON_EACH, delete_object, .meaning = "As kubectl; the kubelet does not register again."},
    {"cordon", KEYS(NODE), ACTS_ON_EACH, cordon, .meaning = "As kubectl."},
    {"uncordon", KEYS(NODE), EDITS_EACH, uncordon, .meaning = "As kubectl."},
    {"taint", TAINT, EDITS_EACH, taint, .meaning = "Adds a taint.", .read_rest = read_effect},
    {"untaint", TAINT, EDITS_EACH, untaint, .meaning = "Removes the taint that has this key."},
    {"annotate", TAGGED, EDITS_EACH, edit_tags, .meaning = "Sets annotations; null removes one.", .read_rest = read_annotations, .open = true},
    {"label", TAGGED, EDITS_EACH, edit_tags, .meaning = "Sets labels; null removes one.", .read_rest = read_labels, .open = true},
    {"set-condition", KEYS(NODE, NEEDS("type", key_condition_type, condition, "Such as KernelDeadlock."),
                           NEEDS("status", key_status, choice, "True, False or Unknown; null removes it.")),
     EDITS_EACH, set_condition, .meaning = "Sets a node's condition. Adds no taint."},
    {"set-phase", KEYS(MACHINE, NEEDS("phase", key_phase, phase, "The phase."),
                       MAY_HAVE("since", key_duration, by, "How long ago the machine entered it."),
                       MAY_HAVE("preserved-for", key_duration, config.preserve_timeout, "Also sets a preservation expiry, this far ahead.")),
     EDITS_EACH, set_phase, .meaning = "Writes a machine's status; meant for `initial`.", .needs_mcm = true},
    {"scale-workload", KEYS(TARGET("name", KIND_WORKLOAD), NEEDS("replicas", key_count, count, "The new size.", .most = MAX_PODS)),
     ACTS_ON_EACH, scale_workload, .meaning = "Scaling in removes unscheduled pods first, then the newest."},
    {"fail-node", KEYS(NODE), ACTS_ON_EACH, fail_node, .meaning = "The kubelet goes silent."},
    {"recover-node", KEYS(NODE), ACTS_ON_EACH, recover_node, .meaning = "The kubelet reports again, if its VM exists."},
    {"reboot-node", KEYS(NODE), ACTS_ON_EACH, reboot_node, .meaning = "The kubelet is silent for the reboot time."},
    {"lose-vm", KEYS(TARGET("vm", KIND_VM)), ACTS_ON_EACH, lose_vm, .meaning = "The VM vanishes from the cloud.", .needs_mcm = true},
    {"orphan-vm", KEYS(POOL, NEEDS("name", key_new_name, name, "The VM's name.", .kind = KIND_VM)),
     ACTS_ON_EACH, orphan_vm, .meaning = "A VM with the pool's tags and no Machine appears.", .needs_mcm = true},
    {"cloud-fault", KEYS(NEEDS("call", key_choice, choice, "Which call fails.", .words = "create|delete|status"),
                         NEEDS("error", key_cloud_error, cloud_error, "An MCM code, such as ResourceExhausted."), FOR),
     ACTS_ONCE, fail_cloud, .meaning = "Cloud calls that start in the window fail at once."},
    {"join-fault", KEYS(FOR), ACTS_ONCE, fail_joins, .meaning = "VMs whose creation starts in the window never register a node."},
    {"in-place-fault", KEYS(FOR, MAY_HAVE("result", key_choice, choice, "What the node's agent reports; by default failed.", .words = "failed|none")),
     ACTS_ONCE, fail_in_place, .meaning = "In-place updates that start in the window fail, or never end."},
    {"zone-outage", KEYS(NEEDS("zone", key_text, text, "One of a pool's zones."), FOR),
     ACTS_ONCE, fail_zone, .meaning = "The zone's kubelets are silent, and no VM can be created there.", .read_rest = read_zone},
    {"pause", KEYS(NEEDS("controller", key_actor, actor, "The controller.",
                         .words = "machinedeployment|machineset|machine|drain|autoscaler"), FOR),
     ACTS_ONCE, pause_controller, .meaning = "The controller starts no new reconcile."},
    {"lag", KEYS(PROCESS, NEEDS("kind", key_kind, kind, "The kind whose changes are late."),
                 NEEDS("by", key_duration, by, "How much later they arrive."), FOR),
     ACTS_ONCE, lag, .meaning = "Changes made in the window reach the process late."},
    {"restart", KEYS(PROCESS, MAY_HAVE("down", key_duration, length, "How long it stays down; by default 0s.")),
     ACTS_ONCE, restart, .meaning = "The process dies, with its caches and queues, and starts again."},
    {"api-outage", KEYS(NEEDS("cluster", key_choice, choice, "Whose API server is down.", .words = "control|target|both"), FOR),
     ACTS_ONCE, cut_off, .meaning = "Controllers' requests fail with 503, and watch events wait."},
    {"api-fault", KEYS(MAY_HAVE("actor", key_any_actor, actor, "An actor, a controller or a process; by default any."),
                       MAY_HAVE("verb", key_verb, verb, "By default any request; cache-get makes a lister fail."),
                       MAY_HAVE("kind", key_kind, kind, "By default any."),
                       {"name", NULL, .meaning = "One object of that kind; by default any."},
                       MAY_HAVE("error", key_api_error, api_error, "A name or an HTTP status; by default InternalError."),
                       MAY_HAVE("times", key_count, count, "How many requests fail; by default 1.", .least = 1)),
     ACTS_ONCE, fail_requests, .meaning = "The next matching requests fail, without taking effect.", .read_rest = read_fault_object},
};
// clang-format on

size_t action_count(void) {
    return COUNT_OF(actions);
}
