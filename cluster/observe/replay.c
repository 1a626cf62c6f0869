#include "cluster/observe/replay.h"

#include "cluster/observe/player.h"
#include "model/objects/words.h"

static const Capture *capture_of(const Player *player) {
    return player->excerpt->capture;
}

// False for an object that the scenario has no place for, such as a node of no pool.
static bool find_name(Player *player, const Resource *resource, Name *name) {
    Kind kind = api_kinds[resource->kind].modelled;
    if (kind == KIND_POD)
        return pods_name(player, resource, name);
    if (kind != KIND_POOL)
        return name_table_find(&player->spec->names, kind, resource->name, name) &&
               name->owner < player->spec->pool_count;
    const SketchPool *pool = g_tree_lookup(player->sketch->pool_by_source, resource->name);
    *name = (Name){pool != NULL ? pool->index : 0, 0};
    return pool != NULL;
}

// What the API server keeps by itself.
static void keep_bookkeeping(const Player *player, const Object *before, AnyObject *after) {
    if (after->meta.created == NO_STAMP)
        after->meta.created = before != NULL ? before->created : stamp_at(-HOUR);
    if (before == NULL)
        return;
    after->meta.deleter = before->deleter;
    after->meta.deleted = before->deleted != NO_STAMP ? before->deleted : after->meta.deleted;
    after->meta.finalizer |= before->finalizer && after->meta.deleted != NO_STAMP;
    if (before->kind == KIND_NODE)
        after->node.status.rebooting =
            as_node(before)->status.rebooting && !node_is_ready(&after->node);
}

static void note_outsider(Player *player, Actor actor, const Write *write) {
    if (player->checks == NULL || (actor != ACTOR_USER && actor != ACTOR_AUTOSCALER))
        return;
    checks_note_step(player->checks, 0);
    const Node *node =
        write->after != NULL && write->after->kind == KIND_NODE ? as_node(write->after) : NULL;
    if (actor == ACTOR_USER && node != NULL && node->spec.unschedulable &&
        node->spec.cordoned_by == ACTOR_USER)
        checks_note_user_cordon(player->checks, node->meta.name);
}

// As in a simulation, only a controller's write has a request. Its function is what the record can
// keep of a user's name.
static void perform(Player *player, Write write, bool changes) {
    Object resource = *(write.after != NULL ? write.after : write.before);
    const Entry *entry = write.index != NO_ENTRY ? entry_at(capture_of(player), write.index) : NULL;
    Actor actor = infer_actor(player, &write);
    Request request = {.name = resource.name, .actor = actor, .kind = resource.kind};
    bool is_request = entry != NULL && entry->verb != VERB_COUNT &&
                      (actor > ACTOR_WORLD || (actor == ACTOR_USER && resource.kind != KIND_POD));
    if (changes && resource.kind == KIND_MACHINE)
        infer_vm(player, &write);
    if (changes && resource.kind == KIND_NODE)
        infer_reboot(player, &write);
    player->api->sim->cause = NO_EVENT;
    if (is_request) {
        request.verb = entry->verb;
        request.result = entry->result;
        // A record does not copy a function's name, and outlives the capture.
        request.function = entry->user != 0
                               ? g_intern_string(capture_of(player)->users->pdata[entry->user])
                               : NULL;
        player->api->serving = &request;
    }
    if (changes && write.after != NULL)
        api_put(player->api, actor, write.after);
    else if (changes)
        player_remove(player, actor, resource.kind, resource.name);
    player->api->serving = NULL;
    if (is_request)
        api_report(player->api, &request);
    if (changes)
        note_outsider(player, actor, &write);
}

static const Object *stored_of(const Player *player, const Live *live, Kind kind) {
    return live->exists ? store_find(&player->api->truth, kind, live->name) : NULL;
}

static void take_removal(Player *player, Live *live, Kind kind, guint index, const Doc *manifest) {
    const Object *stored = stored_of(player, live, kind);
    if (stored != NULL)
        perform(player, (Write){index, manifest, stored, NULL}, true);
    if (kind == KIND_POD && live->exists)
        pods_count(player, live, NULL, false);
    live->exists = false;
}

