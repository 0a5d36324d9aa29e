/* Setting a line from its runs and words, and keeping the caches behind that within bounds. */
#include "text/text.h"

#include "base/error.h"
#include "geometry/vector.h"
#include "text/characters.h"
#include "text/choice.h"
#include "text/language.h"
#include "text/runs.h"
#include "text/store.h"
#include "text/system.h"
#include "text/words.h"

#include <stdlib.h>

/* How much the fonts, faces and glyphs may grow before the unused ones are dropped. */
#define GROWTH_LIMIT ((size_t)24 << 20)

/* The characters or runs that there is room for between texts. */
#define KEPT_ROOM 16384

/* How far HarfBuzz looks past the ends of a run, to join its letters. */
#define CONTEXT 5

/* In ems; it keeps every position finite as a float. */
#define MAX_SPACING 1e30

/* For a machine with no font. */
#define BLANK_ADVANCE 0.5
#define BLANK_METRICS ((FontMetrics){0.8, 0.2, 0.8, 0.2, 0.64, -0.2})

typedef struct {
    TextLine *line;
    uint64_t serial;
    const TextStyle *style;
    hb_language_t language;
    double letter_spacing, word_spacing; /* in ems */
    Area ink;
    /* The pen's steps are summed exactly, so that it makes no difference where a run is cut into words. */
    double origin;
    int64_t steps;
} Setter;

static ARRAY(uint32_t) characters;
static Runs runs;

static void forget_choices(void)
{
    words_forget();
    fonts_forget();
}

static void enter(void)
{
    store_lock();
    if (text_store.growth > GROWTH_LIMIT || text_store.is_starved) {
        forget_choices();
        faces_trim(false);
        text_store = (Store){0};
    } else if (text_store.has_new_fonts) {
        fonts_forget();
        text_store.has_new_fonts = false;
    }
}

/* Fontconfig keeps offsets in place of pointers, so leak checkers take what it holds at the end for lost. */
__attribute__((destructor)) static void finish(void)
{
    if (!store_try_lock())
        return;
    forget_choices();
    faces_trim(true);
    system_finish();
    store_unlock();
}

Font *font_open(const CssFont *css)
{
    enter();
    Font *font = font_find(css);
    store_unlock();
    return font;
}

static void place(Setter *setter, Glyph *glyph, double x, double y)
{
    TextLine *line = setter->line;
    if (glyph->outline) {
        line->glyphs.items[line->glyphs.count++] = (PlacedGlyph){glyph->outline, (float)x, (float)y};
        if (glyph->held_by != setter->serial)
            line->held.items[line->held.count++] = outline_retain(glyph->outline);
        glyph->held_by = setter->serial;
    } else if (store_check(ARRAY_RESERVE(&line->color_glyphs, line->color_glyphs.count + 1))) {
        const ColorGlyph *color = &glyph->color;
        line->color_glyphs.items[line->color_glyphs.count++] = (ColorGlyph){
            relume_picture_retain(color->picture), color->em, (float)(x + color->x), (float)(y + color->y)};
    }
    const Area *ink = &glyph->ink;
    setter->ink = area_join(setter->ink, (Area){x + ink->x0, y + ink->y0, x + ink->x1, y + ink->y1});
}

/* Sets the glyphs from the `first` on. */
static void set_word(Setter *setter, const Word *word, size_t first)
{
    TextLine *line = setter->line;
    if (!store_check(ARRAY_RESERVE(&line->glyphs, line->glyphs.count + word->glyph_count) &&
                     ARRAY_RESERVE(&line->held, line->held.count + word->glyph_count)))
        return;
    double step = word->shaping.face->step;
    bool is_spaced = setter->letter_spacing != 0 || setter->word_spacing != 0;
    for (const WordGlyph *at = word->glyphs + first; at < word->glyphs + word->glyph_count; at++) {
        Glyph *glyph = at->glyph;
        if (glyph && glyph->takes_text_color)
            glyph = face_glyph(word->shaping.face, glyph->index, setter->style->color);
        if (glyph)
            place(setter, glyph, setter->origin + (double)(setter->steps + at->x) * step, 0 - at->y * step);
        setter->steps += at->advance;
        if (is_spaced && at->ends_space)
            setter->origin += setter->letter_spacing + setter->word_spacing;
        else if (is_spaced && at->may_part)
            setter->origin += setter->letter_spacing;
    }
}

/*
 * Shapes each word with the spaces on both sides of it, since they may kern. Two words thus share a space, whose
 * advance gains from both what it has more than a space alone.
 */
