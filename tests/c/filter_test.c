/* CSS filter lists. */
#include "mistype.h"
#include "support.h"

#include "base/macros.h"
#include "css/filter.h"

#include <math.h>

static FilterStep only_step(const char *css)
{
    Filter filter;
    assert_int_equal(filter_parse(css, &filter, NULL), RELUME_OK);
    assert_int_equal(filter.count, 1);
    return filter.steps[0];
}

static uint32_t recolor(const FilterStep *step, uint32_t rgb)
{
    uint32_t result = 0;
    for (int row = 0; row < 3; row++) {
        double value = step->offset * 255;
        for (int column = 0; column < 3; column++)
            value += (double)step->matrix[3 * row + column] * (rgb >> (16 - 8 * column) & 255);
        result = result << 8 | (uint32_t)lround(CLAMP(value, 0, 255));
    }
    return result;
}

static const struct {
    const char *css;
    uint32_t rgb; /* what becomes of 0xc86428 */
} recolorings[] = {
    {"brightness()", 0xc86428},       {"brightness(50%)", 0x643214},
    {"brightness(2)", 0xffc850},      {"contrast(0.5)", 0xa47254},
    {"grayscale()", 0x757575},        {"GrayScale( 900% )", 0x757575},
    {"grayscale(0)", 0xc86428},       {"invert(1", 0x379bd7},
    {"invert(25%)", 0xa47254},        {"saturate(0)", 0x757575},
    {"saturate(1.4)", 0xe95d09},      {"sepia(1)", 0xa39171},
    {"hue-rotate(0)", 0xc86428},      {"hue-rotate(-0.5turn)", 0x2286c2},
    {"hue-rotate(450deg)", 0x289422},
};

static void colour_functions_become_matrices(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(recolorings); i++) {
        FilterStep step = only_step(recolorings[i].css);
        if (step.kind != FILTER_COLOR || recolor(&step, 0xc86428) != recolorings[i].rgb)
            fail_msg("'%s' gave %06x", recolorings[i].css, recolor(&step, 0xc86428));
    }
}

static const struct {
    const char *css;
    FilterStep step;
} others[] = {
    {"blur()", {.kind = FILTER_BLUR}},
    {"blur(1.5pt)", {.kind = FILTER_BLUR, .sigma = 2}},
    {"blur(2em)", {.kind = FILTER_BLUR, .sigma = 20}},
    {"opacity(50%)", {.kind = FILTER_OPACITY, .color = 0x80}},
    {"opacity(3)", {.kind = FILTER_OPACITY, .color = 0xff}},
    {"drop-shadow(1px -2px)", {.kind = FILTER_DROP_SHADOW, .color = 0xff, .dx = 1, .dy = -2}},
    {"drop-shadow(red 0 0 3px)", {.kind = FILTER_DROP_SHADOW, .color = 0xff0000ff, .sigma = 3}},
    {"drop-shadow(0 1in rgb(0 0 255 / 20%))", {.kind = FILTER_DROP_SHADOW, .color = 0xff33, .dy = 96}},
};

static void the_other_functions_set_only_their_own_fields(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        FilterStep step = only_step(others[i].css);
        assert_memory_equal(&step, &others[i].step, sizeof step);
    }
}

static void a_list_keeps_its_order_and_none_is_empty(void **state)
{
    (void)state;
    Filter filter;
    assert_int_equal(filter_parse("opacity(1)blur(1px) /* and */ sepia()", &filter, NULL), RELUME_OK);
    assert_int_equal(filter.count, 3);
    assert_true(filter.steps[0].kind == FILTER_OPACITY && filter.steps[1].kind == FILTER_BLUR);
    assert_int_equal(filter_parse(" None ", &filter, NULL), RELUME_OK);
    assert_int_equal(filter.count, 0);
}

static void anything_else_is_refused_and_quoted(void **state)
{
    (void)state;
    const char *const invalid[] = {"",
                                   "blur",
                                   "blur(1)",
                                   "blur(-1px)",
                                   "blur(1%)",
                                   "blur (1px)",
                                   "blur(1px 2px)",
                                   "sharpen(1px)",
                                   "sepia(-1)",
                                   "sepia(1px)",
                                   "hue-rotate(90)",
                                   "drop-shadow(1px)",
                                   "drop-shadow(0 0 -1px)",
                                   "drop-shadow(0 0 0 0)",
                                   "drop-shadow(red 0 0 red)",
                                   "drop-shadow(0 red 0)",
                                   "sepia(), blur()",
                                   "none blur()",
                                   "inherit"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        RelumeError error;
        if (relume_check_filter(invalid[i], &error) != RELUME_ERR_INVALID_ARGUMENT)
            fail_msg("'%s' was accepted", invalid[i]);
        assert_non_null(strstr(error.message, invalid[i]));
    }
    assert_int_equal(relume_check_filter(NULL, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(relume_check_filter("blur(1px) url(#glow)", NULL), RELUME_ERR_UNSUPPORTED);
}

static void blurs_and_lists_have_limits(void **state)
{
    (void)state;
    assert_int_equal(relume_check_filter("blur(1024px)", NULL), RELUME_OK);
    assert_int_equal(relume_check_filter("blur(1025px)", NULL), RELUME_ERR_LIMIT);
    assert_int_equal(relume_check_filter("drop-shadow(0 0 1e999px)", NULL), RELUME_ERR_LIMIT);
    char css[400], *end = css;
    for (int count = 1; count < MAX_FILTER_STEPS + 3; count++) {
        end = stpcpy(end, "sepia() ");
        assert_int_equal(relume_check_filter(css, NULL), count <= MAX_FILTER_STEPS ? RELUME_OK : RELUME_ERR_LIMIT);
    }
}

static void whatever_is_accepted_is_finite(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < 50000; round++) {
        const char *model = round % 2 ? "saturate(1e99) hue-rotate(1e99rad)" : "drop-shadow(1e99in -1e99px 1px red)";
        char *css = mistype(&seed, model, 1 + round % 3);
        Filter filter;
        accepted += !filter_parse(css, &filter, NULL);
        for (const FilterStep *step = filter.steps; step < filter.steps + filter.count; step++) {
            float sum = step->sigma + step->dx + step->dy + step->offset;
            for (int i = 0; i < 9; i++)
                sum += step->matrix[i];
            if (!isfinite(sum))
                fail_msg("'%s' is not finite", css);
        }
        free(css);
    }
    assert_true(accepted > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_functions_become_matrices),
        cmocka_unit_test(the_other_functions_set_only_their_own_fields),
        cmocka_unit_test(a_list_keeps_its_order_and_none_is_empty),
        cmocka_unit_test(anything_else_is_refused_and_quoted),
        cmocka_unit_test(blurs_and_lists_have_limits),
        cmocka_unit_test(whatever_is_accepted_is_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
