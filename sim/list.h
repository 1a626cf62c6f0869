// A circular list whose links are embedded in its members, so that joining allocates nothing.
#ifndef SIM_LIST_H
#define SIM_LIST_H

#include "sim/base.h"

// Serves as a list's head and as a member's link. A zeroed link is in no list.
typedef struct Link {
    struct Link *next;
    struct Link *previous;
} Link;

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define FOR_EACH_LINK(link, head)                                                                  \
    for (Link *link = (head)->next; (link) != (head); (link) = (link)->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline void list_init(Link *head) {
    head->next = head;
    head->previous = head;
}

static inline bool list_is_empty(const Link *head) {
    return head->next == head;
}

static inline bool link_is_listed(const Link *link) {
    return link->next != NULL;
}

static inline void list_append(Link *head, Link *link) {
    link->next = head;
    link->previous = head->previous;
    head->previous->next = link;
    head->previous = link;
}

static inline void link_remove(Link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->next = NULL;
}

#endif
