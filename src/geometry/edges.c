/* Clips polygons by pressing what lies outside onto the clip's border, which changes no winding inside. */
#include "geometry/edges.h"

#include <stdlib.h>

#define RUN_LENGTH 16

/* An edge may gain a point at each side of the clip. */
#define MAX_POINTS_PER_EDGE 5

/* Writes one polygon. */
typedef struct {
    Area clip;
    FixedPoint *first, *next;
} Pen;

ALWAYS_INLINE FixedPoint to_fixed(Point point)
{
    return (FixedPoint){(int32_t)(point.x * SUBPIXELS + 0.5), (int32_t)(point.y * SUBPIXELS + 0.5)};
}

ALWAYS_INLINE bool is_inside(const Area *clip, Point point)
{
    return point.x >= clip->x0 && point.x <= clip->x1 && point.y >= clip->y0 && point.y <= clip->y1;
}

/* Edges along one line add up to one, so a stretch of any length beside the clip comes to little. */
static void add_pressed(Pen *pen, double x, double y)
{
    const Area *clip = &pen->clip;
    FixedPoint point = to_fixed((Point){CLAMP(x, clip->x0, clip->x1), CLAMP(y, clip->y0, clip->y1)});
    FixedPoint *last = pen->next - 1;
    if (last > pen->first &&
        ((last[0].x == point.x && last[-1].x == point.x) || (last[0].y == point.y && last[-1].y == point.y)))
        pen->next--;
    *pen->next++ = point;
}

/* Where the line from (u0, v0) to (u1, v1) has that u. It starts from the nearer end, and no step can overflow. */
static double cross(double u0, double v0, double u1, double v1, double u)
{
    double slope = (v1 / 2 - v0 / 2) / (u1 / 2 - u0 / 2);
    double v = fabs(u - u0) < fabs(u - u1) ? v0 + (u - u0) * slope : v1 + (u - u1) * slope;
    return CLAMP(v, MIN(v0, v1), MAX(v0, v1));
}

static void add_clipped(Pen *pen, Point from, Point to)
{
    const Area *clip = &pen->clip;
    Point a = {from.x, CLAMP(from.y, clip->y0, clip->y1)}, b = {to.x, CLAMP(to.y, clip->y0, clip->y1)};
    if (a.y != b.y) {
        if (a.y != from.y) {
            a.x = cross(from.y, from.x, to.y, to.x, a.y);
            add_pressed(pen, a.x, a.y);
        }
        if (b.y != to.y)
            b.x = cross(from.y, from.x, to.y, to.x, b.y);
        double start = CLAMP(a.x, clip->x0, clip->x1), end = CLAMP(b.x, clip->x0, clip->x1);
        if (start != end && start != a.x)
            add_pressed(pen, start, cross(a.x, a.y, b.x, b.y, start));
        if (start != end && end != b.x)
            add_pressed(pen, end, cross(a.x, a.y, b.x, b.y, end));
        if (b.y != to.y)
            add_pressed(pen, b.x, b.y);
    }
    add_pressed(pen, to.x, to.y);
}

static bool add_runs(Edges *edges, size_t first)
{
    const FixedPoint *points = edges->points.items;
    size_t last = edges->points.count - 1;
    if (!ARRAY_RESERVE(&edges->runs, edges->runs.count + (last - first) / RUN_LENGTH + 1))
        return false;
    for (; first < last; first += RUN_LENGTH) {
        EdgeRun run = {(uint32_t)first, (uint32_t)MIN(last - first, RUN_LENGTH), points[first].y, points[first].y};
        for (size_t i = first + 1; i <= first + run.count; i++) {
            run.top = MIN(run.top, points[i].y);
            run.bottom = MAX(run.bottom, points[i].y);
        }
        if (run.top < run.bottom)
            edges->runs.items[edges->runs.count++] = run;
    }
    return true;
}

static bool add_polygon(Edges *edges, const Point *points, size_t count, Area clip)
{
    size_t first = edges->points.count, most = first + count * MAX_POINTS_PER_EDGE + 1;
    if (most > UINT32_MAX || !ARRAY_RESERVE(&edges->points, most))
        return false;
    Pen pen = {clip, edges->points.items + first, edges->points.items + first};
    Point from = points[count - 1];
    bool was_inside = is_inside(&clip, from);
    *pen.next++ = to_fixed((Point){CLAMP(from.x, clip.x0, clip.x1), CLAMP(from.y, clip.y0, clip.y1)});
    for (size_t i = 0; i < count; from = points[i++]) {
        bool inside = is_inside(&clip, points[i]);
        if (inside && was_inside)
            *pen.next++ = to_fixed(points[i]);
        else
            add_clipped(&pen, from, points[i]);
        was_inside = inside;
    }
    edges->points.count = (size_t)(pen.next - edges->points.items);
    return add_runs(edges, first);
}

bool edges_add(Edges *edges, const Polygons *polygons, Area clip)
{
    for (size_t i = 0, first = 0; i < polygons->ends.count; first = polygons->ends.items[i++]) {
        size_t count = polygons->ends.items[i] - first;
        if (count > 2 && !add_polygon(edges, polygons->points.items + first, count, clip))
            return false;
    }
    return true;
}

void edges_finish(Edges *edges)
{
    free(edges->points.items);
    free(edges->runs.items);
    *edges = (Edges){0};
}
