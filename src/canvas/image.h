/* The images that a canvas draws. */
#pragma once

#include "backend/cpu/offscreen.h"
#include "picture/drawing.h"

#include <relume/image.h>

struct RelumeImage {
    atomic_int references;
    atomic_int histories; /* how many of those belong to the histories of canvases */
    Content *content;
    RelumeColorSpace space;
    bool is_opaque;
    /* Made when they are first needed. */
    _Atomic(RelumeImage *) converted, mipmapped;
};

RelumeStatus canvas_check_space(RelumeColorSpace space, RelumeError *error);

/* Takes over a bitmap that has no gaps, also when it fails and gives NULL. */
RelumeImage *canvas_image_adopt(Bitmap *bitmap, RelumeColorSpace space, RelumeError *error);

/* A copy of any bitmap, or NULL. */
RelumeImage *canvas_image_copy(const Bitmap *bitmap, RelumeColorSpace space, RelumeError *error);

/* The image in that space, and with those levels. It lasts as long as `image`. NULL when memory has run out. */
RelumeImage *canvas_image_variant(RelumeImage *image, RelumeColorSpace space, bool has_mipmaps);

/* Its content is never unloaded, as it has no backup. */
static inline const Bitmap *canvas_image_bitmap(const RelumeImage *image)
{
    return &image->content->image.levels[0].bitmap;
}

/* Pushes the filter that brings colours to `space` from the other one. */
void canvas_push_conversion(RelumeBuilder *builder, RelumeColorSpace space);
