// Leader election. Renewals are not simulated: a lease is looked at only when an outage begins.
#include "model/kube/process.h"
#include "model/world/parts.h"
#include "model/world/world.h"

typedef struct {
    ClusterId cluster;
    Duration renew_deadline;
    Duration takeover; // how long its successor waits once it can read the lease
} Lease;

// A process that goes by its host's name takes its own lease back at once. MCO has a new identity
// in each life, and OpenShift's longer times, which are meant to outlast an API server's restart.
static const Lease leases[PROCESS_COUNT] = {
    [PROCESS_MCM] = {CLUSTER_CONTROL, 10 * SECOND, 0},
    [PROCESS_PROVIDER] = {CLUSTER_CONTROL, 10 * SECOND, 0},
    [PROCESS_MCO] = {CLUSTER_TARGET, 107 * SECOND, 137 * SECOND},
    [PROCESS_AUTOSCALER] = {CLUSTER_TARGET, 10 * SECOND, 0},
    [PROCESS_WATCHDOG] = {CLUSTER_CONTROL, 10 * SECOND, 0},
    [PROCESS_WORKER] = {CLUSTER_CONTROL, 10 * SECOND, 0},
};

// LeaderElector.renew
static void check_renewal(World *world, Name key) {
    const Lease *lease = &leases[key.number];
    Duration outage_left = world->api->faults.outage_until[lease->cluster] - world->sim->now;
    if (outage_left >= 0)
        process_restart(world->api->processes[key.number], outage_left + lease->takeover);
}

void world_cut_off(World *world, ClusterId cluster, Duration length) {
    Faults *faults = &world->api->faults;
    bool continues = world->sim->now > 0 && faults->outage_until[cluster] >= world->sim->now;
    faults_cut_off(faults, cluster, length);
    if (!world->spec->world.leader_election)
        return;
    for (ProcessId process = 0; process < PROCESS_COUNT; process++) {
        if (world->api->processes[process] == NULL || leases[process].cluster != cluster)
            continue;
        Name key = {0, process};
        if (!continues)
            alarm_cancel(world, ALARM_LEASE, key);
        alarm_ensure(world, ALARM_LEASE, key, leases[process].renew_deadline, check_renewal);
    }
}
