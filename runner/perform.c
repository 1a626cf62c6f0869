#include "runner/perform.h"

typedef struct {
    Name *items;
    size_t count, capacity;
} Found;

static void add(Found *found, Arena *arena, Name name) {
    if (found->count == found->capacity) {
        found->capacity = GREATER(4, found->count * 2);
        found->items = arena_grow(arena, found->items, found->count * sizeof(Name),
                                  found->capacity * sizeof(Name));
    }
    found->items[found->count++] = name;
}

// What `$name` means to an action on this kind: a machine's node or pool, say, or a pod's node.
static bool convert(const Store *truth, ObjectName matched, Kind kind, Name *name) {
    if (matched.kind == KIND_COUNT || !kinds_are_related(matched.kind, kind))
        return false;
    if (kinds_share_names(matched.kind, kind) || kind_is_owner(kind)) {
        *name = kinds_share_names(matched.kind, kind) ? matched.name : name_of_owner(matched.name);
        return true;
    }
    const Object *object = store_find(truth, matched.kind, matched.name);
    object = object != NULL ? store_related(truth, object, kind) : NULL;
    if (object != NULL)
        *name = object->name;
    return object != NULL;
}

static Names find_targets(RunState *run, const Target *target, ObjectName matched) {
    const Store *truth = &run->cluster->api.truth;
    Found found = {0};
    if (target->is_matched) {
        Name name = {0, 0};
        if (convert(truth, matched, target->kind, &name))
            add(&found, &run->sim->arena, name);
    } else if (names_have_wildcard(target->names)) {
        FOR_EACH_NAME (name, &truth->objects[target->kind])
            if (names_cover(target->names, name))
                add(&found, &run->sim->arena, name);
    } else {
        return target->names;
    }
    return (Names){found.items, found.count};
}

static bool act_on(ActionCall *call, const Action *action) {
    const Object *stored = store_find(&call->api->truth, call->arguments->target.kind, call->name);
    if (stored == NULL)
        return false;
    object_copy(&call->object.meta, stored);
    if (!action->perform(call))
        return false;
    if (action->reach == EDITS_EACH)
        api_put(call->api, call->actor, &call->object.meta);
    return true;
}

static void note_idle_names(RunState *run, const Step *step, const Table *acted_on) {
    const Target *target = &step->arguments->target;
    for (size_t i = 0; i < target->mentions.count; i++) {
        const Mention *mention = &target->mentions.items[i];
        if (!table_has_any(acted_on, mention->names[target->kind]))
            run_note_vacuous(
                run, (Vacuity){.type = VACUOUS_NO_TARGET, .step = step, .mention = mention});
    }
}

static bool act_once(RunState *run, const Step *step, ActionCall *call) {
    const Target *target = &step->arguments->target;
    if ((target->kind != KIND_COUNT && call->targets.count == 0) || !step->action->perform(call))
        return false;
    if (target->mentions.count > 1 && !step->action->names_future)
        note_idle_names(run, step, &call->api->truth.objects[target->kind]);
    return true;
}

static bool act_on_each(RunState *run, const Step *step, ActionCall *call) {
    bool acted = false, is_list = step->arguments->target.mentions.count > 1;
    Table acted_on = {0};
    for (; call->index < call->targets.count; call->index++) {
        call->name = call->targets.items[call->index];
        if (!act_on(call, step->action))
            continue;
        acted = true;
        if (is_list)
            table_mark(&acted_on, &run->sim->arena, call->name, true);
    }
    if (acted && is_list)
        note_idle_names(run, step, &acted_on);
    table_clear(&acted_on, &run->sim->arena);
    return acted;
}

bool step_perform(RunState *run, const Step *step, ObjectName matched) {
    const Target *target = &step->arguments->target;
    bool keeps_pattern = step->action->names_future && !target->is_matched;
    ActionCall call = {.scope = &run->actions,
                       .sim = run->sim,
                       .api = &run->cluster->api,
                       .world = run->cluster->world,
                       .actor = step->actor,
                       .arguments = step->arguments,
                       .targets =
                           keeps_pattern ? target->names : find_targets(run, target, matched)};
    if (run->recorder != NULL && call.targets.count == 1)
        recorder_set_target(run->recorder, (ObjectName){target->kind, call.targets.items[0]});
    bool acted = (step->action->reach == ACTS_ONCE ? act_once : act_on_each)(run, step, &call);
    if (!acted)
        run_note_vacuous(run, (Vacuity){.type = VACUOUS_NO_TARGET, .step = step});
    return acted;
}
