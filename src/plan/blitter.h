/* Adds sprites and glyphs by the thousand, with what that needs of the planner held in registers. */
#pragma once

#include "plan/planner.h"

/* Between its beginning and its end, nothing else may add an item. */
typedef struct {
    Item *first, *next, *end;
    int x0, y0, x1, y1;           /* the pixels that the clip fills */
    int left, top, right, bottom; /* around what it has added */
} Blitter;

ALWAYS_INLINE Blitter blitter_begin(const Planner *planner)
{
    const PixelRect inner = planner->state.clip.inner;
    Item *items = planner->plan->items.items, *next = items ? items + planner->plan->items.count : NULL;
    return (Blitter){next,      next,      items ? items + planner->claimed : NULL,
                     inner.x0,  inner.y0,  inner.x1,
                     inner.y1,  INT16_MAX, INT16_MAX,
                     INT16_MIN, INT16_MIN};
}

/* False if the clip cuts it or there is no room, and then planner_blit has to do. */
ALWAYS_INLINE bool blitter_add(Blitter *blitter, Placed at, uint32_t image, Pixel tint)
{
    int right = at.x + pixel_rect_width(at.texels), bottom = at.y + pixel_rect_height(at.texels);
    if (((at.x - blitter->x0) | (at.y - blitter->y0) | (blitter->x1 - right) | (blitter->y1 - bottom)) < 0 ||
        blitter->next == blitter->end)
        return false;
    item_set_blit(blitter->next++, at, pixel_rect(at.x, at.y, right, bottom), image, tint);
    blitter->left = MIN(blitter->left, at.x);
    blitter->top = MIN(blitter->top, at.y);
    blitter->right = MAX(blitter->right, right);
    blitter->bottom = MAX(blitter->bottom, bottom);
    return true;
}

ALWAYS_INLINE void blitter_end(const Blitter *blitter, Planner *planner)
{
    if (blitter->next == blitter->first)
        return;
    planner->plan->items.count += (size_t)(blitter->next - blitter->first);
    planner->drawn.draws += (size_t)(blitter->next - blitter->first);
    planner->drawn.bounds = pixel_rect_union(planner->drawn.bounds,
                                             pixel_rect(blitter->left, blitter->top, blitter->right, blitter->bottom));
}

ALWAYS_INLINE bool planner_shows(const Planner *planner, Placed at)
{
    const PixelRect *clip = &planner->state.clip.outer;
    return at.x < clip->x1 && at.y < clip->y1 && at.x + pixel_rect_width(at.texels) > clip->x0 &&
           at.y + pixel_rect_height(at.texels) > clip->y0;
}
