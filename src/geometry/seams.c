/* Finds edges that two polygons share, and then sweeps down the shape to keep only those between inside and outside. */
#include "geometry/seams.h"

#include "base/hash.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

/* The winding is taken along the middle of each slab. One ends at the next corner, within these heights. */
#define LEAST_SLAB (SUBPIXELS / 16)
#define MOST_SLAB (SUBPIXELS / 4)

/* In square pixels. Less is the noise of points that lie on one line. */
#define LEAST_AREA 1e-6

/*
 * Polygons that all wind one way leave no seam, but an edge that they share is covered twice over. With more points
 * than this they are taken for a scatter, where finding such edges would cost many times the fill.
 */
#define FEW_POINTS 1024

/* Past these a shape is left as it is, which bounds the memory and the time. */
#define MAX_POINTS ((size_t)1 << 20)
#define MAX_CROSSINGS ((size_t)1 << 24)
#define MAX_PIECES ((size_t)1 << 21)

typedef struct SweptEdge {
    int32_t top, bottom, x; /* at its top */
    int32_t winding;
    double slope;
} SweptEdge;

/* An edge within the slab. */
typedef struct Crossing {
    float x;
    uint32_t edge;
    int32_t side, since; /* the inside has begun (1) or ended (-1) at it, or neither, from that height on */
} Crossing;

static const Point *polygon_at(const Polygons *polygons, size_t index, size_t *count)
{
    size_t first = index ? polygons->ends.items[index - 1] : 0;
    *count = polygons->ends.items[index] - first;
    return polygons->points.items + first;
}

/* Without triangles of both kinds in the polygons' fans, no two windings have opposite signs. */
static bool may_wind_both_ways(const Polygons *polygons)
{
    bool has_positive = false, has_negative = false;
    for (size_t index = 0; index < polygons->ends.count && !(has_positive && has_negative); index++) {
        size_t count;
        const Point *p = polygon_at(polygons, index, &count);
        for (size_t i = 2; i < count; i++) {
            double area = (p[i - 1].x - p[0].x) * (p[i].y - p[0].y) - (p[i - 1].y - p[0].y) * (p[i].x - p[0].x);
            has_positive |= area > LEAST_AREA;
            has_negative |= area < -LEAST_AREA;
        }
    }
    return has_positive && has_negative;
}

static uint64_t to_grid(double place)
{
    return (uint64_t)(CLAMP(place, -1e6, 1e6) * SUBPIXELS + (1e6 * SUBPIXELS + 0.5));
}

/* The same for edges that have the same ends, or run the same way along one upright or level line. 0 if it is harmless.
 */
static uint64_t key_of_edge(uint64_t turn, Point from, Point to)
{
    uint64_t x0 = to_grid(from.x), y0 = to_grid(from.y), x1 = to_grid(to.x), y1 = to_grid(to.y);
    if (x0 != x1 && y0 != y1)
        return hash_key(hash_words((uint64_t[]){turn, x0 << 32 | y0, x1 << 32 | y1}, 3));
    uint64_t line = x0 == x1 ? x0 : y0, way = (uint64_t)(x0 < x1) << 2 | (uint64_t)(y0 < y1) << 1 | (x0 == x1);
    return (x0 == x1 && y0 == y1) || line % SUBPIXELS == 0
               ? 0
               : hash_key(hash_words((uint64_t[]){turn, line << 3 | way}, 2));
}

/*
 * Whether the edge overlaps the stretch of its line that earlier ones span, in whole pixels along its longer axis. The
 * entry holds the ends of that stretch.
 */
static bool overlaps(MapEntry *entry, bool is_new, Point a, Point b)
{
    bool is_level = fabs(a.x - b.x) > fabs(a.y - b.y);
    size_t from = (size_t)CLAMP((is_level ? a.x : a.y) + 0.5, 0, UINT16_MAX);
    size_t to = (size_t)CLAMP((is_level ? b.x : b.y) + 0.5, 0, UINT16_MAX);
    size_t low = is_new ? UINT16_MAX : entry->index >> 16, high = is_new ? 0 : entry->index & UINT16_MAX;
    entry->index = MIN(low, MIN(from, to)) << 16 | MAX(high, MAX(from, to));
    return MIN(from, to) < high && MAX(from, to) > low;
}

