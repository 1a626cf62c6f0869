// What the scheduler reads of a node and of a pod, and no controller writes. Each object points to
// its shape, which is immutable and shared by all that are alike.
#ifndef MODEL_OBJECTS_SHAPE_H
#define MODEL_OBJECTS_SHAPE_H

#include "sim/arena.h"
#include "sim/clock.h"

typedef struct {
    int64_t millicores;
    int64_t bytes;
} Resources;

static inline void resources_add(Resources *sum, Resources each, int64_t times) {
    sum->millicores += times * each.millicores;
    sum->bytes += times * each.bytes;
}

// Declares a time that may be a range: NAME is its upper end, and NAME_range its width.
#define VARYING(name) Duration name, name##_range

typedef uint8_t Zone;   // an index into ClusterSpec's `zones`
typedef uint32_t Zones; // a set
enum { NO_ZONE = 0, ZONE_CAPACITY = 32 };
#define ZONE_BIT(zone) ((Zones)1 << (zone))

#define LABEL_ZONE "topology.kubernetes.io/zone"
#define LABEL_HOSTNAME "kubernetes.io/hostname"
#define LABEL_WORKER_POOL "worker.gardener.cloud/pool"

typedef struct {
    const char *key, *value;
} NodeLabel;

typedef struct {
    Resources capacity; // allocatable; 0 for no limit
    int32_t max_pods;
    uint32_t pool;
    Zone zone;
    const NodeLabel *labels; // but for its zone and its host name
    size_t label_count;
} NodeShape;

// A copy with this label, whose texts must last. A `value` of NULL takes it away.
NodeShape node_shape_labelled(Arena *arena, NodeShape shape, const char *key, const char *value);
const char *node_shape_label(const NodeShape *shape, const char *key); // NULL if it has none
bool node_shapes_equal(const NodeShape *a, const NodeShape *b);

typedef enum {
    SELECT_IN,
    SELECT_NOT_IN,
    SELECT_EXISTS,
    SELECT_DOES_NOT_EXIST,
    SELECT_GREATER,
    SELECT_LESS
} SelectorOperator;

// NodeSelectorRequirement
typedef struct {
    const char *key;
    SelectorOperator test;
    const char *const *values;
    size_t value_count;
} Requirement;

// `value` is NULL for a label that is missing.
bool requirement_holds(const Requirement *requirement, const char *value);

// Holds if all of its requirements do.
typedef struct {
    const Requirement *items;
    size_t count;
} Selector;

typedef enum {
    EFFECT_NO_SCHEDULE,
    EFFECT_PREFER_NO_SCHEDULE,
    EFFECT_NO_EXECUTE,
    EFFECT_ANY // in a toleration
} TaintEffect;

typedef struct {
    const char *key;   // NULL for any
    const char *value; // NULL for any
    TaintEffect effect;
    Duration length; // tolerationSeconds; FOREVER without
} Toleration;

typedef enum { UNCONSTRAINED, PREFERRED, REQUIRED } Strictness;

// A topology spread constraint that selects the pods of its own workload.
typedef struct {
    Strictness strictness; // ScheduleAnyway or DoNotSchedule
    int32_t max_skew;
    int32_t min_domains;
} Spread;

// The autoscaler's annotation.
typedef enum { SAFE_TO_EVICT_UNSET, SAFE_TO_EVICT_TRUE, SAFE_TO_EVICT_FALSE } SafeToEvict;

typedef struct {
    Resources requests;
    VARYING(startup_time); // from binding until it is ready
    VARYING(shutdown_time);
    Duration grace_period;
    bool daemon_set;
    bool has_volume;
    Duration readiness_time; // the last part of its start-up, in which it is no longer Pending
    int32_t priority;
    bool never_preempts;
    SafeToEvict safe_to_evict;

    const bool *pools; // by index, whether it may run there; NULL for anywhere
    Selector node_selector;
    const Selector *node_affinity; // required: one of these terms must hold, if there are any
    size_t node_affinity_count;
    const Toleration *tolerations;
    size_t toleration_count;
    Strictness anti_affinity; // to the pods of its own workload, by host
    Spread zone_spread;
    Spread host_spread; // never REQUIRED
} PodShape;

#endif
