#include "cluster/play/preparation.h"

#include "cluster/manifests/decode.h"
#include "model/objects/metadata.h"

// The pool must have been ready for this long, so that the controllers are at rest.
#define CALM (4 * SECOND)

int32_t workload_of_pod(const ClusterSpec *spec, const Doc *pod) {
    g_autofree char *name = g_strdup(text_at(owner_of(pod), "name"));
    if (is_text_at(owner_of(pod), "kind", "ReplicaSet") && strchr(name, '-') != NULL)
        *strrchr(name, '-') = '\0';
    for (uint32_t i = 0; i < spec->workload_count; i++)
        if (g_str_equal(spec->workloads[i].name, name))
            return (int32_t)i;
    return UNSET;
}

static bool is_ready(const Doc *object) {
    return !is_deleting(object) && is_text_at(condition_of(object, "Ready"), "status", "True");
}

typedef struct {
    int32_t all, ready;
} Count;

static Count count_pods(const Roster *roster, const ClusterSpec *spec, uint32_t workload) {
    g_autoptr(GPtrArray) pods = roster_present(roster, API_POD);
    Count count = {0};
    for (guint i = 0; i < pods->len; i++) {
        const Doc *pod = ((const Listed *)pods->pdata[i])->manifest;
        bool counts = workload_of_pod(spec, pod) == (int32_t)workload &&
                      !is_text_at(pod, "status.phase", "Failed");
        count.all += counts;
        count.ready += counts && (is_ready(pod) || *text_at(pod, "spec.nodeName") == '\0');
    }
    return count;
}

bool check_workloads(const Playground *playground, const ClusterSpec *spec, GError **error) {
    for (uint32_t i = 0; i < spec->workload_count; i++) {
        const WorkloadSpec *workload = &spec->workloads[i];
        if (workload->replicas > 0 && count_pods(playground->roster, spec, i).all == 0)
            input_error(error, INPUT_ERROR_INVALID, (Place){0},
                        "the cluster has no pods of the workload %s; deploy it under that name, on "
                        "the playground's nodes",
                        workload->name);
    }
    return *error == NULL;
}

const char *absent_process(const Playground *playground) {
    for (ProcessId process = 0; process < (int)PROXIED_COUNT; process++)
        if (!proxy_is_watching(playground->proxy, process, API_MACHINE))
            return actor_info[process_actor[process]].name;
    return NULL;
}

static bool is_marked(const Doc *object, Kind kind) {
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        const Doc *value = key->kind == kind ? annotation_of(object, key->name) : NULL;
        if (value != NULL && ((key->type == METADATA_PRESERVE && *value->text != '\0') ||
                              (key->type == METADATA_PRIORITY &&
                               metadata_parse(key, value->text).number != PRIORITY_DEFAULT)))
            return true;
    }
    return false;
}

static bool is_closed(const Doc *node, const ClusterSpec *spec) {
    FOR_EACH_ITEM (taint, field_at(node, "spec.taints"))
        for (Taint own = TAINT_TO_BE_DELETED; own <= TAINT_PRESERVED; own++)
            if (is_text_at(taint, "key", spec->taint_keys[own]))
                return true;
    return is_true_at(node, "spec.unschedulable");
}

// A new machine is the one sure way back to the start.
static bool is_spoilt(const Roster *roster, const ClusterSpec *spec, const Listed *machine) {
    const Listed *node = roster_node_of(roster, machine);
    const char *phase = text_at(machine->manifest, "status.currentStatus.phase");
    return machine->is_touched || is_marked(machine->manifest, KIND_MACHINE) ||
           g_str_equal(phase, "Failed") ||
           (node != NULL && (node->is_touched || is_marked(node->manifest, KIND_NODE) ||
                             is_closed(node->manifest, spec)));
}

