/* How large a shape's polygons can be, without making them. */
#include "geometry/polygons.h"
#include "geometry/vector.h"

/* Points of a curve, whatever its size and by the square root of that. A stroke has two sides, and folds. */
#define PER_FILLED_CURVE 256
#define PER_FILLED_ROOT 8
#define PER_STROKED_CURVE 512
#define PER_STROKED_ROOT 64

/* Of a join or a cap, likewise by the pen's width. */
#define PER_CORNER 12
#define PER_CORNER_ROOT 8

/* The thickness of a pen that is more times as long, and so the length of its dashes, is lost in rounding. */
#define FLATTEST_PEN 1e12

/* Beyond this, coordinates may overflow in the space where a pen is round. */
#define LONGEST_PATH 1e100

typedef struct {
    double subpaths, curves;
    double length; /* of the lines through all its points, by their steps along the axes */
} Survey;

static double steps_between(Point a, Point b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y);
}

static Survey survey_path(PathView path)
{
    Survey survey = {0};
    const Point *next = path.points, *start = next;
    for (uint32_t i = 0; i < path.verb_count; i++) {
        Verb verb = path.verbs[i];
        if (verb == VERB_MOVE) {
            survey.subpaths++;
            start = next++;
        } else if (verb == VERB_CLOSE) {
            survey.length += steps_between(next[-1], *start);
        } else {
            survey.curves += verb != VERB_LINE;
            for (const Point *end = next + verb_points(verb); next < end; next++)
                survey.length += steps_between(next[-1], *next);
        }
    }
    return survey;
}

/* Each subpath starts the pattern anew, and may pass all its entries but one in no distance. */
static double count_dashes(const Survey *survey, const Stroke *stroke)
{
    double period = 0;
    for (size_t i = 0; i < stroke->dash_count; i++)
        period += stroke->dashes[i];
    if (period == 0)
        return 0;
    Matrix inverse;
    double stretch = matrix_invert(&stroke->pen, &inverse) ? matrix_stretch(&inverse) : INFINITY;
    if (stretch * matrix_stretch(&stroke->pen) > FLATTEST_PEN)
        return INFINITY;
    return (survey->length * stretch / period + survey->subpaths) * (double)stroke->dash_count;
}

ShapeEstimate polygons_estimate(PathView path, const Stroke *stroke, double view)
{
    Survey survey = survey_path(path);
    double width = stroke ? stroke->width * matrix_stretch(&stroke->pen) : 0;
    /* The root of the mean size is no less than the mean of the roots. */
    double root = survey.curves > 0 ? sqrt(fmin(survey.length / survey.curves, view) + width) : 0;
    if (!stroke)
        return (ShapeEstimate){.points = path.verb_count + survey.curves * (PER_FILLED_CURVE + PER_FILLED_ROOT * root)};
    double dashes = count_dashes(&survey, stroke);
    if (survey.length > LONGEST_PATH)
        return (ShapeEstimate){.points = INFINITY, .dashes = dashes};
    return (ShapeEstimate){.points = survey.curves * (PER_STROKED_CURVE + PER_STROKED_ROOT * root) +
                                     (path.verb_count + dashes) * (PER_CORNER + PER_CORNER_ROOT * sqrt(width)),
                           .dashes = dashes,
                           .pixels = (survey.length + survey.subpaths * width) * MAX(width, 1)};
}
