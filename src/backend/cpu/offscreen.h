/* Drawing on the CPU into new bitmaps, with no executor. Any thread may do it. */
#pragma once

#include "backend/cpu/bands.h"

/* A bitmap of the whole picture, at `scale` pixels a point. */
RelumeStatus offscreen_draw_picture(const RelumePicture *picture, double scale, Crew crew, Bitmap *bitmap,
                                    RelumeError *error);

/* Draws pictures for one thread at a time. It keeps glyphs and memory from one to the next. */
typedef struct Offscreen Offscreen;

/* NULL when memory has run out, which the last accepts. */
Offscreen *offscreen_create(void);
void offscreen_destroy(Offscreen *offscreen);

/* Draws a picture's operations over a bitmap from bitmap_init_target, a pixel to a point, and not as a group. One that
 * `is_new` is cleared first. */
RelumeStatus offscreen_draw_over(Offscreen *offscreen, const RelumePicture *picture, const Bitmap *target, bool is_new,
                                 RelumeError *error);

/* As pixels_export for each row, on all its threads, or with NULL on this one. The rows of `into` are `stride` bytes
 * apart. */
void offscreen_export(Offscreen *offscreen, const Bitmap *from, uint8_t *into, size_t stride);

/* A scene on its way over a texture's content. Zeroed, it is empty; after a failure it still needs finishing. */
typedef struct {
    Plan plan;
    Content *target;
    PixelRect place; /* of all that changes, which may be nothing */
    Bitmap part;     /* what that place would hold afterwards */
} Overdraw;

RelumeStatus overdraw_plan(Overdraw *overdraw, const RelumeScene *scene, const BoundTexture *textures,
                           BoundTexture target, RelumeError *error);

/* Whether drawing what was planned takes about as long as handing it to another thread would. */
bool overdraw_is_small(const Overdraw *overdraw);

/* Gives the part its pixels, unless the place is empty. The target stays as it is. */
RelumeStatus overdraw_paint(Overdraw *overdraw, Crew crew, RelumeError *error);
void overdraw_finish(Overdraw *overdraw);
