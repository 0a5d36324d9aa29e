/* Polygons made ready for the rasteriser: clipped, in fixed point, and in short runs that a band can skip. */
#pragma once

#include "geometry/polygons.h"

#define SUBPIXEL_BITS 8
#define SUBPIXELS (1 << SUBPIXEL_BITS)

typedef struct {
    int32_t x, y;
} FixedPoint;

/* The `count` edges that join the points from `first` on. Neighbours on a path lie close together. */
typedef struct {
    uint32_t first, count;
    int32_t top, bottom;
} EdgeRun;

/* Those of any number of shapes. Zeroed, it is empty. */
typedef struct {
    ARRAY(FixedPoint) points;
    ARRAY(EdgeRun) runs;
} Edges;

/* Those of one. */
typedef struct {
    const FixedPoint *points;
    const EdgeRun *runs;
    size_t run_count;
} EdgeList;

/* Appends what lies within `clip`, which is not left of or above 0. False when memory has run out. */
bool edges_add(Edges *edges, const Polygons *polygons, Area clip);
void edges_finish(Edges *edges);
