/* Tiles' hashes, and the rectangles in which two sets of them differ. */
#include "plan/damage.h"

#include "plan/hashes.h"

#include <stdlib.h>
#include <string.h>

static int count_tiles(int pixels)
{
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

ALWAYS_INLINE void add_stamp(uint64_t *hashes, size_t columns, Stamp stamp)
{
    size_t left = (size_t)stamp.bounds.x0 / TILE_SIDE, right = (size_t)(stamp.bounds.x1 - 1) / TILE_SIDE;
    size_t top = (size_t)stamp.bounds.y0 / TILE_SIDE, bottom = (size_t)(stamp.bounds.y1 - 1) / TILE_SIDE;
    uint64_t *row = hashes + top * columns, *last = hashes + bottom * columns;
    if (((right - left) | (bottom - top)) <= 1) {
        /* There is no loop to mispredict. Corners on one tile write the same. */
        const uint64_t before[] = {row[left], row[right], last[left], last[right]};
        row[left] = hash_chain(before[0], stamp.hash);
        row[right] = hash_chain(before[1], stamp.hash);
        last[left] = hash_chain(before[2], stamp.hash);
        last[right] = hash_chain(before[3], stamp.hash);
        return;
    }
    for (; row <= last; row += columns)
        for (size_t x = left; x <= right; x++)
            row[x] = hash_chain(row[x], stamp.hash);
}

static void add_memo(uint64_t *hashes, size_t columns, const Memo *memo)
{
    for (size_t i = 0; i < memo->stamps.count; i++)
        add_stamp(hashes, columns, memo->stamps.items[i]);
}

bool tiles_survey(Tiles *tiles, const Plan *plan, uint64_t *item_hashes)
{
    const PixelRect area = plan->area;
    size_t columns = (size_t)count_tiles(area.x1), count = columns * (size_t)count_tiles(area.y1);
    tiles_forget(tiles);
    if (!ARRAY_RESERVE(&tiles->hashes, count))
        return false;
    tiles->area = area;
    tiles->hashes.count = count;
    uint64_t *hashes = tiles->hashes.items;
    for (size_t i = 0; i < count; i++)
        hashes[i] = plan->background;
    for (const Item *item = plan->items.items, *end = item ? item + plan->items.count : NULL; item != end; item++) {
        __builtin_prefetch(item + 16);
        uint64_t hash = *item_hashes++ = plan_hash_item(plan, item);
        if (item->kind < ITEM_PICTURE)
            add_stamp(hashes, columns, (Stamp){item->bounds, plan_hash_place(hash, item, area)});
        else if (item->kind == ITEM_RECALLED)
            add_memo(hashes, columns, &plan->recall.memos.items[item->image]);
    }
    return true;
}

/* One that continues a rectangle from above extends it. False if there is no room. */
static bool add_span(Damage *damage, PixelRect span)
{
    for (PixelRect *rect = damage->rects; rect < damage->rects + damage->count; rect++) {
        if (rect->y1 == span.y0 && rect->x0 == span.x0 && rect->x1 == span.x1) {
            rect->y1 = span.y1;
            return true;
        }
    }
    if (damage->count == MAX_DAMAGE)
        return false;
    damage->rects[damage->count++] = span;
    return true;
}

static bool block_differs(const Tiles *before, const Tiles *after, int x, int y, int side)
{
    int columns = count_tiles(after->area.x1), rows = count_tiles(after->area.y1);
    for (int row = y; row < MIN(y + side, rows); row++)
        for (int at = row * columns + x; at < row * columns + MIN(x + side, columns); at++)
            if (before->hashes.items[at] != after->hashes.items[at])
                return true;
    return false;
}

/* In blocks of so many tiles a side. False if that takes too many rectangles. */
static bool compare_blocks(const Tiles *before, const Tiles *after, int side, Damage *damage)
{
    int columns = count_tiles(after->area.x1), rows = count_tiles(after->area.y1);
    damage->count = 0;
    for (int y = 0; y < rows; y += side) {
        for (int x = 0, end; x < columns; x = end + side) {
            for (end = x; end < columns && block_differs(before, after, end, y, side);)
                end += side;
            PixelRect span = pixel_rect(x * TILE_SIDE, y * TILE_SIDE, MIN(end * TILE_SIDE, after->area.x1),
                                        MIN((y + side) * TILE_SIDE, after->area.y1));
            if (end > x && !add_span(damage, span))
                return false;
        }
    }
    return true;
}

Damage tiles_compare(const Tiles *before, const Tiles *after)
{
    Damage damage = {1, {after->area}};
    if (before->hashes.count && memcmp(&before->area, &after->area, sizeof after->area) == 0)
        for (int side = 1; !compare_blocks(before, after, side, &damage);)
            side *= 2;
    return damage;
}

void tiles_copy(Tiles *to, const Tiles *from)
{
    tiles_forget(to);
    if (!from->hashes.count || !ARRAY_RESERVE(&to->hashes, from->hashes.count))
        return;
    to->area = from->area;
    to->hashes.count = from->hashes.count;
    memcpy(to->hashes.items, from->hashes.items, from->hashes.count * sizeof(uint64_t));
}

void tiles_finish(Tiles *tiles)
{
    free(tiles->hashes.items);
    *tiles = (Tiles){0};
}
