// Stories that violate a check, each with a near miss that differs in one thing.
#include "runner/messages.h"
#include "tests/lang/story.h"
#include "tests/test.h"

typedef struct {
    Reason reason;
    const char *story;     // the keys of a scenario, which violates the check for that reason
    const char *near_miss; // the keys of a case of it, which does not
    const char *message;   // a part of it
} Pair;

#define POOL(keys) "pools: [{name: worker, replicas: 3, " keys "}], "
#define WEB(keys) "workloads: [{name: web, replicas: 3, " keys "}], "
#define MCM(profile) "policy: {mcm: " profile "}, "
#define ADD(steps) "add-steps: [" steps "]"
#define BARE "world: {preset: bare}, " // for a story that is timed to the recordings
#define SKIP "skip-steps: [it]"

#define DOWN_UP                                                                                    \
    MCM("v0.61.2")                                                                                 \
    POOL("")                                                                                       \
    "steps: [{at: 59s, pause: {controller: machinedeployment, for: 5s}},"                          \
    "{at: 60s, scale-down: {nodes: [worker-2]}}, {id: it, at: 61s, scale-up: {pool: "              \
    "worker, by: 1}}]"
#define UNCORDON_IN_DRAIN(web)                                                                     \
    POOL("")                                                                                       \
    WEB(web)                                                                                       \
    "steps: [{at: 60s, delete-machine: worker-2}, {id: it, at: 75s, uncordon: worker-2},"          \
    "{at: 76s, scale-workload: {name: web, replicas: 9}}]"
#define NO_NODE(keys, steps)                                                                       \
    POOL("creationTimeout: 5m, " keys)                                                             \
    "steps: [{at: 10s, join-fault: {for: 1m}}, {at: 30s, scale: {pool: worker, replicas: "         \
    "4}}, " steps "]"
#define FAIL_2 "{at: 70s, fail-node: worker-2}, "
#define DEADLOCK_2                                                                                 \
    "{at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: 'True'}}, "
#define KEEP_2(value) "{id: it, at: 30s, annotate: {machine: worker-2, preserve: " value "}}, "
#define BREAK(keys) "{at: 1s, api-fault: {times: 100000, " keys "}}, "
#define DECEIVE(keys) BREAK("error: NotFound, " keys)
#define MCO_UPDATE(steps)                                                                          \
    POOL("manager: mco") WEB("") "steps: [{at: 10s, rollout: worker}, " steps "]"

#define TWO_POOLS(main, spare)                                                                     \
    "autoscaler: {flags: {expander: priority}}, pools: [{name: main, min: 0, max: 3, capacity: "   \
    "{cpu: 4}, " main "}, {name: spare, min: 0, capacity: {cpu: 4}, " spare "}], "
#define BIG(replicas) "workloads: [{name: web, replicas: " replicas ", requests: {cpu: 3}}], "
#define SCARCE(workloads)                                                                          \
    "autoscaler: {}, pools: [{name: main, replicas: 2, min: 0, max: 2, capacity: {cpu: 4}}, "      \
    "{name: scarce, replicas: 0, min: 0, max: 2, quota: 0, capacity: {cpu: 16}}], workloads: "     \
    "[{name: big, replicas: 0, requests: {cpu: 12}}" workloads "], "

