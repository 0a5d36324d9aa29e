/* Draws a schedule as render passes of instanced quads. painter.c prepares that, and recording.c records it. */
#pragma once

#include "backend/vulkan/cache.h"
#include "backend/vulkan/coverage.h"

typedef struct {
    Sheet base;
    DeviceImage image;
} DeviceSheet;

/* An image that is being drawn into. */
typedef struct {
    DeviceImage *image;
    PixelRect area;   /* the part of the frame that the image holds, from its corner */
    PixelRect window; /* the part of that which is drawn */
    bool is_layer;
} Easel;

/* Zeroed and given a cache and a crew, it is ready. It keeps its memory from one frame to the next. */
typedef struct {
    Cache *cache;
    Crew crew;
    Schedule schedule;
    Coverage coverage;
    Buffer frame;              /* items, alphas and spans */
    size_t item_count;         /* that the schedule's windows show */
    DeviceImage blank;         /* bound while nothing is sampled */
    ARRAY(DeviceImage) layers; /* one for each depth of group */
    size_t layers_used;        /* since the last trim */
    int frames;                /* likewise */
    ARRAY(Easel) easels;       /* of a pass, and then of each open group */
    ARRAY(Resident *) residents;
    unsigned box_traits;
} Painter;

/* Makes and uploads all that its schedule needs. It may submit. */
bool painter_prepare(Painter *painter);

/* Records the drawing of what was just prepared. It cannot fail. */
void painter_record(Painter *painter, DeviceImage *target);

/* Frees the layers that no frame has used since the last trim. No recorded command may refer to them. */
void painter_trim(Painter *painter);

/* Likewise frees all that earlier frames have made it grow to. */
void painter_shed(Painter *painter);

void painter_finish(Painter *painter);

/* A schedule is drawn in windows: each of its layers whole, and then each rectangle of the damage. */
static inline size_t count_windows(const Schedule *schedule)
{
    return schedule->passes.count + (size_t)schedule->damage.count;
}

static inline const Pass *window_at(const Schedule *schedule, size_t index, PixelRect *window)
{
    size_t layers = schedule->passes.count;
    *window = index < layers ? schedule->passes.items[index].area : schedule->damage.rects[index - layers];
    return index < layers ? &schedule->passes.items[index] : &schedule->frame;
}

/* The end of a clip that goes back as a copy clears its shape with this, and then adds its layer. */
#define SHAPE_ERASER variant_of(SHADER_SHAPES, 0, RELUME_DESTINATION_OUT)

static inline bool needs_eraser(const Item *item)
{
    return item->is_shaped && item->blend == RELUME_COPY;
}

/* Whether the shader blends it, with a copy of its target in the next layer. */
static inline bool needs_target(const Item *item)
{
    return item->blend >= RELUME_MULTIPLY;
}

/*
 * How many items from this one on differ only in their numbers, and are each one instance within the window. It counts
 * this one whatever it is.
 */
static inline size_t count_alike(const Item *item, const Item *end, PixelRect window)
{
    const Item *next = item + 1;
    if (item->kind <= ITEM_LINEAR && !item->is_shaped)
        while (next < end && item_mode(next) == item_mode(item) && pixel_rect_overlaps(next->bounds, window))
            next++;
    return (size_t)(next - item);
}

/* The pipeline for anything but the beginning of a group. */
Variant painter_variant(const Painter *painter, const Item *item);
