/* Arcs, ellipses and rectangles, as lines and cubic curves. */
#include "geometry/building.h"
#include "geometry/vector.h"

#define TURN (2 * M_PI)

/* Eight cubics stray from a circle by 4.2 millionths of its radius, and twice as many by a 64th of that. */
#define FEWEST_CUBICS 8
#define MOST_CUBICS 128
#define ERROR_OF_FEWEST 4.3e-6
#define ARC_TOLERANCE 0.005

/* What one call adds, gathered so that a path takes all of it or none. */
typedef struct {
    Point points[3 * MOST_CUBICS + 8];
    uint8_t verbs[MOST_CUBICS + 8];
    uint32_t point_count, verb_count;
    double stretch; /* of the path's transform */
} Shape;

static void shape_init(Shape *shape, const RelumePath *path)
{
    shape->point_count = shape->verb_count = 0;
    shape->stretch = path->transform ? matrix_stretch(path->transform) : 1;
}

static void shape_add(Shape *shape, Verb verb, Point point)
{
    shape->verbs[shape->verb_count++] = (uint8_t)verb;
    shape->points[shape->point_count++] = point;
}

static void shape_commit(const Shape *shape, RelumePath *path)
{
    path_append(path, (PathView){shape->points, shape->verbs, shape->point_count, shape->verb_count});
}

/* Goes on from the last point along the ellipse that `axes` makes of the unit circle, where that point is `unit`. */
static void shape_add_arc(Shape *shape, const Matrix *axes, Point unit, double sweep)
{
    int per_turn = FEWEST_CUBICS;
    double error = matrix_stretch(axes) * shape->stretch * ERROR_OF_FEWEST;
    for (; error > ARC_TOLERANCE && per_turn < MOST_CUBICS; per_turn *= 2)
        error /= 64;
    int count = (int)ceil(fabs(sweep) / TURN * per_turn * (1 - 1e-9));
    if (!count)
        return;
    double step = sweep / count, handle = tan(step / 4) * 4 / 3;
    Point turn = {cos(step), sin(step)};
    for (int i = 0; i < count; i++) {
        shape->points[shape->point_count++] = matrix_apply(axes, point_along(unit, point_normal(unit), handle));
        unit = point_rotate(unit, turn);
        shape->points[shape->point_count++] = matrix_apply(axes, point_along(unit, point_normal(unit), -handle));
        shape_add(shape, VERB_CUBIC, matrix_apply(axes, unit));
    }
}

static bool are_finite(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return false;
    return true;
}

static bool check_radius(RelumePath *path, double radius)
{
    if (radius < 0)
        path_fail(path, RELUME_ERR_INVALID_ARGUMENT, "a radius in the path is negative");
    return !path->failure;
}

/* From 0 to a whole turn. As in browsers, an end that lies whole turns behind the start gives a whole turn. */
static double clockwise_sweep(double start, double end)
{
    double sweep = confine(end - start);
    if (fabs(fabs(sweep) - TURN) < 1e-12)
        return TURN;
    return sweep >= 0 ? MIN(sweep, TURN) : TURN - fmod(-sweep, TURN);
}

void relume_path_ellipse(RelumePath *path, double x, double y, double radius_x, double radius_y, double rotation,
                         double start, double end, bool counterclockwise)
{
    const double numbers[] = {x, y, radius_x, radius_y, rotation, start, end};
    if (!path_is_usable(path) || !are_finite(numbers, COUNT_OF(numbers)) ||
        !check_radius(path, MIN(radius_x, radius_y)))
        return;
    double sweep = counterclockwise ? -clockwise_sweep(end, start) : clockwise_sweep(start, end);
    Point tilt = {cos(rotation), sin(rotation)}, unit = {cos(start), sin(start)};
    Matrix axes = {radius_x * tilt.x, radius_x * tilt.y, -radius_y * tilt.y, radius_y * tilt.x, x, y};
    Shape shape;
    shape_init(&shape, path);
    shape_add(&shape, VERB_LINE, matrix_apply(&axes, unit));
    if (radius_x > 0 || radius_y > 0)
        shape_add_arc(&shape, &axes, unit, sweep);
    if (fabs(sweep) == TURN)
        shape.points[shape.point_count - 1] = shape.points[0];
    shape_commit(&shape, path);
}

void relume_path_arc(RelumePath *path, double x, double y, double radius, double start, double end,
                     bool counterclockwise)
{
    relume_path_ellipse(path, x, y, radius, radius, 0, start, end, counterclockwise);
}

/* False if the points are no further apart than the rounding of a transform and its inverse could put them. */
static bool find_direction(Point from, Point to, double noise, Point *direction)
{
    Point difference = point_subtract(to, from);
    double length = point_length(difference);
    *direction = (Point){difference.x / length, difference.y / length};
    return length > noise && isfinite(length);
}

