/* The glyphs of COLR version 1. All is in font units. */
#pragma once

#include "text/face.h"

/* Widens `bounds` to hold the glyph. False if it is not of this kind. */
bool paint_graph_measure(Face *face, uint32_t index, Area *bounds);

void paint_graph_draw(Face *face, uint32_t index, Area bounds, RelumeBuilder *builder);
