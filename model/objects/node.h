// Nodes.
#ifndef MODEL_OBJECTS_NODE_H
#define MODEL_OBJECTS_NODE_H

#include "model/objects/conditions.h"
#include "model/objects/shape.h"

// A key with a value and an effect, which ClusterSpec has.
typedef enum BYTE_SIZED {
    TAINT_UNREACHABLE, // Kubernetes' own come first
    TAINT_NOT_READY,
    TAINT_UNSCHEDULABLE,
    TAINT_DISK_PRESSURE,
    TAINT_MEMORY_PRESSURE,
    TAINT_PID_PRESSURE,
    TAINT_NETWORK_UNAVAILABLE,
    TAINT_TO_BE_DELETED,      // the autoscaler's hard taint
    TAINT_DELETION_CANDIDATE, // and its soft one
    TAINT_PREFER_NO_SCHEDULE, // on old nodes in a rollout
    TAINT_PRESERVED,
    TAINT_CRITICAL_COMPONENTS, // Gardener's, until a node's critical pods run
    TAINT_DRAINING,            // MCM's, under SWITCH_DRAIN_BY_TAINT
    TAINT_DRAINED,             // MCO's, under SWITCH_TAINT_WHILE_DRAINED
    TAINT_UPDATE_IN_PROGRESS,  // MCO's, on nodes that await their update
    TAINT_FIRST_CUSTOM,        // from here on, the scenario's own: see ClusterSpec
    TAINT_CAPACITY = 64
} Taint;

typedef uint64_t Taints; // a set
#define TAINT_BIT(taint) ((Taints)1 << (taint))

static inline Taint first_taint(Taints taints) {
    return (Taint)__builtin_ctzll(taints);
}

typedef enum BYTE_SIZED {
    UPDATE_RESULT_NONE,
    UPDATE_RESULT_SUCCESSFUL,
    UPDATE_RESULT_FAILED
} UpdateResult;

typedef enum BYTE_SIZED { DRAIN_VERB_NONE, DRAIN_VERB_DRAIN, DRAIN_VERB_UNCORDON } DrainVerb;
typedef enum BYTE_SIZED { DAEMON_DONE, DAEMON_WORKING, DAEMON_DEGRADED } DaemonState;

BEGIN_UNPADDED

// MCO's annotations. Configs are template numbers.
typedef struct {
    uint16_t current_config;
    uint16_t desired_config;
    uint16_t desired_drain_config; // desiredDrain is VERB-CONFIG
    uint16_t applied_drain_config; // and so is lastAppliedDrain
    DrainVerb desired_drain;
    DrainVerb applied_drain;
    DaemonState state;
    uint8_t spare;
} McoAnnotations;

typedef struct {
    McoAnnotations mco;
    Preserve preserve;
    bool scale_down_disabled;
    bool scale_down_disabled_by_mcm;
    bool not_managed; // not-managed-by-mcm
} NodeAnnotations;

typedef struct {
    bool has_machine_name;
    bool update_candidate; // these three drive an in-place update
    bool update_selected;
    UpdateResult update_result;
    uint8_t spare[4];
} NodeLabels;

typedef struct {
    Taints taints;
    Stamp to_be_deleted_at; // the value of TAINT_TO_BE_DELETED
    bool unschedulable;
    Actor cordoned_by; // kept by the API server, as in managedFields; upstream never reads it
    uint8_t spare[2];
} NodeSpec;

typedef struct {
    Conditions conditions;
    unsigned volumes_attached : 24; // more than there can be pods
    bool rebooting;                 // for checks and recordings; no real controller can know it
} NodeStatus;

typedef struct {
    Object meta;
    const NodeShape *shape;
    NodeLabels labels;
    NodeAnnotations annotations;
    NodeSpec spec;
    NodeStatus status;
} Node;

END_UNPADDED

static inline bool node_is_ready(const Node *node) {
    return condition_status(&node->status.conditions, CONDITION_READY) == STATUS_TRUE;
}

static inline bool node_has_taint(const Node *node, Taint taint) {
    return (node->spec.taints & TAINT_BIT(taint)) != 0;
}

static inline void node_set_taint(Node *node, Taint taint, bool present) {
    node->spec.taints =
        present ? node->spec.taints | TAINT_BIT(taint) : node->spec.taints & ~TAINT_BIT(taint);
}

#endif
