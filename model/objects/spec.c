#include "model/objects/spec.h"

#include <glib.h>
#include <string.h>

ClusterSpec cluster_spec_default(void) {
    ClusterSpec spec = {
        .world = {.watch_latency = 10 * MILLISECOND,
                  .vm_create_time = 20 * SECOND,
                  .node_join_time = MINUTE,
                  .vm_delete_time = 30 * SECOND,
                  .node_monitor_grace = 40 * SECOND,
                  .reboot_time = 2 * MINUTE,
                  .in_place_update_time = 2 * MINUTE,
                  .volume_attach_time = 10 * SECOND,
                  .volume_detach_time = 10 * SECOND,
                  .critical_components_time = 20 * SECOND,
                  .unreachable_seconds = 300,
                  .not_ready_seconds = 300},
        .taint_keys = {[TAINT_UNREACHABLE] = "node.kubernetes.io/unreachable",
                       [TAINT_NOT_READY] = "node.kubernetes.io/not-ready",
                       [TAINT_UNSCHEDULABLE] = "node.kubernetes.io/unschedulable",
                       [TAINT_DISK_PRESSURE] = "node.kubernetes.io/disk-pressure",
                       [TAINT_MEMORY_PRESSURE] = "node.kubernetes.io/memory-pressure",
                       [TAINT_PID_PRESSURE] = "node.kubernetes.io/pid-pressure",
                       [TAINT_NETWORK_UNAVAILABLE] = "node.kubernetes.io/network-unavailable",
                       [TAINT_TO_BE_DELETED] = "ToBeDeletedByClusterAutoscaler",
                       [TAINT_DELETION_CANDIDATE] = "DeletionCandidateOfClusterAutoscaler",
                       [TAINT_PREFER_NO_SCHEDULE] =
                           "deployment.machine.sapcloud.io/prefer-no-schedule",
                       [TAINT_PRESERVED] = "node.machine.sapcloud.io/preserved",
                       [TAINT_CRITICAL_COMPONENTS] =
                           "node.gardener.cloud/critical-components-not-ready",
                       [TAINT_DRAINING] = "node.machine.sapcloud.io/draining",
                       [TAINT_DRAINED] = "machineconfiguration.openshift.io/drained",
                       [TAINT_UPDATE_IN_PROGRESS] = "UpdateInProgress"},
        .condition_types = {[CONDITION_READY] = "Ready",
                            [CONDITION_KERNEL_DEADLOCK] = "KernelDeadlock",
                            [CONDITION_READONLY_FILESYSTEM] = "ReadonlyFilesystem",
                            [CONDITION_DISK_PRESSURE] = "DiskPressure",
                            [CONDITION_NETWORK_UNAVAILABLE] = "NetworkUnavailable",
                            [CONDITION_TERMINATING] = "Terminating",
                            [CONDITION_PRESERVED] = "Preserved",
                            [CONDITION_IN_PLACE_UPDATE] = "InPlaceUpdate"},
        .preserve_values = {[PRESERVE_ABSENT] = "",
                            [PRESERVE_EMPTY] = "",
                            [PRESERVE_NOW] = "now",
                            [PRESERVE_WHEN_FAILED] = "when-failed",
                            [PRESERVE_AUTO] = "auto-preserved",
                            [PRESERVE_FALSE] = "false"},
        .soft_taints = TAINT_BIT(TAINT_DELETION_CANDIDATE) | TAINT_BIT(TAINT_PREFER_NO_SCHEDULE) |
                       TAINT_BIT(TAINT_UPDATE_IN_PROGRESS),
    };
    world_spec_set_production(&spec.world, true);
    return spec;
}

PoolSpec pool_spec_default(Manager manager) {
    return (PoolSpec){.manager = manager,
                      .max_surge = {.value = 1},
                      .max_unavailable = {.value = manager == MANAGER_MCO},
                      .config = MACHINE_CONFIG_UNSET,
                      .node.max_pods = 110,
                      .max = UNSET,
                      .vm_quota = UNSET,
                      .autoscaler = {UNSET, UNSET, UNSET, UNSET}};
}

WorkloadSpec workload_spec_default(void) {
    return (WorkloadSpec){.pod = {.startup_time = 10 * SECOND,
                                  .shutdown_time = 20 * SECOND,
                                  .grace_period = 30 * SECOND}};
}

void world_spec_set_production(WorldSpec *world, bool production) {
    world->production = production;
    world->api_latency = (production ? 40 : 10) * MILLISECOND;
    world->scheduler = production ? SCHEDULER_BALANCED : SCHEDULER_FEWEST_PODS;
    world->cloud_controller_manager = production;
    world->leader_election = production;
    world->soft_taints = production;
    world->lagging_budget_status = production;
    world->mass_failure_protection = production;
}

Zone cluster_spec_zone(ClusterSpec *spec, const char *text) {
    Zone zone = NO_ZONE + 1;
    while (zone < ZONE_CAPACITY && spec->zones[zone] != NULL &&
           strcmp(spec->zones[zone], text) != 0)
        zone++;
    if (zone < ZONE_CAPACITY && spec->zones[zone] == NULL)
        spec->zones[zone] = text;
    return zone;
}

Taint cluster_spec_taint(ClusterSpec *spec, const char *key, const char *value,
                         TaintEffect effect) {
    Taint taint = 0;
    value = value != NULL && *value != '\0' ? value : NULL;
    for (; taint < TAINT_CAPACITY && spec->taint_keys[taint] != NULL; taint++)
        if (strcmp(spec->taint_keys[taint], key) == 0 && taint_effect(spec, taint) == effect &&
            (taint < TAINT_FIRST_CUSTOM || g_strcmp0(spec->taint_values[taint], value) == 0))
            return taint;
    if (taint < TAINT_CAPACITY) {
        spec->taint_keys[taint] = key;
        spec->taint_values[taint] = value;
        spec->soft_taints |= effect == EFFECT_PREFER_NO_SCHEDULE ? TAINT_BIT(taint) : 0;
        spec->evicting_taints |= effect == EFFECT_NO_EXECUTE ? TAINT_BIT(taint) : 0;
    }
    return taint;
}

TaintEffect taint_effect(const ClusterSpec *spec, Taint taint) {
    if ((spec->soft_taints & TAINT_BIT(taint)) != 0)
        return EFFECT_PREFER_NO_SCHEDULE;
    return (spec->evicting_taints & TAINT_BIT(taint)) != 0 ? EFFECT_NO_EXECUTE : EFFECT_NO_SCHEDULE;
}

Taints taints_like(const ClusterSpec *spec, Taint taint) {
    Taints taints = 0;
    for (Taint other = 0; other < TAINT_CAPACITY && spec->taint_keys[other] != NULL; other++)
        if (strcmp(spec->taint_keys[other], spec->taint_keys[taint]) == 0)
            taints |= TAINT_BIT(other);
    return taints;
}

const NodeShape *first_shape_of(const ClusterSpec *spec, Name node) {
    const PoolSpec *pool = &spec->pools[node.owner];
    bool differs = node.number >= 1 && node.number <= pool->shape_count;
    return differs ? pool->shapes[node.number - 1] : &pool->node;
}

Node node_new(const ClusterSpec *spec, Name name) {
    return (Node){.meta = {.name = name, .kind = KIND_NODE},
                  .shape = first_shape_of(spec, name),
                  .spec.taints = spec->pools[name.owner].taints};
}

bool cluster_spec_has_manager(const ClusterSpec *spec, Manager manager) {
    for (uint32_t i = 0; i < spec->pool_count; i++)
        if (spec->pools[i].manager == manager)
            return true;
    return false;
}
