/* A keyboard: its keymap, focus, modifiers, compose sequences and repeat. */
#include "display/wayland/seat.h"

#include "base/clock.h"
#include "display/wayland/key_names.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon-compose.h>

/* XKB numbers keys from here. */
#define FIRST_KEYCODE 8

#define DEFAULT_RATE 25
#define DEFAULT_DELAY 600

static const struct {
    uint32_t bit;
    const char *key, *xkb;
} modifiers[] = {
    {RELUME_SHIFT, "Shift", XKB_MOD_NAME_SHIFT},
    {RELUME_CTRL, "Control", XKB_MOD_NAME_CTRL},
    {RELUME_ALT, "Alt", XKB_MOD_NAME_ALT},
    {RELUME_META, "Meta", XKB_MOD_NAME_LOGO},
};

static void keep_quiet(struct xkb_context *context, enum xkb_log_level level, const char *format, va_list values)
{
    (void)context, (void)level, (void)format, (void)values;
}

/* The user's locale, which the application need not have set. Kiosks often have none, or one with no sequences. */
static struct xkb_compose_table *load_compose_table(struct xkb_context *context)
{
    const char *const locales[] = {getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG"), "en_US.UTF-8"};
    struct xkb_compose_table *table = NULL;
    for (size_t i = 0; !table && i < COUNT_OF(locales); i++)
        if (locales[i] && *locales[i])
            table = xkb_compose_table_new_from_locale(context, locales[i], XKB_COMPOSE_COMPILE_NO_FLAGS);
    return table;
}

static bool start_xkb(Connection *connection)
{
    if (!connection->xkb && (connection->xkb = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES))) {
        xkb_context_set_log_fn(connection->xkb, keep_quiet);
        xkb_context_include_path_append_default(connection->xkb);
        connection->compose_table = load_compose_table(connection->xkb);
    }
    return connection->xkb;
}

void keymaps_finish(Connection *connection)
{
    xkb_compose_table_unref(connection->compose_table);
    xkb_context_unref(connection->xkb);
}

static void on_keymap(void *data, struct wl_keyboard *handle, uint32_t format, int32_t fd, uint32_t size)
{
    (void)handle;
    Connection *connection = ((Seat *)data)->connection;
    Keyboard *keyboard = &((Seat *)data)->keyboard;
    bool is_usable = format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1 && start_xkb(connection);
    char *text = is_usable ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    close(fd);
    if (text == MAP_FAILED)
        return;
    struct xkb_keymap *keymap = xkb_keymap_new_from_buffer(connection->xkb, text, strnlen(text, size),
                                                           XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
    munmap(text, size);
    xkb_state_unref(keyboard->state);
    keyboard->state = keymap ? xkb_state_new(keymap) : NULL;
    keyboard->repeat_at = keyboard->modifiers = 0;
    xkb_keymap_unref(keymap);
    if (!keyboard->compose && connection->compose_table)
        keyboard->compose = xkb_compose_state_new(connection->compose_table, XKB_COMPOSE_STATE_NO_FLAGS);
}

/* A blur lets go of the keys, so it is sent even if another seat keeps the window focused. */
static void leave(Seat *seat)
{
    Keyboard *keyboard = &seat->keyboard;
    const Toplevel *toplevel = keyboard->focus;
    keyboard->focus = NULL;
    keyboard->repeat_at = keyboard->modifiers = 0;
    memset(keyboard->held, 0, sizeof keyboard->held);
    if (keyboard->compose)
        xkb_compose_state_reset(keyboard->compose);
    if (!toplevel)
        return;
    window_emit(&toplevel->base, (RelumeSignal){.kind = RELUME_SIGNAL_BLUR});
    LIST_EACH(link, &seat->connection->seats)
        if (seat_at(link)->keyboard.focus == toplevel)
            window_emit(&toplevel->base, (RelumeSignal){.kind = RELUME_SIGNAL_FOCUS});
}

/* The keys that are already down were pressed for another window. */
static void on_enter(void *data, struct wl_keyboard *handle, uint32_t serial, struct wl_surface *surface,
                     struct wl_array *keys)
{
    (void)handle, (void)serial, (void)keys;
    Seat *seat = data;
    if (seat->keyboard.focus)
        leave(seat);
    if (surface && (seat->keyboard.focus = toplevel_of(seat->connection, surface)))
        window_emit(&seat->keyboard.focus->base, (RelumeSignal){.kind = RELUME_SIGNAL_FOCUS});
}

static void on_leave(void *data, struct wl_keyboard *handle, uint32_t serial, struct wl_surface *surface)
{
    (void)handle, (void)serial, (void)surface;
    leave(data);
}

/* Whether the key is part of a sequence, and so types only what that leaves in `typed`. */
static bool compose(struct xkb_compose_state *state, xkb_keysym_t symbol, char typed[KEY_TEXT_SIZE])
{
    if (!state || xkb_compose_state_feed(state, symbol) != XKB_COMPOSE_FEED_ACCEPTED)
        return false;
    enum xkb_compose_status status = xkb_compose_state_get_status(state);
    if (status == XKB_COMPOSE_COMPOSED && xkb_compose_state_get_utf8(state, typed, KEY_TEXT_SIZE) >= KEY_TEXT_SIZE)
        typed[0] = '\0';
    return status != XKB_COMPOSE_NOTHING;
}

static uint32_t modifier_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (strcmp(key, modifiers[i].key) == 0)
            return modifiers[i].bit;
    return 0;
}

