// pkg/daemon: ask for a drain, reboot, ask for an uncordon, report. It trusts the drain
// controller's annotation, and looks at neither the cordon nor the pods.
//
// Each function that returns a bool returns false once the Node is deleted, which ends the daemon.
#include "model/mco/daemon.h"

#include "model/mco/controller.h"
#include "model/mco/ticker.h"

#define REACTION_TIME SECOND
#define POLL_PERIOD (10 * SECOND)
#define DRAIN_TIMEOUT HOUR
#define UNCORDON_TIMEOUT (10 * MINUTE)

typedef struct {
    Observer observer;
    Api *api;
    const Policy *policy;
    World *world;
    TaskGroup tasks;
    Table busy; // of Daemon
} Daemons;

typedef struct {
    Daemons *all;
    Sim *sim;
    Name node;
    Signal node_changed;
    McoAnnotations annotations; // what it last wrote, or is about to
} Daemon;

static const Node *true_node(const Daemon *daemon) {
    return store_node(&daemon->all->api->truth, daemon->node);
}

static bool await(Daemon *daemon, bool (*holds)(const Node *node)) {
    while (true_node(daemon) != NULL && !holds(true_node(daemon)))
        signal_wait(daemon->sim, &daemon->node_changed, FOREVER);
    return true_node(daemon) != NULL;
}

// The time from a change of the node to the daemon's acting on what its watch shows.
static void notice(const Daemon *daemon) {
    const Api *api = daemon->all->api;
    task_sleep(daemon->sim, api->spec->world.watch_latency);
    while (faults_is_cut_off(&api->faults, CLUSTER_TARGET))
        task_sleep_until(daemon->sim, api->faults.outage_until[CLUSTER_TARGET], TURN_WORKER);
    task_sleep(daemon->sim, REACTION_TIME);
}

static ApiError send(const Daemon *daemon, Verb verb, Node *node, Patch patch) {
    return client_send(daemon->all->api, NULL,
                       &(Request){.name = daemon->node,
                                  .object = &node->meta,
                                  .patch = patch,
                                  .verb = verb,
                                  .kind = KIND_NODE});
}

static void copy_own_annotations(AnyObject *live, const AnyObject *wanted) {
    McoAnnotations *annotations = &live->node.annotations.mco;
    annotations->current_config = wanted->node.annotations.mco.current_config;
    annotations->desired_drain = wanted->node.annotations.mco.desired_drain;
    annotations->desired_drain_config = wanted->node.annotations.mco.desired_drain_config;
    annotations->state = wanted->node.annotations.mco.state;
}

static void clear_applied_drain(AnyObject *live, const AnyObject *wanted) {
    live->node.annotations.mco.applied_drain = DRAIN_VERB_NONE;
    live->node.annotations.mco.applied_drain_config = 0;
}

static bool annotate(const Daemon *daemon, Patch patch) {
    for (;; task_sleep(daemon->sim, REACTION_TIME)) {
        Node node = {.meta = {.name = daemon->node, .kind = KIND_NODE},
                     .annotations.mco = daemon->annotations};
        ApiError error = send(daemon, VERB_PATCH, &node, patch);
        if (error == API_OK || error == API_NOT_FOUND)
            return error == API_OK;
    }
}

static bool await_controller(Daemon *daemon, Duration timeout) {
    Ticker ticker = {daemon->sim->now, POLL_PERIOD, daemon->sim->now + timeout};
    while (ticker_wait(daemon->sim, &ticker)) {
        Node node;
        ApiError error = send(daemon, VERB_GET, &node, NULL);
        if (error == API_NOT_FOUND || (error == API_OK && drain_request_is_applied(&node)))
            return error == API_OK;
    }
    PROBE(daemon->sim, "mco/daemon-degrades");
    daemon->annotations.state = DAEMON_DEGRADED;
    if (!annotate(daemon, copy_own_annotations) || !await(daemon, drain_request_is_applied))
        return false;
    notice(daemon);
    return true;
}

static bool is_drained(const Daemon *daemon) {
    Api *api = daemon->all->api;
    Request list = {.name = {NAME_ANY, NAME_ANY}, .verb = VERB_LIST, .kind = KIND_POD};
    Node node;
    return send(daemon, VERB_GET, &node, NULL) == API_OK && node.spec.unschedulable &&
           client_send(api, NULL, &list) == API_OK &&
           store_node_load(&api->truth, daemon->node)->workload_pods == 0;
}

