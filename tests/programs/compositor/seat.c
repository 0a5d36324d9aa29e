/* A pointer, a touch screen and a keyboard with a real keymap, all worked by commands. */
#include "compositor.h"

#include <sys/mman.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

static struct xkb_state *state;

static void send_keymap(struct wl_resource *keyboard)
{
    struct xkb_context *context = xkb_context_new(XKB_CONTEXT_NO_ENVIRONMENT_NAMES);
    struct xkb_keymap *keymap =
        xkb_keymap_new_from_names(context, &(struct xkb_rule_names){.layout = server.layout}, 0);
    char *text = xkb_keymap_get_as_string(keymap, XKB_KEYMAP_FORMAT_TEXT_V1);
    int fd = memfd_create("keymap", 0);
    wl_keyboard_send_keymap(keyboard, WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, fd,
                            (uint32_t)write(fd, text, strlen(text) + 1));
    close(fd);
    free(text);
    xkb_state_unref(state);
    state = xkb_state_new(keymap);
    xkb_keymap_unref(keymap);
    xkb_context_unref(context);
}

static void handle_pointer(struct wl_resource *resource, const char *request, union wl_argument *arguments)
{
    (void)resource;
    if (is(request, "set_cursor"))
        printf("set_cursor %u %d %d %d\n", arguments[0].u, arguments[1].o != NULL, arguments[2].i, arguments[3].i);
}

void handle_seat(struct wl_resource *resource, const char *request, union wl_argument *arguments)
{
    if (is(request, "get_pointer")) {
        create_object(resource, &wl_pointer_interface, arguments[0].n, handle_pointer, NULL, &server.pointers);
    } else if (is(request, "get_touch")) {
        create_object(resource, &wl_touch_interface, arguments[0].n, NULL, NULL, &server.touches);
    } else if (is(request, "get_keyboard")) {
        struct wl_resource *keyboard =
            create_object(resource, &wl_keyboard_interface, arguments[0].n, NULL, NULL, &server.keyboards);
        send_keymap(keyboard);
        if (wl_resource_get_version(keyboard) >= WL_KEYBOARD_REPEAT_INFO_SINCE_VERSION)
            wl_keyboard_send_repeat_info(keyboard, 0, 0);
    }
    printf("%s\n", request);
}

static bool work_pointer(struct wl_resource *pointer, struct wl_resource *surface, const char *command, const double *n)
{
    if (is(command, "enter")) {
        wl_pointer_send_enter(pointer, server.serial++, surface, wl_fixed_from_double(n[0]),
                              wl_fixed_from_double(n[1]));
    } else if (is(command, "move")) {
        wl_pointer_send_motion(pointer, server.time, wl_fixed_from_double(n[0]), wl_fixed_from_double(n[1]));
    } else if (is(command, "button")) {
        wl_pointer_send_button(pointer, server.serial++, server.time, (uint32_t)n[0], (uint32_t)n[1]);
    } else if (is(command, "scroll")) {
        if (n[2])
            wl_pointer_send_axis_value120(pointer, (uint32_t)n[0], (int32_t)n[2]);
        wl_pointer_send_axis(pointer, server.time, (uint32_t)n[0], wl_fixed_from_double(n[1]));
    } else {
        return false;
    }
    if (wl_resource_get_version(pointer) >= WL_POINTER_FRAME_SINCE_VERSION)
        wl_pointer_send_frame(pointer);
    return true;
}

static bool work_touch(struct wl_resource *touch, struct wl_resource *surface, const char *command, const double *n)
{
    wl_fixed_t x = wl_fixed_from_double(n[1]), y = wl_fixed_from_double(n[2]);
    if (is(command, "touch"))
        wl_touch_send_down(touch, server.serial++, server.time, surface, (int32_t)n[0], x, y);
    else if (is(command, "slide"))
        wl_touch_send_motion(touch, server.time, (int32_t)n[0], x, y);
    else if (is(command, "lift"))
        wl_touch_send_up(touch, server.serial++, server.time, (int32_t)n[0]);
    else if (is(command, "cancel"))
        wl_touch_send_cancel(touch);
    else
        return false;
    wl_touch_send_frame(touch);
    return true;
}

static bool work_keyboard(struct wl_resource *keyboard, struct wl_resource *surface, const char *command,
                          const double *n)
{
    if (is(command, "focus")) {
        wl_keyboard_send_enter(keyboard, server.serial++, surface, &(struct wl_array){0});
    } else if (is(command, "blur")) {
        wl_keyboard_send_leave(keyboard, server.serial++, surface);
    } else if (is(command, "layout")) {
        send_keymap(keyboard);
    } else if (is(command, "repeat")) {
        wl_keyboard_send_repeat_info(keyboard, (int32_t)n[0], (int32_t)n[1]);
    } else if (is(command, "key")) {
        wl_keyboard_send_key(keyboard, server.serial++, server.time, (uint32_t)n[0], (uint32_t)n[1]);
        if (xkb_state_update_key(state, (uint32_t)n[0] + 8, n[1] ? XKB_KEY_DOWN : XKB_KEY_UP))
            wl_keyboard_send_modifiers(keyboard, server.serial++,
                                       xkb_state_serialize_mods(state, XKB_STATE_MODS_DEPRESSED),
                                       xkb_state_serialize_mods(state, XKB_STATE_MODS_LATCHED),
                                       xkb_state_serialize_mods(state, XKB_STATE_MODS_LOCKED), 0);
    } else {
        return false;
    }
    return true;
}

bool run_seat_command(const char *command, const char *word, const double *numbers)
{
    struct wl_resource *surface = newest_window()->resource, *device;
    bool is_known = false;
    if (is(command, "layout"))
        snprintf(server.layout, sizeof server.layout, "%.31s", word);
    wl_resource_for_each(device, &server.pointers) is_known |= work_pointer(device, surface, command, numbers);
    wl_resource_for_each(device, &server.touches) is_known |= work_touch(device, surface, command, numbers);
    wl_resource_for_each(device, &server.keyboards) is_known |= work_keyboard(device, surface, command, numbers);
    return is_known;
}
