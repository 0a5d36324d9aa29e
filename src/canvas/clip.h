/* A canvas's clip, and the pushes that stand for it in a display list. */
#pragma once

#include "canvas/shared.h"
#include "picture/drawing.h"

typedef struct ClipPath {
    Shared shared;
    struct ClipPath *outer;
    Outline *outline;
    RelumeFillRule rule;
    int depth;     /* counting itself */
    size_t points; /* likewise */
} ClipPath;

/* What lies within all its paths, and within its rectangle. Zeroed, it clips nothing. */
typedef struct {
    ClipPath *paths; /* the innermost */
    bool has_rect;
    Area rect;
} CanvasClip;

/* After a failure it is unchanged. `canvas` is the area beyond which nothing shows. */
RelumeStatus canvas_clip_narrow(CanvasClip *clip, PathView path, RelumeFillRule rule, Area canvas, RelumeError *error);

/* Pops and pushes as little as takes the builder from the clip that is `open` to the one `wanted`. */
void canvas_clip_switch(CanvasClip *open, const CanvasClip *wanted, RelumeBuilder *builder);

static inline bool canvas_clip_is_none(const CanvasClip *clip)
{
    return !clip->paths && !clip->has_rect;
}
