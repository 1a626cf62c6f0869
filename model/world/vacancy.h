// Like nodes that can take a pod, in the scheduler's order of preference.
//
// A treap whose entries know the most free room beneath them. Adding, removing and finding the
// first with room cost O(log n); only nodes short of CPU mixed with others short of memory make the
// search look further.
#ifndef MODEL_WORLD_VACANCY_H
#define MODEL_WORLD_VACANCY_H

#include "model/objects/fit.h"

typedef struct VacancyGroup VacancyGroup;

typedef struct Vacancy {
    VacancyGroup *group;
    const NodeLoad *load;
    struct Vacancy *left, *right;
    Resources free;
    Resources most_free; // in this subtree, of each resource on its own
    uint32_t rank;       // the lowest is preferred, and then the lowest number
    uint32_t number;     // of the node
    uint32_t priority;
} Vacancy;

// The caller sets `free`, `rank` and `number`, and leaves them alone until it removes the entry.
void vacancy_add(Vacancy **root, Vacancy *vacancy);
void vacancy_remove(Vacancy **root, const Vacancy *vacancy);

// False if none has room. True does not promise one.
static inline bool vacancy_may_hold(const Vacancy *root, Resources wanted) {
    return root != NULL && resources_cover(root->most_free, wanted);
}

// The first with room behind `after`, which may be NULL. NULL if there is none.
const Vacancy *vacancy_find(const Vacancy *root, Resources wanted, const Vacancy *after);

#endif
