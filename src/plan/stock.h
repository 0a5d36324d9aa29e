/* Small images that a planner makes and keeps: glyphs' masks and gradients' ramps. Each follows from its key alone. */
#pragma once

#include "base/map.h"
#include "content/content.h"
#include "geometry/raster.h"

/* The surfaces of a display take turns with one planner. */
#define TURNS_KEPT 8

typedef struct {
    Content *content;
    PixelRect texels;
    int16_t left, top; /* of a mask, from its glyph's origin */
    uint32_t image;    /* its index in that list of images */
    uint64_t key, used_in, listed_in;
} Stocked;

/* Zeroed, it is empty. */
typedef struct Stock {
    ARRAY(Stocked) entries;
    Map indices;
    uint64_t turn, list; /* these count plans, and lists of images, of which a plan may start several */
    size_t size, size_after_sweep;
    void (*dropped)(struct Stock *stock, const Content *content); /* may be NULL; finishing does not call it */
    Polygons polygons;                                            /* these three for drawing masks */
    Edges edges;
    Raster raster;
} Stock;

/* Starts a plan, and drops what has not been used of late if there is much. */
void stock_begin(Stock *stock);

/* An entry moves when another is added. */
static inline Stocked *stock_find(const Stock *stock, uint64_t key)
{
    const MapEntry *entry = map_find(&stock->indices, key);
    return entry ? &stock->entries.items[entry->index] : NULL;
}

/* A new entry, with transparent pixels for the caller to fill in. NULL when memory has run out. */
Stocked *stock_add(Stock *stock, uint64_t key, int width, int height);

/* The same with the coverage of a path, in white. */
Stocked *stock_add_mask(Stock *stock, uint64_t key, PathView path, const Matrix *matrix, PixelRect bounds);

void stock_finish(Stock *stock);

static inline size_t stocked_size(const Stocked *entry)
{
    return sizeof(Content) + entry->content->size;
}

static inline Bitmap *stocked_bitmap(const Stocked *entry)
{
    return &entry->content->image.levels[0].bitmap;
}
