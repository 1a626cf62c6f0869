// Every switch must matter: flipping it alone changes what some scenario violates.
#include "runner/run.h"
#include "tests/test.h"

// An empty node of one pool, and a pending pod that only another pool can take.
#define GROWING_ELSEWHERE(expectation)                                                             \
    "{duration: 5m, policy: {autoscaler: gen3}, autoscaler: {flags: {scale-down-unneeded-time: "   \
    "1m}},"                                                                                        \
    " pools: [{name: small, replicas: 1, min: 0, max: 1, capacity: {cpu: 1}},"                     \
    "         {name: large, replicas: 0, min: 0, max: 1, capacity: {cpu: 4}}],"                    \
    " workloads: [{name: web, replicas: 1, requests: {cpu: 2}}], expect: [" expectation "]}"

// A file of the library, or a scenario's text in braces.
// clang-format off
static const char *const witnesses[SWITCH_COUNT] = {
    [SWITCH_SPARE_DELETING] = "autoscaler/deleting-machine-chosen",
    [SWITCH_SPARE_FAILED] = "autoscaler/equal-timeouts",
    [SWITCH_RESET_PRIORITIES] = "autoscaler/leftover-priority",
    [SWITCH_RESET_BY_COUNT] = "autoscaler/leftover-priority",
    [SWITCH_LIST_DELETIONS] = "autoscaler/replicas-lowered-twice",
    [SWITCH_CORDON_LISTED] = "autoscaler/restart-cleans-taints",
    [SWITCH_IGNORE_EVICTED_PODS] = "autoscaler/drain-counts-pod-twice",
    [SWITCH_STAMP_DELETIONS] = "autoscaler/stamps-for-old-mcm",
    [SWITCH_SPARE_PRESERVED] = "autoscaler/preserved-without-node",
    [SWITCH_SPARING_ALL_SUCCEEDS] = "autoscaler/deleting-node-reopened",
    [SWITCH_FINISH_EVERY_PASS] = GROWING_ELSEWHERE("{eventually: {node: small-1, taints: has DeletionCandidateOfClusterAutoscaler}, within: 15s}"),
    [SWITCH_SOFT_TAINT_IN_COOLDOWN] = GROWING_ELSEWHERE("{eventually: {node: small-1, taints: has DeletionCandidateOfClusterAutoscaler}}"),
    [SWITCH_UPCOMING_NEEDS_REQUEST] = "autoscaler/nodes-never-arrive",
    [SWITCH_DELETE_UNREGISTERED_IN_ROLLOUT] = "autoscaler/stuck-rollout",

    [SWITCH_ONE_REPLACEMENT] = "replacement/outage-replaces-everything",
    [SWITCH_DELETION_ANNOTATION] = "scaling/deletion-list-ignored",
    [SWITCH_TERMINATION_QUEUE] = "drain/drains-starve-creation",
    [SWITCH_UNTAINT_AFTER_ROLLBACK] = "rollout/rollback-leaves-taint",
    [SWITCH_COUNT_ALL_MACHINES] = "scaling/scale-down-creates-machine",
    [SWITCH_FINALIZER_NEEDS_MACHINE] = "replacement/finalizer-without-machine",
    [SWITCH_DELETE_MARKED] = "scaling/rapid-scale-down-up",
    [SWITCH_KEEP_FIRST_MARK_TIME] = "scaling/machine-listed-twice",
    [SWITCH_SORT_BY_MARK_TIME] = "scaling/earliest-mark-goes-first",
    [SWITCH_DELETE_IN_ONE_BATCH] = "scaling/each-machine-deleted-once",
    [SWITCH_SCALE_COPIES_SCALER_TIME] = "rollout/scale-down-in-old-set",
    [SWITCH_SKIP_TERMINATING] = "replacement/replacement-waits",
    [SWITCH_PRESERVATION] = "preservation/kept-for-diagnosis",
    [SWITCH_COUNT_PRESERVED_FAILED] = "preservation/auto-preserved-goes-first",
    [SWITCH_DELETE_NODE_IN_ONE_STEP] = "replacement/node-deleted-in-one-step",
    [SWITCH_KEEP_LIST_OFF_SETS] = "scaling/deletion-list-copied-to-set",
    [SWITCH_EXHAUSTED_RETRY_FLAG] = "replacement/quota-retry",
    [SWITCH_PRESERVATION_BOUND_ONLY] = "preservation/every-node-uncordoned",
    [SWITCH_PRESERVE_BY_TAINT] = "preservation/user-cordon-across-preservation",
    [SWITCH_DRAIN_PRESERVED_ON_FAILURE] = "preservation/preserved-then-fails",
    [SWITCH_CORDON_MUST_SUCCEED] = "drain/cordon-request-fails",
    [SWITCH_BUDGET_DISRUPTED_PODS] = "drain/budget-called-misconfigured",
    [SWITCH_EFFECTIVE_CREATION_TIMEOUT] = "replacement/slow-nodes-get-longer",
    [SWITCH_PRESERVE_WITHOUT_NODE] = "preservation/no-node-when-failed",
    [SWITCH_ON_NODE_ERROR] = "preservation/node-lister-error",

    [SWITCH_AUTO_PRESERVE_HEEDS_NODE] = "races/auto-preserve-write-loop",
    [SWITCH_LATE_ROUND_FAILS] = "races/drain-leaves-last-pod",
    [SWITCH_SHRINK_IN_MANUAL_UPDATE] = "races/scale-down-in-manual-update",
    [SWITCH_UPDATE_SPARES_PRESERVED] = "races/preserved-updated-in-place",
    [SWITCH_CONFIRM_MACHINES] = "races/create-twice",
    [SWITCH_SKIP_DELETING] = "races/deleting-still-counts",
    [SWITCH_SCALER_TIME_WITH_REPLICAS] = "races/replace-scaled-down",
    [SWITCH_MARKED_BEFORE_PRESERVED] = "races/scale-down-preserved",
    [SWITCH_SURGE_FROM_SPEC] = "races/rollout-surge-from-status",
    [SWITCH_LIST_PODS_LIVE] = "races/drain-misses-pod",
    [SWITCH_CONFIRM_POD_GONE] = "races/pod-read-fails",
    [SWITCH_DRAIN_BY_TAINT] = "drain/deletion-uncordon-mid-drain",
    [SWITCH_DELETE_NODE_LIVE] = "races/node-leaked",
    [SWITCH_REMEMBER_EXPIRY] = "races/auto-preserve-again",
    [SWITCH_MARK_FAILED_LIVE] = "races/two-failed-at-once",
    [SWITCH_RETRY_AUTO_PRESERVATION] = "findings/auto-preserve-write-fails",
    [SWITCH_DRAIN_LATE_NODE] = "findings/node-joins-after-drain",
    [SWITCH_SWEEP_SPARES_DELETING] = "findings/sweep-takes-terminating-vm",
    [SWITCH_RECHECK_VICTIMS] = "findings/scale-down-retried",
    [SWITCH_CLEAN_FAILED_TAINT] = "findings/taint-unanswered",
        [SWITCH_CONFIRM_VOLUME_MOVE] = "findings/eviction-unanswered",
    [SWITCH_CONFIRM_PRESERVE_LIVE] = "preservation/only-last-applied-left",
    [SWITCH_DRAIN_AGAIN_AFTER_RECOVERY] = "races/preserved-fails-twice",
    [SWITCH_RETRY_PRESERVED_DRAIN] = "findings/preserved-drain-fails-twice",
    [SWITCH_RETRY_UNTAINT] = "findings/untaint-skips-node",
    [SWITCH_TRANSFER_ONCE] = "races/transferred-twice",
    [SWITCH_RESIZE_IN_PLACE] = "in-place/scaled-in-mid-update",
    [SWITCH_REPLACE_FAILED_UPDATES] = "in-place/failure",

    [SWITCH_SKIP_CORDONED_NODES] = "mco/update-lifts-user-cordon",
    [SWITCH_RECORDON_ON_RETRY] = "mco/uncordon-blocked-drain",
    [SWITCH_CORDON_ON_COPY] = "mco/cordon-request-fails",
    [SWITCH_EVICTION_RETRY_DELAY] = "mco/refused-evictions-unpaced",
    [SWITCH_KUBECTL_RETRY_DELAY] = "mco/refused-evictions-unpaced",
    [SWITCH_SYNC_ON_CORDON_CHANGE] = "mco/uncordon-blocked-drain",
    [SWITCH_RECHECK_CORDON] = "mco/uncordon-mid-drain",
    [SWITCH_CONFIRM_DRAIN_LIVE] = "mco/uncordon-seen-late",
    [SWITCH_DAEMON_CONFIRMS_DRAIN] = "mco/uncordon-after-completion",
    [SWITCH_TAINT_WHILE_DRAINED] = "mco/uncordon-during-reboot",
    [SWITCH_KEEP_USER_CORDON] = "mco/cordon-after-choice",
};
// clang-format on

