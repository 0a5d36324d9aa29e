/* Opening a display, keeping it going and closing it. */
#include "host/display.h"

#include "base/clock.h"
#include "host/call.h"
#include "host/surface.h"
#include "host/trace.h"

#include <math.h>
#include <string.h>

static void forget_content(Usage *usage, const Content *content)
{
    RelumeDisplay *display = CONTAINER_OF(usage, RelumeDisplay, render.usage);
    Backend *backend = display->render.context.backend;
    upkeep_note_gone(display, content);
    if (backend->cache)
        backend->cache->forget(backend, content);
}

static void forget_stocked(Stock *stock, const Content *content)
{
    Backend *backend = CONTAINER_OF(stock, RelumeDisplay, render.plan.stock)->render.context.backend;
    if (backend->cache)
        backend->cache->forget(backend, content);
}

static void close_display(RelumeObject *object)
{
    RelumeDisplay *display = (RelumeDisplay *)object;
    dialer_finish(&display->render.dialer);
    if (!context_finish(&display->render.context))
        display->render.platform->is_lent = true;
    plan_finish(&display->render.plan);
    map_finish(&display->render.usage.counts);
    display->render.platform->ops->destroy(display->render.platform);
}

static void note_backend(RelumeDisplay *display, RelumeBackend backend, const char *device)
{
    display->app.backend = backend;
    memcpy(display->app.device, device, strlen(device) + 1);
}

static void note_monitors(RelumeDisplay *display, RelumeMonitors monitors)
{
    for (size_t i = 0; i < monitors.count; i++)
        display->app.monitors[i] = monitors.items[i];
    display->app.monitor_count = monitors.count;
}

static size_t measure_display(RelumeObject *object, Trace *trace)
{
    const RelumeDisplay *display = (RelumeDisplay *)object;
    Backend *backend = display->render.context.backend;
    if (backend->cache) {
        backend->cache->trim(backend);
        trace->report.device_bytes += backend->cache->allocated(backend);
    }
    return display->render.plan.items.capacity * sizeof(Item) + display->render.plan.stock.size;
}

static void collect_critical(RelumeObject *object)
{
    keeper_collect(&((RelumeDisplay *)object)->app.keeper);
}

static void note_signal(RelumeObject *object, const RelumeSignal *signal)
{
    if (signal->kind == RELUME_SIGNAL_CLOSED)
        collect_critical(object); /* those that were being captured when close was called */
    if (signal->kind == RELUME_SIGNAL_CONTEXT_CREATED)
        note_backend((RelumeDisplay *)object, signal->value.context.backend, signal->value.context.device);
    if (signal->kind == RELUME_SIGNAL_MONITORS_CHANGED)
        note_monitors((RelumeDisplay *)object, signal->value.monitors);
}

const ObjectType display_type = {
    .name = "display",
    .kind = "display",
    .size = sizeof(RelumeDisplay),
    .signals = 1U << RELUME_SIGNAL_CONTEXT_LOST | 1U << RELUME_SIGNAL_CONTEXT_CREATED |
               1U << RELUME_SIGNAL_DISCONNECTED | 1U << RELUME_SIGNAL_RECONNECTED |
               1U << RELUME_SIGNAL_MONITORS_CHANGED,
    .close = close_display,
    .measure = measure_display,
    .closing = collect_critical,
    .note = note_signal,
};

RelumeStatus display_open(RelumeDisplay *display, Platform *platform, const RelumeConnectOptions *options,
                          RelumeError *error)
{
    RelumeHost *host = display->object.host;
    size_t polled = 2;
    LIST_EACH(link, &host->render.displays)
        polled++;
    display->render.platform = platform;
    RelumeStatus status =
        ARRAY_RESERVE(&host->render.polled, polled)
            ? context_init(&display->render.context, options, platform->compositor, host->workers, error)
            : FAIL_MEMORY(error);
    if (status) {
        close_display(&display->object);
        return status;
    }
    const Backend *backend = display->render.context.backend;
    note_backend(display, backend->kind, backend->device);
    note_monitors(display, (RelumeMonitors){platform->monitors, platform->monitor_count});
    platform->monitors_changed = false;
    display->render.usage.unused = forget_content;
    display->render.plan.stock.dropped = forget_stocked;
    display->render.painters = (Crew){host->painters, options->threads};
    display->render.upkeep = (Upkeep){.recovery_memory = options->recovery_memory, .due_at = NEVER};
    display->render.alive_at = display->render.connected_at = clock_now();
    display->health.last_recovery_ms = NAN;
    health_publish(display);
    object_open(&display->object);
    return RELUME_OK;
}

RelumeBackend relume_display_backend(const RelumeDisplay *display)
{
    return display ? display->app.backend : RELUME_BACKEND_AUTO;
}

const char *relume_display_device(const RelumeDisplay *display)
{
    return display ? display->app.device : "";
}

RelumeMonitors relume_display_monitors(const RelumeDisplay *display)
{
    return display ? (RelumeMonitors){display->app.monitors, display->app.monitor_count} : (RelumeMonitors){0};
}

void display_tell_monitors(RelumeDisplay *display)
{
    Platform *platform = display->render.platform;
    if (platform->monitors_changed)
        object_emit(&display->object, (RelumeSignal){.kind = RELUME_SIGNAL_MONITORS_CHANGED,
                                                     .value.monitors = {platform->monitors, platform->monitor_count}});
    platform->monitors_changed = false;
}

static bool has_untold_disconnection(const RelumeDisplay *display)
{
    return display->render.platform->disconnected && !display->render.disconnected;
}

int64_t display_tick(RelumeDisplay *display)
{
    int64_t deadline = display_watch_compositor(display);
    Context *context = &display->render.context;
    display_tell_monitors(display);
    LIST_EACH(link, &display->render.surfaces)
        surface_draw_if_due(surface_at(link));
    /* A device has proved itself once it has drawn in a turn of the loop that had no loss. */
    if (context->backend->cache && display->render.losses == display->render.losses_seen && display->render.has_drawn)
        context->failures = 0;

    /* Drawing comes first for all of them, because a loss in one surface repaints the others. */
    int64_t gpu_at = display_watch_gpu(display);
    uint64_t losses = display->render.losses;
    int64_t upkeep_at = upkeep_tick(display), restorers_at = display_watch_restorers(display);
    deadline = display->render.losses == losses ? MIN(MIN(deadline, gpu_at), MIN(upkeep_at, restorers_at)) : 0;
    display->render.losses_seen = display->render.losses;
    display->render.has_drawn = false;
    int64_t tidy_at = context_tidy(context);
    deadline = MIN(deadline, tidy_at);
    LIST_EACH(link, &display->render.surfaces) {
        int64_t due = surface_settle(surface_at(link));
        deadline = MIN(deadline, due);
    }
    health_publish(display);
    return deadline;
}

int64_t display_before_poll(RelumeDisplay *display, struct pollfd *entry)
{
    Platform *platform = display->render.platform;
    *entry = (struct pollfd){.fd = -1};
    int64_t deadline = platform->ops->before_poll ? platform->ops->before_poll(platform, entry) : NEVER;
    /* Waiting for the compositor's answer to one thing may have brought in events for others. */
    LIST_EACH(link, &display->render.surfaces)
        if (surface_at(link)->render.window->events)
            return 0;
    return has_untold_disconnection(display) || platform->monitors_changed ? 0 : deadline;
}

void display_after_poll(RelumeDisplay *display, const struct pollfd *entry)
{
    Platform *platform = display->render.platform;
    if (platform->ops->after_poll)
        platform->ops->after_poll(platform, entry);
}
