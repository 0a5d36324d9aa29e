/*
 * JPEG XR. jxrlib crashes and loops on damaged data, so it runs in a process of its own: jxr_main.c, built as
 * relume-jxr. Its input is, for each picture, a request and the file. It answers each with a verdict and the pixels.
 */
#pragma once

#include "image/bitmap.h"

/* Each pixel comes in four bytes: the first two as RGBA, and the others as a number. */
typedef enum { JXR_RGB, JXR_RGBA, JXR_GRAY, JXR_565, JXR_555 } JxrFormat;

enum { JXR_DECODED, JXR_DAMAGED, JXR_UNEXPECTED, JXR_NO_MEMORY };

/* A picture of another size or format is refused before it is decoded. */
typedef struct {
    uint32_t format;
    int32_t width, height;
    uint32_t size;
} JxrRequest;

typedef struct {
    JxrRequest request;
    const uint8_t *file;
    Bitmap pixels; /* the caller finishes it, also after a failure */
} JxrPicture;

static inline JxrPicture jxr_picture(RelumeBytes file, JxrFormat format, int32_t width, int32_t height)
{
    return (JxrPicture){{format, width, height, (uint32_t)file.size}, file.data, {0}};
}

RelumeStatus jxr_decode(JxrPicture *pictures, size_t count, RelumeError *error);
