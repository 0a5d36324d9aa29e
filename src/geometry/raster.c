/* The rasteriser's memory. raster_kernels.c has its loops. */
#include "geometry/raster.h"

#include <stdlib.h>
#include <string.h>

bool raster_make(Raster *raster, const Figure *figure, int top, int bottom)
{
    static RasterMake *const kernels[] = {IN_EACH_SET(raster_make)};
    return kernels[processor_set()](raster, figure, top, bottom);
}

bool raster_reserve(Raster *raster, int width)
{
    /* The sweep reads marks 64 at a time. */
    const size_t cells = (size_t)RASTER_TILE * RASTER_TILE;
    size_t count = ROUND_UP(raster_columns(width) * (MAX_RASTER_ROWS / RASTER_TILE), 64) + 1,
           before = raster->touched.count;
    if (count <= before)
        return true;
    if (!ARRAY_RESERVE(&raster->tiles, count) || !ARRAY_RESERVE(&raster->gaps, count) ||
        !ARRAY_RESERVE(&raster->cells, count * cells) || !ARRAY_RESERVE(&raster->touched, count))
        return false;
    memset(raster->cells.items + before * cells, 0, (count - before) * cells * sizeof(uint64_t));
    memset(raster->touched.items + before, 0, count - before);
    raster->touched.count = count;
    return true;
}

void raster_finish(Raster *raster)
{
    free(raster->tiles.items);
    free(raster->gaps.items);
    free(raster->cells.items);
    free(raster->touched.items);
    *raster = (Raster){0};
}
