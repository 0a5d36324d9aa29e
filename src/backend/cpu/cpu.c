/* The CPU executor's table: targets and frames. */
#include "backend/cpu/cpu.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Backend base;
    Bands bands;
    uint64_t layer_budget;
} CpuBackend;

typedef struct {
    Target base;
    Stash stash;
    Tiles shown;   /* of its last frame */
    Bitmap bitmap; /* only without an output; its rows start on cache lines in `memory` */
    char memory[];
} CpuTarget;

static void destroy(Backend *backend)
{
    bands_finish(&((CpuBackend *)backend)->bands);
    free(backend);
}

static void destroy_target(Backend *backend, Target *target)
{
    (void)backend;
    stash_clear(&((CpuTarget *)target)->stash);
    tiles_finish(&((CpuTarget *)target)->shown);
    free(target);
}

static DrawResult create_target(Backend *backend, const Target *wanted, Target **made, RelumeError *error)
{
    int32_t stride = bitmap_target_stride(wanted->width);
    size_t size = wanted->output ? 0 : (size_t)stride * (size_t)wanted->height * sizeof(Pixel) + CACHE_LINE;
    CpuTarget *target = malloc(sizeof *target + size);
    if (!target) {
        (void)FAIL_MEMORY(error);
        return DRAW_FAILED;
    }
    *target =
        (CpuTarget){.base = *wanted, .stash = {.ops = &cpu_sheets, .budget = ((CpuBackend *)backend)->layer_budget}};
    if (size)
        target->bitmap =
            (Bitmap){(Pixel *)ROUND_UP((uintptr_t)target->memory, CACHE_LINE), wanted->width, wanted->height, stride};
    *made = &target->base;
    return DRAW_DONE;
}

static DrawResult draw(Backend *backend, Target *target, Plan *plan, RelumeError *error)
{
    Output *output = target->output;
    CpuTarget *own = (CpuTarget *)target;
    Bands *bands = &((CpuBackend *)backend)->bands;
    Bitmap frame = own->bitmap;
    Tiles *held = &own->shown;
    if (output && output->ops->lock_pixels(output, target->width, target->height, &frame, &held, error))
        return DRAW_FAILED;
    if (!frame.pixels)
        return DRAW_BUSY;
    if (bands_draw(bands, plan, &frame, held, &own->stash, error))
        return DRAW_FAILED;
    target->effort = schedule_effort(&bands->schedule);
    if (output) {
        Damage damage = tiles_compare(&own->shown, &bands->schedule.tiles);
        tiles_copy(&own->shown, &bands->schedule.tiles);
        output->ops->show_pixels(output, &damage);
    }
    return DRAW_DONE;
}

static DrawResult read_target(Backend *backend, Target *target, const Bitmap *into, RelumeError *error)
{
    (void)backend, (void)error;
    bitmap_copy(into, 0, 0, &((CpuTarget *)target)->bitmap);
    return DRAW_DONE;
}

Backend *cpu_backend_create(Crew crew, uint64_t budget)
{
    static const BackendOps ops = {.destroy = destroy,
                                   .create_target = create_target,
                                   .destroy_target = destroy_target,
                                   .draw = draw,
                                   .read = read_target};
    CpuBackend *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return NULL;
    cpu->base = (Backend){.ops = &ops, .kind = RELUME_BACKEND_CPU};
    cpu->layer_budget = backend_layer_budget(budget ? budget : UINT64_MAX);
    cpu->bands.crew = crew;
    cpu->bands.set = processor_choose_set();
    snprintf(cpu->base.device, sizeof cpu->base.device, "CPU (%s, %d thread%s)", instruction_set_name(cpu->bands.set),
             crew.threads, crew.threads == 1 ? "" : "s");
    return &cpu->base;
}
