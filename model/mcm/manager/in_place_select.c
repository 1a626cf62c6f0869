// Chooses the old nodes that are updated in place next.
#include "model/mcm/manager/in_place.h"

typedef enum { LABEL_CANDIDATE, LABEL_SELECTED } UpdateLabel;

static ApiError label_node(Process *process, Name name, UpdateLabel which) {
    MODELS("labelNodeForMachine");
    Node node;
    ApiError error = lister_get(process, name, &node);
    if (error != API_OK)
        return ignore_not_found(error);
    bool *label =
        which == LABEL_CANDIDATE ? &node.labels.update_candidate : &node.labels.update_selected;
    if (*label)
        return API_OK;
    *label = true;
    return client_update(process, &node);
}

ApiError label_candidates(const Deployment *d) {
    UPSTREAM(d->process, "labelNodesBackingMachineSets");
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < d->old_count; i++) {
        Members members = list_members(d->process, &d->old[i]);
        for (size_t j = 0; error == API_OK && j < members.count; j++)
            if (members.items[j].has_node)
                error = label_node(d->process, members.items[j].name, LABEL_CANDIDATE);
    }
    return error;
}

// Counts a set's selected nodes, and keeps in `waiting` the candidates that are not.
static ApiError survey(Process *process, const MachineSet *set, int32_t *selected,
                       Members *waiting) {
    MODELS("getMachinesUndergoingUpdate");
    MODELS("getMachinesForDrain");
    Members members = list_members(process, set);
    *waiting = (Members){members.items, 0};
    for (size_t i = 0; i < members.count; i++) {
        Node node;
        if (!members.items[i].has_node)
            continue;
        ApiError error = lister_get(process, members.items[i].name, &node);
        if (error != API_OK)
            return error;
        *selected += node.labels.update_selected;
        if (node.labels.update_candidate && !node.labels.update_selected &&
            HOOKED(process, HOOK_SELECTABLE, (bool)true, &node.meta))
            waiting->items[waiting->count++] = members.items[i];
    }
    return API_OK;
}

// How many more machines may leave service.
static int32_t selectable(const Deployment *d, int32_t updating) {
    SetTotals totals = set_totals(d);
    int32_t missing = d->pool.spec.replicas - d->newest->spec.replicas;
    int32_t newest_unavailable =
        GREATER(d->newest->spec.replicas - d->newest->status.counts.available, 0);
    if (updating >= missing || totals.wanted - min_available(d) - newest_unavailable <= updating)
        return 0;
    return LESSER(totals.reported.available - updating - min_available(d), missing);
}

ApiError select_for_update(const Deployment *d, bool *selected_any) {
    UPSTREAM(d->process, "selectNumOfMachineForUpdate");
    ApiError error = API_OK;
    Members waiting;
    int32_t updating = 0;
    for (size_t i = 0; error == API_OK && i < d->old_count; i++)
        if (d->old[i].spec.replicas > 0)
            error = survey(d->process, &d->old[i], &updating, &waiting);
    int32_t budget = selectable(d, updating);
    for (size_t i = 0; error == API_OK && budget > 0 && i < d->old_count; i++) {
        size_t most = (size_t)LESSER(d->old[i].spec.replicas, budget);
        if (most > 0)
            error = survey(d->process, &d->old[i], &updating, &waiting);
        // The lister's order is a Go map's.
        if (error == API_OK && most > 0 && most < waiting.count &&
            process_breaks_tie(d->process, KIND_MACHINESET, d->old[i].meta.name))
            waiting.items[most - 1] = waiting.items[most];
        for (size_t j = 0; error == API_OK && j < most && j < waiting.count; j++, budget--) {
            error = label_node(d->process, waiting.items[j].name, LABEL_SELECTED);
            *selected_any = true;
        }
    }
    return error;
}
