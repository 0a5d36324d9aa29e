/* Arithmetic on upright areas. */
#pragma once

#include "geometry/matrix.h"

#include <float.h>

/* Less than this many pixels changes no 8-bit value, and is taken for the noise of the application's arithmetic. */
#define NEGLIGIBLE (1.0 / 1024)

static inline bool rect_is_finite(RelumeRect rect)
{
    return rect.x * 0 + rect.y * 0 + rect.width * 0 + rect.height * 0 == 0;
}

/* A negative side reaches back from the corner. The edges of a finite rectangle are finite. */
static inline Area area_of_rect(RelumeRect rect)
{
    double x = CLAMP(rect.x + rect.width, -DBL_MAX, DBL_MAX), y = CLAMP(rect.y + rect.height, -DBL_MAX, DBL_MAX);
    return (Area){MIN(rect.x, x), MIN(rect.y, y), MAX(rect.x, x), MAX(rect.y, y)};
}

static inline RelumeRect rect_of_area(Area area)
{
    return (RelumeRect){area.x0, area.y0, area.x1 - area.x0, area.y1 - area.y0};
}

static inline bool area_is_empty(Area area)
{
    return !(area.x0 < area.x1 && area.y0 < area.y1);
}

/* An edge of `a` that is NaN gives way to that of `b`. */
static inline Area area_intersect(Area a, Area b)
{
    return (Area){MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1)};
}

static inline bool area_contains(Area outer, Area inner)
{
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 && outer.y1 >= inner.y1;
}

static inline double area_size(Area area)
{
    return area_is_empty(area) ? 0 : (area.x1 - area.x0) * (area.y1 - area.y0);
}

static inline Area area_round_out(Area area)
{
    return (Area){floor(area.x0), floor(area.y0), ceil(area.x1), ceil(area.y1)};
}

static inline Area area_grow(Area area, double margin)
{
    return (Area){area.x0 - margin, area.y0 - margin, area.x1 + margin, area.y1 + margin};
}
