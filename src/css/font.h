/* The CSS font shorthand. */
#pragma once

#include <relume/error.h>

#define MAX_FONT_LENGTH 4096

typedef enum { FONT_UPRIGHT, FONT_ITALIC, FONT_OBLIQUE } FontSlant;

typedef enum {
    CAPS_NORMAL,
    CAPS_SMALL,
    CAPS_ALL_SMALL,
    CAPS_PETITE,
    CAPS_ALL_PETITE,
    CAPS_UNICASE,
    CAPS_TITLING,
} FontCaps;

typedef struct {
    const char *name; /* UTF-8, with no quotes or escapes; a generic one is in lower case */
    bool is_generic;
} FontFamily;

/* One allocation, which free() ends. */
typedef struct {
    double size;    /* in pixels */
    double weight;  /* from 1 to 1000 */
    double stretch; /* in percent */
    FontSlant slant;
    FontCaps caps;    /* normal or small */
    const char *text; /* as a canvas's `font` reads back */
    size_t family_count;
    FontFamily families[];
} CssFont;

/* Relative sizes refer to 10px. RELUME_ERR_INVALID_ARGUMENT if it is not a font. */
RelumeStatus font_parse(const char *css, CssFont **font, RelumeError *error);
