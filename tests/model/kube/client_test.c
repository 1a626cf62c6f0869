#include "model/kube/lister.h"
#include "tests/model/kube/rig.h"
#include "tests/test.h"

static const Name first = {0, 1};

static const Machine *finish(KubeRig *rig, const char *expected_log) {
    sim_run(rig->api.sim, HOUR);
    CHECK_TEXT(rig->log->str, expected_log);
    return store_machine(&rig->api.truth, first);
}

// Marks the machine from the cache's copy, changing its phase too, which an update must ignore.
static ApiError mark(Process *process, Name key) {
    Machine machine;
    if (lister_get(process, key, &machine) != API_OK || machine.annotations.priority == 1)
        return API_OK;
    machine.annotations.priority = 1;
    machine.status.phase = PHASE_FAILED;
    kube_rig_log(process, api_error_words[client_update(process, &machine)]);
    return API_OK;
}

TEST(an_update_from_a_stale_copy_conflicts_and_ignores_status) {
    g_autoptr(KubeRig) rig = kube_rig_new(mark, NULL);
    kube_rig_put(rig, 0, 1, 3);
    kube_rig_put(rig, 5, 1, 4);
    const Machine *machine = finish(rig, "Conflict@20 OK@30 ");
    CHECK_INT(machine->annotations.priority, 1);
    CHECK_INT(machine->status.phase, PHASE_NONE);
    CHECK_INT(machine->meta.generation, 1);
}

static ApiError rewrite(Process *process, Name key) {
    Machine machine;
    ApiError error = lister_get(process, key, &machine);
    kube_rig_log(process,
                 api_error_words[error == API_OK ? client_update(process, &machine) : error]);
    return API_OK;
}

TEST(a_write_that_changes_nothing_makes_no_event) {
    g_autoptr(KubeRig) rig = kube_rig_new(rewrite, NULL);
    kube_rig_put(rig, 0, 1, 3);
    CHECK_INT(finish(rig, "OK@20 ")->meta.version, 1);
}

static ApiError finalize(Process *process, Name key) {
    Machine machine;
    if (lister_get(process, key, &machine) != API_OK) {
        kube_rig_log(process, "gone");
    } else if (machine.meta.deleted == NO_STAMP) {
        client_delete(process, KIND_MACHINE, key);
    } else {
        CHECK_INT(machine.meta.generation, 2);
        machine.meta.finalizer = false;
        client_update(process, &machine);
    }
    return API_OK;
}

TEST(a_finalizer_holds_a_deleted_object) {
    g_autoptr(KubeRig) rig = kube_rig_new(finalize, NULL);
    kube_rig_put(rig, 0, 1, 3);
    CU_ASSERT_PTR_NULL(finish(rig, "gone@50 "));
}

static ApiError read_nodes(Process *process, Name key) {
    for (int i = 0; i < 4; i++)
        kube_rig_log(process,
                     api_error_words[client_call(process, VERB_GET, KIND_NODE, key, NULL)]);
    return API_OK;
}

TEST(requests_beyond_the_burst_wait_and_an_outage_fails_them) {
    g_autoptr(KubeRig) rig = kube_rig_new(read_nodes, NULL);
    faults_cut_off(&rig->api.faults, CLUSTER_TARGET, 30);
    kube_rig_put(rig, 0, 1, 3);
    finish(rig, "ServiceUnavailable@20 NotFound@30 NotFound@120 NotFound@220 ");
}

static void check_deviation(DeviationKind kind, const char *log, int32_t priority) {
    Schedule schedule = {
        1, {{site_of(ACTOR_MACHINESET, VERB_UPDATE, KIND_MACHINE, first), 1, kind, 500}}};
    g_autoptr(KubeRig) rig = kube_rig_new(mark, &schedule);
    kube_rig_put(rig, 0, 1, 3);
    CHECK_INT(finish(rig, log)->annotations.priority, priority);
}

TEST(each_kind_of_deviation_does_what_it_says) {
    check_deviation(DEVIATION_DELAY, "OK@520 ", 1);
    check_deviation(DEVIATION_FAIL_BEFORE, "ServiceUnavailable@20 ", 3);
    check_deviation(DEVIATION_FAIL_AFTER, "InternalError@20 ", 1);
    check_deviation(DEVIATION_KILL, "", 1);
}
