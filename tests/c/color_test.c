/* CSS colours. */
#include "mistype.h"
#include "support.h"

#include "base/macros.h"
#include "css/color.h"

#include <stdio.h>

static const struct {
    const char *css;
    RelumeColor color;
    const char *text; /* NULL where its last digits depend on the arithmetic */
} valid[] = {
    {"red", 0xff0000ff, "#ff0000"},
    {" RebeccaPurple\n", 0x663399ff, "#663399"},
    {"aliceblue", 0xf0f8ffff, "#f0f8ff"},
    {"yellowgreen", 0x9acd32ff, "#9acd32"},
    {"transparent", 0x00000000, "rgba(0, 0, 0, 0)"},
    {"currentColor", 0x000000ff, "#000000"},
    {"Canvas", 0xffffffff, "#ffffff"},
    {"#1aF", 0x11aaffff, "#11aaff"},
    {"#1234", 0x11223344, "rgba(17, 34, 51, 0.267)"},
    {"#102030", 0x102030ff, "#102030"},
    {"#10203040", 0x10203040, "rgba(16, 32, 48, 0.25)"},
    {"rgb(1, 2, 3)", 0x010203ff, "#010203"},
    {"rgb(/* one */ 1, 2, 3", 0x010203ff, "#010203"},
    {"RGBA(1,2,3,.5)", 0x01020380, "rgba(1, 2, 3, 0.5)"},
    {"rgb(100% 50% 0% / 25%)", 0xff800040, "rgba(255, 128, 0, 0.25)"},
    {"rgb(300, -5, 1.27e2, 7)", 0xff007fff, "#ff007f"},
    {"rgb(none 2.5 3)", 0x000303ff, "#000303"},
    {"hsl(120, 100%, 25%)", 0x008000ff, "#008000"},
    {"hsla(-0.5turn 100% 50% / 0.2)", 0x00ffff33, "rgba(0, 255, 255, 0.2)"},
    {"hsl(600deg 100% 50%)", 0x0000ffff, "#0000ff"},
    {"hwb(0 20% 40%)", 0x993333ff, "#993333"},
    {"hwb(90 60% 60%)", 0x808080ff, "#808080"},
    {"lab(50% 40 -20)", 0xab5a9aff, "lab(50 40 -20)"},
    {"lch(50 30 400 / 50%)", 0xa2675780, "lch(50 30 40 / 0.5)"},
    {"oklab(0.7 25% none)", 0xd2849cff, "oklab(0.7 0.1 none)"},
    {"oklch(70% 0.1 0.5turn)", 0x4bb3a1ff, "oklch(0.7 0.1 180)"},
    {"color(srgb 1.5 0.25 -1)", 0xff4000ff, "color(srgb 1.5 0.25 -1)"},
    {"color(srgb-linear 0.2 0.5 0.01)", 0x7cbc19ff, "color(srgb-linear 0.2 0.5 0.01)"},
    {"color(display-p3 60% 40% 20% / 0.25)", 0xa2632640, "color(display-p3 0.6 0.4 0.2 / 0.25)"},
    {"color(a98-rgb 0.6 0.4 0.2)", 0xaa662bff, "color(a98-rgb 0.6 0.4 0.2)"},
    {"color(prophoto-rgb 0.6 0.4 0.3)", 0xd16a59ff, "color(prophoto-rgb 0.6 0.4 0.3)"},
    {"color(rec2020 0.6 0.4 0.3)", 0xbb6c56ff, "color(rec2020 0.6 0.4 0.3)"},
    {"color(xyz 0.3 0.2 0.1)", 0xce5451ff, "color(xyz-d65 0.3 0.2 0.1)"},
    {"color(xyz-d50 0.3 0.2 0.1)", 0xc65660ff, "color(xyz-d50 0.3 0.2 0.1)"},
    {"color-mix(in srgb, red, blue 25%)", 0xbf0040ff, "color(srgb 0.75 0 0.25)"},
    {"color-mix(in srgb, red 20%, 20% blue)", 0x80008066, "color(srgb 0.5 0 0.5 / 0.4)"},
    {"color-mix(in srgb, red, transparent)", 0xff000080, "color(srgb 1 0 0 / 0.5)"},
    {"color-mix(in hsl, red, blue)", 0xff00ffff, "color(srgb 1 0 1)"},
    {"color-mix(in hsl longer hue, red, blue)", 0x00ff00ff, "color(srgb 0 1 0)"},
    {"color-mix(in srgb, rgb(none 0 0), color-mix(in srgb, white, black))", 0x804040ff, "color(srgb 0.5 0.25 0.25)"},
    {"color-mix(in oklab, red, blue)", 0x8c53a2ff, NULL},
    {"color-mix(in lch, white, teal)", 0x93bebdff, NULL},
};

