/*
 * Turns filters into layers. Each step takes the last items of the plan, moves them to a layer, and leaves items that
 * draw its own result in their place. A wide blur is a narrow one of a smaller image, so its cost does not grow.
 */
#include "plan/planner.h"

#include "base/error.h"
#include "geometry/areas.h"
#include "plan/hashes.h"

#include <string.h>

#define MAX_LAYER_WORK ((uint64_t)1 << 30)

/* What keeping an item in a layer counts for, in pixels. */
#define ITEM_WORK 64

/* All the layers that one pass samples are alive at once. Past this many pixels and four frames, the pass is split. */
#define MAX_RESULTS (8 << 20)

/* A blur below this changes no 8-bit value. */
#define LEAST_DEVIATION 0.2

/* Nor does a blur that is slanted by less than this look different. */
#define LEAST_SLOPE (1.0 / 128)

/* In square pixels: about how much an image is blurred by shearing it and shearing it back. */
#define SHEAR_VARIANCE (1.0 / 3)

/* The last items of the plan. */
typedef struct {
    Planner *planner;
    size_t begin;
    PixelRect bounds;
    bool is_backdrop; /* it has no transparent outside: its edges go on */
} Tail;

/* A layer, and where its texels lie. */
typedef struct {
    uint32_t layer;
    int width, height;
    double x, y;
    int texel_width, texel_height;
    const Matrix *slant; /* moves it from there; NULL for none */
    int bleed;           /* its edges go on for this many pixels */
} Sprite;

/* A blur along one axis. */
typedef struct {
    int texel, radius; /* the blur is made on texels of that many pixels, and reaches that many of them */
    float deviation;
} Axis;

static Axis axis_of(double sigma)
{
    if (!(sigma >= LEAST_DEVIATION))
        return (Axis){1, 0, 0};
    Axis axis = {1, 0, 0};
    while (MIN(sigma, MAX_BLUR) > MAX_DEVIATION * axis.texel)
        axis.texel *= 2;
    sigma = MIN(sigma, MAX_BLUR) / axis.texel;
    /* Shrinking and enlarging blur it by half a texel. */
    axis.deviation = (float)(axis.texel > 1 ? sqrt(sigma * sigma - 0.25) : sigma);
    axis.radius = (int)ceilf(3 * axis.deviation);
    return axis;
}

static void axes_of(const Matrix *m, const FilterStep *step, Axis axes[2])
{
    axes[0] = axis_of(step->sigma * hypot(m->a, m->c));
    axes[1] = axis_of(step->sigma * hypot(m->b, m->d));
}

static int reach_of(const Axis axes[2])
{
    return MAX((axes[0].radius + 1) * axes[0].texel, (axes[1].radius + 1) * axes[1].texel);
}

/*
 * Under a skew a blur spreads along a slanted ellipse. Gives the shear that makes that upright, about the middle of
 * `at`, and the axes there. It slides by at most a pixel for each pixel. False if there is no need, or no room.
 */
static bool find_shear(const Matrix *m, const FilterStep *step, PixelRect at, Matrix *shear, Axis axes[2])
{
    double xx = m->a * m->a + m->c * m->c, yy = m->b * m->b + m->d * m->d, xy = m->a * m->b + m->c * m->d;
    double slope = xy / MAX(xx, yy);
    double slide = fabs(slope) * (xx > yy ? pixel_rect_width(at) : pixel_rect_height(at));
    double variance = (double)step->sigma * step->sigma;
    if (!(fabs(slope) > LEAST_SLOPE && variance * fabs(xy) > SHEAR_VARIANCE) ||
        slide + 2 * reach_of(axes) + (xx > yy ? pixel_rect_height(at) : pixel_rect_width(at)) > RELUME_MAX_SIDE)
        return false;
    Point centre = {(at.x0 + at.x1) / 2.0, (at.y0 + at.y1) / 2.0};
    *shear = xx > yy ? (Matrix){1, -slope, 0, 1, 0, slope * centre.x} : (Matrix){1, 0, -slope, 1, slope * centre.y, 0};
    axes[xx > yy] = axis_of(sqrt(MAX(variance * (MIN(xx, yy) - slope * xy) - SHEAR_VARIANCE, 0)));
    return true;
}

