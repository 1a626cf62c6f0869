#include "config.h"

#include "cluster/play/playground.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/un.h>
#include <unistd.h>

#define POLL ((Duration)10)

// For kubectl to answer, and for a hook to end its faults.
#define COMMAND_TIMEOUT MINUTE

typedef struct {
    Order *order;
    Child *child; // NULL until its turn
    WallTime start;
} Errand;

static void errand_free(void *data) {
    Errand *errand = data;
    g_clear_pointer(&errand->child, child_free);
    order_free(errand->order);
    g_free(errand);
}

static void conclude(Playground *playground, const Errand *errand) {
    g_autofree char *text = words_text(errand->order->words);
    if (!errand->child->succeeded)
        loop_fail(playground->loop, "this failed: %s\n%s", text, errand->child->complaint);
    else if (playground->listener != NULL)
        playground->listener->done(playground->listener, errand->order, errand->child->output);
}

static void run_errands(Playground *playground) {
    GPtrArray *errands = playground->errands;
    for (guint i = 0; i < errands->len && playground->loop->failure == NULL;) {
        Errand *errand = errands->pdata[i];
        bool is_hook = errand->order->kind == API_KIND_COUNT;
        if (errand->child == NULL) {
            errand->start = wall_now();
            errand->child = child_start(playground->loop, (char **)errand->order->words->pdata);
            if (errand->child == NULL)
                return;
            playground->has_used_hook |= is_hook;
            g_ptr_array_add(playground->settings.changed, words_text(errand->order->words));
        }
        if (errand->child->pid == 0) {
            conclude(playground, errand);
            g_ptr_array_remove_index(errands, i);
        } else if (is_hook) {
            i++;
        } else {
            if (wall_now() > errand->start + COMMAND_TIMEOUT)
                loop_fail(playground->loop, "kubectl has not answered for a minute");
            return;
        }
    }
}

// The last guard: whatever a step names, only the playground is written to.
void playground_order(Playground *playground, GPtrArray *orders) {
    while (orders->len > 0) {
        Errand errand = {.order = g_ptr_array_steal_index(orders, 0)};
        const Order *order = errand.order;
        Listed *listed = order->kind != API_KIND_COUNT
                             ? roster_find(playground->roster, order->kind, "", order->object)
                             : NULL;
        if (listed != NULL && listed->is_member)
            listed->is_touched = true;
        else if (order->kind != API_KIND_COUNT)
            loop_fail(playground->loop, "%s is not of the playground", order->object);
        g_ptr_array_add(playground->errands, g_memdup2(&errand, sizeof errand));
    }
}

bool playground_serve(Playground *playground, Duration length) {
    WallTime end = wall_now() + length;
    do {
        run_errands(playground);
    } while (loop_serve(playground->loop, CLAMP(end - wall_now(), 0, POLL)) && wall_now() < end);
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
        const Child *child = playground->kubectl_proxies[cluster];
        if (child != NULL && child->pid == 0)
            loop_fail(playground->loop, "kubectl proxy has ended: %s", child->complaint);
    }
    return playground->loop->failure == NULL;
}

static Doc *get_deployments(Playground *playground) {
    g_autoptr(GPtrArray) words = words_to_list_pools(&playground->venue);
    g_autoptr(Child) child = child_start(playground->loop, (char **)words->pdata);
    while (child != NULL && child->pid != 0 && playground_serve(playground, POLL))
        continue;
    if (child == NULL || child->pid != 0)
        return NULL;
    if (child->succeeded)
        return records_parse((Bytes){child->output, strlen(child->output)});
    loop_fail(playground->loop, "kubectl cannot list the MachineDeployments of %s:\n%s",
              playground->venue.contexts[CLUSTER_CONTROL], child->complaint);
    return NULL;
}

// By the name that it was given; or else, for a scenario's only pool, the only playground.
static const Doc *find_deployment(const Doc *deployments, const char *name, bool may_guess) {
    const Doc *labelled = NULL;
    int count = 0;
    FOR_EACH_ITEM (deployment, deployments) {
        if (g_str_equal(name_of(deployment), name))
            return deployment;
        labelled = is_playground(deployment) ? deployment : labelled;
        count += is_playground(deployment);
    }
    return may_guess && count == 1 ? labelled : NULL;
}

