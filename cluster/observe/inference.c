// What no source shows, but follows from what they do: controllers, VMs and reboots.
#include "cluster/manifests/authors.h"
#include "cluster/observe/player.h"

// The provider makes a cloud call this long after it has noted that the call is next.
#define SHORT_RETRY (5 * SECOND)

static const Entry *entry_of(const Player *player, guint index) {
    return index != NO_ENTRY ? entry_at(player->excerpt->capture, index) : NULL;
}

static bool is_described(const Doc *machine, const char *part) {
    return strstr(text_at(machine, "status.lastOperation.description"), part) != NULL;
}

// A set says so in the machine's status, just after.
static bool is_deleted_by_set(const Player *player, guint index) {
    WallTime time = entry_of(player, index)->time;
    for (; index != NO_ENTRY && entry_of(player, index)->time <= time + SHORT_RETRY;
         index = player->excerpt->next[index]) {
        g_autoptr(Doc) machine = player_body(player, entry_of(player, index)->body);
        if (is_described(machine, "Deleting machine from cloud provider"))
            return true;
    }
    return false;
}

static Actor author_in_watch(const Player *player, const Write *write) {
    const Object *before = write->before, *after = write->after;
    const Entry *entry = entry_of(player, write->index);
    Kind kind = (after != NULL ? after : before)->kind;
    if (after == NULL)
        return kind == KIND_MACHINE && before->deleted != NO_STAMP ? ACTOR_PROVIDER : ACTOR_NOBODY;
    if (after->deleted != NO_STAMP && (before == NULL || before->deleted == NO_STAMP))
        return kind == KIND_MACHINE && is_deleted_by_set(player, write->index) ? ACTOR_MCM
                                                                               : ACTOR_NOBODY;
    if (kind == KIND_POD || (kind == KIND_NODE && before == NULL))
        return ACTOR_WORLD;
    if (kind == KIND_NODE && as_node(after)->spec.unschedulable &&
        !as_node(before)->spec.unschedulable)
        return as_node(after)->spec.cordoned_by;
    if (before == NULL && kind != KIND_POOL && owner_of(write->manifest) != NULL)
        return ACTOR_MCM;
    if (entry->is_listed && before != NULL) // it may stand for many writes
        return ACTOR_NOBODY;
    g_autoptr(Doc) previous = player_body(player, player->lives[entry->resource].body);
    Actor author = author_of_write(previous, write->manifest);
    // Times are in seconds, so a controller's second write in one moves none.
    bool is_status = kind == KIND_MACHINESET ||
                     (kind == KIND_MACHINE && before != NULL &&
                      as_machine(before)->status.phase != as_machine(after)->status.phase);
    return author == ACTOR_NOBODY && is_status ? author_of_latest(write->manifest) : author;
}

static Actor controller_of_mcm(const Write *write, Kind kind) {
    const Object *before = write->before, *after = write->after;
    if (kind == KIND_MACHINE)
        return before != NULL && after != NULL &&
                       as_machine(before)->annotations.priority !=
                           as_machine(after)->annotations.priority
                   ? ACTOR_MACHINEDEPLOYMENT
                   : ACTOR_MACHINESET;
    bool is_count = kind == KIND_MACHINESET && before != NULL && after != NULL &&
                    memcmp(&as_machineset(before)->status, &as_machineset(after)->status,
                           sizeof(MachineSetStatus)) != 0;
    return is_count ? ACTOR_MACHINESET : ACTOR_MACHINEDEPLOYMENT;
}

Actor infer_actor(const Player *player, const Write *write) {
    const Object *object = write->after != NULL ? write->after : write->before;
    const Entry *entry = entry_of(player, write->index);
    const Node *node = object->kind == KIND_NODE ? as_node(object) : NULL;
    Actor author = entry != NULL ? entry->author : ACTOR_WORLD;
    if (entry != NULL && author == ACTOR_NOBODY)
        author = author_in_watch(player, write);
    else if (entry == NULL && node != NULL && node->spec.unschedulable)
        author = node->spec.cordoned_by;
    else if (entry == NULL && node != NULL && node_has_taint(node, TAINT_TO_BE_DELETED))
        author = ACTOR_AUTOSCALER;
    if (author == ACTOR_MCM)
        return controller_of_mcm(write, object->kind);
    if (author == ACTOR_MCO)
        return node != NULL && write->before != NULL &&
                       as_node(write->before)->annotations.mco.desired_config !=
                           node->annotations.mco.desired_config
                   ? ACTOR_CONFIG_POOL
               : object->kind == KIND_POOL ? ACTOR_CONFIG_POOL
                                           : ACTOR_DRAIN;
    if (author != ACTOR_PROVIDER)
        return author;
    const Machine *machine = store_machine(
        &player->api->truth, object->kind == KIND_POD ? as_pod(object)->spec.node : object->name);
    return machine != NULL && machine->meta.deleted != NO_STAMP ? ACTOR_TERMINATION : ACTOR_MACHINE;
}

