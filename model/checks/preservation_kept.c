#include "model/checks/preservation_kept.h"

// A controller may not have had the latest news of a machine's preservation yet.
typedef struct {
    WorkTime preserved_at;
    WorkTime annotated_at; // on its node, which the machine's version does not guard
    bool given_up; // it is to go by a choice that was made without that news, or by a user's
} News;

static News news_of(const Table *news, Name name) {
    const News *known = table_find(news, name);
    return known != NULL ? *known : (News){LONG_AGO, LONG_AGO, false};
}

static News *news_to_change(Monitor *monitor, Table *news, Name name) {
    News known = news_of(news, name);
    News *entry = table_ensure(news, monitor_arena(monitor), name);
    *entry = known;
    return entry;
}

static bool is_protected(const Monitor *monitor, const Machine *machine) {
    return machine != NULL && machine->meta.deleted == NO_STAMP && machine_is_preserved(machine) &&
           !machine_preservation_expired(machine, monitor_now(monitor));
}

static bool is_to_be_preserved(const CheckContext *context, const Machine *machine) {
    const Node *node = store_node(context->truth, machine->meta.name);
    Preserve value = node != NULL && machine_node_overrides(machine, node->annotations.preserve)
                         ? node->annotations.preserve
                         : machine->annotations.preserve;
    return value == PRESERVE_NOW ||
           (preserve_is_positive(value) && machine->status.phase == PHASE_FAILED);
}

static void note_naming(Monitor *monitor, Table *news, Name name, Actor actor) {
    if (!actor_is_controller(actor) || monitor_is_recent(monitor, news_of(news, name).preserved_at))
        news_to_change(monitor, news, name)->given_up = true;
}

static bool is_listed(const DeletionList *list, Name machine) {
    for (size_t i = 0; list != NULL && i < list->count; i++)
        if (name_equal(list->entries[i].machine, machine))
            return true;
    return false;
}

void kept_note_pool(Monitor *monitor, Table *news, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    if (before == NULL || after == NULL || actor_info[change->actor].process == PROCESS_MCM)
        return;
    const DeletionList *old = before->annotations.shared.trigger_deletion;
    const DeletionList *list = after->annotations.shared.trigger_deletion;
    for (size_t i = 0; list != NULL && list != old && i < list->count; i++) {
        Name name = list->entries[i].machine;
        // Those without an expiry time are dealt with if they get one.
        if (is_protected(monitor, store_machine(monitor->context->truth, name)) &&
            !is_listed(old, name))
            note_naming(monitor, news, name, change->actor);
    }
}

void kept_note_node(Monitor *monitor, Table *news, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before != NULL && store_machine(monitor->context->truth, change->name) != NULL &&
        before->annotations.preserve !=
            (after != NULL ? after->annotations.preserve : PRESERVE_ABSENT))
        news_to_change(monitor, news, change->name)->annotated_at = monitor_clock(monitor);
}

static bool is_named(const CheckContext *context, const Machine *machine) {
    const Pool *pool = store_pool(context->truth, name_of_owner(machine->meta.name));
    return machine->annotations.priority == PRIORITY_DELETE_FIRST ||
           machine->annotations.trigger_deletion ||
           (pool != NULL &&
            is_listed(pool->annotations.shared.trigger_deletion, machine->meta.name));
}

// Whether its set had room for all that are preserved, and has another machine to delete instead.
static bool could_have_stayed(const Store *truth, const Machine *machine) {
    const MachineSet *set = store_machineset(truth, machine_set_name(machine));
    int32_t preserved = 1, running = 0;
    FOR_EACH_NUMBER (number, &store_set_index(truth, machine_set_name(machine))->members) {
        const Machine *other = store_machine(truth, (Name){machine->meta.name.owner, number});
        if (other->meta.deleted != NO_STAMP)
            continue;
        if (machine_is_preserved(other))
            preserved++;
        else
            running += phase_is_running(other->status.phase);
    }
    return set != NULL && preserved <= set->spec.replicas && running > 0;
}

void kept_review_loss(Monitor *monitor, const Table *news, const Change *change,
                      const Machine *machine) {
    const CheckContext *context = monitor->context;
    News latest = news_of(news, change->name);
    const Pool *pool = store_pool(context->truth, name_of_owner(change->name));
    if (!is_protected(monitor, machine) || machine->status.phase == PHASE_FAILED ||
        !is_to_be_preserved(context, machine) || monitor_is_recent(monitor, latest.preserved_at) ||
        latest.given_up || pool == NULL || pool->meta.deleted != NO_STAMP ||
        machine->labels.set != context->census.pools[change->name.owner].current_set)
        return;
    Reason reason = change->kind == KIND_VM      ? REASON_PRESERVED_VM_SWEPT
                    : is_named(context, machine) ? REASON_PRESERVED_SCALED_DOWN
                                                 : REASON_PRESERVED_CHOSEN_FIRST;
    // Hibernation and a user's scale-down may leave the set no choice.
    if (reason == REASON_PRESERVED_CHOSEN_FIRST && !could_have_stayed(context->truth, machine))
        return;
    monitor_report(monitor, violation_of(reason, KIND_MACHINE, change->name,
                                         monitor_blame_of(monitor, change)));
}

void kept_note_machine(Monitor *monitor, Table *news, const Change *change) {
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (after == NULL)
        monitor_forget(monitor, news, change->name);
    if (after == NULL ||
        (!machine_is_preserved(after) && (before == NULL || !machine_is_preserved(before))))
        return;
    if (before == NULL || !machine_is_preserved(before)) {
        News *latest = news_to_change(monitor, news, change->name);
        latest->preserved_at = monitor_clock(monitor);
        latest->given_up = is_named(monitor->context, after);
    } else if (!machine_is_preserved(after)) {
        if (is_protected(monitor, before) && after->meta.deleted == NO_STAMP &&
            after->status.phase != PHASE_TERMINATING &&
            (is_to_be_preserved(monitor->context, after) ||
             (is_to_be_preserved(monitor->context, before) &&
              !phase_is_running(after->status.phase))) &&
            !monitor_is_recent(monitor, news_of(news, change->name).annotated_at))
            monitor_report(monitor, monitor_blame(monitor, REASON_PRESERVED_EXPIRY_WIPED, change));
    } else if (actor_info[change->actor].process != PROCESS_MCM &&
               (before->annotations.priority != after->annotations.priority ||
                before->annotations.trigger_deletion != after->annotations.trigger_deletion) &&
               is_named(monitor->context, after)) {
        note_naming(monitor, news, change->name, change->actor);
    }
}

void kept_start(Monitor *monitor, Table *news) {
    *news = TABLE_OF(News);
    FOR_EACH_OBJECT (Machine, machine, monitor->context->truth) {
        if (!machine_is_preserved(machine))
            continue;
        News *first = news_to_change(monitor, news, machine->meta.name);
        first->given_up = is_named(monitor->context, machine);
        if (monitor->context->lacking != 0) // a history, which may begin just after it
            first->preserved_at = monitor_clock(monitor);
    }
}
