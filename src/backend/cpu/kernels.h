/* The inner loops of the CPU executor. kernels.c is compiled once for each instruction set. */
#pragma once

#include "plan/plan.h"

/* Some rows of a target or of a layer, with slack after each. */
typedef struct {
    Pixel *pixels; /* of row `top` */
    ptrdiff_t stride;
    int width, top, bottom;
    const atomic_bool *interrupted; /* once it is set, the rest may be left undrawn */
} Band;

/*
 * Clears the band to the plan's background, if it has one, and draws those of its items that `indices` lists. `images`
 * has the pixels of the plan's images, and `layers` room for as many bands as the plan's groups are deep.
 */
typedef void DrawBand(const Band *band, const Plan *plan, const uint32_t *indices, size_t count,
                      const Bitmap *const *images, Pixel *layers);

/* All of them give the same bytes. */
DrawBand draw_band_portable, draw_band_sse41, draw_band_avx2, draw_band_avx512;
