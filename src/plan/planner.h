/* What the parts of the planner share. plan.c walks a scene, and the others make its items. */
#pragma once

#include "geometry/areas.h"
#include "picture/shapes.h"
#include "plan/plan.h"

/* Past any surface, yet small enough for a float to keep fractions of a pixel. */
#define FAR 65536.0

/* How far outside the surface a filter sees. */
#define MAX_OVERHANG 4096

/* Once one plan uses this much of the stock, glyphs are drawn as shapes and ramps are short. */
#define MAX_STOCK_USED ((size_t)32 << 20)

typedef struct {
    Area area;
    PixelRect outer, inner; /* the pixels that the area touches, and those that it fills */
} Clip;

/* What a push changes and its pop restores. */
typedef struct {
    Matrix matrix;
    Clip clip;
    bool nearest;
} DrawState;

/* What the open group holds. */
typedef struct {
    PixelRect bounds;
    size_t draws;     /* the items of one never overlap */
    size_t recalled;  /* items that recalled pictures would add */
    int64_t results;  /* pixels of the layers that its items sample */
    bool reads_below; /* it would not be the same drawn over transparency and then put on top */
} Drawn;

typedef enum { SCOPE_PLAIN, SCOPE_CLIP, SCOPE_GROUP, SCOPE_PICTURE, SCOPE_FILTER } ScopeKind;

/* An open push. All but a plain one make a group, and remember the enclosing one. */
typedef struct Scope {
    DrawState before;
    ScopeKind kind;
    bool is_on_blank; /* see planner_is_blank */
    bool is_paired;   /* the one below it ends with it */
    size_t begin;     /* the index of the group's first item */
    Drawn outside;
    PixelRect extent; /* of the clip within it */
    uint32_t alpha, shape;
    RelumeBlend blend;
    const StepsOp *filter;
} Scope;

/* A picture that is being remembered. */
typedef struct {
    Memo *memo;           /* NULL while there is none */
    size_t begin, scopes; /* how many items and open scopes there were before it */
    uint64_t id, folds;
} Noting;

typedef struct {
    Plan *plan;
    PlanFrame frame;
    DrawState state;
    Drawn drawn;
    ARRAY(Scope) scopes;
    int groups;
    size_t claimed; /* how many items there is room for */
    Noting noting;
    int64_t recalled_results; /* no less than recalled pictures would add to those of any group */
    uint64_t folds;
    size_t stock_used;   /* by this plan */
    uint64_t layer_work; /* pixels, and items that were looked at */
    RelumeError error;   /* once it is set, the plan is left unfinished */
} Planner;

/* These take values within FAR of 0, where truncating is cheaper than floor() on a baseline processor. */
ALWAYS_INLINE int round_down(double value)
{
    return (int)(FAR + value + NEGLIGIBLE) - (int)FAR;
}

ALWAYS_INLINE int round_up(double value)
{
    return (int)FAR - (int)(FAR - value + NEGLIGIBLE);
}

ALWAYS_INLINE bool is_whole(double value)
{
    return fabs(value) < FAR && fabs(value + FAR - (int)(value + FAR + 0.5)) < NEGLIGIBLE;
}

/* Narrows `area` and gives the pixels that it still touches. An area with a NaN comes out empty. */
ALWAYS_INLINE PixelRect cut_area(Area *area, const Area *limit)
{
    *area =
        (Area){MAX(limit->x0, area->x0), MAX(limit->y0, area->y0), MIN(limit->x1, area->x1), MIN(limit->y1, area->y1)};
    if (!(area->x0 < area->x1 && area->y0 < area->y1))
        return (PixelRect){0};
    return pixel_rect(round_down(area->x0), round_down(area->y0), round_up(area->x1), round_up(area->y1));
}

static inline Clip clip_of_pixels(PixelRect pixels)
{
    return pixel_rect_is_empty(pixels) ? (Clip){0}
                                       : (Clip){{pixels.x0, pixels.y0, pixels.x1, pixels.y1}, pixels, pixels};
}

static inline bool clip_is_whole(const Clip *clip)
{
    return pixel_rect_contains(clip->inner, clip->outer);
}

/* The inverse of `m`, with the centre of the first pixel of `bounds` as its origin. */
ALWAYS_INLINE Matrix invert_at(const Matrix *m, PixelRect bounds)
{
    double factor = 1 / (m->a * m->d - m->b * m->c), x = bounds.x0 + 0.5 - m->e, y = bounds.y0 + 0.5 - m->f;
    Matrix inverse = {m->d * factor, -m->b * factor, -m->c * factor, m->a * factor, 0, 0};
    inverse.e = inverse.a * x + inverse.c * y;
    inverse.f = inverse.b * x + inverse.d * y;
    return inverse;
}

ALWAYS_INLINE void set_steps(Item *item, const Matrix *to_box)
{
    item->u = (float)to_box->e;
    item->v = (float)to_box->f;
    item->du_dx = (float)to_box->a;
    item->dv_dx = (float)to_box->b;
    item->du_dy = (float)to_box->c;
    item->dv_dy = (float)to_box->d;
}

ALWAYS_INLINE void set_mapping(Item *item, const Matrix *to_box, const Area *edges)
{
    set_steps(item, to_box);
    item->u0 = (float)edges->x0;
    item->v0 = (float)edges->y0;
    item->u1 = (float)edges->x1;
    item->v1 = (float)edges->y1;
}

/* A rectangle of an image, a texel to a pixel, with its corner at (x, y). */
typedef struct {
    int x, y;
    PixelRect texels;
} Placed;

