// A scenario in the making: the cluster's pools with their members, and what is being left out.
#ifndef CLUSTER_IMPORT_DRAFT_H
#define CLUSTER_IMPORT_DRAFT_H

#include "cluster/import/inventory.h"

#define PRESERVE_KEY "node.machine.sapcloud.io/preserve"
#define CURRENT_CONFIG_KEY "machineconfiguration.openshift.io/currentConfig"
#define DESIRED_CONFIG_KEY "machineconfiguration.openshift.io/desiredConfig"

typedef struct DraftPool DraftPool;

// A machine and its node, of which the dump may lack either.
typedef struct {
    const Doc *machine, *node;
    DraftPool *pool;
    char *name;    // in the scenario
    bool is_named; // there, so that a comment should give its real name
} Member;

struct DraftPool {
    char *name;
    char *family; // the same for all zones of a worker pool
    const char *zone;
    Manager manager;
    const Doc *source; // its MachineDeployment or MachineConfigPool, or else one of its sets
    const Doc *worker; // in the Shoot
    guint zone_index;  // among the worker's
    bool is_whole;     // it stands for all the worker's zones
    GPtrArray *members;
    int32_t arriving; // machines that have no node yet
    int32_t replicas; // at the start
    int32_t wanted;   // by its spec
    int32_t wanted_by_sets;
    bool is_rolling;
    bool is_dedicated; // a taint keeps ordinary pods off all its nodes
    guint index;       // under `pools`
};

typedef struct {
    const Inventory *inventory;
    const Doc *shoot; // or NULL
    GPtrArray *pools; // in the scenario's order
    GTree *pool_by_name, *member_by_machine, *member_by_node;
    GTree *omissions; // how often each applies
    GString *legend;  // comments for the section that is being written
    GError *error;    // the first
} Draft;

// Notes that something is left out `count` times, which may be 0.
void draft_omit(Draft *draft, int64_t count, const char *format, ...) G_GNUC_PRINTF(3, 4);

void find_pools(Draft *draft);
void draft_pool_free(void *data);

// Whether every node of the pool is given this taint.
bool is_pool_taint(const DraftPool *pool, const char *key);

// The model's own taint with this key, or TAINT_FIRST_CUSTOM.
Taint model_taint(const char *key);

// Of a pool that has a worker: among how many pools that worker's numbers are shared.
static inline size_t zone_count(const DraftPool *pool) {
    return pool->is_whole ? 1 : field_at(pool->worker, "zones")->count;
}

static inline const char *phase_of(const Doc *machine) {
    return text_at(machine, "status.currentStatus.phase");
}

static inline bool is_deleting(const Doc *object) {
    return field_at(object, "metadata.deletionTimestamp") != NULL;
}

// Whether the machine-config-operator has chosen the node for an update.
bool is_being_configured(const Doc *node);

// Each adds its keys to the scenario, if it has anything to say.
void write_settings(Draft *draft, Doc *scenario);
void write_pools(Draft *draft, Doc *scenario);
void write_workloads(Draft *draft, Doc *scenario);
void write_initial(Draft *draft, Doc *scenario);

#endif
