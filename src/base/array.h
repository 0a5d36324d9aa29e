/* A growable array. Zeroed, it is empty; free() its items to end it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Makes room for `total` items. False, with the array unchanged, when memory has run out. */
#define ARRAY_RESERVE(array, total)                                                                                    \
    ((total) <= (array)->capacity ||                                                                                   \
     array_grow(&(array)->items, &(array)->capacity, (total), sizeof(__typeof__(*(array)->items))))

/* A pointer to a new, uninitialised last item, or NULL. */
#define ARRAY_PUSH(array) (ARRAY_RESERVE((array), (array)->count + 1) ? &(array)->items[(array)->count++] : NULL)

bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size);
