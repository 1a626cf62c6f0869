// Faults of the controllers and of their API servers.
#include "lang/actions/table.h"
#include "model/kube/process.h"

// NULL if this cluster has no such process.
static Process *process_of(const ActionCall *call) {
    return call->api->processes[actor_info[call->arguments->actor].process];
}

static bool pause_controller(ActionCall *call) {
    faults_pause(&call->api->faults, call->arguments->actor, call->arguments->length);
    return process_of(call) != NULL;
}

static bool lag(ActionCall *call) {
    const Arguments *arguments = call->arguments;
    faults_lag(&call->api->faults, actor_info[arguments->actor].process, arguments->kind,
               arguments->by, arguments->length);
    checks_note_lag(call->scope->checks, arguments->by);
    return process_of(call) != NULL &&
           (process_of(call)->program->watched & KIND_BIT(arguments->kind)) != 0;
}

static bool restart(ActionCall *call) {
    return process_of(call) != NULL && process_restart(process_of(call), call->arguments->length);
}

static bool cut_off(ActionCall *call) {
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        if (call->arguments->choice == cluster || call->arguments->choice == CLUSTER_COUNT)
            world_cut_off(call->world, cluster, call->arguments->length);
    return true;
}

static bool fail_requests(ActionCall *call) {
    const Arguments *arguments = call->arguments;
    call->scope->ordered_fault = faults_fail_requests(
        &call->api->faults,
        (RequestFault){.actor = arguments->actor,
                       .verb = arguments->verb,
                       .kind = arguments->kind,
                       .name = call->targets.count > 0 ? call->targets.items[0] : EVERY_NAME,
                       .error = arguments->api_error,
                       .times = arguments->count != UNSET ? arguments->count : 1});
    return true;
}

static void read_fault_object(Reader *reader, const Doc *doc, Arguments *arguments) {
    const Doc *name = doc_get(doc, "name");
    if (name == NULL || strcmp(name->text, "*") == 0)
        return;
    if (arguments->kind == KIND_COUNT) {
        reader_fail(reader, name->key_place, "'name' needs a 'kind' beside it");
        return;
    }
    key_target.read(reader, name, &(Key){.kind = arguments->kind}, &arguments->target);
    if (arguments->target.names.count > 1)
        reader_fail(reader, name->place, "name one object here, or one pool's with '*'");
}

// clang-format off
#define PROCESS NEEDS("process", key_actor, actor, "The process.", .words = "mcm|provider|mco|autoscaler|watchdog|worker-controller")

const Action fault_actions[] = {
    {"pause", KEYS(NEEDS("controller", key_actor, actor, "The controller.",
                         .words = "machinedeployment|machineset|machine|drain|autoscaler|watchdog|worker-controller"), FOR),
     ACTS_ONCE, pause_controller, .meaning = "The controller starts no new reconcile."},
    {"lag", KEYS(PROCESS, NEEDS("kind", key_kind, kind, "The kind whose changes are late."),
                 NEEDS("by", key_duration, by, "How much later they arrive."), FOR),
     ACTS_ONCE, lag, .meaning = "Changes made in the window reach the process late."},
    {"restart", KEYS(PROCESS, MAY_HAVE("down", key_duration, length, "How long it stays down; by default 0s.")),
     ACTS_ONCE, restart, .meaning = "The process dies, with its caches and queues, and starts again."},
    {"api-outage", KEYS(NEEDS("cluster", key_choice, choice, "Whose API server is down.", .words = "control|target|both"), FOR),
     ACTS_ONCE, cut_off, .meaning = "Controllers' requests fail with 503, and watch events wait."},
    {"api-fault", KEYS(MAY_HAVE("actor", key_any_actor, actor, "An actor, a controller or a process; by default any."),
                       MAY_HAVE("verb", key_verb, verb, "By default any request; cache-get makes a lister fail."),
                       MAY_HAVE("kind", key_kind, kind, "By default any."),
                       {"name", NULL, .meaning = "One object of that kind; by default any."},
                       MAY_HAVE("error", key_api_error, api_error, "A name or an HTTP status; by default InternalError."),
                       MAY_HAVE("times", key_count, count, "How many requests fail; by default 1.", .least = 1)),
     ACTS_ONCE, fail_requests, .meaning = "The next matching requests fail, without taking effect.", .read_rest = read_fault_object, .names_future = true},
    {0},
};
// clang-format on
