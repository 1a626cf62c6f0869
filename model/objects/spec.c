#include "model/objects/spec.h"

ClusterSpec cluster_spec_default(void) {
    ClusterSpec spec = {
        .world = {.api_latency = 10 * MILLISECOND,
                  .watch_latency = 10 * MILLISECOND,
                  .vm_create_time = 20 * SECOND,
                  .node_join_time = MINUTE,
                  .vm_delete_time = 30 * SECOND,
                  .node_monitor_grace = 40 * SECOND,
                  .reboot_time = 2 * MINUTE,
                  .in_place_update_time = 2 * MINUTE,
                  .volume_attach_time = 10 * SECOND,
                  .volume_detach_time = 10 * SECOND},
        .taint_keys = {[TAINT_UNREACHABLE] = "node.kubernetes.io/unreachable",
                       [TAINT_TO_BE_DELETED] = "ToBeDeletedByClusterAutoscaler",
                       [TAINT_DELETION_CANDIDATE] = "DeletionCandidateOfClusterAutoscaler",
                       [TAINT_PREFER_NO_SCHEDULE] =
                           "deployment.machine.sapcloud.io/prefer-no-schedule",
                       [TAINT_PRESERVED] = "node.machine.sapcloud.io/preserved",
                       [TAINT_CRITICAL_COMPONENTS] =
                           "node.gardener.cloud/critical-components-not-ready",
                       [TAINT_DRAINING] = "node.machine.sapcloud.io/draining",
                       [TAINT_DRAINED] = "machineconfiguration.openshift.io/drained"},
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
        .soft_taints = TAINT_BIT(TAINT_DELETION_CANDIDATE) | TAINT_BIT(TAINT_PREFER_NO_SCHEDULE),
    };
    world_spec_set_production(&spec.world, true);
    return spec;
}

PoolSpec pool_spec_default(Manager manager) {
    return (PoolSpec){.manager = manager,
                      .max_surge = {.value = 1},
                      .max_unavailable = {.value = manager == MANAGER_MCO},
                      .config = MACHINE_CONFIG_UNSET,
                      .pods_per_node = 110,
                      .max = UNSET,
                      .vm_quota = UNSET};
}

WorkloadSpec workload_spec_default(void) {
    return (WorkloadSpec){
        .startup_time = 10 * SECOND, .shutdown_time = 20 * SECOND, .grace_period = 30 * SECOND};
}

void world_spec_set_production(WorldSpec *world, bool production) {
    world->cloud_controller_manager = production;
    world->leader_election = production;
    world->soft_taints = production;
    world->lagging_budget_status = production;
    world->mass_failure_protection = production;
}

bool cluster_spec_has_manager(const ClusterSpec *spec, Manager manager) {
    for (uint32_t i = 0; i < spec->pool_count; i++)
        if (spec->pools[i].manager == manager)
            return true;
    return false;
}
