// The checks by name, and what they find. A violation is data; its message is a template that an
// output fills in.
#ifndef MODEL_CHECKS_VIOLATION_H
#define MODEL_CHECKS_VIOLATION_H

#include "model/checks/evidence.h"
#include "model/kube/request.h"
#include "model/objects/field.h"
#include "sim/sim.h"

typedef enum BYTE_SIZED {
#define CHECK(id, ...) CHECK_##id,
#include "model/checks/catalog.def"
    CHECK_COUNT
} Check;

typedef struct {
    const char *name;
    Evidence needs;   // without which it sees nothing
    Evidence excuses; // without which what it sees may be in order
    Duration default_limit;
    const char *limit; // what its limit means; NULL for a check that has none to tune
    const char *meaning;
} CheckInfo;

extern const CheckInfo check_info[CHECK_COUNT];

// From the least to the worst.
typedef enum BYTE_SIZED {
    HARM_WASTE,
    HARM_STUCK,        // something stays wrong until a person steps in
    HARM_LOST_MACHINE, // one that was wanted
    HARM_LOST_PODS,    // or their data
    HARM_COUNT
} Harm;

extern const char *const harm_words[HARM_COUNT];

// Tells the causes of one check's violations apart.
typedef enum BYTE_SIZED {
#define REASON(id, ...) REASON_##id,
#include "model/checks/catalog.def"
    REASON_COUNT
} Reason;

typedef struct {
    const char *name; // unique within its check
    Check check;
    Harm harm;
    const char *message; // with the placeholders that catalog.def lists
} ReasonInfo;

extern const ReasonInfo reason_info[REASON_COUNT];

typedef struct {
    const char *name;
    const char *phrase;
} CheckPhrase;

// X(identifier, name, what {action} reads)
#define DISRUPTIONS(X)                                                                             \
    X(NONE, "", "")                                                                                \
    X(VM_DELETION, "vm-deletion", "deleted the VM of")                                             \
    X(REBOOT, "reboot", "rebooted")                                                                \
    X(IN_PLACE_UPDATE, "in-place-update", "began the in-place update of")

typedef enum BYTE_SIZED {
#define X(id, name, phrase) DISRUPTION_##id,
    DISRUPTIONS(X)
#undef X
        DISRUPTION_COUNT
} Disruption;

// X(identifier, name, the clause that follows the message). {obstacle} is the obstacle's object,
// and {error} its error.
#define OBSTACLES(X)                                                                               \
    X(NONE, "", "")                                                                                \
    X(QUOTA, "quota", "the cloud has no quota or capacity for {obstacle} ({error})")               \
    X(CLOUD_ERROR, "cloud-error", "the cloud answers {error} for {obstacle}")                      \
    X(API_ERROR, "api-error", "the API server answers {error} for {obstacle}")                     \
    X(BUDGET, "budget", "the disruption budget of {obstacle} allows no eviction")                  \
    X(CORDON, "cordon", "the cordon on {obstacle} counts against maxUnavailable")                  \
    X(UNREADY_NODE, "unready-node", "the node {obstacle} is not Ready")                            \
    X(CREATION_TIMEOUT, "creation-timeout", "{obstacle} did not join within its creation timeout") \
    X(FAILED_UPDATE, "failed-update", "the in-place update of {obstacle} has failed")              \
    X(FREEZE, "freeze", "{obstacle} is frozen")                                                    \
    X(AWAITED_NODE, "awaited-node",                                                                \
      "the autoscaler counts on a node of {obstacle} that does not come")                          \
    X(BUSY_ELSEWHERE, "scale-up", "scale-ups of {obstacle} keep putting off every scale-down")     \
    X(END_OF_OVERTIME, "end-of-overtime", "overtime has reached its bound")

typedef enum BYTE_SIZED {
#define X(id, name, phrase) OBSTACLE_##id,
    OBSTACLES(X)
#undef X
        OBSTACLE_COUNT
} ObstacleType;

extern const CheckPhrase disruption_info[DISRUPTION_COUNT];
extern const CheckPhrase obstacle_info[OBSTACLE_COUNT];

// What keeps something stuck.
typedef struct {
    ObstacleType type;
    Kind kind; // of `name`
    Name name;
    const char *error; // one of cloud_code_words or api_error_words, or NULL
    EventId cause;     // the latest refusal, or NO_EVENT
} Obstacle;

// Of a check, or of one of a scenario's expectations.
typedef struct Violation {
    struct Violation *next;
    Time time;
    Check check;   // CHECK_COUNT for an expectation
    Reason reason; // of a check
    Kind kind;     // of `name`; KIND_COUNT if it is about no one object
    Name name;
    Actor actor;          // who brought it about; ACTOR_NOBODY if that is not known
    const char *function; // the upstream function of the offending request, or NULL
    EventId cause;        // the event that completed it or, if it only lasted too long, began it
    bool allowed;         // by the scenario; the checks leave this to the runner
    bool unavoidable;     // the story left the controllers no way around it

    // Each is zero unless the reason's message has it.
    Disruption action;
    Kind other_kind;
    Name other;
    const char *field;
    Actor rival;
    Duration time_taken;
    int64_t amount, bound;
    Obstacle obstacle;

    // Of an expectation, whose `amount` is how many objects or requests matched.
    uint32_t expectation; // its index in the case
    const Value *values;  // of its condition's terms, if the object existed
} Violation;

static inline bool violation_is_of_check(const Violation *violation) {
    return violation->check != CHECK_COUNT;
}

#endif
