// Writes `initial`: whatever keeps the cluster from being healthy and settled.
#include "cluster/import/sketch.h"
#include "cluster/import/steps.h"
#include "model/objects/words.h"

// A kubelet renews its lease every 10 s.
#define LAPSED_LEASE (20 * SECOND)

// A member, as the model has it.
typedef struct {
    const Member *member;
    Machine machine;                  // settled, if the input lacks it
    Node node;                        // likewise
    bool has_old_pods, has_late_pods; // that its drain has found, or not; neither are terminating
} State;

typedef struct {
    Sketch *sketch;
    StepWriter steps;
    GArray *states;
} Writer;

static Machine settled_machine(Name name) {
    return (Machine){.meta = {.name = name, .kind = KIND_MACHINE},
                     .annotations.priority = PRIORITY_DEFAULT,
                     .status.phase = PHASE_RUNNING};
}

static bool is_leaving(const State *state) {
    return state->machine.meta.deleted != NO_STAMP;
}

static bool is_failing(const State *state) {
    Phase phase = state->machine.status.phase;
    return phase == PHASE_UNKNOWN || phase == PHASE_FAILED;
}

static void act_as(Writer *writer, Actor actor, const char *action, const Object *target,
                   Doc *arguments) {
    writer->steps.actor = actor;
    write_step(&writer->steps, action, target, arguments);
    writer->steps.actor = ACTOR_USER;
}

static Doc *with_since(const Writer *writer, Doc *arguments, Stamp stamp) {
    return with_duration(arguments, "since", writer_since(&writer->steps, stamp));
}

static Duration lease_age(const Writer *writer, const Member *member) {
    const Inventory *inventory = writer->sketch->inventory;
    g_autofree char *key = g_strconcat("kube-node-lease/", member->node_name, NULL);
    WallTime renewed = (WallTime)GPOINTER_TO_UINT(g_tree_lookup(inventory->leases, key)) * SECOND;
    return renewed != 0 ? MIN(writer->sketch->decoder.origin - renewed, MAX_DURATION) : 0;
}

static Stamp condition_since(const Conditions *conditions, ConditionType type) {
    return type == CONDITION_READY                 ? conditions->ready_since
           : type == CONDITION_READONLY_FILESYSTEM ? conditions->readonly_since
                                                   : NO_STAMP;
}

static void write_problems(Writer *writer, const Object *object, const Conditions *conditions) {
    for (ConditionType type = 0; type < CONDITION_CAPACITY; type++) {
        ConditionStatus status = condition_status(conditions, type);
        bool is_mcms = type >= CONDITION_TERMINATING && type <= CONDITION_IN_PLACE_UPDATE;
        if (is_mcms || (type == CONDITION_READY ? status <= STATUS_TRUE : status != STATUS_TRUE))
            continue;
        write_condition(&writer->steps, object, type, status, condition_since(conditions, type));
    }
}

// MCM forces a drain by the Machine's copy of the conditions, which it no longer renews once the
// machine is Failed or deleting.
static void write_conditions(Writer *writer, const State *state) {
    const Member *member = state->member;
    Conditions conditions =
        member->node != NULL ? state->node.status.conditions : state->machine.status.conditions;
    // A failing machine with no other cause has lost its node, and a silent one is nearest to that.
    if (member->node == NULL && is_failing(state) && (conditions.true_types & ~1) == 0 &&
        condition_status(&conditions, CONDITION_READY) != STATUS_FALSE)
        condition_set(&conditions, CONDITION_READY, STATUS_UNKNOWN,
                      state->machine.status.updated_at);
    ConditionStatus ready = condition_status(&conditions, CONDITION_READY);
    write_problems(writer, &state->node.meta, &conditions);
    if (ready == STATUS_UNKNOWN)
        write_step(&writer->steps, "fail-node", &state->node.meta, NULL);
    else if (lease_age(writer, member) > LAPSED_LEASE)
        write_step(&writer->steps, "fail-node", &state->node.meta,
                   with_duration(NULL, "since", lease_age(writer, member)));
    if (is_leaving(state) || is_failing(state))
        write_problems(writer, &state->machine.meta, &state->machine.status.conditions);
}

static void write_marks(Writer *writer, const State *state) {
    Machine settled = settled_machine(state->machine.meta.name), machine = state->machine;
    Node node = state->node;
    // A rollout sets these anew, and an in-place update starts over.
    if (node.annotations.scale_down_disabled_by_mcm)
        node.annotations.scale_down_disabled = node.annotations.scale_down_disabled_by_mcm = false;
    node.labels = (NodeLabels){.update_selected =
                                   node.labels.update_selected && state->member->pool->is_rolling};
    machine.labels.update_successful = false;
    sketch_omit(writer->sketch, machine.status.phase >= PHASE_IN_PLACE_UPDATING,
                "How far a machine's in-place update has come");
    write_metadata(&writer->steps, &settled.meta, &machine.meta);
    if (state->member->presence == MEMBER_JOINED)
        write_metadata(&writer->steps, &(Node){.meta = node.meta}.meta, &node.meta);
}

