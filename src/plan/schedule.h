/* What of a plan one target has to draw: the passes that its damage needs, with their sheets and their shapes' edges.
 */
#pragma once

#include "base/pool.h"
#include "geometry/seams.h"
#include "plan/damage.h"
#include "plan/stash.h"

/* Items that are drawn into one image, whose corner is that of `area`. */
typedef struct {
    PixelRect area;
    const Item *items;
    size_t count;
    int group_depth; /* of the most deeply nested group */
    Sheet *sheet;    /* NULL for the frame */
    size_t wave;     /* the passes of one wave need nothing of one another */
} Pass;

/* One of the plan's layers or, after those, a picture that is drawn as one. */
typedef struct {
    Pass pass;
    uint64_t key;
    bool is_kept, is_needed, is_drawn;
    size_t readers; /* items that have yet to sample it */
} LayerState;

typedef struct {
    bool is_needed;
    RelumeStatus status;
    int seat;
    size_t first_run, run_count;
} ShapeState;

/* What one thread flattens shapes with and into. */
typedef struct {
    Polygons polygons;
    Edges edges;
    Seams seams;
    char apart[64]; /* from the cache line of the next */
} Workbench;

/* Zeroed, it is empty. It keeps its memory from one frame to the next. */
typedef struct {
    Plan *plan;
    Tiles tiles;   /* what the target will hold */
    Damage damage; /* where the frame has to be drawn */
    Pass frame;
    ARRAY(Pass) passes; /* of layers, in order */
    ARRAY(LayerState) layers;

    ARRAY(uint64_t) hashes;
    ARRAY(Item) visible;
    ARRAY(ShapeState) shapes;
    ARRAY(Workbench) benches;
} Schedule;

/*
 * With `held`, which is what the target holds now, only the damage is drawn, and pictures are cached. It may
 * rebuild the plan. Whatever comes of
 * it, stash_end_frame must follow.
 */
RelumeStatus schedule_build(Schedule *schedule, Plan *plan, const Tiles *held, Stash *stash, Crew crew,
                            RelumeError *error);
void schedule_finish(Schedule *schedule);

/* What a frame could not take from earlier ones. */
typedef struct {
    uint64_t pixels, layers;
} Effort;

Effort schedule_effort(const Schedule *schedule);

/* In flatten.c: gives edges to the shapes that are needed. */
RelumeStatus schedule_flatten(Schedule *schedule, Crew crew, RelumeError *error);

/* The edges of a shaped item, from the corner of its shape's bounds. */
static inline Figure schedule_figure(const Schedule *schedule, const Item *item)
{
    const Shape *shape = &schedule->plan->shapes.items[item->shape];
    const ShapeState *state = &schedule->shapes.items[item->shape];
    return (Figure){&schedule->benches.items[state->seat].edges, state->first_run, state->run_count, shape->rule,
                    pixel_rect_width(shape->bounds)};
}

static inline Sheet *schedule_sheet(const Schedule *schedule, const Item *item)
{
    return schedule->layers.items[item->image].pass.sheet;
}