/* For the part of it that lies within `bounds`. */
ALWAYS_INLINE void item_set_blit(Item *item, Placed at, PixelRect bounds, uint32_t image, Pixel tint)
{
    *item = (Item){.bounds = bounds,
                   .texels = at.texels,
                   .color = tint,
                   .kind = ITEM_BLIT,
                   .image = image,
                   .u = (float)(int16_t)(bounds.x0 - at.x) + 0.5F,
                   .v = (float)(int16_t)(bounds.y0 - at.y) + 0.5F,
                   .du_dx = 1,
                   .dv_dy = 1,
                   .u1 = (float)pixel_rect_width(at.texels),
                   .v1 = (float)pixel_rect_height(at.texels)};
}

/* The same for a whole image of that size. */
ALWAYS_INLINE Item item_blit(PixelRect bounds, int x, int y, int width, int height, Pixel tint)
{
    Item item;
    item_set_blit(&item, (Placed){x, y, pixel_rect(0, 0, width, height)}, bounds, 0, tint);
    return item;
}

/* In items.c. Those that can fail set the planner's error. */
Clip clip_intersect(const Clip *clip, Area area);
bool planner_require_memory(Planner *planner, bool allocated);
bool planner_find_image(Planner *planner, Content *content, int level, uint32_t *index);
bool planner_claim_items(Planner *planner);
bool planner_list_stocked(Planner *planner, Stocked *entry);
void planner_blit(Planner *planner, Placed at, uint32_t image, Pixel tint);
void planner_append_split(Planner *planner, Item item);

/* Sets the entry's `image`. It may be NULL for want of memory. */
ALWAYS_INLINE bool planner_use_stocked(Planner *planner, Stocked *entry)
{
    if (entry)
        return entry->listed_in == planner->plan->stock.list || planner_list_stocked(planner, entry);
    planner_require_memory(planner, false);
    return false;
}

/* Room for one more item, or NULL. */
ALWAYS_INLINE Item *planner_push(Planner *planner)
{
    Plan *plan = planner->plan;
    if (plan->items.count == planner->claimed && !planner_claim_items(planner))
        return NULL;
    return &plan->items.items[plan->items.count++];
}

/* Appends an item as it is. */
ALWAYS_INLINE void planner_append(Planner *planner, const Item *item)
{
    Item *slot = planner_push(planner);
    if (slot)
        *slot = *item;
}

/* Adds an item whose bounds lie within the clip to the open group. A shape has been cut to the clip's exact edges. */
ALWAYS_INLINE void planner_draw(Planner *planner, const Item *item)
{
    if (item->is_shaped || pixel_rect_contains(planner->state.clip.inner, item->bounds))
        planner_append(planner, item);
    else
        planner_append_split(planner, *item);
    planner->drawn.bounds = pixel_rect_union(planner->drawn.bounds, item->bounds);
    planner->drawn.draws++;
}

/* Whether the open group is the frame, and that is transparent. */
static inline bool planner_is_blank(const Planner *planner)
{
    const Plan *plan = planner->plan;
    return !planner->groups && !plan->items.count && !plan->background && !plan->keeps_target;
}

/* The innermost open scope of at least that kind, or NULL. */
static inline const Scope *planner_find_scope(const Planner *planner, ScopeKind least)
{
    for (size_t i = planner->scopes.count; i-- > 0;)
        if (planner->scopes.items[i].kind >= least)
            return &planner->scopes.items[i];
    return NULL;
}

/* In box.c. The first gives the device area around a rectangle, and whether the rectangle is all of it. */
bool box_area(const Matrix *matrix, const RelumeRect *rect, Area *area);
int box_choose_level(const Content *content, const Matrix *to_texels, PixelRect texels);
void box_fill_clip(Planner *planner, Pixel color);
void box_fill(Planner *planner, const RelumeRect *rect, Pixel color);
void box_texture(Planner *planner, const BoundTexture *texture, const TextureOp *op);
void box_sprites(Planner *planner, const BoundTexture *texture, const RelumeSprites *sprites);

/* In shapes.c. `shape` has its path, stroke and rule, and `bounds` are around those. False if none of it is in `clip`.
 */
bool shape_add(Planner *planner, Shape shape, const Matrix *matrix, Area bounds, const Area *clip, uint32_t *index);
void shape_draw(Planner *planner, const ShapeOp *op, const Slots *slots);
void shape_draw_glyphs(Planner *planner, const GlyphsOp *op);

/* In paints.c: makes an item that has its bounds into that paint. False if it paints nothing. */
bool paint_item(Planner *planner, const Paint *paint, const Slots *slots, Item *item);

/* In groups.c. Each push opens a scope, or else sets the error. The next scope may move the one that is returned. */
Scope *scope_push(Planner *planner);
void scope_push_rect(Planner *planner, const RelumeRect *rect);
void scope_push_path(Planner *planner, const ShapeOp *op);
void scope_push_opacity(Planner *planner, uint32_t alpha);
void scope_push_blend(Planner *planner, RelumeBlend blend);
void scope_push_filter(Planner *planner, const StepsOp *filter);
void scope_push_picture(Planner *planner, const PictureOp *op);
void scope_pop(Planner *planner);

/* In recall.c. If the first gives false, the picture is to be planned, and the last called after it. */
bool recall_picture(Planner *planner, const PictureOp *op);
void recall_note_image(Planner *planner, PlanImage *image);
void recall_note_picture(Planner *planner);

/* In filters.c. The first gives all that can reach the clip through the filter. */
PixelRect filter_reach(const Planner *planner, const StepsOp *filter);
/* Replaces the items from `begin`, which lie within `drawn`, with their filtered image under the planner's state. */
void filter_items(Planner *planner, const StepsOp *filter, size_t begin, PixelRect drawn);
/* After a group has ended in the open one: moves that one's items to a layer, if they sample too many others. */
void filter_fold(Planner *planner);
void filter_backdrop(Planner *planner, const StepsOp *filter);