// The provider polls an Unknown machine each minute, from 5 s after it has turned so. At any other
// it looks every 10 minutes: from its last write, and from when it first saw the machine's class.
static Duration since_last_pass(const Writer *writer, const State *state) {
    const Duration period = 10 * MINUTE;
    const Inventory *inventory = writer->sketch->inventory;
    Duration written = writer_since(&writer->steps, state->machine.status.updated_at);
    if (state->machine.status.phase == PHASE_UNKNOWN)
        return (written + MINUTE - 5 * SECOND) % MINUTE;
    WallTime seen = MAX(inventory->provider_start,
                        created_at(inventory_find(inventory, API_MACHINE_CLASS,
                                                  template_name_of(state->member->machine))));
    return MAX(written % period, seen != 0 ? (writer->sketch->decoder.origin - seen) % period : 0);
}

static void write_phase(Writer *writer, const State *state) {
    const MachineStatus *status = &state->machine.status;
    bool is_preserved = machine_is_preserved(&state->machine);
    if (is_leaving(state) || (!is_failing(state) && !is_preserved))
        return;
    Doc *arguments =
        with_text(NULL, "phase", phase_words[is_failing(state) ? status->phase : PHASE_RUNNING]);
    if (is_failing(state) && status->updated_at != NO_STAMP)
        with_since(writer, arguments, status->updated_at);
    if (is_preserved)
        with_duration(arguments, "preserved-for", MAX(SECOND, stamp_time(status->preserved_until)));
    act_as(writer, ACTOR_MACHINE, "set-phase", &state->machine.meta, arguments);
    if (status->updated_at != NO_STAMP)
        write_step(&writer->steps, "set-reconciled", &state->machine.meta,
                   with_duration(NULL, "since", since_last_pass(writer, state)));
}

// Without managed fields it was a user, unless a controller has a reason.
static Actor cordoner_of(const State *state) {
    Actor author = state->node.spec.cordoned_by;
    if (author != ACTOR_NOBODY)
        return author == ACTOR_PROVIDER ? ACTOR_MACHINE
               : author == ACTOR_MCO    ? ACTOR_DRAIN
                                        : author;
    if (node_has_taint(&state->node, TAINT_TO_BE_DELETED))
        return ACTOR_AUTOSCALER;
    return is_leaving(state) || state->machine.status.phase == PHASE_FAILED ? ACTOR_MACHINE
                                                                            : ACTOR_USER;
}

static void write_closure(Writer *writer, const State *state) {
    static const struct {
        Taints taints;
        Actor giver;
    } givers[] = {
        {TAINT_BIT(TAINT_TO_BE_DELETED) | TAINT_BIT(TAINT_DELETION_CANDIDATE), ACTOR_AUTOSCALER},
        {TAINT_BIT(TAINT_PRESERVED) | TAINT_BIT(TAINT_DRAINING), ACTOR_MACHINE},
        {~(TAINT_BIT(TAINT_FIRST_CUSTOM) - 1), ACTOR_USER},
        {TAINT_BIT(TAINT_PREFER_NO_SCHEDULE), ACTOR_MACHINEDEPLOYMENT}};
    const Node *node = &state->node;
    bool is_rolling = state->member->pool->is_rolling;
    bool is_updating =
        node->annotations.mco.current_config != node->annotations.mco.desired_config ||
        node->status.conditions.in_place != IN_PLACE_NONE;
    sketch_omit(writer->sketch, is_updating && is_rolling,
                "How far a node's update has come; it starts over");
    if (node->spec.unschedulable && !(is_updating && is_rolling))
        act_as(writer, cordoner_of(state), "cordon", &node->meta, NULL);
    Node fresh = node_new(writer->steps.spec, node->meta.name);
    for (size_t i = 0; i < COUNT_OF(givers); i++) {
        writer->steps.actor = givers[i].giver;
        write_taints(&writer->steps, &fresh, node, givers[i].taints);
    }
    writer->steps.actor = ACTOR_USER;
}

