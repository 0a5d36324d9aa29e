/* Building paths, and their fills and hit tests. */
#include "support.h"

#include "geometry/polygons.h"
#include "geometry/vector.h"

#include <float.h>
#include <stdio.h>

#define PATH_TEST(test) cmocka_unit_test_setup_teardown(test, path_set_up, path_tear_down)

static int path_set_up(void **state)
{
    *state = relume_path_create();
    return !*state;
}

static int path_tear_down(void **state)
{
    relume_path_destroy(*state);
    return 0;
}

/* Checks each verb and where it ends, to three decimals, and then empties the path. */
static void expect(RelumePath *path, const char *wanted)
{
    char text[2000] = "", *end = text;
    const Point *point = path->points.items;
    for (size_t i = 0; i < path->verbs.count; i++) {
        Verb verb = path->verbs.items[i];
        point += verb_points(verb);
        end += sprintf(end, "%s%c", i ? " " : "", "MLQCZ"[verb]);
        if (verb != VERB_CLOSE)
            end += sprintf(end, "%g,%g", round(point[-1].x * 1e3) / 1e3 + 0.0, round(point[-1].y * 1e3) / 1e3 + 0.0);
    }
    assert_string_equal(text, wanted);
    assert_true(path_is_valid(path_view(path)));
    assert_int_equal(relume_path_check(path, NULL), RELUME_OK);
    relume_path_reset(path);
}

static bool fills(const RelumePath *path, RelumeFillRule rule, double x, double y)
{
    bool contains;
    assert_int_equal(path_contains(path_view(path), NULL, rule, (Point){x, y}, &contains), RELUME_OK);
    return contains;
}

static void a_segment_always_has_a_subpath(void **state)
{
    RelumePath *path = *state;
    relume_path_close(path);
    relume_path_line_to(path, 1, 2);
    relume_path_line_to(path, 3, 4);
    relume_path_close(path);
    relume_path_close(path);
    relume_path_line_to(path, 5, 6);
    expect(path, "M1,2 L3,4 Z M1,2 L5,6");
    relume_path_quadratic_to(path, 1, 2, 3, 4);
    expect(path, "M1,2 Q3,4");
    relume_path_cubic_to(path, 1, 2, 3, 4, 5, 6);
    expect(path, "M1,2 C5,6");
    relume_path_move_to(path, 9, 9);
    relume_path_rect(path, (RelumeRect){1, 2, -3, 4});
    relume_path_line_to(path, 7, 7);
    expect(path, "M1,2 L-2,2 L-2,6 L1,6 Z M1,2 L7,7");
}

static void a_call_that_is_not_finite_adds_nothing(void **state)
{
    RelumePath *path = *state;
    relume_path_move_to(path, 1, 1);
    relume_path_line_to(path, NAN, 0);
    relume_path_cubic_to(path, 0, 0, INFINITY, 0, 0, 0);
    relume_path_arc(path, 0, 0, -1, NAN, 1, false);
    relume_path_rect(path, (RelumeRect){DBL_MAX, 0, DBL_MAX, 1});
    path->transform = &(Matrix){1e300, 0, -1e300, 1, 0, 0};
    relume_path_move_to(path, 1e300, 1e300);
    expect(path, "M1,1");
}

static void the_first_failure_lasts_until_a_reset(void **state)
{
    RelumePath *path = *state, *other = relume_path_create();
    RelumeError error;
    relume_path_arc(path, 0, 0, -1, 0, 1, false);
    relume_path_add_path(other, path, NULL);
    assert_int_equal(relume_path_check(other, &error), RELUME_ERR_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "radius"));
    relume_path_destroy(other);

    relume_path_reset(path);
    relume_path_rect(path, (RelumeRect){0, 0, 1, 1});
    for (int i = 0; i < 21; i++)
        relume_path_add_path(path, path, NULL);
    assert_int_equal(path->points.count, RELUME_MAX_PATH_POINTS);
    relume_path_line_to(path, 0, 0);
    relume_path_arc(path, 0, 0, -1, 0, 1, false);
    assert_int_equal(relume_path_check(path, NULL), RELUME_ERR_LIMIT);

    relume_path_add_svg(NULL, "M0 0");
    assert_int_equal(relume_path_check(NULL, NULL), RELUME_ERR_OUT_OF_MEMORY);
}

