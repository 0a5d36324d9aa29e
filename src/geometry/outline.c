/* Immutable paths, each in one allocation. */
#include "base/id.h"
#include "geometry/path.h"

#include <stdlib.h>
#include <string.h>

Outline *outline_create(PathView path)
{
    Outline *outline = malloc(sizeof *outline + path_size(path));
    if (!outline)
        return NULL;
    Point *points = (Point *)(outline + 1);
    uint8_t *verbs = (uint8_t *)(points + path.point_count);
    if (path.verb_count) {
        memcpy(points, path.points, path.point_count * sizeof *points);
        memcpy(verbs, path.verbs, path.verb_count);
    }
    atomic_init(&outline->references, 1);
    outline->id = id_next();
    outline->bounds = path_bounds(path);
    outline->path = (PathView){points, verbs, path.point_count, path.verb_count};
    return outline;
}

Outline *outline_retain(Outline *outline)
{
    atomic_fetch_add_explicit(&outline->references, 1, memory_order_relaxed);
    return outline;
}

void outline_release(Outline *outline)
{
    if (outline && atomic_fetch_sub_explicit(&outline->references, 1, memory_order_acq_rel) == 1)
        free(outline);
}
