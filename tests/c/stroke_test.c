/* Strokes, against slow models of what they cover. */
#include "support.h"

#include "geometry/cubic.h"
#include "geometry/polygons.h"

#include <float.h>

#define SAMPLES 400 /* of a curve, in the models */
#define VIEW ((Area){0, 0, 100, 100})

typedef struct {
    RelumePath path;
    Polygons polygons;
    Stroke stroke;
    double dashes[4];
    uint64_t seed;
    ARRAY(Point) line; /* the model of the centre line */
} Easel;

#define EASEL_TEST(test) cmocka_unit_test_setup_teardown(test, easel_set_up, easel_tear_down)

static int easel_set_up(void **state)
{
    Easel *easel = *state = calloc(1, sizeof *easel);
    if (!easel)
        return 1;
    easel->seed = 1;
    easel->stroke = (Stroke){.width = 2, .miter_limit = 10, .pen = MATRIX_IDENTITY, .dashes = easel->dashes};
    return 0;
}

static int easel_tear_down(void **state)
{
    Easel *easel = *state;
    path_finish(&easel->path);
    polygons_finish(&easel->polygons);
    free(easel->line.items);
    free(easel);
    return 0;
}

static double between(Easel *easel, double low, double high)
{
    return low + (high - low) * random_below(&easel->seed, 1 << 30) / (1 << 30);
}

static Point random_point(Easel *easel, double low, double high)
{
    double x = between(easel, low, high);
    return (Point){x, between(easel, low, high)};
}

static void dash(Easel *easel, double on, double off, double offset)
{
    easel->dashes[0] = on;
    easel->dashes[1] = off;
    easel->stroke.dash_count = 2;
    easel->stroke.dash_offset = offset;
}

static RelumeStatus trace(Easel *easel)
{
    return polygons_stroke(&easel->polygons, path_view(&easel->path), &easel->stroke, &MATRIX_IDENTITY, VIEW);
}

static void trace_svg(Easel *easel, const char *data)
{
    relume_path_reset(&easel->path);
    relume_path_add_svg(&easel->path, data);
    assert_int_equal(trace(easel), RELUME_OK);
}

/* Also checks that the winding there has the one sign that a stroke has. */
static bool covers(const Easel *easel, double x, double y)
{
    const Polygons *polygons = &easel->polygons;
    int winding = 0;
    uint32_t at = 0;
    for (size_t i = 0; i < polygons->ends.count; i++) {
        for (uint32_t previous = polygons->ends.items[i] - 1; at < polygons->ends.items[i]; previous = at++) {
            Point from = polygons->points.items[previous], to = polygons->points.items[at];
            if ((from.y <= y) != (to.y <= y) && from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x) < x)
                winding += to.y > y ? 1 : -1;
        }
    }
    assert_true(winding >= 0);
    return winding;
}

/* Overlaps count twice, as they do in a rasteriser's pixels. */
static double ink(const Easel *easel)
{
    const Polygons *polygons = &easel->polygons;
    double sum = 0;
    uint32_t at = 0;
    for (size_t i = 0; i < polygons->ends.count; i++)
        for (uint32_t previous = polygons->ends.items[i] - 1; at < polygons->ends.items[i]; previous = at++)
            sum += point_cross(polygons->points.items[at], polygons->points.items[previous]) / 2;
    return sum;
}

static void extend_line(Easel *easel, Point point)
{
    Point *added = ARRAY_PUSH(&easel->line);
    if (added)
        *added = point;
    assert_non_null(added);
}

