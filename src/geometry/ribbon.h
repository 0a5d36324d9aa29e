/*
 * The outline of a line that is drawn with a round pen: its two sides, its joins and its caps. Every part of it winds
 * the same way, so parts that overlap never cancel.
 */
#pragma once

#include "geometry/tracing.h"
#include "geometry/vector.h"

typedef enum {
    SPAN_LINE,
    SPAN_CURVE,  /* so short that its chord can stand for it */
    SPAN_HIDDEN, /* a curve whose stroke cannot be seen */
} SpanKind;

/* A stretch of the centre line. */
typedef struct {
    Point from, to;
    Point start, end; /* unit tangents */
    double length;    /* that of a curve is known only to a stroke with dashes */
    SpanKind kind;
} Span;

/* What a join needs to know of the span on one side of it. */
typedef struct {
    double room; /* how far from the join the span is as good as a rectangle */
    bool is_straight;
} Shoulder;

typedef struct {
    Polygons *polygons; /* the side of the normal goes to its points, and the other waits in its spare ones */
    Area visible;       /* where the centre line must be for the pen to show */
    double radius;
    double reach; /* the radius, as far as it bears on how finely to follow a turn */
    RelumeLineJoin join;
    double least_miter, least_flat; /* of 1 + a turn's cosine: for a miter, and for a miter to pass for any join */
    Point join_turn, cap_turn;      /* the steps of round joins and caps */
    int cap_steps;

    Point at, tangent;
    Shoulder behind;

    /* Of the outline's beginning. */
    size_t first_index;
    Point first, first_tangent;
    RelumeLineCap first_cap;

    double trimmed; /* how much of the last span the join before it cut into */
    bool is_safe;   /* no point is in every overlap that the joins cut away */
} Ribbon;

/* The caller has set the fields up to `join`. */
void ribbon_prepare(Ribbon *ribbon, const Stroke *stroke);

void ribbon_begin(Ribbon *ribbon, Point at, Point tangent, RelumeLineCap cap);
/* The span starts where the ribbon is, and in its direction. */
void ribbon_extend(Ribbon *ribbon, const Span *span);
void ribbon_join(Ribbon *ribbon, Point tangent, Shoulder ahead);
void ribbon_end(Ribbon *ribbon, RelumeLineCap cap);
/* Ends a ribbon that is back at its beginning, by joining it to its first span. */
void ribbon_close(Ribbon *ribbon, Shoulder first);

ALWAYS_INLINE Shoulder ribbon_shoulder(const Ribbon *ribbon, const Span *span)
{
    if (span->kind != SPAN_CURVE)
        return span->kind == SPAN_LINE ? (Shoulder){span->length, span->length > 0} : (Shoulder){0, false};
    /* Over half of its inner side, a curve keeps within the tolerance of its tangent. */
    double chord = point_dot(point_subtract(span->to, span->from), span->end);
    return (Shoulder){(chord - ribbon->radius * fabs(point_cross(span->start, span->end))) / 2, false};
}
