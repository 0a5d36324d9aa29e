/* The calls of displays, surfaces and blenders. Each takes its number, then its object. */
#include "addon.h"

#define DEFINE_PLAIN_CALL(name, function, kind)                                                                        \
    static napi_value name(napi_env env, napi_callback_info info)                                                      \
    {                                                                                                                  \
        Arguments arguments = get_arguments(env, info);                                                                \
        RelumeCompletion done = begin_call(&arguments, kind);                                                          \
        return end_call(&arguments, done, function(get_handle(env, arguments.values[1]), done));                       \
    }

DEFINE_PLAIN_CALL(lose_context, relume_display_lose_context, GIVES_NOTHING)
DEFINE_PLAIN_CALL(create_textures, relume_display_create_textures, GIVES_MANAGER)
DEFINE_PLAIN_CALL(minimize, relume_surface_minimize, GIVES_NOTHING)
DEFINE_PLAIN_CALL(capture, relume_blender_capture, GIVES_CRITICAL)
DEFINE_PLAIN_CALL(read_blender, relume_blender_read_pixels, GIVES_PIXELS)

static napi_value close_object(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeCompletion done = begin_call(&arguments, GIVES_NOTHING);
    RelumeStatus status = relume_object_close(get_handle(env, arguments.values[1]), done);
    report_memory(arguments.addon); /* a display takes its critical pictures with it */
    return end_call(&arguments, done, status);
}

static napi_value create_blender(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeBlenderOptions options = {.textures = get_handle(env, arguments.values[2])};
    RelumeCompletion done = begin_call(&arguments, options.textures ? GIVES_SHARING_BLENDER : GIVES_BLENDER);
    return end_call(&arguments, done,
                    relume_surface_create_blender(get_handle(env, arguments.values[1]), &options, done));
}

static napi_value request_next_frame(napi_env env, napi_callback_info info)
{
    static const RelumeError closed = {RELUME_ERR_CLOSED, "the surface is closed"};
    RelumeStatus status = relume_surface_request_next_frame(get_handle(env, get_arguments(env, info).values[0]));
    return status ? throw_error(env, status == RELUME_ERR_CLOSED ? &closed : &out_of_memory) : NULL;
}

static napi_value update_blender(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeScene *scene = replay_scene(arguments.addon, arguments.values[2], arguments.values[3]);
    if (!scene)
        return NULL;
    RelumeCompletion done = begin_call(&arguments, GIVES_DROPPED);
    RelumeStatus status = relume_blender_update(get_handle(env, arguments.values[1]), scene, done);
    relume_scene_release(scene);
    return end_call(&arguments, done, status);
}

void export_object_calls(napi_env env, napi_value exports)
{
    export_function(env, exports, "close", close_object);
    export_function(env, exports, "loseContext", lose_context);
    export_function(env, exports, "minimize", minimize);
    export_function(env, exports, "requestNextFrame", request_next_frame);
    export_function(env, exports, "createTextures", create_textures);
    export_function(env, exports, "capture", capture);
    export_function(env, exports, "createBlender", create_blender);
    export_function(env, exports, "updateBlender", update_blender);
    export_function(env, exports, "readBlender", read_blender);
}
