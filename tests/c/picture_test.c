/* Pictures from C: their arguments, their sharing between threads, and their files under seeded damage. */
#include "support.h"

#include "../fuzz/picture.h"
#include "picture/format.h"

#include <pthread.h>
#include <stdatomic.h>
#include <zstd.h>

static RelumePicture *capture_built(Stage *stage)
{
    assert_int_equal(stage_draw(stage), RELUME_OK);
    relume_free(stage->result.value.pixels.data);
    assert_int_equal(AWAIT(stage, relume_blender_capture, stage->blender), RELUME_OK);
    RelumePicture *picture = relume_critical_sanitize(stage->result.value.critical, NULL);
    relume_critical_release(stage->result.value.critical);
    return picture;
}

/* A file with most kinds of operation, and a red DXT block that has not been expanded. */
static RelumeBytes make_file(Stage *stage)
{
    static const uint8_t atf[27] = {'A', 'T', 'F', 0, 0, 21, 3, 2, 2, 1, 0, 0, 8, 0, 0xf8, 0, 0xf8};
    uint64_t seed = 1;
    RelumePixels pixels = random_pixels(&seed, 3, 2);
    AWAIT(stage, relume_textures_from_bitmap_data, stage->textures, &pixels,
          &(RelumeTextureOptions){.mipmaps = RELUME_MIPMAPS_ON});
    free(pixels.data);
    relume_builder_push_transform(stage->builder, 3, 1, -1, 3, 20, 5);
    relume_builder_push_clip_rect(stage->builder, (RelumeRect){0, 0, 9, 9});
    relume_builder_push_opacity(stage->builder, 0.5);
    relume_builder_add_color(stage->builder, 0x00ff0080);
    relume_builder_add_sprites(
        stage->builder, stage->result.value.texture,
        &(RelumeSprites){1, (float[]){1, 0, 0, 1, 2, 2}, (float[]){0, 0, 2, 2}, (RelumeColor[]){~0U}});
    RelumePicture *inner = capture_built(stage);

    AWAIT(stage, relume_textures_from_atf_data, stage->textures, atf, sizeof atf, NULL);
    relume_builder_add_picture(stage->builder, inner, 1, 1);
    relume_builder_push_sampling(stage->builder, RELUME_NEAREST);
    relume_builder_add_texture_rect(stage->builder, stage->result.value.texture, (RelumeRect){0, 0, 8, 8},
                                    &(RelumeRect){0, 0, 2, 2});
    RelumePicture *outer = capture_built(stage);
    RelumeBytes file;
    assert_int_equal(relume_picture_serialize(outer, &file, NULL), RELUME_OK);
    relume_picture_release(inner);
    relume_picture_release(outer);
    assert_int_equal(AWAIT(stage, relume_object_close, RELUME_OBJECT(stage->blender)), RELUME_OK);
    return file;
}

static void any_damage_to_a_body_is_refused_or_harmless(void **state)
{
    RelumeBytes file = make_file(*state);
    uint8_t body[1024], damaged[sizeof body];
    size_t size = ZSTD_decompress(body, sizeof body, file.data + sizeof(FileHeader), file.size - sizeof(FileHeader));
    assert_in_range(size, 300, sizeof body);
    relume_free(file.data);

    uint64_t seed = 2;
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        memcpy(damaged, body, size);
        for (uint32_t count = 1 + random_below(&seed, 3); count > 0; count--)
            damaged[random_below(&seed, (uint32_t)size)] =
                (uint8_t[]){0, 1, 0x7f, 0xff, (uint8_t)round}[random_below(&seed, 5)];
        LLVMFuzzerTestOneInput(damaged, size);
        file = wrap_body(damaged, size);
        RelumePicture *picture = relume_picture_deserialize(file.data, file.size, NULL);
        accepted += !!picture;
        relume_picture_release(picture);
        free(file.data);
    }
    assert_in_range(accepted, 300, 2700);
}

static void *draw_corner(void *picture)
{
    RelumePixels pixels;
    RelumeColor corner = relume_picture_to_pixels(picture, 1, NULL, &pixels, NULL) ? 0 : color_at(&pixels, 0, 0);
    relume_free(pixels.data);
    relume_picture_release(picture);
    return corner == 0xff0000ff ? picture : NULL;
}