static bool has_strategy(const Doc *deployment, Strategy strategy) {
    const Doc *given = field_at(deployment, "spec.strategy");
    if (is_text_at(given, "type", "InPlaceUpdate"))
        return strategy == (is_text_at(given, "inPlaceUpdate.orchestrationType", "Manual")
                                ? STRATEGY_IN_PLACE_MANUAL
                                : STRATEGY_IN_PLACE);
    return strategy ==
           (is_text_at(given, "type", "Recreate") ? STRATEGY_RECREATE : STRATEGY_ROLLING);
}

#define refuse(error, ...) input_error((error), INPUT_ERROR_INVALID, (Place){0}, __VA_ARGS__)

static void choose_pools(Playground *playground, const ClusterSpec *spec, const Doc *deployments,
                         char *const *wanted, GError **error) {
    Venue *venue = &playground->venue;
    for (uint32_t i = 0; i < spec->pool_count && *error == NULL; i++) {
        const Doc *found = find_deployment(
            deployments, wanted[i], spec->pool_count == 1 && playground->settings.may_guess_pool);
        if (found == NULL) {
            refuse(error,
                   "%s has no MachineDeployment %s in this namespace; give --namespace, or --pool "
                   "%s=NAME for one that is labelled " PLAYGROUND_LABEL "=true",
                   venue->contexts[CLUSTER_CONTROL], wanted[i], spec->pools[i].name);
        } else if (!is_playground(found)) {
            refuse(error,
                   "the MachineDeployment %s is not labelled " PLAYGROUND_LABEL "=true; label it "
                   "only if play may delete its machines",
                   name_of(found));
        } else if (g_strv_contains((const char *const *)venue->pools, name_of(found))) {
            refuse(error, "%s cannot stand for two pools", name_of(found));
        } else if (!has_strategy(found, spec->pools[i].strategy)) {
            refuse(error, "%s has another strategy than the pool %s of the scenario",
                   name_of(found), spec->pools[i].name);
        } else {
            venue->pools[i] = g_strdup(name_of(found));
            g_free(playground->namespace);
            venue->namespace = playground->namespace = g_strdup(namespace_of(found));
        }
    }
}

static bool start_kubectl_proxies(Playground *playground) {
    g_autoptr(GError) error = NULL;
    if ((playground->folder = g_dir_make_tmp("scalerace-XXXXXX", &error)) == NULL)
        return loop_fail(playground->loop, "%s", error->message);
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
        bool is_shared = !venue_has_own_cluster(&playground->venue, cluster);
        char *socket = playground->sockets[cluster] =
            g_build_filename(playground->folder, cluster_words[is_shared ? 0 : cluster], NULL);
        if (strlen(socket) >= sizeof(struct sockaddr_un){0}.sun_path)
            return loop_fail(playground->loop, "%s is too long for a socket; set TMPDIR", socket);
        if (is_shared)
            continue;
        g_autoptr(GPtrArray) words = words_to_start_proxy(&playground->venue, cluster, socket);
        playground->kubectl_proxies[cluster] = child_start(playground->loop, (char **)words->pdata);
        for (WallTime end = wall_now() + COMMAND_TIMEOUT; !g_file_test(socket, G_FILE_TEST_EXISTS);)
            if (!playground_serve(playground, POLL) || wall_now() > end)
                return loop_fail(playground->loop, "kubectl proxy has not started");
    }
    return playground_serve(playground, 5 * POLL); // a socket is there just before it listens
}

// A new file each time, so that neither a link nor an old file's mode gives the secret away.
static bool write_kubeconfig(Playground *playground, ProcessId process, ClusterId cluster) {
    g_autofree char *url = proxy_url(playground->proxy, process, cluster),
                    *path = g_strdup_printf("%s/%s-%s.kubeconfig", playground->settings.kubeconfigs,
                                            actor_info[process_actor[process]].name,
                                            cluster_words[cluster]);
    g_unlink(path);
    int file = g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0)
        g_ptr_array_add(playground->kubeconfigs, g_strdup(path));
    bool is_written =
        file >= 0 &&
        dprintf(file,
                "apiVersion: v1\nkind: Config\ncurrent-context: play\n"
                "clusters: [{name: play, cluster: {server: \"%s\"}}]\n"
                "contexts: [{name: play, context: {cluster: play, namespace: \"%s\"}}]\n",
                url, cluster == CLUSTER_CONTROL ? playground->namespace : "default") > 0;
    if (!is_written)
        loop_fail(playground->loop, "cannot write %s: %s", path, g_strerror(errno));
    return file >= 0 && close(file) == 0 && is_written;
}

