/* Cutting and measuring cubic curves. */
#include "geometry/cubic.h"

#define DEEPEST_CUT 64
#define DEEPEST_MEASURE 10

static bool is_hidden(const Cubic *cubic, const Area *visible)
{
    const Point *p = cubic->p;
    return MAX(MAX(p[0].x, p[1].x), MAX(p[2].x, p[3].x)) < visible->x0 ||
           MIN(MIN(p[0].x, p[1].x), MIN(p[2].x, p[3].x)) > visible->x1 ||
           MAX(MAX(p[0].y, p[1].y), MAX(p[2].y, p[3].y)) < visible->y0 ||
           MIN(MIN(p[0].y, p[1].y), MIN(p[2].y, p[3].y)) > visible->y1;
}

/* Wang's bound: n equal steps stray by at most 3/4 of the largest second difference, over n squared. */
ALWAYS_INLINE double steps_needed(const Cubic *cubic, const Cutter *cutter)
{
    const double weight = cutter->y_weight;
    const Point *p = cubic->p;
    Point first = point_weigh(point_along(point_add(p[0], p[2]), p[1], -2), weight);
    Point second = point_weigh(point_along(point_add(p[1], p[3]), p[2], -2), weight);
    double square = MAX(point_dot(first, first), point_dot(second, second));
    double bend = square < 1e300 ? sqrt(square) : MAX(point_length(first), point_length(second));
    double noise = MIN(noise_near(point_weigh(p[0], weight)), noise_near(point_weigh(p[3], weight)));
    return sqrt(bend * (0.75 / (cutter->tolerance + noise)));
}

static void cut(const Cubic *cubic, const Cutter *cutter, int depth)
{
    if (is_hidden(cubic, &cutter->visible)) {
        cutter->take(cutter->context, cubic, 0);
        return;
    }
    /* Chords all lie inside a bend, which would make dots and glyphs light. Half a step more tells on them alone. */
    double steps = steps_needed(cubic, cutter);
    steps += MIN(steps, 0.5);
    const Point *p = cubic->p;
    bool is_short = point_magnitude(point_subtract(p[3], p[0])) <= cutter->longest + noise_near(p[0]);
    if ((steps < MAX_CUBIC_STEPS && is_short) || depth == DEEPEST_CUT) {
        cutter->take(cutter->context, cubic, steps < MAX_CUBIC_STEPS ? (int)steps + 1 : MAX_CUBIC_STEPS);
        return;
    }
    Point a = point_between(p[0], p[1], 0.5), b = point_between(p[1], p[2], 0.5), c = point_between(p[2], p[3], 0.5);
    Point ab = point_between(a, b, 0.5), bc = point_between(b, c, 0.5), middle = point_between(ab, bc, 0.5);
    cut(&(Cubic){{p[0], a, ab, middle}}, cutter, depth + 1);
    cut(&(Cubic){{middle, bc, c, p[3]}}, cutter, depth + 1);
}

void cubic_cut(const Cubic *cubic, const Cutter *cutter)
{
    cut(cubic, cutter, 0);
}

/* By Gauss and Legendre's rule of five points. */
static double estimate_length(const Polynomial *curve, double from, double to)
{
    static const double places[] = {-0.906179845938664, -0.5384693101056831, 0, 0.5384693101056831, 0.906179845938664};
    static const double weights[] = {0.23692688505618908, 0.47862867049936647, 0.5688888888888889, 0.47862867049936647,
                                     0.23692688505618908};
    double half = (to - from) / 2, sum = 0;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        sum += weights[i] * point_length(polynomial_slope(curve, from + half * (1 + places[i])));
    return sum * half;
}

static double measure(const Polynomial *curve, double from, double to, double estimate, int depth)
{
    double middle = (from + to) / 2;
    double first = estimate_length(curve, from, middle), second = estimate_length(curve, middle, to);
    if (depth == DEEPEST_MEASURE || fabs(first + second - estimate) < 1e-3 + 1e-10 * estimate)
        return first + second;
    return measure(curve, from, middle, first, depth + 1) + measure(curve, middle, to, second, depth + 1);
}

double cubic_length(const Cubic *cubic)
{
    Polynomial curve = cubic_polynomial(cubic);
    return measure(&curve, 0, 1, estimate_length(&curve, 0, 1), 0);
}
