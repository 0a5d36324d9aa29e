/* Drawing on the CPU into new bitmaps. */
#include "backend/cpu/offscreen.h"

#include "base/error.h"
#include "base/thread.h"
#include "picture/picture.h"

#include <math.h>
#include <stdlib.h>

/* A side that passes a whole number by less than this owes it to the scale's own rounding. */
#define NOISE 1e-6

#define SMALL_AREA 50000

/* In one step. That is a huge page, for which threads would otherwise wait on one another. */
#define EXPORTED_PIXELS (512 << 10)

struct Offscreen {
    Plan plan;
    Bands bands;
};

static Bands bands_for(Crew crew)
{
    return (Bands){.crew = crew, .set = processor_set()};
}

static RelumeStatus execute_with(Bands *bands, Plan *plan, const Bitmap *frame, RelumeError *error)
{
    Stash stash = {.ops = &cpu_sheets};
    RelumeStatus status = bands_draw(bands, plan, frame, NULL, &stash, error);
    stash_clear(&stash);
    return status;
}

static RelumeStatus execute(Plan *plan, Crew crew, const Bitmap *frame, RelumeError *error)
{
    Bands bands = bands_for(crew);
    RelumeStatus status = execute_with(&bands, plan, frame, error);
    bands_finish(&bands);
    return status;
}

/* For those who have no host. Its threads start when they are needed, and end with its last user. */
static struct {
    pthread_mutex_t lock;
    Crew crew;
    int users;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* It has no pool if memory has run out, but must be left all the same. */
static Crew join_crew(void)
{
    pthread_mutex_lock(&shared.lock);
    if (!shared.crew.pool) {
        int cores = thread_core_count();
        shared.crew = (Crew){pool_create("relume-painter", cores), cores};
    }
    shared.users++;
    Crew crew = shared.crew;
    pthread_mutex_unlock(&shared.lock);
    return crew;
}

static void leave_crew(void)
{
    pthread_mutex_lock(&shared.lock);
    if (--shared.users == 0) {
        pool_destroy(shared.crew.pool);
        shared.crew.pool = NULL;
    }
    pthread_mutex_unlock(&shared.lock);
}

Offscreen *offscreen_create(void)
{
    Offscreen *offscreen = malloc(sizeof *offscreen);
    if (offscreen)
        *offscreen = (Offscreen){.bands = bands_for(join_crew())};
    if (!offscreen || offscreen->bands.crew.pool)
        return offscreen;
    offscreen_destroy(offscreen);
    return NULL;
}

void offscreen_destroy(Offscreen *offscreen)
{
    if (!offscreen)
        return;
    plan_finish(&offscreen->plan);
    bands_finish(&offscreen->bands);
    free(offscreen);
    leave_crew();
}

RelumeStatus offscreen_draw_over(Offscreen *offscreen, const RelumePicture *picture, const Bitmap *target, bool is_new,
                                 RelumeError *error)
{
    PlanFrame frame = {target->width, target->height, 1, !is_new, NULL, false};
    RelumeStatus status = plan_build(&offscreen->plan, picture->scene, picture->textures, frame, error);
    return status ? status : execute_with(&offscreen->bands, &offscreen->plan, target, error);
}

typedef struct {
    const Bitmap *from;
    uint8_t *into;
    size_t stride;
    int rows; /* of one step */
} Export;

static void export_rows(void *context, int index, int seat)
{
    (void)seat;
    const Export *export = context;
    for (int y = index * export->rows; y < MIN((index + 1) * export->rows, export->from->height); y++)
        pixels_export(export->into + (size_t)y * export->stride, bitmap_at(export->from, 0, y),
                      (size_t) export->from->width);
}

void offscreen_export(Offscreen *offscreen, const Bitmap *from, uint8_t *into, size_t stride)
{
    Export export = {from, into, stride, EXPORTED_PIXELS / from->width};
    Crew crew = offscreen ? offscreen->bands.crew : (Crew){NULL, 1};
    pool_for(crew.pool, (from->height + export.rows - 1) / export.rows, crew.threads, export_rows, &export);
}

/* No upkeep hears of what a picture loads, so it is unloaded again here. */
static RelumeStatus execute_and_unload(Plan *plan, Crew crew, const Bitmap *frame, RelumeError *error)
{
    bool *was_unloaded = calloc(plan->images.count + 1, sizeof *was_unloaded);
    if (!was_unloaded)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < plan->images.count; i++)
        was_unloaded[i] = content_is_unloaded(plan->images.items[i].content);
    RelumeStatus status = execute(plan, crew, frame, error);
    for (size_t i = 0; i < plan->images.count; i++)
        if (was_unloaded[i])
            content_unload(plan->images.items[i].content);
    free(was_unloaded);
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
    PlanFrame frame = {bitmap->width, bitmap->height, scale, false, NULL, false};
    status = plan_build(&plan, picture->scene, picture->textures, frame, error);
    if (!status)
        status = execute_and_unload(&plan, crew, bitmap, error);
    plan_finish(&plan);
    if (status)
        bitmap_finish(bitmap);
    else
        bitmap_close_gaps(bitmap);
    return status;
}

