/* Tiles' hashes, and the rectangles in which two sets of them differ. */
#include "plan/damage.h"

#include <stdlib.h>
#include <string.h>

static int count_tiles(int pixels)
{
    return (pixels + TILE_SIDE - 1) / TILE_SIDE;
}

bool tiles_survey(Tiles *tiles, const Plan *plan, const uint64_t *item_hashes)
{
    size_t columns = (size_t)count_tiles(plan->area.x1), count = columns * (size_t)count_tiles(plan->area.y1);
    tiles_forget(tiles);
    if (!ARRAY_RESERVE(&tiles->hashes, count))
        return false;
    tiles->area = plan->area;
    tiles->hashes.count = count;
    uint64_t *hashes = tiles->hashes.items;
    for (size_t i = 0; i < count; i++)
        hashes[i] = plan->background;
    for (size_t i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        uint64_t hash = plan_hash_place(item_hashes[i], item, plan->area);
        size_t left = (size_t)item->bounds.x0 / TILE_SIDE, right = (size_t)(item->bounds.x1 - 1) / TILE_SIDE;
        size_t top = (size_t)item->bounds.y0 / TILE_SIDE, bottom = (size_t)(item->bounds.y1 - 1) / TILE_SIDE;
        for (uint64_t *row = hashes + top * columns; top <= bottom; top++, row += columns)
            for (size_t x = left; x <= right; x++)
                row[x] = (row[x] ^ row[x] >> 29) * 0x9e3779b97f4a7c15U + hash;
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
