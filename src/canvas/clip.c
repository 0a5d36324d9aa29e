/* A canvas's clip. */
#include "canvas/clip.h"

#include "base/error.h"
#include "canvas/areas.h"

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
