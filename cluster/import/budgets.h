// Finds the PodDisruptionBudgets that select a pod, without trying every one.
#ifndef CLUSTER_IMPORT_BUDGETS_H
#define CLUSTER_IMPORT_BUDGETS_H

#include "cluster/import/inventory.h"

// Lists of budgets, by their namespace and the label that is rarest among those they demand.
typedef GTree BudgetIndex;

BudgetIndex *budget_index_new(const Inventory *inventory);

// The first two by name; either may be NULL.
typedef struct {
    const Doc *first, *second;
} Budgets;

Budgets budgets_of(BudgetIndex *index, const PodSort *pods);

#endif