// clang-format off
static const Pair pairs[] = {
    {REASON_STRANDED_MARKED, DOWN_UP, SKIP, "autoscaler closed worker-2 15m4s ago"},
    {REASON_STRANDED_MARKED, DOWN_UP, "checks: {no-stranded-cordon: off}", ""},
    {REASON_STRANDED_MARKED, DOWN_UP, ADD("{at: 15m, delete-machine: worker-2}"), ""},
    {REASON_STRANDED_UNMARKED, "policy: {mcm: v0.61.2, autoscaler: gen3}, " POOL("") "steps: [{at: 1m, scale-down: {nodes: [worker-2]}}]",
     "policy: {autoscaler: gen2}", "is not marked"},
    {REASON_STRANDED_TAINT, POOL("") "initial: [{taint: {node: worker-2, key: node.machine.sapcloud.io/preserved}, as: machine}]",
     "initial: [{taint: {node: worker-2, key: node.machine.sapcloud.io/preserved}}]", "for 15m"},
    {REASON_STRANDED_CORDON, POOL("") "initial: [{cordon: worker-2, as: machine}]", "steps: [{at: 14m, cordon: worker-2}]", "the machine controller cordoned worker-2"},

    {REASON_USER_CORDON_LIFTED, MCM("v0.62.0") POOL("") "steps: [{at: 1m, cordon: worker-2}]", ADD("{at: 9m, uncordon: worker-2}"), "the machine controller lifted"},
    {REASON_SHARED_CORDON_LIFTED, MCO_UPDATE("{id: it, at: 30s, cordon: worker-1}"), SKIP, "drain lifted"},

    {REASON_DISRUPTED_AFTER_UNCORDON, UNCORDON_IN_DRAIN(""), SKIP, "deleted the VM of worker-2"},
    {REASON_DISRUPTED_AFTER_UNCORDON, BARE UNCORDON_IN_DRAIN(""), ADD("{at: 80s, label: {machine: worker-2, force-deletion: 'True'}}"), "20s after a user's uncordon"},
    {REASON_DISRUPTED_AFTER_UNCORDON, UNCORDON_IN_DRAIN(""), POOL("drainTimeout: 30s"), ""},
    {REASON_DISRUPTED_AFTER_UNCORDON, MCO_UPDATE("{at: 43s, uncordon: worker-1}, {id: it, at: 44s, scale-workload: {name: web, replicas: 4}}"), SKIP, "daemon rebooted worker-1"},
    {REASON_DISRUPTED_CLOSED, POOL("") "workloads: [{name: web, replicas: 0}, {name: logs, daemonSet: true}], steps: [{id: it, at: 49s, lag: {process: provider, kind: pod, by: 30s, for: 2s}},"
     "{at: 50s, scale-workload: {name: web, replicas: 3}}, {at: 1m, delete-machine: worker-2}]", SKIP, "with web-2 on it (1 in all)"},
    // In the near miss, the drain runs out of time between two pods with volumes.
    {REASON_DISRUPTED_AFTER_UNCORDON, "pools: [{name: worker, replicas: 1, strategy: InPlaceUpdate, maxUnavailable: 1}], " WEB("")
     "steps: [{at: 1m, rollout: worker}, {id: it, at: 65s, uncordon: worker-1}]", SKIP ", " WEB("volume: true") "pools: [{name: worker, drainTimeout: 1m}]", "began the in-place update"},
    {REASON_DISRUPTED_OPEN, MCM("v0.62.1") "pools: [{name: worker, replicas: 1}], " WEB("") "steps: [{at: 1m, delete-machine: worker-1},"
     "{when: {request: update-status, kind: node}, api-fault: {actor: termination, verb: get, kind: node}}]", MCM("pr-1119"), "which was not cordoned"},

    {REASON_BUDGET_VM_DELETED, UNCORDON_IN_DRAIN("pdb: {maxUnavailable: 1}"), WEB("pdb: {maxUnavailable: 3}"), "ready where its budget wants 8"},
    // The Machine's copy of the conditions stands still once it is deleting.
    {REASON_BUDGET_POD_DELETED, "world: {massFailureProtection: false}, pools: [{name: worker, replicas: 1}], workloads: [{name: web, replicas: 1, pdb: {minAvailable: 1}}],"
     "steps: [{at: 10s, fail-node: worker-1}, {at: 4m, pause: {controller: machine, for: 3m}}, {at: 4m, delete-machine: worker-1}, {at: 5m, recover-node: worker-1}]",
     "pools: [{name: worker, drainTimeout: 2m}]", "deleted web-1 by force"},

    {REASON_PRESERVED_WITHOUT_NODE, NO_NODE("", "{at: 90s, annotate: {machine: worker-4, preserve: when-failed}}"), ADD("{at: 2m, annotate: {machine: worker-4, preserve: null}}"), "deleted worker-4"},
    {REASON_PRESERVED_WITHOUT_NODE, NO_NODE("autoPreserveFailedMachineMax: 1", ""), ADD("{at: 2m, annotate: {machine: worker-4, preserve: 'false'}}"), ""},
    {REASON_PRESERVED_WITHOUT_NODE, NO_NODE("autoPreserveFailedMachineMax: 1", ""), ADD("{at: 2m, configure: {pool: worker, autoPreserveFailedMachineMax: 0}}"), ""},
    {REASON_PRESERVED_UNEXPIRED, MCM("pr-1135") POOL("") "steps: [" KEEP_2("now") FAIL_2 BREAK("actor: machineset, verb: cache-get, kind: node") "]", SKIP, "before its preservation had expired"},
    {REASON_PRESERVED_BY_USER, POOL("") "steps: [" KEEP_2("when-failed") FAIL_2 BREAK("actor: machineset, verb: cache-get, kind: node") "]", ADD("{at: 1m, annotate: {node: worker-2, preserve: 'false'}}"), ""},
    {REASON_PRESERVED_AUTOMATICALLY, BARE POOL("autoPreserveFailedMachineMax: 1") "steps: [" FAIL_2 "{id: it, at: 714s, lag: {process: mcm, kind: machine, by: 50ms, for: 2s}}]", SKIP, ""},
    {REASON_PRESERVED_PLACE_FREE, POOL("autoPreserveFailedMachineMax: 1") "steps: [" FAIL_2 BREAK("actor: machineset, verb: update, kind: machine") "]", POOL("autoPreserveFailedMachineMax: 0"), ""},
    // The sweep takes a VM for an orphan if its Failed machine never got its provider ID.
    {REASON_PRESERVED_VM_SWEPT, MCM("pr-1135") POOL("creationTimeout: 5m, autoPreserveFailedMachineMax: 1") "steps: [{at: 30s, scale-up: {pool: worker, by: 1}},"
     "{at: 40s, api-fault: {actor: machine, verb: update, kind: machine}}, {at: 40s, cloud-fault: {call: status, error: Internal, for: 1h}}]",
     POOL("autoPreserveFailedMachineMax: 0"), "orphans deleted the VM of worker-4"},

    {REASON_PRESERVED_ANEW, POOL("autoPreserveFailedMachineMax: 2, preserveTimeout: 5m") "steps: [" FAIL_2 "{id: it, at: 1199s, pause: {controller: machineset, for: 5s}}]", SKIP, "preserved anew"},
    {REASON_PRESERVED_TOO_LONG, POOL("preserveTimeout: 5m") "steps: [" KEEP_2("when-failed") FAIL_2 "{at: 13m, api-fault: {actor: machine, kind: machine, times: 100000}}," BREAK("verb: delete, kind: machine") "]",
     POOL("preserveTimeout: 2h"), "20m after its expiry"},

    {REASON_UNDRAINED_ON_FAILURE, MCM("v0.62.1") POOL("") WEB("") "steps: [" KEEP_2("now") DEADLOCK_2 "]", ADD("{at: 20m, scale-workload: {name: web, replicas: 0}}"), "holds pods (1), 15m after"},
    {REASON_UNDRAINED_ON_PRESERVING, POOL("") WEB("") "steps: [" KEEP_2("when-failed") DEADLOCK_2 BREAK("actor: machine, verb: update, kind: node") "]", ADD("{at: 20m, cordon: worker-2}"), ""},

    {REASON_UNCHOSEN_FOR_PRESERVED, POOL("") "steps: [" KEEP_2("now") "{at: 59s, pause: {controller: machineset, for: 2s}}, {at: 1m, scale-down: {nodes: [worker-2]}}]", SKIP, "healthy worker-1; the autoscaler had named worker-2"},
    {REASON_UNCHOSEN_FOR_UNMARKED, "policy: {mcm: v0.61.2, autoscaler: gen3}, " POOL("") "steps: [{at: 1m, scale-down: {nodes: [worker-2]}}]", ADD("{at: 10s, fail-node: worker-1}"), ""},
    {REASON_UNCHOSEN_OLD_MARK, MCM("v0.61.2") POOL("") "steps: [{at: 10s, annotate: {machine: worker-1, priority: 1}}, {at: 1m, scale-down: {nodes: [worker-2]}}]",
     ADD("{at: 1m, scale: {pool: worker, replicas: 1}}"), ""},

    {REASON_WASTED_SURPLUS, POOL("") "steps: [{at: 59s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}, {at: 1m, scale-up: {pool: worker, by: 1}}]",
     "steps: [{at: 1m, scale-up: {pool: worker, by: 2}}, {at: 61s, scale: {pool: worker, replicas: 4}}]", "as one too many"},
    // The replacement is wanted, since replicas have risen again; its duplicate is not.
    {REASON_WASTED_SURPLUS, MCM("v0.61.0") POOL("") "steps: [{at: 59s, pause: {controller: machinedeployment, for: 5s}}, {at: 60s, scale-down: {nodes: [worker-2]}},"
     "{at: 61s, scale-up: {pool: worker, by: 1}}, {at: 63s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}]", MCM("v0.61.2"), "as one too many"},
    // The near miss's fall is on its way to the set when the machine is made.
    {REASON_WASTED_REPLACEMENT, POOL("") "steps: [{at: 59s, lag: {process: mcm, kind: machineset, by: 200ms, for: 2s}}, {at: 1m, scale-down: {nodes: [worker-2]}}]",
     "steps: [{at: 1m, scale-up: {pool: worker, by: 1}}, {at: 60045ms, scale: {pool: worker, replicas: 3}}]", "to replace a scaled-down machine"},

    {REASON_FAILED_TOGETHER, BARE POOL("") "steps: [" FAIL_2 "{at: 72s, fail-node: worker-3}, {id: it, at: 714s, lag: {process: provider, kind: machine, by: 20s, for: 2s}}]", SKIP, "Failed 14s after worker-2"},
    {REASON_FAILED_BEFORE_REPLACEMENT, BARE MCM("v0.61.2") POOL("") "steps: [" FAIL_2 "{at: 72s, fail-node: worker-3}]", MCM("v0.62.1"), ""},

    {REASON_ABOVE_SURGE, POOL("") "steps: [{at: 59s, pause: {controller: machineset, for: 2s}}, {at: 1m, rollout: worker}]", POOL("maxSurge: 100%"), "5 machines where 4 are allowed"},
    // The deployment shrinks the old set to be rid of its unhealthy machine, and the set goes by priority.
    {REASON_BELOW_AVAILABLE, POOL("healthTimeout: 2h") "steps: [" FAIL_2 "{id: it, at: 2m, annotate: {machine: worker-1, priority: 2}}, {at: 10m, rollout: worker}]",
     SKIP, "2 Running where 3 are needed"},

    {REASON_VM_LEAKED, POOL("") "steps: [{at: 1m, orphan-vm: {pool: worker, name: stray}}, {at: 1m, cloud-fault: {call: delete, error: NotFound, for: 1h}}]",
     ADD("{at: 1m, cloud-fault: {call: delete, error: Internal, for: 1h}}"), "the VM stray"},
    {REASON_NODE_LEAKED, BARE POOL("") "steps: [{at: 1m, delete-machine: worker-2}, " DECEIVE("verb: delete, kind: node") "]", "world: {cloudControllerManager: true}", "the Node worker-2"},

    {REASON_STUCK_WITHOUT_PHASE, MCM("v0.62.0") NO_NODE("", ""), MCM("v0.62.1"), "worker-4 has no phase"},
    {REASON_STUCK_SIZE, POOL("") "steps: [{at: 1m, scale: {pool: worker, replicas: 4}}, " DECEIVE("actor: machinedeployment, verb: get") "]",
     ADD("{at: 2m, scale: {pool: worker, replicas: 3}}"), "has 3 machines and wants 4"},
    {REASON_STUCK_ROLLOUT, POOL("") "steps: [{at: 1m, rollout: worker}, " DECEIVE("actor: machinedeployment, verb: get") "]", POOL("paused: true"), ""},
    // In the near miss, a preserved machine holds the rollout up.
    {REASON_STUCK_UNREADY, POOL("strategy: InPlaceUpdate, maxUnavailable: 1") "steps: [{at: 1s, in-place-fault: {for: 2m}}, {at: 1m, rollout: worker}]",
     MCM("pr-1135") POOL("strategy: RollingUpdate, maxUnavailable: 0, autoPreserveFailedMachineMax: 1") ADD("{at: 1s, join-fault: {for: 2m}}"), "is neither Running nor Failed"},
    {REASON_STUCK_NODE_UPDATE, "policy: {mco: no-recordon}, " MCO_UPDATE("{at: 19s, api-outage: {cluster: both, for: 5s}}"), "policy: {mco: recordon-after-drain}, steps: [{at: 10s, rollout: worker}]", "the update of worker-1"},
    {REASON_STUCK_NODE_UPDATE, POOL("manager: mco") WEB("pdb: {minAvailable: 3}") "steps: [{at: 59m, rollout: worker}]", WEB("pdb: {minAvailable: 2}"), ": the disruption budget of web allows no eviction"},
    {REASON_STUCK_NODE_UPDATE, MCO_UPDATE("{at: 1m, fail-node: worker-1}"), ADD("{at: 59m, recover-node: worker-1}"), ": the node worker-1 is not Ready"},
    {REASON_STUCK_CONFIG, MCO_UPDATE("{at: 1s, cordon: worker-3}"), POOL("manager: mco, paused: true"), ": the cordon on worker-3 counts against maxUnavailable"},
    {REASON_STUCK_IN_CIRCLES, POOL("quota: 3") "steps: [{at: 59m, rollout: worker}]", POOL("quota: 4"), ": the cloud has no quota or capacity for worker-"},
    // In the near miss the machines fail for as long as the fault lasts, which is well into overtime.
    {REASON_STUCK_IN_CIRCLES, "world: {nodeJoinTime: 7m}, " POOL("creationTimeout: 5m") "steps: [{at: 1m, scale-up: {pool: worker, by: 1}}]",
     "world: {nodeJoinTime: 1m}, " ADD("{at: 1s, join-fault: {for: 9h}}"), "did not join within its creation timeout"},
    // In the near miss the errors run out, after more than the limit.
    {REASON_STUCK_DELETING, POOL("") "steps: [{at: 59m, delete-machine: worker-2}, " BREAK("actor: termination, verb: update, kind: machine") "]",
     "steps: [{at: 59m, delete-machine: worker-2}, {at: 1s, api-fault: {times: 2000, actor: termination, verb: update, kind: machine}}]", ": the API server answers"},
    // A drain that a budget blocks has its timeout.
    {REASON_STUCK_POOL_DELETION, POOL("") "steps: [{at: 1m, delete-pool: worker}, " DECEIVE("actor: machinedeployment, verb: get") "]",
     WEB("pdb: {minAvailable: 3}") "steps: [{at: 59m, delete-pool: worker}]", "the deletion of worker"},

    {REASON_LANDED_OPEN, "world: {preset: bare}, pools: [{name: worker, replicas: 2, podsPerNode: 1}], " WEB("") "steps: [{at: 60s, scale-up: {pool: worker, by: 1}},"
     "{at: 84s, pause: {controller: machine, for: 30s}}, {at: 85s, scale: {pool: worker, replicas: 2}}]", "workloads: [{name: web, replicas: 2}, {name: logs, daemonSet: true}]", "web-3 landed on worker-3"},
    {REASON_LANDED_AFTER_UNCORDON, "world: {preset: bare}, pools: [{name: worker, replicas: 1}], workloads: [{name: web, replicas: 0}], steps: [{at: 1m, delete-machine: worker-1},"
     "{id: it, at: 90s, uncordon: worker-1}, {at: 91s, scale-workload: {name: web, replicas: 1}}]", SKIP, "while termination was deleting its VM"},

    // In the near miss, the autoscaler cannot have heard of the preservation yet.
    {REASON_PRESERVED_SCALED_DOWN, MCM("v0.62.1") POOL("") "steps: [" KEEP_2("now") "{at: 4m, scale-down: {nodes: [worker-2]}}]",
     "steps: [" KEEP_2("now") "{at: 2m, scale-down: {nodes: [worker-2]}}]", "deleted worker-2, which the autoscaler had named"},
    {REASON_PRESERVED_SCALED_DOWN, POOL("") "steps: [" KEEP_2("now") "{at: 4m, scale-down: {nodes: [worker-2]}}]",
     "steps: [" KEEP_2("now") "{at: 4m, scale: {pool: worker, replicas: 0}}]", ""},
    {REASON_PRESERVED_EXPIRY_WIPED, POOL("") "steps: [{at: 10s, cloud-fault: {call: create, error: Internal, for: 10m}}, {at: 30s, scale: {pool: worker, replicas: 4}},"
     "{at: 90s, annotate: {machine: worker-4, preserve: now}}]", "steps: [" KEEP_2("now") "{at: 9m, annotate: {machine: worker-2, preserve: null}}]", "wiped the expiry time of worker-4"},
    {REASON_PRESERVED_EXPIRY_WIPED, POOL("strategy: InPlaceUpdate, healthTimeout: 1s, maxUnavailable: 3") "steps: [" KEEP_2("when-failed") DEADLOCK_2 "{at: 2m, rollout: worker}]",
     "steps: [" KEEP_2("when-failed") DEADLOCK_2 "{at: 9m, set-condition: {node: worker-2, type: KernelDeadlock, status: 'False'}}]", "of worker-2"},

    {REASON_ZONES_BELOW_AVAILABLE, POOL("zones: [a, b, c], maxSurge: 1, maxUnavailable: 0") "steps: [{at: 1m, rollout: worker}]", POOL("maxSurge: 3"), "have 1 unavailable where their pool allows 0"},
    {REASON_ZONES_BELOW_AVAILABLE, POOL("zones: [a, b, c], maxSurge: 0, maxUnavailable: 2") "steps: [{at: 1m, rollout: worker}]", POOL("maxUnavailable: 3"), "have 3 unavailable where their pool allows 2"},
    {REASON_ZONES_ABOVE_SURGE, POOL("zones: [a, b, c], maxSurge: 50%, maxUnavailable: 0") "steps: [{at: 1m, rollout: worker}]", POOL("maxSurge: 100%"), "a surge of 3 where their pool allows 2"},

    {REASON_POD_STARVED, TWO_POOLS("replicas: 1, priority: 9, quota: 1", "replicas: 0, max: 3") BIG("2") "steps: [{at: 0s, rollout: main}]",
     "pools: [{name: spare, max: 0}]", "spare could have grown for them: the autoscaler counts on a node of main"},
    // In the near miss, both pools are tried in turn for ever.
    {REASON_POD_STARVED, TWO_POOLS("replicas: 1, priority: 9, quota: 1", "replicas: 0, max: 3") BIG("2") "steps: [{id: it, at: 0s, rollout: main}]",
     SKIP ", pools: [{name: spare, quota: 0}]", "pods of web (1) are pending"},

    {REASON_NODE_EMPTY, SCARCE("") "steps: [{at: 1m, scale-workload: {name: big, replicas: 1}}]", "pools: [{name: main, min: 2}]", "main keeps main-1, which has been empty for 1h46m"},
    {REASON_NODE_EMPTY, SCARCE("") "steps: [{at: 1m, scale-workload: {name: big, replicas: 1}}]",
     ADD("{at: 1s, annotate: {node: 'main-*', scale-down-disabled: 'true'}}"), "scale-ups of scarce keep putting off"},
    {REASON_NODE_UNDERUSED, SCARCE(", {name: web, replicas: 2, requests: {cpu: 1}, pool: main}") "steps: [{at: 1m, scale-workload: {name: big, replicas: 1}}]",
     "workloads: [{name: web, pdb: {minAvailable: 2}}]", "another node has had room"},
    // MCM replaces each machine before the autoscaler would give it up.
    {REASON_SCALE_UP_KEPT, TWO_POOLS("replicas: 1, creationTimeout: 5m", "replicas: 0, max: 0") BIG("1") "steps: [{at: 1s, join-fault: {for: 3h}},"
     "{at: 1m, scale-workload: {name: web, replicas: 2}}, {at: 3m, scale-workload: {name: web, replicas: 1}}]", "pools: [{name: main, creationTimeout: 1h}]", "autoscaler has not taken back a scale-up of main"},

    {REASON_LEFT_ROLLOUT_TAINT, "policy: {switches: {untaint-after-rollback: off}}, " POOL("") "steps: [{at: 1m, rollout: worker}, {at: 70s, rollback: {pool: worker}}]",
     "policy: {switches: {untaint-after-rollback: on}}", "that machinedeployment gave it"},
    {REASON_LEFT_PRIORITY, POOL("") "initial: [{annotate: {machine: worker-2, priority: 1}, as: autoscaler}]", "initial: [{annotate: {machine: worker-2, priority: 1}}]", "worker-2 still has the priority 1"},
    {REASON_LEFT_SCALE_DOWN_DISABLED, POOL("") "steps: [{at: 1m, rollout: worker}, {at: 70s, rollback: {pool: worker}},"
     "{id: it, at: 70s, api-fault: {times: 100000, error: NotFound, actor: machinedeployment, verb: get, kind: node}}]", SKIP, "still has the scale-down-disabled"},
    {REASON_LEFT_FINALIZER, POOL("") "steps: [{at: 1m, delete-node: worker-2}, {id: it, at: 1s, api-fault: {times: 100000, verb: delete, kind: machine}}]", SKIP, "the deleted Node worker-2"},

    {REASON_WRITES_UNDONE, BARE MCM("pr-1119") POOL("healthTimeout: 1m, autoPreserveFailedMachineMax: 1") "steps: [{at: 30s, annotate: {node: worker-2, preserve: when-failed}}, "
     "{at: 58m, set-condition: {node: worker-2, type: KernelDeadlock, status: 'True'}}]", ADD("{at: 3590s, annotate: {node: worker-2, preserve: null}}"), "undo each other's write to 'preserve' of worker-2"},
};
// clang-format on

