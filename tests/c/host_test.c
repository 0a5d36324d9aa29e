/* Completions, signals, handles and disposing. */
#include "support.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>

static bool is_readable(const RelumeHost *host, int timeout)
{
    return poll(&(struct pollfd){.fd = relume_host_fd(host), .events = POLLIN}, 1, timeout) == 1;
}

static void note_thread(const RelumeResult *result, void *thread)
{
    (void)result;
    *(pthread_t *)thread = pthread_self();
}

static void a_completion_waits_behind_the_descriptor_until_it_is_dispatched(void **state)
{
    Stage *stage = *state;
    pthread_t thread = 0;
    assert_false(is_readable(stage->host, 0));
    relume_textures_from_color(stage->textures, 1, 1, 0, NULL, (RelumeCompletion){note_thread, &thread});
    assert_true(is_readable(stage->host, 10000));
    assert_false(thread);
    relume_host_dispatch(stage->host);
    assert_true(pthread_equal(thread, pthread_self()));
    assert_false(is_readable(stage->host, 0));
}

static void bad_arguments_are_reported_through_the_completion(void **state)
{
    Stage *stage = *state;
    RelumeTextures *textures = stage->textures;
    const RelumeStatus statuses[] = {
        relume_host_connect(NULL, "headless", NULL, (RelumeCompletion){0}),
        relume_surface_request_next_frame(NULL),
    };
    assert_int_equal(statuses[0], RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(statuses[1], RELUME_ERR_INVALID_ARGUMENT);
#define ASSERT_INVALID(...) assert_int_equal(AWAIT(stage, __VA_ARGS__), RELUME_ERR_INVALID_ARGUMENT)
    ASSERT_INVALID(relume_host_connect, stage->host, "headless", &(RelumeConnectOptions){.threads = -1});
    ASSERT_INVALID(relume_display_create_surface, stage->display, NULL);
    ASSERT_INVALID(relume_surface_create_blender, stage->surface, NULL);
    ASSERT_INVALID(relume_blender_update, stage->blender, NULL);
    ASSERT_INVALID(relume_blender_read_pixels, NULL);
    ASSERT_INVALID(relume_textures_from_bitmap, textures, NULL, NULL);
    ASSERT_INVALID(relume_textures_from_bitmap, textures, &(RelumeSource){.path = "a", .bytes = "b"}, NULL);
    ASSERT_INVALID(relume_textures_from_bitmap_data, textures, &(RelumePixels){NULL, 1, 1}, NULL);
    ASSERT_INVALID(relume_textures_from_color, textures, 1, 1, 0, &(RelumeTextureOptions){.scale = NAN});
#undef ASSERT_INVALID
    assert_string_equal(relume_status_name(stage->result.error.code), "ERR_INVALID_ARGUMENT");
    assert_non_null(strstr(stage->result.error.message, "scale"));
}

static void a_builder_reports_its_first_mistake_and_then_starts_afresh(void **state)
{
    Stage *stage = *state;
    relume_builder_pop(stage->builder);
    relume_builder_push_offset(stage->builder, NAN, 0);
    assert_int_equal(stage_draw(stage), RELUME_ERR_INVALID_ARGUMENT);
    assert_non_null(strstr(stage->result.error.message, "pop"));

    relume_builder_add_color(stage->builder, 0x112233ff);
    assert_int_equal(stage_draw(stage), RELUME_OK);
    assert_int_equal(color_at(&stage->result.value.pixels, 63, 47), 0x112233ff);
    relume_free(stage->result.value.pixels.data);
}

static void a_handle_outlives_its_object_until_it_is_released(void **state)
{
    Stage *stage = *state;
    assert_int_equal(AWAIT(stage, relume_object_close, RELUME_OBJECT(stage->display)), RELUME_OK);
    relume_object_release(RELUME_OBJECT(stage->display));
    relume_object_release(RELUME_OBJECT(stage->surface));
    assert_int_equal(AWAIT(stage, relume_textures_info, stage->textures, 1), RELUME_ERR_CLOSED);
    assert_int_equal(AWAIT(stage, relume_object_close, RELUME_OBJECT(stage->blender)), RELUME_OK);
    relume_object_release(RELUME_OBJECT(stage->blender));
}

static uint64_t slots[3];
static char heard[16];

static void hear(const RelumeSignal *signal, void *name)
{
    heard[strlen(heard)] = *(const char *)name;
    relume_object_disconnect(signal->object, slots[0]);
    relume_object_disconnect(signal->object, slots[1]);
}

static void a_slot_may_disconnect_itself_and_others(void **state)
{
    Stage *stage = *state;
    RelumeObject *display = RELUME_OBJECT(stage->display);
    for (int i = 0; i < 3; i++)
        slots[i] = relume_object_connect(display, RELUME_SIGNAL_CONTEXT_LOST, hear, (void *)&"abc"[i]);
    assert_int_equal(relume_object_connect(display, RELUME_SIGNAL_FRAME, hear, NULL), 0);
    for (int i = 0; i < 2; i++)
        assert_int_equal(AWAIT(stage, relume_display_lose_context, stage->display), RELUME_OK);
    assert_string_equal(heard, "acc");
}

static void dispose_host(const RelumeResult *result, void *user)
{
    (void)result;
    Stage *stage = user;
    relume_host_dispose(stage->host);
    stage->host = NULL;
}

static void a_completion_may_dispose_of_the_host_and_later_ones_then_fail(void **state)
{
    Stage *stage = *state;
    relume_display_lose_context(stage->display, (RelumeCompletion){dispose_host, stage});
    assert_int_equal(AWAIT(stage, relume_blender_read_pixels, stage->blender), RELUME_ERR_CLOSED);
    assert_null(stage->host);
}

static void count_completion(const RelumeResult *result, void *pending)
{
    assert_true(result->settled);
    --*(int *)pending;
}

static void make_random_call(Stage *stage, RelumeTextureId id, uint64_t *seed, RelumeCompletion done)
{
    RelumeObject *objects[] = {RELUME_OBJECT(stage->display), RELUME_OBJECT(stage->surface),
                               RELUME_OBJECT(stage->blender), RELUME_OBJECT(stage->textures)};
    RelumePixels pixels = random_pixels(seed, 1 + (int)random_below(seed, 99), 1 + (int)random_below(seed, 99));
    relume_builder_add_texture(stage->builder, id, 0, 0);
    RelumeScene *scene = relume_builder_build(stage->builder, NULL);
    uint32_t choice = random_below(seed, 60);
    if (choice == 0)
        relume_object_close(objects[random_below(seed, 4)], done);
    else if (choice == 1)
        relume_textures_delete(stage->textures, id, done);
    else if (choice < 6)
        relume_display_lose_context(stage->display, done);
    else if (choice < 9)
        relume_surface_create_blender(stage->surface, NULL, done);
    else if (choice < 12)
        relume_display_create_surface(stage->display, &(RelumeSurfaceOptions){.width = 1, .height = 1}, done);
    else if (choice < 20)
        relume_textures_from_bitmap_data(stage->textures, &pixels, NULL, done);
    else if (choice < 40)
        relume_textures_update(stage->textures, id, &(RelumeSource){.pixels = &pixels},
                               choice % 2 ? &(RelumeOffset){0, 0} : NULL, done);
    else
        relume_blender_update(stage->blender, scene, done);
    relume_blender_read_pixels(stage->blender, (RelumeCompletion){0});
    relume_textures_read_pixels(stage->textures, id, (RelumeCompletion){0});
    relume_scene_release(scene);
    free(pixels.data);
}

static void any_run_of_calls_completes_once_each(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 150; round++) {
        Stage stage;
        RelumeBackend backend = round % 25 < 2 ? RELUME_BACKEND_VULKAN : RELUME_BACKEND_CPU;
        assert_int_equal(stage_open(&stage, round % 5 ? "headless" : NULL, backend), RELUME_OK);
        assert_int_equal(AWAIT(&stage, relume_textures_from_color, stage.textures, 80, 80, 0xff, NULL), RELUME_OK);
        int pending = 0;
        for (int step = 0; step < 40; step++) {
            pending++;
            make_random_call(&stage, stage.result.value.texture, &seed, (RelumeCompletion){count_completion, &pending});
            if (random_below(&seed, 4) == 0 && is_readable(stage.host, 1))
                relume_host_dispatch(stage.host);
        }
        while (round % 2 && pending) {
            assert_true(is_readable(stage.host, 30000));
            relume_host_dispatch_one(stage.host);
        }
        stage_close(&stage);
        assert_int_equal(pending, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_completion_waits_behind_the_descriptor_until_it_is_dispatched),
        STAGE_TEST(bad_arguments_are_reported_through_the_completion),
        STAGE_TEST(a_builder_reports_its_first_mistake_and_then_starts_afresh),
        STAGE_TEST(a_handle_outlives_its_object_until_it_is_released),
        STAGE_TEST(a_slot_may_disconnect_itself_and_others),
        STAGE_TEST(a_completion_may_dispose_of_the_host_and_later_ones_then_fail),
        cmocka_unit_test(any_run_of_calls_completes_once_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
