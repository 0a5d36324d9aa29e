/* Records a plan as render passes of instanced quads. */
#pragma once

#include "backend/vulkan/cache.h"

typedef struct {
    DeviceImage *image;
    PixelRect bounds; /* the part of the frame that the image holds, from its corner */
} Pass;

/* Zeroed and given a cache, it is ready. It keeps its memory from one frame to the next. */
typedef struct {
    Cache *cache;
    Buffer instances;
    DeviceImage blank;         /* bound while nothing is sampled */
    ARRAY(DeviceImage) layers; /* one for each depth of group */
    size_t layers_used;        /* since the last trim */
    int frames;                /* likewise */
    ARRAY(Pass) passes;        /* the target, then each open group */
    ARRAY(Resident *) residents;
    unsigned traits; /* of the pipelines that draw the plan's items over the target */
} Painter;

/* Makes and uploads all that the plan needs. It may submit, so it comes before a swapchain image is acquired. */
bool painter_prepare(Painter *painter, const Plan *plan);

/* Records the drawing of the plan that was just prepared. It cannot fail. */
void painter_record(Painter *painter, const Plan *plan, DeviceImage *target);

/* Frees the layers that no frame has used since the last trim. No recorded command may refer to them. */
void painter_trim(Painter *painter);

/* Likewise frees all that earlier frames have made it grow to. */
void painter_shed(Painter *painter);

void painter_finish(Painter *painter);
