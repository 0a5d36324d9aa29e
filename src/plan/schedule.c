/* Chooses what to draw: the items that touch the damage, and the layers that those need and no sheet keeps. */
#include "plan/schedule.h"

#include "base/error.h"
#include "plan/hashes.h"
#include "plan/planner.h"

#include <stdlib.h>
#include <string.h>

/* Pictures deeper than this within changing ones are not cached, as each depth takes one more look at their items. */
#define MAX_PICTURE_DEPTH 4

/* Layers are drawn in batches, within which those of one depth go side by side. Sheets are reused between batches. */
#define BATCH_LAYERS 96
#define BATCH_PIXELS (2 << 20)

static bool survey(Schedule *schedule, const Tiles *held)
{
    const Plan *plan = schedule->plan;
    if (!ARRAY_RESERVE(&schedule->hashes, plan->items.count) ||
        !tiles_survey(&schedule->tiles, plan, schedule->hashes.items))
        return false;
    schedule->damage = tiles_compare(held, &schedule->tiles);
    return true;
}

static bool list_layers(Schedule *schedule, Stash *stash, uint64_t *room)
{
    const Plan *plan = schedule->plan;
    if (!ARRAY_RESERVE(&schedule->layers, plan->layers.count))
        return false;
    for (size_t i = 0; i < plan->layers.count; i++) {
        const Layer *layer = &plan->layers.items[i];
        uint64_t size = (uint64_t)pixel_rect_area(layer->area) * sizeof(Pixel);
        bool is_kept = layer->is_result && size <= *room;
        *room -= is_kept ? size : 0;
        schedule->layers.items[i] = (LayerState){.pass = {layer->area, plan->layer_items.items + layer->first,
                                                          layer->count, .sheet = stash_find(stash, layer->key)},
                                                 .key = layer->key,
                                                 .is_kept = is_kept};
    }
    schedule->layers.count = plan->layers.count;
    return true;
}

/* Makes a layer of a picture that the last frame had too, and gives the item that draws it in the picture's place. */
static bool cache_picture(Schedule *schedule, Stash *stash, Pass pass, uint64_t key, uint64_t *room, Item *blit)
{
    PixelRect area = pass.area;
    uint64_t size = (uint64_t)pixel_rect_area(area) * sizeof(Pixel);
    if (!key || size > *room || schedule->layers.count >> ITEM_IMAGE_BITS)
        return false;
    LayerState *layer = stash_note_picture(stash, key) ? ARRAY_PUSH(&schedule->layers) : NULL;
    if (!layer)
        return false;
    pass.sheet = stash_find(stash, key);
    *layer = (LayerState){pass, key, .is_kept = true};
    *room -= size;
    *blit = item_blit(area, area.x0, area.y0, pixel_rect_width(area), pixel_rect_height(area), PIXEL_WHITE);
    blit->from_layer = true;
    blit->image = (uint32_t)schedule->layers.count - 1;
    return true;
}

/* One that has to be drawn and has no sheet needs its items after all. */
static void cache_recalled(Schedule *schedule, Stash *stash, const Item *item, uint64_t *room, Item *blit)
{
    Recall *recall = &schedule->plan->recall;
    *blit = *item;
    bool is_cached = cache_picture(schedule, stash, (Pass){.area = item->bounds},
                                   recall->memos.items[item->image].layer_key, room, blit);
    if ((!is_cached || !schedule_sheet(schedule, blit)) && damage_overlaps(&schedule->damage, item->bounds))
        recall_want(recall, item->image, !is_cached);
}

