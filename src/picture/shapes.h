/* The payloads of the operations that have paths, glyphs or filters. */
#pragma once

#include "picture/drawing.h"

/* It is followed by any stroke and its dashes, any paint and its stops, the points and the verbs. */
typedef struct {
    Area bounds; /* around the fill or the stroke */
    uint32_t point_count, verb_count;
    RelumeColor color;
    uint8_t rule;
    bool has_stroke, has_paint; /* without a paint it has the colour */
} ShapeOp;

typedef struct {
    Matrix matrix;
    RelumeColor color;
    uint32_t count;
    PlacedGlyph glyphs[];
} GlyphsOp;

typedef struct {
    uint32_t count;
    FilterStep steps[];
} StepsOp;

/* A stored stroke or paint has no pointer to its array, which follows it. A paint's texture is a slot. */
typedef struct {
    const Stroke *stroke;
    const Paint *paint;
    PathView path;
} ShapeParts;

static inline const double *stored_dashes(const Stroke *stroke)
{
    return (const void *)(stroke + 1);
}

static inline const ColorStop *stored_stops(const Paint *paint)
{
    return (const void *)(paint + 1);
}

static inline ShapeParts shape_parts(const ShapeOp *op)
{
    ShapeParts parts = {0};
    const void *at = op + 1;
    if (op->has_stroke) {
        parts.stroke = at;
        at = stored_dashes(at) + parts.stroke->dash_count;
    }
    if (op->has_paint) {
        parts.paint = at;
        at = stored_stops(at) + parts.paint->stop_count;
    }
    parts.path = (PathView){at, (const void *)((const Point *)at + op->point_count), op->point_count, op->verb_count};
    return parts;
}