/* Whether another edge runs the same way over a part of the one from `a` to the polygons' own point `b`. */
static bool lies_on_another(const Polygons *polygons, Point a, const Point *b)
{
    const double dx = b->x - a.x, dy = b->y - a.y, square = dx * dx + dy * dy, trace = 2 * sqrt(square) / SUBPIXELS;
    for (size_t i = 0; i < polygons->ends.count; i++) {
        size_t count;
        const Point *points = polygon_at(polygons, i, &count);
        for (size_t j = 0; j < count; j++) {
            Point c = points[j ? j - 1 : count - 1], d = points[j];
            if (fabs(dx * (c.y - a.y) - dy * (c.x - a.x)) > trace || fabs(dx * (d.y - a.y) - dy * (d.x - a.x)) > trace)
                continue;
            double from = dx * (c.x - a.x) + dy * (c.y - a.y), to = dx * (d.x - a.x) + dy * (d.y - a.y);
            if (&points[j] != b && MAX(from, 0) + trace < MIN(to, square))
                return true;
        }
    }
    return false;
}

/* Looks for two edges that run the same way over one another. With many points it may give a false alarm. */
static bool find_seam(Seams *seams, const Polygons *polygons, Area clip, bool *found)
{
    if (seams->lines.count > seams->lines.capacity / 4)
        map_clear(&seams->lines);
    uint64_t turn = ++seams->turn;
    for (size_t i = 0; i < polygons->ends.count && !*found; i++) {
        size_t count;
        const Point *points = polygon_at(polygons, i, &count);
        for (size_t j = 0; j < count && !*found; j++) {
            Point a = points[j ? j - 1 : count - 1], b = points[j];
            bool is_visible = MAX(a.x, b.x) > clip.x0 && MIN(a.x, b.x) < clip.x1 && MAX(a.y, b.y) > clip.y0 &&
                              MIN(a.y, b.y) < clip.y1;
            uint64_t key = is_visible ? key_of_edge(turn, a, b) : 0;
            if (!key)
                continue;
            MapEntry *known = map_find(&seams->lines, key), *entry = known ? known : map_insert(&seams->lines, key);
            if (!entry)
                return false;
            *found = overlaps(entry, !known, a, b) &&
                     (polygons->points.count > FEW_POINTS || lies_on_another(polygons, a, &points[j]));
        }
    }
    return true;
}

static int by_top(const void *a, const void *b)
{
    const SweptEdge *first = a, *second = b;
    return first->top != second->top ? first->top - second->top : first->x - second->x;
}

/* Gives how often the sweep will meet an edge, at the least, or SIZE_MAX when memory has run out. */
static size_t gather_edges(Seams *seams, const Edges *edges, size_t first_run)
{
    size_t most = (edges->runs.count - first_run) * RUN_LENGTH, height = 0;
    if (!ARRAY_RESERVE(&seams->edges, most) || !ARRAY_RESERVE(&seams->active, most))
        return SIZE_MAX;
    seams->edges.count = seams->active.count = 0;
    const int32_t *xs = edges->xs.items, *ys = edges->ys.items;
    for (const EdgeRun *run = edges->runs.items + first_run; run < edges->runs.items + edges->runs.count; run++)
        for (size_t i = run->first; i < run->first + run->count; i++) {
            size_t upper = i + (ys[i] > ys[i + 1]), lower = 2 * i + 1 - upper;
            if (ys[upper] == ys[lower])
                continue;
            height += (size_t)(ys[lower] - ys[upper]);
            seams->edges.items[seams->edges.count++] =
                (SweptEdge){ys[upper], ys[lower], xs[upper], upper == i ? 1 : -1,
                            (double)(xs[lower] - xs[upper]) / (ys[lower] - ys[upper])};
        }
    qsort(seams->edges.items, seams->edges.count, sizeof(SweptEdge), by_top);
    return height / MOST_SLAB;
}

static double x_at(const SweptEdge *edge, int32_t y)
{
    return edge->x + edge->slope * (CLAMP(y, edge->top, edge->bottom) - edge->top);
}

/* Writes an edge between two heights as a run of its own. Where a slab overshoots it, it goes on straight. */
static bool add_piece(Edges *edges, const SweptEdge *edge, int32_t top, int32_t bottom, bool goes_down)
{
    const int32_t heights[] = {top, CLAMP(edge->top, top, bottom), CLAMP(edge->bottom, top, bottom), bottom};
    size_t first = edges->xs.count, most = first + COUNT_OF(heights) + RUN_LENGTH, end = first;
    if (!ARRAY_RESERVE(&edges->xs, most) || !ARRAY_RESERVE(&edges->ys, most) ||
        !ARRAY_RESERVE(&edges->runs, edges->runs.count + 1))
        return false;
    int32_t *xs = edges->xs.items, *ys = edges->ys.items;
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        ys[end] = heights[goes_down ? i : COUNT_OF(heights) - 1 - i];
        xs[end] = (int32_t)(x_at(edge, ys[end]) + 0.5);
        end += end == first || ys[end] != ys[end - 1];
    }
    memset(xs + end, 0, RUN_LENGTH * sizeof *xs);
    memset(ys + end, 0, RUN_LENGTH * sizeof *ys);
    edges->xs.count = end;
    edges->runs.items[edges->runs.count++] = (EdgeRun){(uint32_t)first, (uint32_t)(end - first - 1), top, bottom};
    return true;
}

