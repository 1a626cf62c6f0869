// Watching a run from outside, as checks, triggers and recorders do. An observer sees the truth at
// once, and may neither write nor block; to act, it starts a timer.
#ifndef MODEL_KUBE_OBSERVER_H
#define MODEL_KUBE_OBSERVER_H

#include "model/kube/request.h"
#include "model/objects/store.h"

typedef struct {
    const Object *before;   // NULL for a creation
    const Object *after;    // NULL for a removal
    const Request *request; // NULL for a step's write or the world's
    Name name;
    Kind kind;
    Actor actor;
} Change;

typedef enum {
    NOTE_RECONCILE,  // a worker took this key
    NOTE_DELIVERY,   // a watch event reached the cache; the Sim's cause is still that of the write
    NOTE_CACHE_READ, // of one object, or of many if the name has NAME_ANY
    NOTE_PROCESS_DOWN,
    NOTE_PROCESS_UP,
} NoteType;

// What goes on inside a process. Only explanations need it.
typedef struct {
    NoteType type;
    Actor actor;
    Kind kind;
    Name name;
    const Store *cache;
    const char *function; // the upstream function in progress, or NULL
} Note;

typedef struct Observer Observer;

// Embedded in its owner. Any callback may be NULL.
struct Observer {
    Kinds kinds; // of which it wants changes
    void (*changed)(Observer *observer, const Change *change);
    void (*requested)(Observer *observer, const Request *request); // after the changes that it made
    void (*noted)(Observer *observer, const Note *note);
    void (*failed)(Observer *observer, const Request *request); // with anything but NotFound
};

#endif
