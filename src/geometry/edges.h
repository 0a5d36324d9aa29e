/* Polygons made ready for the rasteriser: clipped, in fixed point, and in short runs that a band can skip. */
#pragma once

#include "geometry/polygons.h"

#define SUBPIXEL_BITS 8
#define SUBPIXELS (1 << SUBPIXEL_BITS)

/* The most edges in a run. Vector loops may read this many points past the last. */
#define RUN_LENGTH 16

/* The `count` edges that join the points from `first` on. Neighbours on a path lie close together. */
typedef struct {
    uint32_t first, count;
    int32_t top, bottom;
} EdgeRun;

/* Those of any number of shapes. Zeroed, it is empty. */
typedef struct {
    ARRAY(int32_t) xs, ys; /* the first counts the points */
    ARRAY(EdgeRun) runs;
} Edges;

/* One shape: its runs among those edges, which lie within `width` pixels. */
typedef struct {
    const Edges *edges;
    size_t first_run, run_count;
    RelumeFillRule rule;
    int width;
} Figure;

static inline void edges_clear(Edges *edges)
{
    edges->xs.count = edges->runs.count = 0;
}

/* Appends what lies within `clip`, which is not left of or above 0. False when memory has run out. */
bool edges_add(Edges *edges, const Polygons *polygons, Area clip);
void edges_finish(Edges *edges);
