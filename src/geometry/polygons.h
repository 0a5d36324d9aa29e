/* Fills and strokes of paths, as closed polygons in device pixels. */
#pragma once

#include "geometry/path.h"

/* How far a polygon may stray from its curve, in pixels. */
#define POLYGON_TOLERANCE 0.1

/* Of one fill or stroke. */
#define MAX_POLYGON_POINTS ((size_t)1 << 24)
#define MAX_VISIBLE_DASHES (1 << 20)

typedef struct {
    double width; /* above 0 */
    RelumeLineCap cap;
    RelumeLineJoin join;
    double miter_limit;
    /* The stroke is made in a space that this maps to the path's. Only a, b, c and d count. */
    Matrix pen;
    double dash_offset;
    const double *dashes; /* an even count of lengths that are not negative; all zero is no dashing */
    size_t dash_count;
} Stroke;

/* Zeroed, it is empty. It keeps its memory from one use to the next. */
typedef struct {
    ARRAY(Point) points;  /* all finite */
    ARRAY(uint32_t) ends; /* for each polygon, the index after its last point, which joins its first */
    /* Only of use while they are being made. */
    ARRAY(Point) spare;
    RelumeStatus failure;
} Polygons;

void polygons_finish(Polygons *polygons);

/*
 * Both replace what `polygons` holds. The result has the right winding only within `visible`, so that what lies outside
 * costs little however large it is; it is not clipped. A stroke is to be filled by the nonzero rule. They fail with
 * RELUME_ERR_LIMIT or RELUME_ERR_OUT_OF_MEMORY. Another `visible` may move an edge within the tolerance, so drawings
 * that must agree to the byte pass the same one.
 */
RelumeStatus polygons_fill(Polygons *polygons, PathView path, const Matrix *matrix, Area visible);
RelumeStatus polygons_stroke(Polygons *polygons, PathView path, const Stroke *stroke, const Matrix *matrix,
                             Area visible);

/* No less than the polygons of a shape will have. A number that is too large to tell may be infinite or NaN. */
typedef struct {
    double points;
    double dashes; /* and gaps */
    double pixels; /* about what a stroke paints, counting overlaps; 0 for a fill */
} ShapeEstimate;

/* For a path in device pixels, and a view whose two sides add up to `view`. `stroke` is NULL for a fill. */
ShapeEstimate polygons_estimate(PathView path, const Stroke *stroke, double view);

/* An area around the stroke of a path that has these bounds, in the path's space. */
Area stroke_bounds(const Stroke *stroke, Area bounds);

/* Whether the point, in the path's space, is in its fill or on its edge; with a `stroke`, in that. */
RelumeStatus path_contains(PathView path, const Stroke *stroke, RelumeFillRule rule, Point point, bool *contains);
