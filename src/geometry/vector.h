/* Arithmetic on points. */
#pragma once

#include "geometry/matrix.h"

/* Coordinates are kept within this, which leaves room to add and subtract them. */
#define FAR_AWAY 1e300

ALWAYS_INLINE Point point_add(Point a, Point b)
{
    return (Point){a.x + b.x, a.y + b.y};
}

ALWAYS_INLINE Point point_subtract(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y};
}

ALWAYS_INLINE Point point_scale(Point a, double factor)
{
    return (Point){a.x * factor, a.y * factor};
}

ALWAYS_INLINE Point point_along(Point from, Point direction, double distance)
{
    return (Point){from.x + direction.x * distance, from.y + direction.y * distance};
}

ALWAYS_INLINE Point point_between(Point a, Point b, double fraction)
{
    return point_along(a, point_subtract(b, a), fraction);
}

ALWAYS_INLINE double point_dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if `b` points to the side of a's normal. */
ALWAYS_INLINE double point_cross(Point a, Point b)
{
    return a.x * b.y - a.y * b.x;
}

ALWAYS_INLINE Point point_normal(Point a)
{
    return (Point){-a.y, a.x};
}

/* `turn` is the cosine and the sine of the angle. */
ALWAYS_INLINE Point point_rotate(Point a, Point turn)
{
    return (Point){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

ALWAYS_INLINE double point_length(Point a)
{
    double square = point_dot(a, a);
    return square > 1e-300 && square < 1e300 ? sqrt(square) : hypot(a.x, a.y);
}

ALWAYS_INLINE double point_magnitude(Point a)
{
    return MAX(fabs(a.x), fabs(a.y));
}

ALWAYS_INLINE bool point_equals(Point a, Point b)
{
    return a.x == b.x && a.y == b.y;
}

ALWAYS_INLINE bool point_is_finite(Point a)
{
    return isfinite(a.x) && isfinite(a.y);
}

/* Within FAR_AWAY, even if it was not a number. */
ALWAYS_INLINE double confine(double value)
{
    return fabs(value) <= FAR_AWAY ? value : value < 0 ? -FAR_AWAY : FAR_AWAY;
}

ALWAYS_INLINE Point matrix_apply_confined(const Matrix *matrix, Point point)
{
    point = matrix_apply(matrix, point);
    return (Point){confine(point.x), confine(point.y)};
}

/* The most that it lengthens anything. */
static inline double matrix_stretch(const Matrix *m)
{
    return point_length((Point){m->a + m->d, m->b - m->c}) / 2 + point_length((Point){m->a - m->d, m->b + m->c}) / 2;
}

static inline Area area_widen(Area area, double x, double y)
{
    return (Area){confine(area.x0 - x), confine(area.y0 - y), confine(area.x1 + x), confine(area.y1 + y)};
}

/* Joined to any area, it gives that area. */
#define NO_AREA ((Area){INFINITY, INFINITY, -INFINITY, -INFINITY})

ALWAYS_INLINE Area area_join(Area a, Area b)
{
    return (Area){MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1)};
}