// A drain waits only for the pods that it found. If those are all on their way, it must not start
// again and find others.
static void write_deletion(Writer *writer, const State *state) {
    DeletionStep step = state->machine.status.operation.next;
    if (!is_leaving(state)) {
        if (state->node.meta.deleted != NO_STAMP)
            write_step(&writer->steps, "delete-node", &state->node.meta, NULL);
        return;
    }
    if (step == NEXT_DRAIN && state->has_late_pods && !state->has_old_pods &&
        node_is_ready(&state->node))
        step = NEXT_DELETE_VM;
    Doc *arguments = with_duration(
        NULL, "since", MAX(SECOND, writer_since(&writer->steps, state->machine.meta.deleted)));
    if (step > NEXT_GET_VM_STATUS)
        with_text(arguments, "step", deletion_step_words[step]);
    write_step(&writer->steps, "delete-machine", &state->machine.meta, arguments);
    if (step > NEXT_DELETE_VM)
        write_step(&writer->steps, "lose-vm",
                   &(Object){.name = state->machine.meta.name, .kind = KIND_VM}, NULL);
}

static Object pool_object(const SketchPool *pool) {
    return (Object){.name = {pool->index, 0}, .kind = KIND_POOL};
}

static void write_arrival(Writer *writer, const State *state) {
    Object pool = pool_object(state->member->pool);
    bool is_refused = state->machine.status.phase == PHASE_CRASH_LOOP;
    if (state->member->presence == MEMBER_ARRIVING) {
        Doc *arguments = with_since(writer, NULL, state->machine.meta.created);
        write_step(&writer->steps, "add-machine", &pool,
                   is_refused ? with_text(arguments, "vm", "missing") : arguments);
        sketch_omit(writer->sketch, is_refused,
                    "That the cloud refuses a machine; add a cloud-fault");
    } else if (state->member->pool->is_rolling && member_is_updated(state->member)) {
        write_step(&writer->steps, "set-updated", &state->node.meta, NULL);
    }
}

// `number` is 1 for the old set of a rollout or the only one, and 2 for the new one.
static void write_set(Writer *writer, const SketchPool *pool, uint32_t number) {
    int32_t machines = 0, replicas = 0;
    for (guint i = 0; i < pool->sets->len; i++) {
        const SketchSet *set = pool->sets->pdata[i];
        machines += (set == pool->new_set) == (number == 2) ? set->machines : 0;
        replicas += (set == pool->new_set) == (number == 2) ? set->replicas : 0;
    }
    const SketchSet *set = pool->sets->pdata[number - 1];
    assert(set != NULL);
    MachineSet before = {.meta = {.name = {pool->index, number}, .kind = KIND_MACHINESET}},
               after = before;
    if (set->source != NULL)
        after = decode(&writer->sketch->decoder, set->source, KIND_MACHINESET, before.meta.name)
                    .machineset;
    else if (pool->is_rolling)
        after.annotations.desired_replicas = pool->wanted;
    else // it would replace a machine that the deployment still wants
        replicas = MIN(machines, MAX(replicas, pool->wanted));
    if (after.annotations.desired_replicas == pool->replicas) { // as the scenario starts
        before.annotations.desired_replicas = after.annotations.desired_replicas;
        before.annotations.max_replicas = after.annotations.max_replicas;
    }
    if (machines == 0 && (number == 2 || pool->members->len == 0))
        return;
    writer->steps.actor = ACTOR_MACHINEDEPLOYMENT;
    if (replicas != machines)
        write_step(&writer->steps, "scale-set", &after.meta,
                   with_count(NULL, "replicas", replicas));
    write_metadata(&writer->steps, &before.meta, &after.meta);
    writer->steps.actor = ACTOR_USER;
}

static void write_pool(Writer *writer, const SketchPool *pool) {
    Pool settled = {.meta = pool_object(pool)}, real = settled;
    if (is_later(pool->source) || pool->manager == MANAGER_MCO)
        return;
    if (api_kind_of(pool->source) == API_MACHINE_DEPLOYMENT)
        real = decode(&writer->sketch->decoder, pool->source, KIND_POOL, settled.meta.name).pool;
    for (uint32_t number = 1; number <= MIN(pool->sets->len, 1U + (pool->new_set != NULL));
         number++)
        write_set(writer, pool, number);
    if (pool->wanted != pool->replicas)
        write_step(&writer->steps, "scale", &real.meta, with_count(NULL, "replicas", pool->wanted));
    const DeletionList *list = real.annotations.shared.trigger_deletion;
    writer->steps.actor = list != NULL ? ACTOR_AUTOSCALER : ACTOR_USER;
    write_metadata(&writer->steps, &settled.meta, &real.meta);
    writer->steps.actor = ACTOR_USER;
    if (real.meta.deleted != NO_STAMP)
        write_step(&writer->steps, "delete-pool", &real.meta, NULL);
    // Only the autoscalers that went with v0.61.2 and earlier write a name without a time.
    if (list != NULL && list->entries[0].marked_at == NO_STAMP)
        sketch_omit(
            writer->sketch, !has_field(writer->sketch->scenario, "policy"),
            "MCM's version: a deletion entry without a time suggests 'policy: {mcm: v0.61.2}'");
}

