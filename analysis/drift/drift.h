// Sorts the changes of an upstream checkout into modelled and not modelled, and finds the
// scenarios that reach the modelled ones.
#ifndef ANALYSIS_DRIFT_DRIFT_H
#define ANALYSIS_DRIFT_DRIFT_H

#include "analysis/drift/changes.h"
#include "runner/run.h"

typedef struct Repository Repository;

typedef struct {
    const ChangedFunction *change;
    const char *function; // the model's name for it
    GPtrArray *scenarios; // the paths of those that reach it
} ModelledChange;

typedef struct {
    const Repository *repository;
    char *base;
    GArray *changes;       // of ChangedFunction
    GArray *modelled;      // of ModelledChange
    GPtrArray *unmodelled; // the others of `changes`
} Drift;

// Without a `base`, it is the commit of the policy's profile.
Drift *drift_new(const char *checkout, const char *base, const Policy *policy, GError **error);
void drift_free(Drift *drift);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drift, drift_free)

// Runs the scenario's cases, and lists it under each modelled change that one of them reaches.
void drift_try_scenario(Drift *drift, Runner *runner, const Scenario *scenario, const char *path);

#endif
