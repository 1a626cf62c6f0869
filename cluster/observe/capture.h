// What a real cluster left behind, read from any mix of files: an entry for each line that matters,
// in the order of reading.
#ifndef CLUSTER_OBSERVE_CAPTURE_H
#define CLUSTER_OBSERVE_CAPTURE_H

#include <stdio.h>

#include "cluster/manifests/api_kinds.h"
#include "cluster/observe/logs.h"
#include "cluster/observe/spool.h"
#include "model/kube/request.h"
#include "runner/record.h"

// What bears one name. A StatefulSet's pod or a Node may be several objects in turn.
typedef struct {
    ApiKind kind;
    const char *namespace, *name;
    uint32_t segment, uid; // of its latest watch event, while reading
} Resource;

typedef enum BYTE_SIZED {
    EFFECT_VERSION, // the object is as the body says
    EFFECT_REMOVAL, // it is gone
    // Of audit lines that lack the object:
    EFFECT_DELETION, // it begins to go
    EFFECT_BINDING,  // the body has the node
    EFFECT_SCALE,    // the body is a Scale
    EFFECT_UNKNOWN,  // the request succeeded
    EFFECT_NONE      // it failed
} Effect;

// Where an entry's time is from; the better, the later.
typedef enum BYTE_SIZED {
    TIMED_BY_STAMP,   // in the object: whole seconds, and no later than the write
    TIMED_BY_ARRIVAL, // of the watch event, a little after the write
    TIMED_BY_AUDIT    // when the request was received
} TimeSource;

typedef struct {
    WallTime time;
    uint64_t version; // resourceVersion; 0 if it is not known, or says nothing of the order
    Ticket body;
    uint32_t resource;
    uint32_t uid;     // a digest; 0 if it is not known
    uint32_t segment; // its index plus one; 0 unless it is from a watch
    uint32_t user;    // an index into `users`; 0 if it is not known
    uint16_t latency; // of the request, in milliseconds
    Effect effect;
    TimeSource timing;
    Actor author;
    Verb verb; // VERB_COUNT without an audit line
    ApiError result;
    bool is_listed;   // by a dump or the start of a watch, long after the write perhaps
    bool is_added;    // a watch's ADDED
    bool is_prompt;   // its time is that of the write, to a second or so
    bool is_deleting; // the object has a deletion timestamp
} Entry;

// One kind's events from one unbroken watch.
typedef struct {
    ApiKind kind;
    WallTime from, to;
    uint64_t last_version;
    uint32_t previous;     // the segment before it in its file, plus one
    uint32_t listed;       // how many objects
    const char *namespace; // of all its objects; NULL if they have several
    bool is_timed;
    bool has_changes;
    bool continues; // it does not start with a list: its file was rotated, or lines are repeated
} Segment;

typedef struct {
    GArray *entries;   // of Entry
    GArray *resources; // of Resource
    GHashTable *resource_numbers;
    GPtrArray *users; // their names
    GHashTable *user_numbers;
    GStringChunk *texts;
    GArray *segments; // of Segment
    GArray *damage;   // of Period, around each record that is lost
    Spool *spool;
    Logs logs;
    GPtrArray *notes; // for the user, of files that gave less than they seemed to
    bool is_dumped[API_KIND_COUNT];
    bool is_audited[API_KIND_COUNT]; // with whole objects
    Period audit;                    // 0 without an audit log
} Capture;

Capture *capture_new(void);
void capture_free(Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

// `name` is for messages. A file of which nothing can be made is an INPUT_ERROR_FOREIGN.
bool capture_read(Capture *capture, FILE *file, const char *name, GError **error);

static inline Entry *entry_at(const Capture *capture, guint index) {
    return &g_array_index(capture->entries, Entry, index);
}

static inline Resource *resource_of(const Capture *capture, const Entry *entry) {
    return &g_array_index(capture->resources, Resource, entry->resource);
}

static inline Segment *segment_at(const Capture *capture, uint32_t number) {
    return &g_array_index(capture->segments, Segment, number - 1);
}

#endif
