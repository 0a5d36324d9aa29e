/* The benchmark's C contenders, as an addon so that one process can interleave them with the JavaScript ones. */
#include <relume/relume.h>

#include <math.h>
#include <node_api.h>
#include <pixman.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width, height, side;
    pixman_image_t *frame, *sprite;
    RelumeHost *host;
    RelumeBlender *blender;
    RelumeBuilder *builder;
    RelumeTextureId texture;
} State;

/* Every function takes a typed array first. */
static void *take_array(napi_env env, napi_callback_info info, State **state, size_t *length, napi_value rest[3])
{
    napi_value values[4];
    void *data = NULL;
    napi_get_cb_info(env, info, &(size_t){4}, values, NULL, (void **)state);
    napi_get_typedarray_info(env, values[0], NULL, length, &data, NULL, NULL);
    if (rest)
        memcpy(rest, values + 1, 3 * sizeof(napi_value));
    return data;
}

static RelumeResult *finish(napi_env env, const State *state, RelumeResult *result)
{
    if (relume_await(state->host, result))
        napi_throw_error(env, relume_status_name(result->error.code), result->error.message);
    return result;
}

/* setUp(spriteRgba, side, width, height) */
static napi_value set_up(napi_env env, napi_callback_info info)
{
    State *state;
    size_t length;
    napi_value sizes[3];
    uint8_t *rgba = take_array(env, info, &state, &length, sizes);
    napi_get_value_int32(env, sizes[0], &state->side);
    napi_get_value_int32(env, sizes[1], &state->width);
    napi_get_value_int32(env, sizes[2], &state->height);

    state->frame = pixman_image_create_bits(PIXMAN_a8r8g8b8, state->width, state->height, NULL, 0);
    state->sprite = pixman_image_create_bits(PIXMAN_a8r8g8b8, state->side, state->side, NULL, 0);
    uint32_t *texels = pixman_image_get_data(state->sprite);
    for (size_t i = 0; i < length / 4; i++) {
        texels[i] = rgba[4 * i + 3];
        for (size_t channel = 0; channel < 3; channel++)
            texels[i] = texels[i] << 8 | (rgba[4 * i + channel] * rgba[4 * i + 3] + 127U) / 255;
    }

    RelumeResult result;
    state->host = relume_host_create(NULL, NULL);
    state->builder = relume_builder_create();
    relume_host_connect(state->host, "headless", &(RelumeConnectOptions){.backend = RELUME_BACKEND_CPU},
                        relume_into(&result));
    RelumeDisplay *display = finish(env, state, &result)->value.display;
    relume_display_create_surface(display, &(RelumeSurfaceOptions){.width = state->width, .height = state->height},
                                  relume_into(&result));
    RelumeSurface *surface = finish(env, state, &result)->value.surface;
    relume_surface_create_blender(surface, NULL, relume_into(&result));
    state->blender = finish(env, state, &result)->value.blender;
    relume_textures_from_bitmap_data(relume_blender_textures(state->blender),
                                     &(RelumePixels){rgba, state->side, state->side}, NULL, relume_into(&result));
    state->texture = finish(env, state, &result)->value.texture;
    return NULL;
}

static napi_value draw_relume(napi_env env, napi_callback_info info)
{
    State *state;
    size_t length;
    const float *transforms = take_array(env, info, &state, &length, NULL);
    relume_builder_add_color(state->builder, 0x102030ff);
    relume_builder_add_sprites(state->builder, state->texture,
                               &(RelumeSprites){.count = length / 6, .transforms = transforms});
    RelumeScene *scene = relume_builder_build(state->builder, NULL);
    RelumeResult result;
    relume_blender_update(state->blender, scene, relume_into(&result));
    relume_scene_release(scene);
    if (finish(env, state, &result)->value.dropped)
        napi_throw_error(env, NULL, "a frame was dropped");
    return NULL;
}

