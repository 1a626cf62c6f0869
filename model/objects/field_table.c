// Every field of every kind. Those of the recordings keep their spelling and their defaults.
#include <string.h>

#include "model/objects/field.h"
#include "model/objects/words.h"

static const char *const drain_verb_words[] = {"", "drain", "uncordon"};
static const char *const daemon_state_words[] = {"Done", "Working", "Degraded"};
static const char *const operation_words[] = {"",       "Create",    "HealthCheck",
                                              "Delete", "DrainNode", "InPlaceUpdate"};
static const char *const state_words[] = {"", "Processing", "Failed", "Successful"};
static const char *const in_place_words[] = {"",
                                             "UpdateCandidate",
                                             "SelectedForUpdate",
                                             "DrainSuccessful",
                                             "ReadyForUpdate",
                                             "UpdateSuccessful",
                                             "UpdateFailed"};
static const char *const update_result_words[] = {"", "successful", "failed"};
static const char *const preserved_drain_words[] = {"", "drained", "failed"};
static const char *const strategy_words[] = {"RollingUpdate", "Recreate", "InPlaceUpdate",
                                             "ManualInPlaceUpdate"};

static const ValueSense taint_senses[] = {
    {"ToBeDeletedByClusterAutoscaler", SENSE_CLOSED},
    {"node.machine.sapcloud.io/preserved", SENSE_CLOSED},
    {"node.machine.sapcloud.io/draining", SENSE_CLOSED},
    {"machineconfiguration.openshift.io/drained", SENSE_CLOSED},
    {"DeletionCandidateOfClusterAutoscaler", SENSE_ROUTINE},
    {"UpdateInProgress", SENSE_ROUTINE},
    {"deployment.machine.sapcloud.io/prefer-no-schedule", SENSE_ROUTINE},
    {"node.gardener.cloud/critical-components-not-ready", SENSE_ROUTINE},
    {0}};

static Preserve shown(Preserve value) {
    return preserve_is_blank(value) ? PRESERVE_ABSENT : value;
}

// Of several taints with one key, the first stands for all.
static int64_t own_taints(const ClusterSpec *spec, const Node *node) {
    Taints keys = 0;
    for (Taints rest = node->spec.taints; rest != 0; rest &= rest - 1) {
        Taint taint = first_taint(rest);
        if (!taint_is_kubernetes(spec, taint))
            keys |= TAINT_BIT(taint < TAINT_FIRST_CUSTOM ? taint
                                                         : first_taint(taints_like(spec, taint)));
    }
    return (int64_t)keys;
}

static int64_t named(Name name) {
    return name.number != 0 ? value_of_name(name).number : 0;
}

// Each row is F(Type, identifier, name, expression of `it`, meaning, other members of Field).
// clang-format off
#define STORED .stored = true
#define TRUTH_ONLY .truth_only = true
#define WORDS(table) .type = VALUE_WORD, .words = (table), .word_count = COUNT_OF(table)
#define BOOLEAN .type = VALUE_BOOLEAN
#define COUNT .type = VALUE_COUNT
#define STAMP .type = VALUE_STAMP
#define IS(sense) .senses = (sense)
#define MEANS(...) .value_senses = (const ValueSense[]){__VA_ARGS__, {0}}
#define SETS(Type, member) .offset = offsetof(Type, member), .size = sizeof((Type *)NULL)->member
#define NAME(kind) .type = VALUE_NAME, .named = (kind)

#define EXISTS(F, Type, sense) F(Type, exists, "exists", it != NULL, "Whether it exists.", BOOLEAN, STORED, IS(sense))
#define DELETING(F, Type, sense) \
    F(Type, deleting, "deleting", it->meta.deleted != NO_STAMP, "It has a deletion timestamp.", BOOLEAN, STORED, IS(sense))
