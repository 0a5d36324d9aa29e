/* CSS colours in sRGB: names, hexadecimal, rgb(), hsl() and hwb(), with commas or with spaces. */
#include "base/error.h"
#include "base/macros.h"
#include "css/color_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\r\f"
#define DIGITS "0123456789"
#define MAX_LENGTH 255

typedef enum { UNIT_NUMBER, UNIT_PERCENT, UNIT_ANGLE, UNIT_NONE } Unit;

typedef struct {
    double value; /* an angle is in degrees */
    Unit unit;
} Component;

typedef struct {
    Component parts[4];
    bool commas;
} Arguments;

static bool take(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool take_mark(const char **text, const char *mark)
{
    *text += strspn(*text, SPACES);
    return take(text, mark);
}

static size_t take_digits(const char **text, double *value)
{
    size_t count = strspn(*text, DIGITS);
    for (size_t i = 0; i < count; i++)
        *value = *value * 10 + (*(*text)++ - '0');
    return count;
}

static double take_sign(const char **text)
{
    return take(text, "+") || !take(text, "-") ? 1 : -1;
}

/* CSS's grammar is not strtod's: it has no hexadecimal, no "inf" and no locale. */
static bool take_number(const char **text, double *number)
{
    double sign = take_sign(text), digits = 0, exponent = 0;
    size_t whole = take_digits(text, &digits), fraction = 0;
    if (take(text, ".") ? !(fraction = take_digits(text, &digits)) : !whole)
        return false;
    if (take(text, "e")) {
        double exponent_sign = take_sign(text);
        if (!take_digits(text, &exponent))
            return false;
        exponent *= exponent_sign;
    }
    exponent = CLAMP(exponent - (double)fraction, -300, 40);
    *number = sign * (exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent));
    return true;
}

static bool take_component(const char **text, Component *component)
{
    static const struct {
        const char *name;
        double degrees;
    } angles[] = {{"deg", 1}, {"grad", 0.9}, {"rad", 180 / M_PI}, {"turn", 360}};

    *component = (Component){0, UNIT_NONE};
    if (take_mark(text, "none"))
        return true;
    if (!take_number(text, &component->value))
        return false;
    component->unit = take(text, "%") ? UNIT_PERCENT : UNIT_NUMBER;
    for (size_t i = 0; i < COUNT_OF(angles) && component->unit == UNIT_NUMBER; i++)
        if (take(text, angles[i].name))
            *component = (Component){component->value * angles[i].degrees, UNIT_ANGLE};
    return true;
}

static bool read_arguments(const char *text, Arguments *arguments)
{
    Component *parts = arguments->parts;
    parts[3] = (Component){1, UNIT_NUMBER};
    if (!take_component(&text, &parts[0]))
        return false;
    bool commas = arguments->commas = take_mark(&text, ",");
    if (!take_component(&text, &parts[1]) || take_mark(&text, ",") != commas || !take_component(&text, &parts[2]))
        return false;
    if (take_mark(&text, commas ? "," : "/") && !take_component(&text, &parts[3]))
        return false;
    for (int i = 0; i < 4; i++)
        if ((commas && parts[i].unit == UNIT_NONE) || (i > 0 && parts[i].unit == UNIT_ANGLE))
            return false;
    take_mark(&text, ")"); /* the end of the text closes it too */
    return !*text;
}

/* A component from 0 to 1, where a plain number runs up to `full`. */
static double fraction_of(Component component, double full)
{
    return CLAMP(component.value / (component.unit == UNIT_PERCENT ? 100 : full), 0, 1);
}

static bool rgb_channels(const Arguments *arguments, double rgb[3])
{
    const Component *parts = arguments->parts;
    for (int i = 0; i < 3; i++)
        rgb[i] = fraction_of(parts[i], 255);
    return parts[0].unit != UNIT_ANGLE &&
           (!arguments->commas || (parts[0].unit == parts[1].unit && parts[1].unit == parts[2].unit));
}

