/* The hashes by which damage is found and layers are cached. */
#include "plan/plan.h"

#include "base/hash.h"

static uint64_t pack(int x, int y)
{
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

/* Such a group draws the same however far its bounds reach, so one that grows damages only what it adds. */
static bool is_boundless(const Item *item)
{
    return item->kind >= ITEM_GROUP_BEGIN && !item->is_shaped && blend_is_bounded(item->blend);
}

uint64_t plan_hash_item(const Plan *plan, const Item *item)
{
    if (is_boundless(item))
        return hash_mix(item->kind, pack(item->blend, (int)item->color));
    /* Indices differ from one plan to the next, so what they name takes their place. */
    struct {
        Item item;
        uint64_t image, shape;
    } plain = {*item, 0, 0};
    plain.item.bounds = pixel_rect(0, 0, pixel_rect_width(item->bounds), pixel_rect_height(item->bounds));
    plain.item.image = 0;
    if (item->from_layer) {
        plain.image = plan->layers.items[item->image].key;
    } else if (item_has_image(item)) {
        const PlanImage *image = &plan->images.items[item->image];
        plain.image = image->key;
        plain.shape = image->content->revision;
    }
    if (item->is_shaped) {
        const Shape *shape = &plan->shapes.items[item->shape];
        plain.item.shape = 0;
        plain.shape = hash_mix(shape->hash + plain.shape,
                               pack(shape->bounds.x0 - item->bounds.x0, shape->bounds.y0 - item->bounds.y0));
    }
    return hash_bytes(0, &plain, sizeof plain);
}

uint64_t plan_hash_place(uint64_t hash, const Item *item, PixelRect area)
{
    return is_boundless(item) ? hash : hash_mix(hash, pack(item->bounds.x0 - area.x0, item->bounds.y0 - area.y0));
}
