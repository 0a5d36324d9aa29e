/*
 * The globals and the commands:
 *
 *     configure WIDTH HEIGHT STATE    scale WHOLE    fraction 120THS    refresh MS    save PATH
 *     devices CAPABILITIES    unplug    monitor PLUGGED    sync
 *     enter X Y    move X Y    button CODE DOWN    scroll AXIS DISTANCE 120THS
 *     touch ID X Y    slide ID X Y    lift ID    cancel
 *     focus    blur    layout NAME    repeat RATE DELAY    key CODE DOWN
 */
#include "compositor.h"

#include "fractional-scale-v1-server.h"
#include "viewporter-server.h"
#include "xdg-decoration-unstable-v1-server.h"
#include "xdg-shell-server.h"

#include <poll.h>
#include <unistd.h>

Server server = {.serial = UINT32_MAX - 2,
                 .time = UINT32_MAX - 100,
                 .capabilities = 7,
                 .scale = 1,
                 .refresh_ms = 10,
                 .layout = "us"};

static int dispatch(const void *handler, void *target, uint32_t opcode, const struct wl_message *message,
                    union wl_argument *arguments)
{
    (void)opcode;
    if (handler)
        ((Handler *)handler)(target, message->name, arguments);
    if (is(message->name, "destroy") || is(message->name, "release"))
        wl_resource_destroy(target);
    return 0;
}

static void unlist(struct wl_resource *resource)
{
    wl_list_remove(wl_resource_get_link(resource));
}

void adopt_object(struct wl_resource *resource, Handler *handle, void *data, struct wl_list *list)
{
    wl_resource_set_dispatcher(resource, dispatch, (const void *)handle, data, list ? unlist : NULL);
    if (list)
        wl_list_insert(list, wl_resource_get_link(resource));
}

struct wl_resource *create_object(struct wl_resource *maker, const struct wl_interface *interface, uint32_t id,
                                  Handler *handle, void *data, struct wl_list *list)
{
    struct wl_resource *resource =
        wl_resource_create(wl_resource_get_client(maker), interface, wl_resource_get_version(maker), id);
    adopt_object(resource, handle, data, list);
    return resource;
}

static void describe_output(struct wl_resource *output)
{
    wl_output_send_geometry(output, 0, 0, 300, 200, 0, "Small", "Screen", WL_OUTPUT_TRANSFORM_NORMAL);
    wl_output_send_mode(output, WL_OUTPUT_MODE_CURRENT, 1200, 800, 1000000 / server.refresh_ms);
    if (wl_resource_get_version(output) >= WL_OUTPUT_DONE_SINCE_VERSION) {
        wl_output_send_scale(output, server.scale);
        wl_output_send_done(output);
    }
}

static void bind_global(struct wl_client *client, void *interface, uint32_t version, uint32_t id)
{
    struct wl_resource *resource = wl_resource_create(client, interface, (int)version, id);
    if (interface == &wl_output_interface) {
        adopt_object(resource, NULL, NULL, &server.outputs);
        describe_output(resource);
        if (newest_window() && wl_resource_get_client(newest_window()->resource) == client)
            wl_surface_send_enter(newest_window()->resource, resource);
    } else if (interface == &wl_seat_interface) {
        adopt_object(resource, handle_seat, NULL, &server.seats);
        wl_seat_send_capabilities(resource, server.capabilities);
    } else {
        adopt_object(resource, handle_factory, NULL, NULL);
    }
}

static int on_refresh(void *unused)
{
    (void)unused;
    server.time += (uint32_t)server.refresh_ms;
    while (!wl_list_empty(&server.callbacks)) {
        struct wl_resource *callback = wl_resource_from_link(server.callbacks.next);
        wl_callback_send_done(callback, server.time);
        wl_resource_destroy(callback);
    }
    return wl_event_source_timer_update(server.refresh, server.refresh_ms);
}

