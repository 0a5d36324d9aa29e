/* A plan: a scene lowered to flat items, with the shapes, images and layers that they name. */
#pragma once

#include "geometry/polygons.h"
#include "picture/scene.h"
#include "plan/item.h"
#include "plan/recall.h"
#include "plan/stock.h"

typedef struct {
    Content *content; /* borrowed from the bindings or the stock */
    int level;
    uint64_t key;      /* see plan_image_key */
    uint64_t hash;     /* of that and its revision */
    uint64_t noted_in; /* see Noting */
} PlanImage;

/* A fill or a stroke that is not yet flattened. Its path and stroke are borrowed from the scene. */
typedef struct {
    PixelRect bounds;
    Matrix matrix; /* these two from the corner of the bounds */
    Area clip;
    PathView path;
    const Stroke *stroke; /* as picture/shapes.h stores it, or NULL */
    RelumeFillRule rule;
    bool is_relative;
    uint64_t hash; /* of all but where its bounds lie */
} Shape;

/*
 * A small fill is measured from its first point, and rounded. The same figure then has the same hash wherever a canvas
 * has drawn it, so that equal shadows share their layers.
 */
#define MAX_RELATIVE_POINTS 32

/* In shapes.c: the path that its matrix applies to, which may lie in `points`. */
PathView shape_path(const Shape *shape, Point points[MAX_RELATIVE_POINTS]);

/* Items that are drawn by themselves, into an image that later items sample. */
typedef struct {
    PixelRect area; /* that the image holds; the items may reach past it */
    size_t first, count;
    uint64_t key;   /* a hash of all that its pixels depend on */
    bool is_result; /* of a whole filter, and so worth keeping */
} Layer;

/* What a scene is drawn on. */
typedef struct {
    int32_t width, height; /* in pixels */
    double scale;
    bool keeps_target;
    Content *target;  /* what is kept, for a backdrop filter to read; it may be NULL */
    bool is_repeated; /* it is one of a run that is drawn by damage, so pictures may be recalled */
} PlanFrame;

/* Zeroed, it is empty. It keeps its memory from one frame to the next. */
typedef struct {
    PixelRect area;
    bool keeps_target; /* it draws over what is there, and has no background. Only the CPU executor takes this. */
    Pixel background;
    ARRAY(Item) items;
    ARRAY(Shape) shapes;
    ARRAY(PlanImage) images;
    Map image_indices;
    ARRAY(Layer) layers; /* each names only earlier ones */
    ARRAY(Item) layer_items;
    Map layer_indices;
    Stock stock;
    Recall recall;
    bool has_pictures, has_groups; /* or else no pass over the items need look for them */

    /* What it was built from, and with. */
    const RelumeScene *scene;
    const BoundTexture *textures;
    PlanFrame frame;
    struct Scope *scopes;
    size_t scope_capacity;
} Plan;

/* `textures` has an entry for each that the scene names. The plan is of use for as long as both stay as they are. */
RelumeStatus plan_build(Plan *plan, const RelumeScene *scene, const BoundTexture *textures, PlanFrame frame,
                        RelumeError *error);

/* Builds it again, with the items of the pictures that are wanted. It draws the same. */
RelumeStatus plan_rebuild(Plan *plan, RelumeError *error);

/* Shrinks the plan's area to the pixels that it changes, which may be none. */
void plan_crop(Plan *plan);

void plan_finish(Plan *plan);

/* Names one level of one content, for caches. */
static inline uint64_t plan_image_key(uint64_t content_id, int level)
{
    return content_id * IMAGE_MAX_LEVELS + (uint64_t)level;
}
