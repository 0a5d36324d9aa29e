/* Ericsson's block formats. Both fill a bitmap from bitmap_init with RGBA bytes. */
#pragma once

#include "image/bitmap.h"

/* With alpha, a second picture follows the first, whose brightness it is. */
void decode_etc1(const uint8_t *blocks, bool has_alpha, const Bitmap *rgba);

/* With alpha, each block is one of EAC and then one of colour. */
void decode_etc2(const uint8_t *blocks, bool has_alpha, const Bitmap *rgba);
