/* Keeps the figures of displays and surfaces, and gives them to the application's thread. */
#include "host/surface.h"

#include <stdio.h>
#include <string.h>

static void lock(const RelumeObject *object)
{
    pthread_mutex_lock(&object->host->health_lock);
}

static void unlock(const RelumeObject *object)
{
    pthread_mutex_unlock(&object->host->health_lock);
}

static void publish_backend(RelumeDisplay *display)
{
    Backend *backend = display->render.context.backend;
    RelumeDisplayStats *health = &display->health;
    health->backend = backend->kind;
    memcpy(health->device, backend->device, sizeof health->device);
    health->connected = !display->render.platform->disconnected;
    health->memory_used = backend->cache ? backend->cache->allocated(backend) : display->render.upkeep.loaded;
    health->memory_budget = backend->budget;
}

void health_publish(RelumeDisplay *display)
{
    lock(&display->object);
    publish_backend(display);
    LIST_EACH(link, &display->render.surfaces)
        surface_at(link)->health.waiting_since = surface_at(link)->render.window->waiting_since;
    unlock(&display->object);
}

void health_note_loss(RelumeDisplay *display, const char *reason)
{
    RelumeLoss *recent = display->health.recent_losses;
    lock(&display->object);
    display->health.losses++;
    memmove(recent + 1, recent, (RELUME_RECENT_LOSSES - 1) * sizeof *recent);
    recent->time_ms = clock_in_ms(clock_now());
    snprintf(recent->reason, sizeof recent->reason, "%.*s", (int)sizeof recent->reason - 1, reason);
    unlock(&display->object);
}

void health_note_recovery(RelumeDisplay *display, int64_t duration)
{
    lock(&display->object);
    display->health.last_recovery_ms = clock_in_ms(duration);
    unlock(&display->object);
}

void health_note_frame(RelumeSurface *surface, const Target *target, int64_t duration)
{
    lock(&surface->object);
    publish_backend(surface->render.display);
    surface->health.backend = target->executor->kind;
    surface->health.effort = target->effort;
    surface->health.frame_ms[surface->health.frames++ % TIMED_FRAMES] = (float)clock_in_ms(duration);
    unlock(&surface->object);
}

void health_note_present(RelumeSurface *surface)
{
    lock(&surface->object);
    surface->health.presented_at = clock_now();
    surface->health.waiting_since = 0;
    unlock(&surface->object);
}

static RelumeStatus check(const RelumeObject *object, const void *stats)
{
    return !object || !stats ? RELUME_ERR_INVALID_ARGUMENT : object_is_closed(object) ? RELUME_ERR_CLOSED : RELUME_OK;
}

RelumeStatus relume_display_stats(RelumeDisplay *display, RelumeDisplayStats *stats)
{
    RelumeStatus status = check(RELUME_OBJECT(display), stats);
    if (status)
        return status;
    lock(&display->object);
    *stats = display->health;
    unlock(&display->object);
    int64_t since = display->object.host->busy_since;
    stats->busy_ms = since ? clock_in_ms(clock_now() - since) : 0;
    return RELUME_OK;
}

RelumeStatus relume_surface_stats(RelumeSurface *surface, RelumeSurfaceStats *stats)
{
    RelumeStatus status = check(RELUME_OBJECT(surface), stats);
    if (status)
        return status;
    lock(&surface->object);
    SurfaceHealth health = surface->health;
    bool connected = ((RelumeDisplay *)surface->object.parent)->health.connected;
    unlock(&surface->object);

    int64_t now = clock_now();
    *stats = (RelumeSurfaceStats){
        .backend = health.backend,
        .hidden = !connected || (health.waiting_since && now > health.waiting_since + HIDDEN_AFTER),
        .ms_since_present = clock_in_ms(now - health.presented_at),
        .frames = health.frames,
        .redrawn_pixels = health.effort.pixels,
        .redrawn_layers = health.effort.layers,
        .last_frame_ms = health.frame_ms[(health.frames + TIMED_FRAMES - 1) % TIMED_FRAMES],
    };
    for (uint64_t i = 0, count = MIN(health.frames, TIMED_FRAMES); i < count; i++) {
        stats->mean_frame_ms += health.frame_ms[i] / (double)count;
        stats->worst_frame_ms = MAX(stats->worst_frame_ms, health.frame_ms[i]);
    }
    return RELUME_OK;
}