#define FINALIZER(F, Type) F(Type, finalizer, "finalizer", it->meta.finalizer, "It has MCM's finalizer.", BOOLEAN, SETS(Type, meta.finalizer))
#define SCALABLE(F, Type) \
    EXISTS(F, Type, 0) \
    F(Type, replicas, "replicas", it->spec.replicas, "The wanted number of machines.", COUNT, STORED, SETS(Type, spec.replicas), IS(SENSE_NOTICED)) \
    F(Type, frozen, "frozen", it->labels.frozen, "The safety controller has frozen it.", BOOLEAN, STORED, SETS(Type, labels.frozen), IS(SENSE_NOTICED)) \
    F(Type, ready, "ready", it->status.counts.ready, "Ready machines, by its status.", COUNT, STORED, IS(SENSE_DERIVED)) \
    F(Type, available, "available", it->status.counts.available, "Available machines, by its status.", COUNT) \
    F(Type, template, "template", it->spec.template_number, "Its machine class or rendered config, counted from 1.", COUNT, STORED) \
    F(Type, revision, "revision", it->annotations.revision, "The revision annotation.", COUNT) \
    F(Type, trigger_deletion, "trigger-deletion", .deletions = it->annotations.shared.trigger_deletion, "The entries of trigger-deletion-by-mcm; `has` takes a machine.", .type = VALUE_DELETIONS, STORED) \
    F(Type, scaler_time, "scaler-time", it->annotations.shared.scaler_time, "last-deployment-replica-change-by-scaler-time.", STAMP, STORED, SETS(Type, annotations.shared.scaler_time)) \
    DELETING(F, Type, 0) \
    FINALIZER(F, Type)

#define POOL_FIELDS(F) \
    SCALABLE(F, Pool) \
    F(Pool, updated, "updated", it->status.updated, "Machines of the newest template, by its status.", COUNT) \
    F(Pool, paused, "paused", it->spec.paused, "Its rollouts are paused.", BOOLEAN, STORED, SETS(Pool, spec.paused)) \
    F(Pool, strategy, "strategy", store->spec->pools[it->meta.name.owner].strategy, "How it rolls out.", WORDS(strategy_words)) \
    F(Pool, max_surge, "max-surge", scaled_value(it->spec.max_surge, it->spec.replicas, ROUND_UP), "In machines.", COUNT) \
    F(Pool, max_unavailable, "max-unavailable", scaled_value(it->spec.max_unavailable, it->spec.replicas, ROUND_DOWN), "In machines.", COUNT) \
    F(Pool, machines, "machines", store_owned(store, KIND_MACHINE, it->meta.name.owner)->count, "How many Machine objects it has.", COUNT, .counted = KIND_BIT(KIND_MACHINE)) \
    F(Pool, running, "running", store_pool_counts(store, it->meta.name.owner).in_phase[PHASE_RUNNING], "How many of them are Running.", COUNT, .counted = KIND_BIT(KIND_MACHINE)) \
    F(Pool, nodes, "nodes", store_owned(store, KIND_NODE, it->meta.name.owner)->count, "How many Node objects it has.", COUNT, .counted = KIND_BIT(KIND_NODE))

#define MACHINESET_FIELDS(F) \
    SCALABLE(F, MachineSet) \
    F(MachineSet, machines, "machines", store_set_index(store, it->meta.name)->counts.total, "How many Machine objects it has.", COUNT, .counted = KIND_BIT(KIND_MACHINE)) \
    F(MachineSet, desired, "desired-replicas", it->annotations.desired_replicas, "Its pool's replicas, when that last scaled it.", COUNT) \
    F(MachineSet, scale_up_disabled, "scale-up-disabled", it->annotations.scale_up_disabled, "An in-place update has labelled it so.", BOOLEAN, SETS(MachineSet, annotations.scale_up_disabled)) \
    F(MachineSet, auto_preserved, "auto-preserved", it->status.auto_preserved, "Auto-preserved machines, by its status.", COUNT)

#define MACHINECLASS_FIELDS(F) \
    F(MachineClass, exists, "exists", it != NULL, "Whether it exists.", BOOLEAN) \
    FINALIZER(F, MachineClass)

