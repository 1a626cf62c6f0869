#include "model/gardener/watchdog.h"

#define INITIAL_DELAY (30 * SECOND)
#define PROBE_INTERVAL (33 * SECOND) // 30 s, and the mean of its jitter
#define MCM_SCALE_UP_DELAY (30 * SECOND)
#define HEALTHY_CYCLE (PROBE_INTERVAL + MCM_SCALE_UP_DELAY)
#define READINESS_POLL SECOND
enum { FAILURE_PERCENT = 60, EXPIRY_PERCENT = 75 };

typedef enum { LEASES_FRESH, LEASES_EXPIRED, LEASES_TOO_FEW } LeaseVerdict;

typedef struct {
    LeaseVerdict verdict;
    int64_t expired;
    Time next_expiry; // FOREVER if no silent kubelet's lease is still good
} Census;

static Watchdog *watchdog_of(Process *process) {
    return CONTAINER_OF(process, Watchdog, process);
}

// A node that MCM is to replace or update anyway says nothing of the network.
static bool is_candidate(const Process *process, Name name) {
    MODELS("getFilteredNodeNames");
    const Node *node = store_node(client_answer(process), name);
    const Machine *machine = store_machine(client_answer(process), name);
    if (node == NULL || machine == NULL)
        return false;
    const Conditions *conditions = &node->status.conditions;
    return !node->annotations.not_managed && machine->labels.has_node &&
           machine_is_active(machine) &&
           (conditions->true_types & (ConditionTypes)flag_of(process, FLAG_NODE_CONDITIONS)) == 0 &&
           conditions->in_place != IN_PLACE_READY && conditions->in_place != IN_PLACE_FAILED;
}

// Counts no more nodes than it takes to tell.
static Census take_census(const Watchdog *watchdog) {
    MODELS("shouldPerformScaleUp");
    MODELS("isLeaseExpired");
    const Process *process = &watchdog->process;
    const World *world = watchdog->shoot->world;
    Duration lifetime = process->spec->world.node_monitor_grace * EXPIRY_PERCENT / 100;
    Census census = {.verdict = LEASES_FRESH, .next_expiry = FOREVER};
    FOR_EACH_NAME (name, world_silent_kubelets(world)) {
        Time expiry = world_lease_renewed(world, name) + lifetime;
        if (expiry > process_now(process))
            census.next_expiry = LESSER(census.next_expiry, expiry);
        else
            census.expired += is_candidate(process, name);
    }
    int64_t candidates = 0;
    FOR_EACH_OBJECT (Node, node, client_answer(process)) {
        candidates += is_candidate(process, node->meta.name);
        if (candidates > 1 && census.expired * 100 < candidates * FAILURE_PERCENT)
            return census;
    }
    if (candidates > 0)
        census.verdict = candidates == 1 ? LEASES_TOO_FEW : LEASES_EXPIRED;
    return census;
}

static bool has_prober(const Shoot *shoot) {
    return !shoot->prober_stopped;
}

static bool has_stopped_any(const Shoot *shoot) {
    return shoot->stopped[PART_CONTROLLER_MANAGER] || shoot->stopped[PART_MCM] ||
           shoot->stopped[PART_AUTOSCALER];
}

// The first probe from now on, had all before it found the Shoot healthy.
static Time next_probe(const Watchdog *watchdog) {
    Duration past = GREATER(process_now(&watchdog->process) - watchdog->rhythm, 0);
    return watchdog->rhythm + (past + HEALTHY_CYCLE - 1) / HEALTHY_CYCLE * HEALTHY_CYCLE;
}

static void begin_probing(Watchdog *watchdog, Time first) {
    watchdog->probing = true;
    timer_stop(watchdog->process.sim, &watchdog->vigil);
    queue_add_after(&watchdog->probes, SINGLE_KEY, first - process_now(&watchdog->process));
}

static void keep_vigil(Sim *sim, Timer *timer) {
    Watchdog *watchdog = CONTAINER_OF(timer, Watchdog, vigil);
    if (!has_prober(watchdog->shoot))
        return;
    Census census = take_census(watchdog);
    if (census.verdict == LEASES_EXPIRED) {
        // The jitter may have put a probe anywhere. Search tries the earliest, and delays the rest.
        bool at_once = sim->now >= watchdog->rhythm &&
                       process_breaks_tie(&watchdog->process, KIND_POOL, SINGLE_KEY);
        begin_probing(watchdog, at_once ? sim->now : next_probe(watchdog));
        return;
    }
    Time due = census.next_expiry;
    if (census.expired > 1) // they may become the majority as other nodes go
        due =
            LESSER(due, next_probe(watchdog) + (next_probe(watchdog) == sim->now) * HEALTHY_CYCLE);
    if (due < FOREVER)
        timer_start(sim, timer, due, TURN_WORKER, keep_vigil);
}

