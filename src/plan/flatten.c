/* Flattens and strokes the shapes that a frame needs, on all its threads. */
#include "plan/schedule.h"

#include "base/error.h"
#include "base/thread.h"
#include "picture/shapes.h"

#define SHAPES_PER_STEP 8

/* Waking a worker takes about as long as flattening this many points. */
#define POINTS_PER_THREAD 500

typedef struct {
    Schedule *schedule;
    const atomic_bool *interrupted;
    size_t steps; /* they take turns at the shapes, since large ones tend to be neighbours */
} Flattening;

static RelumeStatus flatten(const Shape *shape, Workbench *bench)
{
    Stroke stroke = shape->stroke ? *shape->stroke : (Stroke){0};
    stroke.dashes = shape->stroke ? stored_dashes(shape->stroke) : NULL;
    Point points[MAX_RELATIVE_POINTS];
    RelumeStatus status = shape->stroke
                              ? polygons_stroke(&bench->polygons, shape->path, &stroke, &shape->matrix, shape->clip)
                              : polygons_fill(&bench->polygons, shape_path(shape, points), &shape->matrix, shape->clip);
    if (status)
        return status;
    size_t first_run = bench->edges.runs.count;
    bool is_made = edges_add(&bench->edges, &bench->polygons, shape->clip) &&
                   (shape->stroke ||
                    seams_mend(&bench->seams, &bench->polygons, shape->rule, shape->clip, &bench->edges, first_run));
    return is_made ? RELUME_OK : RELUME_ERR_OUT_OF_MEMORY;
}

static void flatten_some(void *context, int index, int seat)
{
    const Flattening *flattening = context;
    Schedule *schedule = flattening->schedule;
    Workbench *bench = &schedule->benches.items[seat];
    for (size_t i = (size_t)index; i < schedule->shapes.count && !*flattening->interrupted; i += flattening->steps) {
        ShapeState *state = &schedule->shapes.items[i];
        if (!state->is_needed)
            continue;
        state->seat = seat;
        state->first_run = bench->edges.runs.count;
        state->status = flatten(&schedule->plan->shapes.items[i], bench);
        state->run_count = bench->edges.runs.count - state->first_run;
    }
}

RelumeStatus schedule_flatten(Schedule *schedule, Crew crew, RelumeError *error)
{
    size_t points = 0, count = schedule->shapes.count;
    for (size_t i = 0; i < count; i++)
        points += schedule->shapes.items[i].is_needed ? schedule->plan->shapes.items[i].path.point_count : 0;
    if (!points)
        return RELUME_OK;
    size_t threads = MIN(points / POINTS_PER_THREAD + 1, (size_t)crew.threads);
    if (!ARRAY_RESERVE(&schedule->benches, threads))
        return FAIL_MEMORY(error);
    while (schedule->benches.count < threads)
        schedule->benches.items[schedule->benches.count++] = (Workbench){0};
    for (size_t i = 0; i < threads; i++)
        edges_clear(&schedule->benches.items[i].edges);
    Flattening flattening = {schedule, thread_interruption(),
                             MAX((count + SHAPES_PER_STEP - 1) / SHAPES_PER_STEP, threads)};
    pool_for(crew.pool, (int)flattening.steps, (int)threads, flatten_some, &flattening);
    for (size_t i = 0; i < count; i++) {
        if (schedule->shapes.items[i].status == RELUME_ERR_LIMIT)
            return FAIL(error, RELUME_ERR_LIMIT,
                        "a path has so many curves or dashes in view that it takes more than %zu points",
                        MAX_POLYGON_POINTS);
        if (schedule->shapes.items[i].status)
            return FAIL_MEMORY(error);
    }
    return *flattening.interrupted ? FAIL_INTERRUPTED(error) : RELUME_OK;
}
