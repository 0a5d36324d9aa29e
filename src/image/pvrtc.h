/* PowerVR's first block format, at four bits a pixel. Its sides are powers of two, and it has at least 2x2 blocks. */
#pragma once

#include "image/bitmap.h"

/* Where the block in that column and row is stored. */
size_t pvrtc_block_index(int x, int y, int columns, int rows);

/* Fills a bitmap from bitmap_init with RGBA bytes. */
void decode_pvrtc(const uint8_t *blocks, bool has_alpha, const Bitmap *rgba);
