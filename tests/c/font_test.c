/* The CSS font shorthand. */
#include "mistype.h"
#include "support.h"

#include "base/macros.h"
#include "css/font.h"

static const struct {
    const char *css, *text;
} valid[] = {
    {"  14PX   Sans-Serif ", "14px sans-serif"},
    {"700 12px a", "bold 12px a"},
    {"bolder 12px a", "bold 12px a"},
    {"lighter 12px a", "100 12px a"},
    {"550.5 12px a", "550.5 12px a"},
    {"normal normal 400 normal 12px a", "12px a"},
    {"condensed bold small-caps italic 12px/3 a", "italic small-caps bold condensed 12px a"},
    {"oblique 12px a", "oblique 12px a"},
    {"oblique 0.05turn 300 12px a", "oblique 18deg 300 12px a"},
    {"oblique 0deg 12px a", "12px a"},
    {"0 a", "0px a"},
    {"12pt a", "16px a"},
    {"10pt a", "13.3333px a"},
    {"1in a", "96px a"},
    {"2em a", "20px a"},
    {"250% a", "25px a"},
    {"1e9px a", "10000px a"},
    {"x-large a", "24px a"},
    {"smaller a", "8.33333px a"},
    {"calc((1em + 2px) * 3 / 2) a", "18px a"},
    {"calc(-2px) a", "0px a"},
    {"calc(2 * 250) clamp(3px, 9em, max(1px, 7px)) a", "500 7px a"},
    {"12px / normal a", "12px a"},
    {"12px/120%/* a comment */a", "12px a"},
    {"12px'a',\"b c\",d   e", "12px a, \"b c\", \"d e\""},
    {"12px 'serif', SERIF, 'inherit', a inherit, Emoji One",
     "12px \"serif\", serif, \"inherit\", \"a inherit\", \"Emoji One\""},
    {"12px \\31 a, b\\ c, '\\\\\\\"', 'a\\a b', ''", "12px \"1a\", \"b c\", \"\\\\\\\"\", \"a\\a b\", \"\""},
    {"12px -apple-system, 微软雅黑, 'open", "12px -apple-system, 微软雅黑, open"},
    {"12px menu", "12px menu"},
    {"Status-Bar", "16px system-ui"},
};

static void fonts_read_back_in_their_shortest_form(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(valid); i++) {
        CssFont *font;
        if (font_parse(valid[i].css, &font, NULL))
            fail_msg("'%s' was refused", valid[i].css);
        assert_string_equal(font->text, valid[i].text);
        free(font);
    }
}

static void a_font_gives_its_parts(void **state)
{
    (void)state;
    CssFont *font;
    assert_int_equal(font_parse("italic small-caps 300 semi-expanded 1.5pc Caf\\e9  Noir, 'serif', Serif", &font, NULL),
                     RELUME_OK);
    assert_true(font->size == 24 && font->weight == 300 && font->stretch == 112.5);
    assert_true(font->slant == FONT_ITALIC && font->caps == CAPS_SMALL);
    assert_int_equal(font->family_count, 3);
    assert_string_equal(font->families[0].name, "Café Noir");
    assert_string_equal(font->families[2].name, "serif");
    assert_true(!font->families[1].is_generic && font->families[2].is_generic);
    free(font);
}

static void anything_else_is_refused(void **state)
{
    (void)state;
    const char *const invalid[] = {"",
                                   "serif",
                                   "12px",
                                   "12 a",
                                   "-1px a",
                                   "12deg a",
                                   "0 12px a",
                                   "1001 12px a",
                                   "bold bold 12px a",
                                   "italic oblique 12px a",
                                   "oblique 91deg 12px a",
                                   "normal normal normal normal normal 12px a",
                                   "12px/-1 a",
                                   "12px/ a",
                                   "12px a,",
                                   "12px a,,b",
                                   "12px serif a",
                                   "12px 'a' b",
                                   "12px a 1",
                                   "12px unset",
                                   "12px a, Default",
                                   "12px a;",
                                   "12px a !important",
                                   "12px 'a\nb'",
                                   "menu 12px a",
                                   "initial",
                                   "var(--size) a",
                                   "calc(1px + 2) a",
                                   "calc(1px+2px) a",
                                   "calc(1px * 2px) a",
                                   "clamp(1px, 2px) a",
                                   "(2px) a"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        CssFont *font;
        RelumeError error;
        if (font_parse(invalid[i], &font, &error) != RELUME_ERR_INVALID_ARGUMENT)
            fail_msg("'%s' was accepted", invalid[i]);
        assert_non_null(strstr(error.message, invalid[i]));
    }
}

static void the_longest_font_has_room_for_its_escapes(void **state)
{
    (void)state;
    char css[MAX_FONT_LENGTH + 2] = "1px '";
    memset(css + 5, 0x1f, MAX_FONT_LENGTH - 5);
    CssFont *font;
    assert_int_equal(font_parse(css, &font, NULL), RELUME_OK);
    assert_int_equal(strlen(font->text), 6 + 4 * (MAX_FONT_LENGTH - 5));
    free(font);
    css[MAX_FONT_LENGTH] = 'x';
    assert_int_equal(font_parse(css, &font, NULL), RELUME_ERR_LIMIT);
}

static void whatever_is_accepted_reads_back_as_itself(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < 50000; round++) {
        char *css = mistype(&seed, valid[random_below(&seed, COUNT_OF(valid))].css, 1 + round % 3);
        CssFont *font, *again;
        if (!font_parse(css, &font, NULL)) {
            if (font_parse(font->text, &again, NULL))
                fail_msg("'%s' gave '%s', which is refused", css, font->text);
            assert_string_equal(again->text, font->text);
            accepted++;
            free(again);
            free(font);
        }
        free(css);
    }
    assert_true(accepted > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fonts_read_back_in_their_shortest_form),
        cmocka_unit_test(a_font_gives_its_parts),
        cmocka_unit_test(anything_else_is_refused),
        cmocka_unit_test(the_longest_font_has_room_for_its_escapes),
        cmocka_unit_test(whatever_is_accepted_reads_back_as_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
