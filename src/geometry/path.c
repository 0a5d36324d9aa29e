/* Building paths from lines, curves and other paths. */
#include "base/error.h"
#include "geometry/building.h"
#include "geometry/vector.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

RelumePath *relume_path_create(void)
{
    return calloc(1, sizeof(RelumePath));
}

void path_finish(RelumePath *path)
{
    free(path->points.items);
    free(path->verbs.items);
    *path = (RelumePath){0};
}

void relume_path_destroy(RelumePath *path)
{
    if (path)
        path_finish(path);
    free(path);
}

void relume_path_reset(RelumePath *path)
{
    if (!path)
        return;
    path->points.count = path->verbs.count = path->start = 0;
    path->failure = RELUME_OK;
    path->complaint = NULL;
}

RelumeStatus relume_path_check(const RelumePath *path, RelumeError *error)
{
    if (!path)
        return FAIL_MEMORY(error);
    return path->failure ? FAIL(error, path->failure, "%s", path->complaint) : RELUME_OK;
}

_Static_assert((int)RELUME_CUBIC == VERB_CUBIC && (int)RELUME_CLOSE == VERB_CLOSE,
               "the verbs are handed out as stored");

size_t relume_path_get(const RelumePath *path, const uint8_t **verbs, const RelumePoint **points)
{
    if (!path_is_usable(path) || !verbs || !points)
        return 0;
    *verbs = path->verbs.items;
    *points = path->points.items;
    return path->verbs.count;
}

void path_fail(RelumePath *path, RelumeStatus failure, const char *complaint)
{
    if (path->failure)
        return;
    path->failure = failure;
    path->complaint = complaint;
}

static bool ends_with(const RelumePath *path, Verb verb)
{
    return path->verbs.count && path->verbs.items[path->verbs.count - 1] == verb;
}

Point path_last_point(const RelumePath *path)
{
    return path->points.items[ends_with(path, VERB_CLOSE) ? path->start : path->points.count - 1];
}

static bool make_room(RelumePath *path, size_t points, size_t verbs)
{
    if (path->points.count + points > RELUME_MAX_PATH_POINTS)
        path_fail(path, RELUME_ERR_LIMIT, "the path has more than 8388608 points; draw it in parts");
    else if (!ARRAY_RESERVE(&path->points, path->points.count + points) ||
             !ARRAY_RESERVE(&path->verbs, path->verbs.count + verbs))
        path_fail(path, RELUME_ERR_OUT_OF_MEMORY, "out of memory");
    return !path->failure;
}

/* `matrix` may be NULL. */
ALWAYS_INLINE void append(RelumePath *path, PathView piece, const Matrix *matrix)
{
    bool is_first = !path->verbs.count, moves = piece.verbs[0] == VERB_MOVE;
    bool needs_move = !moves && (is_first ? piece.verbs[0] != VERB_LINE : ends_with(path, VERB_CLOSE));
    if (!make_room(path, (size_t)piece.point_count + needs_move, (size_t)piece.verb_count + needs_move))
        return;
    assert(path->points.items && path->verbs.items);
    Point *added = path->points.items + path->points.count + needs_move;
    for (uint32_t i = 0; i < piece.point_count; i++) {
        added[i] = matrix ? matrix_apply(matrix, piece.points[i]) : piece.points[i];
        if (point_is_finite(added[i]))
            continue;
        /* A point that the transform sends past the largest number still lies on that side. */
        if (!point_is_finite(piece.points[i]) || isnan(added[i].x) || isnan(added[i].y))
            return;
        added[i] = (Point){confine(added[i].x), confine(added[i].y)};
    }
    if (needs_move) {
        added[-1] = is_first ? added[0] : path->points.items[path->start];
        path->start = path->points.count++;
        path->verbs.items[path->verbs.count++] = VERB_MOVE;
    } else if (moves && ends_with(path, VERB_MOVE)) {
        /* A subpath of one point draws nothing, so moves alone never fill a path. */
        memmove(added - 1, added, piece.point_count * sizeof *added);
        path->points.count--;
        path->verbs.count--;
    }
    for (uint32_t i = 0; i < piece.verb_count; i++) {
        Verb verb = path->verbs.count ? piece.verbs[i] : VERB_MOVE;
        if (verb == VERB_MOVE)
            path->start = path->points.count;
        path->verbs.items[path->verbs.count++] = (uint8_t)verb;
        path->points.count += (size_t)verb_points(verb);
    }
}

void path_append(RelumePath *path, PathView piece)
{
    append(path, piece, path->transform);
}

ALWAYS_INLINE void append_verb(RelumePath *path, uint8_t verb, const Point *points)
{
    if (path_is_usable(path))
        append(path, (PathView){points, &verb, (uint32_t)verb_points(verb), 1}, path->transform);
}

void relume_path_move_to(RelumePath *path, double x, double y)
{
    append_verb(path, VERB_MOVE, &(Point){x, y});
}

void relume_path_line_to(RelumePath *path, double x, double y)
{
    append_verb(path, VERB_LINE, &(Point){x, y});
}

void relume_path_quadratic_to(RelumePath *path, double cx, double cy, double x, double y)
{
    append_verb(path, VERB_QUADRATIC, (Point[]){{cx, cy}, {x, y}});
}

void relume_path_cubic_to(RelumePath *path, double c1x, double c1y, double c2x, double c2y, double x, double y)
{
    append_verb(path, VERB_CUBIC, (Point[]){{c1x, c1y}, {c2x, c2y}, {x, y}});
}

void relume_path_close(RelumePath *path)
{
    if (path_is_usable(path) && path->verbs.count && !ends_with(path, VERB_CLOSE) && make_room(path, 0, 1))
        path->verbs.items[path->verbs.count++] = VERB_CLOSE;
}

void path_add_view(RelumePath *path, PathView view, const Matrix *matrix)
{
    if (path_is_usable(path) && view.verb_count)
        append(path, view, matrix);
}

void relume_path_add_path(RelumePath *path, const RelumePath *other, const RelumeMatrix *matrix)
{
    if (!path_is_usable(path) || (matrix && !matrix_is_finite(matrix)))
        return;
    if (!path_is_usable(other)) {
        path_fail(path, other ? other->failure : RELUME_ERR_OUT_OF_MEMORY, other ? other->complaint : "out of memory");
        return;
    }
    bool is_copy = !path->verbs.count && !matrix;
    Matrix both = matrix ? *matrix : MATRIX_IDENTITY;
    if (path->transform)
        both = matrix_multiply(path->transform, &both);

    /* Adding to a path moves and overwrites its points, so one that is added to itself is read from a copy. */
    RelumePath copy = {0};
    if (other == path) {
        path_add_view(&copy, path_view(path), NULL);
        if (copy.failure)
            path_fail(path, copy.failure, copy.complaint);
        other = &copy;
    }
    size_t verb_count = path->verbs.count;
    path_add_view(path, path_view(other), &both);
    path_finish(&copy);
    if (!is_copy && path->verbs.count != verb_count && !ends_with(path, VERB_CLOSE)) {
        Point last = path_last_point(path);
        path_add_view(path, (PathView){&last, &(uint8_t){VERB_MOVE}, 1, 1}, NULL);
    }
}
