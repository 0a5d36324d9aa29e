/* Decoding text, and finding its grapheme clusters and emoji. */
#include "text/characters.h"

#include "base/macros.h"

#include <locale.h>
#include <wctype.h>

#define ZERO_WIDTH_SPACE 0x200b
#define NON_JOINER 0x200c
#define JOINER 0x200d
#define KEYCAP 0x20e3
#define TEXT_SELECTOR 0xfe0e
#define EMOJI_SELECTOR 0xfe0f
#define REPLACEMENT 0xfffd

typedef struct {
    uint32_t first, last;
} Span;

/* Emoji_Presentation, in Unicode 17. */
static const Span emoji[] = {
    {0x231a, 0x231b},   {0x23e9, 0x23ec},   {0x23f0, 0x23f0},   {0x23f3, 0x23f3},   {0x25fd, 0x25fe},
    {0x2614, 0x2615},   {0x2648, 0x2653},   {0x267f, 0x267f},   {0x2693, 0x2693},   {0x26a1, 0x26a1},
    {0x26aa, 0x26ab},   {0x26bd, 0x26be},   {0x26c4, 0x26c5},   {0x26ce, 0x26ce},   {0x26d4, 0x26d4},
    {0x26ea, 0x26ea},   {0x26f2, 0x26f3},   {0x26f5, 0x26f5},   {0x26fa, 0x26fa},   {0x26fd, 0x26fd},
    {0x2705, 0x2705},   {0x270a, 0x270b},   {0x2728, 0x2728},   {0x274c, 0x274c},   {0x274e, 0x274e},
    {0x2753, 0x2755},   {0x2757, 0x2757},   {0x2795, 0x2797},   {0x27b0, 0x27b0},   {0x27bf, 0x27bf},
    {0x2b1b, 0x2b1c},   {0x2b50, 0x2b50},   {0x2b55, 0x2b55},   {0x1f004, 0x1f004}, {0x1f0cf, 0x1f0cf},
    {0x1f18e, 0x1f18e}, {0x1f191, 0x1f19a}, {0x1f1e6, 0x1f1ff}, {0x1f201, 0x1f201}, {0x1f21a, 0x1f21a},
    {0x1f22f, 0x1f22f}, {0x1f232, 0x1f236}, {0x1f238, 0x1f23a}, {0x1f250, 0x1f251}, {0x1f300, 0x1f320},
    {0x1f32d, 0x1f335}, {0x1f337, 0x1f37c}, {0x1f37e, 0x1f393}, {0x1f3a0, 0x1f3ca}, {0x1f3cf, 0x1f3d3},
    {0x1f3e0, 0x1f3f0}, {0x1f3f4, 0x1f3f4}, {0x1f3f8, 0x1f43e}, {0x1f440, 0x1f440}, {0x1f442, 0x1f4fc},
    {0x1f4ff, 0x1f53d}, {0x1f54b, 0x1f54e}, {0x1f550, 0x1f567}, {0x1f57a, 0x1f57a}, {0x1f595, 0x1f596},
    {0x1f5a4, 0x1f5a4}, {0x1f5fb, 0x1f64f}, {0x1f680, 0x1f6c5}, {0x1f6cc, 0x1f6cc}, {0x1f6d0, 0x1f6d2},
    {0x1f6d5, 0x1f6d8}, {0x1f6dc, 0x1f6df}, {0x1f6eb, 0x1f6ec}, {0x1f6f4, 0x1f6fc}, {0x1f7e0, 0x1f7eb},
    {0x1f7f0, 0x1f7f0}, {0x1f90c, 0x1f93a}, {0x1f93c, 0x1f945}, {0x1f947, 0x1f9ff}, {0x1fa70, 0x1fa7c},
    {0x1fa80, 0x1fa8a}, {0x1fa8e, 0x1fac6}, {0x1fac8, 0x1fac8}, {0x1facd, 0x1fadc}, {0x1fadf, 0x1faea},
    {0x1faef, 0x1faf8},
};

/* Default_Ignorable_Code_Point, without the fillers that fonts give a width. */
static const Span ignorables[] = {
    {0xad, 0xad},     {0x34f, 0x34f},     {0x61c, 0x61c},     {0x17b4, 0x17b5}, {0x180b, 0x180f},
    {0x200b, 0x200f}, {0x202a, 0x202e},   {0x2060, 0x206f},   {0xfe00, 0xfe0f}, {0xfeff, 0xfeff},
    {0xfff0, 0xfff8}, {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff},
};

static bool is_within(uint32_t character, uint32_t first, uint32_t last)
{
    return character >= first && character <= last;
}

