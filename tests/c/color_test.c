/* CSS colours. */
#include "support.h"

#include "base/macros.h"

static const struct {
    const char *css;
    RelumeColor color;
} valid[] = {
    {"red", 0xff0000ff},
    {" RebeccaPurple\n", 0x663399ff},
    {"aliceblue", 0xf0f8ffff},
    {"yellowgreen", 0x9acd32ff},
    {"transparent", 0},
    {"#1aF", 0x11aaffff},
    {"#1234", 0x11223344},
    {"#102030", 0x102030ff},
    {"#10203040", 0x10203040},
    {"rgb(1, 2, 3)", 0x010203ff},
    {"RGBA(1,2,3,.5)", 0x01020380},
    {"rgb(100% 50% 0% / 25%)", 0xff800040},
    {"rgb(300, -5, 1.27e2, 7)", 0xff007fff},
    {"rgb(none 2.5 3)", 0x000303ff},
    {"hsl(120, 100%, 25%)", 0x008000ff},
    {"hsla(-0.5turn 100% 50% / 0.2)", 0x00ffff33},
    {"hsl(600deg 100% 50%)", 0x0000ffff},
    {"hwb(0 20% 40%)", 0x993333ff},
    {"hwb(90 60% 60%)", 0x808080ff},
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
    static const char letters[] = "0199e.-+%,/() #a\xff";
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        char *css = strdup(valid[random_below(&seed, COUNT_OF(valid))].css);
        uint32_t length = (uint32_t)strlen(css);
        for (int change = 0; change < 1 + round % 3; change++)
            css[random_below(&seed, length)] = letters[random_below(&seed, sizeof letters)];
        assert_in_range(relume_parse_color(css, &(RelumeColor){0}, NULL), RELUME_OK, RELUME_ERR_INVALID_ARGUMENT);
        free(css);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_read_in_every_notation),
        cmocka_unit_test(anything_else_is_refused_and_quoted),
        cmocka_unit_test(mistyped_colours_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