static Point offset_of(const Matrix *m, const FilterStep *step)
{
    Point offset = {m->a * step->dx + m->c * step->dy, m->b * step->dx + m->d * step->dy};
    return step->kind == FILTER_DROP_SHADOW
               ? (Point){CLAMP(offset.x, -FAR / 2, FAR / 2), CLAMP(offset.y, -FAR / 2, FAR / 2)}
               : (Point){0};
}

PixelRect filter_reach(const Planner *planner, const StepsOp *filter)
{
    const Matrix *m = &planner->state.matrix;
    Area area = clip_of_pixels(planner->state.clip.outer).area;
    if (pixel_rect_is_empty(planner->state.clip.outer))
        return (PixelRect){0};
    for (const FilterStep *step = filter->steps; step < filter->steps + filter->count; step++) {
        Axis axes[2];
        axes_of(m, step, axes);
        Point offset = offset_of(m, step);
        double across = (axes[0].radius + 2) * axes[0].texel - 2, down = (axes[1].radius + 2) * axes[1].texel - 2;
        /* Each shadow is sampled between the pixels on either side of its offset. */
        area = (Area){area.x0 - across - ceil(MAX(offset.x, 0)), area.y0 - down - ceil(MAX(offset.y, 0)),
                      area.x1 + across - floor(MIN(offset.x, 0)), area.y1 + down - floor(MIN(offset.y, 0))};
    }
    return cut_area(&area, &(Area){-MAX_OVERHANG, -MAX_OVERHANG, planner->frame.width + MAX_OVERHANG,
                                   planner->frame.height + MAX_OVERHANG});
}

static bool add_work(Planner *planner, uint64_t work)
{
    if ((planner->layer_work += work) > MAX_LAYER_WORK && !planner->error.code)
        error_set(&planner->error, RELUME_ERR_LIMIT,
                  "the scene's filters and shadows cover more than the limit of a thousand million pixels");
    return !planner->error.code;
}

/* A layer that is the same as an earlier one is that one. After a failure it gives any index. */
static uint32_t add_layer(Planner *planner, const Item *items, size_t count, PixelRect area)
{
    Plan *plan = planner->plan;
    uint64_t key = (uint64_t)pixel_rect_width(area) << 16 | (uint64_t)pixel_rect_height(area);
    for (size_t i = 0; i < count && !planner->error.code; i++) {
        key = hash_chain(key, plan_hash_place(plan_hash_item(plan, &items[i]), &items[i], area));
        if (items[i].kind == ITEM_RECALLED)
            recall_want(&plan->recall, items[i].image, true);
    }
    MapEntry *entry = map_find(&plan->layer_indices, key = hash_key(key));
    if (entry)
        return (uint32_t)entry->index;
    /* The least that a layer counts for keeps their number within an item's field. */
    uint64_t pixels = MAX((uint64_t)pixel_rect_area(area), MAX_LAYER_WORK >> (ITEM_IMAGE_BITS - 1));
    size_t first = plan->layer_items.count;
    if (!add_work(planner, pixels + count * ITEM_WORK))
        return 0;
    if (!ARRAY_RESERVE(&plan->layers, plan->layers.count + 1) ||
        !ARRAY_RESERVE(&plan->layer_items, first + count + 1) || !(entry = map_insert(&plan->layer_indices, key)))
        return planner_require_memory(planner, false);
    if (count)
        memcpy(plan->layer_items.items + first, items, count * sizeof *items);
    plan->layer_items.count += count;
    entry->index = plan->layers.count++;
    plan->layers.items[entry->index] = (Layer){area, first, count, key, false};
    return (uint32_t)entry->index;
}

