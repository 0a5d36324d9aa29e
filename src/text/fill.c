/* Turning COLR's gradients, which may repeat and whose stops may lie anywhere, into the canvas's. */
#include "text/fill.h"

#include "geometry/vector.h"
#include "text/store.h"

#include <hb-ot.h>
#include <stdlib.h>

#define MAX_STOPS 256
#define MAX_REPEATS 64
#define TEXT_COLOR_ENTRY 0xffff

enum { EXTEND_PAD, EXTEND_REPEAT, EXTEND_REFLECT };

/* The stops lie along a parameter that is 0 and 1 at the two ends of the gradient's shape. */
typedef struct {
    uint32_t extend;
    size_t count;
    ColorStop stops[MAX_STOPS];
} ColorLine;

typedef ARRAY(ColorStop) Stops;

RelumeColor palette_color(const Face *face, unsigned entry)
{
    if (entry == TEXT_COLOR_ENTRY) {
        face->loading->takes_text_color = true;
        return face->loading->text_color;
    }
    hb_color_t color = HB_COLOR(0, 0, 0, 255);
    hb_ot_color_palette_get_colors(face->file->hb, 0, entry, &(unsigned){1}, &color);
    return (uint32_t)hb_color_get_red(color) << 24 | (uint32_t)hb_color_get_green(color) << 16 |
           (uint32_t)hb_color_get_blue(color) << 8 | hb_color_get_alpha(color);
}

/* An entry of the palette, and then an alpha. */
static RelumeColor read_color(const Face *face, Table table, size_t at)
{
    RelumeColor color = palette_color(face, table_number(table, at, 2));
    double alpha = table_fraction(table, at + 2);
    return (color & ~0xffU) | (uint32_t)lround((color & 0xff) * CLAMP(alpha, 0, 1));
}

/* Sorts the stops, and keeps the order of those at one offset. */
static void read_line(const Face *face, Table gradient, ColorLine *line)
{
    Table source = table_follow(gradient, 1, 3);
    size_t stop_size = table_number(gradient, 0, 1) % 2 ? 10 : 6, count = table_number(source, 1, 2);
    line->extend = table_number(source, 0, 1);
    line->extend = line->extend > EXTEND_REFLECT ? EXTEND_PAD : line->extend;
    for (line->count = 0; line->count < MIN(count, MAX_STOPS); line->count++) {
        size_t at = line->count, record = 3 + at * stop_size;
        float offset = (float)table_fraction(source, record);
        for (; at && line->stops[at - 1].offset > offset; at--)
            line->stops[at] = line->stops[at - 1];
        line->stops[at] = (ColorStop){offset, read_color(face, source, record + 2)};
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
    bool repeats = line->extend != EXTEND_PAD && period > 0;
    int from = repeats ? (int)CLAMP(floor((low - first) / period), -MAX_REPEATS, MAX_REPEATS) : 0;
    int to = repeats ? (int)CLAMP(floor((high - first) / period), -MAX_REPEATS, MAX_REPEATS) : 0;
    ColorStop previous = {-1, line->stops[0].color};
    for (int round = from; round <= to; round++) {
        bool is_reflected = line->extend == EXTEND_REFLECT && round % 2;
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

/* Each of these gives the paint its shape, and the range of the parameter which that spans. `area` is to be covered. */
static Range shape_linear(Table linear, Area area, Paint *paint)
{
    /* Its bands run along the line from the first point to the third. */
    Point from = colr_point(linear, 4), to = colr_point(linear, 8), along = colr_point(linear, 12);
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

static Range shape_radial(Table radial, const ColorLine *line, Area area, Paint *paint)
{
    Point from = colr_point(radial, 4), to = colr_point(radial, 10);
    double start = table_number(radial, 8, 2), growth = table_number(radial, 14, 2) - start;
    double low = line->stops[0].offset, high = MAX(line->stops[line->count - 1].offset, low + 1e-3);
    if (line->extend != EXTEND_PAD) {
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
static Range shape_sweep(Table sweep, Paint *paint, Matrix *matrix)
{
    double start = table_fraction(sweep, 8) + 1, span = table_fraction(sweep, 10) + 1 - start;
    *paint = (Paint){.kind = PAINT_CONIC, .from = colr_point(sweep, 4)};
    span = span == 0 ? 1e-4 : span;
    if (span < 0)
        *matrix = matrix_multiply(matrix, &(Matrix){1, 0, 0, -1, 0, 2 * paint->from.y});
    float first = (float)(-start / span), last = (float)((2 - start) / span);
    return (Range){MIN(first, last), MAX(first, last)};
}

bool color_fill(const Face *face, Table paint, const Matrix *matrix, PathView path, RelumeBuilder *builder)
{
    uint32_t kind = table_number(paint, 0, 1) & ~1U;
    if (kind < COLR_SOLID || kind > COLR_SWEEP)
        return false;
    if (kind == COLR_SOLID) {
        Paint solid = {.color = read_color(face, paint, 1), .matrix = MATRIX_IDENTITY};
        builder_add_shape(builder, path, RELUME_NONZERO, NULL, &solid);
        return true;
    }
    ColorLine line;
    read_line(face, paint, &line);
    Matrix placed = *matrix, inverse;
    if (!line.count || !matrix_invert(matrix, &inverse))
        return true;
    Area area = matrix_apply_area(&inverse, path_bounds(path));
    Paint gradient;
    Range range = kind == COLR_LINEAR   ? shape_linear(paint, area, &gradient)
                  : kind == COLR_RADIAL ? shape_radial(paint, &line, area, &gradient)
                                        : shape_sweep(paint, &gradient, &placed);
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
