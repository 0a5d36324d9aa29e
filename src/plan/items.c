/* Adds items, and the images that they name, to a plan. */
#include "plan/planner.h"

#include "base/error.h"
#include "base/hash.h"

/*
 * Other cores have read the last plan's items, and each line takes long to get back from them. A run of single stores
 * fetches many at once, which a prefetch does not.
 */
#define CLAIMED_ITEMS 256

Clip clip_intersect(const Clip *clip, Area area)
{
    PixelRect outer = cut_area(&area, &clip->area);
    if (pixel_rect_is_empty(outer))
        return (Clip){0};
    return (Clip){area, outer,
                  pixel_rect(round_up(area.x0), round_up(area.y0), round_down(area.x1), round_down(area.y1))};
}

bool planner_require_memory(Planner *planner, bool allocated)
{
    if (!allocated && !planner->error.code)
        (void)FAIL_MEMORY(&planner->error);
    return allocated;
}

bool planner_claim_items(Planner *planner)
{
    Plan *plan = planner->plan;
    size_t end = planner->claimed + MIN(planner->claimed + 8, CLAIMED_ITEMS);
    if (!planner_require_memory(planner, ARRAY_RESERVE(&plan->items, end)))
        return false;
    for (; planner->claimed < end; planner->claimed++)
        plan->items.items[planner->claimed].color = 0;
    return true;
}

static bool list_image(Planner *planner, Content *content, int level, uint32_t *index)
{
    Plan *plan = planner->plan;
    uint64_t key = plan_image_key(content->id, level);
    MapEntry *entry = map_find(&plan->image_indices, key);
    if (!entry && plan->images.count == (size_t)1 << ITEM_IMAGE_BITS) {
        error_set(&planner->error, RELUME_ERR_LIMIT, "the scene shows more than %zu images", plan->images.count);
        return false;
    }
    if (!entry) {
        entry = ARRAY_RESERVE(&plan->images, plan->images.count + 1) ? map_insert(&plan->image_indices, key) : NULL;
        if (!entry)
            return planner_require_memory(planner, false);
        entry->index = plan->images.count++;
        plan->images.items[entry->index] =
            (PlanImage){content, level, key, hash_mix(hash_mix(0, key), content->revision), 0};
    }
    *index = (uint32_t)entry->index;
    return true;
}

bool planner_find_image(Planner *planner, Content *content, int level, uint32_t *index)
{
    if (!list_image(planner, content, level, index))
        return false;
    recall_note_image(planner, &planner->plan->images.items[*index]);
    return true;
}

bool planner_list_stocked(Planner *planner, Stocked *entry)
{
    if (!list_image(planner, entry->content, 0, &entry->image))
        return false;
    entry->listed_in = planner->plan->stock.list;
    entry->used_in = planner->plan->stock.turn;
    planner->stock_used += stocked_size(entry);
    return true;
}

/* The run of pixels from `at` that the range from `low` to `high` covers equally: its end, and that coverage. */
static int next_run(int at, int end, double low, double high, double *coverage)
{
    bool filled = at >= round_up(low) && at < round_down(high);
    *coverage = filled ? 1 : MIN(high, at + 1) - MAX(low, at);
    return filled ? MIN(end, round_down(high)) : at + 1;
}

/* An edge of the clip that cuts through pixels fades them. Splitting here keeps the executors' scissors whole. */
void planner_append_split(Planner *planner, Item item)
{
    const Area *clip = &planner->state.clip.area;
    PixelRect bounds = item.bounds;
    for (int y = bounds.y0, bottom; y < bounds.y1; y = bottom) {
        double across, down;
        bottom = next_run(y, bounds.y1, clip->y0, clip->y1, &down);
        for (int x = bounds.x0, right; x < bounds.x1; x = right) {
            right = next_run(x, bounds.x1, clip->x0, clip->x1, &across);
            Item part = item;
            part.bounds = pixel_rect(x, y, right, bottom);
            part.u += (float)(x - bounds.x0) * item.du_dx + (float)(y - bounds.y0) * item.du_dy;
            part.v += (float)(x - bounds.x0) * item.dv_dx + (float)(y - bounds.y0) * item.dv_dy;
            part.color = pixel_scale(item.color, (uint32_t)(across * down * 255 + 0.5));
            if (part.color)
                planner_append(planner, &part);
        }
    }
}

void planner_blit(Planner *planner, Placed at, uint32_t image, Pixel tint)
{
    const PixelRect clip = planner->state.clip.outer;
    int x0 = MAX(at.x, clip.x0), x1 = MIN(at.x + pixel_rect_width(at.texels), clip.x1);
    int y0 = MAX(at.y, clip.y0), y1 = MIN(at.y + pixel_rect_height(at.texels), clip.y1);
    if (x0 >= x1 || y0 >= y1)
        return;
    Item item;
    item_set_blit(&item, at, pixel_rect(x0, y0, x1, y1), image, tint);
    planner_draw(planner, &item);
}
