// An event handler that blocks. As in client-go, it has a task of its own and takes one event at a
// time, so while it waits for a request its later events wait too.
#ifndef MODEL_KUBE_LISTENER_H
#define MODEL_KUBE_LISTENER_H

#include "model/kube/process.h"

typedef struct Notification Notification;
typedef void (*Handler)(Process *process, const Object *before, const Object *after);

typedef struct {
    ProcessPart part;
    Process *process;
    Handler handle;
    Notification *first, *last; // the first is being handled
} Listener;

// Call from Program's `start`.
void listener_init(Listener *listener, Process *process, Handler handle);

// Call from Program's `handle`.
void listener_notify(Listener *listener, const Object *before, const Object *after);

#endif
