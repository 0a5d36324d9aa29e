/* The builder's calls that take paths or filters. */
#include "picture/builder.h"

#include "base/error.h"
#include "geometry/areas.h"
#include "picture/shapes.h"

#include <string.h>

static bool is_length(double value)
{
    return value >= 0 && isfinite(value);
}

static bool is_valid_stroke(const Stroke *stroke)
{
    bool is_valid = stroke->width > 0 && isfinite(stroke->width) && (unsigned)stroke->cap <= RELUME_CAP_SQUARE &&
                    (unsigned)stroke->join <= RELUME_JOIN_BEVEL && is_length(stroke->miter_limit) &&
                    matrix_is_finite(&stroke->pen) && isfinite(stroke->dash_offset) && stroke->dash_count % 2 == 0;
    for (size_t i = 0; i < stroke->dash_count; i++)
        is_valid &= is_length(stroke->dashes[i]);
    return is_valid;
}

static bool is_valid_paint(const Paint *paint)
{
    bool is_valid = (unsigned)paint->kind <= PAINT_PATTERN && matrix_is_finite(&paint->matrix) &&
                    isfinite(paint->from.x) && isfinite(paint->from.y) && isfinite(paint->to.x) &&
                    isfinite(paint->to.y) && isfinite(paint->start) && isfinite(paint->end);
    for (size_t i = 0; i < paint->stop_count; i++)
        is_valid &= paint->stops[i].offset >= (i ? paint->stops[i - 1].offset : 0) && paint->stops[i].offset <= 1;
    return is_valid;
}

static bool require_within(RelumeBuilder *builder, double amount, int limit, const char *what)
{
    if (!builder_has_failed(builder) && amount > limit)
        error_set(&builder->error, RELUME_ERR_LIMIT, "%s is past the limit of %d", what, limit);
    return !builder_has_failed(builder);
}

static uint8_t *put(uint8_t *at, const void *bytes, size_t size)
{
    return size ? mempcpy(at, bytes, size) : at;
}

/* `paint` is NULL for a plain colour, and `bounds` if they are not known. */
static void append_shape(RelumeBuilder *builder, OpKind kind, PathView path, const Area *bounds, RelumeFillRule rule,
                         const Stroke *stroke, const Paint *paint, RelumeColor color)
{
    size_t dashes = stroke ? stroke->dash_count : 0, stops = paint ? paint->stop_count : 0;
    uint32_t slot = 0;
    if (!require_within(builder, (double)dashes, MAX_DASHES, "the count of dashes") ||
        !require_within(builder, (double)stops, MAX_COLOR_STOPS, "the count of a gradient's stops") ||
        !builder_require(builder, (unsigned)rule <= RELUME_EVENODD, "a fill rule is nonzero or evenodd") ||
        !builder_require(builder, !stroke || is_valid_stroke(stroke), "a stroke has a number that is out of range") ||
        !builder_require(builder, !paint || is_valid_paint(paint), "a paint has a number that is out of range") ||
        (paint && paint->kind == PAINT_PATTERN && !builder_find_slot(builder, paint->texture, &slot)))
        return;
    Area around = bounds ? *bounds : stroke ? stroke_bounds(stroke, path_bounds(path)) : path_bounds(path);
    ShapeOp op = {around, path.point_count, path.verb_count, color, stroke ? RELUME_NONZERO : (uint8_t)rule, stroke,
                  paint};
    size_t size = (stroke ? sizeof *stroke : 0) + dashes * sizeof(double) + (paint ? sizeof *paint : 0) +
                  stops * sizeof(ColorStop) + path_size(path);
    uint8_t *at = builder_append(builder, kind, &op, sizeof op, size);
    if (at && stroke) {
        Stroke stored = *stroke;
        stored.dashes = NULL;
        at = put(put(at, &stored, sizeof stored), stroke->dashes, dashes * sizeof(double));
    }
    if (at && paint) {
        Paint stored = *paint;
        stored.stops = NULL;
        stored.texture = slot;
        at = put(put(at, &stored, sizeof stored), paint->stops, stops * sizeof(ColorStop));
    }
    if (at)
        put(put(at, path.points, path.point_count * sizeof(Point)), path.verbs, path.verb_count);
}

