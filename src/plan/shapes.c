/* Turns fills, strokes and glyphs into items. A shape is flattened later, and only if it has to be drawn. */
#include "plan/blitter.h"

#include "base/hash.h"

/* A glyph has a mask for each quarter of a pixel, up to this many pixels a side. */
#define GLYPH_PHASES 4
#define MAX_MASK_SIDE 160

/* Rounds off what moving by whole pixels has done to the last bits of a place, so that its hash stays. */
static double settle(double place)
{
    const double step = 0x3p32;
    return fabs(place) < FAR ? (place + step) - step : place;
}

static uint64_t hash_stroke(uint64_t hash, const Stroke *stroke)
{
    const Matrix *pen = &stroke->pen;
    const double numbers[] = {
        stroke->width, stroke->cap, stroke->join, stroke->miter_limit, stroke->dash_offset, pen->a,
        pen->b,        pen->c,      pen->d};
    return hash_bytes(hash_bytes(hash, numbers, sizeof numbers), stored_dashes(stroke),
                      stroke->dash_count * sizeof(double));
}

/* Under a larger scale the rounding would show. */
static bool may_be_relative(const Shape *shape, const Matrix *m, Area bounds)
{
    return !shape->stroke && shape->path.point_count <= MAX_RELATIVE_POINTS &&
           fabs(m->a) + fabs(m->b) + fabs(m->c) + fabs(m->d) < 64 &&
           fabs(bounds.x0) + fabs(bounds.y0) + fabs(bounds.x1) + fabs(bounds.y1) < FAR;
}

PathView shape_path(const Shape *shape, Point points[MAX_RELATIVE_POINTS])
{
    PathView path = shape->path;
    if (!shape->is_relative)
        return path;
    for (size_t i = 0; i < path.point_count; i++)
        points[i] = (Point){settle(path.points[i].x - path.points[0].x), settle(path.points[i].y - path.points[0].y)};
    path.points = points;
    return path;
}

bool shape_add(Planner *planner, Shape shape, const Matrix *matrix, Area bounds, const Area *clip, uint32_t *index)
{
    Area area = matrix_apply_area(matrix, bounds);
    /* Bounds that have overflowed say nothing. */
    if (isnan(area.x0 + area.y0) || isnan(area.x1 + area.y1))
        area = *clip;
    PixelRect pixels = shape.bounds = cut_area(&area, clip);
    if (pixel_rect_is_empty(pixels) || !shape.path.verb_count || !matrix_is_finite(matrix) ||
        !planner_require_memory(planner, ARRAY_RESERVE(&planner->plan->shapes, planner->plan->shapes.count + 1)))
        return false;
    shape.matrix = *matrix;
    shape.is_relative = may_be_relative(&shape, matrix, bounds);
    Point origin = shape.is_relative ? matrix_apply(matrix, shape.path.points[0]) : (Point){matrix->e, matrix->f};
    shape.matrix.e = settle(origin.x - pixels.x0);
    shape.matrix.f = settle(origin.y - pixels.y0);
    shape.clip = (Area){settle(MAX(clip->x0, pixels.x0) - pixels.x0), settle(MAX(clip->y0, pixels.y0) - pixels.y0),
                        settle(MIN(clip->x1, pixels.x1) - pixels.x0), settle(MIN(clip->y1, pixels.y1) - pixels.y0)};
    uint64_t hash = hash_bytes(hash_bytes(shape.rule, &shape.matrix, sizeof(Matrix)), &shape.clip, sizeof(Area));
    Point points[MAX_RELATIVE_POINTS];
    hash = hash_mix(hash, hash_bytes(0, shape_path(&shape, points).points, shape.path.point_count * sizeof(Point)));
    hash = hash_mix(hash, hash_bytes(0, shape.path.verbs, shape.path.verb_count));
    shape.hash = shape.stroke ? hash_stroke(hash, shape.stroke) : hash;
    *index = (uint32_t)planner->plan->shapes.count++;
    planner->plan->shapes.items[*index] = shape;
    return true;
}

static bool make_item(Planner *planner, Shape shape, const Matrix *matrix, Area bounds, Item *item)
{
    if (!item->color || !shape_add(planner, shape, matrix, bounds, &planner->state.clip.area, &item->shape))
        return false;
    item->is_shaped = true;
    item->bounds = planner->plan->shapes.items[item->shape].bounds;
    return true;
}

void shape_draw(Planner *planner, const ShapeOp *op, const Slots *slots)
{
    ShapeParts parts = shape_parts(op);
    Item item = {.color = pixel_from_color(parts.paint ? op->color | 0xffffff00 : op->color)};
    Shape shape = {.path = parts.path, .stroke = parts.stroke, .rule = op->rule};
    if (make_item(planner, shape, &planner->state.matrix, op->bounds, &item) &&
        (!parts.paint || paint_item(planner, parts.paint, slots, &item)))
        planner_draw(planner, &item);
}

/* One run of glyphs. Its matrix has no offset. */
typedef struct {
    Matrix matrix;
    uint64_t hash;
    Pixel color;
    bool is_level; /* its baseline runs along a row, and goes on the nearest edge of one */
} Run;

/* Where a glyph's mask goes: whole pixels, and quarters of one. */
typedef struct {
    int x, y, phase_x, phase_y;
    uint64_t key;
} Spot;

