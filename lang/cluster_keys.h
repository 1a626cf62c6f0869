// Reads the cluster: `world`, `pools` and `workloads`, each in its own file, and what those share.
#ifndef LANG_CLUSTER_KEYS_H
#define LANG_CLUSTER_KEYS_H

#include "lang/case.h"
#include "lang/names.h"

enum { MAX_POOLS = 1000, MAX_WORKLOADS = 10000, MAX_MACHINES = 100000, MAX_PODS = 1000000 };

// The member of each is the Case itself.
extern const KeyType key_world, key_pools, key_workloads;
extern const Key world_keys[], pool_keys[], workload_keys[];

// Members of a MachineConfig, which `null` leaves to the flag.
extern const KeyType key_duration_setting, key_count_setting, key_boolean_setting;

// For the readers of pools and workloads.
extern const KeyType key_object_name; // const char *
extern const KeyType key_time_range;  // a VARYING member
extern const Key resource_keys[];     // of Resources

// The rows that a pool and the `configure` step share.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name can have none
#define SETTING_KEYS(Struct, config, preserve_max) \
    KEY("healthTimeout", key_duration_setting, Struct, config.health_timeout, "In place of machine-health-timeout."), \
    KEY("creationTimeout", key_duration_setting, Struct, config.creation_timeout, "In place of machine-creation-timeout."), \
    KEY("drainTimeout", key_duration_setting, Struct, config.drain_timeout, "In place of machine-drain-timeout."), \
    KEY("preserveTimeout", key_duration_setting, Struct, config.preserve_timeout, "In place of machine-preserve-timeout."), \
    KEY("inPlaceUpdateTimeout", key_duration_setting, Struct, config.in_place_update_timeout, "In place of machine-inplace-update-timeout."), \
    KEY("maxEvictRetries", key_count_setting, Struct, config.max_evict_retries, "In place of machine-max-evict-retries."), \
    KEY("disableHealthTimeout", key_boolean_setting, Struct, config.disable_health_timeout, "An Unknown machine is never declared Failed."), \
    KEY("autoPreserveFailedMachineMax", key_count, Struct, preserve_max, "How many Failed machines are preserved without being asked for.")
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// Gardener's DistributeOverZones: the earlier zones get the remainder.
static inline int32_t zone_share(int32_t total, size_t zone, size_t zones) {
    return total / (int32_t)zones + ((int32_t)zone < total % (int32_t)zones);
}

// Its DistributePositiveIntOrPercent: a percentage is weighted by the zone's share of `total`.
IntOrPercent zone_int_or_percent(IntOrPercent amount, int32_t total, size_t zone, size_t zones);

#endif
