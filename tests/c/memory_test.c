/* Fails each of Relume's own allocations in turn. The linker sends them here. */
#include "support.h"

#include <stdatomic.h>

/* The allocation that brings it to 0 fails. */
static atomic_long countdown;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses these names
#define WRAP(name, parameters, arguments)                                                                              \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters                                                                                     \
    {                                                                                                                  \
        return --countdown == 0 ? NULL : __real_##name arguments;                                                      \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

/* Captures what is built, and builds a scene that shows it again by way of a file and a clone that is drawn into. */
static RelumeStatus replay(Stage *stage)
{
    RelumeResult *result = &stage->result;
    if (stage_draw(stage))
        return result->error.code;
    relume_free(result->value.pixels.data);
    if (AWAIT(stage, relume_blender_capture, stage->blender))
        return result->error.code;
    RelumePicture *picture = relume_critical_sanitize(result->value.critical, NULL);
    relume_critical_release(result->value.critical);
    RelumeBytes file;
    RelumeStatus status = relume_picture_serialize(picture, &file, &result->error);
    relume_picture_release(picture);
    picture = status ? NULL : relume_picture_deserialize(file.data, file.size, &result->error);
    relume_free(file.data);
    if (!picture)
        return result->error.code;
    relume_builder_add_picture(stage->builder, picture, 0, 0);
    relume_picture_release(picture);

    RelumeTextureOptions options = {.label = "a canvas"};
    if (AWAIT(stage, relume_textures_from_color, stage->textures, 8, 8, 0, &options))
        return result->error.code;
    RelumeTextureId id = result->value.texture;
    if (AWAIT(stage, relume_textures_clone, stage->textures, id))
        return result->error.code;
    id = result->value.texture;
    RelumeScene *scene = relume_builder_build(stage->builder, &result->error);
    status = scene ? AWAIT(stage, relume_textures_draw, stage->textures, id, scene) : result->error.code;
    relume_scene_release(scene);
    if (status || AWAIT(stage, relume_host_trace_resources, stage->host))
        return result->error.code;
    assert_int_equal(result->value.report->count, 8);
    relume_report_free(result->value.report);
    relume_builder_add_texture(stage->builder, id, 0, 0);
    /* It is then read back from the device, and after the loss comes from the source. */
    if (AWAIT(stage, relume_textures_restore_on_lost_context, stage->textures, id, RELUME_RESTORE_NOTHING, NULL) ||
        AWAIT(stage, relume_textures_read_pixels, stage->textures, id))
        return result->error.code;
    RelumePixels pixels = result->value.pixels;
    status = AWAIT(stage, relume_textures_restore_on_lost_context, stage->textures, id, RELUME_RESTORE_SOURCE,
                   &(RelumeSource){.pixels = &pixels});
    relume_free(pixels.data);
    if (status || AWAIT(stage, relume_textures_set_pinned, stage->textures, id, true) ||
        AWAIT(stage, relume_display_lose_context, stage->display))
        return result->error.code;
    return stage_draw(stage);
}

static RelumeStatus do_a_little_of_everything(Stage *stage)
{
    RelumeSource red = {.pixels = &(RelumePixels){(uint8_t[]){255, 0, 0, 255}, 1, 1}};
    RelumeBytes file;
    RelumePixels red_and_green = {(uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255}, 2, 1};
    RelumeStatus status = relume_encode_image(&red_and_green, RELUME_PNG, 0, &file, NULL);
    if (status)
        return status;
    status = AWAIT(stage, relume_textures_from_bitmap, stage->textures,
                   &(RelumeSource){.bytes = file.data, .size = file.size}, NULL);
    relume_free(file.data);
    if (status)
        return status;
    relume_builder_add_texture_rect(stage->builder, stage->result.value.texture, (RelumeRect){0, 0, 1, 1},
                                    &(RelumeRect){0, 0, 1, 1});

    RelumeTextureOptions options = {.mipmaps = RELUME_MIPMAPS_ON};
    if (AWAIT(stage, relume_textures_from_color, stage->textures, 4, 4, 0x0000ffff, &options))
        return stage->result.error.code;
    RelumeTextureId id = stage->result.value.texture;
    if (AWAIT(stage, relume_textures_update, stage->textures, id, &red, &(RelumeOffset){0, 0}))
        return stage->result.error.code;
    relume_builder_push_opacity(stage->builder, 0.5);
    relume_builder_add_texture(stage->builder, id, 1, 0);
    relume_builder_add_texture(stage->builder, id, 1, 0);
    return replay(stage);
}

static void fail_each_allocation(const char *name, RelumeBackend backend)
{
    long failing = 0;
    do {
        countdown = ++failing;
        Stage stage;
        RelumeStatus status = stage_open(&stage, name, backend);
        if (!status)
            status = do_a_little_of_everything(&stage);
        if (!status) {
            const RelumePixels *pixels = &stage.result.value.pixels;
            assert_int_equal(color_at(pixels, 0, 0), 0xff0000ff);
            assert_int_equal(color_at(pixels, 1, 0), 0xff000080);
            assert_int_equal(color_at(pixels, 2, 0), 0x0000ff80);
            relume_free(pixels->data);
        } else if (status != RELUME_ERR_OUT_OF_MEMORY) {
            fail_msg("allocation %ld: %s", failing, stage.result.error.message);
        }
        stage_close(&stage);
        assert_int_equal(relume_picture_memory(), 0);
    } while (countdown <= 0);
    assert_true(failing > 40);
}

static void on_the_cpu_the_result_is_right_or_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation("headless", RELUME_BACKEND_CPU);
    fail_each_allocation(NULL, RELUME_BACKEND_CPU);
}

