/* Paths of lines and Bézier curves. */
#pragma once

#include "base/array.h"
#include "geometry/matrix.h"

#include <stdatomic.h>

/* Picture files store these numbers. */
typedef enum { VERB_MOVE, VERB_LINE, VERB_QUADRATIC, VERB_CUBIC, VERB_CLOSE } Verb;

/*
 * A path that someone else owns. Every subpath starts with a move, also after a close, and every point is finite.
 * The points have no gaps: each verb takes the next verb_points of them.
 */
typedef struct {
    const Point *points;
    const uint8_t *verbs;
    uint32_t point_count, verb_count;
} PathView;

/* Zeroed, it is empty; path_finish ends it. */
struct RelumePath {
    ARRAY(Point) points;
    ARRAY(uint8_t) verbs;
    size_t start; /* the index of the last subpath's first point */
    /* If set, it is applied to all that the public calls add, as a canvas's transform is. A reset keeps it. */
    const Matrix *transform;
    RelumeStatus failure;
    const char *complaint; /* static */
};

void path_finish(RelumePath *path);

static inline PathView path_view(const RelumePath *path)
{
    return (PathView){path->points.items, path->verbs.items, (uint32_t)path->points.count, (uint32_t)path->verbs.count};
}

static inline int verb_points(Verb verb)
{
    return verb == VERB_MOVE ? 1 : verb == VERB_CLOSE ? 0 : (int)verb;
}

/* Adds the subpaths of `view` under `matrix`, and not under the path's transform. It must not view the path itself. */
void path_add_view(RelumePath *path, PathView view, const Matrix *matrix);

/* Whether a view from outside keeps the rules above. */
bool path_is_valid(PathView path);

/* The area around its points, control points included. With none it is all zero. */
Area path_bounds(PathView path);

/* Whether filling it gives one upright rectangle, and which. */
bool path_is_rect(PathView path, Area *area);

/* An immutable, reference-counted path, such as a glyph's. Any thread may use it. */
typedef struct {
    atomic_int references;
    uint64_t id; /* never reused, so caches may be keyed by it */
    Area bounds; /* as path_bounds gives them */
    PathView path;
} Outline;

/* Copies the path. NULL when memory has run out. */
Outline *outline_create(PathView path);
Outline *outline_retain(Outline *outline);
void outline_release(Outline *outline); /* accepts NULL */

static inline size_t path_size(PathView path)
{
    return path.point_count * sizeof(Point) + path.verb_count;
}
