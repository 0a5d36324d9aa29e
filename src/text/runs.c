/* Itemising a line by direction, script and face. */
#include "text/runs.h"

#include "text/characters.h"
#include "text/choice.h"
#include "text/language.h"
#include "text/store.h"

#include <assert.h>
#include <fribidi.h>
#include <stdlib.h>

/* FriBidi and HarfBuzz take quadratic time on some texts, so they are given parts no longer than these. */
#define MAX_PARAGRAPH 4096
#define MAX_RUN 2048

#define FIRST_RTL 0x590

typedef struct {
    Runs *runs;
    Font *font;
    Face *primary;
    FontCaps caps;
    const uint32_t *text;
    size_t count;
    hb_language_t language, han_language;
    hb_script_t script;    /* of the last letter */
    const Face *caps_face; /* the last that was asked for its capitals */
    bool has_caps;
} Splitter;

static bool is_mixed(const uint32_t *text, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        FriBidiCharType type = text[i] < FIRST_RTL ? FRIBIDI_TYPE_LTR : fribidi_get_bidi_type(text[i]);
        if (FRIBIDI_IS_RTL(type) || FRIBIDI_IS_ARABIC(type) || FRIBIDI_IS_EXPLICIT(type) || FRIBIDI_IS_ISOLATE(type))
            return true;
    }
    return false;
}

/* How much of the text to take as one paragraph. A cut comes before a word, if one starts near. */
static size_t paragraph_length(const uint32_t *text, size_t count)
{
    for (size_t length = MAX_PARAGRAPH; count > MAX_PARAGRAPH && length > MAX_PARAGRAPH / 2; length--)
        if (text[length - 1] == ' ')
            return length;
    return MIN(count, MAX_PARAGRAPH);
}

/* The level of each character, to free; NULL if all are 0. */
static FriBidiLevel *find_levels(const uint32_t *text, size_t count, bool is_rtl)
{
    if (!is_rtl && !is_mixed(text, count))
        return NULL;
    size_t most = MIN(count, MAX_PARAGRAPH);
    FriBidiLevel *levels = calloc(count, sizeof *levels);
    FriBidiCharType *types = malloc(most * sizeof *types);
    FriBidiBracketType *brackets = malloc(most * sizeof *brackets);
    for (size_t start = 0; store_check(levels && types && brackets) && start < count;) {
        FriBidiStrIndex length = (FriBidiStrIndex)paragraph_length(text + start, count - start);
        FriBidiParType direction = is_rtl ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
        fribidi_get_bidi_types(text + start, length, types);
        fribidi_get_bracket_types(text + start, length, types, brackets);
        store_check(fribidi_get_par_embedding_levels_ex(types, brackets, length, &direction, levels + start));
        start += (size_t)length;
        /* The space at a cut does not end the line, so it keeps the direction of the words around it. */
        if (start < count && text[start - 1] == ' ')
            levels[start - 1] = levels[start - 2];
    }
    free(brackets);
    free(types);
    return levels;
}

/* Common for whatever takes the script of its neighbours. */
static hb_script_t script_of(uint32_t character)
{
    if (character < 0x80)
        return (character | 0x20) - 'a' < 26 ? HB_SCRIPT_LATIN : HB_SCRIPT_COMMON;
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON
           : script == HB_SCRIPT_KATAKANA ? HB_SCRIPT_HIRAGANA /* one script to OpenType */
                                          : script;
}

size_t caps_features(const Face *face, FontCaps caps, hb_tag_t features[2])
{
    static const char *const names[] = {
        [CAPS_SMALL] = "smcp",          [CAPS_ALL_SMALL] = "smcpc2sc", [CAPS_PETITE] = "pcap",
        [CAPS_ALL_PETITE] = "pcapc2pc", [CAPS_UNICASE] = "unic",       [CAPS_TITLING] = "titl"};
    size_t count = 0;
    for (const char *name = names[caps]; name && *name; name += 4) {
        features[count] = hb_tag_from_string(name, 4);
        if (font_file_has_feature(face->file, features[count++]))
            continue;
        bool is_petite = caps == CAPS_PETITE || caps == CAPS_ALL_PETITE;
        return is_petite ? caps_features(face, caps == CAPS_PETITE ? CAPS_SMALL : CAPS_ALL_SMALL, features) : 0;
    }
    return count;
}

/* Makes small capitals from the large ones, where the face has none. */
static void make_up_caps(Splitter *splitter, Run *run)
{
    if (run->face != splitter->caps_face) {
        splitter->caps_face = run->face;
        splitter->has_caps = run->face->file->is_color || caps_features(run->face, splitter->caps, (hb_tag_t[2]){0});
    }
    if (splitter->has_caps || splitter->caps == CAPS_TITLING)
        return;
    uint32_t character = splitter->text[run->start];
    bool is_lower = character == 0xdf || character_to_upper(character) != character;
    bool is_all = splitter->caps == CAPS_ALL_SMALL || splitter->caps == CAPS_ALL_PETITE;
    if (is_all || is_lower != (splitter->caps == CAPS_UNICASE)) {
        run->face = face_for_small_capitals(run->face);
        run->is_uppercased = true;
    }
}

