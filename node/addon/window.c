/* The calls that take a window's settings, or a signal to inject. Each takes its number, then its object. */
#include "addon.h"

#include <stdlib.h>
#include <string.h>

#define MAX_STRINGS 4

/* Reads the fields of an object, and keeps their strings until it is finished. */
typedef struct {
    napi_env env;
    napi_value object;
    char *strings[MAX_STRINGS];
    int string_count;
} Reading;

static const char *keep_string(Reading *reading, napi_value value)
{
    return reading->strings[reading->string_count++] = get_string(reading->env, value);
}

static void reading_finish(Reading *reading)
{
    while (reading->string_count)
        free(reading->strings[--reading->string_count]);
}

static napi_value field(const Reading *reading, const char *name)
{
    return get_field(reading->env, reading->object, name);
}

static double number(const Reading *reading, const char *name)
{
    return get_number(reading->env, field(reading, name));
}

static int32_t integer(const Reading *reading, const char *name)
{
    return get_integer(reading->env, field(reading, name));
}

static bool truth(const Reading *reading, const char *name)
{
    return get_boolean(reading->env, field(reading, name));
}

/* Gives the fields that are there. */
static unsigned read_settings(Reading *reading, RelumeSurfaceOptions *options, RelumePixels *pixels)
{
    /* In the order of the RELUME_SET bits. */
    static const char *const names[] = {"width",      "title",  "appId",       "limits", "maximized",
                                        "fullscreen", "opaque", "inhibitIdle", "cursor"};
    napi_env env = reading->env;
    unsigned fields = 0;
    for (unsigned i = 0; i < sizeof names / sizeof names[0]; i++)
        fields |= (unsigned)is_defined(env, field(reading, names[i])) << i;
    *options = (RelumeSurfaceOptions){.width = integer(reading, "width"),
                                      .height = integer(reading, "height"),
                                      .maximized = truth(reading, "maximized"),
                                      .fullscreen = truth(reading, "fullscreen"),
                                      .opaque = truth(reading, "opaque"),
                                      .inhibits_idle = truth(reading, "inhibitIdle"),
                                      .undecorated = truth(reading, "undecorated")};
    options->title = keep_string(reading, field(reading, "title"));
    options->app_id = keep_string(reading, field(reading, "appId"));
    options->monitor = keep_string(reading, field(reading, "monitor"));
    const Reading limits = {.env = env, .object = field(reading, "limits")},
                  cursor = {.env = env, .object = field(reading, "cursor")};
    if (fields & RELUME_SET_LIMITS)
        options->limits = (RelumeSizeLimits){integer(&limits, "minWidth"), integer(&limits, "minHeight"),
                                             integer(&limits, "maxWidth"), integer(&limits, "maxHeight")};
    if (fields & RELUME_SET_CURSOR && !(options->cursor.name = keep_string(reading, field(&cursor, "name")))) {
        *pixels = get_pixels(env, field(&cursor, "pixels"));
        options->cursor =
            (RelumeCursor){NULL, pixels, integer(&cursor, "x"), integer(&cursor, "y"), integer(&cursor, "scale")};
    }
    return fields;
}

static napi_value call_with_settings(napi_env env, napi_callback_info info, bool creates)
{
    Arguments arguments = get_arguments(env, info);
    Reading reading = {.env = env, .object = arguments.values[2]};
    RelumeSurfaceOptions options;
    RelumePixels pixels;
    unsigned fields = read_settings(&reading, &options, &pixels);
    void *object = get_handle(env, arguments.values[1]);
    RelumeCompletion done = begin_call(&arguments, creates ? GIVES_SURFACE : GIVES_NOTHING);
    RelumeStatus status = creates ? relume_display_create_surface(object, &options, done)
                                  : relume_surface_configure(object, fields, &options, done);
    reading_finish(&reading);
    return end_call(&arguments, done, status);
}

static napi_value create_surface(napi_env env, napi_callback_info info)
{
    return call_with_settings(env, info, true);
}

static napi_value configure(napi_env env, napi_callback_info info)
{
    return call_with_settings(env, info, false);
}

static uint32_t read_modifiers(const Reading *reading)
{
    return (truth(reading, "ctrlKey") ? RELUME_CTRL : 0) | (truth(reading, "shiftKey") ? RELUME_SHIFT : 0) |
           (truth(reading, "altKey") ? RELUME_ALT : 0) | (truth(reading, "metaKey") ? RELUME_META : 0);
}

static void read_signal(Reading *reading, RelumeSignal *signal)
{
    if (signal->kind >= RELUME_SIGNAL_POINTER_ENTER && signal->kind <= RELUME_SIGNAL_POINTER_UP) {
        signal->value.pointer = (RelumePointerInput){.x = number(reading, "x"),
                                                     .y = number(reading, "y"),
                                                     .button = integer(reading, "button"),
                                                     .pointer_id = (uint64_t)number(reading, "pointerId"),
                                                     .type = (RelumePointerType)integer(reading, "pointerType"),
                                                     .modifiers = read_modifiers(reading),
                                                     .cancelled = truth(reading, "cancelled")};
    } else if (signal->kind == RELUME_SIGNAL_WHEEL) {
        signal->value.wheel =
            (RelumeWheelInput){number(reading, "x"),      number(reading, "y"),    number(reading, "deltaX"),
                               number(reading, "deltaY"), read_modifiers(reading), truth(reading, "smooth")};
    } else if (signal->kind == RELUME_SIGNAL_KEY_DOWN || signal->kind == RELUME_SIGNAL_KEY_UP) {
        signal->value.key = (RelumeKeyInput){.modifiers = read_modifiers(reading), .repeat = truth(reading, "repeat")};
        signal->value.key.key = keep_string(reading, field(reading, "key"));
        signal->value.key.code = keep_string(reading, field(reading, "code"));
    } else if (signal->kind == RELUME_SIGNAL_TEXT) {
        signal->value.text = keep_string(reading, reading->object);
    } else if (signal->kind == RELUME_SIGNAL_RESIZE) {
        signal->value.size =
            (RelumeSize){integer(reading, "width"), integer(reading, "height"), number(reading, "scale")};
    }
}

static napi_value inject(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Reading reading = {.env = env, .object = arguments.values[3]};
    const char *name = keep_string(&reading, arguments.values[2]);
    RelumeSignal signal = {.kind = RELUME_SIGNAL_BLUR};
    while (signal.kind > 0 && !(name && strcmp(name, signal_names[signal.kind]) == 0))
        signal.kind--;
    read_signal(&reading, &signal);
    RelumeCompletion done = begin_call(&arguments, GIVES_NOTHING);
    RelumeStatus status = relume_surface_inject(get_handle(env, arguments.values[1]), &signal, done);
    reading_finish(&reading);
    return end_call(&arguments, done, status);
}

void export_window_calls(napi_env env, napi_value exports)
{
    export_function(env, exports, "createSurface", create_surface);
    export_function(env, exports, "configure", configure);
    export_function(env, exports, "inject", inject);
}
