/* What the decoder of an ordinary image file gives, and the steps from there to a finished bitmap. */
#pragma once

#include "image/profile.h"
#include "image/resample.h"

#include <relume/image.h>

/* It starts zeroed but for its first two lines, and needs decoded_finish whatever becomes of it. */
typedef struct {
    PixelSize limit; /* of the upright result */
    bool premultiplied, stays_rgba, wants_poster;

    PixelSize size;  /* as stored: neither reduced nor turned */
    int orientation; /* as in EXIF, or 0 */
    Bitmap rgba;     /* bytes as in the file, not yet Pixels; a decoder may give fewer than `size` */
    int reduction;   /* if not 0, each of those stands for this many a side, and the last ones for the rest */
    PixelRect part;  /* of `rgba`; outside it all is 0 */
    Profile profile;
    bool has_alpha, is_animated;
    char detail[sizeof((RelumeImageInfo *)0)->detail];
} Decoded;

/* Checks and sets the size. */
RelumeStatus decoded_init(Decoded *decoded, int64_t width, int64_t height, RelumeError *error);
void decoded_finish(Decoded *decoded);

/* The largest power of two by which the size may be divided before the limit is met. The orientation must be known. */
int decoded_reduction(const Decoded *decoded);

/* Allocates a bitmap that the decoder will fill. */
RelumeStatus decoded_allocate(Decoded *decoded, PixelSize size, RelumeError *error);

/* Allocates one of the full size, of which the decoder will fill a part. The rest is transparent and costs nothing. */
RelumeStatus decoded_allocate_part(Decoded *decoded, PixelRect part, RelumeError *error);

/* Adds to the detail, if `applies`. */
void decoded_note(Decoded *decoded, bool applies, const char *words);

/* Makes `rgba` upright, in sRGB and within the limit, and Pixels unless it `stays_rgba`. */
RelumeStatus decoded_develop(Decoded *decoded, RelumeError *error);
