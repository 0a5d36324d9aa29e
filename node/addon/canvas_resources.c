/* What canvases draw with: images, fonts, colours and paths. */
#include "canvas.h"

#include <stdlib.h>

typedef struct {
    Work work;
    Addon *addon;
    char *path;
    napi_ref source; /* or a private copy of the file's bytes, which nothing else can change or detach */
    RelumeBytes file;
    RelumeImage *image;
} Loading;

/* Takes over the image. NULL if that is, or when memory has run out. */
static napi_value make_image(Addon *addon, RelumeImage *image)
{
    napi_env env = addon->env;
    int32_t width = relume_image_width(image), height = relume_image_height(image);
    napi_value owned = image ? hold(addon, (Held){.image = image}) : NULL;
    return owned ? MAKE_OBJECT(env, {"owned", owned}, {"width", make_number(env, width)},
                               {"height", make_number(env, height)})
                 : NULL;
}

static napi_value create_image(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    RelumeError error = out_of_memory;
    RelumeImage *image;
    size_t size;
    const void *bytes = get_array(env, arguments.values[0], &size);
    if (bytes) {
        image = relume_image_decode(bytes, size, &error);
    } else {
        RelumePixels pixels = get_pixels(env, arguments.values[0]);
        image = relume_image_from_pixels(&pixels, (RelumeColorSpace)get_integer(env, arguments.values[1]), &error);
    }
    napi_value value = make_image(arguments.addon, image);
    return value ? value : throw_error(env, &error);
}

static void load(Work *work)
{
    Loading *own = (Loading *)work;
    own->image = own->path ? relume_image_load(own->path, &work->error)
                           : relume_image_decode(own->file.data, own->file.size, &work->error);
}

static napi_value finish_loading(napi_env env, Work *work)
{
    Loading *own = (Loading *)work;
    free(own->path);
    if (own->source)
        napi_delete_reference(env, own->source);
    if (!own->addon->ending)
        return make_image(own->addon, own->image);
    relume_image_release(own->image);
    return NULL;
}

static napi_value load_image(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    Loading *own = malloc(sizeof *own);
    if (!own)
        return throw_error(env, &out_of_memory);
    *own = (Loading){.work = {.run = load, .finish = finish_loading},
                     .addon = arguments.addon,
                     .path = get_string(env, arguments.values[0])};
    if ((own->file.data = get_array(env, arguments.values[0], &own->file.size)))
        napi_create_reference(env, arguments.values[0], 1, &own->source);
    return start_work(env, "relume.loadImage", &own->work);
}

static napi_value register_font(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    char *texts[4];
    for (int i = 0; i < 4; i++)
        texts[i] = get_string(env, arguments.values[i]);
    RelumeFontFace face = {.family = texts[1], .weight = texts[2], .style = texts[3]};
    RelumeError error;
    size_t size;
    const void *bytes = get_array(env, arguments.values[0], &size);
    RelumeStatus status =
        bytes ? relume_register_font_data(bytes, size, &face, &error) : relume_register_font(texts[0], &face, &error);
    for (int i = 0; i < 4; i++)
        free(texts[i]);
    return status ? throw_error(env, &error) : NULL;
}

static napi_value has_font_family(napi_env env, napi_callback_info info)
{
    char *family = get_string(env, get_arguments(env, info).values[0]);
    if (!family)
        return throw_error(env, &out_of_memory);
    bool is_known = relume_has_font_family(family);
    free(family);
    return make_boolean(env, is_known);
}

static bool read_color(napi_env env, napi_callback_info info, RelumeCanvasColor *color)
{
    Arguments arguments = get_arguments(env, info);
    Text css;
    text_init(&css, env, arguments.values[0]);
    bool is_color =
        relume_canvas_parse_color(css.bytes, (RelumeColorSpace)get_integer(env, arguments.values[1]), color);
    text_finish(&css);
    return is_color;
}

static napi_value color_value(napi_env env, napi_callback_info info)
{
    RelumeCanvasColor color;
    return make_number(env, read_color(env, info, &color) ? (double)color.value : -1);
}

static napi_value color_text(napi_env env, napi_callback_info info)
{
    RelumeCanvasColor color;
    return read_color(env, info, &color) ? make_string(env, color.text) : NULL;
}

/* Destroys the path. */
static napi_value give_path(napi_env env, RelumePath *path)
{
    RelumeError error = out_of_memory;
    napi_value numbers = relume_path_check(path, &error) ? NULL : make_path_numbers(env, path);
    relume_path_destroy(path);
    return numbers ? numbers : throw_error(env, &error);
}

static napi_value parse_path(napi_env env, napi_callback_info info)
{
    char *data = get_string(env, get_arguments(env, info).values[0]);
    RelumePath *path = data ? relume_path_create() : NULL;
    relume_path_add_svg(path, data);
    free(data);
    return give_path(env, path);
}

static napi_value transform_path(napi_env env, napi_callback_info info)
{
    Arguments arguments = get_arguments(env, info);
    double n[6];
    for (int i = 0; i < 6; i++)
        n[i] = get_number(env, arguments.values[1 + i]);
    RelumePath *source = replay_path(env, arguments.values[0]), *path = relume_path_create();
    relume_path_add_path(path, source, &(RelumeMatrix){n[0], n[1], n[2], n[3], n[4], n[5]});
    relume_path_destroy(source);
    return give_path(env, path);
}

void export_canvas_resources(napi_env env, napi_value exports)
{
    export_function(env, exports, "createImage", create_image);
    export_function(env, exports, "loadImage", load_image);
    export_function(env, exports, "registerFont", register_font);
    export_function(env, exports, "hasFontFamily", has_font_family);
    export_function(env, exports, "colorValue", color_value);
    export_function(env, exports, "colorText", color_text);
    export_function(env, exports, "parsePath", parse_path);
    export_function(env, exports, "transformPath", transform_path);
}
