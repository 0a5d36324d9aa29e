/* CSS lengths. */
#pragma once

#include <stdbool.h>

/* It is `pixels`, plus `ems` times the size of the font. */
typedef struct {
    double pixels, ems;
    char text[40]; /* as it reads back */
} CssLength;

/* A whole string, such as "0.1em". */
bool length_parse(const char *css, CssLength *length);
