/* Choosing fonts and shaping lines. */
#include "support.h"

#include "base/file.h"
#include "text/text.h"

#include <glob.h>
#include <hb.h>
#include <malloc.h>
#include <stdio.h>
#include <time.h>

#define SANS "10px 'Liberation Sans'"
#define INTER "Inter[.V]*[re].ttf" /* Inter.var.ttf or InterVariable.ttf, by its version */
#define PLAIN ((TextStyle){.size = 10})

#define assert_near(actual, expected) assert_true(fabs((double)(actual) - (expected)) < 1e-6)

static TextLine first, second;

static const char *installed(const char *name)
{
    static char path[512];
    snprintf(path, sizeof path, "/usr/share/fonts/*/*/%s", name);
    glob_t found;
    if (glob(path, 0, NULL, &found))
        fail_msg("the font %s is not installed", name);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void add_font(const char *name, RelumeFontFace face)
{
    assert_int_equal(relume_register_font(installed(name), &face, NULL), RELUME_OK);
}

static RelumeStatus try_shape(TextLine *line, const char *css, TextStyle style, const char *text)
{
    CssFont *parsed;
    RelumeStatus status = font_parse(css, &parsed, NULL);
    if (status)
        return status;
    Font *font = font_open(parsed);
    status = text_shape(font, &style, text, strlen(text), line, NULL);
    font_release(font);
    free(parsed);
    return status;
}

static const TextLine *shape(TextLine *line, const char *css, TextStyle style, const char *text)
{
    assert_int_equal(try_shape(line, css, style, text), RELUME_OK);
    return line;
}

static double width(const char *css, TextStyle style, const char *text)
{
    return shape(&first, css, style, text)->width;
}

static bool same_outline(const Outline *a, const Outline *b)
{
    return a->path.point_count == b->path.point_count &&
           !memcmp((const void *)a->path.points, b->path.points, a->path.point_count * sizeof(Point));
}

static bool same_lines(const TextLine *a, const TextLine *b)
{
    bool is_same = a->glyphs.count == b->glyphs.count && fabs(a->width - b->width) < 1e-9;
    for (size_t i = 0; is_same && i < a->glyphs.count; i++)
        is_same = same_outline(a->glyphs.items[i].outline, b->glyphs.items[i].outline) &&
                  fabsf(a->glyphs.items[i].x - b->glyphs.items[i].x) < 1e-5;
    return is_same;
}

static bool same_fonts(const char *a, const char *b, const char *text)
{
    return same_lines(shape(&first, a, PLAIN, text), shape(&second, b, PLAIN, text));
}

static bool same_texts(TextStyle style, const char *a, const char *b)
{
    return same_lines(shape(&first, "10px 'DejaVu Sans'", style, a), shape(&second, "10px 'DejaVu Sans'", PLAIN, b));
}

static void a_line_has_shared_outlines_ink_and_metrics(void **state)
{
    (void)state;
    shape(&first, SANS, PLAIN, "H H");
    assert_int_equal(first.glyphs.count, 2);
    assert_ptr_equal(first.glyphs.items[0].outline, first.glyphs.items[1].outline);
    assert_ptr_equal(shape(&second, "99px Arial, serif", PLAIN, "H")->glyphs.items[0].outline,
                     first.glyphs.items[0].outline);
    assert_near(first.width * 2048, 1479 + 569 + 1479);
    assert_near(first.glyphs.items[1].x * 2048, 1479 + 569);
    assert_near(first.ink.y0 * 2048, -1409);
    assert_near(first.ink.y1, 0);
    assert_near(first.metrics.ascent, 0.9);
    assert_near(first.metrics.em_ascent + first.metrics.em_descent, 1);
    assert_near(first.metrics.ideographic, -0.2);
    assert_near(shape(&first, SANS, (TextStyle){.size = 1}, "")->metrics.ascent * 2048, 1854);
    assert_near(shape(&first, "10px 'Noto Sans CJK JP'", PLAIN, "")->metrics.ideographic, -0.12);
    assert_true(first.width == 0 && first.glyphs.count == 0 && first.ink.x1 == 0);
}

static void a_missing_family_gives_way_to_the_next(void **state)
{
    (void)state;
    assert_true(same_fonts("10px Nowhere, 'Apple Color Emoji', 'dejavu serif', Arial", "10px 'DejaVu Serif'", "a1"));
    assert_true(same_fonts("10px Nowhere", "10px serif", "a"));
    assert_true(same_fonts("10px 'monospace', Arial", "10px Arial", "a"));
    assert_near(width("10px monospace", PLAIN, "iii"), width("10px monospace", PLAIN, "WWW"));
    assert_near(width("10px Helvetica, monospace", PLAIN, "Wi"), width(SANS, PLAIN, "Wi"));
    assert_near(width("10px sans-serif", PLAIN, "Wi"), width(SANS, PLAIN, "Wi"));
    assert_true(same_fonts("10px Arial, 'Noto Serif Hebrew', 'DejaVu Sans'", "10px 'Noto Serif Hebrew'", "אב"));
}

static void registered_faces_are_matched_as_css_says(void **state)
{
    (void)state;
    add_font("DejaVuSans.ttf", (RelumeFontFace){.family = "Weights", .weight = "300"});
    add_font("DejaVuSerif.ttf", (RelumeFontFace){.family = "Weights", .weight = "500"});
    add_font("DejaVuSansMono.ttf", (RelumeFontFace){.family = "Weights", .weight = "800 900"});
    add_font("LiberationSerif-Italic.ttf", (RelumeFontFace){.family = "Weights"});
    const char *const cases[][2] = {
        {"100 10px Weights", "10px 'DejaVu Sans'"},
        {"399 10px Weights", "10px 'DejaVu Sans'"},
        {"400 10px WEIGHTS", "10px 'DejaVu Serif'"},
        {"501 10px Weights", "10px 'DejaVu Sans Mono'"},
        {"1000 10px Weights", "10px 'DejaVu Sans Mono'"},
        {"oblique 300 10px Weights", "italic 10px 'Liberation Serif'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!same_fonts(cases[i][0], cases[i][1], "Rag"))
            fail_msg("%s is not %s", cases[i][0], cases[i][1]);
}

static void an_open_font_notices_a_new_one_that_hides_the_systems(void **state)
{
    (void)state;
    CssFont *css;
    font_parse("10px 'Noto Serif Display'", &css, NULL);
    Font *font = font_open(css);
    text_shape(font, &PLAIN, "Rag", 3, &first, NULL);
    assert_false(same_lines(&first, shape(&second, "10px 'DejaVu Sans'", PLAIN, "Rag")));
    add_font("DejaVuSans.ttf", (RelumeFontFace){.family = "Noto Serif Display"});
    text_shape(font, &PLAIN, "Rag", 3, &first, NULL);
    assert_true(same_lines(&first, &second));
    font_release(font);
    free(css);
}

static void equal_faces_fill_each_others_gaps(void **state)
{
    (void)state;
    add_font("DejaVuSerif.ttf", (RelumeFontFace){.family = "Parts"});
    add_font("NotoSerifHebrew-Regular.ttf", (RelumeFontFace){.family = "Parts"});
    assert_true(same_fonts("10px Parts", "10px 'DejaVu Serif'", "ab"));
    assert_true(same_fonts("10px Parts", "10px 'Noto Serif Hebrew'", "אב"));
}

static void bold_and_italic_are_made_up_where_they_are_missing(void **state)
{
    (void)state;
    add_font("LiberationSans-Regular.ttf", (RelumeFontFace){.family = "Alone"});
    shape(&second, "10px Alone", PLAIN, "l");
    assert_near(width("bold 10px Alone", PLAIN, "l"), second.width);
    assert_true(first.ink.x0 < second.ink.x0 - 0.01 && first.ink.x1 > second.ink.x1 + 0.01);
    assert_near(width("italic 10px Alone", PLAIN, "l"), second.width);
    assert_near(first.ink.x1, second.ink.x1 - second.ink.y0 / 4);
    assert_near(first.glyphs.items[0].outline->bounds.x1, first.ink.x1);
    add_font("LiberationSans-BoldItalic.ttf",
             (RelumeFontFace){.family = "Already", .weight = "normal", .style = "normal"});
    assert_true(same_fonts("italic bold 10px Already", "italic bold " SANS, "l"));
}

static void a_variable_font_follows_the_weight_and_the_slant(void **state)
{
    (void)state;
    add_font(INTER, (RelumeFontFace){.family = "Varied"});
    const char *const fonts[] = {"100 10px Varied", "400 10px Varied", "450 10px Varied", "900 10px Varied"};
    double last = 0;
    for (size_t i = 0; i < COUNT_OF(fonts); i++) {
        shape(&first, fonts[i], PLAIN, "l");
        assert_true(first.ink.x1 - first.ink.x0 > last);
        last = first.ink.x1 - first.ink.x0;
    }
    assert_true(width("100 10px Varied", PLAIN, "m") < width("900 10px Varied", PLAIN, "m"));
    assert_near(width("bold 10px Varied", PLAIN, "Rag"), width("bold 10px Inter", PLAIN, "Rag"));
    shape(&first, "italic 10px Varied", PLAIN, "l");
    assert_true(first.ink.x1 - first.ink.x0 > 0.18);
    add_font(INTER, (RelumeFontFace){.family = "Pinned", .weight = "200"});
    assert_true(same_fonts("10px Pinned", "200 10px Varied", "Rag"));
}

static void bad_fonts_are_refused_with_a_reason(void **state)
{
    (void)state;
    RelumeError error;
    const char *path = installed("DejaVuSans.ttf");
    assert_int_equal(relume_register_font("/nowhere.ttf", NULL, &error), RELUME_ERR_IO);
    assert_non_null(strstr(error.message, "/nowhere.ttf"));
    assert_int_equal(relume_register_font(NULL, NULL, NULL), RELUME_ERR_INVALID_ARGUMENT);
    const RelumeFontFace faces[] = {{.family = ""},
                                    {.family = "a", .weight = "heavy"},
                                    {.family = "a", .weight = "0"},
                                    {.family = "a", .weight = "1 2 3"},
                                    {.family = "a", .style = "bold"}};
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        assert_int_equal(relume_register_font(path, &faces[i], NULL), RELUME_ERR_INVALID_ARGUMENT);
    RelumeBytes file;
    assert_int_equal(file_read(path, SIZE_MAX, &file, NULL), RELUME_OK);
    for (size_t size = 0; size < 4000; size += 250)
        assert_int_equal(relume_register_font_data(file.data, size, NULL, NULL), RELUME_ERR_BAD_DATA);
    assert_int_equal(relume_register_font_data(file.data + 1, 4000, NULL, &error), RELUME_ERR_BAD_DATA);
    assert_non_null(strstr(error.message, "not a TTF"));
    free(file.data);
}

static void damaged_fonts_are_refused_or_drawn(void **state)
{
    (void)state;
    RelumeBytes file;
    assert_int_equal(file_read(installed("NotoSerifHebrew-Regular.ttf"), SIZE_MAX, &file, NULL), RELUME_OK);
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        uint8_t *copy = memcpy(malloc(file.size), file.data, file.size);
        for (int change = 0; change < 60; change++)
            copy[random_below(&seed, change < 5 ? 600 : (uint32_t)file.size)] = (uint8_t)random_below(&seed, 256);
        RelumeStatus status = relume_register_font_data(
            copy, file.size, &(RelumeFontFace){.family = "Damaged", .weight = "400", .style = "normal"}, NULL);
        assert_true(status == RELUME_OK || status == RELUME_ERR_BAD_DATA);
        shape(&first, "bold 10px Damaged", PLAIN, "שָׁלוֹם עוֹלָם");
        assert_true(isfinite(first.width + first.ink.x1 + first.metrics.ascent + first.metrics.em_ascent));
        free(copy);
    }
    free(file.data);
}

static void runs_come_in_visual_order(void **state)
{
    (void)state;
    TextStyle rtl = {.size = 10, .is_rtl = true};
    /* U+202D makes what follows go from left to right. */
    assert_true(same_texts(PLAIN, "a אב 12 ג b", "\u202da ג 12 בא b\u202c"));
    assert_true(same_texts(rtl, "a אב b!", "\u202d!b בא a\u202c"));
    assert_true(same_texts(rtl, "אב (ג]", "\u202d[ג) בא\u202c"));
    assert_true(same_texts(rtl, "one two", "one two"));
}

static void breaks_are_spaces_and_bad_bytes_are_replaced(void **state)
{
    (void)state;
    assert_true(same_texts(PLAIN, "a\tb\nc\r\fd\u2028e", "a b c  d e"));
    assert_true(same_texts(PLAIN, "A\x01\u200b\u00adV\x7f", "AV"));
    assert_true(same_texts(PLAIN, "\xffx\xe2\x82x\xed\xa0\x80x\xf0\x9f", "\ufffdx\ufffdx\ufffd\ufffd\ufffdx\ufffd"));
    assert_true(same_texts(PLAIN, "e\u0301", "é"));
}

static void complex_scripts_join_and_reorder(void **state)
{
    (void)state;
    assert_true(same_texts(PLAIN, "ببب", "\ufe91\ufe92\ufe90"));
    assert_int_equal(shape(&first, "10px 'DejaVu Sans'", PLAIN, "لا")->glyphs.count, 1);
    assert_int_equal(shape(&first, SANS, PLAIN, "क्ष")->glyphs.count, 1);
    /* The vowel is written after its consonant, and drawn before it. */
    assert_int_equal(shape(&first, SANS, PLAIN, "कि")->glyphs.count, 2);
    assert_ptr_equal(first.glyphs.items[1].outline, shape(&second, SANS, PLAIN, "क")->glyphs.items[0].outline);
}

static void han_characters_take_the_forms_of_their_language(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"ja", "10px 'Noto Sans CJK JP'"},
                                    {"zh-Hans", "10px 'Noto Sans CJK SC'"},
                                    {"zh_TW", "10px 'Noto Sans CJK TC'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TextStyle style = {.size = 10, .language = cases[i][0]};
        assert_true(same_lines(shape(&first, SANS, style, "骨直"), shape(&second, cases[i][1], style, "骨直")));
        assert_near(first.width, 2);
    }
    assert_false(same_lines(&first, shape(&second, SANS, (TextStyle){.size = 10, .language = "ja"}, "骨直")));
}

static void spacing_follows_each_cluster_and_parts_ligatures(void **state)
{
    (void)state;
    TextStyle letters = {.size = 10, .letter_spacing = 2}, words = {.size = 20, .word_spacing = -2};
    assert_near(width(SANS, letters, "ab x\u0301\u200b") - width(SANS, PLAIN, "ab x\u0301"), 4 * 0.2);
    assert_near(width(SANS, words, " a  b\u00a0c") - width(SANS, PLAIN, " a  b\u00a0c"), 4 * -0.1);
    assert_near(width(SANS, letters, "ببب ببب") - width(SANS, PLAIN, "ببب ببب"), 0.2);
    assert_near(width(SANS, letters, "بـب12") - width(SANS, PLAIN, "بـب12"), 2 * 0.2);
    assert_int_equal(shape(&first, "10px 'DejaVu Sans'", PLAIN, "fi")->glyphs.count, 1);
    assert_int_equal(shape(&first, "10px 'DejaVu Sans'", letters, "fi")->glyphs.count, 2);
    double apart = width(SANS, PLAIN, "A") + width(SANS, PLAIN, "V");
    assert_true(width(SANS, PLAIN, "AV") < apart - 0.05);
    assert_near(width(SANS, (TextStyle){.size = 10, .without_kerning = true}, "AV"), apart);
    assert_true(isfinite(width(SANS, (TextStyle){.size = 0, .letter_spacing = 1}, "ab")));
    assert_true(
        isfinite(shape(&first, SANS, (TextStyle){.size = 1e-300, .letter_spacing = 1e300}, "ab")->glyphs.items[1].x));
}

static void small_capitals_are_the_fonts_own_or_made_up(void **state)
{
    (void)state;
    TextStyle small = {.size = 10, .caps = CAPS_SMALL}, all = {.size = 10, .caps = CAPS_ALL_PETITE};
    assert_near(width(SANS, small, "Héß"), width(SANS, PLAIN, "H") + 0.7 * width(SANS, PLAIN, "ÉSS"));
    assert_near(width(SANS, all, "Hé"), 0.7 * width(SANS, PLAIN, "HÉ"));
    const char *noto = "10px 'Noto Sans'";
    assert_true(same_lines(shape(&first, noto, small, "h"), shape(&second, noto, all, "H")));
    assert_true(first.ink.y0 > -0.65 && fabs(second.width - 0.7 * width(noto, PLAIN, "H")) > 0.02);
}

static void random_text(uint64_t *seed, const char *const *parts, uint32_t part_count, int length, char *text)
{
    for (*text = '\0'; length > 0; length--)
        text = stpcpy(text, parts[random_below(seed, part_count)]);
}

static void assert_shaped_as_harfbuzz_would(hb_font_t *font, const char *text)
{
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_add_utf8(buffer, text, -1, 0, -1);
    hb_buffer_guess_segment_properties(buffer);
    hb_buffer_set_language(buffer, hb_language_from_string("en", -1));
    hb_shape(font, buffer, NULL, 0);
    unsigned count, drawn = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    shape(&first, "10px Compared", (TextStyle){.size = 10, .language = "en"}, text);
    double pen = 0, unit = 1.0 / 16 / hb_face_get_upem(hb_font_get_face(font));
    for (unsigned i = 0; i < count; i++) {
        double x = pen + positions[i].x_offset;
        pen += positions[i].x_advance;
        hb_glyph_extents_t box;
        if (!hb_font_get_glyph_extents(font, glyphs[i].codepoint, &box) || !box.width)
            continue;
        if (drawn == first.glyphs.count || first.glyphs.items[drawn++].x != (float)(x * unit))
            fail_msg("glyph %u of '%s' is out of place", i, text);
    }
    assert_true(drawn == first.glyphs.count && first.width == pen * unit);
    hb_buffer_destroy(buffer);
}

static void cached_words_add_up_to_the_line_shaped_whole(void **state)
{
    (void)state;
    static const char *const files[] = {"LiberationSans-Regular.ttf", "LiberationSerif-Italic.ttf", "DejaVuSerif.ttf",
                                        "NotoSerif-Regular.ttf", INTER};
    static const char *const parts[] = {" ", " ", " ", "A", "T", "Y", "V", "f",     "i",
                                        "x", "1", "é", ".", "-", ">", "(", "\u00ad"};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        add_font(files[i], (RelumeFontFace){.family = "Compared", .weight = "400", .style = "normal"});
        hb_blob_t *blob = hb_blob_create_from_file(installed(files[i]));
        hb_face_t *face = hb_face_create(blob, 0);
        hb_font_t *font = hb_font_create(face);
        hb_font_set_scale(font, 16 * (int)hb_face_get_upem(face), 16 * (int)hb_face_get_upem(face));
        for (int round = 0; round < 1500; round++) {
            char text[128];
            random_text(&seed, parts, COUNT_OF(parts), round % 30, text);
            assert_shaped_as_harfbuzz_would(font, text);
        }
        hb_font_destroy(font);
        hb_face_destroy(face);
        hb_blob_destroy(blob);
    }
}

