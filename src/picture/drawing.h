/* The builder's calls that only the canvas, text and picture files use. They check their arguments like the others. */
#pragma once

#include "css/filter.h"
#include "geometry/polygons.h"
#include "picture/picture.h"

#define MAX_COLOR_STOPS 65536
#define MAX_DASHES 65536

/* Picture files store these numbers. */
typedef enum { PAINT_COLOR, PAINT_LINEAR, PAINT_RADIAL, PAINT_CONIC, PAINT_PATTERN } PaintKind;
enum { PATTERN_REPEATS_X = 1, PATTERN_REPEATS_Y = 2, PATTERN_NEAREST = 4 };

typedef struct {
    float offset; /* from 0 to 1 */
    RelumeColor color;
} ColorStop;

/* Gradients are the Canvas standard's, with its degenerate cases. Colours are interpolated with straight alpha. */
typedef struct {
    PaintKind kind;
    RelumeColor color;      /* of the other kinds only its alpha counts, and is multiplied in */
    Matrix matrix;          /* from the gradient's space, or the pattern's pixels, to the path's */
    Point from, to;         /* the ends of a linear gradient, or the centres of a radial; a conic has `from` */
    double start, end;      /* the radii of a radial gradient; `start` is also a conic's angle */
    const ColorStop *stops; /* in order */
    size_t stop_count;
    RelumeTextureId texture;
    uint32_t pattern_flags;
} Paint;

typedef struct {
    Outline *outline; /* an em is 1, and y points down */
    float x, y;       /* of its origin, in ems */
} PlacedGlyph;

/* Fills the path, or with a `stroke` strokes it. */
void builder_add_shape(RelumeBuilder *builder, PathView path, RelumeFillRule rule, const Stroke *stroke,
                       const Paint *paint);

/* The same, given what path_bounds and then stroke_bounds give. */
void builder_add_bounded_shape(RelumeBuilder *builder, PathView path, const Area *bounds, RelumeFillRule rule,
                               const Stroke *stroke, const Paint *paint);

/* Like relume_builder_add_texture_rect, for rectangles that are known to be valid. */
void builder_add_texture(RelumeBuilder *builder, RelumeTextureId id, const RelumeRect *place, const RelumeRect *source);

/* Whether the last descriptor that it was given was this one. */
bool builder_used_last(const RelumeBuilder *builder, RelumeTextureId id);

/* Fills an upright rectangle, more cheaply than a path does. */
void builder_add_rect(RelumeBuilder *builder, RelumeRect rect, RelumeColor color);

/* `matrix` takes ems to the scene's points. The scene retains the outlines. */
void builder_add_glyphs(RelumeBuilder *builder, const Matrix *matrix, const PlacedGlyph *glyphs, size_t count,
                        RelumeColor color);

void builder_push_clip(RelumeBuilder *builder, PathView path, RelumeFillRule rule);
void builder_push_filter(RelumeBuilder *builder, const FilterStep *steps, size_t count);
void builder_add_backdrop(RelumeBuilder *builder, const FilterStep *steps, size_t count);

/* Draws a picture's operations as if they were the builder's own: with no clip, and not as a group. */
void builder_splice_picture(RelumeBuilder *builder, RelumePicture *picture);

/* Retains the content, and gives a descriptor for it. A builder that uses these must use no others. */
RelumeTextureId builder_bind(RelumeBuilder *builder, Content *content);

/* Like relume_builder_build, for a builder whose descriptors all come from builder_bind. */
RelumePicture *builder_build_picture(RelumeBuilder *builder, int32_t width, int32_t height, RelumeError *error);

/* Whether the build will fail, whatever else is added. */
bool builder_has_failed(const RelumeBuilder *builder);

/* The bytes of its operations so far. */
size_t builder_size(const RelumeBuilder *builder);

/* Drops all that it holds, and any error. */
void builder_reset(RelumeBuilder *builder);
