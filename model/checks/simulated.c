// The checks of a simulated cluster.
#include "model/checks/checks.h"

typedef struct {
    Downtime downtime;
    const Faults *faults;
} Stalls;

static Duration time_stalled(const Downtime *downtime, Actor actor) {
    return faults_time_stalled(((const Stalls *)downtime)->faults, actor);
}

static bool is_scaled_to_zero(const Downtime *downtime, Actor actor) {
    return false;
}

Checks *checks_new(Cluster *cluster, const CheckSettings *settings) {
    Api *api = &cluster->api;
    Stalls *stalls = ARENA_NEW(&api->sim->arena, Stalls);
    *stalls = (Stalls){{time_stalled, is_scaled_to_zero}, &api->faults};
    Checks *checks = checks_start(
        &(CheckInput){api->sim, &api->truth, cluster->policy, &stalls->downtime, 0, &api->limits},
        settings);
    api_observe(api, checks_observer(checks));
    return checks;
}

char *inconclusive_message(const Inconclusive *inconclusive, const ClusterSpec *spec) {
    return g_strdup("");
}
