/* Sorts a plan's items into bands of rows, and has the workers draw the bands. */
#include "backend/cpu/cpu.h"

#include "backend/cpu/kernels.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A band of a 4K frame still fits a core's second-level cache. */
#define BAND_ROWS 32
#define MAX_BANDS (RELUME_MAX_SIDE / BAND_ROWS)

#define CACHE_LINE 64

/* Waking a worker takes about as long as drawing this many pixels. */
#define PIXELS_PER_THREAD 100000

typedef struct {
    Backend base;
    Pool *pool;
    int threads;
    DrawBand *draw_band;

    /* The frame being drawn. Band b has the items whose indices run from starts[b] to starts[b + 1]. */
    const Plan *plan;
    Bitmap frame;
    size_t starts[MAX_BANDS + 2];
    ARRAY(uint32_t) indices;
    ARRAY(const Bitmap *) images;
    ARRAY(Pixel) layers;
    size_t layers_per_seat;
} CpuBackend;

typedef struct {
    Target base;
    Bitmap bitmap; /* only without an output; its rows start on cache lines in `memory` */
    char memory[];
} CpuTarget;

static void destroy(Backend *backend)
{
    CpuBackend *cpu = (CpuBackend *)backend;
    free(cpu->indices.items);
    free(cpu->images.items);
    free(cpu->layers.items);
    free(cpu);
}

static void destroy_target(Backend *backend, Target *target)
{
    (void)backend;
    free(target);
}

static DrawResult fail_memory(RelumeError *error)
{
    (void)FAIL_MEMORY(error);
    return DRAW_FAILED;
}

static DrawResult create_target(Backend *backend, const Target *wanted, Target **made, RelumeError *error)
{
    (void)backend;
    int32_t stride = bitmap_target_stride(wanted->width);
    size_t size = wanted->output ? 0 : (size_t)stride * (size_t)wanted->height * sizeof(Pixel) + CACHE_LINE;
    CpuTarget *target = malloc(sizeof *target + size);
    if (!target)
        return fail_memory(error);
    *target = (CpuTarget){.base = *wanted};
    if (size)
        target->bitmap =
            (Bitmap){(Pixel *)ROUND_UP((uintptr_t)target->memory, CACHE_LINE), wanted->width, wanted->height, stride};
    *made = &target->base;
    return DRAW_DONE;
}

