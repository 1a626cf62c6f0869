// Turns a run into the changes and events of a RunRecord. Private to this folder.
//
// A recorder only listens: it starts no timer and draws no random number, so a recorded run is the
// same run. It does set the Sim's cause, which nothing in the model reads.
#ifndef RUNNER_RECORDER_H
#define RUNNER_RECORDER_H

#include "lang/case.h"
#include "model/kube/api.h"
#include "runner/record.h"

enum { MAX_RECORDED_ROWS = 20000000, EXCERPT_ROWS = 20000, EXCERPT_EVENTS = 200000 };

typedef struct {
    Observer observer;
    ChoiceListener listener;
    ChoiceListener *next_listener; // the plan's own, or NULL
    RunRecord *record;
    const Case *c;
    Time excerpt_before; // the plan's
    Api *api;
    GString *scratch;
    Table names[KIND_COUNT];  // of const char *
    Table counts[KIND_COUNT]; // the latest row of each count
    const char *small_counts[256];
    const Field *node_pods;
    EventId step;                              // the one that is acting, or NO_EVENT
    EventId open_request;                      // the event of the one that is being served
    Table open_calls;                          // of EventId, by VM
    Table unsynced[PROCESS_COUNT][KIND_COUNT]; // sets of names that a cache may have wrong
} Recorder;

// Lists the objects that are there, and listens from now on. `record`, `c` and `scratch` are set.
// If the record's `traced` is set too, the trace covers only that period, and ends sooner if it
// would pass EXCERPT_EVENTS.
void recorder_start(Recorder *recorder, Api *api);

// Call it once the record has its duration and its violations. Of overtime, it keeps only what led
// to one of those.
void recorder_finish(Recorder *recorder);

// For SimOptions, in place of `next`.
ChoiceListener *recorder_listener(Recorder *recorder, ChoiceListener *next);

void recorder_begin_step(Recorder *recorder, const Step *step);
void recorder_set_target(Recorder *recorder, ObjectName target);
void recorder_end_step(Recorder *recorder, bool acted);

// What the two halves, changes in recorder.c and events in tracer.c, need from each other.
const char *recorder_name(Recorder *recorder, Kind kind, Name name);
EventId tracer_event_of(Recorder *recorder, const Change *change);
void tracer_requested(Observer *observer, const Request *request);
void tracer_noted(Observer *observer, const Note *note);

#endif
