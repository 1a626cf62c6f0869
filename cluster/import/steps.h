// Writes the steps that turn one state of an object into another: for an unsettled start, and for
// what was done in a history.
#ifndef CLUSTER_IMPORT_STEPS_H
#define CLUSTER_IMPORT_STEPS_H

#include "cluster/manifests/manifest.h"

typedef struct {
    const ClusterSpec *spec;
    Doc *list;
    bool is_timed; // otherwise they are for `initial`
    Time now;
    Actor actor;
    GTree *open; // the steps that can take more targets, by all else that they say
} StepWriter;

StepWriter step_writer_new(const ClusterSpec *spec, bool is_timed);
void step_writer_clear(StepWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepWriter, step_writer_clear)

// Takes the arguments, which may be NULL. A step that does the same to others gets one more target.
void write_step(StepWriter *writer, const char *action, const Object *target, Doc *arguments);

// For an action without a target. Takes the arguments.
void write_event(StepWriter *writer, const char *action, Doc *arguments);

// The labels and annotations that controllers read, but for those that only they write.
void write_metadata(StepWriter *writer, const Object *before, const Object *after);

// Adds and removes those of `taints` in which the nodes differ.
void write_taints(StepWriter *writer, const Node *before, const Node *after, Taints taints);

// `object` is a node or a machine. With a `since` of NO_STAMP, the condition changes now.
void write_condition(StepWriter *writer, const Object *object, ConditionType type,
                     ConditionStatus status, Stamp since);

// How long before the writer's time; 0 for a later time or none.
Duration writer_since(const StepWriter *writer, Stamp stamp);

// Of a step with `at`.
Time step_time(const Doc *step);

// By their times; those of one time keep their order.
void steps_sort(Doc *steps);

#endif