static void many_threads_may_draw_and_release_one_picture(void **state)
{
    RelumeBytes file = make_file(*state);
    for (int round = 0; round < 20; round++) {
        RelumePicture *picture = relume_picture_deserialize(file.data, file.size, NULL);
        pthread_t threads[4];
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_int_equal(pthread_create(&threads[i], NULL, draw_corner, relume_picture_retain(picture)), 0);
        relume_picture_release(picture);
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            void *right;
            pthread_join(threads[i], &right);
            assert_non_null(right);
        }
    }
    relume_free(file.data);
    assert_int_equal(relume_picture_memory(), 0);
}

static void null_is_an_error_and_not_a_crash(void **state)
{
    Stage *stage = *state;
    RelumeError error;
    RelumePixels pixels;
    RelumeBytes file;
    assert_int_equal(relume_picture_to_pixels(NULL, 1, NULL, &pixels, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(relume_picture_serialize(NULL, &file, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_null(relume_picture_deserialize(NULL, 1, &error));
    assert_int_equal(error.code, RELUME_ERR_INVALID_ARGUMENT);
    assert_null(relume_critical_sanitize(NULL, NULL));
    assert_int_equal(relume_critical_discard(NULL, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(AWAIT(stage, relume_textures_from_picture, stage->textures, NULL, NULL),
                     RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(AWAIT(stage, relume_textures_draw, stage->textures, 1, NULL), RELUME_ERR_INVALID_ARGUMENT);
    relume_builder_add_picture(stage->builder, NULL, 0, 0);
    assert_int_equal(stage_draw(stage), RELUME_ERR_INVALID_ARGUMENT);
}

static void keep_from_signal(const RelumeSignal *signal, void *kept)
{
    *(RelumeCriticalPicture **)kept = relume_critical_retain(signal->value.critical);
}

static void a_capture_that_nobody_takes_is_freed_and_a_slot_may_take_it(void **state)
{
    Stage *stage = *state;
    relume_blender_capture(stage->blender, (RelumeCompletion){0});
    relume_host_trace_resources(stage->host, (RelumeCompletion){0});
    assert_int_equal(AWAIT(stage, relume_display_lose_context, stage->display), RELUME_OK);
    assert_int_equal(relume_picture_memory(), 0);

    RelumeCriticalPicture *kept = NULL;
    relume_object_connect(RELUME_OBJECT(stage->blender), RELUME_SIGNAL_PICTURE_CAPTURED, keep_from_signal, &kept);
    relume_blender_capture(stage->blender, (RelumeCompletion){0});
    assert_int_equal(AWAIT(stage, relume_object_close, RELUME_OBJECT(stage->blender)), RELUME_OK);
    assert_true(relume_critical_is_valid(kept));
    relume_critical_release(kept);
    assert_int_equal(relume_picture_memory(), 0);
}

static void count_call(void *count)
{
    ++*(atomic_int *)count;
}

static void lent_sprites_are_given_back_once_when_nothing_needs_them(void **state)
{
    Stage *stage = *state;
    atomic_int count = 0;
    const RelumeSprites sprites = {1, (float[]){64, 0, 0, 48, 0, 0}, NULL, NULL};
    assert_int_equal(AWAIT(stage, relume_textures_from_color, stage->textures, 1, 1, 0xff0000ff, NULL), RELUME_OK);
    RelumeTextureId id = stage->result.value.texture;
    relume_builder_lend_sprites(stage->builder, id, &sprites, count_call, &count);
    RelumePicture *picture = capture_built(stage);
    assert_int_equal(AWAIT(stage, relume_object_close, RELUME_OBJECT(stage->blender)), RELUME_OK);
    assert_int_equal(count, 0);
    RelumePixels pixels;
    assert_int_equal(relume_picture_to_pixels(picture, 1, NULL, &pixels, NULL), RELUME_OK);
    assert_int_equal(color_at(&pixels, 30, 20), 0xff0000ff);
    relume_free(pixels.data);
    relume_picture_release(picture);
    assert_int_equal(count, 1);

    relume_builder_lend_sprites(stage->builder, id, &sprites, count_call, &count);
    relume_builder_lend_sprites(stage->builder, 0, &sprites, count_call, &count);
    relume_builder_lend_sprites(NULL, id, &sprites, count_call, &count);
    assert_null(relume_builder_build(stage->builder, NULL));
    assert_int_equal(count, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(any_damage_to_a_body_is_refused_or_harmless),
        STAGE_TEST(many_threads_may_draw_and_release_one_picture),
        STAGE_TEST(lent_sprites_are_given_back_once_when_nothing_needs_them),
        STAGE_TEST(null_is_an_error_and_not_a_crash),
        STAGE_TEST(a_capture_that_nobody_takes_is_freed_and_a_slot_may_take_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
