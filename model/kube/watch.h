// The stream of one kind's changes to one process. Events may be late, but never out of order.
#ifndef MODEL_KUBE_WATCH_H
#define MODEL_KUBE_WATCH_H

#include "model/kube/faults.h"
#include "model/kube/observer.h"

typedef struct Watch Watch;
typedef struct WatchEvent WatchEvent;

// `object` is the last version if the event is a removal.
typedef void (*WatchReceiver)(Watch *watch, const Object *object, bool removed);

struct Watch {
    Timer timer; // for the first event
    WatchEvent *first, *last;
    Faults *faults;
    WatchReceiver receive;
    Duration latency;
    ProcessId process;
    Kind kind;
};

void watch_send(Watch *watch, const Change *change);

// Drops the events that are under way.
void watch_clear(Watch *watch);

#endif