// The request names the config that is desired by now, and one that has been served is not
// repeated.
static bool perform_drain(Daemon *daemon) {
    UPSTREAM_NOTE("performDrain", true);
    daemon->sim->task->scope.function = "performDrain";
    const Node *node = true_node(daemon);
    if (node == NULL)
        return false;
    const McoAnnotations *seen = &node->annotations.mco;
    bool served = seen->applied_drain == DRAIN_VERB_DRAIN &&
                  seen->applied_drain_config == seen->desired_config;
    daemon->annotations.desired_drain = DRAIN_VERB_DRAIN;
    daemon->annotations.desired_drain_config = seen->desired_config;
    if (!served &&
        !(annotate(daemon, copy_own_annotations) && await_controller(daemon, DRAIN_TIMEOUT)))
        return false;
    while (policy_is_on(daemon->all->policy, SWITCH_DAEMON_CONFIRMS_DRAIN) && !is_drained(daemon))
        if (!annotate(daemon, clear_applied_drain) || !await_controller(daemon, DRAIN_TIMEOUT))
            return false;
    return true;
}

static bool is_back(const Node *node) {
    return !node->status.rebooting && node_is_ready(node);
}

static bool reboot(Daemon *daemon) {
    return world_reboot_node(daemon->all->world, ACTOR_DAEMON, daemon->node) &&
           await(daemon, is_back);
}

static bool complete_update(Daemon *daemon, uint16_t config) {
    UPSTREAM_NOTE("completeUpdate", true);
    daemon->sim->task->scope.function = "completeUpdate";
    daemon->annotations.desired_drain_config = config;
    daemon->annotations.desired_drain = DRAIN_VERB_UNCORDON;
    if (!annotate(daemon, copy_own_annotations) || !await_controller(daemon, UNCORDON_TIMEOUT))
        return false;
    task_sleep(daemon->sim, REACTION_TIME);
    daemon->annotations.current_config = config;
    daemon->annotations.state = DAEMON_DONE;
    return annotate(daemon, copy_own_annotations);
}

static bool needs_update(const Node *node) {
    return node != NULL &&
           node->annotations.mco.desired_config != node->annotations.mco.current_config;
}

// If another config is desired after the reboot, its update follows with no uncordon between.
static bool update(Daemon *daemon) {
    MODELS("updateConfigAndState");
    daemon->annotations = true_node(daemon)->annotations.mco;
    daemon->annotations.state = DAEMON_WORKING;
    uint16_t config = daemon->annotations.desired_config;
    notice(daemon);
    while (perform_drain(daemon) && reboot(daemon)) {
        task_sleep(daemon->sim, REACTION_TIME);
        const Node *node = true_node(daemon);
        if (node == NULL || node->annotations.mco.desired_config == config)
            return complete_update(daemon, config);
        PROBE(daemon->sim, "mco/update-follows-update");
        config = node->annotations.mco.desired_config;
    }
    return false;
}

static void run(void *context, size_t index) {
    Daemon *daemon = context;
    while (needs_update(true_node(daemon)) && update(daemon))
        continue;
    table_remove(&daemon->all->busy, &daemon->sim->arena, daemon->node);
}

static void wake(Daemons *all, Name name, const Node *node) {
    Sim *sim = all->api->sim;
    Daemon *daemon = table_find(&all->busy, name);
    if (daemon != NULL) {
        signal_all(sim, &daemon->node_changed);
    } else if (needs_update(node)) {
        daemon = table_ensure(&all->busy, &sim->arena, name);
        *daemon = (Daemon){.all = all, .sim = sim, .node = name};
        task_spawn(sim, &all->tasks, ACTOR_DAEMON, run, daemon);
    }
}

static void node_changed(Observer *observer, const Change *change) {
    wake(CONTAINER_OF(observer, Daemons, observer), change->name, as_node(change->after));
}

void daemons_launch(Api *api, const Policy *policy, World *world) {
    Daemons *all = ARENA_NEW(&api->sim->arena, Daemons);
    *all = (Daemons){.observer = {.kinds = KIND_BIT(KIND_NODE), .changed = node_changed},
                     .api = api,
                     .policy = policy,
                     .world = world,
                     .busy = TABLE_OF(Daemon)};
    task_group_init(&all->tasks);
    api_observe(api, &all->observer);
    FOR_EACH_OBJECT (Node, node, &api->truth)
        wake(all, node->meta.name, node);
}