// What the case's run says of the reason's check, as "REASON: MESSAGE": its first violation for
// that reason, or else its last for any, or "".
static char *verdict_of(Runner *runner, const Case *c, Reason reason) {
    const Trial *trial = runner_try(runner, &(RunPlan){.c = c});
    CHECK_INT(trial->status, SIM_OK);
    const Violation *found = NULL;
    for (size_t i = 0; i < trial->violation_count && (found == NULL || found->reason != reason);
         i++)
        if (trial->violations[i].check == reason_info[reason].check)
            found = &trial->violations[i];
    if (found == NULL)
        return g_strdup("");
    g_autofree char *message = violation_text(found, c);
    return g_strdup_printf("%s: %s", violation_reason(found), message);
}

TEST(each_story_violates_its_check_and_its_near_miss_does_not) {
    g_autoptr(Runner) runner = runner_new();
    for (const Pair *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++) {
        const ReasonInfo *reason = &reason_info[pair->reason];
        g_autofree char *text = g_strdup_printf(
            "{duration: %s, cases: [{name: hit}, {name: miss, %s}], %s}",
            reason->check == CHECK_NO_UNNEEDED_NODE ? "2h" : "1h", pair->near_miss, pair->story);
        g_autoptr(GError) error = NULL;
        g_autoptr(Scenario) scenario = scenario_parse(text, reason->name, NULL, &error);
        CHECK_TEXT(error != NULL ? error->message : "", "");
        if (scenario == NULL)
            continue;
        g_autofree char *hit = verdict_of(runner, &scenario->cases[0], pair->reason);
        g_autofree char *miss = verdict_of(runner, &scenario->cases[1], pair->reason);
        g_autofree char *prefix = g_strconcat(reason->name, ": ", NULL);
        CHECK_CONTAINS(hit, prefix);
        CHECK_CONTAINS(hit, pair->message);
        CHECK_TEXT(miss, "");
    }
}

