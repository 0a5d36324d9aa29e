/*
 * Following a path in spans that are short enough to stroke. The work is done in a space where the pen is round, and
 * where no distance is less than it will be in pixels. A flat pen makes that space far too long one way. That way is
 * then y, and distances along it are weighed down to what they will be, so that the work follows the size in pixels.
 */
#include "geometry/cubic.h"
#include "geometry/dashes.h"

/* A segment that is shorter has no direction. An arc starts about this near to the line that was meant to meet it. */
#define NO_LENGTH 1e-7

/* The outline of a larger pen is as exact as this one's in proportion to its size, and not in pixels. */
#define LARGEST_EXACT_RADIUS 1e7
#define LARGEST_RADIUS 1e100

/* The tangent of the widest angle between a span's chord and its curve. Beyond it thin lines would look thinner. */
#define STEEPEST 0.3
#define DEEPEST_SPLIT 20

/* A pen is flat if it is thinner than this share of its length. */
#define FLAT (1.0 / 16)

/* A thinner pen would overflow the coordinates. At this, even the largest is far thinner than a pixel. */
#define THINNEST 1e-120

typedef struct {
    Ribbon ribbon;
    Dasher dasher;
    Cutter cutter;
    Point at, tangent;
    bool at_corner;

    /* The piece of a curve that is being followed. */
    Polynomial curve;
    Point origin;
    double tolerance;
} Stroker;

typedef struct {
    double t;
    Point at, tangent;
} Sample;

ALWAYS_INLINE void add_span(Stroker *stroker, Point to, Point tangent, double length, SpanKind kind)
{
    Span span = {stroker->at, to, stroker->tangent, tangent, length, kind};
    dasher_add(&stroker->dasher, &span, stroker->at_corner);
    stroker->at = to;
    stroker->tangent = tangent;
    stroker->at_corner = false;
}

ALWAYS_INLINE Point weigh(const Stroker *stroker, Point point)
{
    return point_weigh(point, stroker->cutter.y_weight);
}

/* Gives the distance, or 0 and no direction. */
ALWAYS_INLINE double find_direction(const Stroker *stroker, Point from, Point to, Point *direction)
{
    Point difference = point_subtract(to, from);
    double length = point_length(difference);
    double weighed = stroker->cutter.y_weight < 1 ? point_length(weigh(stroker, difference)) : length;
    if (weighed <= NO_LENGTH + noise_near(weigh(stroker, from)) / 16)
        return 0;
    *direction = (Point){difference.x / length, difference.y / length};
    return length;
}

ALWAYS_INLINE void add_line(Stroker *stroker, Point to)
{
    double length = find_direction(stroker, stroker->at, to, &stroker->tangent);
    stroker->at_corner = true;
    if (length > 0)
        add_span(stroker, to, stroker->tangent, length, SPAN_LINE);
}

ALWAYS_INLINE void add_chord(Stroker *stroker, const Sample *to)
{
    double length = 0;
    if (stroker->dasher.count) {
        /* An arc is longer than its chord by a 24th of the square of its angle. */
        Point turn = point_subtract(to->tangent, stroker->tangent);
        length = point_length(point_subtract(to->at, stroker->at)) * (1 + point_dot(turn, turn) / 24);
    }
    add_span(stroker, to->at, to->tangent, length, SPAN_CURVE);
}

/* Turns the pen on the spot, as at a cusp. */
static void pivot(Stroker *stroker, Point tangent)
{
    Point turn = stroker->ribbon.join_turn;
    turn.y = copysign(turn.y, point_cross(stroker->tangent, tangent));
    while (point_dot(stroker->tangent, tangent) < turn.x && !stroker->ribbon.polygons->failure)
        add_span(stroker, stroker->at, point_rotate(stroker->tangent, turn), 0, SPAN_CURVE);
}

ALWAYS_INLINE Sample sample_at(const Stroker *stroker, double t)
{
    Point slope = polynomial_slope(&stroker->curve, t);
    double speed = point_length(slope);
    return (Sample){t, point_add(stroker->origin, polynomial_value(&stroker->curve, t)),
                    speed > NO_LENGTH ? point_scale(slope, 1 / speed) : stroker->tangent};
}

