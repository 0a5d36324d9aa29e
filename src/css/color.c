/* CSS colours in sRGB, and how they read back. */
#include "css/color.h"

#include "base/decimal.h"
#include "base/error.h"
#include "css/color_syntax.h"
#include "css/scanner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const float srgb_to_p3[9] = {0.82246197F, 0.17753803F, 0,           0.03319420F, 0.96680580F,
                             0,           0.01708263F, 0.07239744F, 0.91051993F};
const float p3_to_srgb[9] = {1.22494018F,  -0.22494018F, 0,          -0.04205695F, 1.04205695F, 0,
                             -0.01963755F, -0.07863605F, 1.09827360F};

/* A half goes up, even if the arithmetic has left it a little short. */
static uint32_t to_byte(double fraction)
{
    return fraction > 0 ? fraction < 1 ? (uint32_t)(fraction * 255 + 0.500001) : 255 : 0;
}

static void resolve(const WrittenColor *written, CssColor *color)
{
    memcpy(color->rgb, written->parts, sizeof color->rgb);
    color_convert(color->rgb, written->space, SPACE_SRGB);
    color->alpha = isnan(written->parts[3]) ? 0 : written->parts[3];
    for (int i = 0; i < 3 && written->is_legacy; i++)
        color->rgb[i] = to_byte(color->rgb[i]) / 255.0;
}

static void describe_legacy(CssColor *color)
{
    RelumeColor packed = color_pack(color, false);
    uint32_t alpha = packed & 255;
    if (alpha == 255) {
        color->text[0] = '#';
        for (int i = 0; i < 6; i++)
            color->text[1 + i] = "0123456789abcdef"[packed >> (28 - 4 * i) & 15];
        color->text[7] = '\0';
        return;
    }
    /* Two decimals if they give the same byte, and otherwise three. */
    double rounded = round(alpha / 2.55) / 100;
    char digits[DECIMAL_SIZE];
    decimal_format(to_byte(rounded) == alpha ? rounded : round(alpha / 0.255) / 1000, digits);
    snprintf(color->text, sizeof color->text, "rgba(%u, %u, %u, %s)", packed >> 24, packed >> 16 & 255,
             packed >> 8 & 255, digits);
}

static void describe(WrittenColor written, CssColor *color)
{
    if (written.space == SPACE_HSL || written.space == SPACE_HWB) {
        memcpy(written.parts, color->rgb, sizeof color->rgb);
        written.space = SPACE_SRGB;
    }
    char digits[4][DECIMAL_SIZE];
    const char *parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = isnan(written.parts[i]) ? "none" : decimal_format(written.parts[i], digits[i]);
    bool is_predefined = written.space <= SPACE_XYZ_D65, is_opaque = !strcmp(parts[3], "1");
    snprintf(color->text, sizeof color->text, "%s%s%c%s %s %s%s%s)", is_predefined ? "color(" : "",
             color_space_name(written.space), is_predefined ? ' ' : '(', parts[0], parts[1], parts[2],
             is_opaque ? "" : " / ", is_opaque ? "" : parts[3]);
}

bool color_parse(const char *css, CssColor *color)
{
    WrittenColor written;
    if (!color_take_written(&css, &written) || !css_at_end(css))
        return false;
    resolve(&written, color);
    if (written.is_legacy)
        describe_legacy(color);
    else
        describe(written, color);
    return true;
}

bool color_take(const char **text, RelumeColor *packed)
{
    const char *at = *text;
    WrittenColor written;
    if (!color_take_written(&at, &written))
        return false;
    CssColor color;
    resolve(&written, &color);
    *packed = color_pack(&color, false);
    *text = at;
    return true;
}

RelumeColor color_pack(const CssColor *color, bool display_p3)
{
    double rgb[3] = {color->rgb[0], color->rgb[1], color->rgb[2]};
    if (display_p3)
        color_convert(rgb, SPACE_SRGB, SPACE_DISPLAY_P3);
    return to_byte(rgb[0]) << 24 | to_byte(rgb[1]) << 16 | to_byte(rgb[2]) << 8 | to_byte(color->alpha);
}

RelumeStatus relume_parse_color(const char *css, RelumeColor *color, RelumeError *error)
{
    if (!css || !color)
        return FAIL_ARGUMENT(error, "the colour is NULL");
    const char *at = css;
    RelumeColor packed;
    if (!color_take(&at, &packed) || !css_at_end(at))
        return FAIL_ARGUMENT(error, "'%.80s' is not a colour; use a CSS name, #hex, or a function such as rgb()", css);
    *color = packed;
    return RELUME_OK;
}