TEST(each_check_has_a_pair) {
    uint32_t covered = 0;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        covered |= 1U << reason_info[pairs[i].reason].check;
    CHECK_INT(covered, (1U << CHECK_COUNT) - 1);
}

TEST(a_violation_names_its_object_time_actor_and_function) {
    g_autoptr(RunRecord) run = story_run("{duration: 5m, " UNCORDON_IN_DRAIN("") "}");
    const RecordedViolation *violation = story_violation(run, "drained-before-disruption");
    CU_ASSERT_PTR_NOT_NULL(violation);
    if (violation == NULL)
        return;
    CHECK_TEXT(violation->object, "worker-2");
    CHECK_TEXT(violation->actor, "termination");
    CHECK_TEXT(violation->function, "deleteVM");
    CHECK_INT(violation->time, story_when(run, "vm", "worker-2", "exists", "false") - 30 * SECOND);
}

TEST(a_user_who_takes_a_mark_off_has_asked_for_another_victim) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 5m, " POOL("") "steps: [{at: 59s, pause: {controller: machineset, for: 5s}}, "
                                   "{at: 1m, scale-down: {nodes: [worker-3]}}, {at: 62s, annotate: "
                                   "{machine: worker-3, priority: 5}}]}");
    CU_ASSERT(story_when(run, "machine", "worker-1", "deleting", "true") > 0);
    CU_ASSERT_PTR_NULL(story_violation(run, "scale-down-removes-chosen"));
}

