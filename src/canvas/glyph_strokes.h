/* The strokes of glyphs, as glyphs of their own. A renderer then keeps their masks, as it does for filled text. */
#pragma once

#include "base/map.h"
#include "text/text.h"

/* Zeroed, it is empty. */
typedef struct {
    ARRAY(PlacedGlyph) glyphs; /* the last line's */
    Map outlines;              /* by a hash of the glyph and the stroke */
    size_t bytes;
} GlyphStrokes;

/*
 * Gives `strokes` one glyph for each of the line's, and adds the size of any that is new to `bytes`. The stroke has no
 * dashes, and is no wider than `em`, the size of the font. False when memory has run out.
 */
bool stroke_glyphs(GlyphStrokes *strokes, const TextLine *line, const Stroke *stroke, double em, size_t *bytes);
void glyph_strokes_finish(GlyphStrokes *strokes);