#define MACHINE_FIELDS(F) \
    EXISTS(F, Machine, SENSE_NOTICED) \
    F(Machine, set, "set", named(machine_set_name(it)), "The MachineSet that owns it.", NAME(KIND_MACHINESET), STORED) \
    F(Machine, phase, "phase", it->status.phase, "Its phase.", WORDS(phase_words), STORED, SETS(Machine, status.phase), IS(SENSE_NOTICED), MEANS({"Failed", SENSE_FAILED}, {"Terminating", SENSE_ROUTINE})) \
    DELETING(F, Machine, SENSE_NOTICED) \
    F(Machine, priority, "priority", it->annotations.priority, "The priority annotation; 1 goes first.", COUNT, STORED, .fallback = {PRIORITY_DEFAULT}, SETS(Machine, annotations.priority), MEANS({"1", SENSE_MARKED})) \
    F(Machine, preserve, "preserve", shown(it->annotations.preserve), "The preserve annotation.", .type = VALUE_PRESERVE, STORED, SETS(Machine, annotations.preserve)) \
    F(Machine, preserved, "preserved", machine_is_preserved(it), "An expiry time is set.", BOOLEAN, STORED, IS(SENSE_NOTICED), MEANS({"true", SENSE_PRESERVED})) \
    F(Machine, preserved_until, "preserved-until", it->status.preserved_until, "That time.", STAMP, SETS(Machine, status.preserved_until)) \
    F(Machine, last_applied, "last-applied-preserve", shown(it->annotations.last_applied_preserve), "The node's preserve annotation, as last copied.", .type = VALUE_PRESERVE, STORED, SETS(Machine, annotations.last_applied_preserve), IS(SENSE_ROUTINE)) \
    F(Machine, marked_at, "marked-at", it->annotations.marked_at, "When the autoscaler marked it for deletion.", STAMP, STORED, SETS(Machine, annotations.marked_at), IS(SENSE_DERIVED)) \
    F(Machine, deletion_step, "deletion-step", it->status.operation.next, "What its deletion does next.", WORDS(deletion_step_words), STORED, SETS(Machine, status.operation.next), IS(SENSE_ROUTINE), MEANS({"drain", SENSE_DRAIN_DUE})) \
    F(Machine, operation, "operation", it->status.operation.type, "The type of its last operation.", WORDS(operation_words), SETS(Machine, status.operation.type)) \
    F(Machine, state, "operation-state", it->status.operation.state, "The state of that operation.", WORDS(state_words), SETS(Machine, status.operation.state)) \
    F(Machine, error, "error", it->status.operation.error, "The cloud's answer to that operation.", WORDS(cloud_code_words), SETS(Machine, status.operation.error)) \
    F(Machine, template, "template", it->spec.class_number, "Its machine class, counted from 1.", COUNT) \
    F(Machine, created_at, "created-at", it->meta.created, "When it was created.", STAMP) \
    F(Machine, provider_id, "has-provider-id", it->spec.has_provider_id, "Its spec names a VM.", BOOLEAN) \
    F(Machine, force_deletion, "force-deletion", it->labels.force_deletion, "It has that label.", BOOLEAN, SETS(Machine, labels.force_deletion)) \
    F(Machine, conditions, "conditions", it->status.conditions.true_types, "Its copy of the node's true conditions.", .type = VALUE_CONDITIONS) \
    F(Machine, phase_since, "phase-since", it->status.updated_at, "From when its timeouts run.", STAMP, SETS(Machine, status.updated_at)) \
    F(Machine, deleted_at, "deleted-at", it->meta.deleted, "Its deletion timestamp.", STAMP) \
    F(Machine, being_replaced, "being-replaced", machine_is_unsettled(it), "It holds up the next replacement: Terminating, or unpreserved and neither Running nor Unknown.", BOOLEAN) \
    F(Machine, has_node, "has-node", it->labels.has_node, "It has the node label.", BOOLEAN) \
    F(Machine, in_place, "in-place-update", it->status.conditions.in_place, "Its copy of the node's.", WORDS(in_place_words)) \
    FINALIZER(F, Machine)