static State state_of(Sketch *sketch, const Member *member) {
    Name name = member_name(member);
    State state = {member, settled_machine(name), node_new(sketch->decoder.reader.spec, name),
                   false, false};
    if (member->machine != NULL)
        state.machine = decode(&sketch->decoder, member->machine, KIND_MACHINE, name).machine;
    if (member->node != NULL)
        state.node = decode(&sketch->decoder, member->node, KIND_NODE, name).node;
    return state;
}

static void write_terminating(Writer *writer, const State *state, const DumpedPod *pod) {
    uint32_t workload = GPOINTER_TO_UINT(g_hash_table_lookup(writer->sketch->workloads, pod->sort));
    Duration since = writer->sketch->decoder.origin - (WallTime)pod->since * SECOND;
    if (workload == 0)
        return;
    Doc *arguments = with_text(
        NULL, "node", name_text(writer->steps.spec, KIND_NODE, state->node.meta.name).text);
    with_text(arguments, "workload", writer->steps.spec->workloads[workload - 1].name);
    write_event(&writer->steps, "add-terminating-pod",
                with_duration(arguments, "since", CLAMP(since, 0, MAX_DURATION)));
}

// The pods on the nodes of machines that are being deleted. MCM sets the condition Terminating as a
// drain begins.
static void write_drains(Writer *writer) {
    g_autoptr(GHashTable) leaving = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < writer->states->len; i++) {
        State *state = &g_array_index(writer->states, State, i);
        if (is_leaving(state) && *state->member->node_name != '\0')
            g_hash_table_insert(leaving, (char *)state->member->node_name, state);
    }
    FOR_EACH_IN_TREE (entry, writer->sketch->inventory->pods) {
        const DumpedPod *pod = g_tree_node_value(entry);
        State *state = g_hash_table_lookup(leaving, pod->node);
        sketch_omit(writer->sketch, state == NULL && pod->state == POD_TERMINATING,
                    "A terminating pod that no machine's deletion waits for");
        if (state == NULL || pod->sort->role >= POD_OF_DAEMON_SET || pod->state >= POD_FINISHED)
            continue;
        WallTime start =
            time_at(condition_of(state->member->node, "Terminating"), "lastTransitionTime");
        bool is_late = start != 0 && (WallTime)pod->created * SECOND >= start &&
                       state->machine.status.operation.state == STATE_PROCESSING;
        if (pod->state == POD_TERMINATING)
            write_terminating(writer, state, pod);
        else
            *(is_late ? &state->has_late_pods : &state->has_old_pods) = true;
    }
}

static void for_each_member(Writer *writer, void (*write)(Writer *, const State *),
                            Presence presence) {
    for (guint i = 0; i < writer->states->len; i++)
        if (g_array_index(writer->states, State, i).member->presence <= presence)
            write(writer, &g_array_index(writer->states, State, i));
}

void write_initial(Sketch *sketch) {
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(State));
    Writer writer = {sketch, step_writer_new(sketch->decoder.reader.spec, false), states};
    for (guint i = 0; i < sketch->pools->len; i++) {
        const SketchPool *pool = sketch->pools->pdata[i];
        for (guint k = 0; k < pool->members->len; k++) {
            const Member *member = pool->members->pdata[k];
            if (member->presence != MEMBER_LATER)
                g_array_append_vals(states, (State[]){state_of(sketch, member)}, 1);
        }
        Object object = pool_object(pool);
        if (pool->is_rolling && !is_later(pool->source))
            write_step(&writer.steps, "rollout", &object, NULL);
    }
    write_drains(&writer);
    for_each_member(&writer, write_conditions, MEMBER_JOINED);
    for_each_member(&writer, write_phase, MEMBER_JOINED);
    for_each_member(&writer, write_closure, MEMBER_JOINED);
    for_each_member(&writer, write_deletion, MEMBER_JOINED);
    for_each_member(&writer, write_arrival, MEMBER_ARRIVING);
    for_each_member(&writer, write_marks, MEMBER_ARRIVING);
    for (guint i = 0; i < sketch->pools->len; i++)
        write_pool(&writer, sketch->pools->pdata[i]);
    sketch_omit(sketch, (int64_t)sketch->decoder.lost_taints, "Taints past the limit");
    if (writer.steps.list->count > 0)
        copy_field(sketch->scenario, "initial", writer.steps.list);
    step_writer_clear(&writer.steps);
    if (sketch->error == NULL)
        sketch->error = g_steal_pointer(&sketch->decoder.reader.error);
}
