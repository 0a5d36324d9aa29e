/* Random scenes with ordinary and absurd numbers, where the sanitizers can watch the planner and the kernels. */
#include "support.h"

#include "base/macros.h"

#include <float.h>
#include <math.h>

enum { TEXTURES = 4, FRAME_SIZE = 64 * 48 * 4, SCENES = 300 };

static void write_operation(RelumeBuilder *builder, RelumeTextureId id, uint64_t *seed, int *depth)
{
    double n[10];
    float f[10];
    for (int i = 0; i < 10; i++) {
        n[i] = random_number(seed, i < 4 ? 1.6 : 50);
        f[i] = (float)CLAMP(n[i], -FLT_MAX, FLT_MAX);
    }
    RelumeColor color = random_below(seed, UINT32_MAX);
    RelumeRect place = {n[4], n[5], n[6], n[7]}, source = {n[0], n[1], fabs(n[8]), fabs(n[9])};
    uint32_t choice = random_below(seed, 14);
    *depth += choice < 4;
    if (choice == 0)
        relume_builder_push_transform(builder, n[0], n[1], -n[2], n[3], n[4], n[5]);
    else if (choice == 1)
        relume_builder_push_clip_rect(builder, place);
    else if (choice == 2)
        relume_builder_push_opacity(builder, n[0]);
    else if (choice == 3)
        relume_builder_push_sampling(builder, RELUME_NEAREST);
    else if (choice == 4)
        relume_builder_add_color(builder, color);
    else if (choice == 5)
        relume_builder_add_texture(builder, id, n[4], n[5]);
    else if (choice < 8)
        relume_builder_add_texture_rect(builder, id, place, choice % 2 ? &source : NULL);
    else if (choice < 10)
        relume_builder_add_sprites(builder, id, &(RelumeSprites){1, f, choice % 2 ? f + 6 : NULL, &color});
    else if (*depth > 0) {
        relume_builder_pop(builder);
        --*depth;
    }
}

/* Gives all the frames, one after another. */
static uint8_t *draw_scenes(RelumeBackend backend, int lose_every)
{
    Stage stage;
    assert_int_equal(stage_open(&stage, "headless", backend), RELUME_OK);
    uint64_t seed = 1;
    RelumeTextureId ids[TEXTURES];
    for (int i = 0; i < TEXTURES; i++) {
        RelumePixels pixels = random_pixels(&seed, 1 + i * i * 30, 1 + i * 7);
        RelumeTextureOptions options = {.mipmaps = i % 2 ? RELUME_MIPMAPS_ON : RELUME_MIPMAPS_OFF};
        assert_int_equal(AWAIT(&stage, relume_textures_from_bitmap_data, stage.textures, &pixels, &options), RELUME_OK);
        ids[i] = stage.result.value.texture;
        free(pixels.data);
    }
    uint8_t *frames = malloc((size_t)SCENES * FRAME_SIZE);
    for (int scene = 0; scene < SCENES; scene++) {
        for (int step = 0, depth = 0; step < 60; step++)
            write_operation(stage.builder, ids[step % TEXTURES], &seed, &depth);
        if (lose_every && scene % lose_every == 0)
            relume_display_lose_context(stage.display, (RelumeCompletion){0});
        assert_int_equal(stage_draw(&stage), RELUME_OK);
        memcpy(frames + (size_t)scene * FRAME_SIZE, stage.result.value.pixels.data, FRAME_SIZE);
        relume_free(stage.result.value.pixels.data);
    }
    stage_close(&stage);
    return frames;
}

static void assert_same_frames(const uint8_t *expected, uint8_t *frames)
{
    assert_int_equal(memcmp(expected, frames, (size_t)SCENES * FRAME_SIZE), 0);
    free(frames);
}

static void every_instruction_set_draws_the_same_bytes(void **state)
{
    (void)state;
    uint8_t *widest = draw_scenes(RELUME_BACKEND_CPU, 0);
    const char *const sets[] = {"portable", "sse4.1", "avx2"};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        setenv("RELUME_CPU", sets[i], 1);
        assert_same_frames(widest, draw_scenes(RELUME_BACKEND_CPU, 7));
    }
    free(widest);
}

static void losses_change_nothing_on_vulkan(void **state)
{
    (void)state;
    uint8_t *unharmed = draw_scenes(RELUME_BACKEND_VULKAN, 0);
    assert_same_frames(unharmed, draw_scenes(RELUME_BACKEND_VULKAN, 40));
    free(unharmed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_draws_the_same_bytes),
        cmocka_unit_test(losses_change_nothing_on_vulkan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