void relume_path_arc_to(RelumePath *path, double x1, double y1, double x2, double y2, double radius)
{
    const double numbers[] = {x1, y1, x2, y2, radius};
    if (!path_is_usable(path) || !are_finite(numbers, COUNT_OF(numbers)))
        return;
    if (!path->verbs.count)
        relume_path_move_to(path, x1, y1);
    if (!check_radius(path, radius) || !path->verbs.count)
        return;
    Point corner = {x1, y1}, in, out;
    Matrix inverse = MATRIX_IDENTITY;
    bool is_invertible = !path->transform || matrix_invert(path->transform, &inverse);
    double noise = 1e-13 * (point_magnitude(corner) + point_magnitude((Point){inverse.e, inverse.f}));
    if (!is_invertible || radius == 0 ||
        !find_direction(matrix_apply(&inverse, path_last_point(path)), corner, noise, &in) ||
        !find_direction(corner, (Point){x2, y2}, 0, &out) || fabs(point_cross(in, out)) < 1e-10) {
        relume_path_line_to(path, x1, y1);
        return;
    }
    double sine = point_cross(in, out), cosine = point_dot(in, out);
    double reach = radius * (cosine > 0 ? fabs(sine) / (1 + cosine) : (1 - cosine) / fabs(sine));
    Point first = point_along(corner, in, -reach), inward = point_scale(point_normal(in), copysign(radius, sine));
    Matrix axes = {-inward.x, -inward.y, in.x * radius, in.y * radius, first.x + inward.x, first.y + inward.y};
    Shape shape;
    shape_init(&shape, path);
    shape_add(&shape, VERB_LINE, first);
    shape_add_arc(&shape, &axes, (Point){1, 0}, atan2(fabs(sine), cosine));
    shape.points[shape.point_count - 1] = point_along(corner, out, reach);
    shape_commit(&shape, path);
}

void relume_path_rect(RelumePath *path, RelumeRect rect)
{
    static const uint8_t verbs[] = {VERB_MOVE, VERB_LINE, VERB_LINE, VERB_LINE, VERB_CLOSE};
    double right = rect.x + rect.width, bottom = rect.y + rect.height;
    const Point points[] = {{rect.x, rect.y}, {right, rect.y}, {right, bottom}, {rect.x, bottom}};
    if (path_is_usable(path))
        path_append(path, (PathView){points, verbs, COUNT_OF(points), COUNT_OF(verbs)});
}

/* The factor, up to 1, that makes two radii fit along a side. Halving keeps their sum finite. */
static double fit(double side, double first, double second)
{
    double room = fabs(side) / 2, wanted = first / 2 + second / 2;
    return wanted > room ? room / wanted : 1;
}

/* A line to the corner and the curve round it, which starts at `corner` + `before` and ends at `corner` + `after`. */
static void shape_add_corner(Shape *shape, Point corner, Point before, Point after)
{
    Point first = point_add(corner, before), last = point_add(corner, after), centre = point_add(first, after);
    shape_add(shape, VERB_LINE, first);
    if (point_magnitude(before) > 0 && point_magnitude(after) > 0) {
        Matrix axes = {-after.x, -after.y, -before.x, -before.y, centre.x, centre.y};
        shape_add_arc(shape, &axes, (Point){1, 0}, TURN / 4);
        shape->points[shape->point_count - 1] = last;
    } else if (!point_equals(first, last)) {
        shape_add(shape, VERB_LINE, last);
    }
}

void relume_path_round_rect(RelumePath *path, RelumeRect rect, const RelumePoint radii[4])
{
    if (!path_is_usable(path) || !are_finite((double[]){rect.x, rect.y, rect.width, rect.height}, 4))
        return;
    if (!radii) {
        path_fail(path, RELUME_ERR_INVALID_ARGUMENT, "the radii of a rounded rectangle are NULL");
        return;
    }
    for (int i = 0; i < 4; i++)
        if (!point_is_finite(radii[i]) || !check_radius(path, MIN(radii[i].x, radii[i].y)))
            return;
    double scale = fmin(fmin(fit(rect.width, radii[0].x, radii[1].x), fit(rect.height, radii[1].y, radii[2].y)),
                        fmin(fit(rect.width, radii[2].x, radii[3].x), fit(rect.height, radii[3].y, radii[0].y)));
    /* A negative size mirrors the whole figure, and its winding with it. */
    double across = copysign(scale, rect.width), down = copysign(scale, rect.height);
    double right = rect.x + rect.width, bottom = rect.y + rect.height;
    Shape shape;
    shape_init(&shape, path);
    shape_add(&shape, VERB_MOVE, (Point){rect.x + radii[0].x * across, rect.y});
    shape_add_corner(&shape, (Point){right, rect.y}, (Point){-radii[1].x * across, 0}, (Point){0, radii[1].y * down});
    shape_add_corner(&shape, (Point){right, bottom}, (Point){0, -radii[2].y * down}, (Point){-radii[2].x * across, 0});
    shape_add_corner(&shape, (Point){rect.x, bottom}, (Point){radii[3].x * across, 0}, (Point){0, -radii[3].y * down});
    shape_add_corner(&shape, (Point){rect.x, rect.y}, (Point){0, radii[0].y * down}, (Point){radii[0].x * across, 0});
    shape.verbs[shape.verb_count++] = VERB_CLOSE;
    shape_add(&shape, VERB_MOVE, (Point){rect.x, rect.y});
    shape_commit(&shape, path);
}
