/* Sorts a plan's items into bands of rows, and has the workers draw the bands. */
#include "backend/cpu/bands.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

/* Waking a worker takes about as long as drawing this many pixels. */
#define PIXELS_PER_THREAD 100000

/* What a pixel that is sampled, blurred or rasterised counts for. */
#define SAMPLING_COST 3

#define MANY_IMAGES 800

static Sheet *create_sheet(Stash *stash, int32_t width, int32_t height)
{
    (void)stash;
    int32_t stride = bitmap_target_stride(width);
    CpuSheet *sheet = malloc(sizeof *sheet + (size_t)stride * (size_t)height * sizeof(Pixel));
    if (!sheet)
        return NULL;
    sheet->bitmap = (Bitmap){(Pixel *)(sheet + 1), width, height, stride};
    return &sheet->base;
}

static void destroy_sheet(Stash *stash, Sheet *sheet)
{
    (void)stash;
    free(sheet);
}

const SheetOps cpu_sheets = {create_sheet, destroy_sheet};

static int count_bands(const Pass *pass)
{
    return (pixel_rect_height(pass->area) + BAND_ROWS - 1) / BAND_ROWS;
}

/* Most items reach into one band or two, and which of those it is would be mispredicted. */
ALWAYS_INLINE bool list_item(BandItems *first, BandItems *last, uint32_t index)
{
    if (!ARRAY_RESERVE(first, first->count + 2) || !ARRAY_RESERVE(last, last->count + 2))
        return false;
    size_t first_count = first->count, last_count = last->count;
    first->items[first_count] = last->items[last_count] = index;
    first->count = first_count + 1;
    last->count = last_count + 1;
    for (first++; first < last; first++) {
        if (!ARRAY_RESERVE(first, first->count + 1))
            return false;
        first->items[first->count++] = index;
    }
    return true;
}

static bool sort_into_bands(Sorting *sorting, const Pass *pass)
{
    const Pass at = *pass;
    size_t band_count = (size_t)count_bands(pass);
    if (!ARRAY_RESERVE(sorting, band_count))
        return false;
    while (sorting->count < band_count)
        sorting->items[sorting->count++] = (BandItems){0};
    BandItems *lists = sorting->items;
    for (size_t band = 0; band < band_count; band++)
        lists[band].count = 0;
    for (size_t i = 0; i < at.count; i++) {
        int top = MAX(at.items[i].bounds.y0, at.area.y0) - at.area.y0,
            bottom = MIN(at.items[i].bounds.y1, at.area.y1) - at.area.y0;
        if (top < bottom && !list_item(lists + top / BAND_ROWS, lists + (bottom - 1) / BAND_ROWS, (uint32_t)i))
            return false;
    }
    return true;
}

/* About how many pixels' work it is. It stops counting once that is enough for all the threads. */
static uint64_t weigh(const Bands *bands, const Pass *pass, const Damage *damage)
{
    uint64_t work = 0, enough = (uint64_t)bands->crew.threads * PIXELS_PER_THREAD;
    for (const PixelRect *rect = damage->rects; rect < damage->rects + damage->count; rect++) {
        work += (uint64_t)pixel_rect_area(*rect) / 4; /* clearing is the cheap part */
        for (size_t i = 0; i < pass->count && work < enough; i++) {
            PixelRect part = pixel_rect_intersection(pass->items[i].bounds, *rect);
            uint64_t cost = pass->items[i].kind > ITEM_BLIT || pass->items[i].is_shaped ? SAMPLING_COST : 1;
            if (!pixel_rect_is_empty(part))
                work += (uint64_t)((pixel_rect_width(part) + BITMAP_SLACK) * pixel_rect_height(part)) * cost;
        }
    }
    return work;
}

static int count_threads(const Bands *bands, uint64_t work)
{
    return (int)MIN(work / PIXELS_PER_THREAD + 1, (uint64_t)bands->crew.threads);
}

/* The contents that it has opened are those of the images that it has counted, also after a failure. */
static RelumeStatus open_images(Bands *bands, const Plan *plan, RelumeError *error)
{
    if (!ARRAY_RESERVE(&bands->images, plan->images.count))
        return FAIL_MEMORY(error);
    const int64_t now = clock_now();
    for (const PlanImage *image = plan->images.items; bands->images.count < plan->images.count; image++) {
        RelumeStatus status = content_open(image->content, error);
        if (status)
            return status;
        content_touch_at(image->content, now);
        const Bitmap *level = content_level(image->content, image->level);
        bands->images.items[bands->images.count++] = level ? *level : (Bitmap){0};
        if (!level)
            return FAIL_MEMORY(error);
    }
    return RELUME_OK;
}

/* One pass, on its way into its bitmap. */
typedef struct {
    Bands *bands;
    const Pass *pass;
    const Bitmap *bitmap;
    const Damage *damage;
    const Sorting *sorting;
} Drawing;

