/* A canvas's clip. */
#include "canvas/clip.h"

#include "base/error.h"
#include "geometry/areas.h"
#include "geometry/vector.h"

#include <relume/canvas.h>

static int depth_of(const ClipPath *path)
{
    return path ? path->depth : 0;
}

static void finish_path(void *part)
{
    ClipPath *path = part;
    outline_release(path->outline);
    shared_release(path->outer);
}

RelumeStatus canvas_clip_narrow(CanvasClip *clip, PathView path, RelumeFillRule rule, Area canvas, RelumeError *error)
{
    Area rect = {0};
    if (path.point_count < 3 || path_is_rect(path, &rect)) {
        clip->rect = area_intersect(rect, clip->has_rect ? clip->rect : canvas);
        clip->has_rect = !area_contains(clip->rect, canvas);
        return RELUME_OK;
    }
    ClipPath *outer = clip->paths;
    size_t points = path.point_count + (outer ? outer->points : 0);
    if (depth_of(outer) == RELUME_MAX_CLIPS || points > RELUME_MAX_PATH_POINTS)
        return FAIL(error, RELUME_ERR_LIMIT, "the clip has more than %d paths or %d points; is a restore missing?",
                    RELUME_MAX_CLIPS, RELUME_MAX_PATH_POINTS);
    Outline *outline = outline_create(path);
    ClipPath *inner = outline ? shared_create(sizeof *inner, finish_path) : NULL;
    if (!inner) {
        outline_release(outline);
        return FAIL_MEMORY(error);
    }
    *inner = (ClipPath){inner->shared, outer, outline, rule, depth_of(outer) + 1, points};
    clip->paths = inner;
    return RELUME_OK;
}

/* A segment that keeps clear of the area winds round it as the straight line between its ends does. */
static bool keeps_clear(Point from, const Point *points, int count, Area area, int *winding)
{
    Area hull = {from.x, from.y, from.x, from.y};
    for (const Point *point = points; point < points + count; point++)
        hull = area_join(hull, (Area){point->x, point->y, point->x, point->y});
    if (hull.x0 > area.x1)
        *winding += (from.y <= area.y0) - (points[count - 1].y <= area.y0);
    return hull.x0 > area.x1 || hull.x1 < area.x0 || hull.y0 > area.y1 || hull.y1 < area.y0;
}

static bool surely_holds(const ClipPath *clip, Area area)
{
    PathView path = clip->outline->path;
    const Point *next = path.points;
    Point start = *next, last = start;
    int winding = 0;
    for (uint32_t i = 0; i <= path.verb_count; i++) {
        Verb verb = i < path.verb_count ? path.verbs[i] : VERB_CLOSE;
        bool closes = verb == VERB_MOVE || verb == VERB_CLOSE;
        if (!keeps_clear(last, closes ? &start : next, closes ? 1 : verb_points(verb), area, &winding))
            return false;
        next += verb_points(verb);
        start = verb == VERB_MOVE ? next[-1] : start;
        last = closes ? start : next[-1];
    }
    return (clip->rule == RELUME_EVENODD ? winding % 2 : winding) != 0;
}

CanvasClip canvas_clip_around(const CanvasClip *clip, Area bounds)
{
    /* Glyphs move to the nearest row, and both they and the clip have soft edges. */
    Area area = area_grow(bounds, 2);
    for (const ClipPath *path = clip->paths; path; path = path->outer)
        if (!surely_holds(path, area))
            return *clip;
    return (CanvasClip){NULL, clip->has_rect, clip->rect};
}

static void switch_paths(const ClipPath *open, const ClipPath *wanted, RelumeBuilder *builder)
{
    if (open == wanted)
        return;
    if (wanted && depth_of(open) < wanted->depth) {
        switch_paths(open, wanted->outer, builder);
        builder_push_clip(builder, wanted->outline->path, wanted->rule);
    } else if (open) {
        relume_builder_pop(builder);
        switch_paths(open->outer, wanted, builder);
    }
}

/* The rectangle is innermost, as it changes most often and costs least to push again. */
void canvas_clip_switch(CanvasClip *open, const CanvasClip *wanted, RelumeBuilder *builder)
{
    if (open->paths == wanted->paths && open->has_rect == wanted->has_rect &&
        (!open->has_rect || (area_contains(open->rect, wanted->rect) && area_contains(wanted->rect, open->rect))))
        return;
    if (open->has_rect)
        relume_builder_pop(builder);
    switch_paths(open->paths, wanted->paths, builder);
    if (wanted->has_rect)
        relume_builder_push_clip_rect(builder, rect_of_area(wanted->rect));
    shared_retain(wanted->paths);
    shared_release(open->paths);
    *open = *wanted;
}
