/* The rasteriser: edges in, 8-bit coverage out. A pixel's coverage does not depend on which rows are asked for. */
#pragma once

#include "base/processor.h"
#include "geometry/edges.h"

#define RASTER_TILE 4
#define MAX_RASTER_ROWS 32

/* A square of pixels that edges pass through. It may reach past the shape, with no coverage there. */
typedef struct {
    int16_t x, y;
    uint8_t alphas[RASTER_TILE][RASTER_TILE];
} EdgeTile;

/* What lies between two tiles, if any of it is covered. Each row has one coverage. */
typedef struct {
    int16_t x, y, width;
    uint8_t alphas[RASTER_TILE];
} Gap;

/* Zeroed, it is empty. It keeps its memory from one use to the next. */
typedef struct {
    ARRAY(EdgeTile) tiles; /* these two in reading order; there is room for one more tile */
    ARRAY(Gap) gaps;
    /*
     * These two are all zero between uses, apart from a spare first tile. A tile's cells go column by column. Each is
     * the area by which its edges raise the winding, times 2^32, plus how much of that counts only past it.
     */
    ARRAY(uint64_t) cells;
    ARRAY(uint8_t) touched;
} Raster;

/*
 * Replaces the tiles and gaps with those of the rows from `top`, of which there are at most MAX_RASTER_ROWS. False when
 * memory has run out.
 */
typedef bool RasterMake(Raster *raster, const Figure *figure, int top, int bottom);
RasterMake raster_make, IN_EACH_SET(raster_make);

/* Makes room so that no figure of that width can fail. */
bool raster_reserve(Raster *raster, int width);
void raster_finish(Raster *raster);

/* With a tile for an edge on the right side. It is odd, so that the rows do not compete for the same cache lines. */
static inline size_t raster_columns(int width)
{
    return (size_t)(width / RASTER_TILE + 2) | 1;
}
