/* encodeImage, on Node's own worker pool, since it needs no host. */
#include "addon.h"

#include <stdlib.h>

typedef struct {
    napi_async_work work;
    napi_deferred deferred;
    napi_ref source; /* a private copy of the pixels, which nothing else can change or detach */
    RelumePixels pixels;
    RelumeImageFormat format;
    int quality;
    RelumeBytes file;
    RelumeError error;
} Encoding;

static void encode(napi_env env, void *data)
{
    (void)env;
    Encoding *encoding = data;
    relume_encode_image(&encoding->pixels, encoding->format, encoding->quality, &encoding->file, &encoding->error);
}

static void settle(napi_env env, napi_status status, void *data)
{
    (void)status; /* it is never cancelled */
    Encoding *encoding = data;
    napi_value buffer;
    if (!encoding->error.code &&
        napi_create_buffer_copy(env, encoding->file.size, encoding->file.data, NULL, &buffer) == napi_ok)
        napi_resolve_deferred(env, encoding->deferred, buffer);
    else
        napi_reject_deferred(env, encoding->deferred,
                             make_error(env, encoding->error.code ? &encoding->error : &out_of_memory));
    relume_free(encoding->file.data);
    napi_delete_reference(env, encoding->source);
    napi_delete_async_work(env, encoding->work);
    free(encoding);
}

static napi_value encode_image(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Encoding *encoding = calloc(1, sizeof *encoding);
    napi_value promise;
    if (!encoding || napi_create_promise(env, &encoding->deferred, &promise) != napi_ok) {
        free(encoding);
        return throw_error(env, &out_of_memory);
    }
    encoding->pixels = get_pixels(env, arguments.values[0]);
    encoding->format = (RelumeImageFormat)get_integer(env, arguments.values[1]);
    encoding->quality = get_integer(env, arguments.values[2]);
    napi_create_reference(env, arguments.values[0], 1, &encoding->source);
    napi_create_async_work(env, NULL, make_string(env, "relume.encodeImage"), encode, settle, encoding,
                           &encoding->work);
    napi_queue_async_work(env, encoding->work);
    return promise;
}

void export_encoder(napi_env env, napi_value exports)
{
    export_function(env, exports, "encodeImage", encode_image);
}
