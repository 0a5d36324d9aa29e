/* A typeface as it is drawn for some traits, and its glyphs. */
#pragma once

#include "text/family.h"
#include "text/text.h"

/* HarfBuzz's positions are in these parts of a font unit. */
#define UNIT_PARTS 16

/* It has an outline, a picture or neither. Like its face, it lasts until the next trim. */
typedef struct {
    Outline *outline;
    uint64_t held_by; /* the last line that retained it */
    Area ink;         /* in ems */
    ColorGlyph color;
    uint32_t index;
    RelumeColor text_color; /* opaque */
    bool takes_text_color;  /* and so is another glyph for each */
} Glyph;

/* What sets it apart. It has no padding, so it can be hashed. */
typedef struct {
    const Typeface *typeface;
    float weight, stretch;
    uint16_t is_emboldened, is_slanted;
    float scale; /* below 1 for made-up small capitals */
} FaceKey;

typedef struct Face {
    FaceKey key;
    uint64_t hash;
    FontFile *file;
    hb_font_t *hb;
    Matrix to_ems;       /* from font units; it slants a face that has no slant of its own */
    double step;         /* the ems in one of HarfBuzz's units */
    FontMetrics metrics; /* NaN for a baseline that the font does not state */
    Map glyphs;
    Glyph *loading; /* while one is */
    unsigned axis_count;
    FT_Fixed axes[];
} Face;

/* Both give NULL when memory has run out. The typeface's file is open. */
Face *face_find(const Typeface *typeface, const Traits *traits);
Face *face_for_small_capitals(const Face *face);

/* At a size in pixels. */
FontMetrics face_metrics(const Face *face, double size);

/* Whether it has a glyph for the character, or HarfBuzz can make one up from others. */
bool face_covers(const Face *face, uint32_t character);

/* NULL when memory has run out. A glyph that does not take the text's colour is asked for with 0. */
Glyph *face_glyph(Face *face, uint32_t index, RelumeColor text_color);

/* Adds a glyph's outline to the path, in font units. False if it has none. */
bool face_trace(Face *face, uint32_t index, RelumePath *path);

/* Drops the glyphs that nothing else holds, or all of them, and then the faces that have none. */
void faces_trim(bool drops_all);
