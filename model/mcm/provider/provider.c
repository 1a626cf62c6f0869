// Which events queue what.
#include "model/mcm/provider/provider.h"

#include <string.h>

#include "model/mcm/options.h"
#include "model/mcm/provider/attachments.h"

static bool preservation_changed(const Machine *before, const Machine *after) {
    return !preserve_equal(before->annotations.preserve, after->annotations.preserve) ||
           (after->annotations.preserve != PRESERVE_ABSENT &&
            before->status.phase != after->status.phase);
}

// Most changes of status and labels queue nothing.
static void queue_machine(Provider *provider, const Machine *before, const Machine *after) {
    MODELS("addMachine");
    MODELS("updateMachine");
    MODELS("deleteMachine");
    Process *process = &provider->process;
    if (after == NULL)
        queue_add(termination_queue(process), before->meta.name);
    else if (before != NULL && is_on(process, SWITCH_PRESERVATION) &&
             preservation_changed(before, after))
        queue_add(&provider->machines, after->meta.name);
    else if (before == NULL || before->meta.generation != after->meta.generation)
        queue_add(is_ready_to_terminate(process, after) ? termination_queue(process)
                                                        : &provider->machines,
                  after->meta.name);
}

static bool is_out_of_range(const Machine *machine) {
    return machine->status.operation.error == CLOUD_OUT_OF_RANGE;
}

static void handle_machine(Provider *provider, const Machine *before, const Machine *after) {
    MODELS("updateMachineToSafety");
    MODELS("deleteMachineToSafety");
    if (before == NULL || after == NULL) // machineToMachineClassAdd
        queue_add(&provider->classes, machine_class_name(after != NULL ? after : before));
    queue_machine(provider, before, after);
    if (after == NULL || (before != NULL && is_out_of_range(after) && !is_out_of_range(before)))
        queue_add(&provider->orphans, SINGLE_KEY);
}

static void handle(Process *process, const Object *before, const Object *after) {
    Provider *provider = provider_of(process);
    const Object *object = after != NULL ? after : before;
    switch (object->kind) {
    case KIND_MACHINE:
        handle_machine(provider, as_machine(before), as_machine(after));
        break;
    case KIND_MACHINECLASS:
        queue_add(&provider->classes, object->name);
        break;
    case KIND_NODE:
        if (!is_managed_by_mcm(process->spec, object->name) ||
            as_node(object)->annotations.not_managed)
            break;
        if (before == NULL)
            queue_add(&provider->nodes, object->name);
        else
            listener_notify(&provider->node_events, before, after);
        break;
    case KIND_VOLUME:
        attachments_dispatch(process, &provider->attachment_workers, as_volume(after));
        break;
    default:
        break;
    }
}

static void start(Process *process) {
    MODELS("NewController");
    Provider *provider = provider_of(process);
    mcm_init_clients(process, provider->limiters);
    mcm_init_queue(&provider->classes, process, ACTOR_MACHINECLASS, KIND_MACHINECLASS,
                   reconcile_class);
    mcm_init_queue(&provider->machines, process, ACTOR_MACHINE, KIND_MACHINE, reconcile_machine);
    mcm_init_queue(&provider->terminations, process, ACTOR_TERMINATION, KIND_MACHINE,
                   reconcile_termination);
    mcm_init_queue(&provider->orphans, process, ACTOR_ORPHANS, KIND_COUNT, reconcile_orphans);
    mcm_init_queue(&provider->nodes, process, ACTOR_NODE, KIND_NODE, reconcile_node);
    mcm_init_queue(&provider->api_check, process, ACTOR_API_CHECK, KIND_COUNT, reconcile_api_check);
    listener_init(&provider->node_events, process, handle_node_change);
    table_clear(&provider->creating, &process->sim->arena);
    memset(provider->permits, 0, process->spec->pool_count * sizeof(Mutex));
    list_init(&provider->attachment_workers);
    provider->frozen = false;
    provider->api_down_since = FOREVER;
    queue_add(&provider->orphans, SINGLE_KEY);
    if (policy_has_target_cluster(process->policy))
        queue_add(&provider->api_check, SINGLE_KEY);
}

#define CONTROL_KINDS (KIND_BIT(KIND_MACHINECLASS) | KIND_BIT(KIND_MACHINE))
#define TARGET_KINDS                                                                               \
    (KIND_BIT(KIND_NODE) | KIND_BIT(KIND_WORKLOAD) | KIND_BIT(KIND_POD) | KIND_BIT(KIND_VOLUME))

void provider_launch(Api *api, const Policy *policy, Cloud *cloud) {
    static const Program programs[] = {
        [TARGET_CLUSTER] = {PROCESS_PROVIDER, CONTROL_KINDS | TARGET_KINDS, .discoveries = 3,
                            .informers = {[CLUSTER_CONTROL] = 3, [CLUSTER_TARGET] = 5},
                            .start = start, .handle = handle},
        [TARGET_NONE] = {PROCESS_PROVIDER, CONTROL_KINDS, .informers = {[CLUSTER_CONTROL] = 3},
                         .start = start, .handle = handle},
    };
    Provider *provider = ARENA_NEW(&api->sim->arena, Provider);
    provider->cloud = cloud;
    provider->permits = ARENA_ARRAY(&api->sim->arena, Mutex, api->spec->pool_count);
    process_launch(&provider->process, api, policy,
                   &programs[policy->flags[FLAG_TARGET_KUBECONFIG]]);
}