/* On the web a modifier's own key already counts. Wayland tells of the change afterwards. */
static uint32_t count_own_key(Keyboard *keyboard, uint32_t scancode, uint32_t own, bool is_down)
{
    if (scancode < COUNT_OF(keyboard->held))
        keyboard->held[scancode] = is_down ? (uint8_t)own : 0;
    bool is_held = is_down;
    for (size_t i = 0; own && i < COUNT_OF(keyboard->held); i++)
        is_held |= keyboard->held[i] == own;
    return is_held ? keyboard->modifiers | own : keyboard->modifiers & ~own;
}

/* Gives whether the key may repeat. */
static bool emit_key(Keyboard *keyboard, uint32_t scancode, bool is_down, bool is_repeat)
{
    xkb_keycode_t keycode = scancode + FIRST_KEYCODE;
    xkb_keysym_t symbol = keyboard->state ? xkb_state_key_get_one_sym(keyboard->state, keycode) : XKB_KEY_NoSymbol;
    char character[KEY_TEXT_SIZE], composed[KEY_TEXT_SIZE] = "";
    RelumeKeyInput input = {
        name_key(symbol, scancode, character), name_code(scancode), "", scancode, keyboard->modifiers, is_repeat};
    bool types = is_down && !(input.modifiers & (RELUME_CTRL | RELUME_ALT | RELUME_META));
    bool composes = types && !is_repeat && compose(keyboard->compose, symbol, composed);
    if (types)
        input.text = composes ? composed : character;
    if (composed[0])
        input.key = composed;
    uint32_t own = modifier_of(input.key);
    if (is_down && !types && !own && keyboard->compose)
        xkb_compose_state_reset(keyboard->compose);
    input.modifiers = count_own_key(keyboard, scancode, own, is_down);
    window_emit(&keyboard->focus->base,
                (RelumeSignal){.kind = is_down ? RELUME_SIGNAL_KEY_DOWN : RELUME_SIGNAL_KEY_UP, .value.key = input});
    return !composes && keyboard->state && xkb_keymap_key_repeats(xkb_state_get_keymap(keyboard->state), keycode);
}

static void on_key(void *data, struct wl_keyboard *handle, uint32_t serial, uint32_t time, uint32_t scancode,
                   uint32_t state)
{
    (void)handle, (void)serial, (void)time;
    Keyboard *keyboard = &((Seat *)data)->keyboard;
    bool is_down = state == WL_KEYBOARD_KEY_STATE_PRESSED;
    if (!keyboard->focus)
        return;
    if (emit_key(keyboard, scancode, is_down, false) && is_down && keyboard->repeat_rate > 0) {
        keyboard->repeating = scancode;
        keyboard->repeat_at = clock_now() + MILLISECONDS(keyboard->repeat_delay);
    } else if (scancode == keyboard->repeating) {
        keyboard->repeat_at = 0;
    }
}

/* Repeats that were missed are not made up for. */
void keyboard_repeat(Keyboard *keyboard)
{
    int64_t interval = MILLISECONDS(1000) / keyboard->repeat_rate;
    keyboard->repeat_at = MAX(keyboard->repeat_at + interval, clock_now() + interval / 2);
    emit_key(keyboard, keyboard->repeating, true, true);
}

static void on_modifiers(void *data, struct wl_keyboard *handle, uint32_t serial, uint32_t pressed, uint32_t latched,
                         uint32_t locked, uint32_t layout)
{
    (void)handle, (void)serial;
    Keyboard *keyboard = &((Seat *)data)->keyboard;
    if (!keyboard->state)
        return;
    xkb_state_update_mask(keyboard->state, pressed, latched, locked, 0, 0, layout);
    keyboard->modifiers = 0;
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (xkb_state_mod_name_is_active(keyboard->state, modifiers[i].xkb, XKB_STATE_MODS_EFFECTIVE) > 0)
            keyboard->modifiers |= modifiers[i].bit;
}

static void on_repeat_info(void *data, struct wl_keyboard *handle, int32_t rate, int32_t delay)
{
    (void)handle;
    Keyboard *keyboard = &((Seat *)data)->keyboard;
    keyboard->repeat_rate = MIN(rate, 1000);
    keyboard->repeat_delay = MAX(delay, 0);
    if (rate <= 0)
        keyboard->repeat_at = 0;
}

void keyboard_attach(Seat *seat)
{
    static const struct wl_keyboard_listener listener = {on_keymap, on_enter,     on_leave,
                                                         on_key,    on_modifiers, on_repeat_info};
    seat->keyboard = (Keyboard){
        .handle = wl_seat_get_keyboard(seat->handle), .repeat_rate = DEFAULT_RATE, .repeat_delay = DEFAULT_DELAY};
    if (seat->keyboard.handle)
        wl_keyboard_add_listener(seat->keyboard.handle, &listener, seat);
}

void keyboard_detach(Seat *seat)
{
    Keyboard *keyboard = &seat->keyboard;
    leave(seat);
    (seat_releases(seat) ? wl_keyboard_release : wl_keyboard_destroy)(keyboard->handle);
    xkb_compose_state_unref(keyboard->compose);
    xkb_state_unref(keyboard->state);
    *keyboard = (Keyboard){0};
}
