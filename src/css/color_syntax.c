/* The notations of CSS Color 4, and color-mix(). */
#include "css/color_syntax.h"

#include "base/macros.h"
#include "css/color_names.h"
#include "css/scanner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEEPEST_MIX 16

typedef enum { UNIT_NUMBER, UNIT_PERCENT, UNIT_NONE } Unit;

/* What a component's 100% is, and what it is clamped to. One with no 100% is a hue. */
typedef struct {
    double full, low, high;
} Range;

// clang-format off
#define HUE {0, 0, 0}
#define UP_TO(full) {full, 0, full}
#define POSITIVE(full) {full, 0, INFINITY}
#define SIGNED(full) {full, -INFINITY, INFINITY}
// clang-format on

typedef struct {
    const char *name;
    ColorSpace space;
    bool is_legacy;
    Range ranges[3];
} Notation;

static const Notation notations[] = {
    {"rgb", SPACE_SRGB, true, {UP_TO(255), UP_TO(255), UP_TO(255)}},
    {"rgba", SPACE_SRGB, true, {UP_TO(255), UP_TO(255), UP_TO(255)}},
    {"hsl", SPACE_HSL, true, {HUE, UP_TO(100), UP_TO(100)}},
    {"hsla", SPACE_HSL, true, {HUE, UP_TO(100), UP_TO(100)}},
    {"hwb", SPACE_HWB, true, {HUE, UP_TO(100), UP_TO(100)}},
    {"lab", SPACE_LAB, false, {UP_TO(100), SIGNED(125), SIGNED(125)}},
    {"lch", SPACE_LCH, false, {UP_TO(100), POSITIVE(150), HUE}},
    {"oklab", SPACE_OKLAB, false, {UP_TO(1), SIGNED(0.4), SIGNED(0.4)}},
    {"oklch", SPACE_OKLCH, false, {UP_TO(1), POSITIVE(0.4), HUE}},
    {"color", SPACE_SRGB, false, {SIGNED(1), SIGNED(1), SIGNED(1)}},
};

typedef enum { HUE_SHORTER, HUE_LONGER, HUE_INCREASING, HUE_DECREASING } HueWay;

static double within_turn(double degrees)
{
    degrees = fmod(degrees, 360);
    return degrees < 0 ? degrees + 360 : degrees;
}

static bool take_component(const char **text, Range range, double *value, Unit *unit)
{
    CssNumber number;
    if (!css_take_number(text, &number)) {
        *unit = UNIT_NONE;
        *value = NAN;
        return css_take_keyword(text, "none");
    }
    *unit = number.unit[0] == '%' ? UNIT_PERCENT : UNIT_NUMBER;
    *value = *unit == UNIT_PERCENT ? number.value / 100 * range.full : number.value;
    if (range.full > 0) {
        *value = CLAMP(*value, range.low, range.high);
        return *unit == UNIT_PERCENT || !number.unit[0];
    }
    if (number.unit[0] && !css_to_degrees(&number, value))
        return false;
    *value = within_turn(*value);
    return true;
}

static bool may_have_commas(const Notation *notation, const Unit units[4])
{
    if (!notation->is_legacy || units[0] == UNIT_NONE || units[3] == UNIT_NONE || units[1] != units[2])
        return false;
    return notation->space == SPACE_HSL ? units[1] == UNIT_PERCENT
                                        : notation->space == SPACE_SRGB && units[0] == units[1];
}

static bool take_space(const char **text, ColorSpace *space)
{
    char name[CSS_WORD_SIZE];
    return css_take_word(text, name) && color_space_by_name(name, space);
}

static bool take_arguments(const char **text, const Notation *notation, WrittenColor *color)
{
    *color = (WrittenColor){notation->space, {0, 0, 0, 1}, notation->is_legacy};
    if (!strcmp(notation->name, "color") && !(take_space(text, &color->space) && color->space <= SPACE_XYZ_D65))
        return false;
    Unit units[4] = {UNIT_NUMBER};
    bool commas = false;
    for (int i = 0; i < 3; i++) {
        if (i == 1)
            commas = css_take_mark(text, ',');
        if ((i == 2 && commas && !css_take_mark(text, ',')) ||
            !take_component(text, notation->ranges[i], &color->parts[i], &units[i]))
            return false;
        if (notation->is_legacy && notation->space == SPACE_SRGB)
            color->parts[i] /= 255;
    }
    if (css_take_mark(text, commas ? ',' : '/') && !take_component(text, (Range)UP_TO(1), &color->parts[3], &units[3]))
        return false;
    return (!commas || may_have_commas(notation, units)) && css_take_closing(text);
}

static WrittenColor unpack(RelumeColor packed)
{
    WrittenColor color = {.space = SPACE_SRGB, .is_legacy = true};
    for (int i = 0; i < 4; i++)
        color.parts[i] = (packed >> (24 - 8 * i) & 255) / 255.0;
    return color;
}

