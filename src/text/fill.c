/* Turning COLR's gradients, which may repeat and whose stops may lie anywhere, into the canvas's. */
#include "text/fill.h"

#include "geometry/vector.h"
#include "text/store.h"

#include <hb-ot.h>
#include <stdlib.h>

#define MAX_STOPS 256
#define MAX_REPEATS 64

/* FreeType 2.13 widened the offsets of stops to 16.16. */
#if FREETYPE_MAJOR > 2 || FREETYPE_MINOR >= 13
#define STOP_UNIT 65536.0
#else
#define STOP_UNIT 16384.0
#endif

/* The stops lie along a parameter that is 0 and 1 at the two ends of the gradient's shape. */
typedef struct {
    FT_PaintExtend extend;
    size_t count;
    ColorStop stops[MAX_STOPS];
} ColorLine;

typedef ARRAY(ColorStop) Stops;

RelumeColor palette_color(const Face *face, unsigned entry)
{
    hb_color_t color = HB_COLOR(0, 0, 0, 255);
    hb_ot_color_palette_get_colors(face->file->hb, 0, entry, &(unsigned){1}, &color);
    return (uint32_t)hb_color_get_red(color) << 24 | (uint32_t)hb_color_get_green(color) << 16 |
           (uint32_t)hb_color_get_blue(color) << 8 | hb_color_get_alpha(color);
}

static RelumeColor color_of(const Face *face, FT_ColorIndex index)
{
    RelumeColor color = palette_color(face, index.palette_index);
    return (color & ~0xffU) | (uint32_t)lround((color & 0xff) * CLAMP(index.alpha / 16384.0, 0, 1));
}

/* Sorts the stops, and keeps the order of those at one offset. */
static void read_line(const Face *face, FT_ColorLine source, ColorLine *line)
{
    line->extend = source.extend;
    line->count = 0;
    FT_ColorStop stop;
    while (line->count < MAX_STOPS && FT_Get_Colorline_Stops(face->file->ft, &stop, &source.color_stop_iterator)) {
        float offset = (float)((double)stop.stop_offset / STOP_UNIT);
        size_t at = line->count++;
        for (; at && line->stops[at - 1].offset > offset; at--)
            line->stops[at] = line->stops[at - 1];
        line->stops[at] = (ColorStop){offset, color_of(face, stop.color)};
    }
}

static RelumeColor mix(RelumeColor from, RelumeColor to, double share)
{
    RelumeColor mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |= (uint32_t)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share) << shift;
    return mixed;
}

/* Adds a stop at an offset that may lie outside the range from 0 to 1; what crosses an end is cut there. */
static void add_stop(Stops *stops, ColorStop *previous, ColorStop stop)
{
    if (!store_check(ARRAY_RESERVE(stops, stops->count + 3)))
        return;
    for (int end = 0; end < 2; end++) {
        double before = (float)end - previous->offset, after = stop.offset - (float)end;
        if (before > 0 && after > 0)
            stops->items[stops->count++] =
                (ColorStop){(float)end, mix(previous->color, stop.color, before / (before + after))};
    }
    if (stop.offset >= 0 && stop.offset <= 1)
        stops->items[stops->count++] = stop;
    *previous = stop;
}

/* The stops from `low` to `high` of the line as it extends, with those two as 0 and 1. */
static void unroll(const ColorLine *line, double low, double high, Stops *stops)
{
    double first = line->stops[0].offset, period = line->stops[line->count - 1].offset - first;
    bool repeats = line->extend != FT_COLR_PAINT_EXTEND_PAD && period > 0;
    int from = repeats ? (int)CLAMP(floor((low - first) / period), -MAX_REPEATS, MAX_REPEATS) : 0;
    int to = repeats ? (int)CLAMP(floor((high - first) / period), -MAX_REPEATS, MAX_REPEATS) : 0;
    ColorStop previous = {-1, line->stops[0].color};
    for (int round = from; round <= to; round++) {
        bool is_reflected = line->extend == FT_COLR_PAINT_EXTEND_REFLECT && round % 2;
        for (size_t i = 0; i < line->count; i++) {
            ColorStop stop = line->stops[is_reflected ? line->count - 1 - i : i];
            double at = first + round * period + (is_reflected ? period - (stop.offset - first) : stop.offset - first);
            stop.offset = (float)((at - low) / (high - low));
            if (round == from && !i)
                previous = (ColorStop){MIN(stop.offset, -1), stop.color};
            add_stop(stops, &previous, (ColorStop){MAX(stop.offset, previous.offset), stop.color});
        }
    }
    add_stop(stops, &previous, (ColorStop){MAX(previous.offset, 2), previous.color});
}

static Point point_of(FT_Vector vector)
{
    return (Point){from_fixed(vector.x), from_fixed(vector.y)};
}

