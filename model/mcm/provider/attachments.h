// VolumeAttachmentHandler: drains hear of attachments that are added or updated, from just before
// an eviction on. One that was there already makes no event, and so ends no wait.
#ifndef MODEL_MCM_PROVIDER_ATTACHMENTS_H
#define MODEL_MCM_PROVIDER_ATTACHMENTS_H

#include "model/kube/process.h"

// Lives on the stack of the task that waits.
typedef struct {
    Link link;
    Signal arrived;
    Name volume;
    Name old_node;
    int32_t unread; // events of any volume that wait in its channel
    bool reading;
    bool reattached;
} AttachmentWorker;

// `workers` is the provider's list of them.
void attachments_dispatch(Process *process, Link *workers, const Volume *volume);

// AddWorker and DeleteWorker.
void attachments_listen(Link *workers, AttachmentWorker *worker, Name volume, Name old_node);
void attachments_stop_listening(AttachmentWorker *worker);

// Returns at `deadline` at the latest, which is no error.
void attachments_await(Process *process, AttachmentWorker *worker, Time deadline);

#endif
