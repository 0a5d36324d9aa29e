/* What the files that build paths share. */
#pragma once

#include "geometry/path.h"

static inline bool path_is_usable(const RelumePath *path)
{
    return path && !path->failure;
}

/* Remembers the first failure. */
void path_fail(RelumePath *path, RelumeStatus failure, const char *complaint);

/*
 * Adds all of `piece` under the path's transform, or none of it if a point is not finite. A piece that does not
 * start with a move goes on from the last point; in an empty path, from its own first.
 */
void path_append(RelumePath *path, PathView piece);

/* Where the next segment starts. The path is not empty. */
Point path_last_point(const RelumePath *path);
