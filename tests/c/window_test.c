/* Windows and their input from C, and descriptors where a narrower counter would wrap. */
#include "support.h"

#include "texture/manager.h"

#include <math.h>
#include <stdio.h>

static char heard[256];

static void hear(const RelumeSignal *signal, void *user)
{
    (void)user;
    size_t length = strlen(heard);
    bool is_text = signal->kind == RELUME_SIGNAL_TEXT;
    snprintf(heard + length, sizeof heard - length, "%s%s ",
             is_text                                ? "="
             : signal->kind == RELUME_SIGNAL_KEY_UP ? "-"
                                                    : "+",
             is_text ? signal->value.text : signal->value.key.code);
}

static void an_injected_key_is_copied_types_and_is_released_by_a_blur(void **state)
{
    Stage *stage = *state;
    for (RelumeSignalKind kind = RELUME_SIGNAL_KEY_DOWN; kind <= RELUME_SIGNAL_TEXT; kind++)
        assert_int_not_equal(relume_object_connect(RELUME_OBJECT(stage->surface), kind, hear, NULL), 0);
    char code[] = "KeyE";
    relume_surface_inject(stage->surface,
                          &(RelumeSignal){.kind = RELUME_SIGNAL_KEY_DOWN, .value.key = {.code = code, .text = "é"}},
                          (RelumeCompletion){0});
    code[3] = 'X';
    assert_int_equal(AWAIT(stage, relume_surface_inject, stage->surface, &(RelumeSignal){.kind = RELUME_SIGNAL_FOCUS}),
                     RELUME_OK);
    assert_true(relume_surface_has_focus(stage->surface));
    assert_int_equal(AWAIT(stage, relume_surface_inject, stage->surface, &(RelumeSignal){.kind = RELUME_SIGNAL_BLUR}),
                     RELUME_OK);
    assert_false(relume_surface_has_focus(stage->surface));
    assert_string_equal(heard, "+KeyE =é -KeyE ");
}

static void bad_arguments_come_through_the_completion(void **state)
{
    Stage *stage = *state;
    const RelumeSignal signals[] = {{.kind = RELUME_SIGNAL_FRAME},
                                    {.kind = 99},
                                    {.kind = RELUME_SIGNAL_WHEEL, .value.wheel.x = NAN},
                                    {.kind = RELUME_SIGNAL_POINTER_UP, .value.pointer.button = -1}};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        assert_int_equal(AWAIT(stage, relume_surface_inject, stage->surface, &signals[i]), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(AWAIT(stage, relume_surface_inject, stage->surface, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(AWAIT(stage, relume_surface_configure, stage->surface, RELUME_SET_TITLE, NULL),
                     RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(AWAIT(stage, relume_surface_configure, stage->surface, 1 << 20, &(RelumeSurfaceOptions){0}),
                     RELUME_ERR_INVALID_ARGUMENT);
}

static void only_the_named_fields_change(void **state)
{
    (void)state;
    Stage stage;
    assert_int_equal(stage_open(&stage, NULL, RELUME_BACKEND_CPU), RELUME_OK);
    RelumeMonitors monitors = relume_display_monitors(stage.display);
    assert_int_equal(monitors.count, 1);
    RelumeSurfaceOptions options = {.width = -1,
                                    .fullscreen = true,
                                    .monitor = monitors.items[0].name,
                                    .cursor.pixels = &(RelumePixels){(uint8_t[4]){0}, 1, 1}};
    for (int i = 0; i < 2; i++)
        assert_int_equal(
            AWAIT(&stage, relume_surface_configure, stage.surface, RELUME_SET_FULLSCREEN | RELUME_SET_CURSOR, &options),
            RELUME_OK);
    for (int frame = 0; frame < 600 && !(relume_surface_state(stage.surface).fullscreen &&
                                         relume_surface_state(stage.surface).monitor[0]);
         frame++) {
        assert_int_equal(stage_draw(&stage), RELUME_OK);
        relume_free(stage.result.value.pixels.data);
    }
    assert_true(relume_surface_state(stage.surface).fullscreen);
    assert_string_equal(relume_surface_state(stage.surface).monitor, "HEADLESS-1");
    stage_close(&stage);
}

static RelumeStatus make_color(Stage *stage, RelumeColor color)
{
    return AWAIT(stage, relume_textures_from_color, stage->textures, 1, 1, color, NULL);
}

static void no_descriptor_is_taken_for_another(void **state)
{
    Stage *stage = *state;
    const uint64_t starts[] = {0, (UINT64_C(1) << 31) - 2, (UINT64_C(1) << 32) - 2, (UINT64_C(1) << 53) - 5};
    for (uint32_t i = 0; i < 16; i++) {
        last_descriptor = starts[i / 4] + i % 4;
        assert_int_equal(make_color(stage, i << 24 | 0xff), RELUME_OK);
        relume_builder_add_texture(stage->builder, stage->result.value.texture, i, 0);
    }
    assert_int_equal(make_color(stage, 0xff), RELUME_ERR_LIMIT);
    assert_int_equal(stage_draw(stage), RELUME_OK);
    for (int i = 0; i < 16; i++)
        assert_int_equal(color_at(&stage->result.value.pixels, i, 0), (uint32_t)i << 24 | 0xff);
    relume_free(stage->result.value.pixels.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(an_injected_key_is_copied_types_and_is_released_by_a_blur),
        STAGE_TEST(bad_arguments_come_through_the_completion),
        cmocka_unit_test(only_the_named_fields_change),
        STAGE_TEST(no_descriptor_is_taken_for_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