/* Empties the tail into a layer of that area. */
static Sprite take_tail(Tail *tail, PixelRect area)
{
    Plan *plan = tail->planner->plan;
    size_t count = plan->items.count - tail->begin;
    const Item *items = count ? plan->items.items + tail->begin : NULL;
    Sprite sprite = {0, pixel_rect_width(area), pixel_rect_height(area), area.x0, area.y0, 1, 1, NULL, 0};
    bool is_layer = count == 1 && items->kind == ITEM_BLIT && items->from_layer && items->color == PIXEL_WHITE &&
                    items->blend == RELUME_SOURCE_OVER && memcmp(&items->bounds, &area, sizeof area) == 0 &&
                    pixel_rect_area(items->texels) == pixel_rect_area(area);
    sprite.layer = is_layer ? items->image : add_layer(tail->planner, items, count, area);
    plan->items.count = tail->begin;
    tail->bounds = (PixelRect){0};
    return sprite;
}

/* Makes the sprite the result of one item that samples it, and that fills a layer of this size. */
static void transform_sprite(Planner *planner, Sprite *sprite, Item item, int width, int height)
{
    item.bounds = pixel_rect(0, 0, width, height);
    item.texels = pixel_rect(0, 0, sprite->width, sprite->height);
    item.color = PIXEL_WHITE;
    item.from_layer = true;
    item.image = sprite->layer;
    sprite->layer = add_layer(planner, &item, 1, item.bounds);
    sprite->width = width;
    sprite->height = height;
}

static const Area everywhere = {-FAR, -FAR, FAR, FAR};

/* Halves it along the axes that need it. The last halving adds the margin that the blur spreads into. */
static void shrink(Planner *planner, Sprite *sprite, const Axis axes[2], bool adds_margin)
{
    while (sprite->texel_width < axes[0].texel || sprite->texel_height < axes[1].texel) {
        int across = sprite->texel_width < axes[0].texel ? 2 : 1, down = sprite->texel_height < axes[1].texel ? 2 : 1;
        sprite->texel_width *= across;
        sprite->texel_height *= down;
        bool is_last = adds_margin && sprite->texel_width == axes[0].texel && sprite->texel_height == axes[1].texel;
        int left = is_last ? axes[0].radius + 1 : 0, top = is_last ? axes[1].radius + 1 : 0;
        Item item = {.kind = ITEM_LINEAR};
        set_mapping(&item, &(Matrix){across, 0, 0, down, (0.5 - left) * across, (0.5 - top) * down},
                    is_last ? &(Area){0, 0, sprite->width, sprite->height} : &everywhere);
        transform_sprite(planner, sprite, item, (sprite->width + across - 1) / across + 2 * left,
                         (sprite->height + down - 1) / down + 2 * top);
        sprite->x -= left * sprite->texel_width;
        sprite->y -= top * sprite->texel_height;
    }
}

/* The area that a blur needs of the tail: whole texels, with a transparent margin unless shrinking adds it. */
static PixelRect blur_area(const Tail *tail, const Axis axes[2])
{
    PixelRect at = tail->bounds;
    if (tail->is_backdrop)
        return at;
    if (axes[0].texel * axes[1].texel == 1)
        return pixel_rect(at.x0 - axes[0].radius - 1, at.y0 - axes[1].radius - 1, at.x1 + axes[0].radius + 1,
                          at.y1 + axes[1].radius + 1);
    return pixel_rect(at.x0, at.y0, at.x0 + ROUND_UP(pixel_rect_width(at), axes[0].texel),
                      at.y0 + ROUND_UP(pixel_rect_height(at), axes[1].texel));
}

static Sprite blur(const Tail *tail, Sprite sprite, const Axis axes[2], bool whitens)
{
    Planner *planner = tail->planner;
    shrink(planner, &sprite, axes, !tail->is_backdrop);
    if (axes[0].radius || whitens)
        transform_sprite(planner, &sprite, (Item){.kind = ITEM_BLUR, .du_dx = axes[0].deviation, .p0 = whitens},
                         sprite.width, sprite.height);
    if (axes[1].radius)
        transform_sprite(planner, &sprite, (Item){.kind = ITEM_BLUR, .dv_dy = axes[1].deviation, .p0 = whitens},
                         sprite.width, sprite.height);
    return sprite;
}

