/* The painters as an addon, so that one process can let them take turns with the JavaScript contenders. */
#include "painter.h"

#include <node_api.h>
#include <stdlib.h>

/* contenders/native.ts has the types of the arguments, which are not checked again here. */
typedef struct Instance {
    const Painter *painter;
    void *self;
    Frame frame; /* it points into arrays that JavaScript keeps until the frame has been issued */
} Instance;

static const Painter *const PAINTERS[] = {&relume_painter, &pixman_painter, &cairo_painter, &sdl_painter,
                                          &sdl_gl_painter};

static napi_value member(napi_env env, napi_value object, const char *name)
{
    napi_value value = NULL;
    napi_get_named_property(env, object, name, &value);
    return value;
}

static napi_value element(napi_env env, napi_value array, size_t index)
{
    napi_value value = NULL;
    napi_get_element(env, array, (uint32_t)index, &value);
    return value;
}

/* A member that is missing is 0 to this, and NULL to the next. */
static double number_of(napi_env env, napi_value object, const char *name)
{
    double number = 0;
    napi_get_value_double(env, member(env, object, name), &number);
    return number;
}

static void *array_of(napi_env env, napi_value object, const char *name, size_t *length)
{
    void *data = NULL;
    napi_get_typedarray_info(env, member(env, object, name), NULL, length, &data, NULL, NULL);
    return data;
}

static RelumePixels to_pixels(napi_env env, napi_value object)
{
    return (RelumePixels){array_of(env, object, "data", NULL), (int32_t)number_of(env, object, "width"),
                          (int32_t)number_of(env, object, "height")};
}

static Tape to_tape(napi_env env, napi_value object)
{
    size_t length = 0;
    const double *numbers = array_of(env, object, "numbers", &length);
    return (Tape){numbers, numbers ? numbers + length : NULL, array_of(env, object, "strings", NULL)};
}

static Instance *take_call(napi_env env, napi_callback_info info, napi_value *argument)
{
    void *instance = NULL;
    napi_get_cb_info(env, info, &(size_t){argument != NULL}, argument, NULL, &instance);
    return instance;
}

static napi_value answer(napi_env env, const char *failure)
{
    if (failure)
        napi_throw_error(env, NULL, failure);
    return NULL;
}

static napi_value keep(napi_env env, napi_callback_info info)
{
    napi_value piece;
    const Instance *instance = take_call(env, info, &piece);
    RelumeRect place = {number_of(env, piece, "x"), number_of(env, piece, "y"), number_of(env, piece, "width"),
                        number_of(env, piece, "height")};
    return answer(env, instance->painter->keep(instance->self, to_tape(env, piece), place));
}

static napi_value load(napi_env env, napi_callback_info info)
{
    napi_value value;
    Frame *frame = &take_call(env, info, &value)->frame;
    napi_value batches = member(env, value, "batches");
    size_t count = (size_t)number_of(env, batches, "length");
    free(frame->batches);
    *frame = (Frame){calloc(count + 1, sizeof(Batch)), 0, array_of(env, value, "filter", NULL), to_tape(env, value),
                     (RelumePoint){number_of(env, value, "x"), number_of(env, value, "y")}};
    for (; frame->batches && frame->batch_count < count; frame->batch_count++) {
        napi_value batch = element(env, batches, frame->batch_count);
        size_t length = 0;
        const float *transforms = array_of(env, batch, "transforms", &length);
        frame->batches[frame->batch_count] = (Batch){(uint32_t)number_of(env, batch, "image"),
                                                     (Placing)number_of(env, batch, "placing"), transforms, length / 6};
    }
    return answer(env, frame->batches ? NULL : "out of memory");
}

static napi_value issue(napi_env env, napi_callback_info info)
{
    const Instance *instance = take_call(env, info, NULL);
    instance->painter->issue(instance->self, &instance->frame);
    return NULL;
}

static napi_value wait_for_frame(napi_env env, napi_callback_info info)
{
    const Instance *instance = take_call(env, info, NULL);
    return answer(env, instance->painter->wait ? instance->painter->wait(instance->self) : NULL);
}

static napi_value read_pixels(napi_env env, napi_callback_info info)
{
    napi_value value;
    const Instance *instance = take_call(env, info, &value);
    RelumePixels into = to_pixels(env, value);
    return answer(env, instance->painter->read(instance->self, &into));
}

static void destroy(Instance *instance)
{
    if (instance->self)
        instance->painter->finish(instance->self);
    free(instance->self);
    free(instance->frame.batches);
    free(instance);
}

static napi_value close_painter(napi_env env, napi_callback_info info)
{
    destroy(take_call(env, info, NULL));
    return NULL;
}

static const char *start(napi_env env, Instance *instance, napi_value value)
{
    napi_value list = member(env, value, "images");
    size_t count = (size_t)number_of(env, list, "length");
    RelumePixels *images = calloc(count + 1, sizeof *images);
    if (!images)
        return "out of memory";
    for (size_t i = 0; i < count; i++)
        images[i] = to_pixels(env, element(env, list, i));
    Setup setup = {
        .width = (int32_t)number_of(env, value, "width"),
        .height = (int32_t)number_of(env, value, "height"),
        .background = (RelumeColor)number_of(env, value, "background"),
        .threads = (int32_t)number_of(env, value, "threads"),
        .images = images,
        .image_count = count,
    };
    instance->self = calloc(1, instance->painter->size);
    const char *failure = instance->self ? instance->painter->init(instance->self, &setup) : "out of memory";
    free(images);
    return failure;
}

static napi_value open_painter(napi_env env, napi_callback_info info)
{
    napi_value setup, object, device;
    void *painter;
    napi_get_cb_info(env, info, &(size_t){1}, &setup, NULL, &painter);
    Instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return answer(env, "out of memory");
    instance->painter = painter;
    const char *failure = start(env, instance, setup);
    if (failure) {
        answer(env, failure);
        destroy(instance);
        return NULL;
    }
    const char *name = instance->painter->device ? instance->painter->device(instance->self) : "";
    napi_create_string_utf8(env, name, NAPI_AUTO_LENGTH, &device);
    const napi_property_descriptor members[] = {
        {.utf8name = "device", .value = device},
        {.utf8name = "keep", .method = keep, .data = instance},
        {.utf8name = "load", .method = load, .data = instance},
        {.utf8name = "issue", .method = issue, .data = instance},
        {.utf8name = "wait", .method = wait_for_frame, .data = instance},
        {.utf8name = "read", .method = read_pixels, .data = instance},
        {.utf8name = "close", .method = close_painter, .data = instance},
    };
    napi_create_object(env, &object);
    napi_define_properties(env, object, sizeof members / sizeof members[0], members);
    return object;
}

NAPI_MODULE_INIT()
{
    for (size_t i = 0; i < sizeof PAINTERS / sizeof(const Painter *); i++) {
        napi_property_descriptor opener = {
            .utf8name = PAINTERS[i]->name, .method = open_painter, .data = (void *)PAINTERS[i]};
        napi_define_properties(env, exports, 1, &opener);
    }
    return exports;
}
