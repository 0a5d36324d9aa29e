/*
 * Gets frames from either executor into a window, and swaps one for the other without a gap.
 * A swapchain never touches the toplevel surface: under explicit sync, a wl_shm buffer on a surface that has had a
 * swapchain is a protocol error, and a hung swapchain cannot be taken off its surface.
 */
#include "display/wayland/presenter.h"

#include "base/clock.h"
#include "base/error.h"

#include "viewporter.h"

#include <stdlib.h>

static void release_native(NativeSurface *base)
{
    Native *native = (Native *)base;
    if (--native->references)
        return;
    wl_surface_destroy(base->surface);
    connection_release(native->connection);
    free(native);
}

static bool plane_init(Plane *plane, Connection *connection, struct wl_surface *parent)
{
    Native *native = malloc(sizeof *native);
    plane->surface = native ? wl_compositor_create_surface(connection->compositor) : NULL;
    if (!plane->surface) {
        free(native);
        return false;
    }
    *native = (Native){{connection->base.compositor, plane->surface, release_native}, connection, 1};
    connection->references++;
    plane->native = native;
    plane->subsurface = wl_subcompositor_get_subsurface(connection->subcompositor, plane->surface, parent);
    if (connection->viewporter)
        plane->viewport = wp_viewporter_get_viewport(connection->viewporter, plane->surface);
    return plane->subsurface && (plane->viewport || !connection->viewporter);
}

static void plane_finish(Plane *plane)
{
    if (plane->viewport)
        wp_viewport_destroy(plane->viewport);
    if (plane->subsurface)
        wl_subsurface_destroy(plane->subsurface);
    if (plane->native)
        release_native(&plane->native->base);
    *plane = (Plane){0};
}

static void stop_waiting(Presenter *presenter)
{
    if (presenter->frame)
        wl_callback_destroy(presenter->frame);
    presenter->frame = NULL;
    presenter->window->waiting_since = 0;
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time)
{
    (void)callback, (void)time;
    Presenter *presenter = data;
    stop_waiting(presenter);
    presenter->window->events |= WINDOW_FRAME_DONE;
}

/* Ask on the surface that carries the picture: a compositor need not answer for one that is covered. */
static void wait_for_frame(Presenter *presenter, struct wl_surface *surface)
{
    static const struct wl_callback_listener listener = {on_frame};
    stop_waiting(presenter);
    presenter->frame = wl_surface_frame(surface);
    if (presenter->frame) {
        wl_callback_add_listener(presenter->frame, &listener, presenter);
        presenter->window->waiting_since = clock_now();
    }
}

void presenter_request_frame(Presenter *presenter)
{
    if (!presenter->mapped)
        return;
    struct wl_surface *surface = presenter->shown.surface ? presenter->shown.surface : presenter->surface;
    wait_for_frame(presenter, surface);
    wl_surface_commit(surface);
}

/* Makes a buffer that is so many pixels wide cover `size`. Without a viewport that takes a whole scale. */
static void stretch(struct wl_surface *surface, struct wp_viewport *viewport, int32_t width, RelumeSize size)
{
    if (viewport)
        wp_viewport_set_destination(viewport, size.width, size.height);
    else if (wl_surface_get_version(surface) >= WL_SURFACE_SET_BUFFER_SCALE_SINCE_VERSION)
        wl_surface_set_buffer_scale(surface, width / size.width);
}

/* Commits a buffer to the toplevel, and takes away the plane that was over it. NULL damages all. */
static void commit_toplevel(Presenter *presenter, ShmBuffer *buffer, RelumeSize size, const Damage *damage)
{
    struct wl_surface *surface = presenter->surface;
    bool tells_damage = damage && wl_surface_get_version(surface) >= WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION;
    stretch(surface, presenter->viewport, buffer->bitmap.width, size);
    wl_surface_attach(surface, buffer->handle, 0, 0);
    if (!tells_damage)
        wl_surface_damage(surface, 0, 0, INT32_MAX, INT32_MAX);
    for (int i = 0; tells_damage && i < damage->count; i++) {
        PixelRect rect = damage->rects[i];
        wl_surface_damage_buffer(surface, rect.x0, rect.y0, pixel_rect_width(rect), pixel_rect_height(rect));
    }
    /* First, or Weston 10 would centre a fullscreen window by the old plane. */
    plane_finish(&presenter->shown);
    presenter->before_commit(presenter->window, size);
    presenter->owes_commit = false;
    wl_surface_commit(presenter->surface);
    buffer->busy = true;
    presenter->mapped = true;
}

static RelumeStatus lock_pixels(Output *output, int32_t width, int32_t height, Bitmap *bitmap, Tiles **held,
                                RelumeError *error)
{
    Presenter *presenter = (Presenter *)output;
    ShmBuffer *chosen = NULL;
    for (ShmBuffer *buffer = presenter->buffers; buffer < presenter->buffers + MAX_SHM_BUFFERS; buffer++) {
        if (buffer->busy)
            continue;
        if (buffer->bitmap.width != width || buffer->bitmap.height != height || buffer->is_opaque != output->is_opaque)
            shm_buffer_finish(buffer);
        if (!chosen || (buffer->handle && !chosen->handle))
            chosen = buffer;
    }
    RelumeStatus status = RELUME_OK;
    if (chosen && !chosen->handle)
        status = shm_buffer_init(chosen, presenter->connection->shm, width, height, output->is_opaque, error);
    presenter->locked = chosen;
    *held = chosen ? &chosen->tiles : NULL;
    *bitmap = chosen ? chosen->bitmap : (Bitmap){0};
    return status;
}