/* A counting sort, which keeps the items of each band in order. Gives the number of pixels that they cover. */
static bool sort_into_bands(CpuBackend *cpu, int bands, uint64_t *area)
{
    const Item *items = cpu->plan->items.items;
    size_t count = cpu->plan->items.count, *starts = cpu->starts;
    memset(starts, 0, ((size_t)bands + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        PixelRect bounds = items[i].bounds;
        *area += (uint64_t)((bounds.x1 - bounds.x0 + BITMAP_SLACK) * (bounds.y1 - bounds.y0));
        for (int band = bounds.y0 / BAND_ROWS; band * BAND_ROWS < bounds.y1; band++)
            starts[band + 2]++;
    }
    for (int band = 0; band < bands; band++)
        starts[band + 2] += starts[band + 1];
    if (!ARRAY_RESERVE(&cpu->indices, starts[bands + 1] + 1))
        return false;
    for (size_t i = 0; i < count; i++)
        for (int band = items[i].bounds.y0 / BAND_ROWS; band * BAND_ROWS < items[i].bounds.y1; band++)
            cpu->indices.items[starts[band + 1]++] = (uint32_t)i;
    return true;
}

static bool find_images(CpuBackend *cpu)
{
    const Plan *plan = cpu->plan;
    if (!ARRAY_RESERVE(&cpu->images, plan->images.count))
        return false;
    for (size_t i = 0; i < plan->images.count; i++) {
        const PlanImage *image = &plan->images.items[i];
        if (image_expand(&image->content->image, image->level, NULL))
            return false;
        cpu->images.items[i] = &image->content->image.levels[image->level].bitmap;
    }
    return true;
}

static void draw_one_band(void *context, int index, int seat)
{
    const CpuBackend *cpu = context;
    const Bitmap *frame = &cpu->frame;
    int top = index * BAND_ROWS;
    Band band = {bitmap_at(frame, 0, top), frame->stride, frame->width, top, MIN(top + BAND_ROWS, frame->height)};
    cpu->draw_band(&band, cpu->plan, cpu->indices.items + cpu->starts[index],
                   cpu->starts[index + 1] - cpu->starts[index], cpu->images.items,
                   cpu->layers_per_seat ? cpu->layers.items + (size_t)seat * cpu->layers_per_seat : NULL);
}

static DrawResult draw(Backend *backend, Target *target, const Plan *plan, RelumeError *error)
{
    CpuBackend *cpu = (CpuBackend *)backend;
    Output *output = target->output;
    cpu->plan = plan;
    cpu->frame = ((CpuTarget *)target)->bitmap;
    if (output && output->ops->lock_pixels(output, target->width, target->height, &cpu->frame, error))
        return DRAW_FAILED;
    if (!cpu->frame.pixels)
        return DRAW_BUSY;

    int bands = (target->height + BAND_ROWS - 1) / BAND_ROWS;
    uint64_t area = bitmap_area(&cpu->frame) / 4; /* clearing is the cheap part */
    if (!sort_into_bands(cpu, bands, &area) || !find_images(cpu))
        return fail_memory(error);
    int threads = (int)MIN(area / PIXELS_PER_THREAD + 1, (uint64_t)MIN(cpu->threads, bands));
    cpu->layers_per_seat = (size_t)plan->group_depth * BAND_ROWS * (size_t)cpu->frame.stride;
    if (!ARRAY_RESERVE(&cpu->layers, cpu->layers_per_seat * (size_t)threads))
        return fail_memory(error);

    pool_for(cpu->pool, bands, threads, draw_one_band, cpu);
    if (output)
        output->ops->show_pixels(output);
    return DRAW_DONE;
}

static DrawResult read_target(Backend *backend, Target *target, const Bitmap *into, RelumeError *error)
{
    (void)backend, (void)error;
    bitmap_copy(into, 0, 0, &((CpuTarget *)target)->bitmap);
    return DRAW_DONE;
}

/* The widest kernels that the processor runs, and no wider than those that RELUME_CPU names. */
static void choose_kernels(CpuBackend *cpu)
{
    const struct {
        const char *name;
        DrawBand *draw_band;
        bool supported;
    } choices[] = {
        {"portable", draw_band_portable, true},
#ifdef __x86_64__
        {"sse4.1", draw_band_sse41, __builtin_cpu_supports("sse4.1")},
        {"avx2", draw_band_avx2, __builtin_cpu_supports("avx2")},
        {"avx512", draw_band_avx512, __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")},
#endif
    };
    const char *limit = getenv("RELUME_CPU");
    size_t at = 0;
    while (at + 1 < COUNT_OF(choices) && choices[at + 1].supported && !(limit && strcmp(limit, choices[at].name) == 0))
        at++;
    cpu->draw_band = choices[at].draw_band;
    snprintf(cpu->base.device, sizeof cpu->base.device, "CPU (%s, %d thread%s)", choices[at].name, cpu->threads,
             cpu->threads == 1 ? "" : "s");
}

Backend *cpu_backend_create(Pool *pool, int threads)
{
    static const BackendOps ops = {destroy, create_target, destroy_target, draw, read_target, NULL, NULL};
    CpuBackend *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return NULL;
    cpu->base = (Backend){.ops = &ops, .kind = RELUME_BACKEND_CPU};
    cpu->pool = pool;
    cpu->threads = threads;
    choose_kernels(cpu);
    return &cpu->base;
}