static bool change_side(const Seams *seams, Crossing *crossing, int32_t side, int32_t y, Edges *edges)
{
    if (crossing->side &&
        !add_piece(edges, &seams->edges.items[crossing->edge], crossing->since, y, crossing->side > 0))
        return false;
    crossing->side = side;
    crossing->since = y;
    return true;
}

static int by_x(const void *a, const void *b)
{
    const Crossing *first = a, *second = b;
    return first->x != second->x ? (first->x > second->x ? 1 : -1) : (int)first->edge - (int)second->edge;
}

/* The order of one slab is nearly that of the last. */
static void sort_crossings(Crossing *crossings, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        Crossing moved = crossings[i];
        size_t at = i;
        for (; at && crossings[at - 1].x > moved.x; at--)
            crossings[at] = crossings[at - 1];
        crossings[at] = moved;
        if ((moves += i - at) > 64 * count) {
            qsort(crossings, count, sizeof *crossings, by_x);
            return;
        }
    }
}

/* Lists the edges that cross the slab from `y`, in their order, and gives where it ends; -1 for want of memory. */
static int32_t begin_slab(Seams *seams, size_t *next, int32_t y, Edges *edges)
{
    const SweptEdge *all = seams->edges.items;
    Crossing *active = seams->active.items;
    int32_t middle = y + LEAST_SLAB / 2, end = y + MOST_SLAB;
    for (; *next < seams->edges.count && all[*next].top <= middle; ++*next)
        active[seams->active.count++] = (Crossing){.edge = (uint32_t)*next};
    size_t kept = 0;
    for (size_t i = 0; i < seams->active.count; i++) {
        int32_t bottom = all[active[i].edge].bottom;
        if (bottom > middle) {
            active[kept++] = active[i];
            end = MIN(end, bottom);
        } else if (!change_side(seams, &active[i], 0, y, edges)) {
            return -1;
        }
    }
    seams->active.count = kept;
    if (*next < seams->edges.count)
        end = kept ? MIN(end, all[*next].top) : all[*next].top;
    end = kept ? MAX(end, y + LEAST_SLAB) : end;
    for (size_t i = 0; i < kept; i++)
        active[i].x = (float)x_at(&all[active[i].edge], (y + end) / 2);
    sort_crossings(active, kept);
    return end;
}

/* Appends the outline's runs. It stops once they are more than MAX_PIECES, or the frame is given up. */
static bool sweep(Seams *seams, RelumeFillRule rule, Edges *edges)
{
    const int32_t mask = rule == RELUME_NONZERO ? -1 : 1;
    size_t next = 0, limit = edges->runs.count + MAX_PIECES;
    for (int32_t y = seams->edges.items[0].top, end;
         (next < seams->edges.count || seams->active.count) && edges->runs.count <= limit && !thread_is_interrupted();
         y = end) {
        if ((end = begin_slab(seams, &next, y, edges)) < 0)
            return false;
        int32_t winding = 0;
        for (Crossing *at = seams->active.items; at < seams->active.items + seams->active.count; at++) {
            bool was_inside = winding & mask;
            winding += seams->edges.items[at->edge].winding;
            int32_t side = ((winding & mask) != 0) - was_inside;
            if (side != at->side && !change_side(seams, at, side, y, edges))
                return false;
        }
    }
    return true;
}

bool seams_mend(Seams *seams, const Polygons *polygons, RelumeFillRule rule, Area clip, Edges *edges, size_t first_run)
{
    size_t end_run = edges->runs.count, points = edges->xs.count;
    if (polygons->ends.count < 2 || polygons->points.count > MAX_POINTS || end_run == first_run ||
        (rule == RELUME_NONZERO && polygons->points.count > FEW_POINTS && !may_wind_both_ways(polygons)))
        return true;
    bool found = false;
    if (!find_seam(seams, polygons, clip, &found))
        return false;
    size_t crossings = found ? gather_edges(seams, edges, first_run) : 0;
    if (!found || crossings > MAX_CROSSINGS)
        return crossings != SIZE_MAX;
    if (!sweep(seams, rule, edges))
        return false;
    size_t pieces = edges->runs.count - end_run;
    if (pieces > MAX_PIECES) {
        edges->xs.count = points;
        edges->runs.count = end_run;
        return true;
    }
    memmove(edges->runs.items + first_run, edges->runs.items + end_run, pieces * sizeof(EdgeRun));
    edges->runs.count = first_run + pieces;
    return true;
}

void seams_finish(Seams *seams)
{
    map_finish(&seams->lines);
    free(seams->edges.items);
    free(seams->active.items);
    *seams = (Seams){0};
}
