/* Surfaces, their buffers and their roles. */
#include "compositor.h"

#include "fractional-scale-v1-server.h"
#include "viewporter-server.h"
#include "xdg-decoration-unstable-v1-server.h"
#include "xdg-shell-server.h"

static Surface *surface_of(struct wl_object *object)
{
    return wl_resource_get_user_data((struct wl_resource *)object);
}

Surface *newest_window(void)
{
    Surface *surface;
    wl_list_for_each(surface, &server.surfaces, link) if (surface->toplevel) return surface;
    return NULL;
}

void configure_window(Surface *window, int32_t width, int32_t height, uint32_t state)
{
    xdg_toplevel_send_configure(window->toplevel, width, height,
                                &(struct wl_array){state ? sizeof state : 0, 0, &state});
    xdg_surface_send_configure(window->shell_surface, server.serial++);
    window->is_configured = true;
}

/* Writes the pixels of the window, or of a subsurface that covers it, and prints what they stand for. */
void save_window(Surface *window, const char *path)
{
    Surface *top = window, *surface;
    wl_list_for_each(surface, &server.surfaces,
                     link) if (surface->parent == window && surface->picture.pixels && top == window) top = surface;
    const Picture *picture = &top->picture;
    FILE *file = fopen(path, "wb");
    if (picture->pixels)
        fwrite(picture->pixels, 4, (size_t)picture->width * (size_t)picture->height, file);
    fclose(file);
    printf("saved %d %d %d %d %d\n", picture->width, picture->height,
           top->width ? top->width : picture->width / top->scale,
           top->height ? top->height : picture->height / top->scale, picture->is_opaque);
}

static void take_buffer(Surface *surface)
{
    struct wl_shm_buffer *buffer = wl_shm_buffer_get(surface->attached);
    Picture *picture = &surface->picture;
    free(picture->pixels);
    *picture = (Picture){wl_shm_buffer_get_width(buffer), wl_shm_buffer_get_height(buffer),
                         wl_shm_buffer_get_format(buffer) == WL_SHM_FORMAT_XRGB8888, NULL};
    size_t width = (size_t)picture->width;
    picture->pixels = calloc(width * (size_t)picture->height, 4);
    for (size_t y = 0; y < (size_t)picture->height; y++)
        memcpy(picture->pixels + y * width,
               (char *)wl_shm_buffer_get_data(buffer) + y * (size_t)wl_shm_buffer_get_stride(buffer), width * 4);
    wl_buffer_send_release(surface->attached);
    surface->attached = NULL;
    if (picture->width % surface->scale || picture->height % surface->scale)
        wl_resource_post_error(surface->resource, WL_SURFACE_ERROR_INVALID_SIZE,
                               "the scale does not divide the buffer");
    if (!surface->toplevel && !surface->parent)
        printf("buffer %d %d %d %08x\n", picture->width, picture->height, surface->scale, picture->pixels[0]);
}

static void commit(Surface *surface)
{
    struct wl_resource *output;
    if (surface->toplevel && surface->attached && !surface->picture.pixels)
        wl_resource_for_each(output, &server.outputs) if (wl_resource_get_client(output) ==
                                                          wl_resource_get_client(surface->resource))
            wl_surface_send_enter(surface->resource, output);
    if (surface->attached)
        take_buffer(surface);
    if (surface->toplevel && !surface->is_configured)
        configure_window(surface, 0, 0, 0);
    wl_list_insert_list(&server.callbacks, &surface->callbacks);
    wl_list_init(&surface->callbacks);
}

static void handle_surface(struct wl_resource *resource, const char *request, union wl_argument *arguments)
{
    Surface *surface = wl_resource_get_user_data(resource);
    if (is(request, "attach"))
        surface->attached = (struct wl_resource *)arguments[0].o;
    else if (is(request, "frame"))
        create_object(resource, &wl_callback_interface, arguments[0].n, NULL, NULL, &surface->callbacks);
    else if (is(request, "set_buffer_scale"))
        surface->scale = arguments[0].i;
    else if (is(request, "commit"))
        commit(surface);
}

/* The structs stay, since a client that dies leaves its objects in any order. */
static void end_surface(struct wl_resource *resource)
{
    Surface *surface = wl_resource_get_user_data(resource);
    free(surface->picture.pixels);
    surface->picture.pixels = NULL;
    surface->toplevel = NULL;
}

static void handle_role(struct wl_resource *resource, const char *request, union wl_argument *arguments)
{
    Surface *surface = wl_resource_get_user_data(resource);
    const char *interface = wl_resource_get_class(resource);
    if (is(request, "get_toplevel")) {
        surface->toplevel =
            create_object(resource, &xdg_toplevel_interface, arguments[0].n, handle_role, surface, NULL);
        surface->is_configured = false;
    } else if (is(request, "set_destination")) {
        surface->width = arguments[0].i;
        surface->height = arguments[1].i;
    } else if (is(request, "destroy")) {
        surface->toplevel = is(interface, "xdg_toplevel") ? NULL : surface->toplevel;
        surface->parent = is(interface, "wl_subsurface") ? NULL : surface->parent;
    } else if (is(request, "set_min_size") || is(request, "set_max_size")) {
        printf("%s %d %d\n", request, arguments[0].i, arguments[1].i);
    } else if (is(request, "set_window_geometry")) {
        printf("%s %d %d\n", request, arguments[2].i, arguments[3].i);
    } else if (is(request, "ack_configure")) {
        printf("%s %u\n", request, arguments[0].u);
    } else if (is(interface, "xdg_toplevel")) {
        printf("%s\n", request);
    }
}

void handle_factory(struct wl_resource *resource, const char *request, union wl_argument *arguments)
{
    if (is(request, "create_surface")) {
        Surface *surface = calloc(1, sizeof *surface);
        surface->scale = 1;
        surface->resource =
            create_object(resource, &wl_surface_interface, arguments[0].n, handle_surface, surface, NULL);
        wl_resource_set_destructor(surface->resource, end_surface);
        wl_list_init(&surface->callbacks);
        wl_list_insert(&server.surfaces, &surface->link);
    } else if (is(request, "create_region")) {
        create_object(resource, &wl_region_interface, arguments[0].n, NULL, NULL, NULL);
    } else if (is(request, "get_toplevel_decoration")) {
        zxdg_toplevel_decoration_v1_send_configure(
            create_object(resource, &zxdg_toplevel_decoration_v1_interface, arguments[0].n, NULL, NULL, NULL),
            ZXDG_TOPLEVEL_DECORATION_V1_MODE_CLIENT_SIDE);
    } else if (strncmp(request, "get_", 4) == 0) {
        Surface *surface = surface_of(arguments[1].o);
        const struct wl_interface *interface = is(request, "get_subsurface")    ? &wl_subsurface_interface
                                               : is(request, "get_xdg_surface") ? &xdg_surface_interface
                                               : is(request, "get_viewport")    ? &wp_viewport_interface
                                                                                : &wp_fractional_scale_v1_interface;
        struct wl_resource *role = create_object(resource, interface, arguments[0].n, handle_role, surface, NULL);
        if (interface == &wl_subsurface_interface)
            surface->parent = surface_of(arguments[2].o);
        surface->shell_surface = interface == &xdg_surface_interface ? role : surface->shell_surface;
        surface->scaling = interface == &wp_fractional_scale_v1_interface ? role : surface->scaling;
    }
}
