/* The sides, joins and caps of a stroke. */
#include "geometry/ribbon.h"

/* The most points that one call adds to a side, apart from those of arcs. */
#define MOST_POINTS 6

/* The side that a normal points to has the sign 1, and the other -1. */
typedef struct {
    Point *items;
    size_t *count;
} Side;

ALWAYS_INLINE Side side_of(const Ribbon *ribbon, double sign)
{
    Polygons *polygons = ribbon->polygons;
    return sign > 0 ? (Side){polygons->points.items, &polygons->points.count}
                    : (Side){polygons->spare.items, &polygons->spare.count};
}

ALWAYS_INLINE void put(Side side, Point point)
{
    side.items[(*side.count)++] = point;
}

ALWAYS_INLINE void put_both(const Ribbon *ribbon, Point at, Point tangent)
{
    Point offset = point_scale(point_normal(tangent), ribbon->radius);
    put(side_of(ribbon, 1), point_add(at, offset));
    put(side_of(ribbon, -1), point_subtract(at, offset));
}

static bool is_visible(const Ribbon *ribbon, Point at)
{
    const Area *area = &ribbon->visible;
    return at.x >= area->x0 && at.x <= area->x1 && at.y >= area->y0 && at.y <= area->y1;
}

void ribbon_prepare(Ribbon *ribbon, const Stroke *stroke)
{
    /* As a fraction of the radius. A miter is 1 / cos(turn / 2) radii long, and 2 cos²(turn / 2) = 1 + cos(turn). */
    double slack = POLYGON_TOLERANCE / ribbon->reach, flat = 1 + MIN(slack / 4, 0.02);
    ribbon->least_flat = 2 / (flat * flat);
    ribbon->least_miter = ribbon->least_flat;
    if (ribbon->join == RELUME_JOIN_MITER)
        ribbon->least_miter = CLAMP(2 / (stroke->miter_limit * stroke->miter_limit), 1e-15, ribbon->least_flat);

    double half = 1 - MIN(slack, 0.13);
    ribbon->join_turn = (Point){2 * half * half - 1, 2 * half * sqrt(1 - half * half)};
    if (stroke->cap == RELUME_CAP_ROUND) {
        /* Caps are finer than joins, since two of them may be all there is of a dot. */
        ribbon->cap_steps = (int)(M_PI / sqrt(8 * MIN(slack / 2, 0.04))) + 1;
        ribbon->cap_turn = (Point){cos(M_PI / ribbon->cap_steps), -sin(M_PI / ribbon->cap_steps)};
    }
}

void ribbon_begin(Ribbon *ribbon, Point at, Point tangent, RelumeLineCap cap)
{
    ribbon->at = ribbon->first = at;
    ribbon->tangent = ribbon->first_tangent = tangent;
    ribbon->first_cap = cap;
    ribbon->first_index = ribbon->polygons->points.count;
    ribbon->behind = (Shoulder){0, false};
    ribbon->trimmed = INFINITY;
    ribbon->is_safe = false;
    if (polygons_reserve(ribbon->polygons, 1, 1))
        put_both(ribbon, at, tangent);
}

/*
 * Where a curve is tighter than the pen, the pen's two positions cross, and its inner end sweeps a triangle backwards.
 * That side goes to the crossing and back instead, and then round the triangle the other way.
 */
static void put_fold(const Ribbon *ribbon, const Span *span, double sign, double distance)
{
    Point normal = point_normal(span->start), crossing = point_along(span->from, normal, distance);
    Side inner = side_of(ribbon, sign);
    put(inner, crossing);
    put(inner, point_along(span->to, point_normal(span->end), sign * ribbon->radius));
    put(inner, point_along(span->from, normal, sign * ribbon->radius));
    put(inner, crossing);
}

void ribbon_extend(Ribbon *ribbon, const Span *span)
{
    if (!polygons_reserve(ribbon->polygons, MOST_POINTS, MOST_POINTS))
        return;
    if (span->kind == SPAN_CURVE) {
        double sine = point_cross(span->start, span->end);
        double advance = point_dot(point_subtract(span->to, span->from), span->end);
        if (fabs(advance) < ribbon->radius * fabs(sine))
            put_fold(ribbon, span, sine > 0 ? 1 : -1, advance / sine);
        ribbon->trimmed = 0;
    }
    put_both(ribbon, span->to, span->end);
    ribbon->at = span->to;
    ribbon->tangent = span->end;
    ribbon->behind = ribbon_shoulder(ribbon, span);
}

/* The points between the ends of a round join, whose side is `sign`. */
static void put_arc(const Ribbon *ribbon, Point tangent, double sign)
{
    Point turn = {ribbon->join_turn.x, -sign * ribbon->join_turn.y}, direction = ribbon->tangent;
    while (point_dot(direction, tangent) < turn.x && polygons_reserve(ribbon->polygons, MOST_POINTS, MOST_POINTS)) {
        direction = point_rotate(direction, turn);
        put(side_of(ribbon, sign), point_along(ribbon->at, point_normal(direction), sign * ribbon->radius));
    }
}

