/* Growing an ARRAY. */
#include "base/array.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size)
{
    size_t wanted = MAX(MAX(total, *capacity * 2), 8);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
