/* Hit tests. They magnify the path about the point, where alone it is then flattened finely. */
#include "geometry/polygons.h"
#include "geometry/vector.h"

/* Gives what the edge adds to the winding round the origin, and notes if it passes through it. */
static int wind(Point from, Point to, bool *touches)
{
    const double near = POLYGON_TOLERANCE;
    if (MIN(from.y, to.y) > near || MAX(from.y, to.y) < -near || MAX(from.x, to.x) < -near)
        return 0;
    Point edge = point_subtract(to, from);
    double length = point_length(edge);
    if (length == 0)
        return 0;
    Point nearer = point_magnitude(from) < point_magnitude(to) ? from : to;
    double aside = point_cross(nearer, (Point){edge.x / length, edge.y / length});
    *touches |= fabs(aside) <= near && MIN(from.x, to.x) <= near;
    if ((from.y <= 0) == (to.y <= 0))
        return 0;
    return to.y > 0 ? aside > 0 : -(aside < 0);
}

static bool cover_origin(const Polygons *polygons, RelumeFillRule rule)
{
    const Point *points = polygons->points.items;
    bool touches = false;
    int winding = 0;
    uint32_t start = 0;
    for (size_t i = 0; i < polygons->ends.count; i++) {
        uint32_t end = polygons->ends.items[i];
        for (uint32_t previous = end - 1; start < end; previous = start++)
            winding += wind(points[previous], points[start], &touches);
    }
    return touches || (rule == RELUME_EVENODD ? winding % 2 : winding) != 0;
}

/* A power of two, which adds no rounding. A stroke's is less, as all of its round caps and joins are flattened. */
static double choose_magnification(PathView path, const Stroke *stroke)
{
    double wanted;
    if (stroke) {
        double radius = stroke->width / 2 * matrix_stretch(&stroke->pen);
        wanted = CLAMP(radius * 1024, 1024, 1 << 20) / radius;
    } else {
        Area bounds = path_bounds(path);
        double size = MAX(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0);
        wanted = size > 1e290 ? 1 : 65536 / MIN(size, 1);
    }
    return ldexp(1, ilogb(wanted > 1e-100 ? MIN(wanted, 1e100) : 1e-100));
}

RelumeStatus path_contains(PathView path, const Stroke *stroke, RelumeFillRule rule, Point point, bool *contains)
{
    *contains = false;
    Area bounds = stroke ? stroke_bounds(stroke, path_bounds(path)) : path_bounds(path);
    double margin = 1e-12 * point_magnitude(point);
    if (!point_is_finite(point) || point.x + margin < bounds.x0 || point.x - margin > bounds.x1 ||
        point.y + margin < bounds.y0 || point.y - margin > bounds.y1)
        return RELUME_OK;
    double scale = choose_magnification(path, stroke);
    Matrix matrix = {scale, 0, 0, scale, -point.x * scale, -point.y * scale};
    Area visible = {-1, -1, 1, 1};
    Polygons polygons = {0};
    RelumeStatus status = stroke ? polygons_stroke(&polygons, path, stroke, &matrix, visible)
                                 : polygons_fill(&polygons, path, &matrix, visible);
    *contains = cover_origin(&polygons, stroke ? RELUME_NONZERO : rule);
    polygons_finish(&polygons);
    return status;
}
