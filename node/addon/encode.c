/* encodeImage. */
#include "addon.h"

#include <stdlib.h>

typedef struct {
    Work work;
    napi_ref source; /* a private copy of the pixels, which nothing else can change or detach */
    RelumePixels pixels;
    RelumeImageFormat format;
    int quality;
    RelumeBytes file;
} Encoding;

static void encode(Work *work)
{
    Encoding *encoding = (Encoding *)work;
    relume_encode_image(&encoding->pixels, encoding->format, encoding->quality, &encoding->file, &work->error);
}

static napi_value finish(napi_env env, Work *work)
{
    Encoding *encoding = (Encoding *)work;
    napi_value buffer = work->error.code ? NULL : make_buffer(env, encoding->file);
    relume_free(encoding->file.data);
    napi_delete_reference(env, encoding->source);
    return buffer;
}

static napi_value encode_image(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Encoding *encoding = malloc(sizeof *encoding);
    if (!encoding)
        return throw_error(env, &out_of_memory);
    *encoding = (Encoding){.work = {.run = encode, .finish = finish},
                           .pixels = get_pixels(env, arguments.values[0]),
                           .format = (RelumeImageFormat)get_integer(env, arguments.values[1]),
                           .quality = get_integer(env, arguments.values[2])};
    napi_create_reference(env, arguments.values[0], 1, &encoding->source);
    return start_work(env, "relume.encodeImage", &encoding->work);
}

void export_encoder(napi_env env, napi_value exports)
{
    export_function(env, exports, "encodeImage", encode_image);
}
