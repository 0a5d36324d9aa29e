/* The colour spaces of CSS Color 4. */
#pragma once

#include <stdbool.h>

/* The components are as CSS writes them, so those of HSL and HWB run to 100 and a hue is in degrees. */
typedef enum {
    SPACE_SRGB,
    SPACE_SRGB_LINEAR,
    SPACE_DISPLAY_P3,
    SPACE_DISPLAY_P3_LINEAR,
    SPACE_A98_RGB,
    SPACE_PROPHOTO_RGB,
    SPACE_REC2020,
    SPACE_XYZ_D50,
    SPACE_XYZ_D65, /* the last that color() takes */
    SPACE_LAB,
    SPACE_OKLAB,
    SPACE_LCH,
    SPACE_OKLCH,
    SPACE_HSL,
    SPACE_HWB,
} ColorSpace;

const char *color_space_name(ColorSpace space);
bool color_space_by_name(const char *name, ColorSpace *space);

/* Which component is the hue, or -1. */
static inline int color_space_hue(ColorSpace space)
{
    return space >= SPACE_HSL ? 0 : space >= SPACE_LCH ? 2 : -1;
}

/* A component that is NAN is missing, and counts as zero. In another space the hue of a grey is missing. */
void color_convert(double parts[3], ColorSpace from, ColorSpace to);
