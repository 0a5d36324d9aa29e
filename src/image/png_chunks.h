/* The chunks of a PNG file that libpng does not read as browsers do: those of colour and of animation. */
#pragma once

#include "image/decoded.h"

/* Each has NULL for data if the file lacks it. The bytes are the file's. */
typedef struct {
    RelumeBytes cicp, srgb, gama, chrm, actl;
    RelumeBytes late_frame; /* the first fcTL, if the picture in IDAT is no part of the animation */
    size_t data_offset;     /* of the first IDAT */
} PngChunks;

/* It finds what it can in any bytes, and leaves complaints to libpng. */
PngChunks png_chunks_find(const RelumeBytes *file);

/* Sets the primaries and gamma. Returns whether an ICC profile would overrule them. */
bool png_chunks_read_color(const PngChunks *chunks, Profile *profile);

/* Makes a still PNG file, to be freed, of the late frame. `screen` and `place` say where that belongs. */
RelumeStatus png_chunks_extract_frame(const PngChunks *chunks, const RelumeBytes *file, RelumeBytes *still,
                                      PixelSize *screen, PixelRect *place, RelumeError *error);
