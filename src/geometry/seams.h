/* Fills whose polygons share edges. The rasteriser sums signed areas, so in one pixel they cancel or add up. */
#pragma once

#include "base/map.h"
#include "geometry/edges.h"

/* Zeroed, it is ready. It keeps its memory from one use to the next. */
typedef struct {
    Map lines;
    uint64_t turn; /* it is part of each key, so the map need not be cleared for each shape */
    ARRAY(struct SweptEdge) edges;
    ARRAY(struct Crossing) active;
} Seams;

/*
 * `edges` has these polygons in its runs from `first_run` on. If they would show a seam, it replaces those runs with
 * the outline of what the rule fills. False when memory has run out.
 */
bool seams_mend(Seams *seams, const Polygons *polygons, RelumeFillRule rule, Area clip, Edges *edges, size_t first_run);

void seams_finish(Seams *seams);
