/* The canvas, from C. */
#include "support.h"

#include <math.h>
#include <pthread.h>

#define SIDE 32
#define RED 0xff0000ff
#define BLUE 0x0000ffff

static const RelumeRect everything = {0, 0, SIDE, SIDE};

static int set_up(void **state)
{
    *state = relume_canvas_create(SIDE, SIDE, NULL, NULL);
    return !*state;
}

static int tear_down(void **state)
{
    RelumeStatus status = relume_canvas_check(*state, NULL);
    relume_canvas_destroy(*state);
    return status || relume_picture_memory();
}

static RelumeColor read_at(RelumeCanvas *canvas, int x, int y)
{
    RelumePixels pixel = {(uint8_t[4]){0}, 1, 1};
    assert_int_equal(relume_canvas_read_pixels(canvas, x, y, RELUME_SRGB, &pixel, NULL), RELUME_OK);
    return color_at(&pixel, 0, 0);
}

static void its_own_path_follows_the_transform_as_it_is_built(void **state)
{
    RelumeCanvas *canvas = *state;
    relume_canvas_set_color(canvas, RELUME_FILL, RED);
    relume_canvas_translate(canvas, 10, 10);
    relume_path_arc(relume_canvas_path(canvas), 0, 0, 4, 0, 2 * M_PI, false);
    relume_canvas_scale(canvas, 3, 3);
    relume_canvas_fill(canvas, NULL, RELUME_NONZERO);
    assert_int_equal(read_at(canvas, 10, 10), RED);
    assert_int_equal(read_at(canvas, 16, 10), 0);
    assert_true(relume_canvas_is_in_path(canvas, NULL, (RelumePoint){13, 10}, RELUME_NONZERO));
    assert_true(relume_canvas_is_in_stroke(canvas, NULL, (RelumePoint){15, 10}));
}

static void restore_brings_back_all_the_state(void **state)
{
    RelumeCanvas *canvas = *state;
    relume_canvas_set_string(canvas, RELUME_FONT, "bold 2em serif");
    relume_canvas_set_dashes(canvas, (double[]){1, 2, 3}, 3);
    relume_canvas_save(canvas);
    relume_canvas_set_string(canvas, RELUME_FONT, "9px monospace");
    relume_canvas_set_dashes(canvas, NULL, 0);
    relume_canvas_set(canvas, RELUME_GLOBAL_ALPHA, 0);
    relume_canvas_rotate(canvas, 1);
    relume_canvas_clip(canvas, NULL, RELUME_NONZERO);
    relume_canvas_restore(canvas);
    relume_canvas_restore(canvas);

    size_t count;
    assert_true(relume_canvas_get_dashes(canvas, &count)[5] == 3 && count == 6);
    assert_string_equal(relume_canvas_get_string(canvas, RELUME_FONT), "bold 20px serif");
    assert_true(relume_canvas_get_transform(canvas).b == 0);
    relume_canvas_fill_rect(canvas, everything);
    assert_int_equal(read_at(canvas, 0, 0), 0x000000ff);
}

static void it_copies_gradients_and_retains_images(void **state)
{
    RelumeCanvas *canvas = *state;
    RelumeColorStop stops[] = {{0.5, RED}, {0.5, BLUE}, {0, RED}};
    relume_canvas_set_gradient(canvas, RELUME_FILL,
                               &(RelumeGradient){.to = {SIDE, 0}, .stops = stops, .stop_count = 3});
    memset(stops, 0, sizeof stops);
    relume_canvas_fill_rect(canvas, everything);

    RelumeImage *image = relume_canvas_to_image(canvas, NULL);
    relume_canvas_set_pattern(canvas, RELUME_FILL, image, RELUME_REPEAT, &(RelumeMatrix){1, 0, 0, 1, SIDE / 2.0, 0});
    relume_image_release(image);
    assert_int_equal(read_at(canvas, 12, 0), RED);
    relume_canvas_fill_rect(canvas, everything);
    assert_int_equal(read_at(canvas, 12, 0), BLUE);
    assert_int_equal(read_at(canvas, 20, 0), RED);
}

