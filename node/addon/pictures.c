/* The calls of pictures and critical pictures. Each takes the held value first, where there is one. */
#include "addon.h"

#include <stdlib.h>

typedef struct {
    Work work;
    RelumePicture *picture;
    double scale;
    RelumePixels pixels;
} Rasterising;

static napi_value give_picture(Addon *addon, RelumePicture *picture, const RelumeError *error)
{
    napi_value value = picture ? make_held(addon, picture, NULL) : NULL;
    return value ? value : throw_error(addon->env, picture ? &out_of_memory : error);
}

static napi_value deserialize(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    size_t size;
    const void *bytes = get_array(env, arguments.values[0], &size);
    RelumeError error;
    return give_picture(arguments.addon, relume_picture_deserialize(bytes, size, &error), &error);
}

static napi_value serialize(napi_env env, napi_callback_info info)
{
    RelumeBytes file;
    RelumeError error;
    if (relume_picture_serialize(get_picture(env, get_arguments(env, info).values[0]), &file, &error))
        return throw_error(env, &error);
    napi_value bytes = make_bytes(env, napi_uint8_array, file.data, file.size);
    relume_free(file.data);
    return bytes ? bytes : throw_error(env, &out_of_memory);
}

static void rasterise(Work *work)
{
    Rasterising *own = (Rasterising *)work;
    relume_picture_to_pixels(own->picture, own->scale, work->stop, &own->pixels, &work->error);
}

static napi_value finish_rasterising(napi_env env, Work *work)
{
    Rasterising *own = (Rasterising *)work;
    napi_value pixels = work->error.code ? NULL : make_pixels(env, &own->pixels);
    relume_free(own->pixels.data);
    relume_picture_release(own->picture);
    return pixels;
}

static napi_value to_pixels(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Rasterising *own = malloc(sizeof *own);
    if (!own)
        return throw_error(env, &out_of_memory);
    *own = (Rasterising){.work = {.run = rasterise, .finish = finish_rasterising},
                         .picture = relume_picture_retain(get_picture(env, arguments.values[0])),
                         .scale = get_number(env, arguments.values[1])};
    return start_work(env, "relume.toPixels", &own->work);
}

static napi_value release(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    held_release(get_held(env, arguments.values[0]));
    report_memory(arguments.addon);
    return NULL;
}

static napi_value is_valid(napi_env env, napi_callback_info info)
{
    return make_boolean(env, relume_critical_is_valid(get_held(env, get_arguments(env, info).values[0])->critical));
}

static napi_value sanitize(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeError error;
    return give_picture(arguments.addon, relume_critical_sanitize(get_held(env, arguments.values[0])->critical, &error),
                        &error);
}

/* Once the reference is gone nothing may keep the held value, so that is not touched after the call. */
static void on_collection(RelumeCriticalPicture *critical, void *user)
{
    (void)critical;
    Held *held = user;
    const Addon *addon = held->addon;
    napi_ref callback = held->callback;
    held->callback = NULL;
    napi_handle_scope scope;
    if (!addon->ending && napi_open_handle_scope(addon->env, &scope) == napi_ok) {
        call_back(addon->env, callback, NULL, NULL, NULL);
        napi_close_handle_scope(addon->env, scope);
    }
    napi_delete_reference(addon->env, callback);
}

static void forget_callback(Held *held)
{
    if (held->callback)
        napi_delete_reference(held->addon->env, held->callback);
    held->callback = NULL;
}

static napi_value set_collection_callback(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Held *held = get_held(env, arguments.values[0]);
    RelumeError error;
    if (relume_critical_set_collection_callback(held->critical, on_collection, held, &error))
        return throw_error(env, &error);
    forget_callback(held);
    napi_create_reference(env, arguments.values[1], 1, &held->callback);
    return NULL;
}

static napi_value discard(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Held *held = get_held(env, arguments.values[0]);
    RelumeError error;
    if (relume_critical_discard(held->critical, &error))
        return throw_error(env, &error);
    forget_callback(held);
    report_memory(arguments.addon);
    return NULL;
}

void export_picture_calls(napi_env env, napi_value exports)
{
    export_function(env, exports, "deserialize", deserialize);
    export_function(env, exports, "serialize", serialize);
    export_function(env, exports, "toPixels", to_pixels);
    export_function(env, exports, "release", release);
    export_function(env, exports, "isValid", is_valid);
    export_function(env, exports, "sanitize", sanitize);
    export_function(env, exports, "setCollectionCallback", set_collection_callback);
    export_function(env, exports, "discard", discard);
}
