#include "lang/actions/table.h"

#include <string.h>

static const Action *const subjects[] = {pool_actions,  shoot_actions,    machine_actions,
                                         node_actions,  metadata_actions, world_actions,
                                         fault_actions, incident_actions};

const Action *action_at(size_t index) {
    for (size_t subject = 0; subject < COUNT_OF(subjects); subject++)
        for (const Action *action = subjects[subject]; action->name != NULL; action++)
            if (index-- == 0)
                return action;
    return NULL;
}

size_t action_count(void) {
    size_t count = 0;
    while (action_at(count) != NULL)
        count++;
    return count;
}

const Action *action_find(const char *name) {
    for (size_t subject = 0; subject < COUNT_OF(subjects); subject++)
        for (const Action *action = subjects[subject]; action->name != NULL; action++)
            if (strcmp(action->name, name) == 0)
                return action;
    return NULL;
}

char *action_words(void) {
    GString *words = g_string_new("");
    for (size_t i = 0; action_at(i) != NULL; i++)
        g_string_append_printf(words, "%s%s", i > 0 ? "|" : "", action_at(i)->name);
    return g_string_free(words, FALSE);
}
