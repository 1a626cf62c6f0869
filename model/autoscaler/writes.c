#include "model/autoscaler/writes.h"

#include "model/objects/upstream.h"

void mark_to_be_deleted(Node *node, Stamp now) {
    if (node_has_taint(node, TAINT_TO_BE_DELETED))
        return;
    node_set_taint(node, TAINT_TO_BE_DELETED, true);
    node->spec.to_be_deleted_at = now;
}

bool machine_is_leaving(const Policy *policy, const Machine *machine) {
    MODELS("isMachineFailedOrTerminating");
    return (policy_is_on(policy, SWITCH_SPARE_DELETING) && machine->meta.deleted != NO_STAMP) ||
           (policy_is_on(policy, SWITCH_SPARE_FAILED) && machine->status.phase == PHASE_FAILED);
}

bool entry_is_understood(const Policy *policy, const DeletionEntry *entry) {
    MODELS("getMachineNamesTriggeredForDeletion");
    return entry->marked_at == NO_STAMP || policy_is_on(policy, SWITCH_STAMP_DELETIONS);
}

static bool is_listed(const Policy *policy, const DeletionList *list, Name machine) {
    for (size_t i = 0; list != NULL && i < list->count; i++)
        if (name_equal(list->entries[i].machine, machine) &&
            entry_is_understood(policy, &list->entries[i]))
            return true;
    return false;
}

static size_t move_unlisted_to_front(const Policy *policy, const DeletionList *list, Name *machines,
                                     size_t count) {
    size_t unlisted = 0;
    for (size_t i = 0; i < count; i++) {
        Name machine = machines[i];
        if (is_listed(policy, list, machine))
            continue;
        machines[i] = machines[unlisted];
        machines[unlisted++] = machine;
    }
    return unlisted;
}

// Keeps the entries from `first` on in order of name.
static void insert_entry(DeletionList *list, size_t first, DeletionEntry entry) {
    size_t at = list->count++;
    for (; at > first && name_before(entry.machine, list->entries[at - 1].machine); at--)
        list->entries[at] = list->entries[at - 1];
    list->entries[at] = entry;
}

size_t list_for_deletion(Pool *pool, const Policy *policy, Arena *arena, Stamp now, Name *machines,
                         size_t count) {
    MODELS("computeScaleDownData");
    const DeletionList *old = pool->annotations.shared.trigger_deletion;
    size_t added = move_unlisted_to_front(policy, old, machines, count);
    if (added == 0 || (int64_t)added > pool->spec.replicas)
        return 0;

    bool stamped = policy_is_on(policy, SWITCH_STAMP_DELETIONS);
    size_t kept = old != NULL ? old->count : 0;
    DeletionList *list = arena_alloc(arena, deletion_list_size(kept + added));
    for (size_t i = 0; i < kept; i++)
        insert_entry(list, stamped ? i : 0, old->entries[i]);
    for (size_t i = 0; i < added; i++)
        insert_entry(
            list, stamped ? kept : 0,
            (DeletionEntry){.machine = machines[i], .marked_at = stamped ? now : NO_STAMP});

    pool->annotations.shared.trigger_deletion = list;
    if (stamped)
        pool->annotations.shared.scaler_time = now;
    pool->spec.replicas -= (int32_t)added;
    return added;
}
