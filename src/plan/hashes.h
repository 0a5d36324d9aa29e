/* The hashes by which damage is found and layers are cached. */
#pragma once

#include "base/hash.h"
#include "plan/plan.h"

ALWAYS_INLINE uint64_t pack_pair(int x, int y)
{
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

/* Such a group draws the same however far its bounds reach, so one that grows damages only what it adds. */
ALWAYS_INLINE bool item_is_boundless(const Item *item)
{
    return item->kind >= ITEM_GROUP_BEGIN && !item->is_shaped && blend_is_bounded(item->blend);
}

/* Stands for all that an item draws, apart from where its bounds lie. */
ALWAYS_INLINE uint64_t plan_hash_item(const Plan *plan, const Item *item)
{
    if (item_is_boundless(item))
        return hash_mix(item->kind, pack_pair(item->blend, (int)item->color));
    /* Indices differ from one plan to the next, so what they name takes their place. */
    uint64_t words[sizeof *item / sizeof(uint64_t)];
    memcpy(words, item, sizeof words);
    words[0] = pack_pair(pixel_rect_width(item->bounds), pixel_rect_height(item->bounds));
    words[2] &= UINT64_MAX >> ITEM_IMAGE_BITS;
    if (item->from_layer)
        words[0] += plan->layers.items[item->image].key;
    else if (item_has_image(item))
        words[0] += plan->images.items[item->image].hash;
    if (item->is_shaped) {
        const Shape *shape = &plan->shapes.items[item->shape];
        words[0] +=
            hash_mix(shape->hash, pack_pair(shape->bounds.x0 - item->bounds.x0, shape->bounds.y0 - item->bounds.y0));
        words[7] &= UINT32_MAX;
    }
    /* The rest of a blit follows from its texels. */
    return item->kind == ITEM_BLIT ? hash_words(words, 4) : hash_words(words, COUNT_OF(words));
}

/* Adds that place, as seen from the corner of `area`. */
ALWAYS_INLINE uint64_t plan_hash_place(uint64_t hash, const Item *item, PixelRect area)
{
    return item_is_boundless(item)
               ? hash
               : hash + pack_pair(item->bounds.x0 - area.x0, item->bounds.y0 - area.y0) * 0xd6e8feb86659fd93U;
}

/* A picture with fewer items, and none of them shaped, is about as quick to draw again as to cache. */
#define LEAST_CACHED_ITEMS 16

/* The key of the layer that caches a picture, or 0 if it is not worth one. `hashes` has those of its items. */
static inline uint64_t plan_hash_picture(const Item *first, const uint64_t *hashes)
{
    const PixelRect area = first->area;
    uint64_t key = pack_pair(pixel_rect_width(area), pixel_rect_height(area));
    bool is_costly = first->extent >= LEAST_CACHED_ITEMS;
    for (size_t i = 1; i <= first->extent; i++) {
        key = hash_chain(key, plan_hash_place(hashes[i], first + i, area));
        is_costly |= first[i].is_shaped;
    }
    return is_costly ? hash_key(key) : 0;
}
