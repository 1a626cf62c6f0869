// pkg/util/provider/machinecontroller/machine_test.go: forced deletion, and running without a
// target cluster.
#include "tests/model/mcm/stand.h"

#define NO_TARGET "flags: {target-kubeconfig: none}"

static void start_deletion(Stand *stand, DeletionStep next, Duration since) {
    STAND_EDIT(stand, Machine, FIRST, {
        it.meta.deleted = stamp_at(-since);
        it.status.phase = PHASE_TERMINATING;
        it.status.operation = ((Operation){OPERATION_DELETE, STATE_PROCESSING, next, CLOUD_OK});
    });
}

static void check_step(Stand *stand, DeletionStep next, OperationState state) {
    CHECK_INT(stand_tend(stand, delete_machine_step), SHORT_RETRY);
    CHECK_INT(stand_machine(stand, 1)->status.operation.next, next);
    CHECK_INT(stand_machine(stand, 1)->status.operation.state, state);
}

// #triggerDeletionFlow, 4 and 6 to 10
TEST(attachments_are_deleted_only_after_five_minutes_of_being_broken) {
    static const struct {
        ConditionStatus ready, read_only;
        Duration since;
        DeletionStep next;
    } cases[] = {
        {STATUS_TRUE, STATUS_ABSENT, 0, NEXT_DELETE_VM},
        {STATUS_UNKNOWN, STATUS_ABSENT, 6 * MINUTE, NEXT_DELETE_ATTACHMENTS},
        {STATUS_TRUE, STATUS_TRUE, 6 * MINUTE, NEXT_DELETE_ATTACHMENTS},
        {STATUS_FALSE, STATUS_TRUE, 6 * MINUTE, NEXT_DELETE_ATTACHMENTS},
        {STATUS_TRUE, STATUS_TRUE, 2 * MINUTE, NEXT_DELETE_VM},
        {STATUS_TRUE, STATUS_FALSE, 6 * MINUTE, NEXT_DELETE_VM},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        Stamp since = stamp_at(-cases[i].since);
        start_deletion(stand, NEXT_DRAIN, 0);
        STAND_EDIT(stand, Machine, FIRST, {
            condition_set(&it.status.conditions, CONDITION_READY, cases[i].ready, since);
            condition_set(&it.status.conditions, CONDITION_READONLY_FILESYSTEM, cases[i].read_only,
                          since);
        });
        check_step(stand, cases[i].next, STATE_PROCESSING);
    }
}

// #triggerDeletionFlow, 11 to 14
TEST(a_failed_drain_goes_on_to_the_attachments_only_by_label_or_timeout) {
    static const struct {
        Duration since;
        bool labelled, goes_on;
    } cases[] = {
        {0, true, true}, {3 * MINUTE, false, false}, {3 * HOUR, false, true}, {0, false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        start_deletion(stand, NEXT_DRAIN, cases[i].since);
        STAND_EDIT(stand, Machine, FIRST, it.labels.force_deletion = cases[i].labelled);
        stand_fail(stand, VERB_UPDATE, KIND_NODE, API_INTERNAL);
        stand_fail(stand, VERB_UPDATE_STATUS, KIND_NODE, API_INTERNAL);
        check_step(stand, cases[i].goes_on ? NEXT_DELETE_ATTACHMENTS : NEXT_DRAIN,
                   cases[i].goes_on ? STATE_PROCESSING : STATE_FAILED);
    }
}

// Upstream has no test of deleteNodeVolAttachments, so this one follows its source.
TEST(the_vm_goes_after_its_attachments) {
    g_autoptr(Stand) stand =
        stand_new("replicas: 1", "workloads: [{name: db, replicas: 2, volume: true}]");
    start_deletion(stand, NEXT_DELETE_ATTACHMENTS, 0);
    check_step(stand, NEXT_DELETE_ATTACHMENTS, STATE_PROCESSING);
    CHECK_INT(stand->served[VERB_DELETE][KIND_VOLUME], 2);
    check_step(stand, NEXT_DELETE_VM, STATE_PROCESSING);
}

// #triggerCreationFlow, the three entries without a target cluster
TEST(without_a_target_cluster_a_machine_becomes_available_and_has_no_node) {
    g_autoptr(Stand) stand = stand_new("replicas: 0", NO_TARGET);
    Machine fresh = {.meta = {.name = api_next_name(stand->api, KIND_MACHINE, 0),
                              .kind = KIND_MACHINE,
                              .finalizer = true},
                     .labels = {.set = 1},
                     .spec = {.config = &stand->api->spec->pools->config, .class_number = 1}};
    api_put(stand->api, ACTOR_WORLD, &fresh.meta);

    CHECK_INT(stand_tend(stand, create_machine), SHORT_RETRY);
    CU_ASSERT(stand_machine(stand, 1)->spec.has_provider_id &&
              !stand_machine(stand, 1)->labels.has_node);
    CHECK_INT(stand_machine(stand, 1)->status.phase, PHASE_NONE);

    CHECK_INT(stand_tend(stand, create_machine), SHORT_RETRY);
    CHECK_INT(stand_machine(stand, 1)->status.phase, PHASE_AVAILABLE);
    CHECK_INT(stand_machine(stand, 1)->status.operation.state, STATE_SUCCESSFUL);

    CHECK_INT(stand_tend(stand, create_machine), LONG_RETRY);
    CHECK_INT(stand->served[VERB_UPDATE_STATUS][KIND_MACHINE], 1);
    CHECK_INT(stand->served[VERB_CREATE][KIND_TOKEN], 0);
}

// #triggerDeletionFlow, 19
TEST(without_a_target_cluster_deletion_skips_the_drain) {
    g_autoptr(Stand) stand = stand_new("replicas: 1", NO_TARGET);
    start_deletion(stand, NEXT_GET_VM_STATUS, 0);
    check_step(stand, NEXT_DELETE_VM, STATE_PROCESSING);
}

// #triggerDeletionFlow, 20
TEST(without_a_target_cluster_no_node_is_deleted) {
    g_autoptr(Stand) stand = stand_new("replicas: 1", NO_TARGET);
    Node namesake = node_new(stand->api->spec, FIRST);
    api_put(stand->api, ACTOR_WORLD, &namesake.meta);
    start_deletion(stand, NEXT_DELETE_NODE, 0);
    check_step(stand, NEXT_REMOVE_FINALIZER, STATE_PROCESSING);
    CU_ASSERT_PTR_NOT_NULL(stand_node(stand, 1));
}

// machineCreateErrorHandler
TEST(a_failed_write_of_a_creation_error_decides_the_retry) {
    static const struct {
        ApiError write;
        Retry retry;
    } rows[] = {
        {API_OK, MEDIUM_RETRY}, {API_CONFLICT, CONFLICT_RETRY}, {API_INTERNAL, SHORT_RETRY}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stand) stand = stand_new("replicas: 0", "");
        Machine fresh = {.meta = {.name = FIRST, .kind = KIND_MACHINE, .finalizer = true},
                         .spec = {.config = &stand->api->spec->pools->config, .class_number = 1}};
        api_put(stand->api, ACTOR_WORLD, &fresh.meta);
        cloud_fault_in(world_cloud(stand->cluster->world), WHOLE_CLOUD, VERB_CLOUD_CREATE,
                       CLOUD_INTERNAL, HOUR);
        if (rows[i].write != API_OK)
            stand_fail(stand, VERB_UPDATE_STATUS, KIND_MACHINE, rows[i].write);
        CHECK_INT(stand_tend(stand, create_machine), rows[i].retry);
    }
}
