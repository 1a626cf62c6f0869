// From the Kubernetes objects of a real cluster to a scenario.
//
// dump.c streams objects through the allow-list of wanted.c into an inventory. From that, pools.c
// finds the pools and their members, settings.c, workloads.c and initial.c each write a section
// of the scenario, and import.c puts them together with comments. The result does not depend on the
// order of the objects, nor on the time of day.
#ifndef CLUSTER_IMPORT_IMPORT_H
#define CLUSTER_IMPORT_IMPORT_H

#include <stdio.h>

#include "lang/yaml/document.h"

typedef struct Inventory Inventory;

Inventory *inventory_new(void);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

// Adds the stream's objects; one that is there already is replaced. `name` is for messages.
bool inventory_read(Inventory *inventory, FILE *file, const char *name, GError **error);

// The text of a scenario that loads. Errors are INPUT_ERRORs, placed in the dump where they can be.
char *import_scenario(const Inventory *inventory, GError **error);

#endif
