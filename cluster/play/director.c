#include "cluster/play/director.h"

#include "cluster/manifests/manifest.h"
#include "model/objects/metadata.h"
#include "model/objects/words.h"

struct DirectedStep {
    Arguments arguments; // by which an ActionCall leads here
    Action action;
    const Action *original;
    Director *director;
    const Step *step;
    const RequestFault *fault;
};

static void set_target(Doc *arguments, const char *key, const ActionCall *call) {
    const ClusterSpec *spec = call->api->spec;
    Kind kind = call->arguments->target.kind;
    if (kind != KIND_POOL) {
        with_text(arguments, key, name_text(spec, kind, call->name).text);
        if (kinds_share_names(kind, KIND_MACHINE))
            with_text(arguments, "machine", name_text(spec, KIND_MACHINE, call->name).text);
        return;
    }
    g_autoptr(GString) names = g_string_new("");
    for (uint32_t pool = 0; pool < spec->pool_count; pool++)
        if (call->targets.count == 0 || names_cover(call->targets, (Name){pool, 0}))
            g_string_append_printf(names, "%s%s", names->len > 0 ? "," : "",
                                   name_text(spec, kind, (Name){pool, 0}).text);
    with_text(arguments, key, names->str);
}

// The step's arguments as they were typed, with real names.
static void call_hook(const DirectedStep *directed, const ActionCall *call) {
    Director *director = directed->director;
    const Doc *entry = step_entry(director->c, directed->step);
    const Key *keys = directed->original->keys;
    g_autoptr(Doc) arguments =
        entry->type == DOC_MAP ? doc_copy(entry) : with_text(NULL, keys[0].name, entry->text);
    for (const Key *key = keys; key->name != NULL; key++)
        if (key->type == &key_target && doc_get(arguments, key->name) != NULL)
            set_target(arguments, key->name, call);
    order_hook(director->orders, director->translation.venue, directed->original->name, arguments);
    director->ordered(director);
}

static bool is_read_by_controllers(const char *text, Kind kind, MetadataMap map) {
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        const char *slash = strchr(key->name, '/');
        if (key->kind == kind && key->map == map &&
            (g_str_equal(text, key->short_name) || g_str_equal(text, key->name) ||
             (slash != NULL && g_str_equal(text, slash + 1))))
            return true;
    }
    return false;
}

// The model keeps only a digest of these.
static void write_other_metadata(const DirectedStep *directed, const ActionCall *call,
                                 MetadataMap map) {
    Director *director = directed->director;
    Kind kind = call->object.meta.kind;
    g_autoptr(Doc) patch = doc_new(DOC_MAP);
    FOR_EACH_ITEM (entry, step_entry(director->c, directed->step))
        if (!g_str_equal(entry->key, kind_info[kind].name) &&
            !is_read_by_controllers(entry->key, kind, map))
            with_string(ensure_map(ensure_map(patch, "metadata"),
                                   map == METADATA_LABEL ? "labels" : "annotations"),
                        entry->key, entry->type != DOC_NULL ? entry->text : NULL);
    order_patch(director->orders, director->translation.venue, api_kind_modelled_as(kind),
                name_text(call->api->spec, kind, call->name).text, patch, call->actor);
    director->ordered(director);
}

static bool bring_about_fault(DirectedStep *directed, ActionCall *call) {
    const Arguments *arguments = call->arguments;
    Faults *faults = &call->api->faults;
    bool is_live = directed->director->is_live;
    if (g_str_equal(directed->original->name, "pause")) {
        for (Actor actor = 0; actor < ACTOR_COUNT; actor++)
            if (actor_info[actor].process == actor_info[arguments->actor].process)
                faults_pause(faults, actor, arguments->length);
        return true;
    }
    if (is_live && g_str_equal(directed->original->name, "api-outage")) {
        for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
            if (arguments->choice == cluster || arguments->choice == CLUSTER_COUNT)
                faults_cut_off(faults, cluster, arguments->length);
        return true;
    }
    bool acted = directed->original->perform(call);
    directed->fault = call->scope->ordered_fault;
    return acted || is_live;
}

static bool perform(ActionCall *call) {
    DirectedStep *directed = CONTAINER_OF((Arguments *)call->arguments, DirectedStep, arguments);
    Director *director = directed->director;
    const char *name = directed->original->name;
    if (director->current != directed->step && director->begins != NULL)
        director->begins(director, directed->step, call->sim->now);
    director->current = directed->step;
    director->current_time = call->sim->now;
    Means means = means_of(directed->original);
    if (means == BY_PROXY)
        return bring_about_fault(directed, call);
    if (director->ordered != NULL && means == BY_HOOK)
        call_hook(directed, call);
    if (director->ordered != NULL && (g_str_equal(name, "annotate") || g_str_equal(name, "label")))
        write_other_metadata(directed, call,
                             g_str_equal(name, "label") ? METADATA_LABEL : METADATA_ANNOTATION);
    return (means == BY_HOOK && director->is_live) || directed->original->perform(call);
}

static void take_change(Observer *observer, const Change *change) {
    Director *director = CONTAINER_OF(observer, Director, observer);
    const Step *step = director->current;
    if (director->ordered == NULL || step == NULL || change->actor != step->actor ||
        change->request != NULL || means_of(step->action) != BY_KUBECTL)
        return;
    order_change(director->orders, &director->translation, change, director->current_time);
    director->ordered(director);
}

bool director_load(Director *director, const Doc *document, const char *path,
                   const Overrides *overrides, const Venue *venue, GError **error) {
    Scenario *scenario = director->scenario =
        scenario_from_document(document, path, overrides, error);
    if (scenario == NULL)
        return false;
    Case *c = director->c = &scenario->cases[0];
    director->observer = (Observer){.kinds = ALL_KINDS, .changed = take_change};
    director->translation = (Translation){venue, &c->spec, director->translation.origin};
    director->orders = orders_new();
    director->steps = g_new(DirectedStep, c->step_count);
    for (uint32_t pool = 0; venue->pools != NULL && pool < c->spec.pool_count; pool++)
        name_table_add(&c->spec.names, &scenario->arena, KIND_POOL, (Name){pool, 0},
                       venue->pools[pool]);
    for (size_t i = 0; i < c->step_count; i++) {
        Step *step = (Step *)&c->steps[i]; // nobody else has this scenario
        DirectedStep *directed = &director->steps[i];
        *directed =
            (DirectedStep){*step->arguments, *step->action, step->action, director, step, NULL};
        directed->action.perform = perform;
        ProcessId process = actor_info[directed->arguments.actor].process;
        if (means_of(step->action) == BY_PROXY && process != PROCESS_NONE)
            directed->arguments.actor = process_actor[process];
        step->action = &directed->action;
        step->arguments = &directed->arguments;
    }
    return true;
}

void director_clear(Director *director) {
    g_clear_pointer(&director->scenario, scenario_free);
    g_clear_pointer(&director->orders, g_ptr_array_unref);
    g_clear_pointer(&director->steps, g_free);
}

bool director_fault_missed(const Director *director, const Step *step) {
    const RequestFault *fault = director->steps[step - director->c->steps].fault;
    return fault != NULL && !fault->has_struck;
}
