// An API server with one small process that watches machines, for testing the machinery alone.
#ifndef TESTS_MODEL_KUBE_RIG_H
#define TESTS_MODEL_KUBE_RIG_H

#include <glib.h>

#include "model/kube/client.h"
#include "model/kube/workqueue.h"

typedef struct {
    Process process;
    Api api;
    ClusterSpec spec;
    Policy policy;
    WorkQueue queue;     // gets every machine that changes; has two workers
    RateLimiter limiter; // 10 a second, burst 2
    Reconcile reconcile;
    GString *log;
} KubeRig;

KubeRig *kube_rig_new(Reconcile reconcile, const Schedule *schedule);
void kube_rig_free(KubeRig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KubeRig, kube_rig_free)

// Appends "WHAT@TIME " to the log.
void kube_rig_log(Process *process, const char *what);

// Runs until `time`, and then sets a machine's priority as a user, creating it if need be.
void kube_rig_put(KubeRig *rig, Time time, uint32_t number, int32_t priority);

#endif
