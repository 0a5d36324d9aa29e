/* The colours and gradients of COLR glyphs. */
#pragma once

#include "text/face.h"
#include "text/table.h"

/* The first byte of a paint. Each fill and transform is followed by a form that can vary, read here at its defaults. */
enum {
    COLR_LAYERS = 1,
    COLR_SOLID = 2,
    COLR_LINEAR = 4,
    COLR_RADIAL = 6,
    COLR_SWEEP = 8,
    COLR_OUTLINE = 10,
    COLR_GLYPH = 11,
    COLR_AFFINE = 12,
    COLR_TRANSLATE = 14,
    COLR_SCALE = 16,
    COLR_UNIFORM_SCALE = 20,
    COLR_ROTATE = 24,
    COLR_SKEW = 28,
    COLR_COMPOSITE = 32,
};

static inline Point colr_point(Table table, size_t at)
{
    return (Point){table_units(table, at), table_units(table, at + 2)};
}

/* From the font's first palette, or the text's own colour, for the glyph that the face is loading. */
RelumeColor palette_color(const Face *face, unsigned entry);

/* Fills the path with the paint, which `matrix` places. False if that is neither a colour nor a gradient. */
bool color_fill(const Face *face, Table paint, const Matrix *matrix, PathView path, RelumeBuilder *builder);
