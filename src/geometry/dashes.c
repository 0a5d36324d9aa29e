/* Dashes. */
#include "geometry/dashes.h"

/* A finer pattern is stretched to this mean length of an entry, in pixels, which looks the same. */
#define FINEST_ENTRY (1.0 / 16)

/* A dash that ends this near to a corner ends at it, whichever way its length was rounded. */
#define NEARLY 1e-6

static double entry_length(const Dasher *dasher, size_t index)
{
    return MIN(dasher->lengths[index] * dasher->scale, 1e280);
}

static void next_entry(const Dasher *dasher, Phase *phase)
{
    phase->index = phase->index + 1 < dasher->count ? phase->index + 1 : 0;
    phase->left = entry_length(dasher, phase->index);
}

static bool is_dash(Phase phase)
{
    return phase.index % 2 == 0;
}

/* It stops at the very end of an entry rather than at the start of the next. */
static void advance(const Dasher *dasher, Phase *phase, double distance)
{
    if (distance > phase->left + NEARLY) {
        distance = fmod(distance - phase->left, dasher->period);
        for (next_entry(dasher, phase); distance > phase->left + NEARLY; next_entry(dasher, phase))
            distance -= phase->left;
    }
    phase->left -= distance;
}

static Phase find_initial_phase(const Dasher *dasher, double offset)
{
    Phase phase = {0, entry_length(dasher, 0)};
    offset = fmod(confine(offset), dasher->period);
    if (offset > 0)
        advance(dasher, &phase, offset);
    /* Adding the period to a negative offset would round it away, beside a dash that is meant to be endless. */
    for (size_t index = dasher->count; offset < 0 && index-- > 0;) {
        phase = (Phase){index, -offset};
        offset += entry_length(dasher, index);
    }
    if (phase.left <= NEARLY && entry_length(dasher, phase.index) > NEARLY)
        next_entry(dasher, &phase);
    return phase;
}

void dasher_init(Dasher *dasher, Ribbon *ribbon, const Stroke *stroke, double scale, Area visible)
{
    *dasher = (Dasher){.ribbon = ribbon, .cap = stroke->cap, .visible = visible, .initial = {0, INFINITY}};
    double mean = 0;
    for (size_t i = 0; i < stroke->dash_count; i++)
        mean += stroke->dashes[i] / (double)stroke->dash_count;
    if (mean < 1e-300)
        return;
    dasher->lengths = stroke->dashes;
    dasher->count = stroke->dash_count;
    dasher->scale = MAX(scale, FINEST_ENTRY / mean);
    dasher->budget = 2.0 * MAX_VISIBLE_DASHES;
    for (size_t i = 0; i < dasher->count; i++)
        dasher->period += entry_length(dasher, i);
    dasher->initial = find_initial_phase(dasher, stroke->dash_offset * dasher->scale);
}

void dasher_begin(Dasher *dasher, bool is_closed)
{
    dasher->phase = dasher->initial;
    dasher->is_closed = is_closed;
    dasher->has_begun = dasher->is_drawing = dasher->is_unbroken = dasher->owes_cap = false;
}

static void begin_dash(Dasher *dasher, Point at, Point tangent, RelumeLineCap cap)
{
    ribbon_begin(dasher->ribbon, at, tangent, cap);
    dasher->is_drawing = true;
}

static void end_dash(Dasher *dasher, RelumeLineCap cap)
{
    ribbon_end(dasher->ribbon, cap);
    dasher->is_drawing = dasher->is_unbroken = false;
}

/* Deals with the place where a span starts: the start of the subpath, or a corner. */
static void arrive(Dasher *dasher, const Span *span)
{
    Shoulder ahead = ribbon_shoulder(dasher->ribbon, span);
    ahead.room = MIN(ahead.room, dasher->phase.left);
    if (!dasher->has_begun) {
        dasher->has_begun = true;
        dasher->first = span->from;
        dasher->first_tangent = span->start;
        dasher->first_shoulder = ahead;
        dasher->is_unbroken = dasher->owes_cap = dasher->is_closed && is_dash(dasher->phase);
        if (is_dash(dasher->phase))
            begin_dash(dasher, span->from, span->start, dasher->owes_cap ? RELUME_CAP_BUTT : dasher->cap);
    } else if (dasher->is_drawing && dasher->phase.left > NEARLY) {
        ribbon_join(dasher->ribbon, span->start, ahead);
    } else if (dasher->is_drawing) {
        end_dash(dasher, dasher->cap);
        next_entry(dasher, &dasher->phase);
    }
}

