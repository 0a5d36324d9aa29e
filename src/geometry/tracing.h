/* Writing polygons. The first failure is remembered, and nothing is written after it. */
#pragma once

#include "geometry/polygons.h"

static inline void polygons_clear(Polygons *polygons)
{
    polygons->points.count = polygons->ends.count = polygons->spare.count = 0;
    polygons->failure = RELUME_OK;
}

bool polygons_grow(Polygons *polygons, size_t points, size_t spare);

/* Makes room for so many more points in the two arrays. */
ALWAYS_INLINE bool polygons_reserve(Polygons *polygons, size_t points, size_t spare)
{
    if (polygons->points.count + points <= polygons->points.capacity &&
        polygons->spare.count + spare <= polygons->spare.capacity)
        return !polygons->failure;
    return polygons_grow(polygons, points, spare);
}

/* Makes a polygon of the points since the last one, or drops them if they are too few to enclose anything. */
void polygons_close(Polygons *polygons);

/* Gives the failure, after which there are no polygons. */
RelumeStatus polygons_conclude(Polygons *polygons);