static bool take_hex(const char **text, WrittenColor *color)
{
    size_t count = strspn(*text, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_");
    if (strspn(*text, "0123456789abcdefABCDEF") != count || (count != 3 && count != 4 && count != 6 && count != 8))
        return false;
    uint32_t value = (uint32_t)strtoul(*text, NULL, 16), wide = value;
    if (count <= 4) {
        wide = 0;
        for (size_t i = count; i-- > 0;)
            wide = wide << 8 | (value >> 4 * i & 15) * 17;
    }
    *color = unpack(count % 3 == 0 ? wide << 8 | 0xff : wide);
    *text += count;
    return true;
}

/* A letter for what each component measures. One that is missing stays so in a space that measures the same. */
static const char *meanings(ColorSpace space)
{
    return space <= SPACE_XYZ_D65 ? "rgb"
           : space <= SPACE_OKLAB ? "lAB"
           : space <= SPACE_OKLCH ? "lch"
           : space == SPACE_HSL   ? "hcl"
                                  : "hwk";
}

static void convert_for_mixing(WrittenColor *color, ColorSpace space)
{
    WrittenColor old = *color;
    color_convert(color->parts, old.space, space);
    color->space = space;
    for (int from = 0; from < 3; from++)
        for (int to = 0; to < 3; to++)
            if (isnan(old.parts[from]) && meanings(old.space)[from] == meanings(space)[to])
                color->parts[to] = NAN;
}

static double mix_hues(double from, double to, double share, HueWay way)
{
    double turn = to - from, other = turn > 0 ? turn - 360 : turn + 360;
    bool goes_round = way == HUE_SHORTER      ? fabs(turn) > 180
                      : way == HUE_LONGER     ? fabs(turn) < 180
                      : way == HUE_INCREASING ? turn < 0
                                              : turn > 0;
    return within_turn(from + (goes_round ? other : turn) * share);
}

/* `share` is that of the second. */
static WrittenColor mix(WrittenColor pair[2], ColorSpace space, double share, HueWay way)
{
    convert_for_mixing(&pair[0], space);
    convert_for_mixing(&pair[1], space);
    double *first = pair[0].parts, *second = pair[1].parts;
    for (int i = 0; i < 4; i++) {
        first[i] = isnan(first[i]) ? second[i] : first[i];
        second[i] = isnan(second[i]) ? first[i] : second[i];
    }
    WrittenColor mixed = {.space = space, .parts[3] = first[3] + (second[3] - first[3]) * share};
    double weight = mixed.parts[3] > 0 ? share * second[3] / mixed.parts[3] : share;
    for (int i = 0; i < 3; i++)
        mixed.parts[i] = i == color_space_hue(space) ? mix_hues(first[i], second[i], share, way)
                                                     : first[i] + (second[i] - first[i]) * weight;
    return mixed;
}

static bool take_method(const char **text, ColorSpace *space, HueWay *way)
{
    static const char *const ways[] = {"shorter", "longer", "increasing", "decreasing"};
    if (!take_space(text, space))
        return false;
    for (size_t i = 0; i < COUNT_OF(ways) && color_space_hue(*space) >= 0; i++) {
        if (css_take_keyword(text, ways[i])) {
            *way = (HueWay)i;
            return css_take_keyword(text, "hue") && css_take_mark(text, ',');
        }
    }
    return css_take_mark(text, ',');
}

/* Leaves `share` alone if there is no number, and fails on one that is no share. */
static bool take_share(const char **text, double *share)
{
    CssNumber number;
    if (!isnan(*share) || !css_take_number(text, &number))
        return true;
    *share = number.value / 100;
    return number.unit[0] == '%' && *share >= 0 && *share <= 1;
}

static bool take_color(const char **text, WrittenColor *color, int depth);

static bool take_mix(const char **text, WrittenColor *color, int depth)
{
    ColorSpace space = SPACE_OKLAB;
    HueWay way = HUE_SHORTER;
    if (depth == DEEPEST_MIX || (css_take_keyword(text, "in") && !take_method(text, &space, &way)))
        return false;
    WrittenColor pair[2];
    double shares[2] = {NAN, NAN};
    for (int i = 0; i < 2; i++)
        if (!take_share(text, &shares[i]) || !take_color(text, &pair[i], depth + 1) || !take_share(text, &shares[i]) ||
            !(i ? css_take_closing(text) : css_take_mark(text, ',')))
            return false;
    for (int i = 0; i < 2; i++)
        if (isnan(shares[i]))
            shares[i] = isnan(shares[1 - i]) ? 0.5 : 1 - shares[1 - i];
    double total = shares[0] + shares[1];
    *color = mix(pair, space, total > 0 ? shares[1] / total : 0.5, way);
    color->parts[3] *= MIN(total, 1);
    return true;
}

static bool take_color(const char **text, WrittenColor *color, int depth)
{
    char name[CSS_WORD_SIZE];
    if (css_take_mark(text, '#'))
        return take_hex(text, color);
    if (css_take_function(text, name)) {
        for (size_t i = 0; i < COUNT_OF(notations); i++)
            if (!strcmp(name, notations[i].name))
                return take_arguments(text, &notations[i], color);
        return !strcmp(name, "color-mix") && take_mix(text, color, depth);
    }
    RelumeColor packed;
    if (!css_take_word(text, name) || !color_by_name(name, &packed))
        return false;
    *color = unpack(packed);
    return true;
}

bool color_take_written(const char **text, WrittenColor *color)
{
    return take_color(text, color, 0);
}
