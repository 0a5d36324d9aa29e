/* Between JavaScript's values and C's. */
#include "addon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With less than this left, the engine cannot go on anyway. */
#define LEAST_LARGE_BUFFER ((size_t)1 << 20)

const RelumeError out_of_memory = {RELUME_ERR_OUT_OF_MEMORY, "out of memory"};

Arguments get_arguments(napi_env env, napi_callback_info info)
{
    Arguments arguments = {.env = env};
    napi_get_cb_info(env, info, &(size_t){MAX_ARGUMENTS}, arguments.values, NULL, NULL);
    napi_get_instance_data(env, (void **)&arguments.addon);
    return arguments;
}

bool is_defined(napi_env env, napi_value value)
{
    napi_valuetype type = napi_undefined;
    napi_typeof(env, value, &type);
    return type != napi_undefined;
}

napi_value get_field(napi_env env, napi_value object, const char *name)
{
    napi_value value = NULL;
    napi_get_named_property(env, object, name, &value);
    return value;
}

double get_number(napi_env env, napi_value value)
{
    double number = 0;
    napi_get_value_double(env, value, &number);
    return number;
}

int32_t get_integer(napi_env env, napi_value value)
{
    return (int32_t)fmax(fmin(get_number(env, value), INT32_MAX), INT32_MIN);
}

bool get_boolean(napi_env env, napi_value value)
{
    bool truth = false;
    napi_get_value_bool(env, value, &truth);
    return truth;
}

void *get_handle(napi_env env, napi_value value)
{
    uint64_t address = 0;
    napi_get_value_bigint_uint64(env, value, &address, &(bool){false});
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): that is what a handle is
}

char *get_string(napi_env env, napi_value value)
{
    size_t length;
    char *text = napi_get_value_string_utf8(env, value, NULL, 0, &length) == napi_ok ? malloc(length + 1) : NULL;
    if (text)
        napi_get_value_string_utf8(env, value, text, length + 1, NULL);
    return text;
}

void *get_array(napi_env env, napi_value value, size_t *length)
{
    static const double nothing;
    void *data = NULL;
    *length = 0;
    if (napi_get_typedarray_info(env, value, NULL, length, &data, NULL, NULL) != napi_ok)
        return NULL;
    return data ? data : (void *)&nothing;
}

RelumePixels get_pixels(napi_env env, napi_value value)
{
    RelumePixels pixels = {NULL, get_integer(env, get_field(env, value, "width")),
                           get_integer(env, get_field(env, value, "height"))};
    size_t length;
    uint8_t *data = get_array(env, get_field(env, value, "data"), &length);
    if ((double)length == 4.0 * pixels.width * pixels.height)
        pixels.data = data;
    return pixels;
}

RelumeTextureId to_texture_id(double number)
{
    return number >= 1 && number < 0x1p53 && number == (double)(int64_t)number ? (RelumeTextureId)number : 0;
}

napi_value make_number(napi_env env, double number)
{
    napi_value value = NULL;
    napi_create_double(env, number, &value);
    return value;
}

napi_value make_string(napi_env env, const char *text)
{
    napi_value value = NULL;
    if (text)
        napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value);
    return value;
}

napi_value make_boolean(napi_env env, bool truth)
{
    napi_value value = NULL;
    napi_get_boolean(env, truth, &value);
    return value;
}

napi_value make_backend(napi_env env, RelumeBackend backend)
{
    return make_string(env, backend == RELUME_BACKEND_VULKAN ? "vulkan" : "cpu");
}

napi_value make_handle(napi_env env, const void *handle)
{
    napi_value value = NULL;
    napi_create_bigint_uint64(env, (uintptr_t)handle, &value);
    return value;
}

void forget_exception(napi_env env)
{
    napi_get_and_clear_last_exception(env, &(napi_value){NULL});
}

/* napi_create_arraybuffer ends the process when memory has run out, whereas the constructor throws. */
napi_value make_array_buffer(napi_env env, size_t size, void **data)
{
    bool is_large = size >= LEAST_LARGE_BUFFER;
    napi_value buffer, length = make_number(env, (double)size);
    if (napi_create_arraybuffer(env, is_large ? 0 : size, data, &buffer) != napi_ok)
        return NULL;
    size_t made = size;
    if (is_large && (napi_new_instance(env, get_field(env, buffer, "constructor"), 1, &length, &buffer) != napi_ok ||
                     napi_get_arraybuffer_info(env, buffer, data, &made) != napi_ok)) {
        forget_exception(env);
        return NULL;
    }
    return made == size ? buffer : NULL;
}

/* A copy in the engine's own memory can be transferred to another thread, which external memory cannot. */
napi_value make_bytes(napi_env env, napi_typedarray_type type, const void *bytes, size_t size)
{
    void *data;
    napi_value buffer = make_array_buffer(env, size, &data), array = NULL;
    if (!buffer)
        return NULL;
    memcpy(data, bytes, size);
    napi_create_typedarray(env, type, size, buffer, 0, &array);
    return array;
}

/* napi_create_buffer_copy ends the process too. */
napi_value make_buffer(napi_env env, RelumeBytes bytes)
{
    void *data;
    napi_value memory = make_array_buffer(env, bytes.size, &data), empty, buffer = NULL;
    if (!memory || napi_create_buffer(env, 0, &(void *){NULL}, &empty) != napi_ok)
        return NULL;
    memcpy(data, bytes.data, bytes.size);
    napi_value type = get_field(env, empty, "constructor");
    if (napi_call_function(env, type, get_field(env, type, "from"), 1, &memory, &buffer) != napi_ok)
        forget_exception(env);
    return buffer;
}

napi_value make_pixels(napi_env env, const RelumePixels *pixels)
{
    size_t size = (size_t)pixels->width * (size_t)pixels->height * 4;
    napi_value data = make_bytes(env, napi_uint8_clamped_array, pixels->data, size);
    return data ? MAKE_OBJECT(env, {"data", data}, {"width", make_number(env, pixels->width)},
                              {"height", make_number(env, pixels->height)})
                : NULL;
}

napi_value make_error(napi_env env, const RelumeError *error)
{
    napi_value value = NULL;
    napi_create_error(env, make_string(env, relume_status_name(error->code)), make_string(env, error->message), &value);
    return value;
}

napi_value throw_error(napi_env env, const RelumeError *error)
{
    napi_throw(env, make_error(env, error));
    return NULL;
}

napi_value call_back(napi_env env, napi_ref function, napi_value first, napi_value second, napi_value third)
{
    napi_value callee = NULL, undefined = NULL, result = NULL;
    napi_get_reference_value(env, function, &callee);
    napi_get_undefined(env, &undefined);
    napi_value values[] = {first ? first : undefined, second ? second : undefined, third ? third : undefined};
    napi_call_function(env, undefined, callee, 3, values, &result);
    return result;
}

napi_value make_object(napi_env env, const Field *fields)
{
    napi_value object = NULL;
    napi_create_object(env, &object);
    for (; fields->name; fields++)
        if (fields->value)
            napi_set_named_property(env, object, fields->name, fields->value);
    return object;
}

void export_function(napi_env env, napi_value exports, const char *name, napi_callback function)
{
    napi_value value = NULL;
    napi_create_function(env, name, NAPI_AUTO_LENGTH, function, NULL, &value);
    napi_set_named_property(env, exports, name, value);
}