/* The plan's own items serve until one has to be left out or replaced. */
static bool choose_items(Schedule *schedule, Stash *stash, uint64_t *room)
{
    const Item *items = schedule->plan->items.items;
    size_t count = schedule->plan->items.count, chosen = 0, picture_ends[MAX_PICTURE_DEPTH];
    const PixelRect first_damage = schedule->damage.count ? schedule->damage.rects[0] : (PixelRect){0};
    bool is_copied = false;
    int depth = 0;
    for (size_t i = 0, taken = 1; i < count; i += taken, taken = 1) {
        const Item *item = &items[i];
        Item blit;
        if (!is_copied && item->kind < ITEM_GROUP_BEGIN && pixel_rect_overlaps(item->bounds, first_damage)) {
            chosen++;
            continue;
        }
        while (depth && picture_ends[depth - 1] <= i)
            depth--;
        if (item->kind == ITEM_RECALLED) {
            cache_recalled(schedule, stash, item, room, &blit);
            item = &blit;
        } else if (item_begins_picture(item) && depth < MAX_PICTURE_DEPTH) {
            uint64_t key = plan_hash_picture(item, schedule->hashes.items + i);
            if (cache_picture(schedule, stash, (Pass){item->area, item + 1, item->extent, .sheet = NULL}, key, room,
                              &blit)) {
                taken = picture_item_count(item);
                item = &blit;
            } else {
                picture_ends[depth++] = i + picture_item_count(item);
            }
        }
        bool is_visible = damage_overlaps(&schedule->damage, item->bounds) || item->kind == ITEM_PICTURE;
        if (!is_copied && (item == &blit || !is_visible)) {
            if (!ARRAY_RESERVE(&schedule->visible, count))
                return false;
            memcpy(schedule->visible.items, items, chosen * sizeof *items);
            is_copied = true;
        }
        if (is_copied && is_visible)
            schedule->visible.items[chosen] = *item;
        chosen += is_visible;
    }
    schedule->frame.items = is_copied ? schedule->visible.items : items;
    schedule->frame.count = chosen;
    return true;
}

static void note_needs(Schedule *schedule, Pass *pass)
{
    int depth = 0;
    for (const Item *item = pass->items; item && item < pass->items + pass->count; item++) {
        depth += (item->kind == ITEM_GROUP_BEGIN) - (item->kind == ITEM_GROUP_END);
        pass->group_depth = MAX(pass->group_depth, depth);
        if (item->is_shaped)
            schedule->shapes.items[item->shape].is_needed = true;
        if (item->from_layer) {
            schedule->layers.items[item->image].is_needed = true;
            schedule->layers.items[item->image].readers++;
        }
    }
}

/* Each goes in the wave after the last that it needs, and none before `first_wave`. Returns the last wave. */
static size_t find_waves(Schedule *schedule, size_t first, size_t end, size_t first_wave)
{
    size_t last_wave = first_wave;
    for (LayerState *layer = schedule->layers.items + first; layer < schedule->layers.items + end; layer++) {
        Pass *pass = &layer->pass;
        if (!layer->is_drawn)
            continue;
        pass->wave = first_wave;
        for (size_t i = 0; i < pass->count; i++)
            if (pass->items[i].from_layer)
                pass->wave = MAX(pass->wave, schedule->layers.items[pass->items[i].image].pass.wave + 1);
        last_wave = MAX(last_wave, pass->wave);
    }
    return last_wave;
}

static bool add_wave(Schedule *schedule, Stash *stash, size_t first, size_t end, size_t wave)
{
    size_t first_pass = schedule->passes.count;
    for (LayerState *layer = schedule->layers.items + first; layer < schedule->layers.items + end; layer++) {
        Pass *pass = &layer->pass;
        if (!layer->is_drawn || pass->wave != wave)
            continue;
        /* Two copies of a picture may be new in the same frame. */
        if (layer->is_kept && (pass->sheet = stash_find(stash, layer->key)))
            continue;
        pass->sheet = stash_take(stash, pixel_rect_width(pass->area), pixel_rect_height(pass->area),
                                 layer->is_kept ? layer->key : 0);
        if (!pass->sheet)
            return false;
        schedule->passes.items[schedule->passes.count++] = *pass;
    }
    for (const Pass *pass = schedule->passes.items + first_pass; pass < schedule->passes.items + schedule->passes.count;
         pass++)
        for (const Item *item = pass->items; item < pass->items + pass->count; item++)
            if (item->from_layer && --schedule->layers.items[item->image].readers == 0)
                stash_give_back(stash, schedule_sheet(schedule, item));
    return true;
}

