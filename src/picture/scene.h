/* The display list: a run of operations, each a header and the payload of its kind. Pushes and pops are balanced. */
#pragma once

#include "content/content.h"
#include "geometry/path.h"

#include <relume/scene.h>

#include <stdatomic.h>
#include <string.h>

/* Of a scene, counting a picture each time that it is drawn. Else a few nested ones could take for ever. */
#define MAX_SCENE_WEIGHT ((size_t)1 << 30)

/* The pushes come before the pop. shapes.h has the payloads that are not here. */
typedef enum {
    OP_PUSH_TRANSFORM, /* Matrix */
    OP_PUSH_SAMPLING,  /* RelumeSampling */
    OP_PUSH_CLIP,      /* RelumeRect */
    OP_PUSH_OPACITY,   /* uint32_t, up to 255 */
    OP_PUSH_CLIP_PATH, /* ShapeOp, then its parts */
    OP_PUSH_BLEND,     /* RelumeBlend */
    OP_PUSH_FILTER,    /* StepsOp */
    OP_POP,
    OP_COLOR,    /* RelumeColor */
    OP_TEXTURE,  /* TextureOp */
    OP_SPRITES,  /* SpritesOp, then its arrays */
    OP_PICTURE,  /* PictureOp */
    OP_SPLICE,   /* PictureOp, at 0, 0 */
    OP_SCENE,    /* uint32_t, an index among the scene's children */
    OP_SHAPE,    /* ShapeOp, then its parts */
    OP_GLYPHS,   /* GlyphsOp */
    OP_BACKDROP, /* StepsOp */
} OpKind;

typedef struct {
    uint32_t kind;
    uint32_t size; /* with this header; a multiple of 8 */
} Op;

typedef struct {
    uint32_t slot; /* in the scene's list of textures */
    bool has_source;
    RelumeRect place; /* a side of NAN is the source's own */
    RelumeRect source;
} TextureOp;

typedef struct {
    uint32_t slot, count;
    bool has_sources, has_tints;
    bool is_lent; /* a RelumeSprites follows, in place of the arrays */
} SpritesOp;

/* Memory that a scene has from its maker. */
typedef struct {
    void (*give_back)(void *user);
    void *user;
} Loan;

typedef struct {
    const RelumePicture *picture;
    double x, y;
} PictureOp;

/* A scene that another draws. */
typedef struct {
    RelumeScene *scene;
    uint32_t *slots; /* the parent's, for each of its own */
} ChildScene;

struct RelumeScene {
    atomic_int references;
    uint64_t id;
    uint8_t *ops;
    size_t size;
    RelumeTextureId *textures; /* each descriptor that it or a child names, once */
    size_t texture_count;
    RelumePicture **pictures; /* likewise, and retained */
    size_t picture_count;
    ChildScene *children; /* these two only of its own operations */
    size_t child_count;
    Outline **outlines;
    size_t outline_count;
    Loan *loans;
    size_t loan_count;
    size_t weight;      /* its size, and a picture's weight for each time that it draws one */
    size_t bulk;        /* about how much memory it keeps alive, with its pictures */
    int depth;          /* of the most deeply nested push, within pictures too */
    atomic_int holders; /* the pictures that are made of it */
};

/* What one of a scene's descriptors stands for. */
typedef struct {
    Content *content;
    double scale;
} BoundTexture;

/* What the slots of a scene stand for: those of its parent, or at the top these textures. */
typedef struct Slots {
    const BoundTexture *textures;
    const struct Slots *parent;
    const uint32_t *in_parent;
} Slots;

static inline const BoundTexture *slots_find(const Slots *slots, uint32_t slot)
{
    for (; slots->parent; slots = slots->parent)
        slot = slots->in_parent[slot];
    return &slots->textures[slot];
}

/* The scene with no operations. It is never freed. */
RelumeScene *scene_empty(void);

/* Releases and frees all that it points to. */
void scene_finish(RelumeScene *scene);

/* The memory that it takes by itself. */
size_t scene_size(const RelumeScene *scene);

static inline const Op *scene_begin(const RelumeScene *scene)
{
    return (const void *)scene->ops;
}

static inline const Op *scene_end(const RelumeScene *scene)
{
    return scene->size ? (const void *)(scene->ops + scene->size) : scene_begin(scene);
}

static inline const void *op_payload(const Op *op)
{
    return op + 1;
}

static inline const Op *op_next(const Op *op)
{
    return (const Op *)(const void *)((const uint8_t *)op + op->size);
}

/* The bytes of the arrays. */
static inline size_t sprites_size(const SpritesOp *op)
{
    return (size_t)op->count * ((op->has_sources ? 10 : 6) * sizeof(float) + op->has_tints * sizeof(RelumeColor));
}

/* The arrays follow the payload: transforms, then any sources, then any tints. */
static inline RelumeSprites sprites_of(const SpritesOp *op)
{
    RelumeSprites lent;
    if (op->is_lent)
        return *(RelumeSprites *)memcpy(&lent, op + 1, sizeof lent);
    size_t count = op->count;
    const float *transforms = (const float *)(const void *)(op + 1), *sources = transforms + 6 * count;
    const void *tints = sources + (op->has_sources ? 4 * count : 0);
    return (RelumeSprites){count, transforms, op->has_sources ? sources : NULL, op->has_tints ? tints : NULL};
}
