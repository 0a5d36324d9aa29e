/* Walking a COLR glyph's graph of paints into a builder. */
#include "text/paint_graph.h"

#include "geometry/vector.h"
#include "text/fill.h"
#include "text/store.h"

/* A graph may have cycles, or reach one paint in countless ways. */
#define MAX_DEPTH 64
#define MAX_PAINTS 16384

typedef struct {
    Face *face;
    RelumeBuilder *builder; /* NULL while it only measures, which the builder's calls accept */
    Area bounds;
    int depth, paints;
} Walk;

static void walk_paint(Walk *walk, FT_OpaquePaint handle, const Matrix *matrix);

static Matrix around(Matrix matrix, FT_Fixed center_x, FT_Fixed center_y)
{
    Point center = {from_fixed(center_x), from_fixed(center_y)}, moved = matrix_apply(&matrix, center);
    matrix.e = center.x - moved.x;
    matrix.f = center.y - moved.y;
    return matrix;
}

/* False if the paint is not a transform. Angles come in half turns. */
static bool read_transform(const FT_COLR_Paint *paint, Matrix *matrix, FT_OpaquePaint *child)
{
    if (paint->format == FT_COLR_PAINTFORMAT_TRANSFORM) {
        const FT_Affine23 *m = &paint->u.transform.affine;
        *matrix = (Matrix){from_fixed(m->xx), from_fixed(m->yx), from_fixed(m->xy),
                           from_fixed(m->yy), from_fixed(m->dx), from_fixed(m->dy)};
        *child = paint->u.transform.paint;
    } else if (paint->format == FT_COLR_PAINTFORMAT_TRANSLATE) {
        *matrix = (Matrix){1, 0, 0, 1, from_fixed(paint->u.translate.dx), from_fixed(paint->u.translate.dy)};
        *child = paint->u.translate.paint;
    } else if (paint->format == FT_COLR_PAINTFORMAT_SCALE) {
        const FT_PaintScale *scale = &paint->u.scale;
        *matrix = around((Matrix){from_fixed(scale->scale_x), 0, 0, from_fixed(scale->scale_y), 0, 0}, scale->center_x,
                         scale->center_y);
        *child = scale->paint;
    } else if (paint->format == FT_COLR_PAINTFORMAT_ROTATE) {
        const FT_PaintRotate *rotate = &paint->u.rotate;
        double angle = from_fixed(rotate->angle) * M_PI;
        *matrix =
            around((Matrix){cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0}, rotate->center_x, rotate->center_y);
        *child = rotate->paint;
    } else if (paint->format == FT_COLR_PAINTFORMAT_SKEW) {
        const FT_PaintSkew *skew = &paint->u.skew;
        double x = tan(from_fixed(skew->x_skew_angle) * M_PI), y = tan(from_fixed(skew->y_skew_angle) * M_PI);
        *matrix = around((Matrix){1, y, -x, 1, 0, 0}, skew->center_x, skew->center_y);
        *child = skew->paint;
    } else {
        return false;
    }
    return true;
}

/* Fills the path if the paint is a colour or a gradient, under any transforms. */
static bool fill(Walk *walk, FT_OpaquePaint handle, Matrix matrix, PathView path)
{
    FT_COLR_Paint paint;
    Matrix inner;
    for (int depth = 0;; depth++) {
        if (depth == MAX_DEPTH || !FT_Get_Paint(walk->face->file->ft, handle, &paint))
            return true;
        if (!read_transform(&paint, &inner, &handle))
            return color_fill(walk->face, &paint, &matrix, path, walk->builder);
        matrix = matrix_multiply(&matrix, &inner);
    }
}

static void walk_outline(Walk *walk, const FT_PaintGlyph *glyph, const Matrix *matrix)
{
    RelumePath path = {.transform = matrix};
    bool is_traced = face_trace(walk->face, glyph->glyphID, &path);
    if (is_traced && !walk->builder) {
        walk->bounds = area_join(walk->bounds, path_bounds(path_view(&path)));
    } else if (is_traced && !fill(walk, glyph->paint, *matrix, path_view(&path))) {
        builder_push_clip(walk->builder, path_view(&path), RELUME_NONZERO);
        walk_paint(walk, glyph->paint, matrix);
        relume_builder_pop(walk->builder);
    }
    path_finish(&path);
}

