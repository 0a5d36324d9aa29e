/* Lists of polygons, and those that fill a path. */
#include "geometry/cubic.h"
#include "geometry/tracing.h"

#include <stdlib.h>

void polygons_finish(Polygons *polygons)
{
    free(polygons->points.items);
    free(polygons->ends.items);
    free(polygons->spare.items);
    *polygons = (Polygons){0};
}

bool polygons_grow(Polygons *polygons, size_t points, size_t spare)
{
    points += polygons->points.count;
    spare += polygons->spare.count;
    if (polygons->failure)
        return false;
    if (points + spare > MAX_POLYGON_POINTS)
        polygons->failure = RELUME_ERR_LIMIT;
    else if (!ARRAY_RESERVE(&polygons->points, points) || !ARRAY_RESERVE(&polygons->spare, spare))
        polygons->failure = RELUME_ERR_OUT_OF_MEMORY;
    return !polygons->failure;
}

void polygons_close(Polygons *polygons)
{
    size_t start = polygons->ends.count ? polygons->ends.items[polygons->ends.count - 1] : 0;
    if (polygons->failure || polygons->points.count < start + 3) {
        polygons->points.count = start;
        return;
    }
    uint32_t *end = ARRAY_PUSH(&polygons->ends);
    if (end)
        *end = (uint32_t)polygons->points.count;
    else
        polygons->failure = RELUME_ERR_OUT_OF_MEMORY;
}

RelumeStatus polygons_conclude(Polygons *polygons)
{
    /* Memory that is left from an earlier use must not move the limit. */
    RelumeStatus status = polygons->points.count > MAX_POLYGON_POINTS ? RELUME_ERR_LIMIT : polygons->failure;
    if (status)
        polygons_clear(polygons);
    return status;
}

/* A piece that is not visible becomes its chord, which winds round all visible points as it does. */
static void flatten(void *context, const Cubic *piece, int steps)
{
    Polygons *polygons = context;
    if (!polygons_reserve(polygons, MAX_CUBIC_STEPS, 0))
        return;
    Point *out = polygons->points.items + polygons->points.count, origin = piece->p[0];
    if (steps > 1) {
        Polynomial curve = cubic_polynomial(piece);
        double step = 1.0 / steps;
        for (int i = 1; i < steps; i++)
            *out++ = point_add(origin, polynomial_value(&curve, i * step));
    }
    *out++ = piece->p[3];
    polygons->points.count = (size_t)(out - polygons->points.items);
}

RelumeStatus polygons_fill(Polygons *polygons, PathView path, const Matrix *matrix, Area visible)
{
    polygons_clear(polygons);
    const Cutter cutter = {visible, POLYGON_TOLERANCE, 1, INFINITY, flatten, polygons};
    const Point *points = path.points;
    Point at = {0, 0};
    for (uint32_t i = 0; i < path.verb_count && !polygons->failure; i++) {
        Verb verb = path.verbs[i];
        if (verb == VERB_MOVE)
            polygons_close(polygons);
        if (verb == VERB_MOVE || verb == VERB_LINE) {
            at = matrix_apply_confined(matrix, *points);
            if (polygons_reserve(polygons, 1, 0))
                polygons->points.items[polygons->points.count++] = at;
        } else if (verb != VERB_CLOSE) {
            Cubic cubic = cubic_from_verb(at, verb, points, matrix);
            cubic_cut(&cubic, &cutter);
            at = cubic.p[3];
        }
        points += verb_points(verb);
    }
    polygons_close(polygons);
    return polygons_conclude(polygons);
}
