// Writes how the controllers are run: `defaults`, `policy`, `flags`, `autoscaler` and `world`. A
// command line counts for more than the Shoot from which Gardener would derive it.
#include "cluster/import/sketch.h"
#include "cluster/manifests/authors.h"
#include "cluster/manifests/command_line.h"
#include "lang/cluster_keys.h"

// What is found, by the scenario's keys.
typedef struct {
    Sketch *sketch;
    Doc *flags, *autoscaler_flags, *world, *policy;
    bool has_autoscaler, has_mcm, is_gardeners;
} Finder;

// Gardener's names are the flags' in camel case.
static char *flag_for(const char *setting) {
    GString *flag = g_string_new("");
    for (const char *at = setting; *at != '\0'; at++)
        g_string_append_printf(flag, g_ascii_isupper(*at) ? "-%c" : "%c", g_ascii_tolower(*at));
    g_string_replace(flag, "termination-seconds", "termination-sec", 1);
    g_string_replace(flag, "verbosity", "v", 1);
    return g_string_free(flag, FALSE);
}

static void take_setting(Finder *finder, const Doc *setting) {
    g_autofree char *flag = flag_for(setting->key),
                    *argument = g_strconcat(flag, "=", setting->text, NULL);
    sketch_omit(finder->sketch, !command_line_take(finder->autoscaler_flags, argument),
                "The autoscaler's setting %s", setting->key);
}

// Of an IPv4 range; 0 for anything else.
static int64_t addresses_in(const char *range) {
    const char *slash = strchr(range, '/');
    guint64 length = 0;
    return slash != NULL && strchr(range, ':') == NULL &&
                   g_ascii_string_to_unsigned(slash + 1, 10, 0, 32, &length, NULL)
               ? (int64_t)1 << (32 - length)
               : 0;
}

// CalculateMaxNodesForShootNetworks; 0 for no limit.
static int64_t max_nodes_of(Sketch *sketch) {
    int32_t mask = count_at(sketch->shoot, "spec.kubernetes.kubeControllerManager.nodeCIDRMaskSize",
                            24, &sketch->error);
    int64_t subnets = addresses_in(text_at(sketch->shoot, "spec.networking.pods")) >>
                      (32 - MIN(mask, 32)),
            hosts = addresses_in(text_at(sketch->shoot, "spec.networking.nodes")) - 2;
    return hosts > 0 ? MIN(subnets, hosts) : subnets;
}

static void read_autoscaling(Finder *finder) {
    Sketch *sketch = finder->sketch;
    bool has_priorities = false;
    FOR_EACH_ITEM (worker, field_at(sketch->shoot, "spec.provider.workers")) {
        finder->has_autoscaler |= count_at(worker, "maximum", 0, &sketch->error) >
                                  count_at(worker, "minimum", 0, &sketch->error);
        has_priorities |= field_at(worker, "priority") != NULL;
    }
    FOR_EACH_ITEM (setting, field_at(sketch->shoot, "spec.kubernetes.clusterAutoscaler"))
        if (setting->key != NULL && setting->type != DOC_NULL && finder->has_autoscaler)
            take_setting(finder, setting);
    const char *expander = text_at(finder->autoscaler_flags, "expander");
    g_autofree char *chain =
        g_strconcat("expander=priority,", *expander ? expander : "least-waste", NULL);
    if (has_priorities && strstr(expander, "priority") == NULL &&
        !command_line_take(finder->autoscaler_flags, chain))
        with_text(finder->autoscaler_flags, "expander", "priority");
    int64_t most = max_nodes_of(sketch);
    if (most > 0 && most <= MAX_MACHINES)
        with_count(finder->autoscaler_flags, "max-nodes-total", most);
}

