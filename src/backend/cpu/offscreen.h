/* Drawing on the CPU into new bitmaps, with no executor. Any thread may do it. */
#pragma once

#include "backend/cpu/bands.h"

/* A bitmap of the whole picture, at `scale` pixels a point. */
RelumeStatus offscreen_draw_picture(const RelumePicture *picture, double scale, Crew crew, Bitmap *bitmap,
                                    RelumeError *error);

/*
 * What `target` would hold with the scene drawn over it. It gives only the part that differs, and that part's place;
 * if there is none, `part` gets no pixels. After a failure it may still need finishing.
 */
RelumeStatus offscreen_draw_over(const RelumeScene *scene, const BoundTexture *textures, BoundTexture target, Crew crew,
                                 Bitmap *part, PixelRect *place, RelumeError *error);
