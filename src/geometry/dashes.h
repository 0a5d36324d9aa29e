/* Cutting the spans of a subpath into dashes, each a ribbon. A stroke with no pattern is one endless dash. */
#pragma once

#include "geometry/ribbon.h"

/* A place in the pattern. Even entries are dashes, and odd ones gaps. */
typedef struct {
    size_t index;
    double left; /* of that entry */
} Phase;

typedef struct {
    Ribbon *ribbon;
    RelumeLineCap cap;
    Area visible;
    const double *lengths;
    size_t count; /* 0 with no pattern */
    double scale, period;
    Phase initial;
    double budget; /* of entries */

    /* Of the subpath. */
    Phase phase;
    bool is_closed, has_begun, is_drawing;
    bool is_unbroken; /* the first dash is still being drawn */
    bool owes_cap;    /* the first dash was begun without one, as the last may come round to join it */
    Point first, first_tangent;
    Shoulder first_shoulder;
} Dasher;

/* `scale` is how many of the spans' units make one of the stroke's. */
void dasher_init(Dasher *dasher, Ribbon *ribbon, const Stroke *stroke, double scale, Area visible);

void dasher_begin(Dasher *dasher, bool is_closed);
/* Each span starts where the last ended; unless it is at a corner, also in the same direction. */
void dasher_add(Dasher *dasher, const Span *span, bool at_corner);
void dasher_end(Dasher *dasher);
