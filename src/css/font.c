/* Reading the CSS font shorthand, and writing it back. */
#include "css/font.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/macros.h"
#include "css/quantity.h"
#include "css/scanner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PARENT_SIZE 10.0
#define MAX_SIZE 10000.0 /* as in browsers */

typedef struct {
    const char *name;
    double value;
} Keyword;

static const Keyword weights[] = {{"bold", 700}, {"bolder", 700}, {"lighter", 100}, {0}};

static const Keyword stretches[] = {{"ultra-condensed", 50},  {"extra-condensed", 62.5}, {"condensed", 75},
                                    {"semi-condensed", 87.5}, {"semi-expanded", 112.5},  {"expanded", 125},
                                    {"extra-expanded", 150},  {"ultra-expanded", 200},   {0}};

static const Keyword sizes[] = {{"xx-small", 9},
                                {"x-small", 10},
                                {"small", 13},
                                {"medium", 16},
                                {"large", 18},
                                {"x-large", 24},
                                {"xx-large", 32},
                                {"xxx-large", 48},
                                {"larger", PARENT_SIZE * 1.2},
                                {"smaller", PARENT_SIZE / 1.2},
                                {"math", PARENT_SIZE},
                                {0}};

static const char *const system_fonts[] = {"caption",       "icon",       "menu", "message-box",
                                           "small-caption", "status-bar", NULL};

static const char *const generics[] = {"serif",         "sans-serif",   "monospace",  "cursive",  "fantasy",
                                       "system-ui",     "emoji",        "math",       "fangsong", "ui-serif",
                                       "ui-sans-serif", "ui-monospace", "ui-rounded", NULL};

static const char *const reserved[] = {"inherit", "initial", "unset", "revert", "revert-layer", "default", NULL};

static bool take_value(const char **text, const Keyword *keywords, double *value)
{
    const char *at = *text;
    char word[CSS_WORD_SIZE];
    if (!css_take_word(&at, word))
        return false;
    while (keywords->name && strcmp(keywords->name, word) != 0)
        keywords++;
    if (keywords->name) {
        *value = keywords->value;
        *text = at;
    }
    return keywords->name;
}

/* Without regard to case or to the locale. */
static const char *find_word(const char *const *words, const char *name)
{
    for (; *words; words++) {
        size_t i = 0;
        while (name[i] && (name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]) == (*words)[i])
            i++;
        if (!name[i] && !(*words)[i])
            break;
    }
    return *words;
}

static bool take_slant(const char **text, FontSlant *slant, double *angle)
{
    if (css_take_keyword(text, "italic")) {
        *slant = FONT_ITALIC;
        return true;
    }
    if (!css_take_keyword(text, "oblique"))
        return false;
    const char *at = *text;
    CssNumber number;
    double degrees;
    if (css_take_number(&at, &number) && css_to_degrees(&number, &degrees) && fabs(degrees) <= 90) {
        *angle = degrees;
        *text = at;
    }
    *slant = *angle == 0 ? FONT_UPRIGHT : FONT_OBLIQUE;
    return true;
}

static bool take_weight(const char **text, double *weight)
{
    const char *at = *text;
    Quantity quantity;
    if (!quantity_take(&at, PARENT_SIZE, &quantity))
        return take_value(text, weights, weight);
    if (quantity.is_length || (!quantity.is_calculated && (quantity.value < 1 || quantity.value > 1000)))
        return false;
    *weight = CLAMP(quantity.value, 1, 1000);
    *text = at;
    return true;
}

/* The four properties before the size, in any order. "normal" may stand for any of them. */
static void take_styles(const char **text, CssFont *font, double *angle)
{
    bool has_slant = false, has_weight = false, has_stretch = false;
    for (int count = 0; count < 4; count++) {
        if (!has_slant && take_slant(text, &font->slant, angle))
            has_slant = true;
        else if (!font->caps && css_take_keyword(text, "small-caps"))
            font->caps = CAPS_SMALL;
        else if (!has_weight && take_weight(text, &font->weight))
            has_weight = true;
        else if (!has_stretch && take_value(text, stretches, &font->stretch))
            has_stretch = true;
        else if (!css_take_keyword(text, "normal"))
            break;
    }
}

static bool take_size(const char **text, double *size)
{
    Quantity quantity;
    if (!quantity_take(text, PARENT_SIZE, &quantity))
        return take_value(text, sizes, size);
    *size = quantity.value > 0 ? MIN(quantity.value, MAX_SIZE) : 0;
    return quantity.is_calculated ? quantity.is_length : quantity.is_length ? quantity.value >= 0 : quantity.value == 0;
}

static bool skip_line_height(const char **text)
{
    Quantity quantity;
    return !css_take_mark(text, '/') || css_take_keyword(text, "normal") ||
           (quantity_take(text, PARENT_SIZE, &quantity) && (quantity.is_calculated || quantity.value >= 0));
}

