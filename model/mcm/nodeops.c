#include "model/mcm/nodeops.h"

static ApiError opaque(ApiError error) {
    return error == API_OK ? API_OK : API_OTHER;
}

static ApiError set_taint(Process *process, Name name, Taint taint, bool present) {
    MODELS("AddOrUpdateTaintOnNode");
    MODELS("RemoveTaintOffNode");
    Node node;
    ApiError error = client_get(process, name, &node);
    if (error != API_OK || node_has_taint(&node, taint) == present)
        return error;
    node_set_taint(&node, taint, present);
    return opaque(client_update(process, &node));
}

ApiError node_add_taint(Process *process, Name name, Taint taint) {
    return set_taint(process, name, taint, true);
}

ApiError node_remove_taint(Process *process, const Node *seen, Taint taint) {
    return node_has_taint(seen, taint) ? set_taint(process, seen->meta.name, taint, false) : API_OK;
}

ApiError node_set_scale_down_disabled(Process *process, Name name, bool disabled) {
    MODELS("AddOrUpdateAnnotationOnNode");
    MODELS("RemoveAnnotationsOffNode");
    Node node;
    ApiError error = client_get(process, name, &node);
    if (error != API_OK)
        return ignore_not_found(error);
    if (node.annotations.scale_down_disabled == disabled &&
        node.annotations.scale_down_disabled_by_mcm == disabled)
        return API_OK;
    node.annotations.scale_down_disabled = disabled;
    node.annotations.scale_down_disabled_by_mcm = disabled;
    return opaque(client_update(process, &node));
}

ApiError node_set_condition(Process *process, Name name, NodeCondition condition, Node *node) {
    MODELS("AddOrUpdateConditionsOnNode");
    ApiError error = client_get(process, name, node);
    if (error != API_OK)
        return error;
    Conditions *conditions = &node->status.conditions;
    condition_set(conditions, condition.type, condition.status, process_stamp(process));
    if (condition.type == CONDITION_IN_PLACE_UPDATE)
        condition_set_in_place(conditions, condition.in_place, process_stamp(process));
    if (condition.type == CONDITION_PRESERVED)
        conditions->preserved_drain = condition.preserved_drain;
    return opaque(client_update_status(process, node));
}