static void set_words(Setter *setter, const Shaping *shaping, const uint32_t *text, size_t count)
{
    const Word *word = word_shape(shaping, &(uint32_t){' '}, 1);
    int32_t space = word && word->glyph_count ? word->glyphs[0].advance : 0;
    for (size_t start = 0, end = 0; end < count; start = end - 1) {
        end = start + 1;
        while (end < count &&
               (text[end++] != ' ' || (end < count && text[end] >= FIRST_MARK && character_extends(text[end]))))
            continue;
        if (!(word = word_shape(shaping, text + start, end - start)))
            return;
        bool is_shared = start && word->glyph_count;
        setter->steps += is_shared ? word->glyphs[0].advance - space : 0;
        set_word(setter, word, is_shared);
    }
}

static void set_run(Setter *setter, const Run *run)
{
    const uint32_t *text = characters.items + run->start;
    size_t count = run->end - run->start;
    bool is_rtl = run->level & 1, is_cursive = script_is_cursive(run->script);
    Shaping shaping = {
        .face = run->face,
        .language = setter->language,
        .script = run->script,
        .flags = (is_rtl ? SHAPES_RTL : 0) | (setter->style->without_kerning ? SHAPES_UNKERNED : 0) |
                 (setter->letter_spacing != 0 && !is_cursive ? SHAPES_UNLIGATED : 0) |
                 (run->is_uppercased ? SHAPES_UPPERCASED : 0),
        .caps = (uint8_t)setter->style->caps,
        .before = (uint8_t)(is_cursive ? MIN(run->start, CONTEXT) : 0),
        .after = (uint8_t)(is_cursive ? MIN(characters.count - run->end, CONTEXT) : 0),
    };
    bool is_simple = run->script == HB_SCRIPT_LATIN || run->script == HB_SCRIPT_CYRILLIC ||
                     run->script == HB_SCRIPT_GREEK || run->script == HB_SCRIPT_COMMON;
    if (is_simple && !is_rtl && font_file_keeps_words_apart(run->face->file)) {
        set_words(setter, &shaping, text, count);
    } else {
        const Word *word = word_shape(&shaping, text - shaping.before, shaping.before + count + shaping.after);
        if (word)
            set_word(setter, word, 0);
    }
    setter->origin += (double)setter->steps * run->face->step;
    setter->steps = 0;
}

static double to_ems(double spacing, double size)
{
    return size > 0 && !isnan(spacing) ? CLAMP(spacing / size, -MAX_SPACING, MAX_SPACING) : 0;
}

static void set_line(Font *font, const TextStyle *style, TextLine *line)
{
    static uint64_t serial;
    Setter setter = {
        .line = line,
        .serial = ++serial,
        .style = style,
        .language = language_find(style->language),
        .letter_spacing = to_ems(style->letter_spacing, style->size),
        .word_spacing = to_ems(style->word_spacing, style->size),
        .ink = NO_AREA,
    };
    runs_find(&runs, font, style, characters.items, characters.count);
    for (size_t i = 0; i < runs.count && !text_store.is_starved; i++) {
        if (runs.items[i].face)
            set_run(&setter, &runs.items[i]);
        else
            setter.origin += (runs.items[i].end - runs.items[i].start) * BLANK_ADVANCE;
    }
    const Face *primary = font_primary(font);
    line->metrics = primary ? face_metrics(primary, style->size) : BLANK_METRICS;
    line->width = setter.origin;
    line->ink = line->glyphs.count || line->color_glyphs.count ? setter.ink : (Area){0};
}

static void clear(TextLine *line)
{
    for (size_t i = 0; i < line->held.count; i++)
        outline_release(line->held.items[i]);
    for (size_t i = 0; i < line->color_glyphs.count; i++)
        relume_picture_release(line->color_glyphs.items[i].picture);
    line->glyphs.count = line->held.count = line->color_glyphs.count = 0;
    line->width = 0;
    line->ink = (Area){0};
}

RelumeStatus text_shape(Font *font, const TextStyle *style, const char *text, size_t size, TextLine *line,
                        RelumeError *error)
{
    clear(line);
    if (size > MAX_TEXT_SIZE)
        return FAIL(error, RELUME_ERR_LIMIT, "the text is longer than the limit of %zu MiB", MAX_TEXT_SIZE >> 20);
    enter();
    if (store_check(ARRAY_RESERVE(&characters, size))) {
        characters.count = size ? characters_decode(text, size, characters.items) : 0;
        set_line(font, style, line);
    }
    if (characters.capacity > KEPT_ROOM) {
        free(characters.items);
        free(runs.items);
        characters = (__typeof__(characters)){0};
        runs = (Runs){0};
    }
    bool is_starved = text_store.is_starved;
    store_unlock();
    if (is_starved)
        clear(line);
    return is_starved ? FAIL_MEMORY(error) : RELUME_OK;
}

void text_line_finish(TextLine *line)
{
    clear(line);
    free(line->glyphs.items);
    free(line->color_glyphs.items);
    free(line->held.items);
    *line = (TextLine){0};
}
