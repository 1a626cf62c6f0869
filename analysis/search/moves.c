// A move never leaves an obstacle in place for good: each fault has an end, and what a user holds
// up is let go again. The weights go by how often each happens in a real cluster.
#include "analysis/search/moves.h"

#define MCM NEEDS_MCM
#define MCO NEEDS_MCO
#define FAULT .is_fault = true
#define FOR "for: <2s|30s|3m|15m>"
#define BY "by: <50ms|200ms|2s|20s|1m>"
#define SOON "at: <1m|1s|20s|45s|3m|100ms|20ms>" // for second thoughts
#define LATER "at: <1m|5s|5m|12m>"

// clang-format off
const Move moves[] = {
    {"scale: {pool: $pool, replicas: $size<+1|-1|+0|+2|-2>}", ON_POOL, 8, .needs = MCM},
    {"scale: {pool: $pool, replicas: $size<+1|+2>}", ON_POOL, 4, .needs = MCM, .undo = SOON ", scale: {pool: $pool, replicas: $size+0}"},
    {"scale-up: {pool: $pool, by: <1|2>}", ON_POOL, 10, .needs = MCM | NEEDS_NO_AUTOSCALER},
    {"scale-down: {nodes: [$node<||, $next>], guarded: true}", ON_MACHINE, 12, .needs = MCM | NEEDS_NO_AUTOSCALER},
    {"scale-down: {nodes: [$node], guarded: true}", ON_MACHINE, 3, .needs = MCM | NEEDS_NO_AUTOSCALER, .undo = SOON ", scale-up: {pool: $pool, by: 1}"},
    {"rollout: $pool", ON_POOL, 10, .needs = 0},
    {"rollout: $pool", ON_POOL, 2, .undo = SOON ", rollback: $pool"},
    {"rollback: $pool", ON_POOL, 3, .needs = 0},
    {"pause-rollout: $pool", ON_POOL, 2, .undo = LATER ", resume-rollout: $pool"},
    {"configure: {pool: $pool, <healthTimeout: 2m|drainTimeout: 1m|preserveTimeout: 5m|autoPreserveFailedMachineMax: 0|autoPreserveFailedMachineMax: 1>}", ON_POOL, 2, .needs = MCM},
    {"delete-pool: $pool", ON_POOL, 1, .needs = MCM},
    {"remove-pool: $pool", ON_POOL, 1, .needs = MCM | NEEDS_GARDENER},
    {"add-pool: $pool", ON_POOL, 4, .needs = NEEDS_ABSENT},
    {"reconcile-shoot: true", ON_NOTHING, 4, .needs = MCM | NEEDS_GARDENER},
    {"hibernate: true", ON_NOTHING, 1, .needs = MCM | NEEDS_GARDENER, .undo = LATER ", wake: true"},
    {"delete-machine: $machine", ON_MACHINE, 5, .needs = MCM},
    {"delete-node: $node", ON_MACHINE, 3, .needs = MCM},
    {"cordon: $node", ON_MACHINE, 4, .undo = "at: <12m|1m|30m>, uncordon: $node"},
    {"uncordon: $node", ON_MACHINE, 3, .needs = 0},
    {"taint: {node: $node, key: example.com/maintenance}", ON_MACHINE, 1, .undo = LATER ", untaint: {node: $node, key: example.com/maintenance}"},
    {"annotate: {machine: $machine, preserve: <when-failed|now|when-failed|now|'false'|null>}", ON_MACHINE, 10, .needs = MCM},
    {"annotate: {node: $node, preserve: <when-failed|now|'false'|null>}", ON_MACHINE, 4, .needs = MCM},
    {"annotate: {machine: $machine, priority: <1|5>}", ON_MACHINE, 2, .needs = MCM},
    {"label: {machine: $machine, force-deletion: 'True'}", ON_MACHINE, 1, .needs = MCM},
    {"label: {node: $node, selected-for-update: 'true'}", ON_MACHINE, 10, .needs = NEEDS_MANUAL},
    {"scale-workload: {name: $workload, replicas: $size<+1|+3|-1|+10|+40>}", ON_WORKLOAD, 8, .needs = 0},

    {"fail-node: <$node|$node|[$node, $next]>", ON_MACHINE, 12, .needs = MCM, FAULT},
    {"fail-node: $node", ON_MACHINE, 3, FAULT, .undo = LATER ", recover-node: $node"},
    {"fail-node: [$node, $next]", ON_MACHINE, 1, FAULT, .undo = LATER ", recover-node: [$node, $next]"},
    {"reboot-node: $node", ON_MACHINE, 2, FAULT},
    {"set-condition: {node: $node, type: KernelDeadlock, status: 'True'}", ON_MACHINE, 3, .needs = MCM, FAULT},
    {"set-condition: {node: $node, type: KernelDeadlock, status: 'True'}", ON_MACHINE, 3, .needs = MCM, FAULT,
     .undo = LATER ", set-condition: {node: $node, type: KernelDeadlock, status: 'False'}"},
    {"lose-vm: $machine", ON_MACHINE, 4, .needs = MCM, FAULT},
    {"orphan-vm: {pool: $pool, name: stray-vm}", ON_POOL, 1, .needs = MCM, FAULT},
    {"cloud-fault: {call: <create|delete|status>, error: <Unavailable|ResourceExhausted|Internal|DeadlineExceeded>, " FOR "}", ON_NOTHING, 4, .needs = MCM, FAULT},
    {"join-fault: {for: <1m|5m>}", ON_NOTHING, 5, .needs = MCM, FAULT},
    {"in-place-fault: {for: <1m|5m>, result: <failed|none>}", ON_NOTHING, 1, .needs = MCM, FAULT},
    {"zone-outage: {zone: $zone, " FOR "}", ON_POOL, 2, .needs = NEEDS_ZONE, FAULT},

    {"pause: {controller: <machinedeployment|machineset|machine>, for: <2s|10s|1m>}", ON_NOTHING, 6, .needs = MCM, FAULT},
    {"pause: {controller: drain, for: <2s|10s|1m>}", ON_NOTHING, 3, .needs = MCO, FAULT},
    {"lag: {process: mcm, kind: <machine|machineset|machinedeployment|node>, " BY ", " FOR "}", ON_NOTHING, 8, .needs = MCM, FAULT},
    {"lag: {process: provider, kind: <machine|node|pod>, " BY ", " FOR "}", ON_NOTHING, 8, .needs = MCM, FAULT},
    {"lag: {process: mco, kind: node, " BY ", " FOR "}", ON_NOTHING, 6, .needs = MCO, FAULT},
    {"lag: {process: autoscaler, kind: <node|machine|machinedeployment|pod>, " BY ", " FOR "}", ON_NOTHING, 6, .needs = NEEDS_AUTOSCALER, FAULT},
    {"restart: {process: <mcm|provider>, down: <0s|30s|3m>}", ON_NOTHING, 4, .needs = MCM, FAULT},
    {"restart: {process: mco, down: <0s|30s|3m>}", ON_NOTHING, 3, .needs = MCO, FAULT},
    {"restart: {process: autoscaler, down: <0s|30s|3m>}", ON_NOTHING, 3, .needs = NEEDS_AUTOSCALER, FAULT},
    {"api-outage: {cluster: <target|control|both>, for: <2s|30s|3m>}", ON_NOTHING, 3, FAULT},
    {"api-fault: {verb: <update|get|create|delete|patch>, kind: <machine|node|machineset|machinedeployment|pod>, times: <1|3|10>}", ON_NOTHING, 3, FAULT},
    {"api-fault: {verb: <evict|update-status>, times: <1|3|10>}", ON_NOTHING, 1, FAULT},

    {"maxSurge: <2|1|50%>, maxUnavailable: <0|1>", SETS_POOL, 2, .needs = MCM},
    {"maxSurge: 0, maxUnavailable: <1|2>", SETS_POOL, 2, .needs = MCM},
    {"maxUnavailable: 2", SETS_POOL, 2, .needs = MCO},
    {"strategy: <InPlaceUpdate|Recreate>, maxSurge: 0, maxUnavailable: 1", SETS_POOL, 3, .needs = MCM},
    {"autoPreserveFailedMachineMax: <1|2>", SETS_POOL, 5, .needs = MCM},
    {"preserveTimeout: <5m|1m>", SETS_POOL, 3, .needs = MCM},
    {"healthTimeout: <2m|5m>", SETS_POOL, 4, .needs = MCM},
    {"creationTimeout: <5m|3m>", SETS_POOL, 2, .needs = MCM},
    {"drainTimeout: <5m|1m>", SETS_POOL, 2, .needs = MCM},
    {"pdb: {maxUnavailable: 1}", SETS_WORKLOAD, 4, .needs = 0},
    {"startupTime: <3m|15m>", SETS_WORKLOAD, 1, .needs = 0},
    {"workloads: [{name: app, replicas: 3<|, pdb: {maxUnavailable: 1}|, volume: true>}]", SETS_SCENARIO, 10, .needs = 0},
};
// clang-format on

size_t move_count(void) {
    return COUNT_OF(moves);
}

char *move_name(const Move *move) {
    return move_is_setting(move) ? g_strdup("settings")
                                 : g_strndup(move->text, strcspn(move->text, ":"));
}
