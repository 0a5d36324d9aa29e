/* Sorts a plan's items into bands of rows, and has the workers draw the bands. */
#include "backend/cpu/bands.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

/* Waking a worker takes about as long as drawing this many pixels. */
#define PIXELS_PER_THREAD 100000

const Kernels *bands_choose_kernels(void)
{
#ifdef __x86_64__
    static const Kernels choices[] = {{"portable", draw_band_portable},
                                      {"sse4.1", draw_band_sse41},
                                      {"avx2", draw_band_avx2},
                                      {"avx512", draw_band_avx512}};
    const bool supported[] = {true, __builtin_cpu_supports("sse4.1"), __builtin_cpu_supports("avx2"),
                              __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")};
#else
    static const Kernels choices[] = {{"portable", draw_band_portable}};
    const bool supported[] = {true};
#endif
    const char *limit = getenv("RELUME_CPU");
    size_t at = 0;
    while (at + 1 < COUNT_OF(choices) && supported[at + 1] && !(limit && strcmp(limit, choices[at].name) == 0))
        at++;
    return &choices[at];
}

/* A counting sort, which keeps the items of each band in order. Gives the number of pixels that they cover. */
static bool sort_into_bands(Bands *bands, int band_count, uint64_t *area)
{
    const Item *items = bands->plan->items.items;
    size_t count = bands->plan->items.count, *starts = bands->starts;
    memset(starts, 0, ((size_t)band_count + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        PixelRect bounds = items[i].bounds;
        *area += (uint64_t)((bounds.x1 - bounds.x0 + BITMAP_SLACK) * (bounds.y1 - bounds.y0));
        for (int band = bounds.y0 / BAND_ROWS; band * BAND_ROWS < bounds.y1; band++)
            starts[band + 2]++;
    }
    for (int band = 0; band < band_count; band++)
        starts[band + 2] += starts[band + 1];
    if (!ARRAY_RESERVE(&bands->indices, starts[band_count + 1] + 1))
        return false;
    for (size_t i = 0; i < count; i++)
        for (int band = items[i].bounds.y0 / BAND_ROWS; band * BAND_ROWS < items[i].bounds.y1; band++)
            bands->indices.items[starts[band + 1]++] = (uint32_t)i;
    return true;
}

/* The contents that it has opened are those of the images that it has counted, also after a failure. */
static RelumeStatus open_images(Bands *bands, RelumeError *error)
{
    const Plan *plan = bands->plan;
    bands->images.count = 0;
    if (!ARRAY_RESERVE(&bands->images, plan->images.count))
        return FAIL_MEMORY(error);
    for (const PlanImage *image = plan->images.items; bands->images.count < plan->images.count; image++) {
        RelumeStatus status = content_open(image->content, error);
        if (status)
            return status;
        content_touch(image->content);
        if (!(bands->images.items[bands->images.count++] = content_level(image->content, image->level)))
            return FAIL_MEMORY(error);
    }
    return RELUME_OK;
}

static void draw_one_band(void *context, int index, int seat)
{
    const Bands *bands = context;
    const Bitmap *frame = &bands->frame;
    int top = index * BAND_ROWS;
    Band band = {bitmap_at(frame, 0, top), frame->stride, frame->width, top, MIN(top + BAND_ROWS, frame->height),
                 bands->interrupted};
    bands->kernels->draw_band(&band, bands->plan, bands->indices.items + bands->starts[index],
                              bands->starts[index + 1] - bands->starts[index], bands->images.items,
                              bands->layers_per_seat ? bands->layers.items + (size_t)seat * bands->layers_per_seat
                                                     : NULL);
}

RelumeStatus bands_draw(Bands *bands, const Plan *plan, const Bitmap *frame, RelumeError *error)
{
    bands->plan = plan;
    bands->frame = *frame;
    bands->interrupted = thread_interruption();
    int count = (frame->height + BAND_ROWS - 1) / BAND_ROWS;
    uint64_t area = bitmap_area(frame) / 4; /* clearing is the cheap part */
    if (!sort_into_bands(bands, count, &area))
        return FAIL_MEMORY(error);
    int threads = (int)MIN(area / PIXELS_PER_THREAD + 1, (uint64_t)MIN(bands->crew.threads, count));
    bands->layers_per_seat = (size_t)plan->group_depth * BAND_ROWS * (size_t)frame->stride;
    if (!ARRAY_RESERVE(&bands->layers, bands->layers_per_seat * (size_t)threads))
        return FAIL_MEMORY(error);
    RelumeStatus status = open_images(bands, error);
    if (!status)
        pool_for(bands->crew.pool, count, threads, draw_one_band, bands);
    for (size_t i = 0; i < bands->images.count; i++)
        content_close(plan->images.items[i].content);
    return !status && *bands->interrupted ? FAIL_INTERRUPTED(error) : status;
}

void bands_finish(Bands *bands)
{
    free(bands->indices.items);
    free(bands->images.items);
    free(bands->layers.items);
}