/* A side strays from its chord by as much as the centre does, and by more as the pen turns. */
ALWAYS_INLINE bool is_one_span(const Stroker *stroker, const Sample *to)
{
    Point chord = point_subtract(to->at, stroker->at);
    double first = fabs(point_cross(stroker->tangent, chord)), last = fabs(point_cross(to->tangent, chord));
    double turn = 1 - point_dot(stroker->tangent, to->tangent);
    return first < STEEPEST * point_dot(stroker->tangent, chord) && last < STEEPEST * point_dot(to->tangent, chord) &&
           (first + last) / 8 + stroker->ribbon.reach * turn / 4 <= stroker->tolerance;
}

static void split(Stroker *stroker, double from, const Sample *to, int depth)
{
    if (stroker->ribbon.polygons->failure)
        return;
    if (is_one_span(stroker, to)) {
        add_chord(stroker, to);
    } else if (depth == DEEPEST_SPLIT ||
               point_magnitude(weigh(stroker, point_subtract(to->at, stroker->at))) < stroker->tolerance / 8) {
        pivot(stroker, to->tangent);
        add_chord(stroker, to);
    } else {
        Sample middle = sample_at(stroker, (from + to->t) / 2);
        split(stroker, from, &middle, depth + 1);
        split(stroker, middle.t, to, depth + 1);
    }
}

static void add_piece(void *context, const Cubic *piece, int steps)
{
    Stroker *stroker = context;
    Sample last = {1, piece->p[3], stroker->tangent};
    for (int i = 2; i >= 0 && find_direction(stroker, piece->p[i], piece->p[3], &last.tangent) == 0;)
        i--;
    if (!steps) {
        add_span(stroker, last.at, last.tangent, stroker->dasher.count ? cubic_length(piece) : 0, SPAN_HIDDEN);
        return;
    }
    stroker->curve = cubic_polynomial(piece);
    stroker->origin = piece->p[0];
    stroker->tolerance = stroker->cutter.tolerance +
                         MAX(noise_near(weigh(stroker, piece->p[0])), noise_near(weigh(stroker, piece->p[3])));
    /* The samples come first, so that their square roots overlap. */
    Sample samples[MAX_CUBIC_STEPS];
    double step = 1.0 / steps;
    for (int i = 1; i < steps; i++)
        samples[i - 1] = sample_at(stroker, i * step);
    samples[steps - 1] = last;
    for (int i = 0; i < steps; i++) {
        if (is_one_span(stroker, &samples[i]))
            add_chord(stroker, &samples[i]);
        else
            split(stroker, i * step, &samples[i], 0);
    }
}

static void add_curve(Stroker *stroker, const Cubic *cubic)
{
    for (int i = 1; i < 4; i++) {
        if (find_direction(stroker, cubic->p[0], cubic->p[i], &stroker->tangent) > 0) {
            stroker->at_corner = true;
            cubic_cut(cubic, &stroker->cutter);
            return;
        }
    }
}

static void add_path(Stroker *stroker, PathView path, const Matrix *matrix)
{
    const Point *points = path.points;
    for (uint32_t i = 0; i < path.verb_count && !stroker->ribbon.polygons->failure;) {
        uint32_t end = i + 1;
        while (end < path.verb_count && path.verbs[end] != VERB_MOVE)
            end++;
        Point start = stroker->at = matrix_apply_confined(matrix, *points++);
        dasher_begin(&stroker->dasher, path.verbs[end - 1] == VERB_CLOSE);
        for (i++; i < end && !stroker->ribbon.polygons->failure; i++) {
            Verb verb = path.verbs[i];
            if (verb == VERB_LINE || verb == VERB_CLOSE) {
                add_line(stroker, verb == VERB_LINE ? matrix_apply_confined(matrix, *points) : start);
            } else {
                Cubic cubic = cubic_from_verb(stroker->at, verb, points, matrix);
                add_curve(stroker, &cubic);
            }
            points += verb_points(verb);
        }
        dasher_end(&stroker->dasher);
    }
}

/* The rim of a pen that is far larger than both the path and the view is never seen, so it may be coarse. */
static double find_reach(double radius, PathView path, const Matrix *matrix, Area visible)
{
    if (radius > 1000) {
        Area bounds = matrix_apply_area(matrix, path_bounds(path));
        double furthest = hypot(MAX(bounds.x1 - visible.x0, visible.x1 - bounds.x0),
                                MAX(bounds.y1 - visible.y0, visible.y1 - bounds.y0));
        if (radius > 2 * furthest)
            radius = MAX(furthest, 1);
    }
    return radius;
}