static void begin_vm_deletion(Player *player, Name name, Actor actor) {
    const Vm *stored = store_vm(&player->api->truth, name);
    if (stored == NULL || stored->meta.deleted != NO_STAMP)
        return;
    Vm vm = *stored;
    vm.meta.deleted = stamp_at(player->api->sim->now);
    Request call = {.name = name, .actor = actor, .verb = VERB_CLOUD_DELETE, .kind = KIND_VM};
    player->api->serving = actor != ACTOR_NOBODY ? &call : NULL;
    api_put(player->api, actor, &vm.meta);
    player->api->serving = NULL;
}

typedef struct {
    Timer timer;
    Player *player;
    Name vm;
    Actor actor;
} CloudCall;

static void make_call(Sim *sim, Timer *timer) {
    CloudCall *call = CONTAINER_OF(timer, CloudCall, timer);
    sim->cause = NO_EVENT;
    begin_vm_deletion(call->player, call->vm, call->actor);
}

// DeleteMachine shows only as the step before it and the step after it. If the history ends
// between them, nobody is known to have called it.
static void plan_vm_deletion(Player *player, const Write *write) {
    Sim *sim = player->api->sim;
    const Entry *next =
        write->index != NO_ENTRY ? entry_of(player, player->excerpt->next[write->index]) : NULL;
    g_autoptr(Doc) later = next != NULL ? player_body(player, next->body) : NULL;
    if (later != NULL &&
        (deletion_step_of(later) <= NEXT_DELETE_VM || is_described(later, "VM not found")))
        return;
    Time due = sim->now + SHORT_RETRY;
    CloudCall *call = ARENA_NEW(&sim->arena, CloudCall);
    *call =
        (CloudCall){.player = player,
                    .vm = write->after->name,
                    .actor = next != NULL && !next->is_listed ? ACTOR_TERMINATION : ACTOR_NOBODY};
    timer_start(sim, &call->timer,
                next != NULL ? MIN(due, next->time - player->excerpt->period.from - 1) : due,
                TURN_WORLD, make_call);
}

static void report_cloud_error(Player *player, const Machine *before, const Machine *after) {
    Operation operation = after->status.operation;
    if (operation.state != STATE_FAILED || operation.error == CLOUD_OK || before == NULL ||
        before->status.operation_at == after->status.operation_at)
        return;
    bool creates = operation.type == OPERATION_CREATE;
    api_report(player->api, &(Request){.name = after->meta.name,
                                       .actor = creates ? ACTOR_MACHINE : ACTOR_TERMINATION,
                                       .verb = creates ? VERB_CLOUD_CREATE : VERB_CLOUD_DELETE,
                                       .kind = KIND_VM,
                                       .result = API_OTHER,
                                       .cloud_result = operation.error});
}

void infer_vm(Player *player, const Write *write) {
    const Machine *before = as_machine(write->before), *after = as_machine(write->after);
    Name name = (after != NULL ? after : before)->meta.name;
    const Vm *vm = store_vm(&player->api->truth, name);
    if (after == NULL || after->status.operation.next > NEXT_DELETE_VM) {
        if (vm != NULL && vm->meta.deleter == ACTOR_TERMINATION)
            api_report(player->api, &(Request){.name = name,
                                               .actor = ACTOR_TERMINATION,
                                               .verb = VERB_CLOUD_DELETE,
                                               .kind = KIND_VM,
                                               .wrote = true});
        if (vm != NULL)
            api_delete(player->api,
                       vm->meta.deleted != NO_STAMP                    ? vm->meta.deleter
                       : is_described(write->manifest, "VM not found") ? ACTOR_WORLD
                                                                       : ACTOR_NOBODY,
                       KIND_VM, name);
        return;
    }
    // The set controller may overwrite the step, so only a VM's first sign counts.
    if (vm == NULL && after->spec.has_provider_id &&
        (before == NULL || !before->spec.has_provider_id))
        api_put(player->api, write->index != NO_ENTRY ? ACTOR_MACHINE : ACTOR_WORLD,
                &(Vm){.meta = {.name = name, .kind = KIND_VM}, .spec.pool = name.owner}.meta);
    report_cloud_error(player, before, after);
    if (after->status.operation.next == NEXT_DELETE_VM)
        plan_vm_deletion(player, write);
}

static bool has_booted(const Player *player, const Write *write) {
    g_autoptr(Doc) previous =
        player_body(player, player->lives[entry_of(player, write->index)->resource].body);
    return !is_text_at(previous, "status.nodeInfo.bootID",
                       text_at(write->manifest, "status.nodeInfo.bootID"));
}

// MCO's daemon reboots once its drain is done. That shows when the node stops being Ready or, if it
// is back before, by its boot ID.
void infer_reboot(Player *player, const Write *write) {
    const Node *before = as_node(write->before), *after = as_node(write->after);
    if (before == NULL || after == NULL || before->status.rebooting || !node_is_ready(before) ||
        before->annotations.mco.applied_drain != DRAIN_VERB_DRAIN ||
        before->annotations.mco.current_config == before->annotations.mco.desired_config ||
        (node_is_ready(after) && !has_booted(player, write)))
        return;
    Node node = *before;
    node.status.rebooting = true;
    api_put(player->api, ACTOR_DAEMON, &node.meta);
}
