/* What the walk over a scene (plan.c) shares with the making of items (box.c). */
#pragma once

#include "plan/plan.h"

typedef struct {
    Area area;
    PixelRect outer, inner; /* the pixels that the area touches, and those that it fills */
} Clip;

/* What a push changes and its pop restores. */
typedef struct {
    Matrix matrix;
    Clip clip;
    bool nearest;
} DrawState;

typedef struct {
    Plan *plan;
    DrawState state;
    PixelRect drawn; /* the bounds of what the open group holds */
    size_t draws;    /* how many things it holds; the items of one never overlap */
    bool out_of_memory;
} Planner;

Clip clip_intersect(const Clip *clip, Area area);

/* The device area around a rectangle, and whether the rectangle is all of it. */
bool box_area(const Matrix *matrix, const RelumeRect *rect, Area *area);

/* Sets the geometry of an item that has no image, for the given bounds. False if the box covers nothing. */
bool box_shape(const Matrix *matrix, const RelumeRect *rect, PixelRect bounds, Item *item);

/* These add items under the planner's state. */
void box_fill_clip(Planner *planner, Pixel color);
void box_fill(Planner *planner, const RelumeRect *rect, Pixel color);
void box_texture(Planner *planner, const BoundTexture *texture, const TextureOp *op);
void box_sprites(Planner *planner, const BoundTexture *texture, const RelumeSprites *sprites);

/* Appends an item as it is. */
static inline void planner_append(Planner *planner, const Item *item)
{
    Item *slot = ARRAY_PUSH(&planner->plan->items);
    if (slot)
        *slot = *item;
    else
        planner->out_of_memory = true;
}