static bool run_command(const char *command, const char *word, const double *n)
{
    struct wl_resource *resource;
    if (is(command, "sync")) {
        puts("synced");
    } else if (is(command, "monitor") && n[0]) {
        server.output =
            wl_global_create(server.display, &wl_output_interface, 3, (void *)&wl_output_interface, bind_global);
    } else if (is(command, "monitor")) {
        wl_global_remove(server.output);
    } else if (is(command, "scale") || is(command, "refresh")) {
        *(is(command, "scale") ? &server.scale : &server.refresh_ms) = (int32_t)n[0];
        wl_resource_for_each(resource, &server.outputs) describe_output(resource);
    } else if (is(command, "devices")) {
        server.capabilities = (uint32_t)n[0];
        wl_resource_for_each(resource, &server.seats) wl_seat_send_capabilities(resource, server.capabilities);
    } else if (is(command, "unplug")) {
        wl_global_remove(server.seat);
    } else if (!newest_window()) {
        return false;
    } else if (is(command, "configure")) {
        configure_window(newest_window(), (int32_t)n[0], (int32_t)n[1], (uint32_t)n[2]);
    } else if (is(command, "fraction")) {
        wp_fractional_scale_v1_send_preferred_scale(newest_window()->scaling, (uint32_t)n[0]);
    } else if (is(command, "save")) {
        save_window(newest_window(), word);
    } else {
        return run_seat_command(command, word, n);
    }
    return true;
}

/* libwayland drops a client whose socket is full, as it is if a flood of commands meets one that waits for a core. */
static void wait_for_room(void)
{
    struct wl_client *client;
    wl_client_for_each(client, wl_display_get_client_list(server.display))
        poll(&(struct pollfd){.fd = wl_client_get_fd(client), .events = POLLOUT}, 1, 10000);
}

/* The input is not buffered, so a line that is still to be read keeps it readable. */
static int on_command(int fd, uint32_t mask, void *unused)
{
    (void)fd, (void)mask, (void)unused;
    char line[4096], *rest;
    if (!fgets(line, sizeof line, stdin))
        _exit(EXIT_SUCCESS);
    const char *command = strtok_r(line, " \n", &rest), *words[3];
    double numbers[3];
    for (int i = 0; i < 3; i++)
        numbers[i] = (words[i] = strtok_r(NULL, " \n", &rest)) ? strtod(words[i], NULL) : 0;
    wait_for_room();
    bool is_known = command && run_command(command, words[0], numbers);
    wl_display_flush_clients(server.display);
    return is_known ? 0 : puts("refused");
}

static void offer(const struct wl_interface *interface, int version, char **options)
{
    size_t length = strlen(interface->name);
    for (; *options; options++) {
        if (**options == '-' && is(*options + 1, interface->name))
            return;
        if (strncmp(*options, interface->name, length) == 0 && (*options)[length] == '=')
            version = (int)strtol(*options + length + 1, NULL, 10);
    }
    if (!version)
        return;
    struct wl_global *global = wl_global_create(server.display, interface, version, (void *)interface, bind_global);
    server.seat = interface == &wl_seat_interface ? global : server.seat;
    server.output = interface == &wl_output_interface ? global : server.output;
}

int main(int argc, char **argv)
{
    setvbuf(stdin, NULL, _IONBF, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct wl_list *lists[] = {&server.surfaces, &server.callbacks, &server.outputs,  &server.seats,
                               &server.pointers, &server.touches,   &server.keyboards};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++)
        wl_list_init(lists[i]);
    server.display = wl_display_create();
    if (argc < 2 || wl_display_init_shm(server.display) || wl_display_add_socket(server.display, argv[1]))
        return EXIT_FAILURE;
    offer(&wl_compositor_interface, 4, argv + 2);
    offer(&wl_subcompositor_interface, 1, argv + 2);
    offer(&xdg_wm_base_interface, 2, argv + 2);
    offer(&wp_viewporter_interface, 1, argv + 2);
    offer(&wp_fractional_scale_manager_v1_interface, 1, argv + 2);
    offer(&zxdg_decoration_manager_v1_interface, 0, argv + 2);
    offer(&wl_output_interface, 3, argv + 2);
    offer(&wl_seat_interface, 8, argv + 2);
    struct wl_event_loop *loop = wl_display_get_event_loop(server.display);
    wl_event_loop_add_fd(loop, STDIN_FILENO, WL_EVENT_READABLE, on_command, NULL);
    server.refresh = wl_event_loop_add_timer(loop, on_refresh, NULL);
    on_refresh(NULL);
    wl_display_run(server.display);
}
