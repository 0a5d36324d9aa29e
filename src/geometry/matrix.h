/* Points, upright areas and affine matrices. */
#pragma once

#include "base/macros.h"

#include <relume/path.h>

#include <math.h>

typedef RelumePoint Point;
typedef RelumeMatrix Matrix;

/* An upright rectangle, whose edges need not be whole. */
typedef struct {
    double x0, y0, x1, y1;
} Area;

#define MATRIX_IDENTITY ((Matrix){1, 0, 0, 1, 0, 0})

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

static inline Point matrix_apply(const Matrix *m, Point p)
{
    return (Point){m->a * p.x + m->c * p.y + m->e, m->b * p.x + m->d * p.y + m->f};
}

static inline bool matrix_is_finite(const Matrix *m)
{
    return isfinite(m->a) && isfinite(m->b) && isfinite(m->c) && isfinite(m->d) && isfinite(m->e) && isfinite(m->f);
}

/* False if it has no inverse that is finite. */
static inline bool matrix_invert(const Matrix *m, Matrix *inverse)
{
    double k = 1 / (m->a * m->d - m->b * m->c);
    *inverse = (Matrix){
        m->d * k, -m->b * k, -m->c * k, m->a * k, (m->c * m->f - m->d * m->e) * k, (m->b * m->e - m->a * m->f) * k};
    return matrix_is_finite(inverse);
}

/* The area around what the matrix makes of another. */
ALWAYS_INLINE Area matrix_apply_area(const Matrix *m, Area area)
{
    double ax0 = m->a * area.x0, ax1 = m->a * area.x1, cy0 = m->c * area.y0, cy1 = m->c * area.y1;
    double bx0 = m->b * area.x0, bx1 = m->b * area.x1, dy0 = m->d * area.y0, dy1 = m->d * area.y1;
    return (Area){m->e + MIN(ax0, ax1) + MIN(cy0, cy1), m->f + MIN(bx0, bx1) + MIN(dy0, dy1),
                  m->e + MAX(ax0, ax1) + MAX(cy0, cy1), m->f + MAX(bx0, bx1) + MAX(dy0, dy1)};
}
