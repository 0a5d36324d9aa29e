/*
 * A small compositor for what sway and weston cannot offer. It takes commands on its input, a line each, and answers
 * only "sync" and those that it cannot run. It prints what its clients ask for. main.c lists the commands, which act on
 * the newest window.
 *
 *     compositor SOCKET [-INTERFACE]... [INTERFACE=VERSION]...
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wayland-server.h>

typedef struct {
    int32_t width, height;
    bool is_opaque;
    uint32_t *pixels;
} Picture;

typedef struct Surface {
    struct wl_list link;
    struct wl_resource *resource, *attached, *shell_surface, *toplevel, *scaling;
    struct Surface *parent;
    struct wl_list callbacks; /* those that are not yet committed */
    Picture picture;
    int32_t scale, width, height; /* the last two from a viewport, or 0 */
    bool is_configured;
} Surface;

typedef struct {
    struct wl_display *display;
    struct wl_list surfaces, callbacks; /* the newest first */
    struct wl_list outputs, seats, pointers, touches, keyboards;
    struct wl_global *seat, *output;
    struct wl_event_source *refresh;
    uint32_t serial, time; /* both start just below their wrap */
    uint32_t capabilities;
    int32_t scale, refresh_ms;
    char layout[32];
} Server;

extern Server server;

typedef void Handler(struct wl_resource *resource, const char *request, union wl_argument *arguments);

/* An object whose requests all go to `handle`, by name. It is put in `list`, if there is one, until it is destroyed. */
struct wl_resource *create_object(struct wl_resource *maker, const struct wl_interface *interface, uint32_t id,
                                  Handler *handle, void *data, struct wl_list *list);
void adopt_object(struct wl_resource *resource, Handler *handle, void *data, struct wl_list *list);

static inline bool is(const char *word, const char *expected)
{
    return strcmp(word, expected) == 0;
}

/* In surfaces.c. */
Handler handle_factory;
Surface *newest_window(void);
void configure_window(Surface *window, int32_t width, int32_t height, uint32_t state);
void save_window(Surface *window, const char *path);

/* In seat.c. The second is false for a command that is not the seat's. */
Handler handle_seat;
bool run_seat_command(const char *command, const char *word, const double *numbers);