static void colours_are_read_in_every_notation(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(valid); i++) {
        RelumeColor color = 1;
        if (relume_parse_color(valid[i].css, &color, NULL) || color != valid[i].color)
            fail_msg("'%s' gave %08x", valid[i].css, color);
    }
}

static void colours_read_back_as_a_canvas_gives_them(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(valid); i++) {
        CssColor color;
        assert_true(color_parse(valid[i].css, &color));
        if (valid[i].text)
            assert_string_equal(color.text, valid[i].text);
    }
}

static void every_alpha_survives_being_read_back(void **state)
{
    (void)state;
    for (unsigned alpha = 0; alpha < 256; alpha++) {
        char css[16];
        snprintf(css, sizeof css, "#000000%02x", alpha);
        CssColor color;
        RelumeColor again;
        assert_true(color_parse(css, &color));
        assert_int_equal(relume_parse_color(color.text, &again, NULL), RELUME_OK);
        assert_int_equal(again, alpha);
    }
}

static void a_wide_colour_is_clipped_only_when_it_is_packed(void **state)
{
    (void)state;
    CssColor color;
    assert_true(color_parse("color(display-p3 1 0 0)", &color));
    assert_true(color.rgb[0] > 1 && color.rgb[1] < 0);
    assert_int_equal(color_pack(&color, false), 0xff0000ff);
    assert_int_equal(color_pack(&color, true), 0xff0000ff);
    assert_true(color_parse("red", &color));
    assert_int_equal(color_pack(&color, true), 0xea3323ff);
}

static void mixes_nest_only_so_deep(void **state)
{
    (void)state;
    char css[1000], *end = css;
    for (int depth = 1; depth <= 20; depth++) {
        end = stpcpy(end, "color-mix(in srgb, red, ");
        memcpy(end, "red", sizeof "red");
        assert_int_equal(color_parse(css, &(CssColor){0}), depth <= 16);
    }
}

static void anything_else_is_refused_and_quoted(void **state)
{
    (void)state;
    const char *const invalid[] = {"",
                                   "re d",
                                   "redd",
                                   "#",
                                   "#12",
                                   "#12345",
                                   "#ggg",
                                   "ff0000",
                                   "rgb(1, 2)",
                                   "rgb(1, 2 3)",
                                   "rgb (1 2 3)",
                                   "rgb(1 2 3 4)",
                                   "red blue",
                                   "rgb(1 2 3)x",
                                   "rgb(0x10, 0, 0)",
                                   "rgb(nan, 0, 0)",
                                   "rgb(1%, 2, 3)",
                                   "rgb(none, 2, 3)",
                                   "hsl(1, 2, 3)",
                                   "hsl(1px 2% 3%)",
                                   "lab(1, 2, 3)",
                                   "color(lab 1 2 3)",
                                   "color(srgb 1 2)",
                                   "color-mix(in srgb, red)",
                                   "color-mix(in srgb, red 101%, blue)",
                                   "color-mix(in srgb longer hue, red, blue)",
                                   "%s%n"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        RelumeError error;
        if (relume_parse_color(invalid[i], &(RelumeColor){0}, &error) != RELUME_ERR_INVALID_ARGUMENT)
            fail_msg("'%s' was accepted", invalid[i]);
        assert_non_null(strstr(error.message, invalid[i]));
    }
    assert_int_equal(relume_parse_color(NULL, &(RelumeColor){0}, NULL), RELUME_ERR_INVALID_ARGUMENT);
}

static void mistyped_colours_are_read_or_refused(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        char *css = mistype(&seed, valid[random_below(&seed, COUNT_OF(valid))].css, 1 + round % 3);
        CssColor color;
        bool is_valid = color_parse(css, &color);
        assert_int_equal(relume_parse_color(css, &(RelumeColor){0}, NULL),
                         is_valid ? RELUME_OK : RELUME_ERR_INVALID_ARGUMENT);
        if (is_valid && !color_parse(color.text, &(CssColor){0}))
            fail_msg("'%s' gave '%s', which is refused", css, color.text);
        free(css);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_read_in_every_notation),
        cmocka_unit_test(colours_read_back_as_a_canvas_gives_them),
        cmocka_unit_test(every_alpha_survives_being_read_back),
        cmocka_unit_test(a_wide_colour_is_clipped_only_when_it_is_packed),
        cmocka_unit_test(mixes_nest_only_so_deep),
        cmocka_unit_test(anything_else_is_refused_and_quoted),
        cmocka_unit_test(mistyped_colours_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