/* `origin` is within FAR of 0. */
ALWAYS_INLINE Spot find_spot(const Run *run, const Outline *outline, Point origin)
{
    const int far = (int)FAR * GLYPH_PHASES;
    unsigned across = (unsigned)(int)(origin.x * GLYPH_PHASES + far + 0.5);
    unsigned down = (unsigned)(run->is_level ? (int)(origin.y + FAR + 0.5) * GLYPH_PHASES
                                             : (int)(origin.y * GLYPH_PHASES + far + 0.5));
    uint64_t number = (outline->id * GLYPH_PHASES + across % GLYPH_PHASES) * GLYPH_PHASES + down % GLYPH_PHASES;
    return (Spot){(int)(across / GLYPH_PHASES) - (int)FAR, (int)(down / GLYPH_PHASES) - (int)FAR,
                  (int)(across % GLYPH_PHASES), (int)(down % GLYPH_PHASES), hash_key(run->hash + 2 * number)};
}

ALWAYS_INLINE Placed place_mask(const Stocked *mask, Spot spot)
{
    return (Placed){spot.x + mask->left, spot.y + mask->top, mask->texels};
}

static void draw_mask(Planner *planner, const Run *run, const Outline *outline, Spot spot, Area around)
{
    Matrix matrix = run->matrix;
    matrix.e = (double)spot.phase_x / GLYPH_PHASES;
    matrix.f = (double)spot.phase_y / GLYPH_PHASES;
    PixelRect bounds = pixel_rect(round_down(around.x0 + matrix.e), round_down(around.y0 + matrix.f),
                                  round_up(around.x1 + matrix.e), round_up(around.y1 + matrix.f));
    if (pixel_rect_is_empty(bounds))
        return;
    Stocked *mask = stock_find(&planner->plan->stock, spot.key);
    if (!mask)
        mask = stock_add_mask(&planner->plan->stock, spot.key, outline->path, &matrix, bounds);
    if (planner_use_stocked(planner, mask))
        planner_blit(planner, place_mask(mask, spot), mask->image, run->color);
}

static void draw_glyph(Planner *planner, const Run *run, const Outline *outline, Point origin)
{
    const Area clip = planner->state.clip.area, around = matrix_apply_area(&run->matrix, outline->bounds);
    if (!(origin.x + around.x1 + 1 > clip.x0 && origin.x + around.x0 - 1 < clip.x1 &&
          origin.y + around.y1 + 1 > clip.y0 && origin.y + around.y0 - 1 < clip.y1))
        return;
    if (around.x1 - around.x0 < MAX_MASK_SIDE && around.y1 - around.y0 < MAX_MASK_SIDE &&
        fabs(around.x0) + fabs(around.y0) < MAX_OVERHANG && planner->stock_used < MAX_STOCK_USED) {
        draw_mask(planner, run, outline, find_spot(run, outline, origin), around);
        return;
    }
    Item item = {.color = run->color};
    Matrix matrix = run->matrix;
    matrix.e = origin.x;
    matrix.f = origin.y;
    if (make_item(planner, (Shape){.path = outline->path}, &matrix, outline->bounds, &item))
        planner_draw(planner, &item);
}

/* Adds them for as long as the plan has their masks and the clip cuts none, and gives the next. */
static const PlacedGlyph *blit_glyphs(Planner *planner, const Run run, const Matrix whole, const PlacedGlyph *glyph,
                                      const PlacedGlyph *end)
{
    const Stock *stock = &planner->plan->stock;
    const Map indices = stock->indices;
    const Stocked *masks = stock->entries.items;
    const uint64_t list = stock->list;
    Blitter blitter = blitter_begin(planner);
    for (; glyph < end; glyph++) {
        Point origin = matrix_apply(&whole, (Point){glyph->x, glyph->y});
        if (!(fabs(origin.x) + fabs(origin.y) < FAR))
            break;
        Spot spot = find_spot(&run, glyph->outline, origin);
        const MapEntry *entry = map_find(&indices, spot.key);
        const Stocked *mask = entry ? &masks[entry->index] : NULL;
        if (!mask || mask->listed_in != list || !blitter_add(&blitter, place_mask(mask, spot), mask->image, run.color))
            break;
    }
    blitter_end(&blitter, planner);
    return glyph;
}

void shape_draw_glyphs(Planner *planner, const GlyphsOp *op)
{
    const Matrix whole = matrix_multiply(&planner->state.matrix, &op->matrix);
    Run run = {{whole.a, whole.b, whole.c, whole.d, 0, 0}, 0, pixel_from_color(op->color), fabs(whole.b) < NEGLIGIBLE};
    run.hash = hash_bytes(0, &run.matrix, sizeof run.matrix);
    for (const PlacedGlyph *glyph = op->glyphs, *end = glyph + op->count; run.color && glyph < end; glyph++) {
        size_t drawn = planner->drawn.draws;
        draw_glyph(planner, &run, glyph->outline, matrix_apply(&whole, (Point){glyph->x, glyph->y}));
        if (planner->drawn.draws != drawn && planner->stock_used < MAX_STOCK_USED)
            glyph = blit_glyphs(planner, run, whole, glyph + 1, end) - 1;
    }
}