/* The hue's pure colour, squeezed into the range from `low` to `high`. */
static void hue_channels(double degrees, double low, double high, double rgb[3])
{
    for (int i = 0; i < 3; i++) {
        double distance = fabs(remainder(degrees - 120 * i, 360));
        rgb[i] = low + (high - low) * CLAMP(2 - distance / 60, 0, 1);
    }
}

static bool hsl_channels(const Arguments *arguments, double rgb[3])
{
    const Component *parts = arguments->parts;
    double lightness = fraction_of(parts[2], 100), reach = fraction_of(parts[1], 100) * MIN(lightness, 1 - lightness);
    hue_channels(parts[0].value, lightness - reach, lightness + reach, rgb);
    return parts[0].unit != UNIT_PERCENT &&
           (!arguments->commas || (parts[1].unit == UNIT_PERCENT && parts[2].unit == UNIT_PERCENT));
}

static bool hwb_channels(const Arguments *arguments, double rgb[3])
{
    const Component *parts = arguments->parts;
    double white = fraction_of(parts[1], 100), black = fraction_of(parts[2], 100), total = MAX(white + black, 1);
    hue_channels(parts[0].value, white / total, 1 - black / total, rgb);
    return parts[0].unit != UNIT_PERCENT && !arguments->commas;
}

static bool parse_function(const char *text, RelumeColor *color)
{
    static const struct {
        const char *opening;
        bool (*channels)(const Arguments *arguments, double rgb[3]);
    } functions[] = {{"rgb(", rgb_channels},
                     {"rgba(", rgb_channels},
                     {"hsl(", hsl_channels},
                     {"hsla(", hsl_channels},
                     {"hwb(", hwb_channels}};

    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!take(&text, functions[i].opening))
            continue;
        Arguments arguments;
        double rgba[4];
        if (!read_arguments(text, &arguments) || !functions[i].channels(&arguments, rgba))
            return false;
        rgba[3] = fraction_of(arguments.parts[3], 1);
        *color = 0;
        for (int channel = 0; channel < 4; channel++)
            *color = *color << 8 | (uint32_t)(rgba[channel] * 255 + 0.500001);
        return true;
    }
    return false;
}

static bool parse_hex(const char *digits, RelumeColor *color)
{
    size_t count = strlen(digits);
    if (strspn(digits, DIGITS "abcdef") != count || (count != 3 && count != 4 && count != 6 && count != 8))
        return false;
    uint32_t value = (uint32_t)strtoul(digits, NULL, 16), wide = value;
    if (count <= 4) {
        wide = 0;
        for (size_t i = count; i-- > 0;)
            wide = wide << 8 | (value >> 4 * i & 15) * 17;
    }
    *color = count % 3 == 0 ? wide << 8 | 0xff : wide;
    return true;
}

/* Trims and lowers the text, without regard to the locale. */
static bool normalise(const char *css, char text[MAX_LENGTH + 1])
{
    css += strspn(css, SPACES);
    size_t length = strlen(css);
    while (length && strchr(SPACES, css[length - 1]))
        length--;
    if (length > MAX_LENGTH)
        return false;
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(css[i] >= 'A' && css[i] <= 'Z' ? css[i] - 'A' + 'a' : css[i]);
    text[length] = '\0';
    return true;
}

RelumeStatus relume_parse_color(const char *css, RelumeColor *color, RelumeError *error)
{
    if (!css || !color)
        return FAIL_ARGUMENT(error, "the colour is NULL");
    char text[MAX_LENGTH + 1] = {0};
    if (normalise(css, text) &&
        (text[0] == '#' ? parse_hex(text + 1, color) : parse_function(text, color) || color_by_name(text, color)))
        return RELUME_OK;
    return FAIL_ARGUMENT(error, "'%.80s' is not a colour; use a CSS name, #hex, rgb(), hsl() or hwb()", css);
}
