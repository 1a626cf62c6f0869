#include "cluster/manifests/api_kinds.h"

#include <string.h>

#include "cluster/manifests/manifest.h"

#define MCM "machine.sapcloud.io"

const ApiKindInfo api_kinds[API_KIND_COUNT] = {
    {"Shoot", "shoots", "core.gardener.cloud", KIND_COUNT, false},
    {"MachineDeployment", "machinedeployments", MCM, KIND_POOL, false},
    {"MachineSet", "machinesets", MCM, KIND_MACHINESET, false},
    {"Machine", "machines", MCM, KIND_MACHINE, false},
    {"MachineClass", "machineclasses", MCM, KIND_COUNT, false},
    {"MachineConfigPool", "machineconfigpools", "machineconfiguration.openshift.io", KIND_POOL,
     false},
    {"Node", "nodes", "", KIND_NODE, false},
    {"PodDisruptionBudget", "poddisruptionbudgets", "policy", KIND_WORKLOAD, true},
    {"Deployment", "deployments", "apps", KIND_COUNT, true},
    {"StatefulSet", "statefulsets", "apps", KIND_COUNT, true},
    {"Pod", "pods", "", KIND_POD, true},
    {"Lease", "leases", "coordination.k8s.io", KIND_COUNT, true},
};

ApiKind api_kind_of(const Doc *object) {
    const char *name = text_at(object, "kind"), *version = text_at(object, "apiVersion"),
               *slash = strchr(version, '/');
    ApiKind kind = 0;
    while (kind < API_KIND_COUNT && strcmp(api_kinds[kind].name, name) != 0)
        kind++;
    if (kind == API_KIND_COUNT || *version == '\0')
        return kind;
    size_t length = slash != NULL ? (size_t)(slash - version) : 0;
    return strlen(api_kinds[kind].group) == length &&
                   strncmp(api_kinds[kind].group, version, length) == 0
               ? kind
               : API_KIND_COUNT;
}

ApiKind api_kind_of_resource(const char *resource, const char *group) {
    ApiKind kind = 0;
    while (kind < API_KIND_COUNT && (strcmp(api_kinds[kind].resource, resource) != 0 ||
                                     strcmp(api_kinds[kind].group, group) != 0))
        kind++;
    return kind;
}

void api_kind_check(const Doc *object, GError **error) {
    const Doc *kind = doc_get(object, "kind");
    for (size_t i = 0; i < API_KIND_COUNT; i++) {
        const char *known = api_kinds[i].name;
        if (g_ascii_strcasecmp(kind->text, known) == 0 && strcmp(kind->text, known) != 0)
            fail_at(error, kind, "Kubernetes has no kind '%s'; write '%s'", kind->text, known);
    }
    if (kind->text[strspn(kind->text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-")] != '\0')
        fail_at(error, kind, "'%s' is no kind; a kind is one word of ASCII, such as Node",
                kind->text);
}
