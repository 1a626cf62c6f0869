#include "model/objects/kinds.h"

#include <glib.h>
#include <string.h>

#define LAYOUT(Type) sizeof(Type), offsetof(Type, spec), offsetof(Type, status)
#define BARE(Type) sizeof(Type), sizeof(Object), sizeof(Type)

const KindInfo kind_info[KIND_COUNT] = {
    [KIND_POOL] = {"pool", "machinedeployments", CLUSTER_CONTROL, LAYOUT(Pool)},
    [KIND_MACHINESET] = {"machineset", "machinesets", CLUSTER_CONTROL, LAYOUT(MachineSet)},
    [KIND_MACHINECLASS] = {"machineclass", "machineclasses", CLUSTER_CONTROL, BARE(MachineClass)},
    [KIND_MACHINE] = {"machine", "machines", CLUSTER_CONTROL, LAYOUT(Machine)},
    [KIND_NODE] = {"node", "nodes", CLUSTER_TARGET, LAYOUT(Node)},
    [KIND_VM] = {"vm", "vms", CLUSTER_CONTROL, BARE(Vm)},
    [KIND_TOKEN] = {"token", "secrets", CLUSTER_TARGET, BARE(Token)},
    [KIND_WORKLOAD] = {"workload", "poddisruptionbudgets", CLUSTER_TARGET, LAYOUT(Workload)},
    [KIND_POD] = {"pod", "pods", CLUSTER_TARGET, LAYOUT(Pod)},
    [KIND_VOLUME] = {"volume", "volumeattachments", CLUSTER_TARGET, sizeof(Volume), sizeof(Object),
                     sizeof(Object)},
};

bool machine_config_equal(const MachineConfig *a, const MachineConfig *b) {
    return a == b || memcmp(a, b, sizeof *a) == 0;
}

bool deletion_lists_equal(const DeletionList *a, const DeletionList *b) {
    if (a == b || a == NULL || b == NULL || a->count != b->count)
        return a == b;
    for (size_t i = 0; i < a->count; i++) {
        const DeletionEntry *x = &a->entries[i];
        const DeletionEntry *y = &b->entries[i];
        if (!name_equal(x->machine, y->machine) || x->marked_at != y->marked_at ||
            g_strcmp0(x->text, y->text) != 0)
            return false;
    }
    return true;
}
