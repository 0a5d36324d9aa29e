/*
 * Walking a COLR glyph's graph of paints into a builder. The table is read here, since the FreeType and the HarfBuzz of
 * Debian 12 both lack its version 1.
 */
#include "text/paint_graph.h"

#include "geometry/vector.h"
#include "text/fill.h"
#include "text/store.h"

#include <hb-ot.h>

/* A graph may have cycles, or reach one paint in countless ways. What lies past these limits is left out. */
#define MAX_DEPTH 64
#define MAX_PAINTS 16384
#define MAX_POINTS (1 << 18)
#define MAX_BYTES ((size_t)4 << 20)

/* Where the table's header has the offsets of its lists. */
enum { GLYPH_LIST = 14, LAYER_LIST = 18, CLIP_LIST = 22 };

#define KEEP_BACKDROP 2

typedef struct {
    Face *face;
    RelumeBuilder *builder; /* NULL while it only measures, which the builder's calls accept */
    Area bounds;
    Table colr; /* empty unless it is of version 1 */
    size_t depth, paints, points;
} Walk;

static void walk_paint(Walk *walk, Table paint, const Matrix *matrix);

static bool may_go_on(Walk *walk)
{
    return walk->depth < MAX_DEPTH && ++walk->paints <= MAX_PAINTS && walk->points <= MAX_POINTS &&
           (!walk->builder || builder_size(walk->builder) <= MAX_BYTES);
}

/* Gives whether there is a path to draw. */
static bool trace(Walk *walk, uint32_t index, RelumePath *path)
{
    bool is_traced = face_trace(walk->face, index, path);
    walk->points += path->points.count;
    if (is_traced && !walk->builder)
        walk->bounds = area_join(walk->bounds, path_bounds(path_view(path)));
    return is_traced && walk->builder;
}

static Matrix read_affine(Table affine)
{
    double m[6];
    for (size_t i = 0; i < COUNT_OF(m); i++)
        m[i] = (int32_t)table_number(affine, 4 * i, 4) / 65536.0;
    return (Matrix){m[0], m[1], m[2], m[3], m[4], m[5]};
}

/* Scales, rotations and skews come in fours, of which the last two have a centre. Angles are in half turns. */
static Matrix read_centered(Table paint, uint32_t format)
{
    uint32_t kind = format & ~3U;
    bool has_two = kind == COLR_SCALE || kind == COLR_SKEW;
    double x = table_fraction(paint, 4), y = has_two ? table_fraction(paint, 6) : x;
    Matrix m = kind == COLR_ROTATE ? (Matrix){cos(x * M_PI), sin(x * M_PI), -sin(x * M_PI), cos(x * M_PI), 0, 0}
               : kind == COLR_SKEW ? (Matrix){1, tan(y * M_PI), -tan(x * M_PI), 1, 0, 0}
                                   : (Matrix){x, 0, 0, y, 0, 0};
    Point center = format & 2 ? colr_point(paint, has_two ? 8 : 6) : (Point){0, 0};
    Point shift = point_subtract(center, matrix_apply(&m, center));
    return (Matrix){m.a, m.b, m.c, m.d, shift.x, shift.y};
}

/* Gives the first paint that is not a transform, and adds those before it to the matrix. */
static Table pass_transforms(Table paint, Matrix *matrix)
{
    for (int depth = 0; depth < MAX_DEPTH; depth++, paint = table_follow(paint, 1, 3)) {
        uint32_t format = table_number(paint, 0, 1);
        if (format < COLR_AFFINE || format >= COLR_COMPOSITE)
            return paint;
        Matrix inner = format < COLR_TRANSLATE ? read_affine(table_follow(paint, 4, 3))
                       : format < COLR_SCALE   ? (Matrix){1, 0, 0, 1, table_units(paint, 4), table_units(paint, 6)}
                                               : read_centered(paint, format);
        *matrix = matrix_multiply(matrix, &inner);
    }
    return (Table){0};
}

