// For writing the tables of actions. Private to this folder.
//
// To add an action, add a function and a row to the file of its subject.
#ifndef LANG_ACTIONS_TABLE_H
#define LANG_ACTIONS_TABLE_H

#include "lang/actions.h"

// Each ends with a zeroed row.
extern const Action pool_actions[], shoot_actions[], machine_actions[], node_actions[],
    metadata_actions[], world_actions[], fault_actions[], incident_actions[];

// For their keys; each with the type of its member.
extern const KeyType key_any_actor;      // Actor; `*` leaves this and the next two as they are
extern const KeyType key_kind;           // Kind
extern const KeyType key_verb;           // Verb, of a request or a lister
extern const KeyType key_api_error;      // ApiError
extern const KeyType key_cloud_error;    // CloudCode
extern const KeyType key_phase;          // Phase
extern const KeyType key_condition_type; // ConditionType
extern const KeyType key_status;         // unsigned, a ConditionStatus
extern const KeyType key_new_name;       // Name

// clang-format off
#define KEYS(...) (const Key[]){__VA_ARGS__, {0}}
#define MAY_HAVE(name, type, member, ...) KEY(name, type, Arguments, member, __VA_ARGS__)
#define NEEDS(name, type, member, ...) MAY_HAVE(name, type, member, __VA_ARGS__, .required = true)
#define TARGET(name, KIND) NEEDS(name, key_target, target, "The target's name, a list or a pattern.", .kind = (KIND))
#define POOL TARGET("pool", KIND_POOL)
#define NODE TARGET("node", KIND_NODE)
#define MACHINE TARGET("machine", KIND_MACHINE)
#define FOR NEEDS("for", key_duration, length, "How long it lasts.")
// clang-format on

// Refuses a target of an mco pool.
void require_mcm(Reader *reader, const char *what, const Target *target);

static inline bool action_delete(ActionCall *call) {
    return api_delete(call->api, call->actor, call->object.meta.kind, call->name) == API_OK;
}

#endif
