#include "tests/model/kube/rig.h"
#include "tests/test.h"

static ApiError work_for_a_while(Process *process, Name key) {
    kube_rig_log(process, (char[]){(char)('0' + key.number), '\0'});
    task_sleep(process->sim, 100);
    return API_OK;
}

static ApiError fail(Process *process, Name key) {
    kube_rig_log(process, "try");
    return API_OTHER;
}

static void check_log(KubeRig *rig, const char *expected) {
    sim_run(rig->api.sim, HOUR);
    CHECK_TEXT(rig->log->str, expected);
}

TEST(changes_during_a_reconcile_cause_one_more) {
    g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, NULL);
    for (int32_t i = 0; i < 3; i++)
        kube_rig_put(rig, 20 * (Time)i, 1, i);
    check_log(rig, "1@10 1@110 ");
}

TEST(keys_wait_for_a_free_worker_which_stops_the_checks_clock) {
    g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, NULL);
    for (uint32_t number = 1; number <= 3; number++)
        kube_rig_put(rig, 0, number, 3);
    check_log(rig, "1@10 2@10 3@110 ");
    CHECK_INT(faults_time_stalled(&rig->api.faults, ACTOR_MACHINESET), 100);
}

TEST(errors_back_off_until_the_retries_are_used_up) {
    g_autoptr(KubeRig) rig = kube_rig_new(fail, NULL);
    kube_rig_put(rig, 0, 1, 3);
    check_log(rig, "try@10 try@15 try@25 try@45 ");
}

TEST(the_earliest_delay_stands) {
    g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, NULL);
    queue_add_after(&rig->queue, (Name){0, 1}, 900);
    queue_add_after(&rig->queue, (Name){0, 1}, 300);
    queue_add_after(&rig->queue, (Name){0, 1}, 600);
    check_log(rig, "1@300 ");
}

TEST(a_pause_holds_new_reconciles_and_merges_their_events) {
    g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, NULL);
    faults_pause(&rig->api.faults, ACTOR_MACHINESET, 500);
    kube_rig_put(rig, 0, 1, 3);
    kube_rig_put(rig, 200, 1, 1);
    check_log(rig, "1@500 ");
}

TEST(a_lag_keeps_events_in_order) {
    g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, NULL);
    faults_lag(&rig->api.faults, PROCESS_MCM, KIND_MACHINE, 400, 1);
    kube_rig_put(rig, 0, 1, 3);
    kube_rig_put(rig, 1, 2, 3);
    check_log(rig, "1@410 2@410 ");
}

TEST(a_restart_forgets_delays_and_lists_everything_again) {
    g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, NULL);
    kube_rig_put(rig, 0, 1, 3);
    queue_add_after(&rig->queue, (Name){0, 2}, 5000);
    sim_run(rig->api.sim, 50);
    CU_ASSERT_TRUE(process_restart(&rig->process, 950));
    CU_ASSERT_FALSE(process_restart(&rig->process, 0));
    check_log(rig, "1@10 1@1100 ");
}

TEST(a_process_that_is_scaled_to_zero_stays_down_until_it_is_scaled_up) {
    g_autoptr(KubeRig) rig = kube_rig_new(NULL, NULL);
    Sim *sim = rig->process.sim;
    process_restart(&rig->process, SECOND);
    process_scale_to_zero(&rig->process);
    sim_run(sim, MINUTE);
    CHECK_INT(rig->process.state, PROCESS_DOWN);
    process_scale_up(&rig->process, 5 * SECOND);
    sim_run(sim, MINUTE + 5 * SECOND);
    CHECK_INT(rig->process.state, PROCESS_DOWN);
    sim_run(sim, MINUTE + 6 * SECOND);
    CHECK_INT(rig->process.state, PROCESS_RUNNING);
}

// A delay holds the whole queue, as a pause does.
TEST(a_schedule_delays_a_reconcile_or_only_gives_it_the_last_turn) {
    for (int delays = false; delays <= true; delays++) {
        Deviation deviation = {
            .kind = delays ? DEVIATION_DELAY : DEVIATION_PICK,
            .site = site_of(ACTOR_MACHINESET, VERB_RECONCILE, KIND_MACHINE, (Name){0, 1}),
            .occurrence = 1,
            .amount = delays ? 500 : 0};
        Schedule schedule = {.count = 1, .deviations = {deviation}};
        g_autoptr(KubeRig) rig = kube_rig_new(work_for_a_while, &schedule);
        kube_rig_put(rig, 0, 1, 3);
        kube_rig_put(rig, 200, 2, 3);
        check_log(rig, delays ? "1@510 2@510 " : "1@10 2@210 ");
    }
}
