/* Fonts and shaping: a line of text in, immutable glyphs out. Any thread may call these. */
#pragma once

#include "css/font.h"
#include "picture/drawing.h"

/* In bytes of UTF-8. */
#define MAX_TEXT_SIZE ((size_t)1 << 20)

/* The faces that a font's families stand for, at any size. It notices fonts that are registered later. */
typedef struct Font Font;

/* NULL when memory has run out. It is cheap for a font that has been opened before. */
Font *font_open(const CssFont *css);
void font_release(Font *font); /* accepts NULL */

typedef struct {
    double size, letter_spacing, word_spacing; /* in pixels */
    FontCaps caps;
    bool is_rtl; /* the paragraph's direction */
    bool without_kerning;
    const char *language; /* BCP 47, or NULL for the process's */
    RelumeColor color;    /* for the layers of colour glyphs that ask for the text's; its alpha is ignored */
} TextStyle;

/* A glyph with colours of its own. Its picture has `em` points to an em, and its corner lies at (x, y), in ems. */
typedef struct {
    RelumePicture *picture;
    double em;
    float x, y;
} ColorGlyph;

/* The primary face's, in ems above the alphabetic baseline; the descents are below it. */
typedef struct {
    double ascent, descent, em_ascent, em_descent, hanging, ideographic;
} FontMetrics;

/*
 * A line in visual order, in ems from the left end of its alphabetic baseline, with y pointing down. Zeroed, it is
 * empty. It keeps its memory from one use to the next. Its outlines and pictures are valid until that next use.
 */
typedef struct {
    ARRAY(PlacedGlyph) glyphs; /* without those that draw nothing */
    ARRAY(ColorGlyph) color_glyphs;
    double width;
    Area ink; /* tight; all zero if nothing is drawn */
    FontMetrics metrics;
    ARRAY(Outline *) held; /* a reference to each of its outlines */
} TextLine;

/* Tabs and line breaks count as spaces, and bad UTF-8 as U+FFFD. RELUME_ERR_LIMIT past MAX_TEXT_SIZE. */
RelumeStatus text_shape(Font *font, const TextStyle *style, const char *text, size_t size, TextLine *line,
                        RelumeError *error);
void text_line_finish(TextLine *line);