#define NODE_FIELDS(F) \
    EXISTS(F, Node, SENSE_NOTICED) \
    F(Node, ready, "ready", node_is_ready(it), "Its Ready condition is true.", BOOLEAN, STORED, IS(SENSE_NOTICED)) \
    F(Node, unschedulable, "unschedulable", it->spec.unschedulable, "It is cordoned.", BOOLEAN, STORED, SETS(Node, spec.unschedulable), IS(SENSE_NOTICED), MEANS({"true", SENSE_CLOSED})) \
    F(Node, cordoned_by, "cordoned-by", it->spec.cordoned_by, "Who cordoned it, which no real controller can know.", .type = VALUE_ACTOR, STORED, TRUTH_ONLY, IS(SENSE_DERIVED)) \
    F(Node, taints, "taints", own_taints(store->spec, it), "Its taints' keys, without node.kubernetes.io/*.", .type = VALUE_TAINTS, STORED, IS(SENSE_NOTICED), .value_senses = taint_senses) \
    F(Node, unreachable, "unreachable", node_has_taint(it, TAINT_UNREACHABLE), "It has node.kubernetes.io/unreachable.", BOOLEAN) \
    F(Node, preserve, "preserve", shown(it->annotations.preserve), "The preserve annotation.", .type = VALUE_PRESERVE, STORED, SETS(Node, annotations.preserve)) \
    F(Node, scale_down_disabled, "scale-down-disabled", it->annotations.scale_down_disabled, "It has the autoscaler's annotation.", BOOLEAN, STORED, SETS(Node, annotations.scale_down_disabled), IS(SENSE_ROUTINE)) \
    F(Node, pods, "pods", store_node_load(store, it->meta.name)->workload_pods, "Bound pods of no DaemonSet, terminating ones too.", COUNT, STORED, .counted = KIND_BIT(KIND_POD), IS(SENSE_NOTICED | SENSE_ROUTINE)) \
    F(Node, drain_requested, "drain-requested", it->annotations.mco.desired_drain, "The verb of MCO's desiredDrain.", WORDS(drain_verb_words), STORED, SETS(Node, annotations.mco.desired_drain), MEANS({"drain", SENSE_DRAIN_DUE})) \
    F(Node, drain_applied, "drain-applied", it->annotations.mco.applied_drain, "The verb of MCO's lastAppliedDrain.", WORDS(drain_verb_words), STORED, SETS(Node, annotations.mco.applied_drain), MEANS({"drain", SENSE_DRAINED})) \
    F(Node, rebooting, "rebooting", it->status.rebooting, "It is rebooting.", BOOLEAN, STORED, TRUTH_ONLY, IS(SENSE_NOTICED), MEANS({"false", SENSE_ROUTINE})) \
    F(Node, current_config, "current-config", it->annotations.mco.current_config, "MCO's currentConfig, counted from 1.", COUNT, STORED) \
    F(Node, desired_config, "desired-config", it->annotations.mco.desired_config, "MCO's desiredConfig.", COUNT, STORED, SETS(Node, annotations.mco.desired_config)) \
    F(Node, daemon_state, "daemon-state", it->annotations.mco.state, "The state of MCO's daemon.", WORDS(daemon_state_words), STORED, IS(SENSE_ROUTINE)) \
    F(Node, conditions, "conditions", it->status.conditions.true_types, "The types of its true conditions.", .type = VALUE_CONDITIONS, STORED, IS(SENSE_DERIVED), MEANS({"Preserved", SENSE_DRAINED})) \
    F(Node, in_place, "in-place-update", it->status.conditions.in_place, "The reason on its InPlaceUpdate condition.", WORDS(in_place_words), STORED, SETS(Node, status.conditions.in_place), MEANS({"SelectedForUpdate", SENSE_DRAIN_DUE})) \
    F(Node, update_candidate, "update-candidate", it->labels.update_candidate, "It is labelled candidate-for-update.", BOOLEAN) \
    F(Node, update_selected, "update-selected", it->labels.update_selected, "It is labelled selected-for-update.", BOOLEAN) \
    F(Node, update_result, "update-result", it->labels.update_result, "The update-result label.", WORDS(update_result_words)) \
    F(Node, volumes, "volumes", it->status.volumes_attached, "How many volumes are attached.", COUNT) \
    F(Node, not_managed, "not-managed", it->annotations.not_managed, "It is annotated not-managed-by-mcm.", BOOLEAN) \
    F(Node, open, "open", node_is_open(store->spec, it), "Neither a cordon nor a hard taint, other than its pool's, keeps pods off it.", BOOLEAN) \
    F(Node, created_at, "created-at", it->meta.created, "When it registered.", STAMP) \
    F(Node, preserved_drain, "preserved-drain", it->status.conditions.preserved_drain, "What its Preserved condition says of the drain.", WORDS(preserved_drain_words), SETS(Node, status.conditions.preserved_drain)) \
    F(Node, requested_config, "drain-requested-config", it->annotations.mco.desired_drain_config, "The config in MCO's desiredDrain.", COUNT, SETS(Node, annotations.mco.desired_drain_config)) \
    F(Node, applied_config, "drain-applied-config", it->annotations.mco.applied_drain_config, "The config in MCO's lastAppliedDrain.", COUNT, SETS(Node, annotations.mco.applied_drain_config)) \
    DELETING(F, Node, 0) \
    FINALIZER(F, Node)

