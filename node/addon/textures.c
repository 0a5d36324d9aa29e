/* The calls of a texture manager. Each takes its number, then the manager. */
#include "addon.h"

#include <stdlib.h>

/* A RelumeSource and what it points to. It must not be moved. */
typedef struct {
    RelumeSource source;
    RelumePixels pixels;
    char *path;
} Source;

static void source_init(Source *source, napi_env env, napi_value value)
{
    *source = (Source){.path = get_string(env, value)};
    source->source.path = source->path;
    source->source.bytes = get_array(env, value, &source->source.size);
    source->source.picture = get_picture(env, value);
    if (!source->path && !source->source.bytes && !source->source.picture) {
        source->pixels = get_pixels(env, value);
        source->source.pixels = &source->pixels;
    }
}

/* Its label is to be freed. */
static RelumeTextureOptions get_options(napi_env env, napi_value value)
{
    return (RelumeTextureOptions){
        .scale = get_number(env, get_field(env, value, "scale")),
        .mipmaps = (RelumeMipmaps)get_integer(env, get_field(env, value, "mipmaps")),
        .handle_lost_context = (RelumeBackup)get_integer(env, get_field(env, value, "backup")),
        .premultiplied = get_integer(env, get_field(env, value, "premultiplied")),
        .face = get_integer(env, get_field(env, value, "face")),
        .max_width = get_integer(env, get_field(env, value, "maxWidth")),
        .max_height = get_integer(env, get_field(env, value, "maxHeight")),
        .label = get_string(env, get_field(env, value, "label")),
    };
}

static napi_value from_source(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeTextureOptions options = get_options(env, arguments.values[3]);
    Source source;
    source_init(&source, env, arguments.values[2]);
    RelumeCompletion done = begin_call(&arguments, GIVES_TEXTURE);
    RelumeStatus status =
        relume_textures_from_bitmap(get_handle(env, arguments.values[1]), &source.source, &options, done);
    free(source.path);
    free((char *)options.label);
    return end_call(&arguments, done, status);
}

static napi_value from_atf_data(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeTextureOptions options = get_options(env, arguments.values[3]);
    size_t size;
    const void *bytes = get_array(env, arguments.values[2], &size);
    RelumeCompletion done = begin_call(&arguments, GIVES_TEXTURE);
    RelumeStatus status =
        relume_textures_from_atf_data(get_handle(env, arguments.values[1]), bytes, size, &options, done);
    free((char *)options.label);
    return end_call(&arguments, done, status);
}

static napi_value from_color(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    const napi_value *values = arguments.values;
    RelumeTextureOptions options = get_options(env, values[5]);
    RelumeCompletion done = begin_call(&arguments, GIVES_TEXTURE);
    RelumeStatus status =
        relume_textures_from_color(get_handle(env, values[1]), get_integer(env, values[2]), get_integer(env, values[3]),
                                   (RelumeColor)get_number(env, values[4]), &options, done);
    free((char *)options.label);
    return end_call(&arguments, done, status);
}

static napi_value update_texture(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    const napi_value *values = arguments.values;
    RelumeOffset at = {get_integer(env, values[4]), get_integer(env, values[5])};
    Source source;
    source_init(&source, env, values[3]);
    RelumeCompletion done = begin_call(&arguments, GIVES_NOTHING);
    RelumeStatus status = relume_textures_update(get_handle(env, values[1]), to_texture_id(get_number(env, values[2])),
                                                 &source.source, is_defined(env, values[4]) ? &at : NULL, done);
    free(source.path);
    return end_call(&arguments, done, status);
}

static napi_value draw_texture(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    const napi_value *values = arguments.values;
    RelumeScene *scene = replay_scene(arguments.addon, values[3], values[4]);
    if (!scene)
        return NULL;
    RelumeCompletion done = begin_call(&arguments, GIVES_NOTHING);
    RelumeStatus status =
        relume_textures_draw(get_handle(env, values[1]), to_texture_id(get_number(env, values[2])), scene, done);
    relume_scene_release(scene);
    return end_call(&arguments, done, status);
}

