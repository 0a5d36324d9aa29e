/* Paths and rectangles: drawing them, clipping to them and hitting them. */
#include "canvas/shapes.h"

#include "base/error.h"
#include "geometry/vector.h"

/* A rectangle is cut off here, so that its far corner and its size cannot swamp its near corner. */
#define FAR 0x1p40

/* A shape with fewer dashes than this, and a smaller estimate of its outline, is within the rasteriser's limits. */
#define FEW_DASHES 65536
#define FEW_POINTS (0.5 * MAX_POLYGON_POINTS)

/* Their count is a high estimate, which makes up for the four corners that each has. */
#define WORK_PER_DASH 2

static void write_shape(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    const ShapeMark *shape = (const ShapeMark *)mark;
    builder_add_bounded_shape(canvas->history.builder, shape->path, &mark->bounds, shape->rule, shape->stroke, paint);
    canvas->history.work += shape->dashes * WORK_PER_DASH;
}

static void write_rect(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    Area area = area_intersect(mark->bounds, (Area){-FAR, -FAR, FAR, FAR});
    if (!area_is_empty(area))
        builder_add_rect(canvas->history.builder, rect_of_area(area), paint->color);
}

static Mark make_rect(const Style *style, Area area, bool covers_canvas)
{
    return (Mark){write_rect, style, area, .covers_canvas = covers_canvas, .fills_bounds = true};
}

/* Finding out only when the pixels are read would cost all that was drawn along with it. */
static bool can_be_rasterised(RelumeCanvas *canvas, ShapeMark *shape)
{
    double view = canvas->history.width + canvas->history.height + 12.0 * MAX_BLUR;
    ShapeEstimate estimate = polygons_estimate(shape->path, shape->stroke, view);
    shape->dashes = estimate.dashes;
    shape->mark.most_pixels = estimate.pixels;
    if (estimate.dashes < FEW_DASHES && estimate.points < FEW_POINTS)
        return true;
    if (history_set_apart(&canvas->history, canvas_failure(canvas)))
        return false;
    Polygons polygons = {0};
    Area areas[2];
    RelumeStatus status = RELUME_OK;
    size_t points = 0;
    for (int i = canvas_find_sources(canvas, areas); !status && i-- > 0; points += polygons.points.count)
        status = shape->stroke ? polygons_stroke(&polygons, shape->path, shape->stroke, &MATRIX_IDENTITY, areas[i])
                               : polygons_fill(&polygons, shape->path, &MATRIX_IDENTITY, areas[i]);
    shape->dashes = fmin(shape->dashes, (double)points);
    polygons_finish(&polygons);
    if (status == RELUME_ERR_LIMIT)
        error_set(canvas_failure(canvas), status,
                  "the shape has more than %d dashes in view, or %zu points once its curves are flattened",
                  MAX_VISIBLE_DASHES, MAX_POLYGON_POINTS);
    else if (status)
        (void)FAIL_MEMORY(canvas_failure(canvas));
    return !status;
}

bool canvas_make_shape(RelumeCanvas *canvas, const RelumePath *path, RelumeFillRule rule, const Stroke *stroke,
                       ShapeMark *shape)
{
    if (path->failure) {
        relume_path_check(path, canvas_failure(canvas));
        return false;
    }
    const Style *style = &canvas->state.styles[stroke ? RELUME_STROKE : RELUME_FILL];
    Area bounds = path_bounds(path_view(path));
    shape->mark = (Mark){write_shape, style, stroke ? stroke_bounds(stroke, bounds) : bounds, .most_pixels = 0};
    shape->path = path_view(path);
    shape->rule = rule;
    shape->stroke = stroke;
    return can_be_rasterised(canvas, shape);
}

/* The path in the canvas's pixels, or NULL if it has failed. */
static const RelumePath *place_path(RelumeCanvas *canvas, const RelumePath *path)
{
    if (!path)
        path = &canvas->path;
    if (path != &canvas->path && !path->failure) {
        relume_path_reset(&canvas->scratch);
        path_add_view(&canvas->scratch, path_view(path), &canvas->state.transform);
        path = &canvas->scratch;
    }
    return path->failure && relume_path_check(path, canvas_failure(canvas)) ? NULL : path;
}

static const RelumePath *place_rect(RelumeCanvas *canvas, RelumeRect rect)
{
    relume_path_reset(&canvas->scratch);
    relume_path_rect(&canvas->scratch, rect);
    return &canvas->scratch;
}

static bool require_rule(RelumeCanvas *canvas, RelumeFillRule rule)
{
    return canvas_require(canvas, (unsigned)rule <= RELUME_EVENODD, "a fill rule is nonzero or evenodd");
}

