/* What a display does about a loss: drop the cache, draw again, and tell the application. */
#include "host/display.h"

#include "base/clock.h"
#include "base/thread.h"
#include "host/call.h"
#include "host/surface.h"

/* A still picture would otherwise never find out that its GPU was reset. */
#define PROBE_INTERVAL MILLISECONDS(1000)

static void drop_targets(RelumeDisplay *display)
{
    LIST_EACH(link, &display->render.surfaces)
        surface_drop_target(surface_at(link));
}

/* False if the executor was lost on the way. */
static bool repaint(RelumeDisplay *display, RelumeError *cause)
{
    LIST_EACH(link, &display->render.surfaces)
        if (!surface_restore(surface_at(link), cause))
            return false;
    return true;
}

static void announce(RelumeDisplay *display)
{
    const Backend *backend = display->render.context.backend;
    LIST_EACH(link, &display->render.usage.textures)
        texture_at(link)->is_refused = false;
    upkeep_note(display, 0);
    health_publish(display);
    object_emit(&display->object, (RelumeSignal){.kind = RELUME_SIGNAL_CONTEXT_CREATED,
                                                 .value.context = {backend->kind, backend->device}});
}

/* The ladder ends on the CPU, which cannot be lost, so this loop ends too. */
static void recover(RelumeDisplay *display, RelumeError cause, bool faulty)
{
    int64_t found_at = clock_now();
    for (bool painted = false; !painted; faulty = true) {
        display->render.losses++;
        health_note_loss(display, cause.message);
        object_emit(&display->object,
                    (RelumeSignal){.kind = RELUME_SIGNAL_CONTEXT_LOST, .value.reason = cause.message});
        drop_targets(display);
        context_replace(&display->render.context, faulty);
        display_lose_textures(display);
        painted = repaint(display, &cause);
        health_note_recovery(display, clock_now() - found_at);
        announce(display);
    }
}

void display_recover(RelumeDisplay *display, const RelumeError *cause)
{
    recover(display, *cause, true);
}

static void finish_rehearsals(RelumeDisplay *display)
{
    LIST_EACH(link, &display->render.rehearsals)
        call_finish(CONTAINER_OF(link, Call, waiting));
}

/* The application hears of the new device only once it has drawn. */
static void return_to_gpu(RelumeDisplay *display)
{
    Context *context = &display->render.context;
    Backend *vulkan = context_retry(context);
    if (!vulkan)
        return;
    RelumeError cause;
    drop_targets(display);
    context->backend = vulkan;
    if (!repaint(display, &cause)) {
        drop_targets(display);
        context_fall_back(context);
        repaint(display, &cause);
        return;
    }
    announce(display);
    finish_rehearsals(display);
}

int64_t display_watch_gpu(RelumeDisplay *display)
{
    Context *context = &display->render.context;
    if (display->render.platform->disconnected || display->object.render.closing || thread_is_interrupted()) {
        finish_rehearsals(display); /* there will be no more drawing for them to wait for */
        return NEVER;
    }
    if (clock_now() >= context->retry_at)
        return_to_gpu(display);

    Backend *backend = context->backend;
    if (backend->cache && clock_now() >= display->render.alive_at + PROBE_INTERVAL) {
        RelumeError cause;
        if (backend->cache->probe(backend, &cause) == DRAW_LOST)
            display_recover(display, &cause);
        else
            context->failures = 0;
        display->render.alive_at = clock_now();
    }
    return context->backend->cache ? display->render.alive_at + PROBE_INTERVAL : context->retry_at;
}

static void rehearse(Call *call)
{
    RelumeDisplay *display = (RelumeDisplay *)call->object;
    RelumeBackend before = display->render.context.backend->kind;
    recover(display, (RelumeError){.message = "loseContext was called"}, false);
    if (display->render.context.backend->kind == before || display->render.platform->disconnected)
        call_finish(call);
    else
        call_park(call, &display->render.rehearsals);
}

RelumeStatus relume_display_lose_context(RelumeDisplay *display, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = rehearse, .cancellable = true};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(display), done, &call);
    return status ? status : call_submit(call);
}