static void walk_composite(Walk *walk, const FT_PaintComposite *composite, const Matrix *matrix)
{
    /* In the order of FT_Composite_Mode. The third keeps the backdrop alone. */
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
    size_t mode = composite->composite_mode;
    relume_builder_push_blend(walk->builder, RELUME_SOURCE_OVER);
    walk_paint(walk, composite->backdrop_paint, matrix);
    if (mode != FT_COLR_COMPOSITE_DEST && mode < COUNT_OF(blends)) {
        relume_builder_push_blend(walk->builder, blends[mode]);
        walk_paint(walk, composite->source_paint, matrix);
        relume_builder_pop(walk->builder);
    }
    relume_builder_pop(walk->builder);
}

/* FreeType gives it in 64ths of a unit. */
static bool find_clip_box(const Face *face, uint32_t index, Area *area)
{
    FT_ClipBox box;
    if (!FT_Get_Color_Glyph_ClipBox(face->file->ft, index, &box))
        return false;
    *area = (Area){(double)box.bottom_left.x / 64, (double)box.bottom_left.y / 64, (double)box.top_right.x / 64,
                   (double)box.top_right.y / 64};
    return true;
}

static void add_area(RelumePath *path, Area area)
{
    relume_path_rect(path, (RelumeRect){area.x0, area.y0, area.x1 - area.x0, area.y1 - area.y0});
    store_check(path->failure != RELUME_ERR_OUT_OF_MEMORY);
}

static bool walk_glyph(Walk *walk, uint32_t index, const Matrix *matrix)
{
    FT_OpaquePaint root = {0};
    if (!FT_Get_Color_Glyph_Paint(walk->face->file->ft, index, FT_COLOR_NO_ROOT_TRANSFORM, &root))
        return false;
    Area box;
    bool has_box = find_clip_box(walk->face, index, &box);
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
    walk_paint(walk, root, matrix);
    if (clips)
        relume_builder_pop(walk->builder);
    return true;
}

static void walk_paint(Walk *walk, FT_OpaquePaint handle, const Matrix *matrix)
{
    FT_Face ft = walk->face->file->ft;
    FT_COLR_Paint paint;
    if (walk->depth == MAX_DEPTH || ++walk->paints > MAX_PAINTS || !FT_Get_Paint(ft, handle, &paint))
        return;
    walk->depth++;
    Matrix inner;
    FT_OpaquePaint child = {0};
    if (read_transform(&paint, &inner, &child)) {
        inner = matrix_multiply(matrix, &inner);
        walk_paint(walk, child, &inner);
    } else if (paint.format == FT_COLR_PAINTFORMAT_COLR_LAYERS) {
        while (FT_Get_Paint_Layers(ft, &paint.u.colr_layers.layer_iterator, &child))
            walk_paint(walk, child, matrix);
    } else if (paint.format == FT_COLR_PAINTFORMAT_GLYPH) {
        walk_outline(walk, &paint.u.glyph, matrix);
    } else if (paint.format == FT_COLR_PAINTFORMAT_COLR_GLYPH) {
        walk_glyph(walk, paint.u.colr_glyph.glyphID, matrix);
    } else if (paint.format == FT_COLR_PAINTFORMAT_COMPOSITE) {
        walk_composite(walk, &paint.u.composite, matrix);
    } else if (walk->builder) {
        RelumePath everything = {0};
        add_area(&everything, walk->bounds);
        color_fill(walk->face, &paint, matrix, path_view(&everything), walk->builder);
        path_finish(&everything);
    }
    walk->depth--;
}

bool paint_graph_measure(Face *face, uint32_t index, Area *bounds)
{
    Walk walk = {.face = face, .bounds = *bounds};
    bool is_graph = walk_glyph(&walk, index, &MATRIX_IDENTITY);
    *bounds = walk.bounds;
    return is_graph;
}

void paint_graph_draw(Face *face, uint32_t index, Area bounds, RelumeBuilder *builder)
{
    walk_glyph(&(Walk){.face = face, .builder = builder, .bounds = bounds}, index, &MATRIX_IDENTITY);
}
