/* Drawing on the CPU into new bitmaps. */
#include "backend/cpu/offscreen.h"

#include "base/error.h"
#include "base/thread.h"
#include "picture/picture.h"

#include <math.h>

/* A side that passes a whole number by less than this owes it to the scale's own rounding. */
#define NOISE 1e-6

/* Chosen once: a worker that read the environment for each drawing would race with the application's setenv. */
static const Kernels *kernels;

static void choose_kernels(void)
{
    kernels = bands_choose_kernels();
}

static RelumeStatus execute(const Plan *plan, Crew crew, const Bitmap *frame, RelumeError *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_kernels);
    Bands bands = {.crew = crew, .kernels = kernels};
    RelumeStatus status = bands_draw(&bands, plan, frame, error);
    bands_finish(&bands);
    return status;
}

static int64_t scale_side(int32_t points, double scale)
{
    return (int64_t)CLAMP(ceil(points * scale - NOISE), 1, INT32_MAX);
}

RelumeStatus offscreen_draw_picture(const RelumePicture *picture, double scale, Crew crew, Bitmap *bitmap,
                                    RelumeError *error)
{
    RelumeStatus status =
        bitmap_init_target(bitmap, scale_side(picture->width, scale), scale_side(picture->height, scale), error);
    if (status)
        return status;
    Plan plan = {0};
    PlanFrame frame = {bitmap->width, bitmap->height, scale, false};
    status = plan_build(&plan, picture->scene, picture->textures, frame, error);
    if (!status)
        status = execute(&plan, crew, bitmap, error);
    plan_finish(&plan);
    if (status)
        bitmap_finish(bitmap);
    else
        bitmap_close_gaps(bitmap);
    return status;
}

RelumeStatus offscreen_draw_over(const RelumeScene *scene, const BoundTexture *textures, BoundTexture target, Crew crew,
                                 Bitmap *part, PixelRect *place, RelumeError *error)
{
    Plan plan = {0};
    PlanFrame frame = {target.content->width, target.content->height, target.scale, true};
    RelumeStatus status = plan_build(&plan, scene, textures, frame, error);
    if (!status && !pixel_rect_is_empty(*place = plan_crop(&plan))) {
        status = bitmap_init_target(part, plan.width, plan.height, error);
        if (!status && plan.keeps_target)
            status = content_read(target.content, place->x0, place->y0, part, error);
        if (!status)
            status = execute(&plan, crew, part, error);
    }
    plan_finish(&plan);
    return status;
}

RelumeStatus relume_picture_to_pixels(const RelumePicture *picture, double scale, RelumePixels *pixels,
                                      RelumeError *error)
{
    if (!picture || !pixels)
        return FAIL_ARGUMENT(error, "the picture, or the place for the pixels, is NULL");
    *pixels = (RelumePixels){0};
    if (!(scale > 0) || isinf(scale))
        return FAIL_ARGUMENT(error, "the scale must be a positive number, not %g", scale);
    int cores = thread_core_count();
    Crew crew = {pool_create("relume-painter", cores), cores};
    Bitmap bitmap;
    RelumeStatus status = crew.pool ? offscreen_draw_picture(picture, scale, crew, &bitmap, error) : FAIL_MEMORY(error);
    pool_destroy(crew.pool);
    if (!status)
        *pixels = bitmap_export(&bitmap);
    return status;
}
