/* Edited scenes of shapes, text and filters, large enough for several threads, where the sanitizers can watch. */
#include "support.h"

#include "base/macros.h"

enum { WIDTH = 420, HEIGHT = 300, PARTS = 10, FRAMES = 60 };

static RelumeRect random_rect(uint64_t *seed)
{
    double n[4];
    for (int i = 0; i < 4; i++)
        n[i] = random_number(seed, 200);
    return (RelumeRect){n[0], n[1], n[2], n[3]};
}

static void draw_mark(RelumeCanvas *canvas, uint64_t *seed)
{
    RelumeRect a = random_rect(seed), b = random_rect(seed);
    RelumeColorStop stops[] = {{0, random_below(seed, UINT32_MAX)}, {0.7, 0x40c080ff}};
    uint32_t choice = random_below(seed, 1 << 16);
    RelumeUse use = choice & 1;
    relume_canvas_set_color(canvas, use, stops[0].color);
    if (choice >> 1 & 1)
        relume_canvas_set_gradient(canvas, use, &(RelumeGradient){choice % 3, {a.x, a.y}, {b.x, b.y}, 3, 90, stops, 2});
    relume_canvas_set_shadow_color(canvas, choice % 7 ? 0 : 0x000000c0);
    relume_canvas_set(canvas, RELUME_SHADOW_BLUR, choice % 13);
    relume_canvas_set(canvas, RELUME_COMPOSITE, choice % 5 ? 0 : random_below(seed, RELUME_LUMINOSITY + 1));
    RelumePath *path = relume_canvas_path(canvas);
    relume_path_reset(path);
    for (int i = 0; i < 30; i++)
        relume_path_cubic_to(path, a.x + i, a.y, a.width, a.height + i, b.width + i * i % 50, b.height - i);
    if (choice % 11 < 3)
        relume_canvas_draw_text(canvas, use, "Relume", 6, (RelumePoint){b.x, b.y}, 999);
    else if (use == RELUME_STROKE)
        relume_canvas_stroke(canvas, NULL);
    else
        relume_canvas_fill(canvas, NULL, choice >> 2 & 1);
}

static RelumeScene *make_part(RelumeBuilder *builder, uint64_t *seed)
{
    static const char *const filters[] = {"blur(2px)", "blur(11px) sepia(1)", "drop-shadow(4px 4px 6px red)"};
    RelumeCanvas *canvas = relume_canvas_create(200, 200, NULL, NULL);
    for (int i = 0; i < 4; i++)
        draw_mark(canvas, seed);
    RelumePicture *picture = relume_canvas_to_picture(canvas, NULL);
    relume_canvas_destroy(canvas);
    for (int i = 0; i < 3; i++) {
        RelumeRect rect = random_rect(seed);
        uint32_t choice = random_below(seed, 8);
        const char *filter = filters[random_below(seed, COUNT_OF(filters))];
        if (choice == 0)
            relume_builder_push_transform(builder, 1, rect.x / 300, 0, 1, rect.y, 0);
        else if (choice == 1)
            relume_builder_push_clip_round_rect(builder, rect, 20);
        else if (choice == 2)
            relume_builder_push_blend(builder, random_below(seed, RELUME_LUMINOSITY + 1));
        else if (choice == 3)
            relume_builder_push_filter(builder, filter);
        else if (choice == 4)
            relume_builder_add_backdrop_filter(builder, filter);
    }
    relume_builder_add_picture(builder, picture, 0, 0);
    relume_picture_release(picture);
    return relume_builder_build(builder, NULL);
}

static void open_large(Stage *stage, RelumeBackend backend)
{
    assert_int_equal(stage_open(stage, "headless", backend), RELUME_OK);
    assert_int_equal(AWAIT(stage, relume_display_create_surface, stage->display,
                           &(RelumeSurfaceOptions){.width = WIDTH, .height = HEIGHT}),
                     RELUME_OK);
    stage->surface = stage->result.value.surface;
    assert_int_equal(AWAIT(stage, relume_surface_create_blender, stage->surface, NULL), RELUME_OK);
    stage->blender = stage->result.value.blender;
}

static uint8_t *draw_parts(Stage *stage, RelumeScene *const parts[PARTS], int moved)
{
    for (int i = 0; i < PARTS; i++) {
        relume_builder_push_offset(stage->builder, i % 4 * 90 - 20 + (i == 0 ? moved : 0), i * 20);
        relume_builder_push_clip_rect(stage->builder, (RelumeRect){0, 0, 200, 200});
        relume_builder_add_scene(stage->builder, parts[i]);
        relume_builder_pop(stage->builder);
        relume_builder_pop(stage->builder);
    }
    assert_int_equal(stage_draw(stage), RELUME_OK);
    return stage->result.value.pixels.data;
}

static void edit_and_compare(RelumeBackend backend, int frames)
{
    Stage stage;
    open_large(&stage, backend);
    uint64_t seed = 1;
    RelumeScene *parts[PARTS];
    for (int i = 0; i < PARTS; i++)
        parts[i] = make_part(stage.builder, &seed);
    for (int frame = 1; frame <= frames; frame++) {
        relume_scene_release(parts[frame % PARTS]);
        parts[frame % PARTS] = make_part(stage.builder, &seed);
        uint8_t *edited = draw_parts(&stage, parts, frame);
        if (frame % 6 == 0) {
            assert_int_equal(AWAIT(&stage, relume_display_lose_context, stage.display), RELUME_OK);
            uint8_t *fresh = draw_parts(&stage, parts, frame);
            assert_int_equal(memcmp(edited, fresh, (size_t)WIDTH * HEIGHT * 4), 0);
            relume_free(fresh);
        }
        relume_free(edited);
    }
    for (int i = 0; i < PARTS; i++)
        relume_scene_release(parts[i]);
    stage_close(&stage);
}

static void an_edited_frame_is_the_one_after_a_loss_on_the_cpu(void **state)
{
    (void)state;
    edit_and_compare(RELUME_BACKEND_CPU, FRAMES);
}

static void and_on_vulkan(void **state)
{
    (void)state;
    edit_and_compare(RELUME_BACKEND_VULKAN, FRAMES / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_frame_is_the_one_after_a_loss_on_the_cpu),
        cmocka_unit_test(and_on_vulkan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