static void a_picture_and_a_file_outlive_their_canvas(void **state)
{
    RelumeCanvas *first = relume_canvas_create(4, 2, &(RelumeCanvasOptions){.is_opaque = true}, NULL);
    relume_canvas_put_pixels(first, &(RelumePixels){(uint8_t[]){0, 0, 255, 255}, 1, 1}, RELUME_SRGB, 3, 1, NULL);
    RelumePicture *picture = relume_canvas_to_picture(first, NULL);
    RelumeBytes file;
    assert_int_equal(relume_canvas_encode(first, RELUME_PNG, 0, &file, NULL), RELUME_OK);
    relume_canvas_destroy(first);

    RelumePixels pixels;
    assert_int_equal(relume_picture_to_pixels(picture, 1, NULL, &pixels, NULL), RELUME_OK);
    assert_int_equal(color_at(&pixels, 0, 0), 0x000000ff);
    assert_int_equal(color_at(&pixels, 3, 1), BLUE);
    RelumeImage *image = relume_image_decode(file.data, file.size, NULL);
    relume_canvas_draw_image(*state, image, everything, &(RelumeRect){3, 1, 1, 1});
    assert_int_equal(read_at(*state, 0, 0), BLUE);
    relume_image_release(image);
    relume_picture_release(picture);
    relume_free(pixels.data);
    relume_free(file.data);
}

static void the_first_failure_is_kept_and_spoils_nothing(void **state)
{
    RelumeCanvas *canvas = *state;
    relume_canvas_set_color(canvas, RELUME_FILL, RED);
    relume_canvas_fill_rect(canvas, (RelumeRect){0, 0, 2, 2});
    relume_canvas_resize(canvas, RELUME_MAX_SIDE + 1, 1);
    relume_canvas_draw_image(canvas, NULL, everything, NULL);
    relume_canvas_fill_rect(canvas, (RelumeRect){0, 0, NAN, 9});

    RelumeError error;
    assert_int_equal(relume_canvas_check(canvas, &error), RELUME_ERR_LIMIT);
    assert_non_null(strstr(error.message, "16384"));
    assert_int_equal(read_at(canvas, 1, 1), RED);
}

static void bad_arguments_are_refused(void **state)
{
    RelumeCanvas *canvas = *state;
#define REFUSED(call) ((call), assert_int_equal(relume_canvas_check(canvas, NULL), RELUME_ERR_INVALID_ARGUMENT))
    REFUSED(relume_canvas_set(canvas, (RelumeSetting)99, 1));
    REFUSED(relume_canvas_set_string(canvas, RELUME_FONT, NULL));
    REFUSED(relume_canvas_set_dashes(canvas, NULL, 2));
    REFUSED(relume_canvas_set_color(canvas, (RelumeUse)2, RED));
    REFUSED(relume_canvas_set_gradient(canvas, RELUME_FILL, &(RelumeGradient){.stop_count = 1}));
    REFUSED(relume_canvas_set_pattern(canvas, RELUME_FILL, NULL, RELUME_REPEAT, NULL));
    REFUSED(relume_canvas_fill(canvas, NULL, (RelumeFillRule)2));
    REFUSED(relume_canvas_draw_text(canvas, RELUME_FILL, NULL, 3, (RelumePoint){0, 0}, INFINITY));
    REFUSED(relume_canvas_put_pixels(canvas, NULL, RELUME_SRGB, 0, 0, NULL));
    relume_path_arc(relume_canvas_path(canvas), 0, 0, -1, 0, 1, false);
    REFUSED(relume_canvas_stroke(canvas, NULL));

    assert_null(relume_canvas_create(-1, 1, NULL, NULL));
    relume_canvas_fill_rect(NULL, everything);
    relume_canvas_draw_text(NULL, RELUME_FILL, "a", 1, (RelumePoint){0, 0}, INFINITY);
    assert_null(relume_canvas_to_picture(NULL, NULL));
    assert_int_equal(relume_canvas_check(NULL, NULL), RELUME_ERR_INVALID_ARGUMENT);
}