static void rouse(Process *process) {
    Watchdog *watchdog = watchdog_of(process);
    if (process->state == PROCESS_RUNNING && !watchdog->probing)
        timer_start(process->sim, &watchdog->vigil, process_now(process), TURN_WORKER, keep_vigil);
}

// Hibernation cancels a probe wherever it stands.
static ApiError scale(Watchdog *watchdog, ControlPlanePart part, bool up) {
    MODELS("updateResourceAndScale");
    ApiError error = client_call_unmodelled(&watchdog->process, CLUSTER_CONTROL);
    if (error != API_OK || !has_prober(watchdog->shoot))
        return API_OTHER;
    if (shoot_scale(watchdog->shoot, part, up) && up)
        task_sleep(watchdog->process.sim, POD_START);
    return API_OK;
}

static void scale_down(Watchdog *watchdog) {
    PROBE(watchdog->process.sim, "gardener/watchdog-stops-controllers");
    if (scale(watchdog, PART_MCM, false) != API_OK ||
        scale(watchdog, PART_AUTOSCALER, false) != API_OK)
        return;
    if (!watchdog->shoot->stopped[PART_CONTROLLER_MANAGER])
        task_sleep(watchdog->process.sim, READINESS_POLL);
    scale(watchdog, PART_CONTROLLER_MANAGER, false);
}

// The leases are not read again after the delay, which even a probe with nothing to do waits out.
static void scale_up(Watchdog *watchdog) {
    if (scale(watchdog, PART_CONTROLLER_MANAGER, true) != API_OK)
        return;
    task_sleep(watchdog->process.sim, MCM_SCALE_UP_DELAY);
    if (scale(watchdog, PART_MCM, true) == API_OK)
        scale(watchdog, PART_AUTOSCALER, true);
}

// The last list stands for that of the leases.
static bool read_shoot(Process *process) {
    UPSTREAM(process, "probeNodeLeases");
    return client_list(process, KIND_NODE, NAME_ANY) == API_OK &&
           client_list(process, KIND_MACHINE, NAME_ANY) == API_OK &&
           client_list(process, KIND_NODE, NAME_ANY) == API_OK;
}

static ApiError probe(Process *process, Name key) {
    UPSTREAM(process, "probe");
    Watchdog *watchdog = watchdog_of(process);
    bool answered =
        has_prober(watchdog->shoot) && client_discover(process) == API_OK && read_shoot(process);
    LeaseVerdict verdict = answered ? take_census(watchdog).verdict : LEASES_TOO_FEW;
    if (verdict == LEASES_EXPIRED)
        scale_down(watchdog);
    else if (verdict == LEASES_FRESH)
        scale_up(watchdog);
    watchdog->rhythm = process_now(process) + PROBE_INTERVAL;
    watchdog->probing =
        has_prober(watchdog->shoot) && (!answered || has_stopped_any(watchdog->shoot));
    if (watchdog->probing)
        queue_add_after(&watchdog->probes, key, PROBE_INTERVAL);
    else
        rouse(process);
    return API_OK;
}

void watchdog_start_prober(Watchdog *watchdog) {
    Process *process = &watchdog->process;
    watchdog->rhythm = process_now(process) + INITIAL_DELAY;
    if (process->state == PROCESS_RUNNING && has_stopped_any(watchdog->shoot))
        begin_probing(watchdog, watchdog->rhythm);
    else
        rouse(process);
}

static void forget(ProcessPart *memory) {
    Watchdog *watchdog = CONTAINER_OF(memory, Watchdog, memory);
    timer_stop(watchdog->process.sim, &watchdog->vigil);
    watchdog->probing = false;
}

static void start(Process *process) {
    Watchdog *watchdog = watchdog_of(process);
    queue_init(&watchdog->probes, process,
               (QueueOptions){.actor = ACTOR_WATCHDOG,
                              .kind = KIND_POOL,
                              .has_single_key = true,
                              .reconcile = probe,
                              .workers = 1});
    watchdog->memory = (ProcessPart){.drop = forget};
    process_add_part(process, &watchdog->memory);
}

static void run(Process *process) {
    watchdog_start_prober(watchdog_of(process));
}

void watchdog_launch(Watchdog *watchdog, Shoot *shoot, const Policy *policy) {
    static const Program program = {PROCESS_WATCHDOG, .start = start, .run = run};
    watchdog->shoot = shoot;
    process_launch(&watchdog->process, shoot->api, policy, &program);
    world_on_silence(shoot->world, rouse, &watchdog->process);
}
