// The sweep that deletes VMs without a Machine, and disowns nodes without one. It deletes no Node.
#include "model/mcm/options.h"
#include "model/mcm/provider/provider.h"

typedef struct {
    Name *items;
    size_t count;
} Suspects;

// Those of `all` whose Machine, by the cache, is missing or has no VM and node on record yet.
static void add_unclaimed(Process *process, Suspects *names, const Series *all, uint32_t owner) {
    const Series *claimed =
        table_series(&lister_view_owned(process, KIND_MACHINE, owner)->provisioned, owner);
    for (uint32_t number = 0; (number = series_next_outside(all, claimed, number)) != SERIES_END;
         number++)
        names->items[names->count++] = (Name){owner, number};
}

static bool is_orphan(Process *process, Name vm) {
    AnyObject found;
    const Machine *machine = &found.machine;
    ApiError error = lister_get(process, vm, &found.machine);
    bool orphaned = error != API_OK
                        ? error == API_NOT_FOUND
                        : !machine->spec.has_provider_id && machine->status.phase != PHASE_NONE &&
                              machine->status.phase != PHASE_CRASH_LOOP;
    return HOOKED(process, HOOK_ORPHAN, orphaned,
                  error == API_OK ? &found.meta
                                  : object_named(&found, process->spec, KIND_MACHINE, vm));
}

static void sweep_class(Process *process, Name class_name) {
    UPSTREAM(process, "checkMachineClass");
    Cloud *cloud = provider_of(process)->cloud;
    const Store *listing = cloud_list_machines(cloud, class_name);
    const Series *own = store_owned(listing, KIND_VM, class_name.owner);
    const Series *strays = store_owned(listing, KIND_VM, process->spec->pool_count);
    Suspects suspects = {SCRATCH_ARRAY(process->sim, Name, own->count + strays->count), 0};
    add_unclaimed(process, &suspects, own, class_name.owner);
    FOR_EACH_NUMBER (number, strays) {
        const Vm *vm = series_find(strays, number);
        if (vm->spec.pool == class_name.owner)
            suspects.items[suspects.count++] = vm->meta.name;
    }
    if (own->count + suspects.count > 0)
        task_sleep(process->sim, CACHE_SYNC_WAIT);
    for (size_t i = 0; i < suspects.count; i++)
        if (is_orphan(process, suspects.items[i])) {
            PROBE(process->sim, "mcm/sweep-deletes-vm");
            cloud_delete_machine(cloud, suspects.items[i]);
        }
}

// Removing the finalizer makes the annotation's write conflict, so disowning takes two sweeps.
static ApiError review_node(Process *process, Name name) {
    const Node *cached = store_node(lister_view(process, KIND_NODE, name), name);
    const Machine *machine = store_machine(lister_view(process, KIND_MACHINE, name), name);
    bool disown = machine == NULL || !machine->labels.has_node;
    if (cached == NULL || (disown && process_since(process, cached->meta.created) <
                                         flag_of(process, FLAG_CREATION_TIMEOUT)))
        return API_OK;
    Node node = *cached;
    ApiError error = disown ? set_node_finalizer(process, &node, false) : API_OK;
    if (error != API_OK || node.annotations.not_managed == disown)
        return error;
    node.annotations.not_managed = disown;
    return client_update(process, &node);
}

static ApiError review_nodes(Process *process, uint32_t pool) {
    UPSTREAM(process, "AnnotateNodesUnmanagedByMCM");
    const Store *cache = lister_view_owned(process, KIND_NODE, pool);
    const Series *nodes = store_owned(cache, KIND_NODE, pool);
    const Series *disowned = table_series(&cache->unmanaged, pool);
    Suspects names = {SCRATCH_ARRAY(process->sim, Name, nodes->count), 0};
    add_unclaimed(process, &names, nodes, pool);
    FOR_EACH_NUMBER (number, disowned)
        if (table_has(&cache->provisioned, (Name){pool, number}))
            names.items[names.count++] = (Name){pool, number};
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < names.count; i++)
        error = review_node(process, names.items[i]);
    return error;
}

ApiError reconcile_orphans(Process *process, Name key) {
    MODELS("reconcileClusterMachineSafetyOrphanVMs");
    WorkQueue *queue = &provider_of(process)->orphans;
    const Store *cache = lister_view(process, KIND_MACHINECLASS, EVERY_NAME);
    FOR_EACH_OBJECT (MachineClass, machine_class, cache)
        sweep_class(process, machine_class->meta.name);
    ApiError error = API_OK;
    for (uint32_t pool = 0; error == API_OK && pool < process->spec->pool_count; pool++)
        if (process->spec->pools[pool].manager == MANAGER_MCM)
            error = review_nodes(process, pool);
    if (error != API_OK)
        queue_add_after(queue, key, MEDIUM_RETRY);
    queue_add_after(queue, key, flag_of(process, FLAG_ORPHAN_VMS_PERIOD));
    return API_OK;
}
