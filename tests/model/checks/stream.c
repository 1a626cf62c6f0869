#include "tests/model/checks/stream.h"

static Duration time_stalled(const Downtime *downtime, Actor actor) {
    const Stream *stream = CONTAINER_OF(downtime, const Stream, downtime);
    return faults_time_stalled(&stream->api->faults, actor);
}

static bool is_scaled_to_zero(const Downtime *downtime, Actor actor) {
    return CONTAINER_OF(downtime, const Stream, downtime)->scaled_to_zero == actor;
}

Stream *stream_open_lacking(const char *keys, Evidence lacking) {
    g_autofree char *text = g_strdup_printf("{duration: 1h, world: {preset: bare}, %s}", keys);
    g_autoptr(GError) error = NULL;
    Stream *stream = g_new0(Stream, 1);
    stream->scenario = scenario_parse(text, "stream.yaml", NULL, &error);
    g_assert_no_error(error);
    const Case *c = stream->scenario->cases;
    stream->sim = sim_new();
    Cluster *cluster = cluster_new(stream->sim, &c->spec, &c->policy);
    cluster_populate(cluster);
    Api *api = stream->api = &cluster->api;
    api->reactor = NULL;
    stream->downtime = (Downtime){time_stalled, is_scaled_to_zero};
    stream->checks = checks_start(&(CheckInput){stream->sim, &api->truth, &c->policy,
                                                &stream->downtime, lacking, &api->limits},
                                  &c->checks);
    api_observe(api, checks_observer(stream->checks));
    stream->text = g_string_new(NULL);
    return stream;
}

Stream *stream_open(const char *keys) {
    return stream_open_lacking(keys, 0);
}

void stream_free(Stream *stream) {
    g_string_free(stream->text, TRUE);
    sim_free(stream->sim);
    scenario_free(stream->scenario);
    g_free(stream);
}

void stream_run(Stream *stream, Duration length) {
    sim_run(stream->sim, stream->sim->now + length);
}

void stream_remove(Stream *stream, Actor actor, Kind kind, uint32_t number) {
    AnyObject object;
    object_copy(&object.meta, store_find(&stream->api->truth, kind, (Name){0, number}));
    object.meta.finalizer = false;
    api_put(stream->api, actor, &object.meta);
    api_delete(stream->api, actor, kind, object.meta.name);
}

void stream_add_machine(Stream *stream, uint32_t number, uint32_t set) {
    Machine machine = {
        .meta = {.name = {0, number}, .kind = KIND_MACHINE, .finalizer = true},
        .labels.set = set,
        .annotations.priority = PRIORITY_DEFAULT,
        .spec = {.config = &stream->api->spec->pools[0].config, .class_number = set}};
    api_put(stream->api, ACTOR_MACHINESET, &machine.meta);
}

void stream_begin_rollout(Stream *stream) {
    EDIT(stream, USER, Pool, 0, it.spec.template_number = 2);
    MachineSet set = *store_machineset(&stream->api->truth, (Name){0, 1});
    set.meta.name.number = set.spec.template_number = 2;
    api_put(stream->api, ACTOR_MACHINEDEPLOYMENT, &set.meta);
}

void stream_scale(Stream *stream, Actor actor, int32_t replicas) {
    Pool pool = *store_pool(&stream->api->truth, (Name){0, 0});
    pool.spec.replicas = replicas;
    api_put(stream->api, actor, &pool.meta);
    EDIT(stream, MACHINEDEPLOYMENT, MachineSet, 1, it.spec.replicas = replicas);
}

void stream_refuse(Stream *stream, Request request) {
    api_report(stream->api, &request);
}

const char *stream_end(Stream *stream, Check check) {
    static const char *const judgements[] = {"", "blind", "gap", "doubtful", "open"};
    if (stream->verdict == NULL)
        stream->verdict = checks_finish(stream->checks);
    GString *text = g_string_assign(stream->text, judgements[stream->verdict->unjudged[check].why]);
    for (const Violation *each = stream->verdict->violations; each != NULL; each = each->next) {
        if (each->check != check)
            continue;
        g_string_append_printf(text, "%s%s %s", text->len > 0 ? ", " : "",
                               reason_info[each->reason].name,
                               duration_text(each->time / SECOND * SECOND).text);
        if (each->obstacle.type != OBSTACLE_NONE)
            g_string_append_printf(text, " %s", obstacle_info[each->obstacle.type].name);
    }
    return text->str;
}

const char *stream_settle(Stream *stream, Check check) {
    for (Time until;
         stream->verdict == NULL && (until = checks_overtime(stream->checks)) > stream->sim->now;)
        sim_run(stream->sim, until);
    return stream_end(stream, check);
}

void stream_list(Stream *stream, Actor actor, uint32_t number) {
    DeletionList *entries = arena_alloc(&stream->sim->arena, deletion_list_size(1));
    entries->count = 1;
    entries->entries[0].machine = (Name){0, number};
    Pool pool = *store_pool(&stream->api->truth, (Name){0, 0});
    pool.annotations.shared.trigger_deletion = entries;
    api_put(stream->api, actor, &pool.meta);
}
