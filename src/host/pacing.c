/* When a surface draws, when its update settles and when the application is told to make the next frame. */
#include "host/surface.h"

#include "base/clock.h"

static void finish_update(RelumeSurface *surface, bool dropped)
{
    Call *call = CONTAINER_OF(surface->render.updates.first, Call, waiting);
    call->result.value.dropped = dropped;
    if (!dropped)
        call->result.error = surface->render.failure;
    surface->render.frame_wanted = surface->render.animating = true;
    call_finish(call);
}

void surface_show(RelumeSurface *surface, Binding *binding, Call *update)
{
    /* A read or a recovery may have drawn the previous scene since the last tick. */
    if (surface->render.updates.first)
        finish_update(surface, surface->render.dirty);
    binding_release(surface->render.shown);
    surface->render.shown = binding;
    if (update) {
        surface->render.has_picture = true;
        surface->render.updated_at = clock_now();
        surface->render.retry_at = 0;
        call_park(update, &surface->render.updates);
    }
    surface->render.dirty = surface->render.has_picture;
}

static void emit_frame(RelumeSurface *surface, int64_t time)
{
    /* Repainting the old scene for a texture's sake would use up the refresh that the next scene needs. */
    if (surface->render.animating && !surface->render.updates.first)
        surface->render.retry_at = clock_now() + surface->render.window->frame_interval;
    surface->render.frame_wanted = surface->render.animating = false;
    surface->render.frame_at = 0;
    object_emit(&surface->object, (RelumeSignal){.kind = RELUME_SIGNAL_FRAME, .value.time_ms = clock_in_ms(time)});
}

void surface_draw_if_due(RelumeSurface *surface)
{
    Window *window = surface->render.window;
    unsigned events = window->events;
    window->events = 0;
    surface_refresh(surface);
    if (events & WINDOW_CONFIGURED)
        surface->render.dirty = surface->render.has_picture;
    if (events & WINDOW_CLOSE_REQUESTED)
        object_emit(&surface->object, (RelumeSignal){.kind = RELUME_SIGNAL_CLOSE_REQUESTED});
    if (events & WINDOW_FRAME_DONE && surface->render.awaits_present) {
        surface->render.awaits_present = false;
        health_note_present(surface);
    }
    if (events & WINDOW_FRAME_DONE && surface->render.frame_wanted)
        emit_frame(surface, clock_now());
    if (surface->render.dirty && !window->waiting_since && clock_now() >= surface->render.retry_at)
        surface_paint(surface);
}

/* Even a hidden window takes a frame's time to drop a scene, or a loop that awaits each update would spin. */
static int64_t drop_time(const RelumeSurface *surface)
{
    const Call *call = CONTAINER_OF(surface->render.updates.first, Call, waiting);
    if (call->object->render.closing)
        return 0;
    int64_t since = surface->render.window->waiting_since, updated_at = surface->render.updated_at;
    int64_t hidden_at = surface->render.display->render.disconnected ? 0 : (since ? since : updated_at) + HIDDEN_AFTER;
    return MAX(hidden_at, updated_at + surface->render.window->frame_interval);
}

static int64_t settle_frame(RelumeSurface *surface, int64_t now)
{
    Window *window = surface->render.window;
    const Platform *platform = surface->render.display->render.platform;
    if (!surface->render.frame_wanted || platform->disconnected)
        return NEVER;
    if (!window->waiting_since && platform->ops->request_frame)
        platform->ops->request_frame(window);
    if (window->waiting_since)
        return NEVER;
    if (!surface->render.frame_at)
        surface->render.frame_at = (now / window->frame_interval + 1) * window->frame_interval;
    if (now < surface->render.frame_at)
        return surface->render.frame_at;
    emit_frame(surface, now - (now - surface->render.frame_at) % window->frame_interval);
    return NEVER;
}

int64_t surface_settle(RelumeSurface *surface)
{
    int64_t now = clock_now(), deadline = NEVER;
    if (surface->render.updates.first) {
        if (!surface->render.dirty || now >= drop_time(surface))
            finish_update(surface, surface->render.dirty);
        else
            deadline = drop_time(surface);
    }
    if (surface->render.dirty && !surface->render.window->waiting_since &&
        !surface->render.display->render.disconnected)
        return MIN(deadline, surface->render.retry_at);
    int64_t frame_at = settle_frame(surface, now);
    return MIN(deadline, frame_at);
}
