// What users and the autoscaler do to pools.
#include "lang/actions/table.h"
#include "lang/cluster_keys.h"
#include "model/autoscaler/steps.h"
#include "model/gardener/gardener.h"

// The target's place among the zones that share the step's numbers out.
typedef struct {
    uint32_t first, index, count;
} Sharers;

static bool covers_all(const Mention *mention, Sharers zones) {
    for (uint32_t i = 0; i < zones.count; i++)
        if (!names_cover(mention->names[KIND_POOL], (Name){zones.first + i, 0}))
            return false;
    return true;
}

// A pool's zones share where one name or pattern means them all. Otherwise each stands alone.
static Sharers zones_of(const ActionCall *call) {
    const ClusterSpec *spec = call->api->spec;
    Mentions mentions = call->arguments->target.mentions;
    uint32_t pool = call->name.owner, first = spec->pools[pool].worker;
    Sharers zones = {first, pool - first, pool - first + 1};
    while (first + zones.count < spec->pool_count &&
           spec->pools[first + zones.count].worker == first)
        zones.count++;
    for (size_t i = 0; zones.count > 1 && i < mentions.count; i++)
        if (covers_all(&mentions.items[i], zones))
            return zones;
    return (Sharers){pool, 0, 1};
}

static int32_t share_of(const ActionCall *call) {
    Sharers zones = zones_of(call);
    return zone_share(call->arguments->count, zones.index, zones.count);
}

static bool scale(ActionCall *call) {
    call->object.pool.spec.replicas = share_of(call);
    return is_managed_by_mcm(call->api->spec, call->name);
}

static bool scale_set(ActionCall *call) {
    call->object.machineset.spec.replicas = call->arguments->count;
    return true;
}

static bool scale_up(ActionCall *call) {
    return is_managed_by_mcm(call->api->spec, call->name) &&
           autoscaler_step_scale_up(call->api, call->name.owner, share_of(call));
}

static bool scale_down(ActionCall *call) {
    const Policy *policy = call->scope->cluster->policy;
    Names nodes = call->targets;
    return (!call->arguments->guarded ||
            autoscaler_would_scale_down(call->api, policy, nodes.items, nodes.count)) &&
           autoscaler_step_scale_down(call->api, policy, nodes.items, nodes.count);
}

typedef struct {
    uint32_t newest, previous;
} Templates;

static Templates *templates_of(const ActionCall *call) {
    Table *table = &call->scope->templates;
    table->item_size = sizeof(Templates);
    Templates *templates = table_ensure(table, &call->sim->arena, call->name);
    templates->newest = GREATER(templates->newest, call->object.pool.spec.template_number);
    return templates;
}

static void use_template(ActionCall *call, uint32_t number) {
    templates_of(call)->previous = call->object.pool.spec.template_number;
    call->object.pool.spec.template_number = number;
}

static bool rollout(ActionCall *call) {
    use_template(call, ++templates_of(call)->newest);
    Object class = {.name = {call->name.owner, call->object.pool.spec.template_number},
                    .kind = KIND_MACHINECLASS};
    if (is_managed_by_mcm(call->api->spec, call->name))
        api_put(call->api, call->actor, &class);
    return true;
}

static bool rollback(ActionCall *call) {
    const Templates *templates = templates_of(call);
    uint32_t number =
        call->arguments->count != UNSET ? (uint32_t)call->arguments->count : templates->previous;
    if (number == 0 || number > templates->newest)
        return false;
    use_template(call, number);
    return true;
}

static bool pause_rollout(ActionCall *call) {
    call->object.pool.spec.paused = true;
    return true;
}

static bool resume_rollout(ActionCall *call) {
    call->object.pool.spec.paused = false;
    return true;
}

static void apply_setting(int64_t *setting, int64_t given) {
    if (given != SETTING_KEPT)
        *setting = given;
}

static void configure_machines(ActionCall *call) {
    DeploymentSpec *spec = &call->object.pool.spec;
    const MachineConfig *given = &call->arguments->config;
    MachineConfig *config = ARENA_NEW(&call->sim->arena, MachineConfig);
    *config = *spec->config;
    apply_setting(&config->health_timeout, given->health_timeout);
    apply_setting(&config->creation_timeout, given->creation_timeout);
    apply_setting(&config->drain_timeout, given->drain_timeout);
    apply_setting(&config->preserve_timeout, given->preserve_timeout);
    apply_setting(&config->in_place_update_timeout, given->in_place_update_timeout);
    apply_setting(&config->max_evict_retries, given->max_evict_retries);
    apply_setting(&config->disable_health_timeout, given->disable_health_timeout);
    if (!machine_config_equal(config, spec->config))
        spec->config = config;
    if (call->arguments->count != UNSET)
        spec->auto_preserve_max = share_of(call);
}

