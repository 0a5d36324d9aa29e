/* The connection to a compositor, with its globals. */
#pragma once

#include "base/list.h"
#include "display/platform.h"

#include <wayland-client.h>

typedef struct {
    Platform base;
    int references; /* the host's, and one for each native surface: a hung swapchain may outlive the rest */
    struct wl_registry *registry;
    struct wl_callback *greeting; /* until the compositor has listed its globals, and they their properties */
    bool has_globals;
    bool has_old_globals; /* too old for libdecor */
    int64_t connected_at;
    struct wl_compositor *compositor;
    struct wl_subcompositor *subcompositor;
    struct wl_shm *shm;
    struct xdg_wm_base *shell;

    /* Any of these may be missing. */
    struct wp_viewporter *viewporter;
    struct wp_fractional_scale_manager_v1 *scale_manager;
    struct zxdg_decoration_manager_v1 *decoration_manager;
    struct zxdg_output_manager_v1 *output_manager;
    struct zwp_idle_inhibit_manager_v1 *idle_manager;

    List windows, screens, seats;
    bool screens_changed; /* since they were last published */
    uint64_t last_pointer_id;

    /* These are made when they are first needed. */
    struct libdecor *decorator;
    struct wl_cursor_theme *cursor_themes[MAX_SCALE + 1]; /* by scale */
    struct xkb_context *xkb;
    struct xkb_compose_table *compose_table;
} Connection;

void connection_release(Connection *connection);

/* Waits until the compositor has answered all requests so far, or until the deadline. */
bool connection_roundtrip(Connection *connection, int64_t deadline);
