/* The calls of a canvas. Each takes the canvas first. */
#include "canvas.h"

#include <string.h>

typedef struct {
    Arguments arguments;
    const napi_value *values; /* those after the canvas */
    Held *held;
    RelumeCanvas *canvas;
} Call;

static void call_init(Call *call, napi_env env, napi_callback_info info)
{
    call->arguments = get_arguments(env, info);
    call->values = call->arguments.values + 1;
    call->held = get_held(env, call->arguments.values[0]);
    call->canvas = call->held->canvas;
}

/* Gives the result, unless the call has failed. */
static napi_value call_finish(const Call *call, napi_value result)
{
    RelumeError error;
    held_recount(call->held);
    return relume_canvas_check(call->canvas, &error) ? throw_error(call->arguments.env, &error) : result;
}

/* For a call whose result may be missing because of `error`, or else for want of memory. */
static napi_value call_give(const Call *call, napi_value result, const RelumeError *error)
{
    held_recount(call->held);
    return result ? result : throw_error(call->arguments.env, error->code ? error : &out_of_memory);
}

static napi_value create_canvas(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    const napi_value *values = arguments.values;
    RelumeCanvasOptions options = {.is_opaque = get_integer(env, values[2]),
                                   .color_space = (RelumeColorSpace)get_integer(env, values[3])};
    RelumeError error;
    RelumeCanvas *canvas =
        relume_canvas_create(get_integer(env, values[0]), get_integer(env, values[1]), &options, &error);
    napi_value value = canvas ? hold(arguments.addon, (Held){.canvas = canvas}) : NULL;
    return value ? value : throw_error(env, canvas ? &out_of_memory : &error);
}

static napi_value replay(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    const double *numbers = get_array(env, call.values[0], &(size_t){0});
    RelumeError error;
    replay_calls(env, call.canvas, numbers, (size_t)get_integer(env, call.values[1]), call.values[2], &error);
    held_recount(call.held);
    return relume_canvas_check(call.canvas, &error) || error.code ? make_error(env, &error) : NULL;
}

static napi_value get_setting(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    return make_number(env, relume_canvas_get(call.canvas, (RelumeSetting)get_integer(env, call.values[0])));
}

static napi_value get_string_setting(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    return make_string(env,
                       relume_canvas_get_string(call.canvas, (RelumeStringSetting)get_integer(env, call.values[0])));
}

static napi_value get_dashes(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    size_t count;
    const double *lengths = relume_canvas_get_dashes(call.canvas, &count);
    napi_value array = NULL;
    napi_create_array_with_length(env, count, &array);
    for (size_t i = 0; i < count; i++)
        napi_set_element(env, array, (uint32_t)i, make_number(env, lengths[i]));
    return array;
}

static void write_results(napi_env env, napi_value results, const void *numbers, size_t size)
{
    size_t length;
    void *into = get_array(env, results, &length);
    if (length * sizeof(double) >= size)
        memcpy(into, numbers, size);
}

static napi_value get_transform(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    RelumeMatrix matrix = relume_canvas_get_transform(call.canvas);
    write_results(env, call.values[0], &matrix, sizeof matrix);
    return NULL;
}

static napi_value measure_text(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    Text text;
    text_init(&text, env, call.values[0]);
    if (!text.bytes)
        return throw_error(env, &out_of_memory);
    RelumeTextMetrics metrics = relume_canvas_measure_text(call.canvas, text.bytes, text.size);
    text_finish(&text);
    write_results(env, call.values[1], &metrics, sizeof metrics);
    return call_finish(&call, NULL);
}

static napi_value hit_test(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    RelumePath *path = NULL;
    if (is_defined(env, call.values[0]) && !(path = replay_path(env, call.values[0])))
        return throw_error(env, &out_of_memory);
    RelumePoint point = {get_number(env, call.values[1]), get_number(env, call.values[2])};
    bool hits =
        is_defined(env, call.values[3])
            ? relume_canvas_is_in_path(call.canvas, path, point, (RelumeFillRule)get_integer(env, call.values[3]))
            : relume_canvas_is_in_stroke(call.canvas, path, point);
    relume_path_destroy(path);
    return call_finish(&call, make_boolean(env, hits));
}

static napi_value read_canvas(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    RelumePixels pixels = {get_array(env, call.values[0], &(size_t){0}), get_integer(env, call.values[3]),
                           get_integer(env, call.values[4])};
    RelumeError error;
    if (relume_canvas_read_pixels(call.canvas, get_integer(env, call.values[1]), get_integer(env, call.values[2]),
                                  (RelumeColorSpace)get_integer(env, call.values[5]), &pixels, &error))
        return call_give(&call, NULL, &error);
    return call_finish(&call, NULL);
}

static napi_value to_picture(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    RelumeError error;
    error.code = RELUME_OK;
    RelumePicture *picture = relume_canvas_to_picture(call.canvas, &error);
    return call_give(&call, picture ? make_held(call.arguments.addon, picture, NULL) : NULL, &error);
}

static napi_value to_image(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    RelumeError error = {0};
    RelumeImage *image = relume_canvas_to_image(call.canvas, &error);
    return call_give(&call, image ? hold(call.arguments.addon, (Held){.image = image}) : NULL, &error);
}

static napi_value encode_canvas(napi_env env, napi_callback_info info)
{
    Call call;
    call_init(&call, env, info);
    RelumeError error = {0};
    RelumeBytes file;
    napi_value buffer = NULL;
    if (!relume_canvas_encode(call.canvas, (RelumeImageFormat)get_integer(env, call.values[0]),
                              get_integer(env, call.values[1]), &file, &error))
        buffer = make_buffer(env, file);
    relume_free(file.data);
    return call_give(&call, buffer, &error);
}

void export_canvas_calls(napi_env env, napi_value exports)
{
    napi_set_named_property(env, exports, "canvasLimits",
                            MAKE_OBJECT(env, {"side", make_number(env, RELUME_MAX_SIDE)},
                                        {"saves", make_number(env, RELUME_MAX_SAVES)},
                                        {"shadowBlur", make_number(env, RELUME_MAX_SHADOW_BLUR)},
                                        {"colorStops", make_number(env, RELUME_MAX_COLOR_STOPS)},
                                        {"pathPoints", make_number(env, RELUME_MAX_PATH_POINTS)}));
    export_function(env, exports, "createCanvas", create_canvas);
    export_function(env, exports, "replay", replay);
    export_function(env, exports, "getSetting", get_setting);
    export_function(env, exports, "getStringSetting", get_string_setting);
    export_function(env, exports, "getDashes", get_dashes);
    export_function(env, exports, "getTransform", get_transform);
    export_function(env, exports, "measureText", measure_text);
    export_function(env, exports, "hitTest", hit_test);
    export_function(env, exports, "readCanvas", read_canvas);
    export_function(env, exports, "toPicture", to_picture);
    export_function(env, exports, "toImage", to_image);
    export_function(env, exports, "encodeCanvas", encode_canvas);
    export_canvas_resources(env, exports);
}