/* The name goes to `name`, which has room for all that the text could hold. */
static bool take_family(const char **text, char *name, size_t room, FontFamily *family)
{
    *family = (FontFamily){name, false};
    if (css_take_string(text, name, room))
        return true;
    if (!css_take_identifier(text, name, room))
        return false;
    const char *generic = find_word(generics, name);
    size_t first = strlen(name), length = first;
    /* The names that CSS gained late may still open a longer one, as in Emoji One. */
    bool may_go_on = !generic || !strcmp(generic, "emoji") || !strcmp(generic, "fangsong");
    while (may_go_on && css_take_identifier(text, name + length + 1, room - length - 1)) {
        name[length] = ' ';
        length += strlen(name + length);
    }
    if (generic && length == first)
        *family = (FontFamily){generic, true};
    return !find_word(reserved, name);
}

static bool needs_quotes(const char *name)
{
    const char *first = name + (*name == '-');
    if (!*first || *first == '-' || (*first >= '0' && *first <= '9'))
        return true;
    for (const char *at = first; *at; at++)
        if (!(*at & 0x80) && !strchr("-_0123456789", *at) && ((*at | 0x20) < 'a' || (*at | 0x20) > 'z'))
            return true;
    return find_word(generics, name) || find_word(reserved, name);
}

static char *write_family(char *out, const FontFamily *family)
{
    if (family->is_generic || !needs_quotes(family->name))
        return stpcpy(out, family->name);
    *out++ = '"';
    for (const unsigned char *at = (const unsigned char *)family->name; *at; at++) {
        if (*at == '"' || *at == '\\')
            *out++ = '\\';
        if (*at < ' ' || *at == 0x7f)
            out += sprintf(out, "\\%x ", *at);
        else
            *out++ = (char)*at;
    }
    return stpcpy(out, "\"");
}

static char *write_number(char *out, double value, const char *suffix)
{
    char digits[DECIMAL_SIZE];
    return stpcpy(stpcpy(out, decimal_format(value, digits)), suffix);
}

static void write_font(char *out, const CssFont *font, double angle)
{
    if (font->slant)
        out = stpcpy(out, font->slant == FONT_ITALIC ? "italic " : "oblique ");
    if (font->slant && !isnan(angle))
        out = write_number(out, angle, "deg ");
    if (font->caps)
        out = stpcpy(out, "small-caps ");
    if (font->weight != 400)
        out = font->weight == 700 ? stpcpy(out, "bold ") : write_number(out, font->weight, " ");
    for (const Keyword *stretch = stretches; stretch->name; stretch++)
        if (stretch->value == font->stretch)
            out = stpcpy(stpcpy(out, stretch->name), " ");
    out = write_number(out, font->size, "px ");
    for (size_t i = 0; i < font->family_count; i++)
        out = write_family(stpcpy(out, i ? ", " : ""), &font->families[i]);
}

/* The names and then the text are written from `names` on. */
static bool read_font(const char *text, CssFont *font, char *names, size_t room)
{
    double angle = NAN;
    take_styles(&text, font, &angle);
    if (!take_size(&text, &font->size) || !skip_line_height(&text))
        return false;
    char *end = names + room;
    do {
        if (!take_family(&text, names, (size_t)(end - names), &font->families[font->family_count++]))
            return false;
        names += strlen(names) + 1;
    } while (css_take_mark(&text, ','));
    font->text = names;
    write_font(names, font, angle);
    return css_at_end(text);
}

RelumeStatus font_parse(const char *css, CssFont **font, RelumeError *error)
{
    *font = NULL;
    if (strnlen(css, MAX_FONT_LENGTH + 1) > MAX_FONT_LENGTH)
        return FAIL(error, RELUME_ERR_LIMIT, "the font is longer than the limit of %d bytes", MAX_FONT_LENGTH);
    const char *at = css;
    char word[CSS_WORD_SIZE];
    if (css_take_word(&at, word) && css_at_end(at) && find_word(system_fonts, word))
        css = "16px system-ui";

    size_t most = 1, length = strlen(css);
    for (at = css; *at; at++)
        most += *at == ',';
    /* A byte becomes at most three in a name, and at most four in the text. */
    size_t names = length * 3 + 8, text = length * 4 + most * 4 + 3 * DECIMAL_SIZE + 64;
    CssFont *made = malloc(sizeof *made + most * sizeof(FontFamily) + names + text);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (CssFont){.weight = 400, .stretch = 100};
    if (!read_font(css, made, (char *)(made->families + most), names)) {
        free(made);
        return FAIL_ARGUMENT(error, "'%.80s' is not a font; give a size and a family, as in 'bold 16px serif'", css);
    }
    *font = made;
    return RELUME_OK;
}