/* The item that draws the sprite within `limit`. Its bounds may be empty. */
static Item sprite_item(Sprite sprite, const Area *limit, Pixel tint)
{
    Matrix place = {sprite.texel_width, 0, 0, sprite.texel_height, sprite.x, sprite.y};
    if (sprite.slant)
        place = matrix_multiply(sprite.slant, &place);
    Area area = area_grow(matrix_apply_area(&place, (Area){0, 0, sprite.width, sprite.height}), sprite.bleed);
    PixelRect bounds = cut_area(&area, limit);
    if (pixel_rect_is_empty(bounds))
        return (Item){0};
    Item item = item_blit(bounds, round_down(sprite.x), round_down(sprite.y), sprite.width, sprite.height, tint);
    if (sprite.slant || sprite.texel_width * sprite.texel_height > 1 || !is_whole(sprite.x) || !is_whole(sprite.y)) {
        Matrix inverse = invert_at(&place, bounds);
        item.kind = ITEM_LINEAR;
        set_mapping(&item, &inverse, &everywhere);
    }
    item.from_layer = true;
    item.image = sprite.layer;
    return item;
}

/* Adds it to the tail, under the planner's clip. */
static void draw_sprite(Tail *tail, Sprite sprite, Pixel tint, RelumeBlend blend)
{
    Planner *planner = tail->planner;
    Item item = sprite_item(sprite, &planner->state.clip.area, tint);
    if (pixel_rect_is_empty(item.bounds) || !tint || planner->error.code)
        return;
    item.blend = blend;
    tail->bounds = pixel_rect_union(tail->bounds, item.bounds);
    planner_draw(planner, &item);
}

/* Leaves the tail sheared, and gives what it was. What lies outside a layer is its edge, hence the margin. */
static Sprite shear_tail(Tail *tail, const Matrix *shear, int reach)
{
    PixelRect at = tail->bounds;
    int margin = !tail->is_backdrop;
    Sprite source = take_tail(tail, pixel_rect(at.x0 - margin, at.y0 - margin, at.x1 + margin, at.y1 + margin));
    Sprite sheared = source;
    sheared.slant = shear;
    sheared.bleed = tail->is_backdrop ? reach : 0;
    Item item = sprite_item(sheared, &(Area){-INT16_MAX, -INT16_MAX, INT16_MAX, INT16_MAX}, PIXEL_WHITE);
    tail->bounds = item.bounds;
    planner_append(tail->planner, &item);
    return source;
}

/* No alpha depends on a colour, so things that differ only in colour can share a shadow. */
static void whiten(const Tail *tail)
{
    Plan *plan = tail->planner->plan;
    for (size_t i = tail->begin; i < plan->items.count; i++)
        plan->items.items[i].color = pixel_scale(PIXEL_WHITE, plan->items.items[i].color >> 24);
}

static void apply_blur(Tail *tail, const FilterStep *step)
{
    const Matrix *m = &tail->planner->state.matrix;
    bool is_shadow = step->kind != FILTER_BLUR;
    if (step->kind == FILTER_SHADOW)
        whiten(tail);
    Axis axes[2];
    axes_of(m, step, axes);
    Matrix shear, back;
    bool is_slanted = find_shear(m, step, tail->bounds, &shear, axes);
    Sprite source = is_slanted ? shear_tail(tail, &shear, reach_of(axes)) : take_tail(tail, blur_area(tail, axes));
    if (tail->planner->error.code)
        return;
    Sprite blurred = blur(tail, is_slanted ? take_tail(tail, blur_area(tail, axes)) : source, axes, is_shadow);
    Point offset = offset_of(m, step);
    if (is_slanted) {
        back = (Matrix){1, -shear.b, -shear.c, 1, offset.x - shear.e, offset.y - shear.f};
        blurred.slant = &back;
    } else {
        blurred.x += offset.x;
        blurred.y += offset.y;
    }
    draw_sprite(tail, blurred, is_shadow ? pixel_from_color(step->color) : PIXEL_WHITE, RELUME_SOURCE_OVER);
    if (step->kind == FILTER_DROP_SHADOW)
        draw_sprite(tail, source, PIXEL_WHITE, RELUME_SOURCE_OVER);
}

