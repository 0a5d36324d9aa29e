/* Draws a surface's scene on whichever executor its display has. */
#include "host/surface.h"

#include "base/clock.h"
#include "base/thread.h"

#include <stdlib.h>

/* A window that refuses so many new targets in a row is one that this executor cannot draw in. */
#define MAX_STALE_TARGETS 3
#define BUSY_RETRY MILLISECONDS(4)

static Backend *backend_of(const RelumeSurface *surface)
{
    return surface->render.display->render.context.backend;
}

void surface_drop_target(RelumeSurface *surface)
{
    Backend *backend = backend_of(surface);
    if (surface->render.target)
        backend->ops->destroy_target(backend, surface->render.target);
    surface->render.target = NULL;
    surface->render.dirty = surface->render.has_picture;
}

void surface_refresh(RelumeSurface *surface)
{
    RelumeSize size = surface->render.window->size;
    if (size.width != surface->render.size.width || size.height != surface->render.size.height) {
        surface->render.size = size;
        surface->render.frame_wanted = true;
        surface->render.dirty = surface->render.has_picture;
        object_emit(&surface->object, (RelumeSignal){.kind = RELUME_SIGNAL_RESIZE, .value.size = size});
    }
    uint64_t changes = surface->render.display->render.usage.changes;
    if (changes != surface->render.changes_seen && !surface->render.dirty)
        surface->render.dirty = binding_changed_since(surface->render.shown, surface->render.changes_seen);
    surface->render.changes_seen = changes;
}

/* Draws the shown scene into `*target`, which it first makes or remakes if it must. */
static DrawResult draw_into(RelumeSurface *surface, Target **target, Output *output, RelumeError *error)
{
    RelumeDisplay *display = surface->render.display;
    Backend *backend = backend_of(surface);
    Plan *plan = &display->render.plan;
    if (binding_plan(surface->render.shown, surface->render.size, plan, error))
        return DRAW_FAILED;
    if (*target && ((*target)->width != plan->width || (*target)->height != plan->height)) {
        backend->ops->destroy_target(backend, *target);
        *target = NULL;
    }
    DrawResult result = DRAW_DONE;
    if (!*target)
        result = backend->ops->create_target(backend, &(Target){plan->width, plan->height, output}, target, error);
    if (result == DRAW_DONE)
        result = backend->ops->draw(backend, *target, plan, error);
    if (result == DRAW_DONE)
        display->render.alive_at = clock_now();
    return result;
}

bool surface_restore(RelumeSurface *surface, RelumeError *cause)
{
    Platform *platform = surface->render.display->render.platform;
    Window *window = surface->render.window;
    for (int attempt = 0; attempt < MAX_STALE_TARGETS; attempt++) {
        surface_refresh(surface);
        if (!surface->render.dirty || platform->disconnected || window->unconfigured || thread_is_interrupted())
            return true;
        DrawResult result = draw_into(surface, &surface->render.target, window->output, cause);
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
    /* No compositor paces a frame in memory, which would else be repainted for each of a run of changes to a texture.
     */
    if (!surface->render.window->output)
        surface->render.retry_at = clock_now() + FRAME_INTERVAL;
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
    if (bitmap_init(bitmap, surface->render.size.width, surface->render.size.height, error))
        return DRAW_FAILED;

    Backend *backend = backend_of(surface);
    Target *own = surface->render.target, *temporary = NULL;
    bool has_frame = own && !own->output && !surface->render.failure.code;
    DrawResult result = has_frame ? DRAW_DONE : draw_into(surface, &temporary, NULL, error);
    if (result == DRAW_DONE)
        result = backend->ops->read(backend, has_frame ? own : temporary, bitmap, error);
    if (temporary)
        backend->ops->destroy_target(backend, temporary);
    return result;
}

RelumeStatus surface_read(RelumeSurface *surface, Bitmap *bitmap, RelumeError *error)
{
    RelumeError cause;
    DrawResult result;
    while ((result = try_read(surface, bitmap, &cause)) == DRAW_LOST)
        display_recover(surface->render.display, &cause);
    return result == DRAW_DONE ? RELUME_OK : FAIL(error, cause.code, "%s", cause.message);
}
