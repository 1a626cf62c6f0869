// Freezes the machine queue while an API server is down, so that an outage fails no machines.
#include "model/mcm/provider/provider.h"

#define THAW_DELAY (30 * SECOND)
enum { CHECKS_PER_TIMEOUT = 5 };

static bool answers(Process *process, Kind kind) {
    ApiError error =
        client_call(process, VERB_GET, kind, (Name){process->spec->pool_count, 0}, NULL);
    return error == API_OK || error == API_NOT_FOUND;
}

static bool api_servers_are_up(Process *process) {
    MODELS("isAPIServerUp");
    return answers(process, KIND_MACHINE) && answers(process, KIND_NODE);
}

static ApiError restart_health_timeout(Process *process, Name name) {
    Machine machine;
    ApiError error = client_get(process, name, &machine);
    if (error != API_OK)
        return error;
    set_phase(process, &machine, PHASE_RUNNING, OPERATION_HEALTH_CHECK, STATE_SUCCESSFUL);
    return client_update_status(process, &machine);
}

static ApiError thaw(Provider *provider) {
    Process *process = &provider->process;
    const Store *cache = lister_view(process, KIND_MACHINE, EVERY_NAME);
    Machine *machines = SCRATCH_ARRAY(process->sim, Machine, cache->counts[KIND_MACHINE]);
    size_t count = 0;
    FOR_EACH_OBJECT (Machine, machine, cache)
        machines[count++] = *machine;
    for (size_t i = 0; i < count; i++) {
        ApiError error = machines[i].status.phase == PHASE_UNKNOWN
                             ? restart_health_timeout(process, machines[i].meta.name)
                             : API_OK;
        if (error != API_OK)
            return error;
        queue_add_after(&provider->machines, machines[i].meta.name, THAW_DELAY);
    }
    provider->frozen = false;
    provider->api_down_since = FOREVER;
    return API_OK;
}

// Only a thaw resets the outage's start. After one short outage, the next freezes at once.
ApiError reconcile_api_check(Process *process, Name key) {
    UPSTREAM(process, "reconcileClusterMachineSafetyAPIServer");
    Provider *provider = provider_of(process);
    Duration timeout = flag_of(process, FLAG_API_CHECK_TIMEOUT);
    Duration next = flag_of(process, FLAG_API_CHECK_PERIOD);
    bool up = api_servers_are_up(process);
    if (provider->frozen && up) {
        process_note_impurity(process);
        PROBE(process->sim, "mcm/provider-thaws");
        ApiError error = thaw(provider);
        if (error != API_OK)
            return error;
    } else if (!provider->frozen && !up) {
        provider->api_down_since = LESSER(provider->api_down_since, process_now(process));
        provider->frozen = process_now(process) - provider->api_down_since > timeout;
        next = timeout / CHECKS_PER_TIMEOUT;
    }
    queue_add_after(&provider->api_check, key, next);
    return API_OK;
}