static bool is_among(uint32_t character, const Span *spans, size_t count)
{
    for (size_t i = 0; i < count && character >= spans[i].first; i++)
        if (character <= spans[i].last)
            return true;
    return false;
}

/* One character of several bytes. A bad one ends before the first byte that cannot belong to it. */
static uint32_t decode_sequence(const uint8_t **at, const uint8_t *end)
{
    uint8_t lead = *(*at)++;
    if (!is_within(lead, 0xc2, 0xf4))
        return REPLACEMENT;
    int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & (0x3fU >> more);
    uint32_t low = lead == 0xe0   ? 0xa0
                   : lead == 0xf0 ? 0x90
                                  : 0x80,
             high = lead == 0xed   ? 0x9f
                    : lead == 0xf4 ? 0x8f
                                   : 0xbf;
    for (; more; more--, low = 0x80, high = 0xbf) {
        if (*at == end || !is_within(**at, low, high))
            return REPLACEMENT;
        character = character << 6 | (*(*at)++ & 0x3f);
    }
    return character;
}

size_t characters_decode(const char *text, size_t size, uint32_t *characters)
{
    size_t count = 0;
    for (const uint8_t *at = (const uint8_t *)text, *end = at + size; at < end;) {
        if (is_within(*at, ' ', '~')) {
            characters[count++] = *at++;
            continue;
        }
        uint32_t character = *at < 0x80 ? *at++ : decode_sequence(&at, end);
        bool is_break = is_within(character, '\t', '\r') || character == 0x85 || is_within(character, 0x2028, 0x2029);
        characters[count++] = is_break ? ' ' : character < 0xa0 ? ZERO_WIDTH_SPACE : character;
    }
    return count;
}

static bool is_skin_tone(uint32_t character)
{
    return is_within(character, 0x1f3fb, 0x1f3ff);
}

static bool is_flag_letter(uint32_t character)
{
    return is_within(character, 0x1f1e6, 0x1f1ff);
}

bool character_extends(uint32_t character)
{
    if (character < FIRST_MARK)
        return false;
    hb_unicode_general_category_t category = hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
    bool is_hangul_tail = is_within(character, 0x1160, 0x11ff) || is_within(character, 0xd7b0, 0xd7ff);
    bool is_tag = is_within(character, 0xe0020, 0xe007f), is_voicing = is_within(character, 0xff9e, 0xff9f);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || is_within(character, NON_JOINER, JOINER) ||
           is_skin_tone(character) || is_hangul_tail || is_tag || is_voicing;
}

bool character_is_ignorable(uint32_t character)
{
    return is_among(character, ignorables, COUNT_OF(ignorables));
}

uint32_t character_to_upper(uint32_t character)
{
    if (character < 0x80)
        return is_within(character, 'a', 'z') ? character - 'a' + 'A' : character;
    /* The process's own locale may know only ASCII. */
    static locale_t unicode;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return unicode ? towupper_l(character, unicode) : towupper(character);
}

/* The blocks that hold the pictographs which a joiner ties together. */
static bool is_pictograph(uint32_t character)
{
    return is_within(character, 0x2190, 0x2bff) || is_within(character, 0x1f000, 0x1faff);
}

size_t cluster_length(const uint32_t *characters, size_t count)
{
    size_t length = count > 1 && is_flag_letter(characters[0]) && is_flag_letter(characters[1]) ? 2 : 1;
    for (count = MIN(count, MAX_CLUSTER); length < count; length++) {
        uint32_t next = characters[length];
        bool is_joined = characters[length - 1] == JOINER && is_pictograph(next) && is_pictograph(characters[0]);
        if (!is_joined && !character_extends(next))
            break;
    }
    return length;
}

Presentation cluster_presentation(const uint32_t *cluster, size_t length)
{
    uint32_t second = length > 1 ? cluster[1] : 0;
    if (second == TEXT_SELECTOR)
        return PRESENTS_TEXT;
    bool is_sequence = length > 2 && second == JOINER && is_pictograph(cluster[2]);
    if (second == EMOJI_SELECTOR || second == KEYCAP || is_skin_tone(second) || is_sequence)
        return PRESENTS_EMOJI;
    return is_among(cluster[0], emoji, COUNT_OF(emoji)) ? PRESENTS_EMOJI_BY_DEFAULT : PRESENTS_ANY;
}

bool script_is_cursive(hb_script_t script)
{
    return script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_MONGOLIAN ||
           script == HB_SCRIPT_NKO || script == HB_SCRIPT_MANDAIC || script == HB_SCRIPT_PHAGS_PA ||
           script == HB_SCRIPT_HANIFI_ROHINGYA || script == HB_SCRIPT_ADLAM;
}