static napi_value read_relume(napi_env env, napi_callback_info info)
{
    State *state;
    size_t length;
    uint8_t *rgba = take_array(env, info, &state, &length, NULL);
    RelumeResult result;
    relume_blender_read_pixels(state->blender, relume_into(&result));
    if (finish(env, state, &result)->value.pixels.data)
        memcpy(rgba, result.value.pixels.data, length);
    relume_free(result.value.pixels.data);
    return NULL;
}

/* Composites only the sprite's bounding box. pixman wants the map from that box back to the sprite. */
static void composite_turned(const State *state, const float *m)
{
    float side = (float)state->side, scale = 1 / (m[0] * m[3] - m[1] * m[2]);
    float left = floorf(m[4] + (fminf(m[0], 0) + fminf(m[2], 0)) * side);
    float top = floorf(m[5] + (fminf(m[1], 0) + fminf(m[3], 0)) * side);
    float right = ceilf(m[4] + (fmaxf(m[0], 0) + fmaxf(m[2], 0)) * side);
    float bottom = ceilf(m[5] + (fmaxf(m[1], 0) + fmaxf(m[3], 0)) * side);
    float a = m[3] * scale, b = -m[1] * scale, c = -m[2] * scale, d = m[0] * scale, x = left - m[4], y = top - m[5];
    struct pixman_f_transform exact = {{{a, c, a * x + c * y}, {b, d, b * x + d * y}, {0, 0, 1}}};
    pixman_transform_t back;
    pixman_transform_from_pixman_f_transform(&back, &exact);
    pixman_image_set_transform(state->sprite, &back);
    pixman_image_composite32(PIXMAN_OP_OVER, state->sprite, NULL, state->frame, 0, 0, 0, 0, (int)left, (int)top,
                             (int)(right - left), (int)(bottom - top));
}

static napi_value draw_pixman(napi_env env, napi_callback_info info)
{
    State *state;
    size_t length;
    napi_value rest[3];
    const float *transforms = take_array(env, info, &state, &length, rest);
    bool aligned = false;
    napi_get_value_bool(env, rest[0], &aligned);
    pixman_fill(pixman_image_get_data(state->frame), state->width, 32, 0, 0, state->width, state->height, 0xff102030);
    pixman_image_set_transform(state->sprite, NULL);
    pixman_image_set_filter(state->sprite, aligned ? PIXMAN_FILTER_NEAREST : PIXMAN_FILTER_BILINEAR, NULL, 0);
    for (const float *m = transforms; m < transforms + length; m += 6) {
        if (aligned)
            pixman_image_composite32(PIXMAN_OP_OVER, state->sprite, NULL, state->frame, 0, 0, 0, 0, (int)m[4],
                                     (int)m[5], state->side, state->side);
        else
            composite_turned(state, m);
    }
    return NULL;
}

static napi_value read_pixman(napi_env env, napi_callback_info info)
{
    State *state;
    size_t length;
    uint32_t *rgba = take_array(env, info, &state, &length, NULL);
    pixman_image_t *into =
        pixman_image_create_bits(PIXMAN_a8b8g8r8, state->width, state->height, rgba, state->width * 4);
    pixman_image_composite32(PIXMAN_OP_SRC, state->frame, NULL, into, 0, 0, 0, 0, 0, 0, state->width, state->height);
    pixman_image_unref(into);
    return NULL;
}

static void tear_down(void *data)
{
    State *state = data;
    relume_host_dispose(state->host);
    relume_builder_destroy(state->builder);
    if (state->frame) {
        pixman_image_unref(state->frame);
        pixman_image_unref(state->sprite);
    }
    free(state);
}

NAPI_MODULE_INIT()
{
    State *state = calloc(1, sizeof *state);
    const napi_property_descriptor functions[] = {
        {.utf8name = "setUp", .method = set_up, .data = state},
        {.utf8name = "drawRelume", .method = draw_relume, .data = state},
        {.utf8name = "readRelume", .method = read_relume, .data = state},
        {.utf8name = "drawPixman", .method = draw_pixman, .data = state},
        {.utf8name = "readPixman", .method = read_pixman, .data = state},
    };
    napi_add_env_cleanup_hook(env, tear_down, state);
    napi_define_properties(env, exports, sizeof functions / sizeof functions[0], functions);
    return exports;
}