// A pod on a node of no pool still counts for its budget.
static void take_object(Player *player, Live *live, AnyObject *object, Write write, bool is_bound) {
    write.before = store_find(&player->api->truth, object->meta.kind, live->name);
    write.after = &object->meta;
    keep_bookkeeping(player, write.before, object);
    if (object->meta.kind != KIND_POD || is_bound == pod_is_bound(&object->pod))
        perform(player, write, true);
    else if (write.before != NULL)
        player_remove(player, ACTOR_WORLD, KIND_POD, live->name);
    live->exists = true;
    if (object->meta.kind == KIND_POD)
        pods_count(player, live, &object->pod, is_bound);
}

// A cloud may give a new node the name of one that has gone.
static void claim_node_name(Player *player, Name machine, const char *node) {
    NameTable *names = &player->spec->names;
    Arena *arena = player->sketch->decoder.reader.arena;
    Name holder;
    if (!name_table_find(names, KIND_NODE, node, &holder) || name_equal(holder, machine) ||
        store_node(&player->api->truth, holder) != NULL ||
        store_machine(&player->api->truth, holder) != NULL)
        return;
    name_table_remove(names, arena, KIND_NODE, holder);
    name_table_add(names, arena, KIND_NODE, machine, node);
}

static void take_version(Player *player, guint number, guint index, const Doc *manifest) {
    const Resource *resource = &g_array_index(capture_of(player)->resources, Resource, number);
    Kind kind = api_kinds[resource->kind].modelled;
    Live *live = &player->lives[number];
    if (kind == KIND_WORKLOAD) {
        pods_take_budget(player, resource, manifest);
    } else if (kind == KIND_POD && (is_text_at(manifest, "status.phase", "Succeeded") ||
                                    is_text_at(manifest, "status.phase", "Failed"))) {
        take_removal(player, live, kind, index, manifest);
    } else if (kind != KIND_COUNT && (live->exists || find_name(player, resource, &live->name))) {
        if (kind == KIND_MACHINE)
            claim_node_name(player, live->name, label_of(manifest, "node"));
        AnyObject object = decode(&player->sketch->decoder, manifest, kind, live->name);
        take_object(player, live, &object, (Write){.index = index, .manifest = manifest},
                    *text_at(manifest, "spec.nodeName") != '\0');
    }
}

// An audit line without the object. Where a watch shows the object, it is only a request.
static void take_request(Player *player, Live *live, Kind kind, guint index, const Doc *body) {
    const Entry *entry = entry_at(capture_of(player), index);
    const Object *stored = stored_of(player, live, kind);
    if (stored == NULL)
        return;
    AnyObject object;
    object_copy(&object.meta, stored);
    Write write = {index, body, stored, &object.meta};
    if (entry->effect >= EFFECT_UNKNOWN ||
        player->excerpt->coverage->is_watched[resource_of(capture_of(player), entry)->kind]) {
        perform(player, write, false);
        return;
    }
    if (entry->effect == EFFECT_DELETION && stored->deleted == NO_STAMP)
        object.meta.deleted = stamp_at(player->api->sim->now);
    if (entry->effect == EFFECT_SCALE && kind == KIND_POOL)
        object.pool.spec.replicas = count_at(body, "spec.replicas", 0, NULL);
    if (entry->effect == EFFECT_BINDING && kind == KIND_POD)
        name_table_find(&player->spec->names, KIND_NODE, text_at(body, "target.name"),
                        &object.pod.spec.node);
    if (kind == KIND_POD)
        object.pod.status.ready &= object.meta.deleted == NO_STAMP;
    take_object(player, live, &object, write,
                kind == KIND_POD && (entry->effect == EFFECT_BINDING || pod_is_bound(&object.pod)));
}

