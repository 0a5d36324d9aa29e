/* The colours and gradients of COLR glyphs. */
#pragma once

#include "text/face.h"

#include FT_COLOR_H

static inline double from_fixed(FT_Fixed value)
{
    return (double)value / 65536;
}

/* From the font's first palette. The entry that stands for the text's own colour is black. */
RelumeColor palette_color(const Face *face, unsigned entry);

/* Fills the path with the paint, which `matrix` places. False if that is neither a colour nor a gradient. */
bool color_fill(const Face *face, const FT_COLR_Paint *paint, const Matrix *matrix, PathView path,
                RelumeBuilder *builder);