TEST(a_pool_is_not_stuck_while_the_watchdog_has_stopped_mcm) {
    g_autoptr(RunRecord) run = story_run("{duration: 30m, " POOL(
        "") "steps: [{at: 140s, scale-up: {pool: worker, by: 2}}, "
            "{at: 4m, fail-node: [worker-4, worker-5]}, {at: 20m, fail-node: worker-2}]}");
    CU_ASSERT(story_when(run, "machine", "worker-5", "phase", "Running") < 0);
    CU_ASSERT_PTR_NULL(story_violation(run, "converges"));
}

TEST(an_old_set_that_replaces_a_lost_machine_long_after_a_scale_down_wastes_nothing) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 30m, world: {nodeJoinTime: 5m}, policy: {mcm: hardened}, " POOL(
            "") "steps: [{at: 1m, scale-down: {nodes: [worker-1]}}, {at: 1m, rollout: worker}, "
                "{at: 5m, delete-machine: worker-2}]}");
    CU_ASSERT(story_when(run, "machine", "worker-5", "deleting", "true") > 0);
    CU_ASSERT_PTR_NULL(story_violation(run, "no-wasted-machine"));
}

TEST(a_clock_stands_still_while_a_responsible_controller_does) {
    static const struct {
        const char *keys;
        Duration lost;
    } stalls[] = {
        {"", 0},
        {"checks: {no-stranded-cordon: 2h}", 105 * MINUTE},
        {ADD("{at: 9m, pause: {controller: machineset, for: 1h}}"), HOUR},
        {ADD("{at: 9m, restart: {process: mcm, down: 1h}}"), HOUR},
        {ADD("{at: 9m, api-outage: {cluster: control, for: 1h}}"), HOUR},
        {ADD("{at: 5m, pause: {controller: machineset, for: 2m}}, {at: 9m, pause: {controller: "
             "machine, for: 25m}}"),
         27 * MINUTE},
        {ADD("{at: 9m, lag: {process: mcm, kind: node, by: 1m, for: 1s}}"), 4 * MINUTE},
    };
    for (size_t i = 0; i < COUNT_OF(stalls); i++) {
        g_autofree char *text =
            g_strdup_printf("{duration: 10m, world: {preset: bare}, %s, cases: [{name: a, %s}]}",
                            DOWN_UP, stalls[i].keys);
        g_autoptr(RunRecord) run = story_run(text);
        const RecordedViolation *violation = story_violation(run, "no-stranded-cordon");
        CHECK_INT(violation != NULL ? violation->time / SECOND : -1,
                  (16 * MINUTE + 4 * SECOND + stalls[i].lost) / SECOND);
    }
}

TEST(an_outage_stops_a_clock_once_however_many_controllers_it_holds) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 30m, world: {preset: bare}, " DOWN_UP
        ", cases: [{name: a, " ADD("{at: 5m, api-outage: {cluster: both, for: 5m}}") "}]}");
    const RecordedViolation *violation = story_violation(run, "no-stranded-cordon");
    CU_ASSERT_PTR_NOT_NULL(violation);
    if (violation == NULL)
        return;
    CHECK_INT(violation->time, 21 * MINUTE + 4 * SECOND);
}

TEST(a_pool_settles_when_its_last_machine_runs) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 5m, " POOL("") "steps: [{at: 1m, scale-up: {pool: worker, by: 1}}]}");
    CHECK_INT(run_record_measure(run, "time-to-converge", "") * SECOND + 0.5,
              story_when(run, "machine", "worker-4", "phase", "Running") - MINUTE);
}
