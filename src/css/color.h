/* CSS colours, for those who need more than relume_parse_color gives. */
#pragma once

#include <relume/pixels.h>

typedef struct {
    double rgb[3]; /* in sRGB, from 0 to 1, and outside that for a colour of a wider gamut */
    double alpha;
    char text[96]; /* as a canvas's fillStyle reads back */
} CssColor;

/* "currentcolor" is black. */
bool color_parse(const char *css, CssColor *color);

/* Moves `text` past a colour, if one comes next, and clips that to sRGB. */
bool color_take(const char **text, RelumeColor *packed);

/* Clips it to sRGB, or gives its values in Display P3. */
RelumeColor color_pack(const CssColor *color, bool display_p3);

/* Between the two in linear light, row by row. */
extern const float srgb_to_p3[9], p3_to_srgb[9];
