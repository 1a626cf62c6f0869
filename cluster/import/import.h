// From the Kubernetes objects of a real cluster to a scenario.
//
// Objects stream into an inventory. From that, pools.c finds the pools and their members;
// controllers.c, settings.c, workloads.c and initial.c each write a section of a sketch, and note
// what they leave out. The result depends neither on the order of the
// objects nor on the time of day.
#ifndef CLUSTER_IMPORT_IMPORT_H
#define CLUSTER_IMPORT_IMPORT_H

#include "cluster/import/sketch.h"

// The whole scenario, up to its state at the start. Errors are INPUT_ERRORs, placed in the dump
// where they can be.
Sketch *import_sketch(const Inventory *inventory, GError **error);

// The sketch's `scenario` as a file, with its comments.
char *import_text(Sketch *sketch);

// Both, with an invitation to add steps.
char *import_scenario(const Inventory *inventory, GError **error);

#endif
