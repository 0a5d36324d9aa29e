/* Finds what differs between two frames, by a hash of all that is drawn on each tile, in order. */
#pragma once

#include "plan/plan.h"

#define TILE_SIDE 32
#define MAX_DAMAGE 16

/* What a buffer holds. Zeroed, or with no hashes, that is unknown. */
typedef struct {
    PixelRect area;
    ARRAY(uint64_t) hashes;
} Tiles;

/* Rectangles of whole tiles that do not overlap, cut to the frame. */
typedef struct {
    int count;
    PixelRect rects[MAX_DAMAGE];
} Damage;

/* Leaves plan_hash_item of each of the plan's items in `item_hashes`. False when memory has run out. */
bool tiles_survey(Tiles *tiles, const Plan *plan, uint64_t *item_hashes);

Damage tiles_compare(const Tiles *before, const Tiles *after);

/* If memory has run out, it is left unknown. */
void tiles_copy(Tiles *to, const Tiles *from);
void tiles_finish(Tiles *tiles);

static inline void tiles_forget(Tiles *tiles)
{
    tiles->hashes.count = 0;
}

static inline uint64_t damage_area(const Damage *damage)
{
    uint64_t area = 0;
    for (int i = 0; i < damage->count; i++)
        area += (uint64_t)pixel_rect_area(damage->rects[i]);
    return area;
}

static inline bool damage_overlaps(const Damage *damage, PixelRect rect)
{
    for (int i = 0; i < damage->count; i++)
        if (pixel_rect_overlaps(damage->rects[i], rect))
            return true;
    return false;
}
