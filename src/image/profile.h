/* Bringing the colours of an image file to sRGB. */
#pragma once

#include "image/bitmap.h"

/* The x and y of white, red, green and blue. */
typedef struct {
    double xy[4][2];
} Primaries;

extern const Primaries srgb_primaries;

typedef enum { MODEL_RGB, MODEL_GREY, MODEL_CMYK } ColorModel;

/* The last two are the curves of high dynamic range, from ITU-R BT.2100. */
typedef enum { CURVE_SRGB, CURVE_GAMMA, CURVE_PQ, CURVE_HLG } Curve;

/* What a file says of its colours. Zeroed, it is sRGB. */
typedef struct {
    ColorModel model; /* grey is stored as RGBA all the same, and inks are inverted: 255 is none */
    RelumeBytes icc;  /* to be freed */
    bool has_primaries;
    Primaries primaries; /* these three count where there is no usable ICC profile */
    Curve curve;
    double gamma; /* the power that gives linear light */
} Profile;

RelumeStatus profile_copy_icc(Profile *profile, const uint8_t *bytes, size_t size, RelumeError *error);

/*
 * Brings a part of a decoder's bytes to sRGB in place, and makes them Pixels unless it `stays_rgba`. A profile that
 * cannot be used is ignored.
 */
RelumeStatus profile_import(const Profile *profile, const Bitmap *bitmap, PixelRect part, bool premultiplied,
                            bool stays_rgba, RelumeError *error);