static void arcs_sweep_as_their_angles_say(void **state)
{
    RelumePath *path = *state;
    relume_path_arc(path, 0, 0, 1, 0, M_PI / 2, false);
    expect(path, "M1,0 C0.707,0.707 C0,1");
    relume_path_ellipse(path, 0, 0, 2, 1, M_PI / 2, 0, 1.75 * M_PI, true);
    expect(path, "M0,2 C0.707,1.414");
    relume_path_move_to(path, 5, 5);
    relume_path_arc(path, 0, 0, 1, 0, 0, true);
    expect(path, "M5,5 L1,0");
    const double whole[][3] = {{0, 2 * M_PI, 0}, {0, 2 * M_PI, 1}, {1, 100, 0}, {1.1, 1.1 + 2 * M_PI, 1}, {3, -9, 1}};
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        relume_path_reset(path);
        relume_path_arc(path, 0, 0, 1, whole[i][0], whole[i][1], whole[i][2] != 0);
        assert_int_equal(path->points.count, 25);
        assert_true(point_equals(path->points.items[0], path->points.items[24]));
    }
}

static void arc_to_rounds_a_corner_in_the_space_of_the_transform(void **state)
{
    RelumePath *path = *state;
    relume_path_move_to(path, 0, 0);
    path->transform = &(Matrix){2, 0, 0, 1, 100, 0};
    relume_path_arc_to(path, 10, 0, 10, -50, 10);
    expect(path, "M0,0 L100,0 C114.142,-2.929 C120,-10");

    path->transform = &(Matrix){0.3, 0.1, -0.7, 0.9, 0.1, 0.2};
    relume_path_arc_to(path, 1.1, 1, 5, 9, 10);
    relume_path_arc_to(path, 2, 2, 2, 2, 10);
    relume_path_arc_to(path, 3, 3, -5, -5, 10);
    relume_path_arc_to(path, 0, 0, 1, 0, 0);
    expect(path, "M-0.27,1.21 L-0.27,1.21 L-0.7,2.2 L-1.1,3.2 L0.1,0.2");
}

static void round_rects_mirror_and_shrink_their_radii(void **state)
{
    RelumePath *path = *state;
    relume_path_round_rect(path, (RelumeRect){10, 0, -10, 10}, (Point[]){{20, 10}, {0, 0}, {0, 0}, {0, 0}});
    expect(path, "M0,0 L0,0 L0,10 L10,10 L10,5 C7.071,1.464 C0,0 Z M10,0");
    Area area;
    relume_path_round_rect(path, (RelumeRect){1, 2, 3, -4}, (Point[4]){{0, 0}});
    assert_true(path_is_rect(path_view(path), &area));
    assert_memory_equal(&area, (&(Area){1, -2, 4, 2}), sizeof area);
    relume_path_line_to(path, 0, 0);
    assert_false(path_is_rect(path_view(path), &area));
}

static void an_added_path_leaves_a_new_subpath_and_a_copy_does_not(void **state)
{
    RelumePath *path = *state, *copy = relume_path_create();
    relume_path_add_svg(path, "M0 0 1 0");
    relume_path_add_path(copy, path, NULL);
    expect(copy, "M0,0 L1,0");
    relume_path_destroy(copy);
    relume_path_add_path(path, path, &(Matrix){2, 0, 0, 2, 0, 5});
    expect(path, "M0,0 L1,0 M0,5 L2,5 M2,5");
}

static void svg_data_is_read_up_to_its_first_error(void **state)
{
    static const char *const cases[][2] = {
        {" m1,1 2-2.5.5e1+1 H0v1z l1 1", "M1,1 L3,-1.5 L8,-0.5 L0,-0.5 L0,0.5 Z M1,1 L2,2"},
        {"M0 0c1 1 2 2 3 0s1 1 2 0Q1 1 6 0t1 0", "M0,0 C3,0 C5,0 Q6,0 Q7,0"},
        {"M0 0a1 1 0 011 1", "M0,0 L0,0 C0.707,0.293 C1,1"},
        {"M0 0A.1.2 0 0 0 2 0", "M0,0 L0,0 C0.293,1.414 C1,2 C1.707,1.414 C2,0"},
        {"M0 0A0 1 0 0 0 2 0A1 1 0 1 1 2 0", "M0,0 L2,0"},
        {"M0 0L1 1 2", "M0,0 L1,1"},
        {"M0 0L1 1z 2 2", "M0,0 L1,1 Z"},
        {"M0 0L1e999 1L2 2", "M0,0"},
        {"M0 0A1 1 0 2 0 1 1", "M0,0"},
        {"L1 1M2 2", ""},
    };
    RelumePath *path = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        relume_path_add_svg(path, cases[i][0]);
        expect(path, cases[i][1]);
    }
    relume_path_add_svg(path, "M0 0Q1 1 2 0T4 0S5 5 6 0");
    assert_true(point_equals(path->points.items[3], (Point){3, -1}));
    assert_true(point_equals(path->points.items[5], (Point){4, 0}));
}

