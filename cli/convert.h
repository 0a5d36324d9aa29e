/* Turning the bytes of an image or a picture into those of an image file. */
#pragma once

#include <relume/pixels.h>

typedef struct {
    RelumeImageFormat format;
    int quality; /* 0 for the default */
    double scale;
    int32_t face;
} Conversion;

/* On any thread. Free `result->data` with relume_free. */
bool convert(const RelumeBytes *file, const Conversion *conversion, RelumeBytes *result, RelumeError *error);
