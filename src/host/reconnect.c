/* When the compositor dies its windows stay, dead, until they can be made again. The device and the textures go on. */
#include "host/surface.h"

/* A connection that ends sooner counts as a failed try, so that a compositor that refuses us is not hammered. */
#define LASTING MILLISECONDS(5000)

#define DEVICE_POLL MILLISECONDS(10)

static void drop_new_windows(RelumeDisplay *display, Platform *platform)
{
    LIST_EACH(link, &display->render.surfaces) {
        RelumeSurface *surface = surface_at(link);
        if (surface->render.next_window)
            platform->ops->destroy_window(surface->render.next_window);
        surface->render.next_window = NULL;
    }
}

static bool create_windows(RelumeDisplay *display, Platform *platform)
{
    LIST_EACH(link, &display->render.surfaces) {
        RelumeSurface *surface = surface_at(link);
        if (platform->ops->create_window(platform, &surface->render.settings, &surface->render.next_window, NULL))
            return false;
    }
    return !platform->disconnected;
}

static void move_to(RelumeDisplay *display, Platform *platform)
{
    Platform *old = display->render.platform;
    LIST_EACH(link, &display->render.surfaces) {
        RelumeSurface *surface = surface_at(link);
        surface_drop_target(surface);
        old->ops->destroy_window(surface->render.window);
        surface_adopt_window(surface, surface->render.next_window);
        surface->render.next_window = NULL;
        surface->render.retry_at = 0;
        surface->render.awaits_present = false;
    }
    old->is_lent |= context_is_creating(&display->render.context);
    old->ops->destroy(old);
    display->render.platform = platform;
    display->render.context.compositor = platform->compositor;
    display->render.disconnected = false;
    display->render.connected_at = clock_now();
    display_tell_monitors(display);
    health_publish(display);
    object_emit(&display->object, (RelumeSignal){.kind = RELUME_SIGNAL_RECONNECTED});
}

int64_t display_watch_compositor(RelumeDisplay *display)
{
    Dialer *dialer = &display->render.dialer;
    if (display->render.platform->disconnected && !display->render.disconnected) {
        display->render.disconnected = true;
        dialer->failures = clock_now() - display->render.connected_at > LASTING ? 0 : dialer->failures;
        dialer_back_off(dialer);
        LIST_EACH(link, &display->render.surfaces)
            input_release(&surface_at(link)->render.input);
        display->render.platform->monitors_changed |= display->render.platform->monitor_count > 0;
        display->render.platform->monitor_count = 0;
        display_tell_monitors(display);
        health_publish(display);
        object_emit(&display->object, (RelumeSignal){.kind = RELUME_SIGNAL_DISCONNECTED});
    }
    if (!display->render.disconnected || display->object.render.closing)
        return NEVER;
    /* The old connection can be freed only once no device is being made for it. */
    Context *context = &display->render.context;
    if (context_is_creating(context) && clock_now() < context->sent_at + LASTING)
        return clock_now() + DEVICE_POLL;
    Platform *platform = NULL;
    if (clock_now() >= dialer->next_at)
        dialer_try(dialer, display->object.tag.label, &platform, NULL);
    if (platform && create_windows(display, platform)) {
        move_to(display, platform);
        return NEVER;
    }
    if (platform) {
        drop_new_windows(display, platform);
        platform->ops->destroy(platform);
        dialer_back_off(dialer);
    }
    return dialer->next_at;
}