static void on_vulkan_the_result_is_right_or_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(NULL, RELUME_BACKEND_VULKAN);
}

static RelumeStatus use_a_canvas(RelumeCanvas *canvas, const RelumePixels *pixels)
{
    RelumeError error = {0};
    relume_canvas_set_gradient(
        canvas, RELUME_FILL,
        &(RelumeGradient){.to = {9, 0}, .stops = &(RelumeColorStop){0, 0xff0000ff}, .stop_count = 1});
    relume_canvas_fill_rect(canvas, (RelumeRect){0, 0, 2, 2});
    relume_canvas_save(canvas);
    relume_path_arc(relume_canvas_path(canvas), 20, 20, 9, 0, 7, false);
    relume_canvas_clip(canvas, NULL, RELUME_NONZERO);
    relume_canvas_set_string(canvas, RELUME_FILTER, "blur(1px)");
    relume_canvas_draw_text(canvas, RELUME_STROKE, "Hi", 2, (RelumePoint){15, 20}, 99);
    relume_canvas_set_dashes(canvas, &(double){2}, 1);
    relume_canvas_stroke(canvas, NULL);
    relume_canvas_restore(canvas);
    RelumeImage *image = relume_canvas_to_image(canvas, &error);
    if (image)
        relume_canvas_draw_image(canvas, image, (RelumeRect){2, 0, 32, 32}, NULL);
    relume_image_release(image);
    relume_picture_release(relume_canvas_to_picture(canvas, &error));
    relume_canvas_read_pixels(canvas, 3, 0, RELUME_SRGB, pixels, &error);
    return error.code ? error.code : relume_canvas_check(canvas, NULL);
}

static void on_a_canvas_the_result_is_right_or_out_of_memory(void **state)
{
    (void)state;
    long failing = 0;
    do {
        countdown = ++failing;
        RelumePixels pixel = {(uint8_t[4]){0}, 1, 1};
        RelumeCanvas *canvas = relume_canvas_create(32, 32, NULL, NULL);
        RelumeStatus status = canvas ? use_a_canvas(canvas, &pixel) : RELUME_ERR_OUT_OF_MEMORY;
        if (status != RELUME_ERR_OUT_OF_MEMORY) {
            assert_int_equal(status, RELUME_OK);
            assert_int_equal(color_at(&pixel, 0, 0), 0xff0000ff);
        }
        relume_canvas_destroy(canvas);
        assert_int_equal(relume_picture_memory(), 0);
    } while (countdown <= 0);
    assert_true(failing > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_canvas_the_result_is_right_or_out_of_memory),
        cmocka_unit_test(on_the_cpu_the_result_is_right_or_out_of_memory),
        cmocka_unit_test(on_vulkan_the_result_is_right_or_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