static void take_entry(Player *player, guint index) {
    const Entry *entry = entry_at(capture_of(player), index);
    const Resource *resource = resource_of(capture_of(player), entry);
    Kind kind = api_kinds[resource->kind].modelled;
    Live *live = &player->lives[entry->resource];
    if (kind == KIND_COUNT || player->excerpt->courses[entry->resource].is_passed_over)
        return;
    g_autoptr(Doc) body = player_body(player, entry->body);
    bool is_other = entry->uid != 0 && live->uid != 0 && entry->uid != live->uid;
    if (entry->effect == EFFECT_VERSION) {
        if (is_other)
            take_removal(player, live, kind, index, NULL);
        take_version(player, entry->resource, index, body);
        live->body = entry->body;
        live->uid = entry->uid;
    } else if (entry->effect != EFFECT_REMOVAL) {
        take_request(player, live, kind, index, body);
    } else if (kind == KIND_WORKLOAD) {
        pods_take_budget(player, resource, NULL);
    } else if (!is_other) {
        take_removal(player, live, kind, index, body);
    }
}

// The record has no other way in, so a gap goes as a note of nobody's.
static WallTime mind_gaps(Player *player, WallTime now) {
    const GArray *gaps = player->excerpt->coverage->gaps;
    Evidence lost = 0;
    WallTime next = FOREVER;
    for (guint i = 0; i < gaps->len; i++) {
        Gap gap = g_array_index(gaps, Gap, i);
        lost |= gap.period.from <= now && now < gap.period.to ? gap.lost : 0;
        next = MIN(next, gap.period.from > now ? gap.period.from
                         : gap.period.to > now ? gap.period.to
                                               : FOREVER);
    }
    if (lost != player->lost) {
        checks_note_gap(player->checks, player->lost = lost);
        api_note(player->api, &(Note){.type = lost != 0 ? NOTE_PROCESS_DOWN : NOTE_PROCESS_UP,
                                      .kind = KIND_COUNT});
    }
    return next;
}

static WallTime mind_restarts(Player *player, WallTime now) {
    for (; player->next_restart < 2 * player->restarts->len; player->next_restart++) {
        const Restart *restart =
            &g_array_index(player->restarts, Restart, player->next_restart / 2);
        bool is_up = player->next_restart % 2 != 0;
        if ((is_up ? restart->down.to : restart->down.from) > now)
            return is_up ? restart->down.to : restart->down.from;
        api_note(player->api, &(Note){.type = is_up ? NOTE_PROCESS_UP : NOTE_PROCESS_DOWN,
                                      .actor = process_actor[restart->process],
                                      .kind = KIND_COUNT});
        checks_note_step(player->checks, 0);
    }
    return FOREVER;
}

static void advance(Sim *sim, Timer *timer) {
    Player *player = CONTAINER_OF(timer, Player, timer);
    const Excerpt *excerpt = player->excerpt;
    WallTime now = excerpt->period.from + sim->now;
    for (; player->next < excerpt->end && entry_at(excerpt->capture, player->next)->time <= now;
         player->next++)
        take_entry(player, player->next);
    sim->cause = NO_EVENT;
    WallTime gap = mind_gaps(player, now), restart = mind_restarts(player, now),
             next = MIN(gap, restart);
    if (player->next < excerpt->end)
        next = MIN(next, entry_at(excerpt->capture, player->next)->time);
    if (next <= excerpt->period.to)
        timer_start(sim, timer, next - excerpt->period.from, TURN_STEP, advance);
}

// Checks count on a pool for whatever belongs to one.
static void supply_pools(Player *player) {
    for (guint i = 0; i < player->sketch->pools->len; i++) {
        const SketchPool *sketched = player->sketch->pools->pdata[i];
        const PoolSpec *spec = &player->spec->pools[sketched->index];
        Pool pool = {
            .meta = {.name = {sketched->index, 0}, .created = stamp_at(-HOUR), .kind = KIND_POOL},
            .spec = {.config = &spec->config, .replicas = sketched->wanted, .template_number = 1}};
        if (store_pool(&player->api->truth, pool.meta.name) == NULL && !spec->absent)
            api_put(player->api, ACTOR_WORLD, &pool.meta);
    }
}

