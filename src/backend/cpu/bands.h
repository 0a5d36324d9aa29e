/* Draws a plan into a bitmap, in bands of rows that threads share out. */
#pragma once

#include "backend/cpu/kernels.h"
#include "base/pool.h"

/* A band of a 4K frame still fits a core's second-level cache. */
#define BAND_ROWS 32
#define MAX_BANDS (RELUME_MAX_SIDE / BAND_ROWS)

typedef struct {
    const char *name;
    DrawBand *draw_band;
} Kernels;

/* Up to `threads` threads: the caller's and the pool's. */
typedef struct {
    Pool *pool;
    int threads;
} Crew;

/* Zeroed and given a crew and kernels, it is ready. It keeps its memory from one frame to the next. */
typedef struct {
    Crew crew;
    const Kernels *kernels;

    /* The frame being drawn. Band b has the items whose indices run from starts[b] to starts[b + 1]. */
    const Plan *plan;
    Bitmap frame;
    const atomic_bool *interrupted;
    size_t starts[MAX_BANDS + 2];
    ARRAY(uint32_t) indices;
    ARRAY(const Bitmap *) images;
    ARRAY(Pixel) layers;
    size_t layers_per_seat;
} Bands;

/* The widest that the processor runs, and no wider than those that RELUME_CPU names. */
const Kernels *bands_choose_kernels(void);

/* `frame` has the plan's size, and the stride of bitmap_target_stride. */
RelumeStatus bands_draw(Bands *bands, const Plan *plan, const Bitmap *frame, RelumeError *error);
void bands_finish(Bands *bands);