static bool spreads(const FilterStep *step)
{
    return step->kind == FILTER_BLUR || step->kind == FILTER_SHADOW || step->kind == FILTER_DROP_SHADOW;
}

static void apply_step(Tail *tail, const FilterStep *step)
{
    Planner *planner = tail->planner;
    if (pixel_rect_is_empty(tail->bounds))
        return;
    if (spreads(step)) {
        apply_blur(tail, step);
        return;
    }
    Sprite sprite = take_tail(tail, tail->bounds);
    if (step->kind != FILTER_OPACITY) {
        Item item = {.kind = step->kind == FILTER_COLOR ? ITEM_RECOLOR : ITEM_RECOLOR_LINEAR, .offset = step->offset};
        memcpy(item.matrix, step->matrix, sizeof item.matrix);
        transform_sprite(planner, &sprite, item, sprite.width, sprite.height);
    }
    uint32_t alpha = step->kind == FILTER_OPACITY ? step->color & 0xff : 255;
    draw_sprite(tail, sprite, pixel_scale(PIXEL_WHITE, alpha), RELUME_SOURCE_OVER);
}

/*
 * Applies the filter's first so many steps. What they draw is not yet part of the open group. It is cut to `reach`
 * while a later step spreads, and then to the pixels of the clip.
 */
static void apply_steps(Tail *tail, const StepsOp *filter, size_t count, PixelRect reach)
{
    Planner *planner = tail->planner;
    Clip clip = planner->state.clip;
    Drawn drawn = planner->drawn;
    size_t last = filter->count - 1;
    while (last && !spreads(&filter->steps[last]))
        last--;
    for (size_t i = 0; i < count; i++) {
        planner->state.clip = clip_of_pixels(i < last ? reach : pixel_rect_intersection(reach, clip.outer));
        apply_step(tail, &filter->steps[i]);
    }
    planner->state.clip = clip;
    planner->drawn = drawn;
}

static void mark_results(const Tail *tail)
{
    Planner *planner = tail->planner;
    Plan *plan = planner->plan;
    for (size_t i = tail->begin; i < plan->items.count && !planner->error.code; i++) {
        Layer *layer = plan->items.items[i].from_layer ? &plan->layers.items[plan->items.items[i].image] : NULL;
        if (layer && !layer->is_result) {
            layer->is_result = true;
            planner->drawn.results += pixel_rect_area(layer->area);
        }
    }
}

void filter_fold(Planner *planner)
{
    Drawn *drawn = &planner->drawn;
    if (drawn->results + planner->recalled_results <= MAX_RESULTS + 4 * pixel_rect_area(planner->plan->area) ||
        planner->error.code)
        return;
    /* Folding changes the rounding, so where it happens must not depend on what is recalled. */
    if (planner->recalled_results) {
        recall_want_all(&planner->plan->recall);
        planner->recalled_results = 0;
        return;
    }
    const Scope *scope = planner_find_scope(planner, SCOPE_CLIP);
    if (drawn->reads_below && (!scope || scope->kind == SCOPE_CLIP))
        return;
    Tail tail = {planner, scope ? scope->begin + (scope->kind != SCOPE_FILTER) : 0, drawn->bounds, false};
    Sprite sprite = take_tail(&tail, drawn->bounds);
    Item item = item_blit(drawn->bounds, drawn->bounds.x0, drawn->bounds.y0, sprite.width, sprite.height, PIXEL_WHITE);
    item.from_layer = true;
    item.image = sprite.layer;
    planner_append(planner, &item);
    drawn->results = 0;
    planner->folds++;
    mark_results(&tail);
}