RelumeStatus overdraw_plan(Overdraw *overdraw, const RelumeScene *scene, const BoundTexture *textures,
                           BoundTexture target, RelumeError *error)
{
    PlanFrame frame = {target.content->width, target.content->height, target.scale, true, target.content, false};
    RelumeStatus status = plan_build(&overdraw->plan, scene, textures, frame, error);
    overdraw->target = target.content;
    if (!status) {
        plan_crop(&overdraw->plan);
        overdraw->place = overdraw->plan.area;
    }
    return status;
}

/* Otherwise all of it may have to be decoded, however little is drawn. */
static bool has_pixels_ready(const Content *content)
{
    return content->image.format == IMAGE_PIXELS && !content_is_unloaded(content);
}

bool overdraw_is_small(const Overdraw *overdraw)
{
    const Plan *plan = &overdraw->plan;
    bool is_ready = has_pixels_ready(overdraw->target);
    for (size_t i = 0; i < plan->images.count; i++)
        is_ready &= has_pixels_ready(plan->images.items[i].content);
    int64_t area = pixel_rect_area(overdraw->place);
    for (size_t i = 0; i < plan->items.count; i++)
        area += pixel_rect_area(plan->items.items[i].bounds);
    return is_ready && !plan->layers.count && area <= SMALL_AREA;
}

RelumeStatus overdraw_paint(Overdraw *overdraw, Crew crew, RelumeError *error)
{
    Plan *plan = &overdraw->plan;
    if (pixel_rect_is_empty(overdraw->place))
        return RELUME_OK;
    RelumeStatus status =
        bitmap_init_target(&overdraw->part, pixel_rect_width(plan->area), pixel_rect_height(plan->area), error);
    if (!status && plan->keeps_target)
        status = content_read(overdraw->target, overdraw->place.x0, overdraw->place.y0, &overdraw->part, error);
    return status ? status : execute(plan, crew, &overdraw->part, error);
}

void overdraw_finish(Overdraw *overdraw)
{
    plan_finish(&overdraw->plan);
    bitmap_finish(&overdraw->part);
}

struct RelumeStop {
    atomic_bool requested;
};

RelumeStop *relume_stop_create(void)
{
    return calloc(1, sizeof(RelumeStop));
}

void relume_stop_request(RelumeStop *stop)
{
    if (stop)
        stop->requested = true;
}

void relume_stop_destroy(RelumeStop *stop)
{
    free(stop);
}

RelumeStatus relume_picture_to_pixels(const RelumePicture *picture, double scale, const RelumeStop *stop,
                                      RelumePixels *pixels, RelumeError *error)
{
    if (!picture || !pixels)
        return FAIL_ARGUMENT(error, "the picture, or the place for the pixels, is NULL");
    *pixels = (RelumePixels){0};
    if (!(scale > 0) || isinf(scale))
        return FAIL_ARGUMENT(error, "the scale must be a positive number, not %g", scale);
    Crew crew = join_crew();
    Bitmap bitmap;
    const atomic_bool *before = thread_watch(stop ? &stop->requested : NULL);
    RelumeStatus status = crew.pool ? offscreen_draw_picture(picture, scale, crew, &bitmap, error) : FAIL_MEMORY(error);
    thread_watch(before);
    leave_crew();
    if (!status)
        *pixels = bitmap_export(&bitmap);
    return status;
}