// Each member is SETTING_KEPT where it changes nothing.
struct PoolChange {
    IntOrPercent max_surge, max_unavailable;
    int64_t min, max, quota;
    int32_t priority;
    bool has_priority;
};

static void share_setting(int32_t *setting, int64_t given, Sharers zones) {
    if (given != SETTING_KEPT)
        *setting = given == UNSET ? UNSET : zone_share((int32_t)given, zones.index, zones.count);
}

// What weights a percentage in each zone: the whole pool's bounds, or else its size.
static PoolLimits weights_of(const ActionCall *call, Sharers zones) {
    const PoolChange *change = call->arguments->change;
    PoolLimits sum = {0};
    for (uint32_t pool = zones.first; pool < zones.first + zones.count; pool++) {
        PoolLimits limits = gardener_wanted_limits(call->api, pool);
        const Pool *object = store_pool(&call->api->truth, (Name){pool, 0});
        int32_t replicas = object != NULL ? object->spec.replicas : 0;
        sum.min += limits.max != UNSET ? limits.min : replicas;
        sum.max += limits.max != UNSET ? limits.max : replicas;
    }
    return (PoolLimits){.min = change->min >= 0 ? (int32_t)change->min : sum.min,
                        .max = change->max >= 0 ? (int32_t)change->max : sum.max};
}

// False for bounds that Gardener would refuse.
static bool configure_limits(ActionCall *call, Sharers zones) {
    const PoolChange *change = call->arguments->change;
    PoolLimits limits = gardener_wanted_limits(call->api, call->name.owner);
    if (change->min == SETTING_KEPT && change->max == SETTING_KEPT && !change->has_priority)
        return true;
    share_setting(&limits.min, change->min, zones);
    share_setting(&limits.max, change->max, zones);
    limits.min = GREATER(limits.min, 0);
    limits.priority = change->has_priority ? change->priority : limits.priority;
    if (limits.max != UNSET ? limits.min > limits.max : change->min > 0)
        return false;
    gardener_set_limits(call->api, call->name.owner, limits);
    return true;
}

static bool configure(ActionCall *call) {
    const PoolChange *change = call->arguments->change;
    DeploymentSpec *spec = &call->object.pool.spec;
    Sharers zones = zones_of(call);
    PoolLimits weights = weights_of(call, zones);
    if (!configure_limits(call, zones))
        return false;
    if (change->max_surge.value != SETTING_KEPT)
        spec->max_surge =
            zone_int_or_percent(change->max_surge, weights.max, zones.index, zones.count);
    if (change->max_unavailable.value != SETTING_KEPT)
        spec->max_unavailable =
            zone_int_or_percent(change->max_unavailable, weights.min, zones.index, zones.count);
    if (change->quota != SETTING_KEPT) {
        int32_t quota = UNSET;
        share_setting(&quota, change->quota, zones);
        world_set_quota(call->world, call->name.owner, quota);
    }
    if (is_managed_by_mcm(call->api->spec, call->name))
        configure_machines(call);
    return true;
}

// clang-format off
#define CHANGE_KEYS(ROW) \
    ROW("maxSurge", key_int_or_percent, max_surge, "A number or a percentage."), \
    ROW("maxUnavailable", key_int_or_percent, max_unavailable, "A number or a percentage."), \
    ROW("min", key_count_setting, min, "The least size to which the autoscaler takes it."), \
    ROW("max", key_count_setting, max, "The greatest; with null, the autoscaler leaves it alone."), \
    ROW("quota", key_count_setting, quota, "The most VMs that the cloud grants it; null for no limit."), \
    ROW("priority", key_count, priority, "For the priority expander.", .least = INT32_MIN, .most = INT32_MAX)
#define INTO_CHANGE(name, type, member, ...) KEY(name, type, PoolChange, member, __VA_ARGS__)
#define READ_LATER(name, type, member, ...) {name, NULL, .meaning = __VA_ARGS__}
// clang-format on

