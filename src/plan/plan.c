/* Walks a scene's pushes and pops, and decides which of them need a layer. */
#include "plan/planner.h"

#include "base/error.h"

#include <assert.h>
#include <stdlib.h>

/* An open push. One that makes a group remembers the enclosing group too. */
typedef struct {
    DrawState before;
    const Op *group; /* the push, if it made a group */
    size_t begin;    /* the index of the group's first item */
    PixelRect drawn;
    size_t draws;
} Scope;

typedef struct {
    Planner planner;
    const PlanTexture *textures;
    ARRAY(Scope) scopes;
    int groups;
} Walk;

static void begin_group(Walk *walk, Scope *scope, const Op *op)
{
    Planner *planner = &walk->planner;
    scope->group = op;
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
    bool is_clip = scope->group->kind == OP_PUSH_CLIP;
    uint32_t alpha = is_clip ? 255 : *(const uint32_t *)op_payload(scope->group);
    Item mask = {.kind = ITEM_MASK, .color = PIXEL_WHITE};
    size_t draws = planner->draws;

    if (!draws || (is_clip && !box_shape(&scope->before.matrix, op_payload(scope->group), bounds, &mask))) {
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

static void push(Walk *walk, const Op *op)
{
    DrawState *state = &walk->planner.state;
    Scope *scope = ARRAY_PUSH(&walk->scopes);
    if (!scope) {
        walk->planner.out_of_memory = true;
        return;
    }
    scope->before = *state;
    scope->group = NULL;

    if (op->kind == OP_PUSH_TRANSFORM) {
        state->matrix = matrix_multiply(&scope->before.matrix, op_payload(op));
    } else if (op->kind == OP_PUSH_SAMPLING) {
        state->nearest = *(const RelumeSampling *)op_payload(op) == RELUME_NEAREST;
    } else if (op->kind == OP_PUSH_OPACITY) {
        uint32_t alpha = *(const uint32_t *)op_payload(op);
        if (alpha == 0)
            state->clip = (Clip){0};
        else if (alpha < 255)
            begin_group(walk, scope, op);
    } else {
        Area area;
        if (!box_area(&state->matrix, op_payload(op), &area)) {
            /* The mask fades the edges, so the scissor must not. */
            PixelRect around = clip_intersect(&state->clip, area).outer;
            area = (Area){around.x0, around.y0, around.x1, around.y1};
            begin_group(walk, scope, op);
        }
        state->clip = clip_intersect(&scope->before.clip, area);
    }
}

static void pop(Walk *walk)
{
    assert(walk->scopes.count > 0 && walk->scopes.items); /* the builder pairs every pop with a push */
    const Scope *scope = &walk->scopes.items[--walk->scopes.count];
    if (scope->group)
        end_group(walk, scope);
    walk->planner.state = scope->before;
}

static void start_over(Plan *plan, Pixel background)
{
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
    if (everywhere && (color >> 24 == 0xff || (!plan->items.count && !plan->background)))
        start_over(plan, color);
    else
        box_fill_clip(&walk->planner, color);
}

/* Returns the last operation that it took. */
static const Op *step(Walk *walk, const Op *op)
{
    const void *payload = op_payload(op);
    switch ((OpKind)op->kind) {
    case OP_PUSH_CLIP:
        /* A clip that holds only a colour is how a scene says "rectangle". Its pop is still to come, so look ahead. */
        if (op_next(op)->kind == OP_COLOR && op_next(op_next(op))->kind == OP_POP) {
            box_fill(&walk->planner, payload, *(const Pixel *)op_payload(op_next(op)));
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
        add_color(walk, *(const Pixel *)payload);
        break;
    case OP_TEXTURE:
        box_texture(&walk->planner, &walk->textures[((const TextureOp *)payload)->slot], payload);
        break;
    case OP_SPRITES: {
        RelumeSprites sprites = sprites_of(payload);
        box_sprites(&walk->planner, &walk->textures[((const SpritesOp *)payload)->slot], &sprites);
        break;
    }
    }
    return op;
}

RelumeStatus plan_build(Plan *plan, const RelumeScene *scene, const PlanTexture *textures, int32_t width,
                        int32_t height, double scale, RelumeError *error)
{
    start_over(plan, 0);
    plan->width = width;
    plan->height = height;
    if (!scene || !scene->size)
        return RELUME_OK;

    PixelRect all = pixel_rect(0, 0, width, height);
    Walk walk = {
        .planner = {.plan = plan,
                    .state = {.matrix = {scale, 0, 0, scale, 0, 0}, .clip = {{0, 0, width, height}, all, all}}},
        .textures = textures,
    };
    const Op *op = (const void *)scene->ops, *end = (const void *)(scene->ops + scene->size);
    while (op < end && !walk.planner.out_of_memory)
        op = op_next(step(&walk, op));
    free(walk.scopes.items);
    return walk.planner.out_of_memory ? FAIL_MEMORY(error) : RELUME_OK;
}

void plan_finish(Plan *plan)
{
    free(plan->items.items);
    free(plan->images.items);
    map_finish(&plan->image_indices);
    *plan = (Plan){0};
}
