/*
 * Rasterising for canvases. They hand one Offscreen round, so that a new canvas finds its glyphs' masks made, and an
 * idle one holds no plan. It ends with the last canvas that has used it.
 */
#pragma once

#include "backend/cpu/offscreen.h"

/* One canvas's part in that. Zeroed, it has yet to draw. */
typedef struct {
    bool has_joined;
} Painter;

/* As offscreen_draw_over. */
RelumeStatus painter_draw(Painter *painter, const RelumePicture *picture, const Bitmap *target, bool is_new,
                          RelumeError *error);

/* As offscreen_export. */
void painter_export(Painter *painter, const Bitmap *from, uint8_t *into, size_t stride);

void painter_leave(Painter *painter);