static void stroke_placed(RelumeCanvas *canvas, const RelumePath *path)
{
    Stroke stroke = canvas_stroke(canvas);
    ShapeMark shape;
    if (path && canvas_make_shape(canvas, path, RELUME_NONZERO, &stroke, &shape) && shape.path.verb_count)
        canvas_compose(canvas, &shape.mark);
}

void relume_canvas_fill(RelumeCanvas *canvas, const RelumePath *path, RelumeFillRule rule)
{
    ShapeMark shape;
    if (!require_rule(canvas, rule) || !canvas_can_draw(canvas) || !(path = place_path(canvas, path)) ||
        !canvas_make_shape(canvas, path, rule, NULL, &shape) || !shape.path.verb_count)
        return;
    Area area;
    bool is_rect = path_is_rect(shape.path, &area);
    shape.mark.covers_canvas = is_rect && area_contains(area, canvas_area(canvas));
    shape.mark.fills_bounds = is_rect && area_contains(area, shape.mark.bounds);
    if (is_rect && !shape.mark.style->brush) {
        Mark rect = make_rect(shape.mark.style, area, shape.mark.covers_canvas);
        canvas_compose(canvas, &rect);
    } else {
        canvas_compose(canvas, &shape.mark);
    }
}

void relume_canvas_stroke(RelumeCanvas *canvas, const RelumePath *path)
{
    if (canvas_can_draw(canvas))
        stroke_placed(canvas, place_path(canvas, path));
}

void relume_canvas_stroke_rect(RelumeCanvas *canvas, RelumeRect rect)
{
    if (canvas_can_draw(canvas) && rect_is_finite(rect) && (rect.width != 0 || rect.height != 0))
        stroke_placed(canvas, place_rect(canvas, rect));
}

static void draw_rect(RelumeCanvas *canvas, RelumeRect rect, const Style *style,
                      void (*draw)(RelumeCanvas *, const Mark *))
{
    if (!canvas_can_draw(canvas) || !rect_is_finite(rect) || rect.width == 0 || rect.height == 0)
        return;
    const Matrix *m = &canvas->state.transform;
    Area area = area_of_rect(rect);
    bool covers = canvas_is_within(canvas, area);
    ShapeMark shape;
    if (!style->brush && keeps_upright(m)) {
        Mark upright = make_rect(style, matrix_apply_area(m, area), covers);
        draw(canvas, &upright);
    } else if (canvas_make_shape(canvas, place_rect(canvas, rect), RELUME_NONZERO, NULL, &shape) &&
               shape.path.verb_count) {
        shape.mark.covers_canvas = covers;
        shape.mark.fills_bounds = path_is_rect(shape.path, &area) && area_contains(area, shape.mark.bounds);
        draw(canvas, &shape.mark);
    }
}

void relume_canvas_fill_rect(RelumeCanvas *canvas, RelumeRect rect)
{
    if (canvas)
        draw_rect(canvas, rect, &canvas->state.styles[RELUME_FILL], canvas_compose);
}

void relume_canvas_clear_rect(RelumeCanvas *canvas, RelumeRect rect)
{
    draw_rect(canvas, rect, &(Style){0}, canvas_cut_out);
}

void relume_canvas_clip(RelumeCanvas *canvas, const RelumePath *path, RelumeFillRule rule)
{
    ShapeMark shape;
    if (require_rule(canvas, rule) && (path = place_path(canvas, path)) &&
        canvas_make_shape(canvas, path, rule, NULL, &shape))
        canvas_clip_narrow(&canvas->state.clip, shape.path, rule, canvas_area(canvas), canvas_failure(canvas));
}

static bool hits(RelumeCanvas *canvas, const RelumePath *path, const Stroke *stroke, RelumeFillRule rule, Point point)
{
    const Matrix *m = &canvas->state.transform;
    if (!isfinite(point.x) || !isfinite(point.y) || !matrix_is_finite(m) || !matrix_invert(m, &(Matrix){0}) ||
        !(path = place_path(canvas, path)))
        return false;
    bool contains = false;
    RelumeStatus status = path_contains(path_view(path), stroke, rule, point, &contains);
    if (status)
        error_set(canvas_failure(canvas), status, "%s",
                  status == RELUME_ERR_LIMIT ? "the shape's outline has too many points" : "out of memory");
    return !status && contains;
}

bool relume_canvas_is_in_path(RelumeCanvas *canvas, const RelumePath *path, RelumePoint point, RelumeFillRule rule)
{
    return require_rule(canvas, rule) && hits(canvas, path, NULL, rule, point);
}

bool relume_canvas_is_in_stroke(RelumeCanvas *canvas, const RelumePath *path, RelumePoint point)
{
    if (!canvas)
        return false;
    Stroke stroke = canvas_stroke(canvas);
    return hits(canvas, path, &stroke, RELUME_NONZERO, point);
}