static void show_pixels(Output *output, const Damage *damage)
{
    Presenter *presenter = (Presenter *)output;
    wait_for_frame(presenter, presenter->surface);
    commit_toplevel(presenter, presenter->locked, presenter->window->size, damage);
    plane_finish(&presenter->next);
    shm_buffer_finish(&presenter->backdrops[0]);
    shm_buffer_finish(&presenter->backdrops[1]);
}

static RelumeStatus open_native(Output *output, NativeSurface **native, RelumeError *error)
{
    Presenter *presenter = (Presenter *)output;
    Connection *connection = presenter->connection;
    Plane *plane = &presenter->next;
    plane_finish(plane);
    presenter->next_size = presenter->window->size;

    ShmBuffer *backdrop = &presenter->backdrops[!presenter->shown_backdrop];
    shm_buffer_finish(backdrop);
    RelumeSize size = presenter->viewport ? (RelumeSize){1, 1, 1} : presenter->next_size;
    RelumeStatus status = shm_buffer_init(backdrop, connection->shm, size.width, size.height, false, error);
    if (status)
        return status;

    struct wl_region *nothing =
        plane_init(plane, connection, presenter->surface) ? wl_compositor_create_region(connection->compositor) : NULL;
    if (!nothing)
        return FAIL_MEMORY(error);
    wl_surface_set_input_region(plane->surface, nothing);
    wl_region_destroy(nothing);
    size = presenter->next_size;
    stretch(plane->surface, plane->viewport, points_to_pixels(size.width, size.scale), size);
    plane->native->references++;
    *native = &plane->native->base;
    return RELUME_OK;
}

static void begin_present(Output *output)
{
    Presenter *presenter = (Presenter *)output;
    wait_for_frame(presenter, presenter->next.surface ? presenter->next.surface : presenter->shown.surface);
}

/*
 * An idle inhibitor does not count while its surface is covered, so an opaque plane then goes below the clear backdrop.
 * It cannot have an inhibitor of its own: sway 1.7 may crash when such a client is killed.
 */
static void stack_plane(const Presenter *presenter, Plane *plane)
{
    bool goes_below = presenter->base.is_opaque && presenter->window->settings->inhibits_idle;
    if (goes_below != plane->is_below)
        (goes_below ? wl_subsurface_place_below : wl_subsurface_place_above)(plane->subsurface, presenter->surface);
    plane->is_below = goes_below;
}

static void end_present(Output *output, bool presented)
{
    Presenter *presenter = (Presenter *)output;
    if (!presented) {
        stop_waiting(presenter);
    } else if (presenter->next.surface) {
        /* A new subsurface is synchronised, so its first frame appears together with this commit. */
        stack_plane(presenter, &presenter->next);
        presenter->shown_backdrop = !presenter->shown_backdrop;
        commit_toplevel(presenter, &presenter->backdrops[presenter->shown_backdrop], presenter->next_size, NULL);
        presenter->shown = presenter->next;
        presenter->next = (Plane){0};
        wl_subsurface_set_desync(presenter->shown.subsurface);
        shm_buffer_finish(&presenter->backdrops[!presenter->shown_backdrop]);
        for (int i = 0; i < MAX_SHM_BUFFERS; i++)
            shm_buffer_finish(&presenter->buffers[i]);
    } else if (presenter->owes_commit) {
        stack_plane(presenter, &presenter->shown);
        /* Weston 10 overlooks a new state that comes with no buffer. */
        wl_surface_attach(presenter->surface, presenter->backdrops[presenter->shown_backdrop].handle, 0, 0);
        presenter->before_commit(presenter->window, presenter->next_size);
        wl_surface_commit(presenter->surface);
    }
    presenter->owes_commit &= !presented;
}

bool presenter_init(Presenter *presenter, Connection *connection, Window *window)
{
    static const OutputOps ops = {lock_pixels, show_pixels, open_native, begin_present, end_present};
    *presenter = (Presenter){.base = {.ops = &ops}, .connection = connection, .window = window};
    presenter->surface = wl_compositor_create_surface(connection->compositor);
    if (presenter->surface && connection->viewporter)
        presenter->viewport = wp_viewporter_get_viewport(connection->viewporter, presenter->surface);
    return presenter->surface && (presenter->viewport || !connection->viewporter);
}

void presenter_finish(Presenter *presenter)
{
    stop_waiting(presenter);
    plane_finish(&presenter->next);
    plane_finish(&presenter->shown);
    if (presenter->viewport)
        wp_viewport_destroy(presenter->viewport);
    if (presenter->surface)
        wl_surface_destroy(presenter->surface);
    for (int i = 0; i < MAX_SHM_BUFFERS; i++)
        shm_buffer_finish(&presenter->buffers[i]);
    shm_buffer_finish(&presenter->backdrops[0]);
    shm_buffer_finish(&presenter->backdrops[1]);
}