static double seconds_to_shape(const char *start, const char *unit, size_t size)
{
    char *text = malloc(size + 1), *end = stpcpy(text, start);
    while (end + strlen(unit) <= text + size)
        end = stpcpy(end, unit);
    clock_t before = clock();
    RelumeStatus status = try_shape(&first, "10px 'DejaVu Sans'", PLAIN, text);
    free(text);
    assert_int_equal(status, size > MAX_TEXT_SIZE ? RELUME_ERR_LIMIT : RELUME_OK);
    return (double)(clock() - before) / CLOCKS_PER_SEC;
}

static void time_is_linear_in_the_length_of_any_text(void **state)
{
    (void)state;
    // NOLINTNEXTLINE(misc-misleading-bidirectional): isolates that are never closed are one of the cases
    const char *const units[] = {"a", "\u0301\u0323", "(א)", "[", "\u2067a", "aא", "\u200d", "ب", "क्"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double brief = seconds_to_shape("א", units[i], 20000), lengthy = seconds_to_shape("א", units[i], 160000);
        if (lengthy > brief * 24 + 0.1)
            fail_msg("text %zu took %.3f s, and %.3f s at eight times the length", i, brief, lengthy);
    }
    seconds_to_shape("", "a", MAX_TEXT_SIZE);
    assert_int_equal(first.glyphs.count, MAX_TEXT_SIZE);
    seconds_to_shape("", "a", MAX_TEXT_SIZE + 1);
    text_line_finish(&first);
}

