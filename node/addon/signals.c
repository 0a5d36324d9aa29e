/* What signals carry, as JavaScript values. */
#include "addon.h"

const char *const signal_names[] = {
    [RELUME_SIGNAL_CLOSED] = "closed",
    [RELUME_SIGNAL_CONTEXT_LOST] = "context-lost",
    [RELUME_SIGNAL_CONTEXT_CREATED] = "context-created",
    [RELUME_SIGNAL_DISCONNECTED] = "disconnected",
    [RELUME_SIGNAL_RECONNECTED] = "reconnected",
    [RELUME_SIGNAL_FRAME] = "frame",
    [RELUME_SIGNAL_RESIZE] = "resize",
    [RELUME_SIGNAL_CLOSE_REQUESTED] = "close-requested",
    [RELUME_SIGNAL_TEXTURE_DELETED] = "texture-deleted",
    [RELUME_SIGNAL_TEXTURE_LOST] = "texture-lost",
    [RELUME_SIGNAL_RESTORE_REQUESTED] = "restore-requested",
    [RELUME_SIGNAL_PICTURE_CAPTURED] = "picture-captured",
    [RELUME_SIGNAL_MONITORS_CHANGED] = "monitors-changed",
    [RELUME_SIGNAL_STATE_CHANGED] = "state-changed",
    [RELUME_SIGNAL_POINTER_ENTER] = "pointer-enter",
    [RELUME_SIGNAL_POINTER_LEAVE] = "pointer-leave",
    [RELUME_SIGNAL_POINTER_DOWN] = "pointer-down",
    [RELUME_SIGNAL_POINTER_MOVE] = "pointer-move",
    [RELUME_SIGNAL_POINTER_UP] = "pointer-up",
    [RELUME_SIGNAL_WHEEL] = "wheel",
    [RELUME_SIGNAL_KEY_DOWN] = "key-down",
    [RELUME_SIGNAL_KEY_UP] = "key-up",
    [RELUME_SIGNAL_TEXT] = "text",
    [RELUME_SIGNAL_FOCUS] = "focus",
    [RELUME_SIGNAL_BLUR] = "blur",
};

static napi_value make_context(napi_env env, RelumeBackend backend, const char *device)
{
    return MAKE_OBJECT(env, {"backend", make_backend(env, backend)}, {"device", make_string(env, device)});
}

static napi_value make_size(napi_env env, RelumeSize size)
{
    return MAKE_OBJECT(env, {"width", make_number(env, size.width)}, {"height", make_number(env, size.height)},
                       {"scale", make_number(env, size.scale)});
}

static napi_value make_monitors(napi_env env, RelumeMonitors monitors)
{
    napi_value list = NULL;
    napi_create_array(env, &list);
    for (uint32_t i = 0; i < monitors.count; i++) {
        const RelumeMonitor *m = &monitors.items[i];
        napi_set_element(
            env, list, i,
            MAKE_OBJECT(env, {"name", make_string(env, m->name)}, {"description", make_string(env, m->description)},
                        {"x", make_number(env, m->x)}, {"y", make_number(env, m->y)},
                        {"width", make_number(env, m->width)}, {"height", make_number(env, m->height)},
                        {"pixelWidth", make_number(env, m->pixel_width)},
                        {"pixelHeight", make_number(env, m->pixel_height)}, {"widthMm", make_number(env, m->width_mm)},
                        {"heightMm", make_number(env, m->height_mm)}, {"rotation", make_number(env, m->rotation)},
                        {"flipped", make_boolean(env, m->flipped)}, {"scale", make_number(env, m->scale)},
                        {"refreshRate", make_number(env, m->refresh_rate)}));
    }
    return list;
}

static napi_value make_state(napi_env env, RelumeSurfaceState state)
{
    return MAKE_OBJECT(env, {"maximized", make_boolean(env, state.maximized)},
                       {"fullscreen", make_boolean(env, state.fullscreen)},
                       {"monitor", make_string(env, state.monitor[0] ? state.monitor : NULL)});
}

