// A controller process: its informers and their cache, its tasks, and its life and death.
//
// A controller embeds a Process and gives it a Program. Its code reads the cache (lister.h) and
// sends requests (client.h), and has no other way to learn anything.
#ifndef MODEL_KUBE_PROCESS_H
#define MODEL_KUBE_PROCESS_H

#include "model/kube/api.h"
#include "model/kube/rate_limiter.h"
#include "model/objects/upstream.h"
#include "model/policy/policy.h"
#include "sim/task.h"

typedef struct {
    ProcessId id;
    Kinds watched;
    int32_t discoveries; // requests that it makes before it lists, up to the first that fails

    // Optional: how many informers upstream waits for in each cluster; by default one a kind.
    uint8_t informers[CLUSTER_COUNT];

    // Begins each life: sets up the controller's whole state, its queues and its rate limiters.
    void (*start)(Process *process);

    // The informers' event handlers, if it watches anything, called when the cache has the change.
    // `before` is NULL for an add and `after` for a delete. May not block; a Listener serves
    // handlers that do.
    void (*handle)(Process *process, const Object *before, const Object *after);

    // Optional: the caches have synced, and the workers begin.
    void (*run)(Process *process);
} Program;

// Something of one life, such as a work queue, that must be undone when the process dies.
typedef struct ProcessPart {
    Link link;
    void (*begin)(struct ProcessPart *part); // optional, as Program's `run`
    void (*drop)(struct ProcessPart *part);
} ProcessPart;

typedef enum { PROCESS_DOWN, PROCESS_SYNCING, PROCESS_RUNNING } ProcessState;

typedef struct {
    Watch watch;
    Process *process;
} Informer;

typedef struct ScriptLife ScriptLife;

struct Process {
    Sim *sim;
    Api *api; // for this folder alone: controllers go through the client
    const ClusterSpec *spec;
    const Policy *policy;
    const Program *program;
    ProcessState state;
    bool first_sync;       // true while it takes in the settled cluster of time 0
    bool discovery_failed; // as this life began
    bool scaled_to_zero;   // it stays down until it is scaled up
    TaskGroup tasks;
    Link parts;
    Timer revival;
    Timer death;
    Duration down_for;     // once `death` fires
    Kinds watched;         // the program's, and those that its rules need
    int64_t *rule_firings; // over all of its lives; NULL before the first

    ScriptLife *script_life; // what its policy's scripts keep in this life

    // Which limiter a request waits for; NULL for none. Program's `start` sets them.
    RateLimiter *limiter_for[KIND_COUNT];
    RateLimiter *eviction_limiter;
    RateLimiter *discovery_limiter;

    Store cache; // for this folder alone: controllers go through the listers
    Informer informers[KIND_COUNT];
};

// Starts the process at time 0, with synced caches. `process` must be zeroed.
void process_launch(Process *process, Api *api, const Policy *policy, const Program *program);

// Kills it, with its cache, queues, locks and requests in flight, and starts it after `down`.
// Returns false, and does nothing, if it is down already. Only from a timer's callback.
bool process_restart(Process *process, Duration down);

// The same from anywhere: it dies in this instant, once the caller has blocked or returned.
void process_kill(Process *process, Duration down);

// The same from one of its own tasks. Does not return.
void process_crash(Process *process, Duration down);

// Kills it and holds it down; and lets it start again, after `start`.
void process_scale_to_zero(Process *process);
void process_scale_up(Process *process, Duration start);

// Sends each request but a discovery through the limiter of its cluster.
void process_limit_by_cluster(Process *process, RateLimiter limiters[CLUSTER_COUNT]);

void process_add_part(Process *process, ProcessPart *part);

static inline Task *process_spawn(Process *process, Actor actor, TaskBody body, void *context) {
    return task_spawn(process->sim, &process->tasks, actor, body, context);
}

// What a Deployment's status would say of another process. False for one that the cluster lacks.
static inline bool process_sees_down(const Process *process, ProcessId id) {
    const Process *other = process->api->processes[id];
    return other != NULL && other->state == PROCESS_DOWN;
}

static inline PoolLimits process_pool_limits(const Process *process, uint32_t pool) {
    return api_pool_limits(process->api, pool);
}

// When a machine was last reconciled before the run began. NULL if the scenario does not say, and
// after time 0.
static inline const Time *process_last_pass(const Process *process, Name machine) {
    return process->sim->now == 0 ? table_find(&process->api->last_passes, machine) : NULL;
}

// For a pass of a pure queue that depends on more than its caches and its requests' answers.
static inline void process_note_impurity(const Process *process) {
    process->api->impurities++;
}

// A controller's only clock.
static inline Time process_now(const Process *process) {
    process_note_impurity(process);
    return process->sim->now;
}

// metav1.Now, as the API server will store it.
static inline Stamp process_stamp(const Process *process) {
    return stamp_at(process_now(process));
}

// time.Since
static inline Duration process_since(const Process *process, Stamp stamp) {
    return process_now(process) - stamp_time(stamp);
}

static inline bool is_on(const Process *process, Switch which) {
    return policy_is_on(process->policy, which);
}

static inline int64_t flag_of(const Process *process, Flag flag) {
    return process->policy->flags[flag];
}

// Who is running: the task's actor or, in an event handler, the process's own.
static inline Actor process_current_actor(const Process *process) {
    const Task *task = process->sim->task;
    return task != NULL ? (Actor)task->scope.actor : process_actor[process->program->id];
}

// Tells those who explain a run what the process is doing.
void process_note(Process *process, NoteType type, Kind kind, Name name);

// Whether upstream's arbitrary order among equals, as from a Go map, falls the other way here.
bool process_breaks_tie(Process *process, Kind kind, Name name);

typedef struct {
    Task *task;
    const char *outer;
} UpstreamFrame;

static inline UpstreamFrame upstream_enter(Task *task, const char *function) {
    UpstreamFrame frame = {task, task->scope.function};
    task->scope.function = function;
    return frame;
}

static inline void upstream_leave(const UpstreamFrame *frame) {
    frame->task->scope.function = frame->outer;
}

// Opens a function that runs on a task, and names the upstream function that it stands for.
// Requests and cache reads carry the name until the block ends, and explanations cite it.
#define UPSTREAM(process, name)                                                                    \
    UPSTREAM_NOTE(name, true);                                                                     \
    __attribute__((cleanup(upstream_leave), unused)) const UpstreamFrame upstream_frame =          \
        upstream_enter((process)->sim->task, name)

#endif
