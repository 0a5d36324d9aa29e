/* Rectangles of whole pixels. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

/* From (x0, y0) up to, and not including, (x1, y1). */
typedef struct {
    int16_t x0, y0, x1, y1;
} PixelRect;

static inline PixelRect pixel_rect(int x0, int y0, int x1, int y1)
{
    return (PixelRect){(int16_t)x0, (int16_t)y0, (int16_t)x1, (int16_t)y1};
}

static inline bool pixel_rect_is_empty(PixelRect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline int64_t pixel_rect_area(PixelRect rect)
{
    return (int64_t)(rect.x1 - rect.x0) * (rect.y1 - rect.y0);
}

static inline PixelRect pixel_rect_union(PixelRect a, PixelRect b)
{
    if (pixel_rect_is_empty(a))
        return b;
    return pixel_rect(MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1));
}

/* It may be empty, with its edges in any order. */
static inline PixelRect pixel_rect_intersection(PixelRect a, PixelRect b)
{
    return pixel_rect(MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1));
}

static inline bool pixel_rect_overlaps(PixelRect a, PixelRect b)
{
    return a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1;
}

static inline int pixel_rect_width(PixelRect rect)
{
    return rect.x1 - rect.x0;
}

static inline int pixel_rect_height(PixelRect rect)
{
    return rect.y1 - rect.y0;
}

static inline bool pixel_rect_contains(PixelRect outer, PixelRect inner)
{
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 && outer.y1 >= inner.y1;
}