static void walk_outline(Walk *walk, Table paint, const Matrix *matrix)
{
    RelumePath path = {.transform = matrix};
    Matrix placed = *matrix;
    Table inside = pass_transforms(table_follow(paint, 1, 3), &placed);
    if (trace(walk, table_number(paint, 4, 2), &path) &&
        !color_fill(walk->face, inside, &placed, path_view(&path), walk->builder)) {
        builder_push_clip(walk->builder, path_view(&path), RELUME_NONZERO);
        walk_paint(walk, inside, &placed);
        relume_builder_pop(walk->builder);
    }
    path_finish(&path);
}

static void walk_layers(Walk *walk, Table paint, const Matrix *matrix)
{
    Table list = table_follow(walk->colr, LAYER_LIST, 4);
    size_t first = table_number(paint, 2, 4), end = first + table_number(paint, 1, 1);
    for (size_t i = first; i < end && i < table_number(list, 0, 4); i++)
        walk_paint(walk, table_follow(list, 4 + 4 * i, 4), matrix);
}

static void walk_composite(Walk *walk, Table paint, const Matrix *matrix)
{
    /* In the order of the table's modes. */
    static const RelumeBlend blends[] = {
        RELUME_CLEAR,
        RELUME_COPY,
        RELUME_SOURCE_OVER,
        RELUME_SOURCE_OVER,
        RELUME_DESTINATION_OVER,
        RELUME_SOURCE_IN,
        RELUME_DESTINATION_IN,
        RELUME_SOURCE_OUT,
        RELUME_DESTINATION_OUT,
        RELUME_SOURCE_ATOP,
        RELUME_DESTINATION_ATOP,
        RELUME_XOR,
        RELUME_LIGHTER,
        RELUME_SCREEN,
        RELUME_OVERLAY,
        RELUME_DARKEN,
        RELUME_LIGHTEN,
        RELUME_COLOR_DODGE,
        RELUME_COLOR_BURN,
        RELUME_HARD_LIGHT,
        RELUME_SOFT_LIGHT,
        RELUME_DIFFERENCE,
        RELUME_EXCLUSION,
        RELUME_MULTIPLY,
        RELUME_HUE,
        RELUME_SATURATION,
        RELUME_COLOR,
        RELUME_LUMINOSITY,
    };
    size_t mode = table_number(paint, 4, 1);
    relume_builder_push_blend(walk->builder, RELUME_SOURCE_OVER);
    walk_paint(walk, table_follow(paint, 5, 3), matrix);
    if (mode != KEEP_BACKDROP) {
        relume_builder_push_blend(walk->builder, mode < COUNT_OF(blends) ? blends[mode] : RELUME_CLEAR);
        walk_paint(walk, table_follow(paint, 1, 3), matrix);
        relume_builder_pop(walk->builder);
    }
    relume_builder_pop(walk->builder);
}

/*
 * The list has a count at `at`, and then records in the order of the glyphs that they start with. Gives the place of
 * the last that starts no later than `index`, or 0.
 */
static size_t search(Table list, size_t at, size_t record_size, uint32_t index)
{
    size_t low = 0, high = table_number(list, at, 4);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table_number(list, at + 4 + middle * record_size, 2) <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? at + 4 + (low - 1) * record_size : 0;
}

static bool find_clip_box(const Walk *walk, uint32_t index, Area *area)
{
    Table list = table_follow(walk->colr, CLIP_LIST, 4);
    size_t record = search(list, 1, 7, index);
    Table box = table_follow(list, record + 4, 3);
    *area = (Area){table_units(box, 1), table_units(box, 3), table_units(box, 5), table_units(box, 7)};
    return record && index <= table_number(list, record + 2, 2) && box.size;
}

