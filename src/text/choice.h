/* Which face of a font draws what. */
#pragma once

#include "text/face.h"

/* The face whose metrics count. NULL if the machine has no font at all. */
Face *font_primary(Font *font);

/* The first face that has the whole cluster, among the font's families and then among all fonts; or NULL. */
Face *font_choose(Font *font, const uint32_t *cluster, size_t length, hb_language_t language);

/* A bit for each ASCII character that the primary face has. It is valid after font_primary. */
const uint64_t *font_ascii(const Font *font);

/* font_open, for a caller that has the lock. */
Font *font_find(const CssFont *css);

/* Makes the fonts choose afresh, and drops those that nobody holds. */
void fonts_forget(void);
