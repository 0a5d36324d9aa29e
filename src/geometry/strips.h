/* The rasteriser: edges in, 8-bit coverage out. A pixel's coverage does not depend on which rows are asked for. */
#pragma once

#include "geometry/edges.h"

#define STRIP_ROWS 4
#define MAX_RASTER_ROWS 32

/* Vector loops may read this many bytes past the last alpha. */
#define ALPHA_SLACK 16

/* Four rows of pixels that edges pass through, and then a gap in which each row has one coverage. */
typedef struct {
    int16_t x, y;
    int16_t width, gap; /* multiples of 4, so either may reach past the shape, with no coverage there */
    uint32_t alphas;    /* where its rows start among the alphas */
    uint32_t in_gap;    /* a byte for each row, with the first row's lowest */
} Strip;

/* Zeroed, it is empty. It keeps its memory from one use to the next. */
typedef struct {
    ARRAY(Strip) strips;
    ARRAY(uint8_t) alphas;
    ARRAY(uint32_t) cells; /* these two are all zero between uses */
    ARRAY(uint8_t) touched;
} Strips;

/*
 * Replaces the strips with those of the rows from `top`, of which there are at most MAX_RASTER_ROWS. The edges lie
 * within `width` pixels. False when memory has run out.
 */
bool strips_make(Strips *strips, EdgeList edges, RelumeFillRule rule, int width, int top, int bottom);
void strips_finish(Strips *strips);

static inline uint32_t strip_gap_alpha(const Strip *strip, int row)
{
    return strip->in_gap >> 8 * row & 0xff;
}
