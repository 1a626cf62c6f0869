// What befalls workloads, kubelets and the cloud.
#include "lang/actions/table.h"
#include "lang/cluster_keys.h"
#include "lang/yaml/schema.h"
#include "model/world/cloud.h"

static bool scale_workload(ActionCall *call) {
    return world_scale_workload(call->world, call->name.owner, call->arguments->count);
}

static bool fail_node(ActionCall *call) {
    return world_fail_node_since(call->world, call->name, call->sim->now - call->arguments->since);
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

// A fault that names no pool has one scope, of them all.
static size_t scope_count(const ActionCall *call) {
    return GREATER(call->targets.count, 1);
}

static CloudScope scope_at(const ActionCall *call, size_t index) {
    return (CloudScope){call->targets.count > 0 ? call->targets.items[index].owner : NAME_ANY,
                        call->arguments->zone};
}

static bool fail_cloud(ActionCall *call) {
    static const Verb calls[] = {VERB_CLOUD_CREATE, VERB_CLOUD_DELETE, VERB_CLOUD_STATUS};
    for (size_t i = 0; i < scope_count(call); i++)
        cloud_fault_in(world_cloud(call->world), scope_at(call, i), calls[call->arguments->choice],
                       call->arguments->cloud_error, call->arguments->length);
    return true;
}

static bool fail_joins(ActionCall *call) {
    for (size_t i = 0; i < scope_count(call); i++)
        world_join_fault_in(call->world, scope_at(call, i), call->arguments->length);
    return true;
}

static void read_scope(Reader *reader, const Doc *doc, Arguments *arguments) {
    Names pools = arguments->target.names;
    if (arguments->zone == NO_ZONE || pools.count == 0)
        return;
    for (uint32_t pool = 0; pool < reader->spec->pool_count; pool++)
        if (names_cover(pools, (Name){pool, 0}) &&
            reader->spec->pools[pool].node.zone == arguments->zone)
            return;
    reader_fail(reader, arguments->target.place, "no such pool is in the zone '%s'",
                reader->spec->zones[arguments->zone]);
}

static bool fail_in_place(ActionCall *call) {
    world_in_place_fault(call->world, (InPlaceFault)call->arguments->choice,
                         call->arguments->length);
    return true;
}

static bool fail_zone(ActionCall *call) {
    return world_zone_outage(call->world, call->api->spec->zones[call->arguments->zone],
                             call->arguments->length);
}

static void read_zone(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(Zone *)member = read_known_zone(reader, doc);
}

static const KeyType key_zone = {read_zone, SCHEMA_TEXT, NULL};

// clang-format off
#define SCOPE MAY_HAVE("zone", key_zone, zone, "Only in this zone."), \
              MAY_HAVE("pool", key_target, target, "Only for these pools.", .kind = KIND_POOL)
#define SCOPED .read_rest = read_scope, .names_future = true, .needs_mcm = true

const Action world_actions[] = {
    {"scale-workload", KEYS(TARGET("name", KIND_WORKLOAD), NEEDS("replicas", key_count, count, "The new size.", .most = MAX_PODS)),
     ACTS_ON_EACH, scale_workload, .meaning = "Scaling in removes unscheduled pods first, then the newest."},
    {"fail-node", KEYS(NODE, MAY_HAVE("since", key_duration, since, "It has been silent this long; meant for `initial`.")),
     ACTS_ON_EACH, fail_node, .meaning = "The kubelet goes silent."},
    {"recover-node", KEYS(NODE), ACTS_ON_EACH, recover_node, .meaning = "The kubelet reports again, if its VM exists."},
    {"reboot-node", KEYS(NODE), ACTS_ON_EACH, reboot_node, .meaning = "The kubelet is silent for the reboot time."},
    {"lose-vm", KEYS(TARGET("vm", KIND_VM)), ACTS_ON_EACH, lose_vm, .meaning = "The VM vanishes from the cloud.", .needs_mcm = true},
    {"orphan-vm", KEYS(POOL, NEEDS("name", key_new_name, name, "The VM's name.", .kind = KIND_VM)),
     ACTS_ON_EACH, orphan_vm, .meaning = "A VM with the pool's tags and no Machine appears.", .needs_mcm = true},
    {"cloud-fault", KEYS(NEEDS("call", key_choice, choice, "Which call fails.", .words = "create|delete|status"),
                         NEEDS("error", key_cloud_error, cloud_error, "An MCM code, such as ResourceExhausted."), FOR, SCOPE),
     ACTS_ONCE, fail_cloud, .meaning = "Cloud calls that start in the window fail at once.", SCOPED},
    {"join-fault", KEYS(FOR, SCOPE), ACTS_ONCE, fail_joins, .meaning = "VMs whose creation starts in the window never register a node.", SCOPED},
    {"in-place-fault", KEYS(FOR, MAY_HAVE("result", key_choice, choice, "What the node's agent reports; by default failed.", .words = "failed|none")),
     ACTS_ONCE, fail_in_place, .meaning = "In-place updates that start in the window fail, or never end."},
    {"zone-outage", KEYS(NEEDS("zone", key_zone, zone, "One of a pool's zones."), FOR),
     ACTS_ONCE, fail_zone, .meaning = "The zone's kubelets are silent, and no VM can be created there."},
    {0},
};
// clang-format on
