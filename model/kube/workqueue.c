#include "model/kube/workqueue.h"

// DefaultTypedControllerRateLimiter
#define FIRST_BACKOFF (5 * MILLISECOND)
#define LONGEST_BACKOFF (1000 * SECOND)
enum { RETRIES_PER_SECOND = 10, RETRY_BURST = 100, LAST_DOUBLING = 20 };

struct WorkItem {
    Timer delay;
    WorkQueue *queue;
    WorkItem *next;
    Name key;
    Time taken_at;
    EventId cause; // of its becoming dirty
    uint16_t requeues;
    bool dirty, processing;
};

static Arena *arena_of(const WorkQueue *queue) {
    return &queue->process->sim->arena;
}

static WorkItem *item_of(WorkQueue *queue, Name key) {
    WorkItem *item = table_find(&queue->items, key);
    if (item == NULL) {
        Series *owned = table_series_to_change(&queue->items, arena_of(queue), key.owner);
        item = series_insert(owned, arena_of(queue), key.number);
        *item = (WorkItem){.queue = queue, .key = key};
    }
    return item;
}

static void set_dirty(WorkQueue *queue, WorkItem *item, bool dirty) {
    item->dirty = dirty;
    if (queue->adds_in_bulk)
        table_mark(&queue->dirty, arena_of(queue), item->key, dirty);
}

static void set_starved(WorkQueue *queue, bool starved) {
    if (queue->starved != starved)
        faults_set_stalled(&queue->process->api->faults, queue->options.actor, starved);
    queue->starved = starved;
}

static void work(void *context, size_t index);

// Gives each queued key a worker, as far as there are any.
static void start_workers(WorkQueue *queue) {
    if (queue->process->state != PROCESS_RUNNING || timer_is_running(&queue->resume))
        return;
    for (; queue->starting < queue->queued && queue->busy < queue->options.workers; queue->busy++) {
        queue->starting++;
        process_spawn(queue->process, queue->options.actor, work, queue);
    }
    set_starved(queue, queue->starting < queue->queued);
}

static void push(WorkQueue *queue, WorkItem *item) {
    check_slowly(item->dirty && !item->processing);
    item->next = NULL;
    *(queue->first == NULL ? &queue->first : &queue->last->next) = item;
    queue->last = item;
    queue->queued++;
}

static void resume(Sim *sim, Timer *timer) {
    start_workers(CONTAINER_OF(timer, WorkQueue, resume));
}

// Whether a worker may take the first key now.
static bool may_start(WorkQueue *queue) {
    Sim *sim = queue->process->sim;
    Faults *faults = &queue->process->api->faults;
    Actor actor = queue->options.actor;
    if (queue->first != NULL && !faults_is_paused(faults, actor)) {
        Site site = site_of(actor, VERB_RECONCILE, queue->options.kind, queue->first->key);
        const Deviation *deviation = sim_choose(sim, site, MAY(DELAY) | MAY(PICK));
        if (deviation != NULL && deviation->kind == DEVIATION_DELAY)
            faults_pause(faults, actor, deviation->amount);
        else if (deviation != NULL)
            task_sleep_until(sim, sim->now, TURN_LAST);
    }
    if (!faults_is_paused(faults, actor))
        return queue->first != NULL;
    timer_start(sim, &queue->resume, faults->paused_until[actor], TURN_WORKER, resume);
    return false;
}

static WorkItem *take(WorkQueue *queue) {
    WorkItem *item = queue->first;
    assert(!item->processing && queue->queued > 0);
    check_slowly(item->dirty && (queue->queued == 1) == (item->next == NULL));
    queue->first = item->next;
    queue->queued--;
    set_dirty(queue, item, false);
    item->processing = true;
    item->taken_at = queue->process->sim->now;
    if (queue->starved)
        set_starved(queue, queue->starting < queue->queued);
    return item;
}

// AddRateLimited
COLD static void add_rate_limited(WorkQueue *queue, WorkItem *item) {
    Time now = process_now(queue->process);
    Duration backoff =
        LESSER(FIRST_BACKOFF << LESSER(item->requeues, LAST_DOUBLING), LONGEST_BACKOFF);
    Duration wait = rate_limiter_take(&queue->retries, now) - now;
    item->requeues = (uint16_t)LESSER(item->requeues + 1, UINT16_MAX);
    queue_add_after(queue, item->key, GREATER(backoff, wait));
}

