/* Walks a scene's pushes and pops, and decides which of them need a layer. */
#include "plan/planner.h"

#include "base/error.h"
#include "base/thread.h"
#include "picture/picture.h"

#include <assert.h>
#include <stdlib.h>

/* An open push. One that makes a group remembers the enclosing group too. */
typedef struct {
    DrawState before;
    bool is_group;
    uint32_t alpha;
    const RelumeRect *mask; /* of a group that is a turned clip */
    size_t begin;           /* the index of the group's first item */
    PixelRect drawn;
    size_t draws;
} Scope;

typedef struct {
    Planner planner;
    const atomic_bool *interrupted;
    ARRAY(Scope) scopes;
    int groups;
} Walk;

/* Once true it stays so, and the plan is left unfinished. */
static bool has_stopped(const Walk *walk)
{
    return walk->planner.out_of_memory || *walk->interrupted;
}

static void begin_group(Walk *walk, Scope *scope, uint32_t alpha, const RelumeRect *mask)
{
    Planner *planner = &walk->planner;
    scope->is_group = true;
    scope->alpha = alpha;
    scope->mask = mask;
    scope->begin = planner->plan->items.count;
    scope->drawn = planner->drawn;
    scope->draws = planner->draws;
    planner->drawn = (PixelRect){0};
    planner->draws = 0;
    planner_append(planner, &(Item){.kind = ITEM_GROUP_BEGIN});
    walk->groups++;
}

/* Fading one thing as a group is the same as fading the thing itself, which needs no layer. */
static void dissolve_group(Plan *plan, size_t begin, uint32_t alpha)
{
    plan->items.count--;
    for (size_t i = begin; i < plan->items.count; i++) {
        plan->items.items[i] = plan->items.items[i + 1];
        plan->items.items[i].color = pixel_scale(plan->items.items[i].color, alpha);
    }
}

static void end_group(Walk *walk, const Scope *scope)
{
    Planner *planner = &walk->planner;
    Plan *plan = planner->plan;
    PixelRect bounds = planner->drawn;
    bool is_clip = scope->mask;
    uint32_t alpha = scope->alpha;
    Item mask = {.kind = ITEM_MASK, .color = PIXEL_WHITE};
    size_t draws = planner->draws;

    if (!draws || (is_clip && !box_shape(&planner->state.matrix, scope->mask, bounds, &mask))) {
        plan->items.count = scope->begin;
        draws = 0;
    } else if (draws == 1 && !is_clip) {
        dissolve_group(plan, scope->begin, alpha);
    } else {
        plan->items.items[scope->begin].bounds = bounds;
        if (is_clip)
            planner_append(planner, &mask);
        planner_append(planner,
                       &(Item){.kind = ITEM_GROUP_END, .bounds = bounds, .color = pixel_scale(PIXEL_WHITE, alpha)});
        plan->group_depth = MAX(plan->group_depth, walk->groups);
        draws = 2; /* its items overlap */
    }
    planner->drawn = draws ? pixel_rect_union(scope->drawn, bounds) : scope->drawn;
    planner->draws = scope->draws + draws;
    walk->groups--;
}

/* NULL when memory has run out. The next scope may move it. */
static Scope *open_scope(Walk *walk)
{
    Scope *scope = ARRAY_PUSH(&walk->scopes);
    if (!scope) {
        walk->planner.out_of_memory = true;
        return NULL;
    }
    scope->before = walk->planner.state;
    scope->is_group = false;
    return scope;
}

static void clip_to(Walk *walk, Scope *scope, const RelumeRect *rect)
{
    DrawState *state = &walk->planner.state;
    Area area;
    if (!box_area(&state->matrix, rect, &area)) {
        /* The mask fades the edges, so the scissor must not. */
        PixelRect around = clip_intersect(&state->clip, area).outer;
        area = (Area){around.x0, around.y0, around.x1, around.y1};
        begin_group(walk, scope, 255, rect);
    }
    state->clip = clip_intersect(&scope->before.clip, area);
}

static void push(Walk *walk, const Op *op)
{
    DrawState *state = &walk->planner.state;
    Scope *scope = open_scope(walk);
    if (!scope)
        return;
    if (op->kind == OP_PUSH_TRANSFORM) {
        state->matrix = matrix_multiply(&scope->before.matrix, op_payload(op));
    } else if (op->kind == OP_PUSH_SAMPLING) {
        state->nearest = *(const RelumeSampling *)op_payload(op) == RELUME_NEAREST;
    } else if (op->kind == OP_PUSH_OPACITY) {
        uint32_t alpha = *(const uint32_t *)op_payload(op);
        if (alpha == 0)
            state->clip = (Clip){0};
        else if (alpha < 255)
            begin_group(walk, scope, alpha, NULL);
    } else {
        clip_to(walk, scope, op_payload(op));
    }
}

static void pop(Walk *walk)
{
    assert(walk->scopes.count > 0 && walk->scopes.items); /* the builder pairs every pop with a push */
    const Scope *scope = &walk->scopes.items[--walk->scopes.count];
    if (scope->is_group)
        end_group(walk, scope);
    walk->planner.state = scope->before;
}

