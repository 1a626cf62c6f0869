#include "model/mcm/provider/attachments.h"

enum { CHANNEL_SIZE = 20 };

// An attachment that is marked for deletion still says attached.
void attachments_dispatch(Process *process, Link *workers, const Volume *volume) {
    MODELS("isDesiredReattachment");
    if (volume == NULL || volume->status.node.number == 0 || process->discovery_failed)
        return;
    FOR_EACH_LINK (link, workers) {
        AttachmentWorker *worker = CONTAINER_OF(link, AttachmentWorker, link);
        bool dropped = !worker->reading && ++worker->unread > CHANNEL_SIZE;
        if (!dropped && name_equal(volume->meta.name, worker->volume) &&
            !name_equal(volume->status.node, worker->old_node)) {
            worker->reattached = true;
            signal_all(process->sim, &worker->arrived);
        }
    }
}

void attachments_listen(Link *workers, AttachmentWorker *worker, Name volume, Name old_node) {
    *worker = (AttachmentWorker){.volume = volume, .old_node = old_node};
    list_append(workers, &worker->link);
}

void attachments_stop_listening(AttachmentWorker *worker) {
    link_remove(&worker->link);
}

void attachments_await(Process *process, AttachmentWorker *worker, Time deadline) {
    UPSTREAM(process, "waitForReattach");
    worker->reading = true;
    if (!worker->reattached &&
        !signal_wait(process->sim, &worker->arrived, deadline - process_now(process)))
        PROBE(process->sim, "mcm/reattach-times-out");
}