static void finish(WorkQueue *queue, WorkItem *item, ApiError error) {
    assert(item->processing);
    if (error != API_OK && item->requeues < queue->options.max_retries) {
        add_rate_limited(queue, item);
    } else {
        item->requeues = 0;
        if (error != API_OK && queue->options.after_retries > 0)
            queue_add_after(queue, item->key, queue->options.after_retries);
    }
    item->processing = false;
    if (item->dirty)
        push(queue, item);
    else if (!timer_is_running(&item->delay))
        table_remove(&queue->items, arena_of(queue), item->key);
}

static void work(void *context, size_t index) {
    WorkQueue *queue = context;
    Process *process = queue->process;
    assert(0 < queue->starting && queue->starting <= queue->busy &&
           queue->busy <= queue->options.workers);
    queue->starting--;
    while (may_start(queue)) {
        WorkItem *item = take(queue);
        process->sim->cause = item->cause;
        if (api_wants_notes(process->api))
            process_note(process, NOTE_RECONCILE, queue->options.kind, item->key);
        finish(queue, item, queue->options.reconcile(process, item->key));
        task_free_scratch(process->sim);
    }
    queue->busy--;
    // No key is left behind without a worker or a timer to take it.
    check_slowly(queue->first == NULL || timer_is_running(&queue->resume));
}

bool queue_is_dirty(const WorkQueue *queue, Name key) {
    const WorkItem *item = table_find(&queue->items, key);
    return item != NULL && item->dirty;
}

static void add(WorkQueue *queue, WorkItem *item) {
    if (item->dirty)
        return;
    set_dirty(queue, item, true);
    item->cause = queue->process->sim->cause;
    if (item->processing)
        return;
    push(queue, item);
    start_workers(queue);
}

void queue_add(WorkQueue *queue, Name key) {
    add(queue, item_of(queue, key));
}

void queue_add_all(WorkQueue *queue, uint32_t owner, const Series *numbers) {
    if (!queue->adds_in_bulk && numbers->count > PAGE_ITEMS) {
        queue->adds_in_bulk = true;
        WorkItem *item = NULL;
        FOR_EACH_ENTRY (key, item, &queue->items)
            set_dirty(queue, item, item->dirty);
    }
    const Series *dirty = table_series_to_change(&queue->dirty, arena_of(queue), owner);
    for (uint32_t number = 0; (number = series_next_outside(numbers, dirty, number)) != SERIES_END;
         number++)
        queue_add(queue, (Name){owner, number});
}

static void delay_over(Sim *sim, Timer *timer) {
    WorkItem *item = CONTAINER_OF(timer, WorkItem, delay);
    add(item->queue, item);
}

bool queue_is_resync(const Timer *timer, Time since) {
    if (timer->fire != delay_over)
        return false;
    const WorkItem *item = CONTAINER_OF(timer, const WorkItem, delay);
    return item->queue->options.is_pure && item->taken_at >= since;
}

void queue_add_after(WorkQueue *queue, Name key, Duration delay) {
    Sim *sim = queue->process->sim;
    if (delay <= 0) {
        queue_add(queue, key);
        return;
    }
    WorkItem *item = item_of(queue, key);
    if (!timer_is_running(&item->delay) || sim->now + delay < timer_due(&item->delay))
        timer_start(sim, &item->delay, sim->now + delay, TURN_WORKER, delay_over);
}

static void begin(ProcessPart *part) {
    start_workers(CONTAINER_OF(part, WorkQueue, part));
}

static void drop(ProcessPart *part) {
    WorkQueue *queue = CONTAINER_OF(part, WorkQueue, part);
    WorkItem *item = NULL;
    FOR_EACH_ENTRY (key, item, &queue->items)
        timer_stop(queue->process->sim, &item->delay);
    timer_stop(queue->process->sim, &queue->resume);
    set_starved(queue, false);
    table_clear(&queue->items, arena_of(queue));
    table_clear(&queue->dirty, arena_of(queue));
}

void queue_init(WorkQueue *queue, Process *process, QueueOptions options) {
    *queue = (WorkQueue){.part = {.begin = begin, .drop = drop},
                         .process = process,
                         .options = options,
                         .items = TABLE_OF(WorkItem),
                         .retries = rate_limiter(RETRIES_PER_SECOND, RETRY_BURST)};
    process_add_part(process, &queue->part);
}

WorkQueue *queue_for_kind(Process *process, Kind kind) {
    FOR_EACH_LINK (link, &process->parts) {
        ProcessPart *part = CONTAINER_OF(link, ProcessPart, link);
        WorkQueue *queue = part->drop == drop ? CONTAINER_OF(part, WorkQueue, part) : NULL;
        if (queue != NULL && queue->options.kind == kind && !queue->options.has_single_key)
            return queue;
    }
    return NULL;
}
