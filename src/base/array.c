/* Growing an ARRAY. */
#include "base/array.h"

#include "base/macros.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* An item of this size is meant to take one line, not parts of two. */
static void *move_to_lines(void *items, size_t capacity, size_t wanted)
{
    void *moved = wanted <= SIZE_MAX / CACHE_LINE ? aligned_alloc(CACHE_LINE, wanted * CACHE_LINE) : NULL;
    if (moved && items) {
        memcpy(moved, items, capacity * CACHE_LINE);
        free(items);
    }
    return moved;
}

bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size)
{
    size_t wanted = MAX(MAX(total, *capacity * 2), 8);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = item_size == CACHE_LINE ? move_to_lines(items, *capacity, wanted) : reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