static size_t heap_size(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void endless_new_texts_and_fonts_take_bounded_memory(void **state)
{
    (void)state;
    add_font(INTER, (RelumeFontFace){.family = "Endless"});
    Outline *kept = outline_retain(shape(&second, SANS, PLAIN, "K")->glyphs.items[0].outline);
    size_t before = heap_size(), most = before;
    for (int round = 0; round < 6000; round++) {
        char css[1100], text[512], language[24];
        snprintf(css, sizeof css, "%s %d %dpx Endless, a%01000d", round % 2 ? "italic" : "", 100 + round / 2 % 800,
                 round, round);
        snprintf(text, sizeof text, "The quick brown fox JUMPS OVER THE LAZY DOG %0300d", round);
        snprintf(language, sizeof language, "en-x-%d", round);
        shape(&first, css, (TextStyle){.size = round, .language = round < 300 ? language : NULL}, text);
        if (round % 50 == 0) {
            add_font(INTER, (RelumeFontFace){.family = "Endless"});
            most = MAX(most, heap_size());
        }
    }
    assert_true(most - before < 40 << 20);
    assert_ptr_equal(shape(&first, SANS, PLAIN, "K")->glyphs.items[0].outline, kept);
    outline_release(kept);
}

/* Counts the lines that come out differently the second time. */
static void *shape_on_thread(void *argument)
{
    static const char *const parts[] = {"fi", " ",      "AV",     "אב",     "بب", "कि", "骨",
                                        "😀",  "\u200d", "\ufe0f", "\u0301", "1",  "(",  "\xf0"};
    static const char *const fonts[] = {SANS, "bold 10px serif", "italic 10px Threads", "10px monospace"};
    uint64_t *seed = argument;
    uintptr_t failures = 0;
    TextLine line = {0}, again = {0};
    for (int round = 0; round < 400; round++) {
        char text[128];
        random_text(seed, parts, COUNT_OF(parts), round % 20, text);
        TextStyle style = {10, round % 3, round % 2, (FontCaps)(round % 7), round % 5 == 0, false, NULL, 0};
        failures += try_shape(&line, fonts[round % 4], style, text) ||
                    try_shape(&again, fonts[round % 4], style, text) || !same_lines(&line, &again);
    }
    text_line_finish(&line);
    text_line_finish(&again);
    return (void *)failures;
}

static void threads_shape_while_fonts_are_registered(void **state)
{
    (void)state;
    pthread_t threads[4];
    uint64_t seeds[] = {1, 2, 3, 4};
    add_font("DejaVuSerif.ttf", (RelumeFontFace){.family = "Threads"});
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, shape_on_thread, &seeds[i]);
    for (int i = 0; i < 40; i++)
        add_font(i % 2 ? "DejaVuSans.ttf" : "DejaVuSerif.ttf", (RelumeFontFace){.family = "Elsewhere"});
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failures;
        pthread_join(threads[i], &failures);
        assert_null(failures);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_has_shared_outlines_ink_and_metrics),
        cmocka_unit_test(a_missing_family_gives_way_to_the_next),
        cmocka_unit_test(registered_faces_are_matched_as_css_says),
        cmocka_unit_test(an_open_font_notices_a_new_one_that_hides_the_systems),
        cmocka_unit_test(equal_faces_fill_each_others_gaps),
        cmocka_unit_test(bold_and_italic_are_made_up_where_they_are_missing),
        cmocka_unit_test(a_variable_font_follows_the_weight_and_the_slant),
        cmocka_unit_test(bad_fonts_are_refused_with_a_reason),
        cmocka_unit_test(damaged_fonts_are_refused_or_drawn),
        cmocka_unit_test(runs_come_in_visual_order),
        cmocka_unit_test(breaks_are_spaces_and_bad_bytes_are_replaced),
        cmocka_unit_test(complex_scripts_join_and_reorder),
        cmocka_unit_test(han_characters_take_the_forms_of_their_language),
        cmocka_unit_test(spacing_follows_each_cluster_and_parts_ligatures),
        cmocka_unit_test(small_capitals_are_the_fonts_own_or_made_up),
        cmocka_unit_test(cached_words_add_up_to_the_line_shaped_whole),
        cmocka_unit_test(time_is_linear_in_the_length_of_any_text),
        cmocka_unit_test(endless_new_texts_and_fonts_take_bounded_memory),
        cmocka_unit_test(threads_shape_while_fonts_are_registered),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    text_line_finish(&first);
    text_line_finish(&second);
    return failures;
}
