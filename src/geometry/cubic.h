/* Cubic Bézier curves, and cutting them into pieces that equal steps flatten well. */
#pragma once

#include "geometry/path.h"
#include "geometry/vector.h"

#define MAX_CUBIC_STEPS 32

typedef struct {
    Point p[4];
} Cubic;

/* A curve less its first point: ((a t + b) t + c) t. */
typedef struct {
    Point a, b, c;
} Polynomial;

/* The curve that a verb adds after `from`, with its points under `matrix`. */
ALWAYS_INLINE Cubic cubic_from_verb(Point from, Verb verb, const Point *points, const Matrix *matrix)
{
    Point first = matrix_apply_confined(matrix, points[0]), second = matrix_apply_confined(matrix, points[1]);
    if (verb == VERB_CUBIC)
        return (Cubic){{from, first, second, matrix_apply_confined(matrix, points[2])}};
    return (Cubic){{from, point_between(from, first, 2.0 / 3), point_between(second, first, 2.0 / 3), second}};
}

ALWAYS_INLINE Polynomial cubic_polynomial(const Cubic *cubic)
{
    const Point *p = cubic->p;
    Point first = point_scale(point_subtract(p[1], p[0]), 3), middle = point_scale(point_subtract(p[2], p[1]), 3);
    return (Polynomial){point_subtract(point_subtract(p[3], p[0]), middle), point_subtract(middle, first), first};
}

ALWAYS_INLINE Point polynomial_value(const Polynomial *curve, double t)
{
    return point_scale(point_along(curve->c, point_along(curve->b, curve->a, t), t), t);
}

ALWAYS_INLINE Point polynomial_slope(const Polynomial *curve, double t)
{
    return point_along(curve->c, point_along(curve->b, curve->a, 1.5 * t), 2 * t);
}

/* The least distance that is more than rounding, near these coordinates. */
ALWAYS_INLINE double noise_near(Point point)
{
    return 1e-13 * point_magnitude(point);
}

ALWAYS_INLINE Point point_weigh(Point point, double y_weight)
{
    return (Point){point.x, point.y * y_weight};
}

typedef struct {
    Area visible;
    double tolerance;
    double y_weight; /* up to 1: how much a distance along y counts towards that */
    double longest;  /* a piece that is visible is cut until its ends are no further apart, along either axis */
    /* Takes each piece in order, with a count of equal steps that keeps within the tolerance; 0 if it is hidden. */
    void (*take)(void *context, const Cubic *piece, int steps);
    void *context;
} Cutter;

void cubic_cut(const Cubic *cubic, const Cutter *cutter);

double cubic_length(const Cubic *cubic);