static void read_configure(Reader *reader, const Doc *doc, Arguments *arguments) {
    static const Key keys[] = {CHANGE_KEYS(INTO_CHANGE), {0}};
    PoolChange *change = ARENA_NEW(reader->arena, PoolChange);
    *change = (PoolChange){.max_surge.value = SETTING_KEPT,
                           .max_unavailable.value = SETTING_KEPT,
                           .min = SETTING_KEPT,
                           .max = SETTING_KEPT,
                           .quota = SETTING_KEPT,
                           .has_priority = doc_get(doc, "priority") != NULL};
    arguments->change = change;
    read_known_keys(reader, doc, keys, change);
    if (doc->count < 2)
        reader_fail(reader, doc->place,
                    "this changes nothing; add a setting, as in 'drainTimeout: 5m'");
    if (change->max >= 0 && change->min > change->max)
        reader_fail(reader, doc_get(doc, "min")->place, "'min' is more than 'max'");
    if (GREATER(change->min, change->max) > MAX_MACHINES)
        reader_fail(reader, doc->place, "this is more machines than the limit of %d", MAX_MACHINES);
    if (doc->count > 2 || doc_get(doc, "maxUnavailable") == NULL)
        require_mcm(reader, "all of 'configure' but maxUnavailable", &arguments->target);
}

static bool add_pool(ActionCall *call) {
    bool added = false;
    for (uint32_t pool = 0; pool < call->api->spec->pool_count; pool++)
        if (names_cover(call->targets, (Name){pool, 0}))
            added |= cluster_add_pool(call->api, call->actor, pool);
    if (added)
        gardener_reconcile(call->api);
    return added;
}

static void read_added(Reader *reader, const Doc *doc, Arguments *arguments) {
    Names names = arguments->target.names;
    for (const Name *name = names.items; name < names.items + names.count; name++)
        if (name->owner != NAME_ANY && !reader->spec->pools[name->owner].absent)
            reader_fail(reader, arguments->target.place,
                        "'%s' is there from the start; give it 'absent: true' under 'pools'",
                        reader->spec->pools[name->owner].name);
}

static bool delete_pool(ActionCall *call) {
    return is_managed_by_mcm(call->api->spec, call->name) && action_delete(call);
}

// clang-format off
const Action pool_actions[] = {
    {"scale", KEYS(POOL, NEEDS("replicas", key_count, count, "The new size.", .most = MAX_MACHINES)),
     EDITS_EACH, scale, .meaning = "A user sets a pool's replicas.", .needs_mcm = true},
    {"scale-set", KEYS(TARGET("machineset", KIND_MACHINESET), NEEDS("replicas", key_count, count, "The new size.", .most = MAX_MACHINES)),
     EDITS_EACH, scale_set, .meaning = "Sets a machine set's replicas; meant for `initial`.", .needs_mcm = true},
    {"scale-up", KEYS(POOL, NEEDS("by", key_count, count, "How many machines to add.", .least = 1, .most = MAX_MACHINES)),
     ACTS_ON_EACH, scale_up, .meaning = "The autoscaler's write that raises replicas.", .actor = ACTOR_AUTOSCALER, .needs_mcm = true},
    {"scale-down", KEYS(TARGET("nodes", KIND_NODE), MAY_HAVE("guarded", key_boolean, guarded, "It does nothing where the real autoscaler would refuse: in a rollout, or for a machine that is leaving or has been preserved for over a minute.")),
     ACTS_ONCE, scale_down, .meaning = "The autoscaler's writes that close nodes and ask for their machines to go.", .actor = ACTOR_AUTOSCALER, .needs_mcm = true},
    {"rollout", KEYS(POOL),
     EDITS_EACH, rollout, .meaning = "The pool gets a new machine class or rendered config."},
    {"rollback", KEYS(POOL, MAY_HAVE("template", key_count, count, "Which one, counted from 1; by default the one before.", .least = 1)),
     EDITS_EACH, rollback, .meaning = "The pool returns to an earlier machine class or rendered config."},
    {"pause-rollout", KEYS(POOL), EDITS_EACH, pause_rollout, .meaning = "Sets the pool's spec.paused."},
    {"resume-rollout", KEYS(POOL), EDITS_EACH, resume_rollout, .meaning = "Clears the pool's spec.paused."},
    {"configure", KEYS(POOL, CHANGE_KEYS(READ_LATER), SETTING_KEYS(Arguments, config, count)),
     EDITS_EACH, configure, .meaning = "Changes a pool's settings, without a rollout.", .read_rest = read_configure},
    {"add-pool", KEYS(POOL), ACTS_ONCE, add_pool, .meaning = "Creates a pool that is declared `absent`.", .needs_mcm = true, .names_future = true, .read_rest = read_added},
    {"delete-pool", KEYS(POOL), ACTS_ON_EACH, delete_pool, .meaning = "Deletes the MachineDeployment, as kubectl.", .needs_mcm = true},
    {0},
};
// clang-format on
