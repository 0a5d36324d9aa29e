/* A scene's pushes and pops, and which of them need a group. */
#include "plan/planner.h"

#include <assert.h>
#include <string.h>

/* Groups nest, so there is a limit to what is moved to get rid of one. */
#define MAX_MOVED_ITEMS 4096

Scope *scope_push(Planner *planner)
{
    Scope *scope = ARRAY_PUSH(&planner->scopes);
    if (!scope) {
        planner_require_memory(planner, false);
        return NULL;
    }
    scope->before = planner->state;
    scope->kind = SCOPE_PLAIN;
    scope->is_paired = false;
    return scope;
}

/* The planner has the state that its content starts with. */
static void begin_group(Planner *planner, Scope *scope, ScopeKind kind)
{
    scope->kind = kind;
    scope->is_on_blank = planner_is_blank(planner);
    scope->begin = planner->plan->items.count;
    scope->outside = planner->drawn;
    scope->extent = planner->state.clip.outer;
    scope->alpha = 255;
    scope->blend = RELUME_SOURCE_OVER;
    planner->drawn = (Drawn){0};
    planner->groups++;
    if (kind != SCOPE_FILTER)
        planner_append(planner, &(Item){.kind = ITEM_GROUP_BEGIN});
}

/* The shape fades the edges, so the scissor must not. */
static void clip_to_shape(Planner *planner, Scope *scope, Shape shape, const Matrix *matrix, Area bounds)
{
    Clip *clip = &planner->state.clip, around = clip_of_pixels(clip->outer);
    if (!shape_add(planner, shape, matrix, bounds, &around.area, &scope->shape)) {
        *clip = (Clip){0};
        return;
    }
    *clip = clip_intersect(clip, clip_of_pixels(planner->plan->shapes.items[scope->shape].bounds).area);
    begin_group(planner, scope, SCOPE_CLIP);
}

static void clip_to_box(Planner *planner, Scope *scope, const Matrix *matrix, const RelumeRect *rect)
{
    static const Point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const uint8_t verbs[] = {VERB_MOVE, VERB_LINE, VERB_LINE, VERB_LINE};
    Matrix from_unit = matrix_multiply(matrix, &(Matrix){rect->width, 0, 0, rect->height, rect->x, rect->y});
    clip_to_shape(planner, scope, (Shape){.path = {corners, verbs, 4, 4}}, &from_unit, (Area){0, 0, 1, 1});
}

static void clip_to_rect(Planner *planner, Scope *scope, const RelumeRect *rect)
{
    DrawState *state = &planner->state;
    Area area;
    if (box_area(&state->matrix, rect, &area))
        state->clip = clip_intersect(&scope->before.clip, area);
    else
        clip_to_box(planner, scope, &state->matrix, rect);
}

void scope_push_rect(Planner *planner, const RelumeRect *rect)
{
    Scope *scope = scope_push(planner);
    if (scope)
        clip_to_rect(planner, scope, rect);
}

void scope_push_path(Planner *planner, const ShapeOp *op)
{
    Scope *scope = scope_push(planner);
    PathView path = shape_parts(op).path;
    Area box;
    if (scope && path_is_rect(path, &box))
        clip_to_rect(planner, scope, &(RelumeRect){box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0});
    else if (scope)
        clip_to_shape(planner, scope, (Shape){.path = path, .rule = op->rule}, &planner->state.matrix, op->bounds);
}

void scope_push_opacity(Planner *planner, uint32_t alpha)
{
    Scope *scope = scope_push(planner);
    if (!scope)
        return;
    if (alpha == 0)
        planner->state.clip = (Clip){0};
    begin_group(planner, scope, SCOPE_GROUP);
    scope->alpha = alpha;
}

void scope_push_blend(Planner *planner, RelumeBlend blend)
{
    Clip *clip = &planner->state.clip;
    /* Fading its content would not keep such a blend from the pixels that the clip only cuts. */
    bool needs_mask = !blend_is_bounded(blend) && !clip_is_whole(clip);
    Scope *scope = scope_push(planner);
    if (scope && needs_mask) {
        Area area = clip->area;
        *clip = clip_of_pixels(clip->outer);
        clip_to_box(planner, scope, &MATRIX_IDENTITY,
                    &(RelumeRect){area.x0, area.y0, area.x1 - area.x0, area.y1 - area.y0});
        scope = scope_push(planner);
    }
    if (!scope)
        return;
    begin_group(planner, scope, SCOPE_GROUP);
    scope->is_paired = needs_mask;
    scope->blend = blend;
}

void scope_push_filter(Planner *planner, const StepsOp *filter)
{
    Scope *scope = scope_push(planner);
    if (!scope)
        return;
    if (filter->count)
        planner->state.clip = clip_of_pixels(filter_reach(planner, filter));
    begin_group(planner, scope, filter->count ? SCOPE_FILTER : SCOPE_GROUP);
    scope->filter = filter;
}

