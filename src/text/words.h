/* Shaping with HarfBuzz, and remembering the results. */
#pragma once

#include "text/face.h"

enum { SHAPES_RTL = 1, SHAPES_UNKERNED = 2, SHAPES_UNLIGATED = 4, SHAPES_UPPERCASED = 8 };

/* All that decides a word's glyphs, besides its characters. It has no padding, so it can be hashed. */
typedef struct {
    Face *face;
    hb_language_t language;
    hb_script_t script;
    uint8_t flags, caps;
    uint8_t before, after; /* how many of the characters at each end are only context */
} Shaping;

/* In HarfBuzz's units, with y pointing up. */
typedef struct {
    Glyph *glyph; /* NULL if it draws nothing */
    int32_t x, y, advance;
    bool may_part, ends_space; /* on its right */
} WordGlyph;

/* A word, or any longer text that has to be shaped as one. */
typedef struct {
    Shaping shaping;
    uint32_t length, glyph_count;
    WordGlyph glyphs[]; /* from left to right; its characters follow them */
} Word;

/* It is valid until the next call. NULL when memory has run out. */
const Word *word_shape(const Shaping *shaping, const uint32_t *text, size_t length);

void words_forget(void);
