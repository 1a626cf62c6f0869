// Reads `world`.
#include "lang/cluster_keys.h"
#include "lang/yaml/schema.h"

static void read_preset(Reader *reader, const Doc *doc, const Key *key, void *member) {
    world_spec_set_production(member, read_choice(reader, doc, key->name, "production|bare") == 0);
}

static const KeyType key_preset = {read_preset, "\"enum\": [\"production\", \"bare\"]", NULL};

// clang-format off
#define WORLD(name, type, member, ...) KEY(name, type, WorldSpec, member, __VA_ARGS__)
const Key world_keys[] = {
    {"preset", &key_preset, .meaning = "production, the default, is a real cluster; bare has the simpler rules of the recordings."},
    WORLD("apiLatency", key_time_range, api_latency, "A request takes effect and returns after this long; 40ms by default, 10ms if bare.", .least = 1, .most = HOUR),
    WORLD("watchLatency", key_time_range, watch_latency, "A change reaches each informer this long after it took effect; 10ms by default."),
    WORLD("vmCreateTime", key_time_range, vm_create_time, "How long CreateMachine blocks; 20s by default. Like most times here, it may be a range: 10s..1m."),
    WORLD("nodeJoinTime", key_time_range, node_join_time, "The node registers this long after CreateMachine returns; 1m by default."),
    WORLD("vmDeleteTime", key_time_range, vm_delete_time, "How long DeleteMachine blocks; 30s by default."),
    WORLD("nodeMonitorGrace", key_duration, node_monitor_grace, "A silent kubelet's node turns Unknown after this long; 40s by default."),
    WORLD("rebootTime", key_time_range, reboot_time, "How long a rebooting node's kubelet is silent; 2m by default."),
    WORLD("inPlaceUpdateTime", key_time_range, in_place_update_time, "How long a node's agent takes over an in-place update; 2m by default."),
    WORLD("volumeAttachTime", key_time_range, volume_attach_time, "How long a volume takes to attach; 10s by default."),
    WORLD("volumeDetachTime", key_time_range, volume_detach_time, "How long a volume takes to detach; 10s by default."),
    WORLD("criticalComponentsTime", key_time_range, critical_components_time, "How long Gardener keeps a new node tainted; 20s by default."),
    WORLD("defaultUnreachableTolerationSeconds", key_count, unreachable_seconds, "How long pods stay on an unreachable node; 300 by default."),
    WORLD("defaultNotReadyTolerationSeconds", key_count, not_ready_seconds, "The same for one that reports Ready=False; 300 by default."),
    WORLD("schedulerProfile", key_choice, scheduler, "How nodes are scored; balanced by default, fewest-pods if bare.", .words = "balanced|bin-packing|fewest-pods"),
    WORLD("meanNodeLifetime", key_duration, mean_node_lifetime, "Nodes fail at random, each after this long on average."),
    WORLD("cloudControllerManager", key_boolean, cloud_controller_manager, "A not-Ready Node whose VM is gone is deleted; off if bare."),
    WORLD("leaderElection", key_boolean, leader_election, "A process that cannot renew its lease exits; off if bare."),
    WORLD("softTaints", key_boolean, soft_taints, "The scheduler avoids PreferNoSchedule nodes; off if bare."),
    WORLD("laggingBudgetStatus", key_boolean, lagging_budget_status, "A disruption budget's healthy count follows an eviction late; off if bare."),
    WORLD("massFailureProtection", key_boolean, mass_failure_protection, "Taint evictions slow down when most nodes are unreachable; off if bare."),
    {0},
};
// clang-format on

static void read_world(Reader *reader, const Doc *doc, const Key *key, void *member) {
    read_keys(reader, doc, world_keys, &reader->spec->world);
}

const KeyType key_world = {read_world, NULL, schema_append_map};