static Scenario *load(const char *witness) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_strdup_printf("%s/scenarios/%s.yaml", SOURCE_DIR, witness);
    Scenario *scenario = witness[0] == '{' ? scenario_parse(witness, "witness.yaml", NULL, &error)
                                           : scenario_load(path, NULL, &error);
    CHECK_TEXT(error != NULL ? error->message : "", "");
    return scenario;
}

// A bit for each check and expectation.
static uint64_t violated(Runner *runner, const Case *c, const Policy *policy) {
    Case changed = *c;
    changed.policy = *policy;
    const Trial *trial = runner_try(runner, &(RunPlan){.c = &changed});
    uint64_t set = 0;
    for (size_t i = 0; i < trial->violation_count; i++)
        set |= (uint64_t)1 << (trial->violations[i].check + trial->violations[i].expectation);
    return set;
}

static bool flipping_matters(Runner *runner, const Scenario *scenario, Switch which) {
    for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++) {
        const Case *c = &scenario->cases[i];
        Policy flipped = c->policy;
        flipped.switches[which] = !flipped.switches[which];
        if (violated(runner, c, &c->policy) != violated(runner, c, &flipped))
            return true;
    }
    return false;
}

TEST(each_switch_changes_a_verdict) {
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GString) without_witness = g_string_new(NULL);
    for (Switch which = 0; which < SWITCH_COUNT; which++) {
        g_autoptr(Scenario) scenario = witnesses[which] != NULL ? load(witnesses[which]) : NULL;
        if (!flipping_matters(runner, scenario, which))
            g_string_append_printf(without_witness, "%s ", switch_info[which].name);
    }
    CHECK_TEXT(without_witness->str, "");
}
