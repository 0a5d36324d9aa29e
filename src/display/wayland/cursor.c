/* What the pointer looks like over a window: a cursor of the user's theme, the window's own, or nothing. */
#include "display/wayland/seat.h"

#include <stdlib.h>
#include <wayland-cursor.h>

#define DEFAULT_SIZE 24
#define MAX_SIZE 256

typedef struct {
    struct wl_buffer *buffer;
    int32_t x, y, scale;
} Look;

void cursors_finish(Connection *connection)
{
    for (size_t i = 0; i < COUNT_OF(connection->cursor_themes); i++)
        if (connection->cursor_themes[i])
            wl_cursor_theme_destroy(connection->cursor_themes[i]);
}

static int chosen_size(void)
{
    const char *setting = getenv("XCURSOR_SIZE");
    long size = setting ? strtol(setting, NULL, 10) : 0;
    return size > 0 && size <= MAX_SIZE ? (int)size : DEFAULT_SIZE;
}

static struct wl_cursor_theme *load_theme(Connection *connection, int scale)
{
    struct wl_cursor_theme **theme = &connection->cursor_themes[scale];
    if (!*theme)
        *theme = wl_cursor_theme_load(getenv("XCURSOR_THEME"), chosen_size() * scale, connection->shm);
    return *theme;
}

static Look look_up(Connection *connection, const CursorName *name, int scale)
{
    struct wl_cursor_theme *theme = load_theme(connection, scale);
    const char *const names[] = {name->css, name->x11, default_cursor->css, default_cursor->x11};
    struct wl_cursor *cursor = NULL;
    for (size_t i = 0; theme && !cursor && i < COUNT_OF(names); i++)
        cursor = wl_cursor_theme_get_cursor(theme, names[i]);
    if (!cursor)
        return (Look){0};
    struct wl_cursor_image *image = cursor->images[0];
    /* A theme may lack that size, and a scale that does not divide a buffer is a protocol error. */
    while (image->width % (uint32_t)scale || image->height % (uint32_t)scale)
        scale--;
    return (Look){wl_cursor_image_get_buffer(image), (int32_t)image->hotspot_x, (int32_t)image->hotspot_y, scale};
}

static Look look_of(Toplevel *toplevel)
{
    const Cursor *cursor = &toplevel->base.settings->cursor;
    const Bitmap *bitmap = &cursor->bitmap;
    if (cursor->name)
        return look_up(toplevel->connection, cursor->name, (int)MIN(ceil(toplevel->base.size.scale), MAX_SCALE));
    if (bitmap->pixels && !toplevel->cursor.handle &&
        !shm_buffer_init(&toplevel->cursor, toplevel->connection->shm, bitmap->width, bitmap->height, false, NULL))
        bitmap_copy(&toplevel->cursor.bitmap, 0, 0, bitmap);
    return (Look){toplevel->cursor.handle, cursor->x, cursor->y, cursor->scale};
}

void cursor_show(Seat *seat)
{
    Pointer *pointer = &seat->pointer;
    Look look = look_of(pointer->over);
    if (look.buffer && !pointer->cursor)
        pointer->cursor = wl_compositor_create_surface(seat->connection->compositor);
    if (!look.buffer || !pointer->cursor) {
        wl_pointer_set_cursor(pointer->handle, pointer->serial, NULL, 0, 0);
        return;
    }
    if (wl_surface_get_version(pointer->cursor) >= WL_SURFACE_SET_BUFFER_SCALE_SINCE_VERSION)
        wl_surface_set_buffer_scale(pointer->cursor, look.scale);
    else
        look.scale = 1;
    wl_pointer_set_cursor(pointer->handle, pointer->serial, pointer->cursor, look.x / look.scale, look.y / look.scale);
    wl_surface_attach(pointer->cursor, look.buffer, 0, 0);
    wl_surface_damage(pointer->cursor, 0, 0, INT32_MAX, INT32_MAX);
    wl_surface_commit(pointer->cursor);
}
