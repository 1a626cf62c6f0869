// A class has a finalizer while machines use it. Every pass also queues all of those machines.
#include "model/mcm/provider/provider.h"

static ApiError set_finalizer(Process *process, Name name, bool present) {
    UPSTREAM(process, "updateMachineClassFinalizers");
    MachineClass live;
    ApiError error = client_get(process, name, &live);
    live.meta.finalizer = present;
    return error != API_OK ? error : client_update(process, &live);
}

static const ClassIndex *machines_of(Process *process, Name name) {
    MODELS("findMachinesForClass");
    return store_class_index(lister_view_owned(process, KIND_MACHINE, name.owner), name);
}

ApiError reconcile_class(Process *process, Name name) {
    UPSTREAM(process, "reconcileClusterMachineClass");
    Provider *provider = provider_of(process);
    MachineClass cached;
    ApiError error = lister_get(process, name, &cached);
    if (error != API_OK)
        return ignore_not_found(error);
    bool in_use = machines_of(process, name)->machines > 0;
    if (cached.meta.finalizer != in_use)
        error = set_finalizer(process, name, in_use);
    if (error == API_OK && in_use)
        queue_add_all(&provider->machines, name.owner, &machines_of(process, name)->undeleted);
    queue_add_after(&provider->classes, name, error == API_OK ? LONG_RETRY : SHORT_RETRY);
    return API_OK;
}
