// A process's life: starting, filling its caches, dying and coming back.
#include "model/kube/client.h"
#include "model/kube/relist.h"

// client-go's WaitForCacheSync polls at this pace.
#define SYNC_POLL (100 * MILLISECOND)

// An informer that only a rule or a script needs just fills the cache.
static bool has_handlers(const Process *process, Kind kind) {
    return (process->program->watched & KIND_BIT(kind)) != 0;
}

// To the program's handlers, and then to those of the policy's scripts.
static void notify(Process *process, const Object *before, const Object *after) {
    if (has_handlers(process, (after != NULL ? after : before)->kind))
        process->program->handle(process, before, after);
    if (UNLIKELY(process->policy->rules.engine != NULL))
        process->policy->rules.engine->notify(process, before, after);
}

static void receive(Watch *watch, const Object *object, bool removed) {
    Process *process = CONTAINER_OF(watch, Informer, watch)->process;
    const Object *cached = store_find(&process->cache, object->kind, object->name);
    assert(process->state != PROCESS_DOWN && process->sim->task == NULL);
    // No event is lost, repeated or out of order.
    assert(removed ? cached != NULL && cached->version == object->version
                   : cached == NULL || cached->version < object->version);
    AnyObject before;
    if (cached != NULL)
        object_copy(&before.meta, cached);
    if (removed)
        store_remove(&process->cache, object->kind, object->name);
    else
        store_put(&process->cache, object);
    if (api_wants_notes(process->api))
        process_note(process, NOTE_DELIVERY, object->kind, object->name);
    notify(process, cached != NULL ? &before.meta : NULL, removed ? NULL : object);
}

static void list_and_watch(Process *process, Kind kind) {
    const Table *truth = &process->api->truth.objects[kind];
    Informer *informer = &process->informers[kind];
    assert(process->api->watches[kind][process->program->id] == NULL);
    informer->process = process;
    informer->watch = (Watch){.faults = &process->api->faults,
                              .receive = receive,
                              .latency = process->spec->world.watch_latency,
                              .process = process->program->id,
                              .kind = kind};
    process->api->watches[kind][process->program->id] = &informer->watch;
    const Object *object = NULL;
    FOR_EACH_ENTRY (name, object, truth)
        store_put(&process->cache, object);
    FOR_EACH_ENTRY (name, object, truth)
        notify(process, NULL, object);
}

static bool watches(const Process *process, Kind kind) {
    return (process->watched & KIND_BIT(kind)) != 0;
}

static void begin_life(Process *process) {
    process->state = PROCESS_SYNCING;
    list_init(&process->parts);
    process->program->start(process);
    if (UNLIKELY(process->policy->rules.engine != NULL))
        process->policy->rules.engine->begin_life(process);
}

static void begin_work(Process *process) {
    process->state = PROCESS_RUNNING;
    FOR_EACH_LINK (link, &process->parts) {
        ProcessPart *part = CONTAINER_OF(link, ProcessPart, link);
        if (part->begin != NULL)
            part->begin(part);
    }
    if (process->program->run != NULL)
        process->program->run(process);
}

static void set_stalled(Process *process, bool stalled) {
    for (Actor actor = 0; actor < ACTOR_COUNT; actor++)
        if (actor_info[actor].process == process->program->id)
            faults_set_stalled(&process->api->faults, actor, stalled);
}

static Time end_of_relisting(const Process *process, Time began) {
    const Program *program = process->program;
    uint8_t informers[CLUSTER_COUNT] = {0};
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        informers[cluster_of(program->id, kind)] += watches(process, kind);
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        informers[cluster] = GREATER(informers[cluster], program->informers[cluster]);
    return relist_typical_end(&process->api->faults, informers, began);
}