static void stroke_with_round_pen(Polygons *polygons, PathView path, const Stroke *stroke, double scale,
                                  const Matrix *matrix, Area visible, double y_weight)
{
    double radius = MIN(stroke->width / 2 * scale, LARGEST_RADIUS), reach = find_reach(radius, path, matrix, visible);
    if (!(radius > 0))
        return;
    double margin = radius * (stroke->cap == RELUME_CAP_SQUARE ? M_SQRT2 : 1) + 1;
    Stroker stroker;
    stroker.ribbon = (Ribbon){.polygons = polygons,
                              .visible = area_widen(visible, margin, margin),
                              .radius = radius,
                              .reach = MIN(reach, LARGEST_EXACT_RADIUS),
                              .join = stroke->join};
    ribbon_prepare(&stroker.ribbon, stroke);
    dasher_init(&stroker.dasher, &stroker.ribbon, stroke, scale, visible);
    double tolerance = POLYGON_TOLERANCE * MAX(reach / LARGEST_EXACT_RADIUS, 1);
    /* Even a piece that is nearly straight costs by its length if it has dashes. */
    Area near = stroker.ribbon.visible;
    double longest = stroker.dasher.count ? MAX(near.x1 - near.x0, near.y1 - near.y0) : INFINITY;
    stroker.cutter = (Cutter){near, tolerance, y_weight, longest, add_piece, &stroker};
    stroker.tangent = (Point){1, 0};
    add_path(&stroker, path, matrix);
}

/* A round pen may be turned at will. This turns it so that `squash` keeps the length of x, and shortens only y. */
static Matrix align(const Matrix *squash, double thickness)
{
    double xx = squash->a * squash->a + squash->c * squash->c, yy = squash->b * squash->b + squash->d * squash->d;
    double xy = squash->a * squash->b + squash->c * squash->d, least = thickness * thickness;
    Point axis = xx > yy ? (Point){xx - least, xy} : (Point){xy, yy - least};
    axis = point_scale(axis, 1 / point_length(axis));
    return (Matrix){axis.x, axis.y, -axis.y * thickness, axis.x * thickness, 0, 0};
}

RelumeStatus polygons_stroke(Polygons *polygons, PathView path, const Stroke *stroke, const Matrix *matrix,
                             Area visible)
{
    polygons_clear(polygons);
    Matrix pen = matrix_multiply(matrix, &stroke->pen), inverse;
    double scale = matrix_stretch(&pen);
    Matrix squash = {pen.a / scale, pen.b / scale, pen.c / scale, pen.d / scale, 0, 0};
    /* A round pen is its own mirror image, so the winding need not depend on the matrix. */
    if (squash.a * squash.d < squash.b * squash.c)
        squash = (Matrix){-squash.a, -squash.b, squash.c, squash.d, 0, 0};
    double thickness = squash.a * squash.d - squash.b * squash.c;
    if (thickness > 0 && thickness < FLAT) {
        thickness = MAX(thickness, THINNEST);
        squash = align(&squash, thickness);
    }
    if (!matrix_invert(&squash, &inverse))
        return RELUME_OK;
    if (thickness > 1 - 1e-12) {
        stroke_with_round_pen(polygons, path, stroke, scale, matrix, area_widen(visible, 0, 0), 1);
    } else {
        Matrix unsquashed = matrix_multiply(&inverse, matrix);
        Area area = area_widen(matrix_apply_area(&inverse, visible), 0, 0);
        stroke_with_round_pen(polygons, path, stroke, scale, &unsquashed, area, MIN(thickness / FLAT, 1));
        for (size_t i = 0; i < polygons->points.count; i++)
            polygons->points.items[i] = matrix_apply(&squash, polygons->points.items[i]);
    }
    return polygons_conclude(polygons);
}

Area stroke_bounds(const Stroke *stroke, Area bounds)
{
    /* A slight turn has a miter whatever the join, which stands out by up to a fiftieth of the radius. */
    double radii = stroke->cap == RELUME_CAP_SQUARE ? M_SQRT2 : 1.02;
    if (stroke->join == RELUME_JOIN_MITER)
        radii = MAX(radii, stroke->miter_limit);
    double reach = confine(stroke->width / 2 * radii);
    const Matrix *pen = &stroke->pen;
    return area_widen(bounds, reach * point_length((Point){pen->a, pen->c}),
                      reach * point_length((Point){pen->b, pen->d}));
}
