// Feeds the checks changes that a test makes up. The cluster starts settled, and has neither
// controllers nor a world, so nothing happens but what the test does.
//
//     g_autoptr(Stream) s = stream_open(WORKER(""));
//     EDIT(s, USER, Node, 2, it.spec.unschedulable = true);
//     stream_run(s, 5 * MINUTE);
//     CHECK_TEXT(stream_end(s, CHECK_USER_CORDON_KEPT), "");
#ifndef TESTS_MODEL_CHECKS_STREAM_H
#define TESTS_MODEL_CHECKS_STREAM_H

#include "lang/scenario.h"
#include "model/cluster.h"
#include "tests/test.h"

typedef struct {
    Scenario *scenario;
    Sim *sim;
    Api *api;
    Checks *checks;
    Downtime downtime;
    Actor scaled_to_zero;
    const Verdict *verdict; // once it has ended
    GString *text;
} Stream;

#define WORKER(keys) "pools: [{name: worker, replicas: 3, " keys "}], "
#define WEB(keys) "workloads: [{name: web, replicas: 3, " keys "}], "

// From the keys of a scenario. Objects are named by their number in the first pool or workload.
Stream *stream_open(const char *keys);
Stream *stream_open_lacking(const char *keys, Evidence lacking);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

void stream_run(Stream *stream, Duration length);

// Runs the statement on `it`, a copy of the object, and stores that.
#define EDIT_NAMED(stream, actor, Type, name, statement)                                           \
    do {                                                                                           \
        Type it;                                                                                   \
        object_copy(&it.meta, store_find(&(stream)->api->truth, KIND_OF(&it), (name)));            \
        statement;                                                                                 \
        api_put((stream)->api, ACTOR_##actor, &it.meta);                                           \
    } while (false)
#define EDIT(stream, actor, Type, number, statement)                                               \
    EDIT_NAMED(stream, actor, Type, ((Name){0, number}), statement)
#define DELETE(stream, actor, kind, number)                                                        \
    api_delete((stream)->api, ACTOR_##actor, KIND_##kind, (Name){0, number})

static inline Stamp stream_stamp(const Stream *stream, Duration from_now) {
    return stamp_at(stream->sim->now + from_now);
}

// Takes its finalizer off, and deletes it.
void stream_remove(Stream *stream, Actor actor, Kind kind, uint32_t number);

// A set makes one, without a phase.
void stream_add_machine(Stream *stream, uint32_t number, uint32_t set);

// A user changes the template, and the deployment makes set 2.
void stream_begin_rollout(Stream *stream);

// Sets the replicas of the pool, and has the deployment hand them to set 1.
void stream_scale(Stream *stream, Actor actor, int32_t replicas);

// Makes the machine the only one in the pool's deletion list.
void stream_list(Stream *stream, Actor actor, uint32_t number);

void stream_refuse(Stream *stream, Request request);

// Both end the stream, as a history ends or after overtime, and say what became of a check: "REASON
// TIME" for each violation, followed by its obstacle if it has one, or else "blind", "gap",
// "doubtful", "open" or "". That lasts as long as the stream.
const char *stream_end(Stream *stream, Check check);
const char *stream_settle(Stream *stream, Check check);

#endif
