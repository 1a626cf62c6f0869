// What befalls workloads, kubelets and the cloud.
#include "lang/actions/table.h"
#include "lang/cluster_keys.h"
#include "model/world/cloud.h"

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

// clang-format off
const Action world_actions[] = {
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
    {0},
};
// clang-format on
