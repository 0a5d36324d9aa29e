/* An intrusive doubly linked list. Zeroed, a list is empty. */
#pragma once

#include "base/macros.h"

typedef struct Link {
    struct Link *previous, *next;
} Link;

typedef struct {
    Link *first, *last;
} List;

/* The body may remove the link that it is given, and no other. */
// NOLINTBEGIN(bugprone-macro-parentheses): `link` is being declared
#define LIST_EACH(link, list)                                                                                          \
    for (Link *link = (list)->first, *link##_next; link && (link##_next = link->next, 1); link = link##_next)
// NOLINTEND(bugprone-macro-parentheses)

static inline void list_append(List *list, Link *link)
{
    *link = (Link){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void list_prepend(List *list, Link *link)
{
    *link = (Link){.next = list->first};
    *(list->first ? &list->first->previous : &list->last) = link;
    list->first = link;
}

static inline void list_remove(List *list, Link *link)
{
    *(list->first == link ? &list->first : &link->previous->next) = link->next;
    *(list->last == link ? &list->last : &link->next->previous) = link->previous;
}

/* Removes and returns the first link, or NULL. */
static inline Link *list_shift(List *list)
{
    Link *link = list->first;
    if (link)
        list_remove(list, link);
    return link;
}