static bool order_passes(Schedule *schedule, Stash *stash)
{
    if (!ARRAY_RESERVE(&schedule->passes, schedule->layers.count))
        return false;
    for (size_t first = 0, end = 0, wave = 1; first < schedule->layers.count; first = end) {
        int64_t pixels = 0;
        for (int count = 0; end < schedule->layers.count && count < BATCH_LAYERS && pixels < BATCH_PIXELS; end++) {
            const LayerState *layer = &schedule->layers.items[end];
            count += layer->is_drawn;
            pixels += layer->is_drawn ? pixel_rect_area(layer->pass.area) : 0;
        }
        for (size_t last = find_waves(schedule, first, end, wave); wave <= last; wave++)
            if (!add_wave(schedule, stash, first, end, wave))
                return false;
    }
    return true;
}

static bool choose_frame(Schedule *schedule, const Tiles *held, Stash *stash)
{
    const Plan *plan = schedule->plan;
    uint64_t room = stash->budget;
    schedule->damage = (Damage){1, {plan->area}};
    schedule->frame = (Pass){.area = plan->area, .items = plan->items.items, .count = plan->items.count};
    if (!list_layers(schedule, stash, &room) || (held && !survey(schedule, held)))
        return false;
    /* The executors pass over what lies outside the damage, so that is worth leaving out only if it is much. */
    bool has_choice = plan->has_pictures || plan->shapes.count || plan->layers.count ||
                      2 * damage_area(&schedule->damage) < (uint64_t)pixel_rect_area(plan->area) ||
                      schedule->damage.count > 2;
    return !held || !has_choice || choose_items(schedule, stash, &room);
}

RelumeStatus schedule_build(Schedule *schedule, Plan *plan, const Tiles *held, Stash *stash, Crew crew,
                            RelumeError *error)
{
    schedule->plan = plan;
    schedule->passes.count = schedule->shapes.count = 0;
    do {
        RelumeStatus status = plan->recall.lacks_items ? plan_rebuild(plan, error) : RELUME_OK;
        if (status || !choose_frame(schedule, held, stash))
            return status ? status : FAIL_MEMORY(error);
    } while (plan->recall.lacks_items);
    if (!ARRAY_RESERVE(&schedule->shapes, plan->shapes.count))
        return FAIL_MEMORY(error);
    while (schedule->shapes.count < plan->shapes.count)
        schedule->shapes.items[schedule->shapes.count++] = (ShapeState){0};
    if (plan->has_groups || plan->shapes.count || schedule->layers.count)
        note_needs(schedule, &schedule->frame);
    for (size_t i = schedule->layers.count; i-- > 0;) {
        LayerState *layer = &schedule->layers.items[i];
        layer->is_drawn = layer->is_needed && !layer->pass.sheet;
        if (layer->is_drawn)
            note_needs(schedule, &layer->pass);
    }
    return order_passes(schedule, stash) ? schedule_flatten(schedule, crew, error) : FAIL_MEMORY(error);
}

Effort schedule_effort(const Schedule *schedule)
{
    return (Effort){damage_area(&schedule->damage), schedule->passes.count};
}

void schedule_finish(Schedule *schedule)
{
    for (size_t i = 0; i < schedule->benches.count; i++) {
        polygons_finish(&schedule->benches.items[i].polygons);
        edges_finish(&schedule->benches.items[i].edges);
        seams_finish(&schedule->benches.items[i].seams);
    }
    tiles_finish(&schedule->tiles);
    free(schedule->passes.items);
    free(schedule->layers.items);
    free(schedule->hashes.items);
    free(schedule->visible.items);
    free(schedule->shapes.items);
    free(schedule->benches.items);
    *schedule = (Schedule){0};
}
