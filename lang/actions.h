// What steps can do. The files of actions/ hold the actions, by subject.
#ifndef LANG_ACTIONS_H
#define LANG_ACTIONS_H

#include "lang/case.h"
#include "model/cluster.h"

typedef struct {
    Kind kind; // KIND_COUNT for an action that has none
    Names names;
    Mentions mentions;
    bool is_matched; // `$name`, in place of `names`
    Place place;
} Target;

typedef struct MetadataEdit MetadataEdit;
typedef struct PoolChange PoolChange;

// Of any action; each uses a few.
struct Arguments {
    Target target;
    int32_t count;
    Duration length; // for how long its effect lasts
    Duration by;
    Duration since; // for how long the state that it sets has held
    unsigned choice;
    bool guarded;
    const char *text;
    Name name;
    Actor actor;
    Verb verb;
    Kind kind;
    ApiError api_error;
    CloudCode cloud_error;
    Phase phase;
    Taint taint;
    Zone zone;
    ConditionType condition;
    MachineConfig config; // SETTING_KEPT where it changes nothing
    const PoolChange *change;
    const MetadataEdit *edits; // a list
};

#define SETTING_KEPT (-2)

// What the actions of one run share.
typedef struct {
    Cluster *cluster;
    Checks *checks;                    // NULL while the initial state is set up
    Table templates;                   // for pools.c
    Table other_metadata;              // for metadata.c
    const RequestFault *ordered_fault; // by the step just taken, or NULL
} ActionScope;

// One action on one of its targets.
typedef struct {
    ActionScope *scope;
    Sim *sim;
    Api *api;
    World *world;
    Actor actor;
    const Arguments *arguments;
    Names targets;
    size_t index; // of `name` among them
    Name name;
    AnyObject object; // a copy of the target
} ActionCall;

typedef enum {
    ACTS_ONCE,    // whether or not its targets exist
    ACTS_ON_EACH, // of those that do
    EDITS_EACH    // likewise, and `object` is written back afterwards
} Reach;

struct Action {
    const char *name;
    const Key *keys; // a single value or a list in place of the map is the first key's
    Reach reach;
    bool (*perform)(ActionCall *call); // false if there was nothing to act on
    const char *meaning;
    Actor actor;       // who takes it, if not the user
    bool names_future; // it takes a pattern as it is, since that also covers objects yet to come
    bool only_initial; // it makes a state that no step could
    bool needs_gardener;
    bool needs_mcm; // its target must be of an mcm pool
    // Optional: reads keys that the table cannot list, and checks how the arguments go together.
    void (*read_rest)(Reader *reader, const Doc *doc, Arguments *arguments);
    bool open; // read_rest takes every other key
};

size_t action_count(void);
const Action *action_at(size_t index);
const Action *action_find(const char *name); // or NULL
char *action_words(void); // their names, separated by `|`, for the caller to free

// Makes `arguments` from the value under the action's name.
void action_read(Reader *reader, const Action *action, const Doc *doc, Arguments *arguments);

extern const KeyType key_target; // Target, of the key's kind
extern const KeyType key_actor;  // Actor

#endif