typedef struct {
    RelumeImage *image;
    pthread_t thread;
    uint8_t pixels[SIDE * SIDE * 4];
} Artist;

static void *draw_a_few(void *argument)
{
    Artist *artist = argument;
    for (int i = 0; i < 20; i++) {
        RelumeCanvas *canvas =
            relume_canvas_create(SIDE, SIDE, &(RelumeCanvasOptions){.color_space = RELUME_DISPLAY_P3}, NULL);
        relume_canvas_set(canvas, RELUME_SMOOTHING_QUALITY, RELUME_QUALITY_HIGH);
        relume_canvas_draw_image(canvas, artist->image, (RelumeRect){0, 0, 9, 9}, NULL);
        relume_canvas_draw_text(canvas, RELUME_STROKE, "Hi", 2, (RelumePoint){9, 20}, INFINITY);
        relume_canvas_read_pixels(canvas, 0, 0, RELUME_SRGB, &(RelumePixels){artist->pixels, SIDE, SIDE}, NULL);
        relume_canvas_destroy(canvas);
    }
    return NULL;
}

static void threads_share_an_image_and_draw_alike(void **state)
{
    relume_canvas_fill_rect(*state, everything);
    RelumeImage *image = relume_canvas_to_image(*state, NULL);
    Artist artists[3];
    for (int i = 0; i < 3; i++) {
        artists[i].image = image;
        assert_int_equal(pthread_create(&artists[i].thread, NULL, draw_a_few, &artists[i]), 0);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(artists[i].thread, NULL);
        assert_int_equal(artists[i].pixels[3], 255);
        assert_memory_equal(artists[i].pixels, artists[0].pixels, sizeof artists[0].pixels);
    }
    relume_image_release(image);
}

/* Their sides lie halfway across pixels, so the four quarters of a pixel tell its coverage exactly. */
static void rectangles_that_touch_cover_what_the_rule_says(void **state)
{
    RelumeCanvas *canvas = *state;
    uint64_t seed = 5;
    for (int round = 0; round < 40; round++) {
        RelumeFillRule rule = round % 2 ? RELUME_EVENODD : RELUME_NONZERO;
        RelumePath *path = relume_path_create();
        relume_path_rect(path, (RelumeRect){0.5, 0.5, 3, 3});
        relume_path_rect(path, (RelumeRect){6.5, 0.5, -3, 3});
        for (int i = 0; i < 12; i++)
            relume_path_rect(path,
                             (RelumeRect){random_below(&seed, 14) * 3 - 2.5, random_below(&seed, 14) * 3 - 2.5,
                                          random_below(&seed, 11) * 3 - 15.0, random_below(&seed, 11) * 3 - 15.0});
        relume_canvas_clear_rect(canvas, everything);
        relume_canvas_fill(canvas, path, rule);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                int quarters = 0;
                for (int i = 0; i < 4; i++)
                    quarters += relume_canvas_is_in_path(
                        canvas, path, (RelumePoint){x + (i & 1 ? 0.75 : 0.25), y + (i & 2 ? 0.75 : 0.25)}, rule);
                assert_in_range((read_at(canvas, x, y) & 0xff) + 1, quarters * 255 / 4, quarters * 255 / 4 + 2);
            }
        relume_path_destroy(path);
    }
}

#define CANVAS_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(its_own_path_follows_the_transform_as_it_is_built),
        CANVAS_TEST(restore_brings_back_all_the_state),
        CANVAS_TEST(it_copies_gradients_and_retains_images),
        CANVAS_TEST(a_picture_and_a_file_outlive_their_canvas),
        CANVAS_TEST(the_first_failure_is_kept_and_spoils_nothing),
        CANVAS_TEST(rectangles_that_touch_cover_what_the_rule_says),
        CANVAS_TEST(bad_arguments_are_refused),
        CANVAS_TEST(threads_share_an_image_and_draw_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