static void start_over(Plan *plan, Pixel background)
{
    plan->keeps_target = false;
    plan->background = background;
    plan->items.count = 0;
    plan->group_depth = 0;
    for (; plan->images.count; plan->images.count--) {
        size_t index = plan->images.count - 1;
        map_remove(&plan->image_indices, map_find(&plan->image_indices, plan->images.items[index].key));
    }
}

static void add_color(Walk *walk, Pixel color)
{
    Plan *plan = walk->planner.plan;
    bool everywhere = !walk->groups &&
                      pixel_rect_contains(walk->planner.state.clip.inner, pixel_rect(0, 0, plan->width, plan->height));
    bool is_blank = !plan->items.count && !plan->background && !plan->keeps_target;
    if (everywhere && (color >> 24 == 0xff || is_blank))
        start_over(plan, color);
    else
        box_fill_clip(&walk->planner, color);
}

static void walk_scene(Walk *walk, const RelumeScene *scene, const BoundTexture *textures);

static void add_picture(Walk *walk, const PictureOp *op)
{
    DrawState *state = &walk->planner.state;
    const RelumeRect bounds = {0, 0, op->picture->width, op->picture->height};
    Scope *scope = open_scope(walk);
    if (!scope)
        return;
    state->matrix = matrix_multiply(&scope->before.matrix, &(Matrix){1, 0, 0, 1, op->x, op->y});
    state->nearest = false;
    clip_to(walk, scope, &bounds);
    if (!scope->is_group)
        begin_group(walk, scope, 255, NULL);
    if (!pixel_rect_is_empty(state->clip.outer))
        walk_scene(walk, op->picture->scene, op->picture->textures);
    if (!has_stopped(walk))
        pop(walk);
}

/* Returns the last operation that it took. */
static const Op *step(Walk *walk, const Op *op, const BoundTexture *textures)
{
    const void *payload = op_payload(op);
    switch ((OpKind)op->kind) {
    case OP_PUSH_CLIP:
        /* A clip that holds only a colour is how a scene says "rectangle". Its pop is still to come, so look ahead. */
        if (op_next(op)->kind == OP_COLOR && op_next(op_next(op))->kind == OP_POP) {
            box_fill(&walk->planner, payload, pixel_from_color(*(const RelumeColor *)op_payload(op_next(op))));
            return op_next(op_next(op));
        }
        push(walk, op);
        break;
    case OP_PUSH_TRANSFORM:
    case OP_PUSH_SAMPLING:
    case OP_PUSH_OPACITY:
        push(walk, op);
        break;
    case OP_POP:
        pop(walk);
        break;
    case OP_COLOR:
        add_color(walk, pixel_from_color(*(const RelumeColor *)payload));
        break;
    case OP_TEXTURE:
        box_texture(&walk->planner, &textures[((const TextureOp *)payload)->slot], payload);
        break;
    case OP_SPRITES: {
        RelumeSprites sprites = sprites_of(payload);
        box_sprites(&walk->planner, &textures[((const SpritesOp *)payload)->slot], &sprites);
        break;
    }
    case OP_PICTURE:
        add_picture(walk, payload);
        break;
    }
    return op;
}

static void walk_scene(Walk *walk, const RelumeScene *scene, const BoundTexture *textures)
{
    for (const Op *op = scene_begin(scene), *end = scene_end(scene); op != end && !has_stopped(walk);)
        op = op_next(step(walk, op, textures));
}

RelumeStatus plan_build(Plan *plan, const RelumeScene *scene, const BoundTexture *textures, PlanFrame frame,
                        RelumeError *error)
{
    start_over(plan, 0);
    plan->width = frame.width;
    plan->height = frame.height;
    plan->keeps_target = frame.keeps_target;
    PixelRect all = pixel_rect(0, 0, frame.width, frame.height);
    DrawState state = {.matrix = {frame.scale, 0, 0, frame.scale, 0, 0},
                       .clip = {{0, 0, frame.width, frame.height}, all, all}};
    Walk walk = {.planner = {.plan = plan, .state = state}, .interrupted = thread_interruption()};
    walk_scene(&walk, scene, textures);
    free(walk.scopes.items);
    return walk.planner.out_of_memory ? FAIL_MEMORY(error) : *walk.interrupted ? FAIL_INTERRUPTED(error) : RELUME_OK;
}

PixelRect plan_crop(Plan *plan)
{
    if (!plan->keeps_target)
        return pixel_rect(0, 0, plan->width, plan->height);
    PixelRect changed = {0};
    for (size_t i = 0; i < plan->items.count; i++)
        changed = pixel_rect_union(changed, plan->items.items[i].bounds);
    for (size_t i = 0; i < plan->items.count; i++) {
        PixelRect *at = &plan->items.items[i].bounds;
        *at = pixel_rect(at->x0 - changed.x0, at->y0 - changed.y0, at->x1 - changed.x0, at->y1 - changed.y0);
    }
    plan->width = changed.x1 - changed.x0;
    plan->height = changed.y1 - changed.y0;
    return changed;
}

void plan_finish(Plan *plan)
{
    free(plan->items.items);
    free(plan->images.items);
    map_finish(&plan->image_indices);
    *plan = (Plan){0};
}