static void views_that_break_the_rules_are_invalid(void **state)
{
    (void)state;
    const Point points[] = {{0, 0}, {1, 1}, {NAN, 0}};
    assert_true(path_is_valid((PathView){points, (uint8_t[]){VERB_MOVE, VERB_LINE}, 2, 2}));
    assert_false(path_is_valid((PathView){points, (uint8_t[]){VERB_LINE}, 1, 1}));
    assert_false(path_is_valid((PathView){points, (uint8_t[]){VERB_MOVE, VERB_CLOSE, VERB_LINE}, 2, 3}));
    assert_false(path_is_valid((PathView){points, (uint8_t[]){VERB_MOVE, VERB_CUBIC}, 2, 2}));
    assert_false(path_is_valid((PathView){points, (uint8_t[]){VERB_MOVE, VERB_QUADRATIC}, 3, 2}));
    assert_false(path_is_valid((PathView){points, (uint8_t[]){VERB_MOVE, 5}, 1, 2}));
}

static void an_outline_outlives_its_path(void **state)
{
    RelumePath *path = *state;
    relume_path_add_svg(path, "M1 2Q9 -3 4 5");
    Outline *outline = outline_retain(outline_create(path_view(path)));
    path_finish(path);
    outline_release(outline);
    assert_memory_equal(&outline->bounds, (&(Area){1, -3, 9, 5}), sizeof(Area));
    path_add_view(path, outline->path, &(Matrix){1, 0, 0, 1, 1, 1});
    outline_release(outline);
    expect(path, "M2,3 Q5,6");
}

static void a_fill_holds_its_edge_and_follows_its_rule(void **state)
{
    RelumePath *path = *state;
    relume_path_add_svg(path, "M0 0H10V10H0Z M2 2H8V8H2");
    assert_true(fills(path, RELUME_NONZERO, 5, 5));
    assert_false(fills(path, RELUME_EVENODD, 5, 5));
    assert_true(fills(path, RELUME_EVENODD, 2, 5));
    assert_true(fills(path, RELUME_EVENODD, 10, 10));
    assert_false(fills(path, RELUME_EVENODD, 2.001, 5));
    assert_false(fills(path, RELUME_NONZERO, NAN, 5));
    relume_path_reset(path);
    relume_path_rect(path, (RelumeRect){-DBL_MAX / 2, -DBL_MAX / 2, DBL_MAX, DBL_MAX});
    assert_true(fills(path, RELUME_NONZERO, 5, 5));
}

static void circles_of_any_size_are_round_and_cheap(void **state)
{
    RelumePath *path = *state;
    Polygons polygons = {0};
    for (int power = -6; power <= 10; power++) {
        double radius = pow(10, power), margin = MIN(radius * 1e-4, 0.01);
        relume_path_reset(path);
        relume_path_arc(path, 0, 0, radius, 0, 2 * M_PI, false);
        for (int angle = 0; angle < 50; angle++) {
            assert_true(fills(path, RELUME_NONZERO, (radius - margin) * cos(angle), (radius - margin) * sin(angle)));
            assert_false(fills(path, RELUME_NONZERO, (radius + margin) * cos(angle), (radius + margin) * sin(angle)));
        }
        Matrix matrix = {1, 0, 0, 1, 500 - radius * 0.6, 500 - radius * 0.8};
        assert_int_equal(polygons_fill(&polygons, path_view(path), &matrix, (Area){0, 0, 1000, 1000}), RELUME_OK);
        assert_in_range(polygons.points.count, 8, 300);
    }
    polygons_finish(&polygons);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PATH_TEST(a_segment_always_has_a_subpath),
        PATH_TEST(a_call_that_is_not_finite_adds_nothing),
        PATH_TEST(the_first_failure_lasts_until_a_reset),
        PATH_TEST(arcs_sweep_as_their_angles_say),
        PATH_TEST(arc_to_rounds_a_corner_in_the_space_of_the_transform),
        PATH_TEST(round_rects_mirror_and_shrink_their_radii),
        PATH_TEST(an_added_path_leaves_a_new_subpath_and_a_copy_does_not),
        PATH_TEST(svg_data_is_read_up_to_its_first_error),
        cmocka_unit_test(views_that_break_the_rules_are_invalid),
        PATH_TEST(an_outline_outlives_its_path),
        PATH_TEST(a_fill_holds_its_edge_and_follows_its_rule),
        PATH_TEST(circles_of_any_size_are_round_and_cheap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
