/* One font of a font file, open in FreeType and HarfBuzz. */
#pragma once

#include <relume/error.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

typedef struct {
    FT_Face ft;
    hb_face_t *hb;
    uint64_t varied_for; /* the key of the face whose axes FreeType now has */
    bool is_color;
    enum { WORDS_UNKNOWN, WORDS_APART, WORDS_ENTANGLED } words;
} FontFile;

/* From `path`, or if that is NULL from the bytes, which must outlive it. After a failure it is zeroed. */
RelumeStatus font_file_init(FontFile *file, const char *path, const void *bytes, size_t size, int index,
                            RelumeError *error);
void font_file_finish(FontFile *file);

bool font_file_has_feature(const FontFile *file, hb_tag_t feature);

/* Whether all that a space does to Latin, Greek or Cyrillic text is to kern with the glyph on each side of it. */
bool font_file_keeps_words_apart(FontFile *file);