/* NULL if no one face has it all. */
static Face *face_for(Splitter *splitter, size_t start, size_t length)
{
    const uint32_t *cluster = splitter->text + start;
    const Runs *runs = splitter->runs;
    /* What has no glyph must not part its neighbours. */
    if (length == 1 && runs->count && !runs->items[runs->count - 1].is_uppercased && character_is_ignorable(*cluster))
        return runs->items[runs->count - 1].face;
    bool is_cjk = (*cluster >= 0x2e80 && *cluster < 0xd800) || (*cluster >= 0xf900 && *cluster < 0xfb00) ||
                  (*cluster >= 0xff00 && *cluster < 0xfff0) || (*cluster >= 0x20000 && *cluster < 0x40000);
    if (is_cjk && !splitter->han_language)
        splitter->han_language = language_for_han(splitter->language, splitter->text, splitter->count);
    return font_choose(splitter->font, cluster, length, is_cjk ? splitter->han_language : splitter->language);
}

static void add(Splitter *splitter, Face *face, size_t start, size_t length, int8_t level)
{
    hb_script_t script = script_of(splitter->text[start]);
    splitter->script = script == HB_SCRIPT_COMMON ? splitter->script : script;
    Run run = {
        face ? face : splitter->primary, (uint32_t)start, (uint32_t)(start + length), splitter->script, level, false};
    if (splitter->caps && run.face)
        make_up_caps(splitter, &run);

    Runs *runs = splitter->runs;
    assert(runs->items || !runs->count);
    Run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
    if (last && last->face == run.face && last->script == run.script && last->level == level && length < MAX_CLUSTER &&
        last->end - last->start < (splitter->text[start - 1] == ' ' ? MAX_RUN / 2 : MAX_RUN))
        last->end = run.end;
    else if (store_check(ARRAY_RESERVE(runs, runs->count + 1)))
        runs->items[runs->count++] = run;
}

static bool is_plain(const uint64_t *ascii, uint32_t character)
{
    return character < 0x80 && ascii[character / 64] >> character % 64 & 1;
}

/* Lengthens a Latin run in the primary face over plain ASCII, which needs none of the other checks. */
static void hurry(const Splitter *splitter, Run *run)
{
    const uint64_t *ascii = font_ascii(splitter->font);
    size_t end = run->end, limit = MIN(splitter->count, run->start + MAX_RUN / 2);
    while (end < limit && is_plain(ascii, splitter->text[end]))
        end++;
    /* The last may have marks. */
    run->end = (uint32_t)(end > run->end && end < splitter->count ? end - 1 : end);
}

static void split(Splitter *splitter, const FriBidiLevel *levels)
{
    const uint32_t *text = splitter->text;
    for (size_t at = 0; at < splitter->count && !text_store.is_starved;) {
        size_t length = cluster_length(text + at, splitter->count - at);
        int8_t level = (int8_t)(levels ? levels[at] : 0);
        bool is_ascii = length == 1 && is_plain(font_ascii(splitter->font), text[at]);
        Face *face = is_ascii ? splitter->primary : face_for(splitter, at, length);
        if (face)
            add(splitter, face, at, length, level);
        for (size_t i = at; !face && i < at + length; i++)
            add(splitter, face_for(splitter, i, 1), i, 1, level);
        if (text_store.is_starved)
            break;
        Run *last = &splitter->runs->items[splitter->runs->count - 1];
        if (is_ascii && !levels && !splitter->caps && last->script == HB_SCRIPT_LATIN)
            hurry(splitter, last);
        at = last->end;
    }
}

/* Rule L2 of the bidirectional algorithm. */
static void reorder(Run *runs, size_t count)
{
    int8_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = (int8_t)MAX(highest, runs[i].level);
    for (int8_t level = highest; level > 0; level--) {
        for (size_t start = 0, end = 0; start < count; start = ++end) {
            while (end < count && runs[end].level >= level)
                end++;
            for (size_t left = start, right = end; left + 1 < right; left++, right--) {
                Run moved = runs[left];
                runs[left] = runs[right - 1];
                runs[right - 1] = moved;
            }
        }
    }
}

void runs_find(Runs *runs, Font *font, const TextStyle *style, const uint32_t *text, size_t count)
{
    Splitter splitter = {.runs = runs,
                         .font = font,
                         .primary = font_primary(font),
                         .caps = style->caps,
                         .text = text,
                         .count = count,
                         .language = language_find(style->language),
                         .script = HB_SCRIPT_COMMON};
    for (size_t i = 0; i < count && splitter.script == HB_SCRIPT_COMMON; i++)
        splitter.script = script_of(text[i]);
    runs->count = 0;
    FriBidiLevel *levels = count ? find_levels(text, count, style->is_rtl) : NULL;
    split(&splitter, levels);
    free(levels);
    reorder(runs->items, runs->count);
}
