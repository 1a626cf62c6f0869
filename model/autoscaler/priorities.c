#include "model/autoscaler/priorities.h"

#include "model/autoscaler/writes.h"

static ApiError write_priority(Process *process, Name name, int32_t priority) {
    MODELS("updateAnnotationOnMachine");
    Machine machine;
    ApiError error = lister_get(process, name, &machine);
    if (error != API_OK || machine.annotations.priority == priority)
        return ignore_not_found(error);
    machine_set_priority(&machine, priority);
    return client_update(process, &machine);
}

static ApiError reset_priorities(Process *process, const Name *machines, size_t count) {
    UPSTREAM(process, "resetPriorityForMachines");
    ApiError result = API_OK;
    for (size_t i = 0; i < count; i++) {
        ApiError error = write_priority(process, machines[i], PRIORITY_DEFAULT);
        result = result != API_OK ? result : error;
    }
    return result;
}

ApiError reset_needed_machines(Autoscaler *autoscaler, const Pool *pool) {
    Process *process = &autoscaler->process;
    uint32_t owner = pool->meta.name.owner;
    const Store *cache = lister_view(process, KIND_MACHINE, (Name){owner, NAME_ANY});
    if (is_rolling_out(pool) || store_pool_counts(cache, owner).marked == 0)
        return API_OK;

    // Failed and Terminating machines count as unmarked ones that serve.
    const Series *machines = store_owned(cache, KIND_MACHINE, owner);
    Name *newest_first = SCRATCH_ARRAY(process->sim, Name, machines->count);
    size_t first = machines->count;
    FOR_EACH_NUMBER (number, machines) {
        const Machine *machine = series_find(machines, number);
        if (machine_is_active(machine) && machine->annotations.priority == PRIORITY_DELETE_FIRST)
            newest_first[--first] = machine->meta.name;
    }
    int64_t needed = LESSER(pool->spec.replicas, (int64_t)machines->count) - (int64_t)first;
    if (needed <= 0)
        return API_OK;
    PROBE(process->sim, "autoscaler/refresh-unmarks-machine");
    request_pass(autoscaler);
    return reset_priorities(process, newest_first + first, (size_t)needed);
}

static ApiError reset_untainted_machines(Process *process, uint32_t pool) {
    UPSTREAM(process, "resetPriorityForNotToBeDeletedMachines");
    const Store *cache = lister_view(process, KIND_MACHINE, (Name){pool, NAME_ANY});
    const Series *machines = store_owned(cache, KIND_MACHINE, pool);
    Name *untainted = SCRATCH_ARRAY(process->sim, Name, machines->count);
    size_t count = 0;
    FOR_EACH_NUMBER (number, machines) {
        const Node *node = store_node(cache, (Name){pool, number});
        if (node == NULL || !node_has_taint(node, TAINT_TO_BE_DELETED))
            untainted[count++] = (Name){pool, number};
    }
    return reset_priorities(process, untainted, count);
}

// One that has priority 1 already is counted again, which is how a repeated request costs twice.
static ApiError prioritize(Process *process, Name name, bool *counted) {
    UPSTREAM(process, "prioritizeMachinesForDeletion");
    Time began = process_now(process);
    ApiError error = API_OK;
    do {
        Machine machine;
        error = lister_get(process, name, &machine);
        if (error == API_NOT_FOUND ||
            (error == API_OK && machine_is_leaving(process->policy, &machine)))
            return API_OK;
        if (error == API_OK) {
            *counted = true;
            error = write_priority(process, name, PRIORITY_DELETE_FIRST);
        }
    } while (should_retry(process, began, error));
    return error;
}

static ApiError lower_replicas(Process *process, Name name, int32_t by) {
    UPSTREAM(process, "scaleDownMachineDeployment");
    Time began = process_now(process);
    ApiError error = API_OK;
    do {
        Pool pool;
        error = lister_get(process, name, &pool);
        if (error != API_OK)
            continue;
        if (by == 0 || by > pool.spec.replicas)
            return by == 0 ? API_OK : API_OTHER;
        pool.spec.replicas -= by;
        error = client_update(process, &pool);
    } while (should_retry(process, began, error));
    return error;
}

ApiError delete_by_priority(Autoscaler *autoscaler, Victims victims) {
    Process *process = &autoscaler->process;
    Name pool = name_of_owner(victims.machines[0]);
    bool by_count = is_on(process, SWITCH_RESET_BY_COUNT);
    if (is_on(process, SWITCH_RESET_PRIORITIES) && !by_count) {
        ApiError error = reset_untainted_machines(process, pool.owner);
        if (error != API_OK)
            return error;
    }
    int32_t marked = 0;
    for (size_t i = 0; i < victims.count; i++) {
        bool counted = false;
        ApiError error = prioritize(process, victims.machines[i], &counted);
        if (error != API_OK)
            return error;
        marked += counted;
    }
    ApiError error = lower_replicas(process, pool, marked);
    if (error != API_OK && by_count)
        reset_priorities(process, victims.machines, victims.count);
    return error;
}