// Reflector.ListAndWatch. In an outage, one late list stands for all that its informers try.
static void reflect(void *context, size_t index) {
    Process *process = context;
    Kind kind = (Kind)index;
    if (!watches(process, kind))
        return;
    Time began = process_now(process);
    for (int32_t failures = 1; client_list(process, kind, NAME_ANY) != API_OK; failures++) {
        Time retry = process_now(process) + relist_backoff(failures) * 3 / 2;
        if (faults_is_cut_off(&process->api->faults, cluster_of(process->program->id, kind)))
            retry = end_of_relisting(process, began);
        task_sleep_until(process->sim, retry, TURN_WORKER);
    }
    list_and_watch(process, kind);
}

static void sync_caches(void *context, size_t index) {
    Process *process = context;
    process->discovery_failed = false;
    for (int32_t i = 0; i < process->program->discoveries && !process->discovery_failed; i++)
        process->discovery_failed = client_discover(process) != API_OK;
    Time began = process_now(process);
    task_each(process->sim, KIND_COUNT, reflect, process);
    task_sleep(process->sim, SYNC_POLL - (process_now(process) - began) % SYNC_POLL);
    set_stalled(process, false);
    process_note(process, NOTE_PROCESS_UP, KIND_COUNT, (Name){0, 0});
    begin_work(process);
}

static void revive(Sim *sim, Timer *timer) {
    Process *process = CONTAINER_OF(timer, Process, revival);
    if (process->scaled_to_zero)
        return;
    begin_life(process);
    process_spawn(process, process_actor[process->program->id], sync_caches, process);
}

void process_launch(Process *process, Api *api, const Policy *policy, const Program *program) {
    process->sim = api->sim;
    process->api = api;
    process->spec = api->spec;
    process->policy = policy;
    process->program = program;
    process->watched = program->watched | policy->rules.watched[program->id];
    api->processes[program->id] = process;
    task_group_init(&process->tasks);
    store_init(&process->cache, &api->sim->arena, api->spec);
    begin_life(process);
    process->first_sync = true;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (watches(process, kind))
            list_and_watch(process, kind);
    process->first_sync = false;
    begin_work(process);
}

bool process_restart(Process *process, Duration down) {
    if (process->state == PROCESS_DOWN)
        return false;
    process_note(process, NOTE_PROCESS_DOWN, KIND_COUNT, (Name){0, 0});
    if (process->state == PROCESS_RUNNING)
        set_stalled(process, true);
    process->state = PROCESS_DOWN;
    task_group_kill(process->sim, &process->tasks);
    FOR_EACH_LINK (link, &process->parts)
        CONTAINER_OF(link, ProcessPart, link)->drop(CONTAINER_OF(link, ProcessPart, link));
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        Watch **watch = &process->api->watches[kind][process->program->id];
        if (*watch != NULL)
            watch_clear(*watch);
        *watch = NULL;
    }
    store_clear(&process->cache);
    timer_stop(process->sim, &process->death);
    timer_start(process->sim, &process->revival, process_now(process) + down, TURN_WORLD, revive);
    return true;
}

static void die(Sim *sim, Timer *timer) {
    Process *process = CONTAINER_OF(timer, Process, death);
    process_restart(process, process->down_for);
}

void process_kill(Process *process, Duration down) {
    process->down_for = down;
    timer_start(process->sim, &process->death, process_now(process), TURN_STEP, die);
}

void process_crash(Process *process, Duration down) {
    process_kill(process, down);
    task_sleep(process->sim, FOREVER);
}

void process_scale_to_zero(Process *process) {
    process->scaled_to_zero = true;
    process_kill(process, 0);
}

void process_scale_up(Process *process, Duration start) {
    assert(process->scaled_to_zero);
    process->scaled_to_zero = false;
    process->down_for = start; // if it has not died yet
    Timer *revival = &process->revival;
    Time due = process_now(process) + start;
    if (process->state == PROCESS_DOWN && !(timer_is_running(revival) && timer_due(revival) > due))
        timer_start(process->sim, revival, due, TURN_WORLD, revive);
}
