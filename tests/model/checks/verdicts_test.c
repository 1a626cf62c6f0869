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

// clang-format off
static const Pair pairs[] = {
    {REASON_STRANDED_MARKED, DOWN_UP, SKIP, "autoscaler closed worker-2 15m4s ago"},
    {REASON_STRANDED_MARKED, DOWN_UP, "checks: {no-stranded-cordon: 2h}", ""},
    {REASON_STRANDED_MARKED, DOWN_UP, "checks: {no-stranded-cordon: off}", ""},
    {REASON_STRANDED_MARKED, DOWN_UP, ADD("{at: 15m, pause: {controller: machineset, for: 1h}}"), ""},
    {REASON_STRANDED_MARKED, DOWN_UP, ADD("{at: 15m, restart: {process: mcm, down: 1h}}"), ""},
    {REASON_STRANDED_MARKED, DOWN_UP, ADD("{at: 15m, api-outage: {cluster: control, for: 1h}}"), ""},
    {REASON_STRANDED_MARKED, DOWN_UP, ADD("{at: 15m, pause: {controller: machineset, for: 25m}}, {at: 40m, pause: {controller: machine, for: 25m}}"), ""},
    {REASON_STRANDED_MARKED, DOWN_UP, ADD("{at: 15m, delete-machine: worker-2}"), ""},
    {REASON_STRANDED_UNMARKED, "policy: {mcm: v0.61.2, autoscaler: gen3}, " POOL("") "steps: [{at: 1m, scale-down: {nodes: [worker-2]}}]",
     "policy: {autoscaler: gen2}", "is not marked"},
    {REASON_STRANDED_TAINT, POOL("") "initial: [{taint: {node: worker-2, key: node.machine.sapcloud.io/preserved}, as: machine}]",
     "initial: [{taint: {node: worker-2, key: node.machine.sapcloud.io/preserved}}]", "for 15m"},
    {REASON_STRANDED_CORDON, POOL("") "initial: [{cordon: worker-2, as: machine}]", "steps: [{at: 14m, cordon: worker-2}]", "machine cordoned worker-2"},

    {REASON_USER_CORDON_LIFTED, MCM("v0.62.0") POOL("") "steps: [{at: 1m, cordon: worker-2}]", ADD("{at: 9m, uncordon: worker-2}"), "machine lifted"},
    {REASON_SHARED_CORDON_LIFTED, MCO_UPDATE("{id: it, at: 30s, cordon: worker-1}"), SKIP, "drain lifted"},

    {REASON_DISRUPTED_AFTER_UNCORDON, UNCORDON_IN_DRAIN(""), SKIP, "deleted the VM of worker-2"},
    {REASON_DISRUPTED_AFTER_UNCORDON, UNCORDON_IN_DRAIN(""), ADD("{at: 80s, label: {machine: worker-2, force-deletion: 'True'}}"), "20s after a user's uncordon"},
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
    {REASON_PRESERVED_AUTOMATICALLY, POOL("autoPreserveFailedMachineMax: 1") "steps: [" FAIL_2 "{id: it, at: 714s, lag: {process: mcm, kind: machine, by: 50ms, for: 2s}}]", SKIP, ""},
    {REASON_PRESERVED_PLACE_FREE, POOL("autoPreserveFailedMachineMax: 1") "steps: [" FAIL_2 BREAK("actor: machineset, verb: update, kind: machine") "]", POOL("autoPreserveFailedMachineMax: 0"), ""},
    // The sweep takes a VM for an orphan if its Failed machine never got its provider ID.
    {REASON_PRESERVED_VM_SWEPT, MCM("pr-1135") POOL("creationTimeout: 5m, autoPreserveFailedMachineMax: 1") "steps: [{at: 30s, scale-up: {pool: worker, by: 1}},"
     "{at: 40s, api-fault: {actor: machine, verb: update, kind: machine}}, {at: 40s, cloud-fault: {call: status, error: Internal, for: 1h}}]",
     POOL("autoPreserveFailedMachineMax: 0"), "orphans deleted the VM of worker-4"},

    {REASON_PRESERVED_ANEW, POOL("autoPreserveFailedMachineMax: 2, preserveTimeout: 5m") "steps: [" FAIL_2 "{id: it, at: 1199s, pause: {controller: machineset, for: 5s}}]", SKIP, "preserved anew"},
    {REASON_PRESERVED_TOO_LONG, POOL("preserveTimeout: 5m") "steps: [" KEEP_2("when-failed") FAIL_2 "{at: 13m, api-fault: {actor: machine, kind: machine, times: 100000}}," BREAK("verb: delete, kind: machine") "]",
     ADD("{at: 14m, pause: {controller: machine, for: 1h}}"), "20m after its expiry"},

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

    {REASON_FAILED_TOGETHER, POOL("") "steps: [" FAIL_2 "{at: 72s, fail-node: worker-3}, {id: it, at: 714s, lag: {process: provider, kind: machine, by: 20s, for: 2s}}]", SKIP, "Failed 14s after worker-2"},
    {REASON_FAILED_BEFORE_REPLACEMENT, MCM("v0.61.2") POOL("") "steps: [" FAIL_2 "{at: 72s, fail-node: worker-3}]", MCM("v0.62.1"), ""},

    {REASON_ABOVE_SURGE, POOL("") "steps: [{at: 59s, pause: {controller: machineset, for: 2s}}, {at: 1m, rollout: worker}]", POOL("maxSurge: 100%"), "5 machines where 4 are allowed"},
    // The deployment shrinks the old set to be rid of its unhealthy machine, and the set goes by priority.
    {REASON_BELOW_AVAILABLE, POOL("healthTimeout: 2h") "steps: [" FAIL_2 "{id: it, at: 2m, annotate: {machine: worker-1, priority: 2}}, {at: 10m, rollout: worker}]",
     SKIP, "2 Running where 3 are needed"},

    {REASON_VM_LEAKED, POOL("") "steps: [{at: 1m, orphan-vm: {pool: worker, name: stray}}, {at: 1m, cloud-fault: {call: delete, error: NotFound, for: 1h}}]",
     ADD("{at: 1m, cloud-fault: {call: delete, error: Internal, for: 1h}}"), "the VM stray"},
    {REASON_NODE_LEAKED, "world: {preset: bare}, " POOL("") "steps: [{at: 1m, delete-machine: worker-2}, " DECEIVE("verb: delete, kind: node") "]", "world: {cloudControllerManager: true}", "the Node worker-2"},

    {REASON_STUCK_WITHOUT_PHASE, MCM("v0.62.0") NO_NODE("", ""), POOL("creationTimeout: 56m"), "worker-4 has no phase"},
    {REASON_STUCK_WITHOUT_PHASE, MCM("v0.62.0") NO_NODE("", ""), ADD("{at: 50m, cordon: worker-1}"), ""},
    {REASON_STUCK_SIZE, POOL("") "steps: [{at: 1m, scale: {pool: worker, replicas: 4}}, " DECEIVE("actor: machinedeployment, verb: get") "]",
     ADD("{at: 2m, scale: {pool: worker, replicas: 3}}"), "has 3 machines and wants 4"},
    {REASON_STUCK_ROLLOUT, POOL("") "steps: [{at: 1m, rollout: worker}, " DECEIVE("actor: machinedeployment, verb: get") "]", POOL("paused: true"), ""},
    // In the near miss, a preserved machine holds the rollout up.
    {REASON_STUCK_UNREADY, POOL("strategy: InPlaceUpdate, maxUnavailable: 1") "steps: [{at: 1s, in-place-fault: {for: 2m}}, {at: 1m, rollout: worker}]",
     MCM("pr-1135") POOL("strategy: RollingUpdate, maxUnavailable: 0, autoPreserveFailedMachineMax: 1") ADD("{at: 1s, join-fault: {for: 2m}}"), "is neither Running nor Failed"},
    {REASON_STUCK_NODE_UPDATE, "policy: {mco: no-recordon}, " MCO_UPDATE("{at: 19s, api-outage: {cluster: both, for: 5s}}"), ADD("{at: 1m, fail-node: worker-1}"), "the update of worker-1"},
};
// clang-format on

