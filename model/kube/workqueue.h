// client-go's rate-limited work queue, with its workers.
//
// A key is queued at most once, and is never reconciled twice at the same time: added while it is
// being processed, it is queued again afterwards. Of several delays for one key, the earliest
// stands.
#ifndef MODEL_KUBE_WORKQUEUE_H
#define MODEL_KUBE_WORKQUEUE_H

#include "model/kube/process.h"

typedef struct WorkItem WorkItem;

// An error queues the key again after a back-off from 5 ms, doubling.
typedef ApiError (*Reconcile)(Process *process, Name key);

typedef struct {
    Actor actor;
    Kind kind;           // of its keys
    bool has_single_key; // which then stands for no object
    bool is_pure;        // a pass that depends on the clock or on memory notes that as an impurity
    Reconcile reconcile;
    int32_t workers;
    int32_t max_retries;    // after which a failing key is dropped
    Duration after_retries; // unless it is to start afresh after this long
} QueueOptions;

typedef struct {
    ProcessPart part;
    Process *process;
    QueueOptions options;
    Table items; // of WorkItem: every key that is dirty, processing, delayed or backing off
    Table dirty; // only for speed, and only if `adds_in_bulk`: the keys that need processing
    bool adds_in_bulk;
    WorkItem *first, *last; // the dirty ones that are not being processed, in order
    int32_t queued;
    int32_t busy;     // workers that have a task
    int32_t starting; // those of them that have not taken a key yet
    bool starved;     // keys wait while every worker is busy
    Timer resume;     // the end of a pause
    RateLimiter retries;
} WorkQueue;

// The key of a queue that has just one.
#define SINGLE_KEY ((Name){0, 0})

// Call from Program's `start`. The queue dies with the process.
void queue_init(WorkQueue *queue, Process *process, QueueOptions options);

// The process's first queue of objects of a kind, or NULL.
WorkQueue *queue_for_kind(Process *process, Kind kind);

// Whether the key is queued, or is to be once its reconcile ends.
bool queue_is_dirty(const WorkQueue *queue, Name key);

void queue_add(WorkQueue *queue, Name key);
void queue_add_after(WorkQueue *queue, Name key, Duration delay);

// Whether the timer is the delay of a pure queue's key, whose last pass began at `since` or later.
bool queue_is_resync(const Timer *timer, Time since);

// Adds many keys of one owner, at next to no cost for those that are dirty already.
void queue_add_all(WorkQueue *queue, uint32_t owner, const Series *numbers);

#endif