static const struct {
    const char *flag, *of_shoot, *key, *usual;
} world_settings[] = {
    {"--node-monitor-grace-period=", "kubeControllerManager.nodeMonitorGracePeriod",
     "nodeMonitorGrace", "40s"},
    {"--default-unreachable-toleration-seconds=",
     "kubeAPIServer.defaultUnreachableTolerationSeconds", "defaultUnreachableTolerationSeconds",
     "300"},
    {"--default-not-ready-toleration-seconds=", "kubeAPIServer.defaultNotReadyTolerationSeconds",
     "defaultNotReadyTolerationSeconds", "300"},
    {"--profile=", "kubeScheduler.profile", "schedulerProfile", "balanced"},
};

// --nodes=MIN:MAX:NAMESPACE.NAME
static void take_limits(Sketch *sketch, const char *value) {
    g_auto(GStrv) parts = g_strsplit(value, ":", 3);
    const char *dot = g_strv_length(parts) == 3 ? strchr(parts[2], '.') : NULL;
    SketchPool *pool = dot != NULL ? g_tree_lookup(sketch->pool_by_source, dot + 1) : NULL;
    sketch_omit(sketch, pool == NULL, "The autoscaler's limits for pools that are not here");
    if (pool == NULL)
        return;
    pool->min = (int32_t)MIN(g_ascii_strtoull(parts[0], NULL, 10), MAX_MACHINES);
    pool->max = (int32_t)MIN(g_ascii_strtoull(parts[1], NULL, 10), MAX_MACHINES);
}

static void take_argument(Finder *finder, Actor actor, const char *argument, Doc *flags) {
    if (actor == ACTOR_AUTOSCALER && g_str_has_prefix(argument, "--nodes=")) {
        take_limits(finder->sketch, argument + strlen("--nodes="));
    } else if (actor == ACTOR_WORLD) {
        for (size_t i = 0; i < COUNT_OF(world_settings); i++)
            if (g_str_has_prefix(argument, world_settings[i].flag))
                with_text(finder->world, world_settings[i].key, strchr(argument, '=') + 1);
    } else {
        sketch_omit(finder->sketch, !command_line_take(flags, argument), "The %s's flag %.*s",
                    actor_info[actor].name, (int)strcspn(argument, "="), argument);
    }
}

// The newest profile that is no newer than the image's tag.
static void take_version(Finder *finder, const char *image) {
    const char *tag = g_strrstr(image, ":v0.");
    char *end = NULL;
    guint64 minor = tag != NULL ? g_ascii_strtoull(tag + strlen(":v0."), &end, 10) : 0,
            patch = tag != NULL && *end == '.' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
    g_autofree char *version =
        g_strdup_printf("v0.%02u.%u", (guint)MIN(minor, 99), (guint)MIN(patch, 9));
    Profile profile = PROFILE_V0_61_0;
    while (*profile_info[profile + 1].name == 'v' &&
           strcmp(profile_info[profile + 1].name, version) <= 0)
        profile++;
    bool is_past =
        *profile_info[profile + 1].name != 'v' && strcmp(profile_info[profile].name, version) < 0;
    if (tag != NULL && !is_past)
        with_text(finder->policy, "mcm", profile_info[profile].name);
    sketch_omit(finder->sketch, tag != NULL && strcmp(profile_info[profile].name, version) != 0,
                "MCM's version %s, which has no profile of its own", version);
}

static void read_container(Finder *finder, const Doc *container) {
    const Doc *command = field_at(container, "command");
    g_autoptr(Doc) words = doc_new(DOC_LIST), flags = doc_new(DOC_MAP);
    FOR_EACH_ITEM (word, command)
        doc_append(words, doc_copy(word));
    FOR_EACH_ITEM (word, field_at(container, "args"))
        doc_append(words, doc_copy(word));
    g_autofree char *program =
        g_path_get_basename(items_of(command) ? command->items[0]->text : "");
    Actor actor = author_named(program, text_at(container, "name"));
    if (actor != ACTOR_MCM && actor != ACTOR_PROVIDER && actor != ACTOR_AUTOSCALER &&
        actor != ACTOR_WORLD)
        return;
    for (guint i = 0; i < words->count; i++) {
        const char *word = words->items[i]->text,
                   *next = i + 1 < words->count ? words->items[i + 1]->text : "-";
        g_autofree char *argument =
            g_strconcat(word, strchr(word, '=') == NULL && *next != '-' ? "=" : NULL, next, NULL);
        if (*word == '-')
            take_argument(finder, actor, argument, flags);
    }
    if (actor != ACTOR_WORLD)
        command_line_merge(actor == ACTOR_AUTOSCALER ? finder->autoscaler_flags : finder->flags,
                           flags, actor_info[actor].process);
    if (actor == ACTOR_MCM)
        take_version(finder, text_at(container, "image"));
    finder->has_autoscaler |= actor == ACTOR_AUTOSCALER;
    finder->has_mcm |= actor == ACTOR_MCM || actor == ACTOR_PROVIDER;
}