static void populate(Stage *stage, Cluster *cluster) {
    Player *player = CONTAINER_OF(stage, Player, stage);
    const Capture *capture = capture_of(player);
    player->api = &cluster->api;
    pods_start(player);
    for (ApiKind kind = 0; kind < API_KIND_COUNT; kind++) {
        for (guint i = 0; api_kinds[kind].modelled != KIND_COUNT && i < capture->resources->len;
             i++) {
            guint index = player->excerpt->courses[i].at_start;
            g_autoptr(Doc) manifest = g_array_index(capture->resources, Resource, i).kind == kind
                                          ? excerpt_start_of(player->excerpt, i)
                                          : NULL;
            if (manifest == NULL)
                continue;
            take_version(player, i, NO_ENTRY, manifest);
            player->lives[i].body = index != NO_ENTRY ? entry_at(capture, index)->body : NO_TICKET;
            player->lives[i].uid = index != NO_ENTRY ? entry_at(capture, index)->uid : 0;
        }
    }
    supply_pools(player);
}

// Without a list at the start, what nobody writes to is never seen. So a check can find a
// violation, but cannot pass.
static void launch(Stage *stage, Cluster *cluster, Checks *checks) {
    Player *player = CONTAINER_OF(stage, Player, stage);
    player->checks = checks;
    if (player->excerpt->coverage->partial != 0) {
        checks_note_gap(checks, player->excerpt->coverage->partial);
        checks_note_gap(checks, 0);
    }
    timer_start(player->api->sim, &player->timer, 0, TURN_STEP, advance);
}

// Checks that count cannot work on a part.
static Evidence lacking_in(const CaptureCoverage *coverage, const Policy *policy) {
    Evidence lacking = coverage->lacking;
    lacking |= (coverage->partial & (EVIDENCE_POOLS | EVIDENCE_MACHINES)) != 0 ? EVIDENCE_POOLS : 0;
    lacking |= (coverage->partial & (EVIDENCE_PODS | EVIDENCE_BUDGETS)) != 0 ? EVIDENCE_BUDGETS : 0;
    return policy->flag_given[FLAG_DRAIN_TIMEOUT] ? lacking & (ALL_EVIDENCE ^ EVIDENCE_FLAGS)
                                                  : lacking;
}

static void name_events(RunRecord *record) {
    RecordedEvent *gap = NULL;
    for (guint i = 0; i < record->events->len; i++) {
        RecordedEvent *event = &g_array_index(record->events, RecordedEvent, i);
        if (event->type == EVENT_PROCESS && *event->actor == '\0') {
            if (gap != NULL)
                gap->lasts = event->time - gap->time;
            gap = strcmp(event->verb, "down") == 0 ? event : NULL;
            event->type = EVENT_GAP;
            event->verb = "";
            event->lasts = gap != NULL ? record->duration - event->time : 0;
        } else if (event->wrote &&
                   (strcmp(event->actor, "user") == 0 || strcmp(event->actor, "autoscaler") == 0)) {
            g_autofree char *detail =
                g_strconcat(event->kind, " ", event->name, ": ", event->detail,
                            *event->function != '\0' ? ", by " : NULL, event->function, NULL);
            event->type = EVENT_STEP;
            event->detail = run_record_intern(record, detail);
            event->function = event->result = "";
        }
    }
}

RunRecord *replay(Runner *runner, const Excerpt *excerpt, Sketch *sketch, Observer *observer) {
    Case *c = &sketch->loaded->cases[0];
    g_autofree Live *lives = g_new0(Live, excerpt->capture->resources->len);
    g_autoptr(GArray) restarts = excerpt_restarts(excerpt);
    Player player = {.stage = {.populate = populate,
                               .launch = launch,
                               .lacking = lacking_in(excerpt->coverage, &c->policy)},
                     .excerpt = excerpt,
                     .sketch = sketch,
                     .spec = &c->spec,
                     .next = excerpt->first,
                     .lives = lives,
                     .restarts = restarts};
    c->duration = excerpt->period.to - excerpt->period.from + 1;
    RunRecord *record = runner_record(
        runner, &(RunPlan){.c = c, .observer = observer, .stage = &player.stage}, KEEP_TRACE);
    record->origin = excerpt->period.from;
    name_events(record);
    return record;
}
