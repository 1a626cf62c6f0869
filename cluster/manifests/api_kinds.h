// The kinds of Kubernetes objects that bear on scaling.
#ifndef CLUSTER_MANIFESTS_API_KINDS_H
#define CLUSTER_MANIFESTS_API_KINDS_H

#include "lang/yaml/document.h"
#include "model/objects/name.h"

// Owners come before what they own.
typedef enum BYTE_SIZED {
    API_SHOOT,
    API_MACHINE_DEPLOYMENT,
    API_MACHINE_SET,
    API_MACHINE,
    API_MACHINE_CLASS,
    API_CONFIG_POOL,
    API_NODE,
    API_BUDGET,
    API_DEPLOYMENT,
    API_STATEFUL_SET,
    API_POD,
    API_LEASE,
    API_KIND_COUNT
} ApiKind;

typedef struct {
    const char *name, *resource, *group;
    Kind modelled;      // KIND_COUNT if no object of the model stands for one
    bool any_namespace; // otherwise a cluster has them in one, or in none
} ApiKindInfo;

extern const ApiKindInfo api_kinds[API_KIND_COUNT];

// Both give API_KIND_COUNT for any other. OpenShift and the Cluster API have Machines of their own.
ApiKind api_kind_of(const Doc *object);
ApiKind api_kind_of_resource(const char *resource, const char *group);

// For an object of any other kind: fails if that is mistyped, which would silently lose the object.
void api_kind_check(const Doc *object, GError **error);

static inline bool api_kind_is_mcm(ApiKind kind) {
    return kind >= API_MACHINE_DEPLOYMENT && kind <= API_MACHINE_CLASS;
}

#endif