static void read_control_plane(Finder *finder) {
    FOR_EACH_IN_TREE (entry, finder->sketch->inventory->control_plane) {
        const Doc *deployment = g_tree_node_value(entry);
        finder->is_gardeners |= g_str_has_prefix(namespace_of(deployment), "shoot-");
        sketch_omit(finder->sketch, is_text_at(deployment, "spec.replicas", "0"),
                    "That %s is scaled to 0", name_of(deployment));
        FOR_EACH_ITEM (container, field_at(deployment, "spec.template.spec.containers"))
            read_container(finder, container);
    }
}

static void write_unless_empty(Doc *parent, const char *key, const Doc *map) {
    copy_field(parent, key, map->count > 0 ? map : NULL);
}

void write_controllers(Sketch *sketch) {
    g_autoptr(Doc) flags = doc_new(DOC_MAP), autoscaler_flags = doc_new(DOC_MAP),
                   world = doc_new(DOC_MAP), policy = doc_new(DOC_MAP);
    Finder finder = {sketch, flags,  autoscaler_flags,
                     world,  policy, .is_gardeners = sketch->shoot != NULL};
    const Doc *logged = sketch->inventory->flags;
    for (size_t i = 0; i < COUNT_OF(world_settings); i++)
        copy_field(
            world, world_settings[i].key,
            field_at(field_at(sketch->shoot, "spec.kubernetes"), world_settings[i].of_shoot));
    read_autoscaling(&finder);
    read_control_plane(&finder);
    for (size_t i = 0; i < COUNT_OF(world_settings); i++)
        if (is_text_at(world, world_settings[i].key, world_settings[i].usual))
            doc_remove(world, world_settings[i].key);
    if (logged != NULL)
        doc_merge(flags, logged);
    // Gardener never leaves MCM at the binary's rate.
    if (is_text_at(doc_get(flags, "mcm.kube-api-qps"), "", "20") ||
        (finder.has_mcm && !finder.is_gardeners))
        with_text(sketch->scenario, "defaults", "binary");
    command_line_drop_defaults(flags, sketch_is_gardeners(sketch));
    write_unless_empty(sketch->scenario, "policy", policy);
    write_unless_empty(sketch->scenario, "flags", flags);
    bool has_groups = false; // OpenShift's autoscaler has its own, which are not modelled
    for (guint i = 0; i < sketch->pools->len; i++)
        has_groups |= ((SketchPool *)sketch->pools->pdata[i])->manager == MANAGER_MCM;
    if (finder.has_autoscaler && has_groups)
        write_unless_empty(
            doc_set(sketch->scenario, "autoscaler",
                    with_text(NULL, "defaults", finder.is_gardeners ? "gardener" : "binary")),
            "flags", autoscaler_flags);
    write_unless_empty(sketch->scenario, "world", world);
    bool has_pools = inventory_has(sketch->inventory, API_MACHINE_DEPLOYMENT);
    sketch_omit(sketch, has_pools && !finder.has_mcm && logged == NULL,
                "MCM's version and flags, which are in its Deployment");
    sketch_omit(sketch,
                has_pools && sketch->shoot == NULL && !finder.has_autoscaler &&
                    !sketch->inventory->is_of_history,
                "The autoscaler, whose limits are in its Deployment and in the Shoot");
    sketch_omit(sketch, is_true_at(sketch->shoot, "spec.hibernation.enabled"),
                "The Shoot's hibernation");
}