void scope_push_picture(Planner *planner, const PictureOp *op)
{
    DrawState *state = &planner->state;
    Scope *scope = scope_push(planner);
    if (!scope)
        return;
    state->matrix = matrix_multiply(&scope->before.matrix, &(Matrix){1, 0, 0, 1, op->x, op->y});
    state->nearest = false;
    clip_to_rect(planner, scope, &(RelumeRect){0, 0, op->picture->width, op->picture->height});
    if ((scope = scope_push(planner))) {
        begin_group(planner, scope, SCOPE_PICTURE);
        scope->is_paired = true;
    }
}

/* Doing something to a group of one thing is the same as doing it to that thing, which needs no layer. */
static bool dissolve(Plan *plan, const Scope *scope, const Drawn *inside)
{
    Item *items = plan->items.items + scope->begin;
    size_t count = plan->items.count - scope->begin - 1;
    bool is_clip = scope->kind == SCOPE_CLIP;
    bool does_nothing = scope->kind == SCOPE_GROUP && scope->alpha == 255 && scope->blend == RELUME_SOURCE_OVER &&
                        count + inside->recalled <= MAX_MOVED_ITEMS;
    if ((inside->draws != 1 && !does_nothing) || inside->reads_below || !blend_is_direct(scope->blend) ||
        (is_clip && (!count || items[1].kind != ITEM_FILL || items[1].is_shaped)))
        return false;
    memmove(items, items + 1, count * sizeof *items);
    plan->items.count--;
    for (Item *item = items; !does_nothing && item < items + count; item++) {
        item->color = pixel_scale(item->color, scope->alpha);
        item->blend = scope->blend;
        if (is_clip) {
            item->is_shaped = true;
            item->shape = scope->shape;
        }
    }
    return true;
}

/* Over nothing, or from an opaque ground up, a picture's items give the same bytes without its group. */
static bool needs_no_group(const Item *begin, const Scope *scope, const Drawn *inside)
{
    return scope->is_on_blank || (!inside->reads_below && item_hides(begin + 1, inside->bounds));
}

/* A clip does not isolate its content. Where that matters, its layer starts as a copy and goes back as one. */
static void close_group(Planner *planner, const Scope *scope, const Drawn *inside)
{
    Plan *plan = planner->plan;
    Item *begin = &plan->items.items[scope->begin];
    Item end = {.kind = ITEM_GROUP_END,
                .bounds = inside->bounds,
                .color = pixel_scale(PIXEL_WHITE, scope->alpha),
                .blend = scope->blend};
    if (scope->kind == SCOPE_PICTURE && plan->items.count > scope->begin + 1) {
        begin->extent = (uint32_t)(plan->items.count - scope->begin - 1);
        begin->area = inside->bounds;
        plan->has_pictures = true;
        if (needs_no_group(begin, scope, inside)) {
            begin->kind = ITEM_PICTURE;
            return;
        }
    }
    begin->bounds = inside->bounds;
    plan->has_groups = true;
    if (scope->kind == SCOPE_CLIP) {
        begin->blend = end.blend = inside->reads_below ? RELUME_COPY : RELUME_SOURCE_OVER;
        end.is_shaped = true;
        end.shape = scope->shape;
    }
    planner_append(planner, &end);
}

static void end_group(Planner *planner, const Scope *scope)
{
    Drawn inside = planner->drawn, *outside = &planner->drawn;
    *outside = scope->outside;
    planner->groups--;
    if (!blend_is_bounded(scope->blend))
        inside = (Drawn){scope->extent, 2, inside.recalled, inside.results, true};
    if (pixel_rect_is_empty(inside.bounds)) {
        planner->plan->items.count = scope->begin;
    } else if (scope->kind == SCOPE_FILTER) {
        filter_items(planner, scope->filter, scope->begin, inside.bounds);
    } else {
        if (!dissolve(planner->plan, scope, &inside)) {
            close_group(planner, scope, &inside);
            inside.draws = 2; /* its items overlap */
        }
        outside->bounds = pixel_rect_union(outside->bounds, inside.bounds);
        outside->draws += inside.draws;
        outside->recalled += inside.recalled;
        outside->results += inside.results;
        outside->reads_below |= scope->kind == SCOPE_CLIP ? inside.reads_below : scope->blend != RELUME_SOURCE_OVER;
    }
}

void scope_pop(Planner *planner)
{
    for (bool goes_on = true; goes_on && !planner->error.code;) {
        assert(planner->scopes.count > 0 && planner->scopes.items); /* the builder pairs every pop with a push */
        const Scope *scope = &planner->scopes.items[--planner->scopes.count];
        planner->state = scope->before;
        if (scope->kind != SCOPE_PLAIN) {
            end_group(planner, scope);
            filter_fold(planner);
        }
        goes_on = scope->is_paired;
    }
}
