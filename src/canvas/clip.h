/* A canvas's clip, and the pushes that stand for it in a display list. */
#pragma once

#include "canvas/shared.h"
#include "picture/drawing.h"

#define LIGHT_CLIP_POINTS 128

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

/*
 * A light clip is applied to each draw by itself, as in browsers. Paths that are heavier stay pushed, since each push
 * takes a copy; their soft edge then fades all the draws of one chunk together.
 */
static inline bool canvas_clip_is_light(const CanvasClip *clip)
{
    return !clip->paths || clip->paths->points <= LIGHT_CLIP_POINTS;
}

/* The clip without its paths, if it is plain that they take nothing from a draw with these bounds. */
CanvasClip canvas_clip_around(const CanvasClip *clip, Area bounds);

static inline bool canvas_clip_is_none(const CanvasClip *clip)
{
    return !clip->paths && !clip->has_rect;
}