/* One thread takes all the damage in a band, since a loop rewrites some pixels past the end of its own part. */
static void draw_band(void *context, int index, int seat_index)
{
    static DrawBand *const kernels[] = {IN_EACH_SET(draw_band)};
    const Drawing *drawing = context;
    Bands *bands = drawing->bands;
    const Pass *pass = drawing->pass;
    const Plan *plan = bands->schedule.plan;
    Seat *seat = &bands->seats.items[seat_index];
    PixelRect area = pass->area;
    int top = area.y0 + index * BAND_ROWS;
    const BandItems *listed = &drawing->sorting->items[index];
    bool is_drawn =
        ARRAY_RESERVE(&seat->layers, (size_t)(pass->group_depth + 1) * BAND_ROWS * (size_t)drawing->bitmap->stride);
    for (int i = 0; i < drawing->damage->count && is_drawn; i++) {
        PixelRect window =
            pixel_rect_intersection(drawing->damage->rects[i], pixel_rect(area.x0, top, area.x1, top + BAND_ROWS));
        if (pixel_rect_is_empty(window))
            continue;
        Band band = {.window = window,
                     .pixels = bitmap_at(drawing->bitmap, window.x0 - area.x0, window.y0 - area.y0),
                     .stride = drawing->bitmap->stride,
                     .clears = pass->sheet || !plan->keeps_target,
                     .background = pass->sheet ? 0 : plan->background,
                     .schedule = &bands->schedule,
                     .has_many_images = bands->images.count > MANY_IMAGES,
                     .images = bands->images.items,
                     .layers = seat->layers.items,
                     .raster = &seat->raster,
                     .interrupted = bands->interrupted};
        is_drawn = kernels[bands->set](&band, pass->items, listed->items, listed->count);
    }
    if (!is_drawn)
        bands->out_of_memory = true;
}

/* With more threads than one, the caller has the first seat. */
static void draw_pass(Bands *bands, const Pass *pass, const Bitmap *bitmap, const Damage *damage, int seat, int threads)
{
    Drawing drawing = {bands, pass, bitmap, damage, &bands->seats.items[seat].sorting};
    if (*bands->interrupted || bands->out_of_memory)
        return;
    if (!sort_into_bands(&bands->seats.items[seat].sorting, pass))
        bands->out_of_memory = true;
    else if (threads > 1)
        pool_for(bands->crew.pool, count_bands(pass), threads, draw_band, &drawing);
    else
        for (int band = 0; band < count_bands(pass); band++)
            draw_band(&drawing, band, seat);
}

static uint64_t weigh_layer(const Bands *bands, const Pass *pass)
{
    return weigh(bands, pass, &(Damage){1, {pass->area}});
}

static void draw_layer(Bands *bands, const Pass *pass, int seat, int threads)
{
    draw_pass(bands, pass, &((const CpuSheet *)pass->sheet)->bitmap, &(Damage){1, {pass->area}}, seat, threads);
}

typedef struct {
    Bands *bands;
    const Pass *passes;
} Wave;

static void draw_if_small(void *context, int index, int seat)
{
    const Wave *wave = context;
    if (count_threads(wave->bands, weigh_layer(wave->bands, &wave->passes[index])) == 1)
        draw_layer(wave->bands, &wave->passes[index], seat, 1);
}

/* Threads share the bands of a large layer, and take small ones whole. */
static void draw_layers(Bands *bands)
{
    const Pass *passes = bands->schedule.passes.items;
    for (size_t first = 0, end = 0; first < bands->schedule.passes.count; first = end) {
        uint64_t small_work = 0;
        for (; end < bands->schedule.passes.count && passes[end].wave == passes[first].wave; end++) {
            uint64_t work = weigh_layer(bands, &passes[end]);
            if (count_threads(bands, work) > 1)
                draw_layer(bands, &passes[end], 0, count_threads(bands, work));
            else
                small_work += work;
        }
        pool_for(bands->crew.pool, (int)(end - first), count_threads(bands, small_work), draw_if_small,
                 &(Wave){bands, passes + first});
    }
}

static RelumeStatus draw_scheduled(Bands *bands, const Bitmap *frame, RelumeError *error)
{
    const Schedule *schedule = &bands->schedule;
    if (!ARRAY_RESERVE(&bands->seats, (size_t)bands->crew.threads))
        return FAIL_MEMORY(error);
    while (bands->seats.count < (size_t)bands->crew.threads)
        bands->seats.items[bands->seats.count++] = (Seat){0};
    bands->interrupted = thread_interruption();
    bands->out_of_memory = false;
    draw_layers(bands);
    draw_pass(bands, &schedule->frame, frame, &schedule->damage, 0,
              count_threads(bands, weigh(bands, &schedule->frame, &schedule->damage)));
    return bands->out_of_memory ? FAIL_MEMORY(error) : *bands->interrupted ? FAIL_INTERRUPTED(error) : RELUME_OK;
}

RelumeStatus bands_draw(Bands *bands, Plan *plan, const Bitmap *frame, Tiles *held, Stash *stash, RelumeError *error)
{
    RelumeStatus status = schedule_build(&bands->schedule, plan, held, stash, bands->crew, error);
    if (!status)
        status = open_images(bands, plan, error);
    if (!status)
        status = draw_scheduled(bands, frame, error);
    for (; bands->images.count; bands->images.count--)
        content_close(plan->images.items[bands->images.count - 1].content);
    stash_end_frame(stash, !status);
    if (held)
        tiles_copy(held, status ? &(Tiles){0} : &bands->schedule.tiles);
    return status;
}

void bands_finish(Bands *bands)
{
    for (size_t i = 0; i < bands->seats.count; i++) {
        Seat *seat = &bands->seats.items[i];
        for (size_t band = 0; band < seat->sorting.count; band++)
            free(seat->sorting.items[band].items);
        free(seat->sorting.items);
        free(seat->layers.items);
        raster_finish(&seat->raster);
    }
    free(bands->seats.items);
    free(bands->images.items);
    schedule_finish(&bands->schedule);
}