/* Points on a coarse grid give cusps, reversals and segments of no length. */
static void make_random_path(Easel *easel, bool has_curves, bool is_closed, double size)
{
    double grid = has_curves && random_below(&easel->seed, 2) ? size / 2 : 1e-9;
    relume_path_reset(&easel->path);
    easel->line.count = 0;
    Cubic cubic = {0};
    for (uint32_t i = 0, count = 2 + random_below(&easel->seed, 4); i < count; i++) {
        Point *p = cubic.p;
        p[0] = p[3];
        for (int j = 1; j < 4; j++) {
            p[j] = random_point(easel, -size / 2, size / 2);
            p[j] = (Point){50 + round(p[j].x / grid) * grid, 50 + round(p[j].y / grid) * grid};
        }
        if (i && has_curves && random_below(&easel->seed, 3)) {
            relume_path_cubic_to(&easel->path, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
            Polynomial curve = cubic_polynomial(&cubic);
            for (int j = 1; j < SAMPLES; j++)
                extend_line(easel, point_add(p[0], polynomial_value(&curve, (double)j / SAMPLES)));
        } else {
            relume_path_line_to(&easel->path, p[3].x, p[3].y);
        }
        extend_line(easel, p[3]);
    }
    if (is_closed) {
        relume_path_close(&easel->path);
        extend_line(easel, easel->line.items[0]);
    }
}

/* In the pen's space, to the nearest dash. */
static double distance_to_line(const Easel *easel, Point point)
{
    Matrix inverse;
    assert_true(matrix_invert(&easel->stroke.pen, &inverse));
    bool is_dashed = easel->stroke.dash_count;
    double on = is_dashed ? easel->dashes[0] : 1e9, period = on + (is_dashed ? easel->dashes[1] : 0);
    double nearest = INFINITY, phase = easel->stroke.dash_offset;
    for (size_t i = 1; i < easel->line.count; i++) {
        Point from = matrix_apply(&inverse, point_subtract(easel->line.items[i - 1], point));
        Point step = point_subtract(matrix_apply(&inverse, point_subtract(easel->line.items[i], point)), from);
        double length = point_length(step);
        for (int n = (int)floor(phase / period); length > 1e-9 && n * period < phase + length; n++) {
            double low = MAX(n * period - phase, 0), high = MIN(n * period + on - phase, length);
            double along = CLAMP(-point_dot(from, step) / length, low, high);
            if (low <= high)
                nearest = fmin(nearest, point_length(point_along(from, step, along / length)));
        }
        phase += length;
    }
    return nearest;
}

static void check_distances(Easel *easel, int round, double margin)
{
    easel->stroke.cap = RELUME_CAP_ROUND;
    easel->stroke.join = RELUME_JOIN_ROUND;
    assert_int_equal(trace(easel), RELUME_OK);
    Area bounds = stroke_bounds(&easel->stroke, path_bounds(path_view(&easel->path)));
    for (int i = 0; i < 60; i++) {
        Point point = random_point(easel, 0, 100);
        double beyond = distance_to_line(easel, point) - easel->stroke.width / 2;
        if (fabs(beyond) > margin && covers(easel, point.x, point.y) != (beyond < 0))
            fail_msg("round %d: (%g, %g) is %g beyond the edge", round, point.x, point.y, beyond);
        assert_true(beyond > 0 ||
                    (point.x >= bounds.x0 && point.x <= bounds.x1 && point.y >= bounds.y0 && point.y <= bounds.y1));
        bool contains;
        if (i % 10 == 0 && fabs(beyond) > margin / 4) {
            assert_int_equal(path_contains(path_view(&easel->path), &easel->stroke, 0, point, &contains), RELUME_OK);
            assert_int_equal(contains, beyond < 0);
        }
    }
}

static void a_round_pen_covers_what_is_within_its_radius(void **state)
{
    Easel *easel = *state;
    for (int round = 0; round < 600; round++) {
        make_random_path(easel, true, round % 2, exp(between(easel, 0, 6)));
        easel->stroke.width = exp(between(easel, 0, 4.5));
        easel->stroke.pen = round % 3 ? MATRIX_IDENTITY : (Matrix){-1, 0.5, between(easel, 0, 2), 1, 0, 0};
        check_distances(easel, round, 0.2);
    }
}

static void dashes_are_where_their_lengths_put_them(void **state)
{
    Easel *easel = *state;
    for (int round = 0; round < 400; round++) {
        make_random_path(easel, true, round % 2, exp(between(easel, 3, 6)));
        easel->stroke.width = exp(between(easel, 1, 3.5));
        easel->stroke.pen = round % 3 ? MATRIX_IDENTITY : (Matrix){2, 0, 0, 1, 0, 0};
        Point lengths = random_point(easel, 1, 80);
        dash(easel, round % 5 ? lengths.x : 0, lengths.y, between(easel, -200, 200));
        check_distances(easel, round, 0.3);
    }
}

static bool is_in_triangle(Point point, Point a, Point b, Point c)
{
    bool first = point_cross(point_subtract(b, a), point_subtract(point, a)) > 0;
    return first == (point_cross(point_subtract(c, b), point_subtract(point, b)) > 0) &&
           first == (point_cross(point_subtract(a, c), point_subtract(point, c)) > 0);
}

static Point direction_of(Point from, Point to)
{
    return point_scale(point_subtract(to, from), 1 / point_length(point_subtract(to, from)));
}

/* A rectangle for each line, and a triangle or two for each join. */
static bool is_in_a_part(const Easel *easel, bool is_closed, Point point)
{
    const Point *p = easel->line.items;
    size_t last = easel->line.count - 1;
    double radius = easel->stroke.width / 2, cap = easel->stroke.cap == RELUME_CAP_SQUARE && !is_closed ? radius : 0;
    for (size_t i = 1; i <= last; i++) {
        Point in = direction_of(p[i - 1], p[i]);
        if (fabs(point_cross(in, point_subtract(point, p[i]))) < radius &&
            point_dot(in, point_subtract(point, p[i - 1])) > (i == 1 ? -cap : 0) &&
            point_dot(in, point_subtract(point, p[i])) < (i == last ? cap : 0))
            return true;
        if (i == last && !is_closed)
            break;
        Point out = direction_of(p[i], p[i % last + 1]);
        double outward = -copysign(radius, point_cross(in, out)), half = acos(point_dot(in, out)) / 2;
        Point a = point_along(p[i], point_normal(in), outward), b = point_along(p[i], point_normal(out), outward);
        bool has_miter = easel->stroke.join == RELUME_JOIN_MITER && 1 / cos(half) <= easel->stroke.miter_limit;
        if (is_in_triangle(point, p[i], a, b) ||
            (has_miter && is_in_triangle(point, a, b, point_along(a, in, radius * tan(half)))))
            return true;
    }
    return false;
}

static void lines_are_the_union_of_their_rectangles_and_joins(void **state)
{
    Easel *easel = *state;
    for (int round = 0; round < 3000; round++) {
        bool is_closed = round % 2;
        make_random_path(easel, false, is_closed, exp(between(easel, 2, 5.5)));
        easel->stroke.width = between(easel, 1, 80);
        easel->stroke.miter_limit = between(easel, 0.5, 8);
        easel->stroke.cap = round % 3 ? RELUME_CAP_BUTT : RELUME_CAP_SQUARE;
        easel->stroke.join = round % 5 < 2 ? RELUME_JOIN_BEVEL : RELUME_JOIN_MITER;
        if (is_closed && easel->line.count == 3)
            continue;
        assert_int_equal(trace(easel), RELUME_OK);
        for (int i = 0; i < 100; i++) {
            Point point = random_point(easel, 0, 100);
            bool covered = covers(easel, point.x, point.y), agrees = covered == is_in_a_part(easel, is_closed, point);
            for (int angle = 0; angle < 6 && !agrees; angle++)
                agrees =
                    covered == is_in_a_part(easel, is_closed, point_along(point, (Point){cos(angle), sin(angle)}, 0.1));
            if (!agrees)
                fail_msg("round %d: (%g, %g)", round, point.x, point.y);
        }
    }
}

static void a_pen_wider_than_a_ring_fills_it(void **state)
{
    Easel *easel = *state;
    for (int width = 11; width < 40; width++) {
        easel->stroke.width = width;
        trace_svg(easel, "M45 45h10v10h-10z");
        assert_true(covers(easel, 50, 50));
        trace_svg(easel, "M45 50a5 5 0 0 1 10 0a5 5 0 0 1 -10 0z");
        assert_true(covers(easel, 50.1, 50.2));
    }
}

static void a_pen_wider_than_a_bend_sweeps_beyond_its_centre(void **state)
{
    Easel *easel = *state;
    easel->stroke.width = 80;
    trace_svg(easel, "M60 50A10 10 0 0 1 50 60");
    assert_true(covers(easel, 80, 80) && covers(easel, 35, 36));
    assert_false(covers(easel, 25, 25) || covers(easel, 45, 55) || covers(easel, 55, 45));
}

static void segments_of_no_length_have_no_caps_or_joins(void **state)
{
    Easel *easel = *state;
    easel->stroke.cap = RELUME_CAP_ROUND;
    trace_svg(easel, "M5 5L5 5 M9 9Z M7 7C7 7 7 7 7 7Z M1 1");
    assert_int_equal(easel->polygons.ends.count, 0);
    trace_svg(easel, "M10 10H50 l1e-13 -1e-13 L90 10");
    assert_float_equal(ink(easel), 160 + M_PI, 0.2);
}

static void thin_lines_have_the_same_ink_however_they_are_divided(void **state)
{
    Easel *easel = *state;
    easel->stroke.width = 0.5;
    for (int count = 12; count < 20000; count *= 3) {
        relume_path_reset(&easel->path);
        for (int i = 0; i < count; i++)
            relume_path_line_to(&easel->path, 50 + 9 * cos(2 * M_PI * i / count), 50 + 9 * sin(2 * M_PI * i / count));
        relume_path_close(&easel->path);
        for (RelumeLineJoin join = RELUME_JOIN_MITER; join <= RELUME_JOIN_BEVEL; join++) {
            easel->stroke.join = join;
            assert_int_equal(trace(easel), RELUME_OK);
            assert_float_equal(ink(easel) / (9 * count * sin(M_PI / count)), 1, 0.005);
            assert_in_range(easel->polygons.points.count, 2 * count, 3 * count);
        }
    }
}

static void dashes_join_round_corners_and_the_start_of_a_ring(void **state)
{
    Easel *easel = *state;
    easel->stroke.width = 10;
    dash(easel, 30, 10, 10);
    trace_svg(easel, "M10 10h40v40h-40z");
    assert_true(covers(easel, 6, 6) && covers(easel, 54, 54));
    assert_false(covers(easel, 35, 10));
    dash(easel, 40, 40, 0);
    trace_svg(easel, "M10 10h40v40h-40z");
    assert_float_equal(ink(easel), 800, 1e-3);

    easel->stroke.cap = RELUME_CAP_SQUARE;
    dash(easel, 0, 50, 0);
    trace_svg(easel, "M10 10l60 80");
    assert_float_equal(ink(easel), 200, 1e-3);
    assert_true(covers(easel, 39, 56.5));
}

static void what_is_out_of_view_costs_little(void **state)
{
    Easel *easel = *state;
    dash(easel, 6, 4, 0);
    trace_svg(easel, "M-1000000003 50H1e9");
    assert_true(covers(easel, 17.1, 50) && covers(easel, 22.9, 50) && !covers(easel, 23.1, 50));
    assert_in_range(easel->polygons.points.count, 40, 80);

    /* The top of the circle is a billion pixels along it. */
    relume_path_reset(&easel->path);
    relume_path_arc(&easel->path, 50, 50 + 1e9, 1e9, -M_PI / 2 - 1, 0, false);
    assert_int_equal(trace(easel), RELUME_OK);
    assert_true(covers(easel, 50.2, 50.9) && covers(easel, 55.8, 49.1));
    assert_false(covers(easel, 49.8, 50) || covers(easel, 53, 51.1));
    assert_in_range(easel->polygons.points.count, 40, 500);

    easel->stroke.width = 10;
    easel->stroke.miter_limit = 1000;
    dash(easel, 1e300, 5, -3);
    trace_svg(easel, "M-2000 40Q-1000 45 -200 50Q-1000 55 -2000 60");
    assert_true(covers(easel, 50, 50));
}

static void very_fine_dashes_keep_their_share_of_ink(void **state)
{
    Easel *easel = *state;
    dash(easel, 1e-30, 3e-30, 0);
    trace_svg(easel, "M10 50H90");
    assert_float_equal(ink(easel), 40, 0.1);
    Area vast = {0, 0, 1e9, 100};
    relume_path_line_to(&easel->path, 1e9, 50);
    assert_int_equal(polygons_stroke(&easel->polygons, path_view(&easel->path), &easel->stroke, &MATRIX_IDENTITY, vast),
                     RELUME_ERR_LIMIT);
}

static void fill_with_odd_numbers(Easel *easel, double *numbers, size_t count)
{
    static const double odd[] = {0, 1, 50, 5e-324, 1e-300, 1e-150, 1e-7, 1e9, 1e17, 1e150, 1e300, DBL_MAX};
    for (size_t i = 0; i < count; i++) {
        numbers[i] =
            random_below(&easel->seed, 3) ? between(easel, 0, 100) : odd[random_below(&easel->seed, COUNT_OF(odd))];
        numbers[i] *= random_below(&easel->seed, 4) ? 1 : -1;
    }
}

static void check_finite(const Easel *easel, RelumeStatus status)
{
    assert_true(status == RELUME_OK || status == RELUME_ERR_LIMIT);
    bool is_finite = true;
    for (size_t i = 0; i < easel->polygons.points.count; i++)
        is_finite &= point_is_finite(easel->polygons.points.items[i]);
    assert_true(is_finite);
}

static void odd_numbers_give_finite_polygons(void **state)
{
    Easel *easel = *state;
    RelumePath *path = &easel->path;
    for (int round = 0; round < 400; round++) {
        double n[32];
        fill_with_odd_numbers(easel, n, COUNT_OF(n));
        relume_path_reset(path);
        relume_path_cubic_to(path, n[0], n[1], n[2], n[3], n[4], n[5]);
        relume_path_arc_to(path, n[6], n[7], n[8], n[9], fabs(n[10]));
        relume_path_ellipse(path, n[11], n[12], fabs(n[13]), fabs(n[14]), n[15], n[16], n[17], round % 2);
        Point radii = {fabs(n[18]), fabs(n[19])};
        relume_path_round_rect(path, (RelumeRect){n[0], n[2], n[4], n[6]}, (Point[]){radii, {1, 1}, radii, radii});
        assert_true(path_is_valid(path_view(path)));
        Matrix matrix = round % 4 ? MATRIX_IDENTITY : (Matrix){n[20], n[21], n[22], n[23], n[24], n[25]};
        dash(easel, fabs(n[26]), fabs(n[27]), n[28]);
        easel->stroke.dash_count = round % 5 ? 0 : 2;
        easel->stroke.width = fabs(n[29]) + DBL_TRUE_MIN;
        easel->stroke.miter_limit = fabs(n[30]) + DBL_TRUE_MIN;
        easel->stroke.cap = (RelumeLineCap)(round % 3);
        easel->stroke.join = (RelumeLineJoin)(round / 3 % 3);
        check_finite(easel, polygons_fill(&easel->polygons, path_view(path), &matrix, VIEW));
        check_finite(easel, polygons_stroke(&easel->polygons, path_view(path), &easel->stroke, &matrix, VIEW));
    }
}

static Matrix flat_pen(double thickness, double angle, double twist)
{
    Matrix turn = {cos(angle), sin(angle), -sin(angle) * thickness, cos(angle) * thickness, 0, 0};
    return matrix_multiply(&turn, &(Matrix){cos(twist), sin(twist), -sin(twist), cos(twist), 0, 0});
}

static void a_flat_pen_sweeps_its_length_at_little_cost(void **state)
{
    Easel *easel = *state;
    relume_path_ellipse(&easel->path, 50, 50, 30, 30, 0, 0, 2 * M_PI, false);
    relume_path_close(&easel->path);
    easel->stroke.width = 10;
    PathView path = path_view(&easel->path);
    static const double thicknesses[] = {1e-3, 1e-6, 1e-12, 6e-17, 1e-30, 1e-200};
    for (size_t i = 0; i < 2 * COUNT_OF(thicknesses); i++) {
        double thickness = thicknesses[i / 2], angle = i % 2 ? 0.7 : 0;
        easel->stroke.pen = flat_pen(thickness, angle, thickness > 1e-13 ? angle : 0);
        assert_int_equal(polygons_stroke(&easel->polygons, path, &easel->stroke, &MATRIX_IDENTITY, VIEW), RELUME_OK);
        assert_in_range(easel->polygons.points.count, 50, 1000);
        for (int probe = 0; probe < 300; probe++) {
            Point at = random_point(easel, -40, 40), own = point_rotate(at, (Point){cos(angle), -sin(angle)});
            double nearest = hypot(MAX(fabs(own.x) - 5, 0), own.y), furthest = hypot(fabs(own.x) + 5, own.y);
            bool contains;
            path_contains(path, &easel->stroke, RELUME_NONZERO, point_add(at, (Point){50, 50}), &contains);
            if (fabs(nearest - 30) > 0.2 && fabs(furthest - 30) > 0.2)
                assert_int_equal(contains, nearest < 30 && furthest > 30);
        }
    }
}

static void make_random_curves(Easel *easel)
{
    double size = pow(10, between(easel, -2, (double[]){4, 4, 4, 20, 300}[random_below(&easel->seed, 5)]));
    Point p[4];
    for (int i = 0; i < 4; i++)
        p[i] = i && !random_below(&easel->seed, 6) ? p[i - 1] : random_point(easel, 50 - size, 50 + size);
    relume_path_reset(&easel->path);
    relume_path_move_to(&easel->path, p[0].x, p[0].y);
    if (random_below(&easel->seed, 4))
        relume_path_cubic_to(&easel->path, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
    else
        relume_path_line_to(&easel->path, p[1].x, p[1].y);
    if (random_below(&easel->seed, 2))
        relume_path_close(&easel->path);
}

static void no_outline_has_more_points_than_its_estimate(void **state)
{
    Easel *easel = *state;
    Stroke *stroke = &easel->stroke;
    for (int round = 0; round < 5000; round++) {
        make_random_curves(easel);
        double thickness = pow(10, -between(easel, 0, (double[]){0, 2, 20, 300}[round % 4]));
        double angle = round % 7 < 3 ? 0 : between(easel, 0, 7);
        stroke->pen = flat_pen(thickness, angle, round % 11 < 5 ? 0 : between(easel, 0, 7));
        stroke->width = pow(10, between(easel, -2, round % 13 ? 3 : 9));
        stroke->cap = (RelumeLineCap)(round % 3);
        stroke->join = (RelumeLineJoin)(round / 3 % 3);
        double period = pow(10, between(easel, -1, 4)) / thickness;
        dash(easel, period * between(easel, 0, 1), period, 0);
        stroke->dash_count = round % 5 ? 0 : 2;
        PathView path = path_view(&easel->path);
        double side = round % 17 < 8 ? 100 : 16384;
        Area view = {0, 0, side, side};
        assert_int_equal(polygons_fill(&easel->polygons, path, &MATRIX_IDENTITY, view), RELUME_OK);
        assert_true((double)easel->polygons.points.count <= polygons_estimate(path, NULL, 2 * side).points);
        double estimate = polygons_estimate(path, stroke, 2 * side).points;
        if (!(estimate < MAX_POLYGON_POINTS))
            continue;
        assert_int_equal(polygons_stroke(&easel->polygons, path, stroke, &MATRIX_IDENTITY, view), RELUME_OK);
        assert_true((double)easel->polygons.points.count <= estimate);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EASEL_TEST(a_round_pen_covers_what_is_within_its_radius),
        EASEL_TEST(dashes_are_where_their_lengths_put_them),
        EASEL_TEST(lines_are_the_union_of_their_rectangles_and_joins),
        EASEL_TEST(a_pen_wider_than_a_ring_fills_it),
        EASEL_TEST(a_pen_wider_than_a_bend_sweeps_beyond_its_centre),
        EASEL_TEST(segments_of_no_length_have_no_caps_or_joins),
        EASEL_TEST(thin_lines_have_the_same_ink_however_they_are_divided),
        EASEL_TEST(dashes_join_round_corners_and_the_start_of_a_ring),
        EASEL_TEST(what_is_out_of_view_costs_little),
        EASEL_TEST(very_fine_dashes_keep_their_share_of_ink),
        EASEL_TEST(odd_numbers_give_finite_polygons),
        EASEL_TEST(a_flat_pen_sweeps_its_length_at_little_cost),
        EASEL_TEST(no_outline_has_more_points_than_its_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
