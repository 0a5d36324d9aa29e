/* What the C tests share. */
#pragma once

#include <relume/relume.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A host with one of each object, and a place for results. */
typedef struct {
    RelumeHost *host;
    RelumeDisplay *display;
    RelumeSurface *surface;
    RelumeBlender *blender;
    RelumeTextures *textures;
    RelumeBuilder *builder;
    RelumeResult result;
} Stage;

/* Makes a call, whose last argument it adds, and gives the status that it completes with. */
#define AWAIT(stage, function, ...)                                                                                    \
    (function(__VA_ARGS__, relume_into(&(stage)->result)), relume_await((stage)->host, &(stage)->result))

/* `name` is as for relume_host_connect. The surface asks to be 64x48. After a failure the stage still needs closing. */
RelumeStatus stage_open(Stage *stage, const char *name, RelumeBackend backend);
RelumeStatus stage_open_with(Stage *stage, const char *name, const RelumeConnectOptions *options);
void stage_close(Stage *stage);

/* Shows what the builder holds and reads it back into the result. */
RelumeStatus stage_draw(Stage *stage);

/* A cmocka test whose state is a headless stage on the CPU. */
#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, stage_set_up, stage_tear_down)
int stage_set_up(void **state);
int stage_tear_down(void **state);

RelumeColor color_at(const RelumePixels *pixels, int x, int y);

/* Seeded, so that every run is the same. */
uint32_t random_below(uint64_t *seed, uint32_t count);

/* Mostly up to `usual` either way, and now and then absurd. */
double random_number(uint64_t *seed, double usual);

/* Free its data. */
RelumePixels random_pixels(uint64_t *seed, int width, int height);
