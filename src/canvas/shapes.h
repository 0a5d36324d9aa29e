/* Paths as marks. */
#pragma once

#include "canvas/compose.h"

typedef struct {
    Mark mark;
    PathView path; /* in the canvas's pixels */
    RelumeFillRule rule;
    const Stroke *stroke; /* NULL for a fill */
    double dashes;        /* at least as many as it has in view */
} ShapeMark;

/* False if the path has failed or has too many dashes, which is then the canvas's failure. */
bool canvas_make_shape(RelumeCanvas *canvas, const RelumePath *path, RelumeFillRule rule, const Stroke *stroke,
                       ShapeMark *shape);
