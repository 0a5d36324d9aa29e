/* A plan: a scene lowered to flat items in device pixels, which either executor draws in order. */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "picture/scene.h"

/* backend/vulkan/shaders/item.glsl repeats these values. */
typedef enum {
    ITEM_FILL,        /* the colour, all over the bounds */
    ITEM_BOX,         /* the colour, inside the box */
    ITEM_MASK,        /* multiplies what the bounds hold by the box's coverage */
    ITEM_BLIT,        /* the image, a texel to a pixel, all over the bounds */
    ITEM_NEAREST,     /* the image, inside the box */
    ITEM_LINEAR,      /* the image, inside the box */
    ITEM_GROUP_BEGIN, /* what follows goes to a transparent layer, inside the bounds */
    ITEM_GROUP_END,   /* draws that layer, times the colour; it has the same bounds */
} ItemKind;

/*
 * Everything about a pixel follows from its offset (dx, dy) in the bounds, never from the pixel before it, so it makes
 * no difference how an executor divides the work:
 *
 *     U = (u + dy * du_dy) + dx * du_dx, and V likewise, in single precision
 *     the box is u0 <= U <= u1 and v0 <= V <= v1; each edge fades over one pixel
 *     the image is sampled at (U, V) from the corner of `texels`, and clamped to that rectangle
 *     the result is sample * colour * coverage, rounded to 8 bits at each step and drawn source-over
 *
 * The Vulkan executor reads this layout as instance data.
 */
typedef struct {
    PixelRect bounds, texels;
    float u, v;
    Pixel color;
    uint32_t kind : 4, image : 28;
    float du_dx, dv_dx, du_dy, dv_dy;
    float u0, v0, u1, v1;
} Item;

_Static_assert(sizeof(Item) == 64, "an item is one cache line");

typedef struct {
    Content *content; /* borrowed from the bindings */
    int level;
    uint64_t key; /* see plan_image_key */
} PlanImage;

/* Zeroed, it is empty. It keeps its memory from one frame to the next. */
typedef struct {
    int32_t width, height;
    bool keeps_target; /* it draws over what is there, and has no background. Only the CPU executor takes this. */
    Pixel background;
    ARRAY(Item) items;
    ARRAY(PlanImage) images;
    Map image_indices;
    int group_depth; /* of the most deeply nested group */
} Plan;

/* What a scene is drawn on. */
typedef struct {
    int32_t width, height; /* in pixels */
    double scale;
    bool keeps_target;
} PlanFrame;

/* `textures` has an entry for each that the scene names. */
RelumeStatus plan_build(Plan *plan, const RelumeScene *scene, const BoundTexture *textures, PlanFrame frame,
                        RelumeError *error);

/* Shrinks the plan to the pixels that it changes, and returns where in the frame those were. They may be none. */
PixelRect plan_crop(Plan *plan);

void plan_finish(Plan *plan);

static inline bool item_has_image(const Item *item)
{
    return item->kind >= ITEM_BLIT && item->kind <= ITEM_LINEAR;
}

/* Names one level of one content, for caches. */
static inline uint64_t plan_image_key(uint64_t content_id, int level)
{
    return content_id * IMAGE_MAX_LEVELS + (uint64_t)level;
}
