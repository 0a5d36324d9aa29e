/* Backups from C, with all the threads that touch a content at work together. The sanitizers watch. */
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define COUNT 24
#define SIDE 512

typedef struct {
    Stage stage;
    RelumePixels pixels[COUNT];
    RelumeTextureId ids[COUNT];
    int lost;
    RelumePicture *picture;
    atomic_bool is_over, is_wrong;
} Gallery;

static void supply(const RelumeSignal *signal, void *user)
{
    Gallery *gallery = user;
    for (int i = 0; i < COUNT; i++)
        if (gallery->ids[i] == signal->value.request.texture)
            relume_textures_supply(gallery->stage.textures, signal->value.request,
                                   &(RelumeSource){.pixels = &gallery->pixels[i]}, (RelumeCompletion){0});
}

static void count_lost(const RelumeSignal *signal, void *user)
{
    (void)signal;
    ((Gallery *)user)->lost++;
}

/* By turns it has a file for its backup, its pixels, a source, and the application. */
static void add_texture(Gallery *gallery, int index)
{
    Stage *stage = &gallery->stage;
    RelumePixels *pixels = &gallery->pixels[index];
    *pixels = (RelumePixels){malloc((size_t)SIDE * SIDE * 4), SIDE, SIDE};
    uint64_t seed = (uint64_t)index;
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(pixels->data + 4 * i, (uint8_t[]){(uint8_t)index, (uint8_t)random_below(&seed, 16), 0, 255}, 4);
    RelumeBytes file = {0};
    RelumeSource source = {.pixels = pixels};
    if (index % 4 == 0) {
        assert_int_equal(relume_encode_image(pixels, RELUME_PNG, 0, &file, NULL), RELUME_OK);
        source = (RelumeSource){.bytes = file.data, .size = file.size};
    }
    assert_int_equal(AWAIT(stage, relume_textures_from_bitmap, stage->textures, &source, NULL), RELUME_OK);
    relume_free(file.data);
    gallery->ids[index] = stage->result.value.texture;
    if (index % 4 >= 2)
        assert_int_equal(AWAIT(stage, relume_textures_restore_on_lost_context, stage->textures, gallery->ids[index],
                               index % 4 == 2 ? RELUME_RESTORE_SOURCE : RELUME_RESTORE_ASK, &source),
                         RELUME_OK);
}

static void assert_shows(Gallery *gallery, int index)
{
    relume_builder_add_texture(gallery->stage.builder, gallery->ids[index], 0, 0);
    assert_int_equal(stage_draw(&gallery->stage), RELUME_OK);
    RelumePixels frame = gallery->stage.result.value.pixels;
    assert_int_equal(color_at(&frame, 63, 47), color_at(&gallery->pixels[index], 63, 47));
    relume_free(frame.data);
}

static void *keep_rasterising(void *argument)
{
    Gallery *gallery = argument;
    for (RelumePixels frame; !gallery->is_over; usleep(20000)) {
        if (relume_picture_to_pixels(gallery->picture, 1, NULL, &frame, NULL) ||
            color_at(&frame, 9, 9) != color_at(&gallery->pixels[0], 9, 9))
            gallery->is_wrong = true;
        relume_free(frame.data);
    }
    return NULL;
}

static void run(RelumeBackend backend)
{
    Gallery gallery = {0};
    Stage *stage = &gallery.stage;
    assert_int_equal(
        stage_open_with(stage, "headless", &(RelumeConnectOptions){.backend = backend, .memory_budget = 6 << 20}),
        RELUME_OK);
    relume_object_connect(RELUME_OBJECT(stage->textures), RELUME_SIGNAL_RESTORE_REQUESTED, supply, &gallery);
    relume_object_connect(RELUME_OBJECT(stage->textures), RELUME_SIGNAL_TEXTURE_LOST, count_lost, &gallery);
    for (int i = 0; i < COUNT; i++)
        add_texture(&gallery, i);
    assert_shows(&gallery, 0);
    assert_int_equal(AWAIT(stage, relume_blender_capture, stage->blender), RELUME_OK);
    gallery.picture = relume_critical_sanitize(stage->result.value.critical, NULL);
    relume_critical_release(stage->result.value.critical);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_rasterising, &gallery), 0);

    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < COUNT; i++)
            assert_shows(&gallery, (i * 7 + round) % COUNT);
        usleep(400000 * (useconds_t)round);
        assert_int_equal(AWAIT(stage, relume_display_lose_context, stage->display), RELUME_OK);
    }
    RelumeDisplayStats stats;
    assert_int_equal(relume_display_stats(stage->display, &stats), RELUME_OK);
    assert_int_equal(stats.losses, 3);
    assert_int_equal(gallery.lost, 0);
    stage_close(stage);
    gallery.is_over = true;
    pthread_join(thread, NULL);
    assert_false(gallery.is_wrong);
    relume_picture_release(gallery.picture);
    for (int i = 0; i < COUNT; i++)
        free(gallery.pixels[i].data);
}

static void every_kind_of_backup_outlasts_evictions_and_losses(void **state)
{
    (void)state;
    run(RELUME_BACKEND_CPU);
    run(RELUME_BACKEND_VULKAN);
}

static void the_host_sets_whether_new_textures_keep_a_backup(void **state)
{
    Stage *stage = *state;
    relume_host_set_handle_lost_context(stage->host, false);
    for (RelumeBackup backup = RELUME_BACKUP_DEFAULT; backup <= RELUME_BACKUP_OFF; backup++) {
        AWAIT(stage, relume_textures_from_color, stage->textures, 1, 1, ~0U,
              &(RelumeTextureOptions){.handle_lost_context = backup});
        RelumeTextureId id = stage->result.value.texture;
        AWAIT(stage, relume_display_lose_context, stage->display);
        assert_int_equal(AWAIT(stage, relume_textures_read_pixels, stage->textures, id),
                         backup == RELUME_BACKUP_ON ? RELUME_OK : RELUME_ERR_TEXTURE_LOST);
        relume_free(stage->result.value.pixels.data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_backup_outlasts_evictions_and_losses),
        STAGE_TEST(the_host_sets_whether_new_textures_keep_a_backup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