void builder_add_shape(RelumeBuilder *builder, PathView path, RelumeFillRule rule, const Stroke *stroke,
                       const Paint *paint)
{
    builder_add_bounded_shape(builder, path, NULL, rule, stroke, paint);
}

void builder_add_bounded_shape(RelumeBuilder *builder, PathView path, const Area *bounds, RelumeFillRule rule,
                               const Stroke *stroke, const Paint *paint)
{
    append_shape(builder, OP_SHAPE, path, bounds, rule, stroke, paint->kind == PAINT_COLOR ? NULL : paint,
                 paint->color);
}

void builder_push_clip(RelumeBuilder *builder, PathView path, RelumeFillRule rule)
{
    append_shape(builder, OP_PUSH_CLIP_PATH, path, NULL, rule, NULL, NULL, 0);
}

void relume_builder_push_clip_path(RelumeBuilder *builder, const RelumePath *path, RelumeFillRule rule)
{
    if (builder_require(builder, path, "the path is NULL") && !relume_path_check(path, &builder->error))
        builder_push_clip(builder, path_view(path), rule);
}

void relume_builder_push_clip_round_rect(RelumeBuilder *builder, RelumeRect rect, double radius)
{
    if (!builder_require(builder, rect_is_finite(rect), "a clip has a number that is not finite") ||
        !builder_require(builder, is_length(radius), "a clip's radius is negative or not finite"))
        return;
    radius = MIN(radius, MIN(fabs(rect.width), fabs(rect.height)) / 2);
    if (radius == 0) {
        relume_builder_push_clip_rect(builder, rect);
        return;
    }
    const Point corner = {radius, radius};
    relume_path_reset(&builder->scratch);
    relume_path_round_rect(&builder->scratch, rect, (Point[]){corner, corner, corner, corner});
    relume_builder_push_clip_path(builder, &builder->scratch, RELUME_NONZERO);
}

static bool is_valid_step(const FilterStep *step)
{
    bool is_valid = step->kind <= FILTER_SHADOW && is_length(step->sigma) && isfinite(step->dx) && isfinite(step->dy) &&
                    isfinite(step->offset);
    for (size_t i = 0; i < COUNT_OF(step->matrix); i++)
        is_valid &= isfinite(step->matrix[i]);
    return is_valid;
}

static void append_steps(RelumeBuilder *builder, OpKind kind, const FilterStep *steps, size_t count)
{
    if (!require_within(builder, (double)count, MAX_FILTER_STEPS, "the length of a filter"))
        return;
    for (size_t i = 0; i < count; i++)
        if (!require_within(builder, steps[i].sigma, MAX_BLUR, "a blur") ||
            !builder_require(builder, is_valid_step(&steps[i]), "a filter has a number that is out of range"))
            return;
    uint8_t *at = builder_append(builder, kind, &(StepsOp){(uint32_t)count}, sizeof(StepsOp), count * sizeof *steps);
    if (at)
        put(at, steps, count * sizeof *steps);
}

static void append_filter(RelumeBuilder *builder, OpKind kind, const char *css)
{
    Filter filter;
    if (builder_require(builder, css, "the filter is NULL") && !filter_parse(css, &filter, &builder->error))
        append_steps(builder, kind, filter.steps, filter.count);
}

void builder_push_filter(RelumeBuilder *builder, const FilterStep *steps, size_t count)
{
    append_steps(builder, OP_PUSH_FILTER, steps, count);
}

void builder_add_backdrop(RelumeBuilder *builder, const FilterStep *steps, size_t count)
{
    append_steps(builder, OP_BACKDROP, steps, count);
}

void relume_builder_push_filter(RelumeBuilder *builder, const char *filter)
{
    append_filter(builder, OP_PUSH_FILTER, filter);
}

void relume_builder_add_backdrop_filter(RelumeBuilder *builder, const char *filter)
{
    append_filter(builder, OP_BACKDROP, filter);
}
