/* The inner loops of the CPU executor. */
#pragma once

#include "plan/schedule.h"

typedef struct {
    Sheet base;
    Bitmap bitmap;
} CpuSheet;

/* A part of some rows of a frame or of a sheet. Each row has slack, or pixels that no other thread uses, after it. */
typedef struct {
    PixelRect window;
    Pixel *pixels; /* of its corner */
    ptrdiff_t stride;
    bool clears; /* to the background, first */
    Pixel background;
    const Schedule *schedule;
    bool has_many_images; /* so that they are not in the cache */
    const Bitmap *images; /* the pixels of the plan's */
    Pixel *layers;        /* room for as many such bands as groups are deep, and one more */
    Raster *raster;
    const atomic_bool *interrupted; /* once it is set, the rest may be left undrawn */
} Band;

/* Draws those of the items that `indices` lists. False when memory has run out. */
typedef bool DrawBand(const Band *band, const Item *items, const uint32_t *indices, size_t count);

DrawBand IN_EACH_SET(draw_band);
