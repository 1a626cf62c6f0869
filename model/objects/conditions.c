#include "model/objects/conditions.h"

static ConditionTypes with(ConditionTypes types, ConditionType type, bool member) {
    return member ? types | CONDITION_BIT(type) : types & ~CONDITION_BIT(type);
}

void condition_set(Conditions *conditions, ConditionType type, ConditionStatus status, Stamp now) {
    if (condition_status(conditions, type) == status)
        return;
    conditions->present = with(conditions->present, type, status != STATUS_ABSENT);
    conditions->true_types = with(conditions->true_types, type, status == STATUS_TRUE);
    conditions->false_types = with(conditions->false_types, type, status == STATUS_FALSE);
    if (type == CONDITION_READY)
        conditions->ready_since = now;
    if (type == CONDITION_READONLY_FILESYSTEM)
        conditions->readonly_since = now;
}

void condition_set_in_place(Conditions *conditions, InPlaceReason reason, Stamp now) {
    condition_set(conditions, CONDITION_IN_PLACE_UPDATE, STATUS_TRUE, now);
    if (conditions->in_place != reason)
        conditions->in_place_since = now;
    conditions->in_place = reason;
}