napi_value make_display_state(napi_env env, const RelumeDisplay *display)
{
    return MAKE_OBJECT(env,
                       {"context", make_context(env, relume_display_backend(display), relume_display_device(display))},
                       {"monitors", make_monitors(env, relume_display_monitors(display))});
}

napi_value make_surface_state(napi_env env, const RelumeSurface *surface)
{
    return MAKE_OBJECT(env, {"size", make_size(env, relume_surface_size(surface))},
                       {"state", make_state(env, relume_surface_state(surface))});
}

#define MODIFIER_FIELDS(env, bits)                                                                                     \
    {"ctrlKey", make_boolean(env, (bits)&RELUME_CTRL)}, {"shiftKey", make_boolean(env, (bits)&RELUME_SHIFT)},          \
        {"altKey", make_boolean(env, (bits)&RELUME_ALT)},                                                              \
    {                                                                                                                  \
        "metaKey", make_boolean(env, (bits)&RELUME_META)                                                               \
    }

static napi_value make_pointer(napi_env env, const RelumePointerInput *pointer)
{
    return MAKE_OBJECT(env, {"x", make_number(env, pointer->x)}, {"y", make_number(env, pointer->y)},
                       {"button", make_number(env, pointer->button)}, {"buttons", make_number(env, pointer->buttons)},
                       {"pointerId", make_number(env, (double)pointer->pointer_id)},
                       {"pointerType", make_string(env, pointer->type == RELUME_TOUCH ? "touch" : "mouse")},
                       {"cancelled", make_boolean(env, pointer->cancelled)}, MODIFIER_FIELDS(env, pointer->modifiers));
}

static napi_value make_wheel(napi_env env, const RelumeWheelInput *wheel)
{
    return MAKE_OBJECT(env, {"x", make_number(env, wheel->x)}, {"y", make_number(env, wheel->y)},
                       {"deltaX", make_number(env, wheel->delta_x)}, {"deltaY", make_number(env, wheel->delta_y)},
                       {"smooth", make_boolean(env, wheel->smooth)}, MODIFIER_FIELDS(env, wheel->modifiers));
}

static napi_value make_key(napi_env env, const RelumeKeyInput *key)
{
    return MAKE_OBJECT(env, {"key", make_string(env, key->key)}, {"code", make_string(env, key->code)},
                       {"repeat", make_boolean(env, key->repeat)}, MODIFIER_FIELDS(env, key->modifiers));
}

napi_value make_signal_value(napi_env env, const RelumeSignal *signal)
{
    if (signal->kind >= RELUME_SIGNAL_POINTER_ENTER && signal->kind <= RELUME_SIGNAL_POINTER_UP)
        return make_pointer(env, &signal->value.pointer);
    switch (signal->kind) {
    case RELUME_SIGNAL_CONTEXT_LOST:
        return MAKE_OBJECT(env, {"reason", make_string(env, signal->value.reason)});
    case RELUME_SIGNAL_CONTEXT_CREATED:
        return make_context(env, signal->value.context.backend, signal->value.context.device);
    case RELUME_SIGNAL_FRAME:
        return make_number(env, signal->value.time_ms);
    case RELUME_SIGNAL_RESIZE:
        return make_size(env, signal->value.size);
    case RELUME_SIGNAL_RESTORE_REQUESTED:
        return MAKE_OBJECT(env, {"id", make_number(env, (double)signal->value.request.texture)},
                           {"ticket", make_number(env, (double)signal->value.request.ticket)});
    case RELUME_SIGNAL_TEXTURE_LOST:
    case RELUME_SIGNAL_TEXTURE_DELETED:
        return make_number(env, (double)signal->value.texture);
    case RELUME_SIGNAL_MONITORS_CHANGED:
        return make_monitors(env, signal->value.monitors);
    case RELUME_SIGNAL_STATE_CHANGED:
        return make_state(env, signal->value.state);
    case RELUME_SIGNAL_WHEEL:
        return make_wheel(env, &signal->value.wheel);
    case RELUME_SIGNAL_KEY_DOWN:
    case RELUME_SIGNAL_KEY_UP:
        return make_key(env, &signal->value.key);
    case RELUME_SIGNAL_TEXT:
        return make_string(env, signal->value.text);
    default:
        return NULL;
    }
}