static bool connect_all(Playground *playground) {
    if (!start_kubectl_proxies(playground))
        return false;
    playground->roster = roster_new(playground->loop, playground->sockets, playground->namespace,
                                    playground->venue.pools);
    for (WallTime end = wall_now() + COMMAND_TIMEOUT; !roster_catch_up(playground->roster);)
        if (!playground_serve(playground, 10 * POLL) || wall_now() > end)
            return loop_fail(playground->loop, "the cluster has not answered for a minute");
    if ((playground->proxy = proxy_new(playground->loop, playground->sockets)) == NULL)
        return false;
    g_mkdir_with_parents(playground->settings.kubeconfigs, 0700);
    for (ProcessId process = 0; process < (int)PROXIED_COUNT; process++)
        for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
            if (!write_kubeconfig(playground, process, cluster))
                return false;
    return true;
}

Playground *playground_open(const Venue *venue, const ClusterSpec *spec,
                            const PlaygroundSettings *settings, GError **error) {
    g_autoptr(Playground) playground = g_new(Playground, 1);
    *playground = (Playground){*settings, *venue, loop_new(),
                               .kubeconfigs = g_ptr_array_new_with_free_func(g_free),
                               .errands = g_ptr_array_new_with_free_func(errand_free)};
    playground->venue.pools = g_new0(char *, spec->pool_count + 1);
    playground->venue.classes = g_strdupv(venue->classes);
    g_autoptr(Doc) deployments = get_deployments(playground);
    if (deployments != NULL)
        choose_pools(playground, spec, deployments, venue->pools, error);
    if (deployments != NULL && *error == NULL && connect_all(playground))
        return g_steal_pointer(&playground);
    if (*error == NULL)
        *error = g_error_copy(playground->loop->failure);
    return NULL;
}

// Also after a failure. Only a second Ctrl-C cuts it short.
void playground_end_faults(Playground *playground) {
    if (playground->proxy != NULL)
        proxy_set_gate(playground->proxy, NULL);
    playground->listener = NULL;
    g_ptr_array_set_size(playground->errands, 0);
    GError *earlier = g_steal_pointer(&playground->loop->failure);
    g_autoptr(GPtrArray) orders = orders_new();
    if (playground->has_used_hook)
        order_hook(orders, &playground->venue, "end", NULL);
    playground_order(playground, orders);
    for (WallTime end = wall_now() + COMMAND_TIMEOUT;
         (run_errands(playground), loop_serve(playground->loop, 5 * POLL)) &&
         playground->errands->len > 0;)
        if (wall_now() > end)
            loop_fail(playground->loop, "the hook has not ended its faults within a minute");
    if (earlier != NULL && playground->errands->len + playground->has_used_hook > 0 &&
        playground->loop->failure != NULL)
        playground->settings.say(playground->loop->failure->message);
    playground->has_used_hook = false;
    if (earlier != NULL) {
        g_clear_error(&playground->loop->failure);
        playground->loop->failure = earlier;
    }
}

void playground_close(Playground *playground) {
    playground_end_faults(playground);
    g_ptr_array_unref(playground->errands);
    for (guint i = 0; i < playground->kubeconfigs->len; i++)
        g_unlink(playground->kubeconfigs->pdata[i]);
    g_ptr_array_unref(playground->kubeconfigs);
    g_clear_pointer(&playground->proxy, proxy_free);
    g_clear_pointer(&playground->roster, roster_free);
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
        g_clear_pointer(&playground->kubectl_proxies[cluster], child_free);
        if (playground->sockets[cluster] != NULL)
            g_unlink(playground->sockets[cluster]);
        g_free(playground->sockets[cluster]);
    }
    if (playground->folder != NULL)
        g_rmdir(playground->folder);
    loop_free(playground->loop);
    g_strfreev(playground->venue.pools);
    g_strfreev(playground->venue.classes);
    g_free(playground->folder);
    g_free(playground->namespace);
    g_free(playground);
}
