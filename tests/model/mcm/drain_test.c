// pkg/util/provider/drain/drain_test.go, where the server supports evictions and volumes are
// exclusive. The model has neither other servers nor shared volumes.
#include "model/mcm/provider/drain.h"
#include "tests/model/mcm/stand.h"

// Upstream's times: pods take 5 s to end, and volumes an eighth of that to detach.
#define SETTINGS                                                                                   \
    "world: {volumeDetachTime: 625ms, volumeAttachTime: 0s}, flags: {machine-pv-detach-timeout: "  \
    "30s, machine-pv-reattach-timeout: %s}"
#define PODS "{name: %s, replicas: %d, shutdownTime: 5s, terminationGracePeriod: %s, volume: %s}"

typedef struct {
    int plain, with_volume;
    const char *grace, *reattach_timeout;
    bool force, evictions_refused;
} Situation;

static Retry drain_node(Process *process, const Machine *machine) {
    Drain drain = plan_drain(process, machine, NO_STAMP, machine->labels.force_deletion);
    return carry_on_unless(run_drain(&drain, CLOSE_BY_CORDON));
}

// All pods are on the first node, and the second can take them.
static Stand *drained(Situation situation) {
    const char *grace = situation.grace != NULL ? situation.grace : "5s";
    g_autofree char *rest = g_strdup_printf(
        SETTINGS ", workloads: [" PODS ", " PODS ", {name: daemon, daemonSet: true}]",
        situation.reattach_timeout != NULL ? situation.reattach_timeout : "1ms", "plain",
        situation.plain, grace, "false", "stateful", situation.with_volume, grace, "true");
    Stand *stand = stand_new("replicas: 1, drainTimeout: 2m, maxEvictRetries: 3", rest);
    Node second = *stand_node(stand, 1);
    second.meta.name = NUMBER(2);
    second.status.volumes_attached = 0;
    api_put(stand->api, ACTOR_WORLD, &second.meta);
    STAND_EDIT(stand, Machine, FIRST, it.labels.force_deletion = situation.force);
    if (situation.evictions_refused)
        stand_fail(stand, VERB_EVICT, KIND_POD, API_TOO_MANY_REQUESTS);
    CHECK_INT(stand_tend(stand, drain_node), CARRY_ON);
    // Upstream drains with IgnoreDaemonsets throughout.
    const NodeLoad *load = store_node_load(&stand->api->truth, FIRST);
    CU_ASSERT(load->count == 1 && is_daemon_set_pod(stand->api->spec, load->pods[0]));
    return stand;
}

static void check_drain(Situation situation, int evictions, Duration least, Duration most) {
    g_autoptr(Stand) stand = drained(situation);
    CHECK_INT(stand->served[VERB_EVICT][KIND_POD], evictions);
    CHECK_INT(CLAMP(stand->took, least, most), stand->took);
}

// drain, 2
TEST(plain_pods_are_evicted_together) {
    check_drain((Situation){.plain = 10}, 10, 5 * SECOND, 11 * SECOND);
}

// drain, 4. Upstream's pods end at once, so each of these bounds on volumes has 5 s more a pod.
TEST(pods_with_volumes_are_evicted_one_at_a_time) {
    check_drain((Situation){.with_volume = 2}, 2, 20 * SECOND, 30 * SECOND);
}

// drain, 5
TEST(a_volume_that_attaches_elsewhere_ends_the_wait_for_it) {
    check_drain((Situation){.with_volume = 2, .reattach_timeout = "30s"}, 2, 20 * SECOND,
                30 * SECOND);
}

// drain, 12
TEST(both_sorts_of_pod_are_evicted_side_by_side) {
    check_drain((Situation){.plain = 10, .with_volume = 2}, 12, 20 * SECOND, 30 * SECOND);
}

// drain, 14
TEST(a_forced_drain_evicts_nothing_and_waits_for_nothing) {
    check_drain((Situation){.plain = 10, .with_volume = 2, .force = true}, 0, 0, 5 * SECOND);
}

// drain, 15
TEST(a_forced_drain_succeeds_where_evictions_are_refused) {
    check_drain(
        (Situation){.plain = 10, .with_volume = 2, .force = true, .evictions_refused = true}, 0, 0,
        10 * SECOND);
}

// drain, 16
TEST(a_long_grace_period_is_not_waited_out) {
    check_drain((Situation){.plain = 10, .with_volume = 2, .grace = "2m"}, 12, 20 * SECOND,
                2 * MINUTE);
}

static Retry evict_first_pod(Process *process, const Machine *machine) {
    Drain drain = {.process = process};
    Removal removal = remove_pod(&drain, store_pod(&process->cache, FIRST), true);
    return removal == POD_NEVER_EVICTABLE ? LONG_RETRY : SHORT_RETRY;
}

// isMisconfiguredPdb, all five
TEST(only_a_healthy_budget_that_allows_nothing_is_misconfigured) {
    static const struct {
        BudgetStatus status;
        bool misconfigured;
    } cases[] = {
        {{.expected = 3, .wanted_healthy = 2, .healthy = 3, .allowed = 1}, false},
        {{.expected = 3, .wanted_healthy = 2, .healthy = 3, .disrupted = 1}, false},
        {{.expected = 3, .wanted_healthy = 2, .healthy = 2, .disrupted = 1}, false},
        {{.expected = 3, .wanted_healthy = 3, .healthy = 3}, true},
        {{.expected = 3, .wanted_healthy = 3, .healthy = 2, .allowed = -1}, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Stand) stand = stand_new(
            "replicas: 1", "workloads: [{name: web, replicas: 3, pdb: {minAvailable: 2}}]");
        STAND_EDIT(stand, Workload, POOL_NAME, it.status.budget = cases[i].status);
        stand_fail(stand, VERB_EVICT, KIND_POD, API_TOO_MANY_REQUESTS);
        CHECK_INT(stand_tend(stand, evict_first_pod) == LONG_RETRY, cases[i].misconfigured);
    }
}
