#include "model/world/vacancy.h"

#include "sim/rng.h"

// NOLINTBEGIN(misc-no-recursion): a treap's depth is logarithmic

static bool precedes(const Vacancy *a, const Vacancy *b) {
    return ((uint64_t)a->rank << 32 | a->number) < ((uint64_t)b->rank << 32 | b->number);
}

static void take_in(Vacancy *tree, const Vacancy *subtree) {
    if (subtree != NULL)
        tree->most_free = resources_max(tree->most_free, subtree->most_free);
}

static Vacancy *refresh(Vacancy *tree) {
    tree->most_free = tree->free;
    take_in(tree, tree->left);
    take_in(tree, tree->right);
    return tree;
}

static void split(Vacancy *tree, const Vacancy *at, Vacancy **before, Vacancy **after) {
    if (tree == NULL) {
        *before = *after = NULL;
    } else if (precedes(tree, at)) {
        split(tree->right, at, &tree->right, after);
        *before = refresh(tree);
    } else {
        split(tree->left, at, before, &tree->left);
        *after = refresh(tree);
    }
}

static Vacancy *merge(Vacancy *before, Vacancy *after) {
    if (before == NULL || after == NULL)
        return before != NULL ? before : after;
    if (before->priority > after->priority) {
        before->right = merge(before->right, after);
        return refresh(before);
    }
    after->left = merge(before, after->left);
    return refresh(after);
}

void vacancy_add(Vacancy **root, Vacancy *vacancy) {
    vacancy->priority = (uint32_t)rng_mix(vacancy->number);
    vacancy->left = vacancy->right = NULL;
    refresh(vacancy);
    while (*root != NULL && (*root)->priority > vacancy->priority) {
        take_in(*root, vacancy);
        root = precedes(vacancy, *root) ? &(*root)->left : &(*root)->right;
    }
    split(*root, vacancy, &vacancy->left, &vacancy->right);
    *root = refresh(vacancy);
}

void vacancy_remove(Vacancy **root, const Vacancy *vacancy) {
    Vacancy *tree = *root;
    if (tree == vacancy) {
        *root = merge(tree->left, tree->right);
        return;
    }
    vacancy_remove(precedes(vacancy, tree) ? &tree->left : &tree->right, vacancy);
    refresh(tree);
}

const Vacancy *vacancy_find(const Vacancy *root, Resources wanted, const Vacancy *after) {
    for (; vacancy_may_hold(root, wanted); root = root->right) {
        if (after != NULL && !precedes(after, root))
            continue;
        const Vacancy *earlier = vacancy_find(root->left, wanted, after);
        if (earlier != NULL)
            return earlier;
        if (resources_cover(root->free, wanted))
            return root;
    }
    return NULL;
}

// NOLINTEND(misc-no-recursion)
