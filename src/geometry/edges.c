/* Clips polygons by pressing what lies outside onto the clip's border, which changes no winding inside. */
#include "geometry/edges.h"

#include <stdlib.h>
#include <string.h>

/* An edge may gain a point at each side of the clip. */
#define MAX_POINTS_PER_EDGE 5

/* Writes one polygon. */
typedef struct {
    Area clip;
    int32_t *xs, *ys;
    size_t count;
} Pen;

ALWAYS_INLINE int32_t to_fixed(double place)
{
    return (int32_t)(place * SUBPIXELS + 0.5);
}

ALWAYS_INLINE bool is_inside(const Area *clip, Point point)
{
    return point.x >= clip->x0 && point.x <= clip->x1 && point.y >= clip->y0 && point.y <= clip->y1;
}

/* Edges along one line add up to one, so a stretch of any length beside the clip comes to little. */
static void add_pressed(Pen *pen, double x, double y)
{
    const Area *clip = &pen->clip;
    int32_t fixed_x = to_fixed(CLAMP(x, clip->x0, clip->x1)), fixed_y = to_fixed(CLAMP(y, clip->y0, clip->y1));
    const int32_t *xs = pen->xs + pen->count, *ys = pen->ys + pen->count;
    if (pen->count > 1 && ((xs[-1] == fixed_x && xs[-2] == fixed_x) || (ys[-1] == fixed_y && ys[-2] == fixed_y)))
        pen->count--;
    pen->xs[pen->count] = fixed_x;
    pen->ys[pen->count++] = fixed_y;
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
    const int32_t *ys = edges->ys.items;
    size_t last = edges->xs.count - 1;
    if (!ARRAY_RESERVE(&edges->runs, edges->runs.count + (last - first) / RUN_LENGTH + 1))
        return false;
    for (; first < last; first += RUN_LENGTH) {
        EdgeRun run = {(uint32_t)first, (uint32_t)MIN(last - first, RUN_LENGTH), ys[first], ys[first]};
        for (size_t i = first + 1; i <= first + run.count; i++) {
            run.top = MIN(run.top, ys[i]);
            run.bottom = MAX(run.bottom, ys[i]);
        }
        if (run.top < run.bottom)
            edges->runs.items[edges->runs.count++] = run;
    }
    return true;
}

/* Writes the points up to the first that lies outside, and gives how many those are. */
static size_t add_inside(Pen *pen, const Point *points, size_t count)
{
    const Area clip = pen->clip;
    int32_t *xs = pen->xs + pen->count, *ys = pen->ys + pen->count;
    size_t taken = 0;
    for (; taken < count && is_inside(&clip, points[taken]); taken++) {
        xs[taken] = to_fixed(points[taken].x);
        ys[taken] = to_fixed(points[taken].y);
    }
    pen->count += taken;
    return taken;
}

static bool add_polygon(Edges *edges, const Point *points, size_t count, Area clip)
{
    size_t first = edges->xs.count, most = first + count * MAX_POINTS_PER_EDGE + 1 + RUN_LENGTH;
    if (most > UINT32_MAX || !ARRAY_RESERVE(&edges->xs, most) || !ARRAY_RESERVE(&edges->ys, most))
        return false;
    Pen pen = {clip, edges->xs.items + first, edges->ys.items + first, 0};
    Point from = points[count - 1];
    add_pressed(&pen, from.x, from.y);
    for (size_t i = 0; i < count; from = points[i - 1]) {
        size_t taken = is_inside(&clip, from) ? add_inside(&pen, points + i, count - i) : 0;
        if (!taken)
            add_clipped(&pen, from, points[i]);
        i += MAX(taken, 1);
    }
    memset(pen.xs + pen.count, 0, RUN_LENGTH * sizeof *pen.xs);
    memset(pen.ys + pen.count, 0, RUN_LENGTH * sizeof *pen.ys);
    edges->xs.count += pen.count;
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
    free(edges->xs.items);
    free(edges->ys.items);
    free(edges->runs.items);
    *edges = (Edges){0};
}
