/* The display list: a run of operations, each a header and the payload of its kind. Pushes and pops are balanced. */
#pragma once

#include "geometry/matrix.h"
#include "image/pixel.h"

#include <relume/scene.h>

#include <stdatomic.h>

typedef enum {
    OP_PUSH_TRANSFORM, /* Matrix */
    OP_PUSH_SAMPLING,  /* RelumeSampling */
    OP_PUSH_CLIP,      /* RelumeRect */
    OP_PUSH_OPACITY,   /* uint32_t, up to 255 */
    OP_POP,
    OP_COLOR,   /* Pixel */
    OP_TEXTURE, /* TextureOp */
    OP_SPRITES, /* SpritesOp, then its arrays */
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
} SpritesOp;

struct RelumeScene {
    atomic_int references;
    uint8_t *ops;
    size_t size;
    RelumeTextureId *textures; /* each descriptor that it names, once */
    size_t texture_count;
};

static inline const void *op_payload(const Op *op)
{
    return op + 1;
}

static inline const Op *op_next(const Op *op)
{
    return (const Op *)(const void *)((const uint8_t *)op + op->size);
}

/* The arrays follow the payload: transforms, then any sources, then any tints. */
static inline RelumeSprites sprites_of(const SpritesOp *op)
{
    size_t count = op->count;
    const float *transforms = (const float *)(const void *)(op + 1), *sources = transforms + 6 * count;
    const void *tints = sources + (op->has_sources ? 4 * count : 0);
    return (RelumeSprites){count, transforms, op->has_sources ? sources : NULL, op->has_tints ? tints : NULL};
}
