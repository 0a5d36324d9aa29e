/* Draws a surface's scene on whichever executor its display has. */
#include "host/surface.h"

#include "base/clock.h"
#include "base/id.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

/* A window that refuses so many new targets in a row is one that this executor cannot draw in. */
#define MAX_STALE_TARGETS 3
#define BUSY_RETRY MILLISECONDS(4)

/* After the device has had no room for a frame, the wait before the next try doubles from 250 ms to 16 s. */
#define FIRST_GPU_RETRY MILLISECONDS(250)
#define MAX_DOUBLINGS 6

static void destroy_target(Target **target)
{
    if (*target)
        (*target)->executor->ops->destroy_target((*target)->executor, *target);
    *target = NULL;
}

void surface_drop_target(RelumeSurface *surface)
{
    destroy_target(&surface->render.target);
    surface->render.dirty = surface->render.has_picture;
}

void surface_refresh(RelumeSurface *surface)
{
    RelumeSurfaceState state = surface_find_state(surface), *told = &surface->render.state;
    if (state.maximized != told->maximized || state.fullscreen != told->fullscreen ||
        strcmp(state.monitor, told->monitor) != 0) {
        *told = state;
        object_emit(&surface->object, (RelumeSignal){.kind = RELUME_SIGNAL_STATE_CHANGED, .value.state = state});
    }
    RelumeSize size = surface->render.window->size;
    if (!size_equals(size, surface->render.size)) {
        surface->render.size = size;
        surface->render.frame_wanted = true;
        surface_drop_target(surface); /* even with as many pixels, since a swapchain's surface has the old scale */
        object_emit(&surface->object, (RelumeSignal){.kind = RELUME_SIGNAL_RESIZE, .value.size = size});
    }
    uint64_t changes = surface->render.display->render.usage.changes;
    if (changes != surface->render.changes_seen && !surface->render.dirty)
        surface->render.dirty = binding_changed_since(surface->render.shown, surface->render.changes_seen);
    surface->render.changes_seen = changes;
}

/* Draws the display's plan into `*target`, which it first makes or remakes if it must. */
static DrawResult draw_with(RelumeDisplay *display, Backend *backend, Target **target, Output *output,
                            RelumeError *error)
{
    Plan *plan = &display->render.plan;
    Target wanted = {.width = plan->area.x1, .height = plan->area.y1, .output = output, .executor = backend};
    if (*target &&
        ((*target)->executor != backend || (*target)->width != wanted.width || (*target)->height != wanted.height))
        destroy_target(target);
    DrawResult result = display_load_plan(display, backend, error);
    if (result == DRAW_DONE && !*target)
        result = backend->ops->create_target(backend, &wanted, target, error);
    return result == DRAW_DONE ? backend->ops->draw(backend, *target, plan, error) : result;
}

static void put_off_gpu(RelumeSurface *surface)
{
    surface->render.gpu_retry_at = clock_now() + (FIRST_GPU_RETRY << surface->render.gpu_refusals);
    surface->render.gpu_refusals = MIN(surface->render.gpu_refusals + 1, MAX_DOUBLINGS);
}

/* Draws the shown scene. The CPU takes a frame that the device has no room for. */
static DrawResult draw_into(RelumeSurface *surface, Target **target, Output *output, RelumeError *error)
{
    RelumeDisplay *display = surface->render.display;
    Context *context = &display->render.context;
    Backend *gpu = context->backend;
    if (binding_plan(surface->render.shown, surface->render.size, &display->render.plan, error))
        return DRAW_FAILED;
    if (gpu->cache && clock_now() >= surface->render.gpu_retry_at && gpu->cache->may_fit(gpu, &display->render.plan)) {
        DrawResult result = draw_with(display, gpu, target, output, error);
        if (result == DRAW_FULL && context_free_dead(context))
            result = draw_with(display, gpu, target, output, error);
        if (result == DRAW_DONE) {
            display->render.alive_at = clock_now();
            display->render.has_drawn = true;
            surface->render.gpu_refusals = 0;
        }
        if (result != DRAW_FULL)
            return result;
        put_off_gpu(surface);
    }
    return draw_with(display, context->cpu, target, output, error);
}