/* It takes the descriptor, a number and perhaps a source. */
static napi_value call_with_source(napi_env env, napi_callback_info info, bool supplies)
{
    Arguments arguments = get_arguments(env, info);
    const napi_value *values = arguments.values;
    RelumeTextures *textures = get_handle(env, values[1]);
    RelumeTextureId id = to_texture_id(get_number(env, values[2]));
    uint64_t number = (uint64_t)get_number(env, values[3]);
    Source source = {0};
    const RelumeSource *given = is_defined(env, values[4]) ? &source.source : NULL;
    if (given)
        source_init(&source, env, values[4]);
    RelumeCompletion done = begin_call(&arguments, GIVES_NOTHING);
    RelumeStatus status =
        supplies ? relume_textures_supply(textures, (RelumeRestoreRequest){id, number}, given, done)
                 : relume_textures_restore_on_lost_context(textures, id, (RelumeRestore)number, given, done);
    free(source.path);
    return end_call(&arguments, done, status);
}

static napi_value set_restore(napi_env env, napi_callback_info info)
{
    return call_with_source(env, info, false);
}

static napi_value supply(napi_env env, napi_callback_info info)
{
    return call_with_source(env, info, true);
}

static napi_value set_pinned(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    const napi_value *values = arguments.values;
    RelumeCompletion done = begin_call(&arguments, GIVES_NOTHING);
    return end_call(&arguments, done,
                    relume_textures_set_pinned(get_handle(env, values[1]), to_texture_id(get_number(env, values[2])),
                                               get_integer(env, values[3]), done));
}

static napi_value call_on_texture(napi_env env, napi_callback_info info, ResultKind kind,
                                  RelumeStatus (*function)(RelumeTextures *, RelumeTextureId, RelumeCompletion))
{
    Arguments arguments = get_arguments(env, info);
    RelumeTextureId id = to_texture_id(get_number(env, arguments.values[2]));
    RelumeCompletion done = begin_call(&arguments, kind);
    return end_call(&arguments, done, function(get_handle(env, arguments.values[1]), id, done));
}

static napi_value prefetch(napi_env env, napi_callback_info info)
{
    return call_on_texture(env, info, GIVES_NOTHING, relume_textures_prefetch);
}

static napi_value clone_texture(napi_env env, napi_callback_info info)
{
    return call_on_texture(env, info, GIVES_TEXTURE, relume_textures_clone);
}

static napi_value describe_texture(napi_env env, napi_callback_info info)
{
    return call_on_texture(env, info, GIVES_INFO, relume_textures_info);
}

static napi_value read_texture(napi_env env, napi_callback_info info)
{
    return call_on_texture(env, info, GIVES_PIXELS, relume_textures_read_pixels);
}

static napi_value delete_texture(napi_env env, napi_callback_info info)
{
    return call_on_texture(env, info, GIVES_NOTHING, relume_textures_delete);
}

void export_texture_calls(napi_env env, napi_value exports)
{
    export_function(env, exports, "fromSource", from_source);
    export_function(env, exports, "fromAtfData", from_atf_data);
    export_function(env, exports, "fromColor", from_color);
    export_function(env, exports, "updateTexture", update_texture);
    export_function(env, exports, "drawTexture", draw_texture);
    export_function(env, exports, "setRestore", set_restore);
    export_function(env, exports, "supply", supply);
    export_function(env, exports, "setPinned", set_pinned);
    export_function(env, exports, "prefetch", prefetch);
    export_function(env, exports, "cloneTexture", clone_texture);
    export_function(env, exports, "describeTexture", describe_texture);
    export_function(env, exports, "readTexture", read_texture);
    export_function(env, exports, "deleteTexture", delete_texture);
}
