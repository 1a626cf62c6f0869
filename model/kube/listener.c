#include "model/kube/listener.h"

struct Notification {
    Notification *next;
    EventId cause;
    bool has_before, has_after;
    AnyObject before, after;
};

static void drop_first(Listener *listener) {
    Notification *done = listener->first;
    listener->first = done->next;
    arena_free(&listener->process->sim->arena, done, sizeof *done);
}

static void handle_all(void *context, size_t index) {
    Listener *listener = context;
    for (; listener->first != NULL; drop_first(listener)) {
        const Notification *event = listener->first;
        listener->process->sim->cause = event->cause;
        listener->handle(listener->process, event->has_before ? &event->before.meta : NULL,
                         event->has_after ? &event->after.meta : NULL);
    }
}

void listener_notify(Listener *listener, const Object *before, const Object *after) {
    Process *process = listener->process;
    Notification *event = arena_alloc_raw(&process->sim->arena, sizeof *event);
    event->next = NULL;
    event->cause = process->sim->cause;
    event->has_before = before != NULL;
    event->has_after = after != NULL;
    if (before != NULL)
        object_copy(&event->before.meta, before);
    if (after != NULL)
        object_copy(&event->after.meta, after);
    if (listener->first == NULL) {
        listener->first = event;
        process_spawn(process, process_actor[process->program->id], handle_all, listener);
    } else {
        listener->last->next = event;
    }
    listener->last = event;
}

static void drop(ProcessPart *part) {
    Listener *listener = CONTAINER_OF(part, Listener, part);
    while (listener->first != NULL)
        drop_first(listener);
}

void listener_init(Listener *listener, Process *process, Handler handle) {
    *listener = (Listener){.part = {.drop = drop}, .process = process, .handle = handle};
    process_add_part(process, &listener->part);
}