void filter_items(Planner *planner, const StepsOp *filter, size_t begin, PixelRect drawn)
{
    Tail tail = {planner, begin, drawn, false};
    apply_steps(&tail, filter, filter->count - 1, filter_reach(planner, filter));
    apply_step(&tail, &filter->steps[filter->count - 1]);
    mark_results(&tail);
}

/* The items that lie below all others, where the enclosing group is the frame. */
static void append_ground(Planner *planner, PixelRect area)
{
    const Plan *plan = planner->plan;
    Content *target = plan->keeps_target ? planner->frame.target : NULL;
    Item item = {.bounds = area, .color = target ? target->color : plan->background};
    uint32_t image;
    if (target && !content_is_color(target) && planner_find_image(planner, target, 0, &image)) {
        item = item_blit(area, 0, 0, target->width, target->height, PIXEL_WHITE);
        item.image = image;
    }
    if (item.color)
        planner_append(planner, &item);
}

static void append_clip(Planner *planner, const Scope *scope, ItemKind kind)
{
    Item item = {.kind = kind,
                 .bounds = scope->extent,
                 .color = PIXEL_WHITE,
                 .blend = RELUME_COPY,
                 .is_shaped = kind == ITEM_GROUP_END};
    if (scope->kind != SCOPE_CLIP)
        return;
    planner->plan->has_groups = true;
    item.shape = item.is_shaped ? scope->shape : 0;
    planner_append(planner, &item);
}

/*
 * A backdrop is drawn once more, from a copy of its items. So no executor reads across bands or the edge of the damage,
 * and the hash of the layer covers all that it depends on.
 */
static Tail copy_backdrop(Planner *planner, PixelRect reach)
{
    Plan *plan = planner->plan;
    const Scope *group = planner_find_scope(planner, SCOPE_GROUP);
    Tail tail = {planner, plan->items.count, pixel_rect_intersection(reach, group ? group->extent : plan->area), true};
    if (!group)
        append_ground(planner, tail.bounds);
    size_t first = group ? group->begin : 0;
    const Scope *clips = group ? group + 1 : planner->scopes.items;
    size_t clip_count = planner->scopes.count - (group ? (size_t)(clips - planner->scopes.items) : 0), entered = 0;
    for (size_t i = add_work(planner, tail.begin - first + clip_count) ? first : tail.begin; i < tail.begin; i++) {
        Item item = plan->items.items[i];
        /* A group that is still open has no bounds yet. A clip among those is begun again once it has content. */
        if (pixel_rect_is_empty(item.bounds) || !pixel_rect_overlaps(item.bounds, tail.bounds))
            continue;
        for (; entered < clip_count && (clips[entered].kind != SCOPE_CLIP || clips[entered].begin < i); entered++)
            append_clip(planner, &clips[entered], ITEM_GROUP_BEGIN);
        planner_append(planner, &item);
    }
    while (entered--)
        append_clip(planner, &clips[entered], ITEM_GROUP_END);
    return tail;
}

void filter_backdrop(Planner *planner, const StepsOp *filter)
{
    const Clip *clip = &planner->state.clip;
    if (!filter->count || pixel_rect_is_empty(clip->outer))
        return;
    Tail tail = copy_backdrop(planner, filter_reach(planner, filter));
    apply_steps(&tail, filter, filter->count, tail.bounds);
    Sprite result = take_tail(&tail, clip->outer);
    planner_draw(planner, &(Item){.bounds = clip->outer, .color = PIXEL_WHITE, .blend = RELUME_DESTINATION_OUT});
    draw_sprite(&tail, result, PIXEL_WHITE, clip_is_whole(clip) ? RELUME_SOURCE_OVER : RELUME_LIGHTER);
    planner->drawn.reads_below = true;
    mark_results(&tail);
}