#define VM_FIELDS(F) F(Vm, exists, "exists", it != NULL, "Whether it exists.", BOOLEAN, STORED, TRUTH_ONLY, IS(SENSE_NOTICED))
#define TOKEN_FIELDS(F) F(Token, exists, "exists", it != NULL, "Whether it exists.", BOOLEAN)

#define WORKLOAD_FIELDS(F) \
    EXISTS(F, Workload, 0) \
    F(Workload, ready, "ready", it->status.ready, "Its ready pods.", COUNT, STORED, IS(SENSE_NOTICED | SENSE_ROUTINE)) \
    F(Workload, pending, "pending", it->status.pending, "Its unscheduled pods.", COUNT, STORED, IS(SENSE_NOTICED | SENSE_DERIVED)) \
    F(Workload, replicas, "replicas", it->spec.replicas, "The wanted number of pods.", COUNT, STORED, IS(SENSE_DERIVED)) \
    F(Workload, allowed, "disruptions-allowed", it->status.budget.allowed, "By its disruption budget's status.", COUNT)

#define POD_FIELDS(F) \
    F(Pod, exists, "exists", it != NULL, "Whether it exists.", BOOLEAN) \
    F(Pod, node, "on-node", named(it->spec.node), "The node that it is bound to.", NAME(KIND_NODE)) \
    F(Pod, ready, "ready", it->status.ready, "It is ready.", BOOLEAN) \
    F(Pod, running, "running", it->status.running, "Its phase is no longer Pending.", BOOLEAN) \
    F(Pod, daemon_set, "daemon-set", it->spec.shape->daemon_set, "It is a DaemonSet's.", BOOLEAN) \
    F(Pod, has_volume, "has-volume", it->spec.volume != 0, "It has a persistent volume.", BOOLEAN) \
    F(Pod, deleted_at, "deleted-at", it->meta.deleted, "When it began to terminate.", STAMP) \
    F(Pod, deleting, "deleting", it->meta.deleted != NO_STAMP, "It is terminating.", BOOLEAN)

#define VOLUME_FIELDS(F) \
    EXISTS(F, Volume, 0) \
    F(Volume, node, "on-node", named(it->status.node), "The node that it is attached to.", NAME(KIND_NODE), STORED) \
    F(Volume, detaching, "detaching", it->status.detaching, "It is being detached.", BOOLEAN, STORED)

#define READER(Type, id, name, expression, ...) \
    static Value read_##Type##_##id(const Store *store, const Object *object) { \
        const Type *it = (const Type *)(const void *)object; \
        return (Value){expression}; \
    }
#define ROW(Type, id, name, expression, meaning, ...) {name, read_##Type##_##id, meaning, __VA_ARGS__},
#define TABLE(lower, FIELDS) FIELDS(READER) static const Field lower##_fields[] = {FIELDS(ROW)};

TABLE(pool, POOL_FIELDS)
TABLE(machineset, MACHINESET_FIELDS)
TABLE(machineclass, MACHINECLASS_FIELDS)
TABLE(machine, MACHINE_FIELDS)
TABLE(node, NODE_FIELDS)
TABLE(vm, VM_FIELDS)
TABLE(token, TOKEN_FIELDS)
TABLE(workload, WORKLOAD_FIELDS)
TABLE(pod, POD_FIELDS)
TABLE(volume, VOLUME_FIELDS)
// clang-format on

Fields fields_of(Kind kind) {
    static const Fields all[KIND_COUNT] = {
#define X(KIND, Type, lower) [KIND] = {lower##_fields, COUNT_OF(lower##_fields)},
        OBJECT_TYPES(X)
#undef X
    };
    return all[kind];
}

const Field *field_find(Kind kind, const char *name) {
    Fields fields = fields_of(kind);
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i].name, name) == 0)
            return &fields.items[i];
    return NULL;
}
