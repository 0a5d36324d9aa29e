/* Reading a CSS colour in the space that it was written in. */
#pragma once

#include "css/color_spaces.h"

typedef struct {
    ColorSpace space;
    double parts[4]; /* the last is alpha; NAN is "none" */
    bool is_legacy;  /* of a notation that has 8 bits of sRGB to a channel */
} WrittenColor;

/* Moves `text` past a colour. After a failure it is anywhere. */
bool color_take_written(const char **text, WrittenColor *color);
