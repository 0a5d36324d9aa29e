/* Glyphs of the COLR table, of either version, in font units. */
#pragma once

#include "text/face.h"

/* False if the table does not have the glyph. */
bool paint_graph_measure(Face *face, uint32_t index, Area *bounds);

void paint_graph_draw(Face *face, uint32_t index, Area bounds, RelumeBuilder *builder);
