/* What the C tests share. */
#include "support.h"

#include "base/macros.h"

#include <execinfo.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

RelumeStatus stage_open(Stage *stage, const char *name, RelumeBackend backend)
{
    return stage_open_with(stage, name, &(RelumeConnectOptions){.backend = backend});
}

RelumeStatus stage_open_with(Stage *stage, const char *name, const RelumeConnectOptions *options)
{
    *stage = (Stage){.builder = relume_builder_create()};
    stage->host = relume_host_create(NULL, &stage->result.error);
    if (!stage->host || AWAIT(stage, relume_host_connect, stage->host, name, options))
        return stage->result.error.code;
    stage->display = stage->result.value.display;
    if (AWAIT(stage, relume_display_create_surface, stage->display, &(RelumeSurfaceOptions){.width = 64, .height = 48}))
        return stage->result.error.code;
    stage->surface = stage->result.value.surface;
    if (AWAIT(stage, relume_surface_create_blender, stage->surface, NULL))
        return stage->result.error.code;
    stage->blender = stage->result.value.blender;
    stage->textures = relume_blender_textures(stage->blender);
    return RELUME_OK;
}

void stage_close(Stage *stage)
{
    relume_host_dispose(stage->host);
    relume_builder_destroy(stage->builder);
}

RelumeStatus stage_draw(Stage *stage)
{
    RelumeScene *scene = relume_builder_build(stage->builder, &stage->result.error);
    if (!scene)
        return stage->result.error.code;
    RelumeStatus status = AWAIT(stage, relume_blender_update, stage->blender, scene);
    relume_scene_release(scene);
    return status ? status : AWAIT(stage, relume_blender_read_pixels, stage->blender);
}

int stage_set_up(void **state)
{
    static Stage stage;
    *state = &stage;
    return (int)stage_open(&stage, "headless", RELUME_BACKEND_CPU);
}

int stage_tear_down(void **state)
{
    stage_close(*state);
    return 0;
}

RelumeColor color_at(const RelumePixels *pixels, int x, int y)
{
    const uint8_t *at = pixels->data + ((size_t)y * (size_t)pixels->width + (size_t)x) * 4;
    return (RelumeColor)at[0] << 24 | (RelumeColor)at[1] << 16 | (RelumeColor)at[2] << 8 | at[3];
}

uint32_t random_below(uint64_t *seed, uint32_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * count >> 32);
}

double random_number(uint64_t *seed, double usual)
{
    static const double odd[] = {0, 1e-320, 1e-30, 1e-4, 16384, 32768, 65536, 2147483648.0, 1e20, FLT_MAX, DBL_MAX};
    double sign = random_below(seed, 4) ? 1 : -1, value = usual * random_below(seed, 1000) / 1000;
    uint32_t kind = random_below(seed, 16);
    return sign * (kind == 0 ? odd[random_below(seed, COUNT_OF(odd))] : kind < 8 ? round(value) : value);
}

RelumePixels random_pixels(uint64_t *seed, int width, int height)
{
    size_t size = (size_t)width * (size_t)height * 4;
    RelumePixels pixels = {malloc(size), width, height};
    for (size_t i = 0; i < size; i++)
        pixels.data[i] = (uint8_t)random_below(seed, 256);
    return pixels;
}

/* When a thread other than the test's crashes, cmocka has it call exit(-1) and says nothing. */
static void tell_of_crash(int status, void *unused)
{
    (void)unused;
    void *frames[64];
    if (status == -1)
        backtrace_symbols_fd(frames, backtrace(frames, COUNT_OF(frames)), STDERR_FILENO);
}

__attribute__((constructor)) static void watch_for_crashes(void)
{
    on_exit(tell_of_crash, NULL);
}