static char *pool_why_unready(const Playground *playground, const ClusterSpec *spec,
                              uint32_t pool) {
    const Roster *roster = playground->roster;
    const char *name = playground->venue.pools[pool];
    g_autoptr(GPtrArray) machines = roster_present(roster, API_MACHINE);
    const Doc *deployment = roster_find(roster, API_MACHINE_DEPLOYMENT, "", name)->manifest;
    const char *class = template_name_of(deployment);
    if (*label_of(deployment, "freeze") != '\0')
        return g_strdup_printf("MCM to unfreeze %s", name);
    Count count = {0};
    for (guint i = 0; i < machines->len; i++) {
        const Listed *machine = machines->pdata[i], *node = roster_node_of(roster, machine);
        count.all += machine->pool == pool;
        count.ready += machine->pool == pool && node != NULL && is_ready(node->manifest) &&
                       !is_deleting(machine->manifest) && !is_spoilt(roster, spec, machine) &&
                       g_str_equal(template_name_of(machine->manifest), class) &&
                       is_text_at(machine->manifest, "status.currentStatus.phase", "Running");
    }
    int32_t wanted = spec->pools[pool].replicas;
    return count.all != wanted || count.ready != wanted
               ? g_strdup_printf("%s to settle at %d, with only healthy machines", name, wanted)
               : NULL;
}

static char *why_unready(const Playground *playground, const ClusterSpec *spec) {
    char *why = absent_process(playground) != NULL
                    ? g_strdup_printf("the process %s to come back", absent_process(playground))
                : playground->errands->len > 0 ? g_strdup("kubectl")
                                               : NULL;
    for (uint32_t i = 0; why == NULL && i < spec->pool_count; i++)
        why = pool_why_unready(playground, spec, i);
    for (uint32_t i = 0; why == NULL && i < spec->workload_count; i++) {
        const WorkloadSpec *workload = &spec->workloads[i];
        Count count = count_pods(playground->roster, spec, i);
        if (count.ready != count.all ||
            (!workload->pod.daemon_set && count.all != workload->replicas))
            why = g_strdup_printf("the workload %s to have %d pods, all ready or unscheduled",
                                  workload->name, workload->replicas);
    }
    return why;
}

static bool await_controllers(Playground *playground, WallTime end) {
    const char *folder = playground->settings.kubeconfigs;
    g_autofree char *invitation =
        g_strdup_printf("start MCM's two processes with these, in the namespace %s:\n"
                        "  --control-kubeconfig=%s/mcm-control.kubeconfig "
                        "--target-kubeconfig=%s/mcm-target.kubeconfig\n"
                        "  --control-kubeconfig=%s/provider-control.kubeconfig "
                        "--target-kubeconfig=%s/provider-target.kubeconfig",
                        playground->namespace, folder, folder, folder, folder);
    if (absent_process(playground) != NULL)
        playground->settings.say(invitation);
    for (const char *absent; (absent = absent_process(playground)) != NULL;)
        if (!playground_serve(playground, SECOND / 10) || wall_now() > end)
            return loop_fail(playground->loop, "the process %s has not come to watch machines",
                             absent);
    return true;
}

static void replace_spoilt(Playground *playground, const ClusterSpec *spec) {
    g_autoptr(GPtrArray) orders = orders_new(),
                         machines = roster_present(playground->roster, API_MACHINE);
    for (guint i = 0; i < machines->len; i++) {
        const Listed *machine = machines->pdata[i];
        if (!is_deleting(machine->manifest) && is_spoilt(playground->roster, spec, machine))
            order_deletion(orders, &playground->venue, API_MACHINE, name_of(machine->manifest),
                           ACTOR_USER);
    }
    playground_order(playground, orders);
}

bool prepare(Playground *playground, const ClusterSpec *spec) {
    WallTime end = wall_now() + playground->settings.patience;
    if (!await_controllers(playground, end))
        return false;
    g_autoptr(GPtrArray) orders = orders_new();
    for (uint32_t pool = 0; pool < spec->pool_count; pool++)
        order_reset(orders, &(Translation){&playground->venue, spec, 0}, pool);
    playground_order(playground, orders);
    g_autofree char *told = g_strdup("kubectl");
    for (WallTime unready = wall_now(), replaced = 0; wall_now() < unready + CALM;) {
        if (playground->errands->len == 0 && wall_now() > replaced + CALM) {
            replace_spoilt(playground, spec);
            replaced = wall_now();
        }
        if (!playground_serve(playground, SECOND / 10))
            return false;
        g_autofree char *why = why_unready(playground, spec),
                        *text = g_strconcat("waiting for ", why, NULL);
        if (why == NULL)
            continue;
        unready = wall_now();
        if (unready > end)
            return loop_fail(playground->loop, "gave up %s", text);
        if (playground->errands->len == 0 && !g_str_equal(why, told)) {
            playground->settings.say(text);
            g_free(told);
            told = g_steal_pointer(&why);
        }
    }
    return true;
}