/* Tells upkeep and the watchdog of the frame that was just drawn. */
static void note_frame(RelumeSurface *surface, int64_t begun_at)
{
    RelumeDisplay *display = surface->render.display;
    const Plan *plan = &display->render.plan;
    const Backend *backend = surface->render.target->executor;
    uint64_t id = surface->render.frame_id = id_next(), hash = backend->kind;
    for (size_t i = 0; i < plan->images.count; i++) {
        atomic_store_explicit(&plan->images.items[i].content->drawn_in, id, memory_order_relaxed);
        hash += plan->images.items[i].key * plan->images.items[i].key;
    }
    if (hash != surface->render.images_hash)
        upkeep_note(display, 0);
    surface->render.images_hash = hash;
    surface->render.is_drawn_by_cpu = !backend->cache;
    health_note_frame(surface, surface->render.target, clock_now() - begun_at);
    surface->render.awaits_present = surface->render.window->output;
    if (!surface->render.awaits_present)
        health_note_present(surface);
}

bool surface_restore(RelumeSurface *surface, RelumeError *cause)
{
    Platform *platform = surface->render.display->render.platform;
    Window *window = surface->render.window;
    for (int attempt = 0; attempt < MAX_STALE_TARGETS; attempt++) {
        surface_refresh(surface);
        if (!surface->render.dirty || platform->disconnected || window->unconfigured || thread_is_interrupted())
            return true;
        /* A window keeps its last frame for as long as the application is given to supply a texture. */
        bool is_whole = !surface->render.display->render.restoring || !binding_is_restoring(surface->render.shown);
        int64_t begun_at = clock_now();
        DrawResult result = is_whole ? draw_into(surface, &surface->render.target, window->output, cause) : DRAW_BUSY;
        if (result == DRAW_DONE)
            note_frame(surface, begun_at);
        if (result == DRAW_LOST)
            return false;
        if (result == DRAW_BUSY) {
            surface->render.retry_at = clock_now() + BUSY_RETRY;
            return true;
        }
        if (result != DRAW_STALE) {
            surface->render.dirty = false;
            surface->render.failure = result == DRAW_FAILED ? *cause : (RelumeError){0};
            return true;
        }
        surface_drop_target(surface);
        platform->ops->check(platform);
    }
    return platform->disconnected;
}

void surface_paint(RelumeSurface *surface)
{
    RelumeError cause;
    if (!surface_restore(surface, &cause))
        display_recover(surface->render.display, &cause);
    /* No compositor paces a frame in memory, which would else be repainted for every change to a texture. */
    if (!surface->render.window->output)
        surface->render.retry_at = clock_now() + surface->render.window->frame_interval;
}

/* A frame in memory is read as it is. A window's went to the compositor, so it is drawn once more. */
static DrawResult try_read(RelumeSurface *surface, Bitmap *bitmap, RelumeError *error)
{
    if (!surface->render.window->output && !surface_restore(surface, error))
        return DRAW_LOST;
    surface_refresh(surface);
    bitmap_finish(bitmap);
    if (thread_is_interrupted()) {
        error_set(error, RELUME_ERR_CLOSED, "the blender is closed");
        return DRAW_FAILED;
    }
    RelumeSize size = surface->render.size;
    if (bitmap_init(bitmap, points_to_pixels(size.width, size.scale), points_to_pixels(size.height, size.scale), error))
        return DRAW_FAILED;

    Target *own = surface->render.target, *temporary = NULL;
    bool has_frame = own && !own->output && !surface->render.dirty && !surface->render.failure.code;
    DrawResult result = has_frame ? DRAW_DONE : draw_into(surface, &temporary, NULL, error);
    Target *drawn = has_frame ? own : temporary;
    if (result == DRAW_DONE)
        result = drawn->executor->ops->read(drawn->executor, drawn, bitmap, error);
    destroy_target(&temporary);
    return result;
}

RelumeStatus surface_read(RelumeSurface *surface, Bitmap *bitmap, RelumeError *error)
{
    RelumeError cause;
    DrawResult result;
    while ((result = try_read(surface, bitmap, &cause)) == DRAW_LOST || result == DRAW_FULL) {
        if (result == DRAW_LOST) {
            display_recover(surface->render.display, &cause);
        } else {
            put_off_gpu(surface);
            surface_drop_target(surface);
        }
    }
    return result == DRAW_DONE ? RELUME_OK : error_pass_on(error, &cause);
}
