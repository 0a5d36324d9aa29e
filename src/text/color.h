/* Glyphs that have colours of their own. */
#pragma once

#include "text/face.h"

/* Gives the glyph its picture and its ink. False if it is a plain outline. */
bool color_glyph_load(Face *face, uint32_t index, Glyph *glyph);
