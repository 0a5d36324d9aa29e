/* Walks a scene's operations. */
#include "plan/planner.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>

static void start_over(Plan *plan, Pixel background)
{
    plan->keeps_target = plan->has_pictures = plan->has_groups = false;
    plan->background = background;
    plan->items.count = plan->shapes.count = plan->layer_items.count = 0;
    for (; plan->images.count; plan->images.count--) {
        size_t index = plan->images.count - 1;
        map_remove(&plan->image_indices, map_find(&plan->image_indices, plan->images.items[index].key));
    }
    for (; plan->layers.count; plan->layers.count--) {
        size_t index = plan->layers.count - 1;
        map_remove(&plan->layer_indices, map_find(&plan->layer_indices, plan->layers.items[index].key));
    }
    plan->stock.list++;
}

static void add_color(Planner *planner, Pixel color)
{
    Plan *plan = planner->plan;
    bool everywhere = !planner->groups && pixel_rect_contains(planner->state.clip.inner, plan->area);
    if (everywhere && (color >> 24 == 0xff || planner_is_blank(planner)))
        start_over(plan, color);
    else
        box_fill_clip(planner, color);
}

static void push_state(Planner *planner, const Op *op)
{
    const Scope *scope = scope_push(planner);
    if (scope && op->kind == OP_PUSH_TRANSFORM)
        planner->state.matrix = matrix_multiply(&scope->before.matrix, op_payload(op));
    else if (scope)
        planner->state.nearest = *(const RelumeSampling *)op_payload(op) == RELUME_NEAREST;
}

/* Returns the last operation that it took. */
static const Op *push(Planner *planner, const Op *op)
{
    const void *payload = op_payload(op);
    switch ((OpKind)op->kind) {
    case OP_PUSH_CLIP:
        /* A clip that holds only a colour is how a scene says "rectangle". Its pop is still to come, so look ahead. */
        if (op_next(op)->kind == OP_COLOR && op_next(op_next(op))->kind == OP_POP) {
            box_fill(planner, payload, pixel_from_color(*(const RelumeColor *)op_payload(op_next(op))));
            return op_next(op_next(op));
        }
        scope_push_rect(planner, payload);
        break;
    case OP_PUSH_CLIP_PATH:
        scope_push_path(planner, payload);
        break;
    case OP_PUSH_OPACITY:
        scope_push_opacity(planner, *(const uint32_t *)payload);
        break;
    case OP_PUSH_BLEND:
        scope_push_blend(planner, *(const RelumeBlend *)payload);
        break;
    case OP_PUSH_FILTER:
        scope_push_filter(planner, payload);
        break;
    default:
        push_state(planner, op);
    }
    return op;
}

static void walk_scene(Planner *planner, const RelumeScene *scene, const Slots *slots);

static void walk_picture(Planner *planner, const RelumePicture *picture)
{
    walk_scene(planner, picture->scene, &(Slots){picture->textures, NULL, NULL});
}

static void draw(Planner *planner, const RelumeScene *scene, const Op *op, const Slots *slots)
{
    const void *payload = op_payload(op);
    switch ((OpKind)op->kind) {
    case OP_COLOR:
        add_color(planner, pixel_from_color(*(const RelumeColor *)payload));
        break;
    case OP_TEXTURE:
        box_texture(planner, slots_find(slots, ((const TextureOp *)payload)->slot), payload);
        break;
    case OP_SPRITES: {
        RelumeSprites sprites = sprites_of(payload);
        box_sprites(planner, slots_find(slots, ((const SpritesOp *)payload)->slot), &sprites);
        break;
    }
    case OP_PICTURE:
        if (recall_picture(planner, payload))
            break;
        scope_push_picture(planner, payload);
        walk_picture(planner, ((const PictureOp *)payload)->picture);
        scope_pop(planner);
        recall_note_picture(planner);
        break;
    case OP_SPLICE:
        walk_picture(planner, ((const PictureOp *)payload)->picture);
        break;
    case OP_SCENE: {
        const ChildScene *child = &scene->children[*(const uint32_t *)payload];
        walk_scene(planner, child->scene, &(Slots){NULL, slots, child->slots});
        break;
    }
    case OP_SHAPE:
        shape_draw(planner, payload, slots);
        break;
    case OP_GLYPHS:
        shape_draw_glyphs(planner, payload);
        break;
    default:
        filter_backdrop(planner, payload);
    }
}

static void walk_scene(Planner *planner, const RelumeScene *scene, const Slots *slots)
{
    const atomic_bool *interrupted = thread_interruption();
    if (pixel_rect_is_empty(planner->state.clip.outer))
        return;
    for (const Op *op = scene_begin(scene), *end = scene_end(scene); op != end && !planner->error.code;
         op = op_next(op)) {
        if (*interrupted)
            (void)FAIL_INTERRUPTED(&planner->error);
        else if (op->kind < OP_POP)
            op = push(planner, op);
        else if (op->kind == OP_POP)
            scope_pop(planner);
        else
            draw(planner, scene, op, slots);
    }
}

RelumeStatus plan_rebuild(Plan *plan, RelumeError *error)
{
    const PlanFrame frame = plan->frame;
    start_over(plan, 0);
    plan->area = pixel_rect(0, 0, frame.width, frame.height);
    plan->keeps_target = frame.keeps_target;
    plan->recall.lacks_items = false;
    Planner planner = {.plan = plan,
                       .frame = frame,
                       .state = {.matrix = {frame.scale, 0, 0, frame.scale, 0, 0}, .clip = clip_of_pixels(plan->area)},
                       .scopes = {plan->scopes, 0, plan->scope_capacity}};
    walk_scene(&planner, plan->scene, &(Slots){plan->textures, NULL, NULL});
    plan->scopes = planner.scopes.items;
    plan->scope_capacity = planner.scopes.capacity;
    if (planner.error.code && error)
        *error = planner.error;
    return !planner.error.code && plan->recall.lacks_items ? plan_rebuild(plan, error) : planner.error.code;
}

RelumeStatus plan_build(Plan *plan, const RelumeScene *scene, const BoundTexture *textures, PlanFrame frame,
                        RelumeError *error)
{
    plan->scene = scene;
    plan->textures = textures;
    plan->frame = frame;
    stock_begin(&plan->stock);
    recall_begin(&plan->recall);
    return plan_rebuild(plan, error);
}

void plan_crop(Plan *plan)
{
    if (!plan->keeps_target)
        return;
    plan->area = (PixelRect){0};
    for (size_t i = 0; i < plan->items.count; i++)
        if (plan->items.items[i].kind != ITEM_PICTURE)
            plan->area = pixel_rect_union(plan->area, plan->items.items[i].bounds);
}

void plan_finish(Plan *plan)
{
    free(plan->items.items);
    free(plan->shapes.items);
    free(plan->images.items);
    free(plan->layers.items);
    free(plan->layer_items.items);
    map_finish(&plan->image_indices);
    map_finish(&plan->layer_indices);
    free(plan->scopes);
    stock_finish(&plan->stock);
    recall_finish(&plan->recall);
    *plan = (Plan){0};
}