/*
 * Inside a turn the two spans overlap. Going by way of the centre counts that overlap twice, which is always right but
 * darkens the pixels at its edge. So as much of it is cut away as is known to lie in both spans.
 */
ALWAYS_INLINE void put_inside(Ribbon *ribbon, Side side, Point after, Point corner, double sine, double fullness,
                              double room)
{
    double width = ribbon->radius * sine, depth = width;
    if (width <= room * fullness && width <= room && room > 0) {
        side.items[*side.count - 1] = corner;
        depth = fullness < 1 ? room : width;
    } else if (width <= room) {
        put(side, after);
    } else {
        put(side, ribbon->at);
        put(side, after);
        ribbon->is_safe = true;
    }
    ribbon->is_safe |= ribbon->trimmed + depth < ribbon->behind.room;
    ribbon->trimmed = depth;
}

void ribbon_join(Ribbon *ribbon, Point tangent, Shoulder ahead)
{
    if (!polygons_reserve(ribbon->polygons, MOST_POINTS, MOST_POINTS))
        return;
    double sine = point_cross(ribbon->tangent, tangent), fullness = 1 + point_dot(ribbon->tangent, tangent);
    if (fullness > 1 && fabs(sine) * ribbon->radius < 1e-6) {
        ribbon->tangent = tangent;
        ribbon->trimmed = 0;
        return;
    }
    double sign = sine >= 0 ? 1 : -1, inward = sign * ribbon->radius;
    Point at = ribbon->at, offset = point_scale(point_normal(tangent), inward);
    Point miter = point_scale(point_normal(point_add(ribbon->tangent, tangent)), inward / MAX(fullness, 1e-15));
    double room = MIN(ribbon->behind.room, ahead.room);
    put_inside(ribbon, side_of(ribbon, sign), point_add(at, offset), point_add(at, miter), fabs(sine),
               fullness > 1e-12 ? fullness : -1, room);

    bool is_mitered = fullness >= ribbon->least_miter;
    if (is_mitered) {
        Side outer = side_of(ribbon, -sign);
        *outer.count -= ribbon->behind.is_straight;
        put(outer, point_subtract(at, miter));
    } else if (ribbon->join == RELUME_JOIN_ROUND && is_visible(ribbon, at)) {
        put_arc(ribbon, tangent, -sign);
    }
    if (!(is_mitered && ahead.is_straight) && !ribbon->polygons->failure)
        put(side_of(ribbon, -sign), point_subtract(at, offset));
    ribbon->tangent = tangent;
    ribbon->behind = (Shoulder){0, false};
}

/* The points between the side of the normal and the other, round the end that `outward` points out of. */
static void put_cap(const Ribbon *ribbon, Point at, Point outward, RelumeLineCap cap)
{
    Point offset = point_scale(point_normal(outward), ribbon->radius);
    if (cap == RELUME_CAP_SQUARE && polygons_reserve(ribbon->polygons, 2, 0)) {
        Point tip = point_along(at, outward, ribbon->radius);
        put(side_of(ribbon, 1), point_add(tip, offset));
        put(side_of(ribbon, 1), point_subtract(tip, offset));
    } else if (cap == RELUME_CAP_ROUND && is_visible(ribbon, at) &&
               polygons_reserve(ribbon->polygons, (size_t)ribbon->cap_steps, 0)) {
        for (int i = 1; i < ribbon->cap_steps; i++) {
            offset = point_rotate(offset, ribbon->cap_turn);
            put(side_of(ribbon, 1), point_add(at, offset));
        }
    }
}

static void put_way_back(Polygons *polygons)
{
    size_t count = polygons->spare.count;
    polygons->spare.count = 0;
    if (!polygons_reserve(polygons, count, 0))
        return;
    Point *out = polygons->points.items + polygons->points.count;
    for (size_t i = 0; i < count; i++)
        out[i] = polygons->spare.items[count - 1 - i];
    polygons->points.count += count;
}

void ribbon_end(Ribbon *ribbon, RelumeLineCap cap)
{
    put_cap(ribbon, ribbon->at, ribbon->tangent, cap);
    put_way_back(ribbon->polygons);
    put_cap(ribbon, ribbon->first, point_scale(ribbon->first_tangent, -1), ribbon->first_cap);
    polygons_close(ribbon->polygons);
}

void ribbon_close(Ribbon *ribbon, Shoulder first)
{
    /* A ring has as many joins as spans, so a point in all their overlaps would be cut away altogether. */
    if (!ribbon->is_safe)
        first.room = -1;
    ribbon_join(ribbon, ribbon->first_tangent, first);
    Polygons *polygons = ribbon->polygons;
    if (polygons->failure)
        return;
    polygons->points.items[ribbon->first_index] = polygons->points.items[--polygons->points.count];
    polygons->spare.items[0] = polygons->spare.items[--polygons->spare.count];
    polygons_close(polygons);
    put_way_back(polygons);
    polygons_close(polygons);
}
