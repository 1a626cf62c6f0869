// Pods, and the templates of Deployments and StatefulSets. Being many, they are boiled down as they
// arrive.
#ifndef CLUSTER_IMPORT_PODS_H
#define CLUSTER_IMPORT_PODS_H

#include "cluster/manifests/manifest.h"

enum { DEFAULT_GRACE_SECONDS = 30 };

typedef enum BYTE_SIZED {
    POD_OF_DEPLOYMENT, // or of anything that is none of the others
    POD_OF_STATEFUL_SET,
    POD_OF_DAEMON_SET,
    POD_STATIC
} PodRole;

// What the pods of one workload share. Equal texts are one pointer, and it has no padding, so that
// equal ones have equal bytes.
typedef struct {
    const char *namespace, *owner; // a Deployment's name for its ReplicaSet's, or its own for none
    const char *labels;      // a line `KEY=VALUE` for each, with a line break before the first too
    const char *constraints; // a workload's keys, as one line of YAML
    const char *omissions;   // a line for each
    Resources requests;
    int32_t grace_seconds;
    PodRole role;
    bool has_volume;
    uint8_t spare[2];
} PodSort;

typedef enum BYTE_SIZED {
    POD_SERVING, // or starting
    POD_UNREADY, // and has been since `since`
    POD_CRASHING,
    POD_TERMINATING, // since `since`
    POD_FINISHED,
    POD_LATER // of a history, and not there at its start
} PodState;

typedef struct {
    const PodSort *sort;
    const char *node;
    uint32_t created, since; // seconds since 1970
    int32_t replicas;        // of a template
    PodState state;
} DumpedPod;

// Holds what DumpedPods point to.
typedef struct {
    GStringChunk *texts;
    GHashTable *sorts;
} PodPantry;

PodPantry pod_pantry_new(void);
void pod_pantry_clear(PodPantry *pantry);

// Of a Pod, a Deployment or a StatefulSet.
DumpedPod pod_boil_down(PodPantry *pantry, const Doc *object, GError **error);

// Whether a label selector takes pods with these labels. An empty one takes all, and NULL none.
bool selector_takes(const Doc *selector, const char *labels);

#endif