static const Breach *find_breach(const Trial *trial, Check check) {
    for (size_t i = 0; i < trial->breach_count; i++)
        if (trial->breaches[i].violation != NULL && trial->breaches[i].violation->check == check)
            return &trial->breaches[i];
    return NULL;
}

// What the case's run says of the pair's check: "REASON: MESSAGE", or "".
static char *verdict_of(Runner *runner, const Case *c, Check check) {
    const Breach *breach = find_breach(runner_try(runner, &(RunPlan){.c = c}), check);
    if (breach == NULL)
        return g_strdup("");
    g_autofree char *message = violation_text(breach->violation, c);
    return g_strdup_printf("%s: %s", breach->reason, message);
}

TEST(each_story_violates_its_check_and_its_near_miss_does_not) {
    g_autoptr(Runner) runner = runner_new();
    for (const Pair *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++) {
        const ReasonInfo *reason = &reason_info[pair->reason];
        g_autofree char *text =
            g_strdup_printf("{duration: 1h, cases: [{name: hit}, {name: miss, %s}], %s}",
                            pair->near_miss, pair->story);
        g_autoptr(GError) error = NULL;
        g_autoptr(Scenario) scenario = scenario_parse(text, reason->name, NULL, &error);
        CHECK_TEXT(error != NULL ? error->message : "", "");
        if (scenario == NULL)
            continue;
        g_autofree char *hit = verdict_of(runner, &scenario->cases[0], reason->check);
        g_autofree char *miss = verdict_of(runner, &scenario->cases[1], reason->check);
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

TEST(a_run_that_ends_too_early_is_inconclusive_and_passes) {
    g_autoptr(RunRecord) run = story_run("{duration: 10m, " DOWN_UP "}");
    const RecordedRemark *remark = story_remark(run, REMARK_INCONCLUSIVE);
    CU_ASSERT_PTR_NOT_NULL(remark);
    if (remark == NULL)
        return;
    CHECK_TEXT(remark->subject, "no-stranded-cordon");
    CHECK_CONTAINS(remark->message, "at least 6m4s too early to judge node worker-2");
    CU_ASSERT(run->passed);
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
    CHECK_INT(run->outcomes.time_to_converge,
              story_when(run, "machine", "worker-4", "phase", "Running") - MINUTE);
}