static void add_area(RelumePath *path, Area area)
{
    relume_path_rect(path, (RelumeRect){area.x0, area.y0, area.x1 - area.x0, area.y1 - area.y0});
    store_check(path->failure != RELUME_ERR_OUT_OF_MEMORY);
}

static bool walk_glyph(Walk *walk, uint32_t index, const Matrix *matrix)
{
    Table list = table_follow(walk->colr, GLYPH_LIST, 4);
    size_t record = search(list, 0, 6, index);
    if (!record || table_number(list, record, 2) != index)
        return false;
    Area box;
    bool has_box = find_clip_box(walk, index, &box);
    if (has_box && !walk->builder && !walk->depth) {
        walk->bounds = box;
        return true;
    }
    /* The picture itself is the clip of the outermost glyph. */
    bool clips = has_box && walk->builder && walk->depth;
    if (clips) {
        RelumePath path = {.transform = matrix};
        add_area(&path, box);
        builder_push_clip(walk->builder, path_view(&path), RELUME_NONZERO);
        path_finish(&path);
    }
    walk_paint(walk, table_follow(list, record + 2, 4), matrix);
    if (clips)
        relume_builder_pop(walk->builder);
    return true;
}

static void walk_paint(Walk *walk, Table paint, const Matrix *matrix)
{
    if (!may_go_on(walk))
        return;
    Matrix placed = *matrix;
    paint = pass_transforms(paint, &placed);
    uint32_t format = table_number(paint, 0, 1);
    walk->depth++;
    if (format == COLR_LAYERS) {
        walk_layers(walk, paint, &placed);
    } else if (format == COLR_OUTLINE) {
        walk_outline(walk, paint, &placed);
    } else if (format == COLR_GLYPH) {
        walk_glyph(walk, table_number(paint, 1, 2), &placed);
    } else if (format == COLR_COMPOSITE) {
        walk_composite(walk, paint, &placed);
    } else if (walk->builder) {
        RelumePath everything = {0};
        add_area(&everything, walk->bounds);
        color_fill(walk->face, paint, &placed, path_view(&everything), walk->builder);
        path_finish(&everything);
    }
    walk->depth--;
}

/* Version 0 has only a list of outlines, each of one colour. */
static bool walk_plain_layers(Walk *walk, uint32_t index)
{
    hb_face_t *face = walk->face->file->hb;
    unsigned total = hb_ot_color_glyph_get_layers(face, index, 0, NULL, NULL);
    RelumePath path = {0};
    for (unsigned i = 0, count = 1; i < total && may_go_on(walk); i++) {
        hb_ot_color_layer_t layer;
        hb_ot_color_glyph_get_layers(face, index, i, &count, &layer);
        relume_path_reset(&path);
        if (!count || !trace(walk, layer.glyph, &path))
            continue;
        Paint paint = {.color = palette_color(walk->face, layer.color_index), .matrix = MATRIX_IDENTITY};
        builder_add_shape(walk->builder, path_view(&path), RELUME_NONZERO, NULL, &paint);
    }
    path_finish(&path);
    return total;
}

static bool walk_all(Walk *walk, uint32_t index)
{
    hb_blob_t *blob = hb_face_reference_table(walk->face->file->hb, HB_TAG('C', 'O', 'L', 'R'));
    if (table_number(table_of(blob), 0, 2) == 1)
        walk->colr = table_of(blob);
    bool is_there = walk_glyph(walk, index, &MATRIX_IDENTITY) || walk_plain_layers(walk, index);
    hb_blob_destroy(blob);
    return is_there;
}

bool paint_graph_measure(Face *face, uint32_t index, Area *bounds)
{
    Walk walk = {.face = face, .bounds = NO_AREA};
    bool is_there = walk_all(&walk, index);
    *bounds = walk.bounds;
    return is_there;
}

void paint_graph_draw(Face *face, uint32_t index, Area bounds, RelumeBuilder *builder)
{
    walk_all(&(Walk){.face = face, .builder = builder, .bounds = bounds}, index);
}
