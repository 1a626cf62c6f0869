// The controllers' command lines, from their Deployments or their logs. A value is kept only if the
// model has its flag and can read it.
#ifndef CLUSTER_MANIFESTS_COMMAND_LINE_H
#define CLUSTER_MANIFESTS_COMMAND_LINE_H

#include "lang/yaml/document.h"
#include "model/objects/actor.h"

// Takes `--NAME=VALUE` or `--NAME` into a map by NAME. Returns false for a flag that may bear on
// scaling, but is not taken.
bool command_line_take(Doc *flags, const char *argument);

// Copies one process's flags into a scenario's.
void command_line_merge(Doc *scenario_flags, const Doc *flags, ProcessId process);

// Removes those of MCM's flags that have the value which they would have anyway.
void command_line_drop_defaults(Doc *scenario_flags, bool by_gardener);

#endif
