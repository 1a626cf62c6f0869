// Which events queue what.
#include "model/mcm/manager/manager.h"

#include "model/mcm/options.h"

// resolveDeploymentControllerRef reads the owner live, so an
// event is lost if that read fails.
static void set_to_deployment(Process *process, const Object *before, const Object *after) {
    MODELS("addMachineSetToDeployment");
    MODELS("updateMachineSetToDeployment");
    MODELS("deleteMachineSetToDeployment");
    UPSTREAM(process, "resolveDeploymentControllerRef");
    Name pool = name_of_owner((after != NULL ? after : before)->name);
    if (client_call(process, VERB_GET, KIND_POOL, pool, NULL) == API_OK)
        queue_add(&manager_of(process)->deployments, pool);
}

static void machine_to_deployment(Process *process, const Object *before, const Object *after) {
    MODELS("updateMachineToMachineDeployment");
    MODELS("deleteMachineToMachineDeployment");
    UPSTREAM(process, "getMachineDeploymentForMachine");
    Name set = machine_set_name(as_machine(after != NULL ? after : before));
    Name pool = name_of_owner(set);
    if (lister_check(process, KIND_MACHINESET, set) != API_OK ||
        client_call(process, VERB_GET, KIND_POOL, pool, NULL) != API_OK)
        return;
    if (after == NULL) { // only Recreate waits for the last machine to go
        if (process->spec->pools[pool.owner].strategy != STRATEGY_RECREATE ||
            client_list(process, KIND_MACHINESET, pool.owner) != API_OK ||
            lister_owned(process, KIND_MACHINE, pool.owner)->count > 0)
            return;
    }
    queue_add(&manager_of(process)->deployments, pool);
}

static void queue_owning_set(ControllerManager *manager, const Machine *machine) {
    MODELS("addMachineToMachineSet");
    MODELS("updateMachineToMachineSet");
    MODELS("deleteMachineToMachineSet");
    if (lister_check(&manager->process, KIND_MACHINESET, machine_set_name(machine)) == API_OK)
        queue_add(&manager->sets, machine_set_name(machine));
}

static bool updated_in_place(const Machine *machine) {
    return machine->status.conditions.in_place == IN_PLACE_SUCCESSFUL;
}

static void handle_machine(ControllerManager *manager, const Machine *before,
                           const Machine *after) {
    if (before != NULL && (after == NULL || before->labels.set != after->labels.set))
        queue_owning_set(manager, before);
    if (after != NULL)
        queue_owning_set(manager, after);
    if (before == NULL)
        queue_add(&manager->overshoot, SINGLE_KEY);
    else if (after == NULL)
        listener_notify(&manager->machine_to_deployment, &before->meta, NULL);
    else if (updated_in_place(after) && !updated_in_place(before))
        listener_notify(&manager->machine_to_deployment, NULL, &after->meta);
}

static void handle(Process *process, const Object *before, const Object *after) {
    ControllerManager *manager = manager_of(process);
    const Object *object = after != NULL ? after : before;
    if (object->kind == KIND_MACHINE) {
        handle_machine(manager, as_machine(before), as_machine(after));
    } else if (object->kind == KIND_MACHINESET) {
        queue_add(&manager->sets, object->name);
        if (!process->first_sync)
            listener_notify(&manager->set_to_deployment, NULL, object);
    } else if (object->kind == KIND_POOL && is_managed_by_mcm(process->spec, object->name)) {
        queue_add(&manager->deployments, object->name);
    }
}

static void start(Process *process) {
    MODELS("NewController");
    ControllerManager *manager = manager_of(process);
    mcm_init_clients(process, manager->limiters);
    mcm_init_queue(&manager->sets, process, ACTOR_MACHINESET, KIND_MACHINESET,
                   reconcile_machine_set);
    mcm_init_queue(&manager->deployments, process, ACTOR_MACHINEDEPLOYMENT, KIND_POOL,
                   reconcile_deployment);
    mcm_init_queue(&manager->overshoot, process, ACTOR_OVERSHOOT, KIND_COUNT, reconcile_overshoot);
    listener_init(&manager->set_to_deployment, process, set_to_deployment);
    listener_init(&manager->machine_to_deployment, process, machine_to_deployment);
    queue_add(&manager->overshoot, SINGLE_KEY);
}

#define CONTROL_KINDS (KIND_BIT(KIND_POOL) | KIND_BIT(KIND_MACHINESET) | KIND_BIT(KIND_MACHINE))

void manager_launch(Api *api, const Policy *policy) {
    static const Program programs[] = {
        [TARGET_CLUSTER] = {PROCESS_MCM, CONTROL_KINDS | KIND_BIT(KIND_NODE), .start = start,
                            .handle = handle},
        [TARGET_NONE] = {PROCESS_MCM, CONTROL_KINDS, .start = start, .handle = handle},
    };
    ControllerManager *manager = ARENA_NEW(&api->sim->arena, ControllerManager);
    process_launch(&manager->process, api, policy,
                   &programs[policy->flags[FLAG_TARGET_KUBECONFIG]]);
}