/* Passes a span that cannot be seen. A dash at its end is still begun, as its miter may reach into view. */
static void skip(Dasher *dasher, const Span *span)
{
    advance(dasher, &dasher->phase, span->length);
    if (dasher->is_drawing && is_dash(dasher->phase))
        ribbon_extend(dasher->ribbon, span);
    else if (dasher->is_drawing)
        end_dash(dasher, RELUME_CAP_BUTT);
    else if (is_dash(dasher->phase))
        begin_dash(dasher, span->to, span->end, RELUME_CAP_BUTT);
}

static void cut(Dasher *dasher, const Span *span)
{
    dasher->budget -= span->length / dasher->period * (double)dasher->count;
    Polygons *polygons = dasher->ribbon->polygons;
    if (dasher->budget < 0 && !polygons->failure)
        polygons->failure = RELUME_ERR_LIMIT;
    Span part = *span;
    double done = 0;
    while (dasher->phase.left < span->length - done - NEARLY && !polygons->failure) {
        part.length = MAX(dasher->phase.left, 0);
        done += part.length;
        part.to = point_between(span->from, span->to, done / span->length);
        if (span->kind == SPAN_CURVE) {
            Point tangent = point_between(span->start, span->end, done / span->length);
            part.end = point_scale(tangent, 1 / point_length(tangent));
        }
        if (dasher->is_drawing) {
            ribbon_extend(dasher->ribbon, &part);
            end_dash(dasher, dasher->cap);
        } else {
            begin_dash(dasher, part.to, part.end, dasher->cap);
        }
        next_entry(dasher, &dasher->phase);
        part.from = part.to;
        part.start = part.end;
    }
    part = (Span){part.from, span->to, part.start, span->end, span->length - done, span->kind};
    dasher->phase.left -= part.length;
    if (dasher->is_drawing)
        ribbon_extend(dasher->ribbon, &part);
}

/* Cuts only the part that passes the view. It is measured from the view's centre, as the ends may be very far off. */
static void cut_line(Dasher *dasher, const Span *line)
{
    const Area *area = &dasher->visible;
    Point half = {(area->x1 - area->x0) / 2, (area->y1 - area->y0) / 2},
          centre = {area->x0 + half.x, area->y0 + half.y};
    Point tangent = line->start, slant = {fabs(tangent.x), fabs(tangent.y)};
    double radius = dasher->ribbon->radius;
    double along = point_dot(half, slant) + (dasher->cap == RELUME_CAP_BUTT ? 0 : radius) + 1;
    double across = half.x * slant.y + half.y * slant.x + radius + 1;
    double from = point_dot(point_subtract(line->from, centre), tangent);
    double to = point_dot(point_subtract(line->to, centre), tangent);
    double aside = point_cross(tangent, point_subtract(fabs(from) < fabs(to) ? line->from : line->to, centre));
    if (fabs(aside) > across || from >= along || to <= -along) {
        skip(dasher, line);
        return;
    }
    Point foot = point_along(centre, point_normal(tangent), aside);
    Span part = *line;
    if (from < -along) {
        part.from = point_along(foot, tangent, -along);
        skip(dasher, &(Span){line->from, part.from, tangent, tangent, -along - from, SPAN_LINE});
    }
    if (to > along)
        part.to = point_along(foot, tangent, along);
    if (from < -along || to > along)
        part.length = MAX(MIN(to, along) - MAX(from, -along), 0);
    cut(dasher, &part);
    if (to > along)
        skip(dasher, &(Span){part.to, line->to, tangent, tangent, to - along, SPAN_LINE});
}

void dasher_add(Dasher *dasher, const Span *span, bool at_corner)
{
    if (at_corner)
        arrive(dasher, span);
    if (!dasher->count)
        ribbon_extend(dasher->ribbon, span);
    else if (span->kind == SPAN_HIDDEN)
        skip(dasher, span);
    else if (span->kind == SPAN_LINE)
        cut_line(dasher, span);
    else
        cut(dasher, span);
}

void dasher_end(Dasher *dasher)
{
    Ribbon *ribbon = dasher->ribbon;
    if (dasher->is_unbroken) {
        ribbon_close(ribbon, dasher->first_shoulder);
    } else if (dasher->is_drawing && dasher->owes_cap) {
        /* The two butt ends meet, and their edges cancel. */
        ribbon_join(ribbon, dasher->first_tangent, (Shoulder){-1, false});
        ribbon_end(ribbon, RELUME_CAP_BUTT);
    } else {
        if (dasher->is_drawing)
            ribbon_end(ribbon, dasher->cap);
        if (dasher->owes_cap) {
            ribbon_begin(ribbon, dasher->first, dasher->first_tangent, dasher->cap);
            ribbon_end(ribbon, RELUME_CAP_BUTT);
        }
    }
}
