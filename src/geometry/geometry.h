/* Affine matrices and rectangles of whole pixels. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

/* Maps (x, y) to (a x + c y + e, b x + d y + f). */
typedef struct {
    double a, b, c, d, e, f;
} Matrix;

/* From (x0, y0) up to, and not including, (x1, y1). */
typedef struct {
    int16_t x0, y0, x1, y1;
} PixelRect;

/* The matrix that applies `inner` first. */
static inline Matrix matrix_multiply(const Matrix *outer, const Matrix *inner)
{
    return (Matrix){
        outer->a * inner->a + outer->c * inner->b,
        outer->b * inner->a + outer->d * inner->b,
        outer->a * inner->c + outer->c * inner->d,
        outer->b * inner->c + outer->d * inner->d,
        outer->a * inner->e + outer->c * inner->f + outer->e,
        outer->b * inner->e + outer->d * inner->f + outer->f,
    };
}

static inline PixelRect pixel_rect(int x0, int y0, int x1, int y1)
{
    return (PixelRect){(int16_t)x0, (int16_t)y0, (int16_t)x1, (int16_t)y1};
}

static inline bool pixel_rect_is_empty(PixelRect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline PixelRect pixel_rect_intersect(PixelRect a, PixelRect b)
{
    return pixel_rect(MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1));
}

static inline PixelRect pixel_rect_union(PixelRect a, PixelRect b)
{
    if (pixel_rect_is_empty(a))
        return b;
    return pixel_rect(MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1));
}

static inline bool pixel_rect_contains(PixelRect outer, PixelRect inner)
{
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 && outer.y1 >= inner.y1;
}
