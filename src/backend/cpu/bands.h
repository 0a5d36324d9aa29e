/* Draws a plan into a bitmap, in bands of rows that threads share out. */
#pragma once

#include "backend/cpu/kernels.h"

/* A band of a 4K frame still fits a core's second-level cache. */
#define BAND_ROWS 32
_Static_assert(BAND_ROWS <= MAX_RASTER_ROWS, "a band is rasterised at once");

/* For each band, the indices of a pass's items that reach into it. */
typedef ARRAY(uint32_t) BandItems;
typedef ARRAY(BandItems) Sorting;

/* What one thread draws with. */
typedef struct {
    Sorting sorting;
    Raster raster;
    ARRAY(Pixel) layers;
    char apart[64]; /* from the cache line of the next */
} Seat;

/* Zeroed and given a crew and an instruction set, it is ready. It keeps its memory from one frame to the next. */
typedef struct {
    Crew crew;
    InstructionSet set;
    Schedule schedule;
    ARRAY(Bitmap) images;
    ARRAY(Seat) seats;
    const atomic_bool *interrupted;
    atomic_bool out_of_memory;
} Bands;

/* For the stashes that it draws with. */
extern const SheetOps cpu_sheets;

/*
 * `frame` has the size of the plan's area, and the stride of bitmap_target_stride. With `held`, which says what it
 * holds and is kept up to date, only the damage is drawn.
 */
RelumeStatus bands_draw(Bands *bands, Plan *plan, const Bitmap *frame, Tiles *held, Stash *stash, RelumeError *error);
void bands_finish(Bands *bands);