/* Each of these gives the paint its shape, and the range of the parameter which that spans. `area` is to be covered. */
static Range shape_linear(const FT_PaintLinearGradient *linear, Area area, Paint *paint)
{
    /* Its bands run along the line from the first point to the third. */
    Point from = point_of(linear->p0), to = point_of(linear->p1), along = point_of(linear->p2);
    Point normal = {along.y - from.y, from.x - along.x};
    double reach = (to.x - from.x) * normal.x + (to.y - from.y) * normal.y;
    Area spanned = matrix_apply_area(
        &(Matrix){normal.x / reach, 0, normal.y / reach, 0, -(from.x * normal.x + from.y * normal.y) / reach, 0}, area);
    to = point_between(from, (Point){from.x + normal.x, from.y + normal.y},
                       reach / (normal.x * normal.x + normal.y * normal.y));
    Range range = {(float)CLAMP(spanned.x0, -1e6, 1e6), (float)CLAMP(spanned.x1, -1e6, 1e6)};
    *paint = (Paint){
        .kind = PAINT_LINEAR, .from = point_between(from, to, range.low), .to = point_between(from, to, range.high)};
    return reach == 0 ? (Range){0} : range;
}

static Range shape_radial(const FT_PaintRadialGradient *radial, const ColorLine *line, Area area, Paint *paint)
{
    Point from = point_of(radial->c0), to = point_of(radial->c1);
    double start = from_fixed(radial->r0), growth = from_fixed(radial->r1) - start;
    double low = line->stops[0].offset, high = MAX(line->stops[line->count - 1].offset, low + 1e-3);
    if (line->extend != FT_COLR_PAINT_EXTEND_PAD) {
        /* No circle farther along than this touches the area. */
        double distance = hypot(MAX(area.x1 - from.x, from.x - area.x0), MAX(area.y1 - from.y, from.y - area.y0));
        double reach = (distance + fabs(start)) / fabs(fabs(growth) - hypot(to.x - from.x, to.y - from.y));
        high = fmin(reach, MAX_REPEATS * (high - low));
        low = -high;
    }
    /* There is no circle past the one whose radius is zero. */
    low = growth > 0 ? MAX(low, -start / growth) : low;
    high = growth < 0 ? MIN(high, -start / growth) : high;
    *paint = (Paint){.kind = PAINT_RADIAL,
                     .from = point_between(from, to, low),
                     .to = point_between(from, to, high),
                     .start = MAX(start + growth * low, 0),
                     .end = MAX(start + growth * high, 0)};
    return (Range){(float)low, (float)high};
}

/* Its angles are stored in half turns, less one. If they fall, the circle is mirrored so that the parameter rises. */
static Range shape_sweep(const FT_PaintSweepGradient *sweep, Paint *paint, Matrix *matrix)
{
    double start = from_fixed(sweep->start_angle) + 1, span = from_fixed(sweep->end_angle) + 1 - start;
    *paint = (Paint){.kind = PAINT_CONIC, .from = point_of(sweep->center)};
    span = span == 0 ? 1e-4 : span;
    if (span < 0)
        *matrix = matrix_multiply(matrix, &(Matrix){1, 0, 0, -1, 0, 2 * paint->from.y});
    float first = (float)(-start / span), last = (float)((2 - start) / span);
    return (Range){MIN(first, last), MAX(first, last)};
}

bool color_fill(const Face *face, const FT_COLR_Paint *paint, const Matrix *matrix, PathView path,
                RelumeBuilder *builder)
{
    if (paint->format == FT_COLR_PAINTFORMAT_SOLID) {
        Paint solid = {.color = color_of(face, paint->u.solid.color), .matrix = MATRIX_IDENTITY};
        builder_add_shape(builder, path, RELUME_NONZERO, NULL, &solid);
        return true;
    }
    bool is_linear = paint->format == FT_COLR_PAINTFORMAT_LINEAR_GRADIENT,
         is_radial = paint->format == FT_COLR_PAINTFORMAT_RADIAL_GRADIENT;
    if (!is_linear && !is_radial && paint->format != FT_COLR_PAINTFORMAT_SWEEP_GRADIENT)
        return false;
    ColorLine line;
    read_line(face,
              is_linear   ? paint->u.linear_gradient.colorline
              : is_radial ? paint->u.radial_gradient.colorline
                          : paint->u.sweep_gradient.colorline,
              &line);
    Matrix placed = *matrix, inverse;
    if (!line.count || !matrix_invert(matrix, &inverse))
        return true;
    Area area = matrix_apply_area(&inverse, path_bounds(path));
    Paint gradient;
    Range range = is_linear   ? shape_linear(&paint->u.linear_gradient, area, &gradient)
                  : is_radial ? shape_radial(&paint->u.radial_gradient, &line, area, &gradient)
                              : shape_sweep(&paint->u.sweep_gradient, &gradient, &placed);
    if (!(range.low < range.high))
        return true;
    Stops stops = {0};
    unroll(&line, range.low, range.high, &stops);
    gradient.color = 0xff;
    gradient.matrix = placed;
    gradient.stops = stops.items;
    gradient.stop_count = stops.count;
    builder_add_shape(builder, path, RELUME_NONZERO, NULL, &gradient);
    free(stops.items);
    return true;
}
