// Finds the PodDisruptionBudgets that select a pod, without trying every one.
#ifndef CLUSTER_IMPORT_BUDGETS_H
#define CLUSTER_IMPORT_BUDGETS_H

#include "cluster/import/inventory.h"

// Lists of budgets, by their namespace and the one label that is rarest among those they demand.
typedef GTree BudgetIndex;

BudgetIndex *budget_index_new(const Inventory *inventory);

// The first by name, or NULL; `count` is how many there are.
const Doc *budget_of(BudgetIndex *index, const DumpedPod *pod, guint *count);

#endif
