/* Checks drawing calls and writes them to a display list. */
#include "picture/builder.h"

#include "base/error.h"
#include "base/id.h"
#include "geometry/areas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

RelumeBuilder *relume_builder_create(void)
{
    return calloc(1, sizeof(RelumeBuilder));
}

/* Moves what it has written to a scene. */
static RelumeScene take_scene(RelumeBuilder *builder)
{
    RelumeScene scene = {
        .references = 1,
        .id = id_next(),
        .ops = builder->ops.items,
        .size = builder->ops.count,
        .textures = builder->textures.items,
        .texture_count = builder->textures.count,
        .pictures = builder->pictures.items,
        .picture_count = builder->pictures.count,
        .children = builder->children.items,
        .child_count = builder->children.count,
        .outlines = builder->outlines.items,
        .outline_count = builder->outlines.count,
        .loans = builder->loans.items,
        .loan_count = builder->loans.count,
        .weight = builder->weight,
        .bulk = MIN(sizeof scene + builder->ops.count + builder->bulk, MAX_SCENE_WEIGHT),
        .depth = builder->deepest,
    };
    for (size_t i = 0; i < builder->bound.count; i++)
        content_release(builder->bound.items[i].content);
    free(builder->bound.items);
    map_finish(&builder->slots);
    map_finish(&builder->kept);
    path_finish(&builder->scratch);
    *builder = (RelumeBuilder){0};
    return scene;
}

void builder_reset(RelumeBuilder *builder)
{
    if (!builder)
        return;
    RelumeScene dropped = take_scene(builder);
    scene_finish(&dropped);
}

void relume_builder_destroy(RelumeBuilder *builder)
{
    builder_reset(builder);
    free(builder);
}

size_t builder_size(const RelumeBuilder *builder)
{
    return builder ? builder->ops.count : 0;
}

bool builder_has_failed(const RelumeBuilder *builder)
{
    return !builder || builder->error.code;
}

bool builder_require(RelumeBuilder *builder, bool valid, const char *complaint)
{
    if (builder_has_failed(builder))
        return false;
    if (!valid)
        error_set(&builder->error, RELUME_ERR_INVALID_ARGUMENT, "%s", complaint);
    return valid;
}

bool builder_require_memory(RelumeBuilder *builder, bool allocated)
{
    if (!allocated)
        (void)FAIL_MEMORY(&builder->error);
    return allocated;
}

bool builder_add_weight(RelumeBuilder *builder, size_t weight)
{
    builder->weight += weight;
    if (builder->weight > MAX_SCENE_WEIGHT)
        error_set(&builder->error, RELUME_ERR_LIMIT, "the scene%s is larger than the limit of 1 GiB",
                  builder->kept.count ? ", with what it shares counted as often as it is drawn," : "");
    return !builder->error.code;
}

/* The common case, inlined where the size is constant. NULL unless there is room and no limit is reached. */
ALWAYS_INLINE uint8_t *append_quickly(RelumeBuilder *builder, OpKind kind, size_t payload_size)
{
    size_t size = ROUND_UP(sizeof(Op) + payload_size, 8), total = builder->ops.count + size;
    if (total > builder->ops.capacity || builder->weight + size > MAX_SCENE_WEIGHT ||
        (kind < OP_POP && builder->depth == RELUME_MAX_NESTING) || builder->error.code)
        return NULL;
    builder->weight += size;
    builder->depth += (kind < OP_POP) - (kind == OP_POP);
    builder->deepest = MAX(builder->deepest, builder->depth);
    uint8_t *at = builder->ops.items + builder->ops.count;
    builder->ops.count = total;
    return mempcpy(at, &(Op){kind, (uint32_t)size}, sizeof(Op));
}

static uint8_t *grow_and_append(RelumeBuilder *builder, OpKind kind, size_t payload_size)
{
    size_t size = ROUND_UP(sizeof(Op) + payload_size, 8);
    if (kind < OP_POP && builder->depth == RELUME_MAX_NESTING)
        error_set(&builder->error, RELUME_ERR_LIMIT, "more than %d pushes are open; is a pop missing?",
                  RELUME_MAX_NESTING);
    if (!builder_add_weight(builder, size) ||
        !builder_require_memory(builder, ARRAY_RESERVE(&builder->ops, builder->ops.count + size)))
        return NULL;
    builder->weight -= size;
    return append_quickly(builder, kind, payload_size);
}

ALWAYS_INLINE void *append(RelumeBuilder *builder, OpKind kind, size_t payload_size)
{
    uint8_t *at = append_quickly(builder, kind, payload_size);
    return at ? at : grow_and_append(builder, kind, payload_size);
}

uint8_t *builder_append(RelumeBuilder *builder, OpKind kind, const void *payload, size_t payload_size, size_t extra)
{
    uint8_t *at = append(builder, kind, payload_size + extra);
    return at && payload ? mempcpy(at, payload, payload_size) : at;
}

ALWAYS_INLINE void push(RelumeBuilder *builder, OpKind kind, const void *payload, size_t size)
{
    void *at = append(builder, kind, size);
    if (at)
        memcpy(at, payload, size);
}

void relume_builder_push_offset(RelumeBuilder *builder, double x, double y)
{
    relume_builder_push_transform(builder, 1, 0, 0, 1, x, y);
}

void relume_builder_push_transform(RelumeBuilder *builder, double a, double b, double c, double d, double e, double f)
{
    bool finite = isfinite(a) && isfinite(b) && isfinite(c) && isfinite(d) && isfinite(e) && isfinite(f);
    if (builder_require(builder, finite, "a transform or an offset has a number that is not finite"))
        push(builder, OP_PUSH_TRANSFORM, &(Matrix){a, b, c, d, e, f}, sizeof(Matrix));
}

void relume_builder_push_sampling(RelumeBuilder *builder, RelumeSampling sampling)
{
    if (builder_require(builder, sampling == RELUME_LINEAR || sampling == RELUME_NEAREST,
                        "sampling is linear or nearest"))
        push(builder, OP_PUSH_SAMPLING, &sampling, sizeof sampling);
}

void relume_builder_push_clip_rect(RelumeBuilder *builder, RelumeRect rect)
{
    if (builder_require(builder, rect_is_finite(rect), "a clip has a number that is not finite"))
        push(builder, OP_PUSH_CLIP, &rect, sizeof rect);
}

void relume_builder_push_opacity(RelumeBuilder *builder, double alpha)
{
    if (!builder_require(builder, isfinite(alpha), "an opacity is not finite"))
        return;
    uint32_t level = (uint32_t)lround(CLAMP(alpha, 0, 1) * 255);
    push(builder, OP_PUSH_OPACITY, &level, sizeof level);
}

void relume_builder_push_blend(RelumeBuilder *builder, RelumeBlend blend)
{
    if (builder_require(builder, (unsigned)blend <= RELUME_LUMINOSITY, "a blend mode is unknown"))
        push(builder, OP_PUSH_BLEND, &blend, sizeof blend);
}

void relume_builder_pop(RelumeBuilder *builder)
{
    if (builder_require(builder, builder && builder->depth > 0, "a pop has no push"))
        append(builder, OP_POP, 0);
}

void relume_builder_add_color(RelumeBuilder *builder, RelumeColor color)
{
    if (builder_require(builder, true, NULL))
        builder_append(builder, OP_COLOR, &color, sizeof color, 0);
}

bool builder_find_slot(RelumeBuilder *builder, RelumeTextureId id, uint32_t *slot)
{
    if (!id) {
        error_set(&builder->error, RELUME_ERR_BAD_DESCRIPTOR, "a texture's descriptor must be a whole number above 0");
        return false;
    }
    MapEntry *entry = map_find(&builder->slots, id);
    if (!entry) {
        entry = ARRAY_RESERVE(&builder->textures, builder->textures.count + 1) ? map_insert(&builder->slots, id) : NULL;
        if (!builder_require_memory(builder, entry))
            return false;
        entry->index = builder->textures.count++;
        builder->textures.items[entry->index] = id;
    }
    builder->last_id = id;
    *slot = builder->last_slot = (uint32_t)entry->index;
    return true;
}

bool builder_used_last(const RelumeBuilder *builder, RelumeTextureId id)
{
    return builder && id && id == builder->last_id;
}

void builder_add_texture(RelumeBuilder *builder, RelumeTextureId id, const RelumeRect *place, const RelumeRect *source)
{
    if (builder_has_failed(builder) ||
        (!builder_used_last(builder, id) && !builder_find_slot(builder, id, &(uint32_t){0})))
        return;
    TextureOp *op = append(builder, OP_TEXTURE, sizeof *op);
    if (op)
        *op = (TextureOp){builder->last_slot, source, *place, source ? *source : (RelumeRect){0}};
}

void relume_builder_add_texture(RelumeBuilder *builder, RelumeTextureId id, double x, double y)
{
    relume_builder_add_texture_rect(builder, id, (RelumeRect){x, y, NAN, NAN}, NULL);
}

void relume_builder_add_texture_rect(RelumeBuilder *builder, RelumeTextureId id, RelumeRect place,
                                     const RelumeRect *source)
{
    bool finite = isfinite(place.x) && isfinite(place.y) && !isinf(place.width) && !isinf(place.height);
    if (builder_require(builder, finite && (!source || rect_is_finite(*source)),
                        "a texture's place or source is not finite") &&
        builder_require(builder, !source || (source->width >= 0 && source->height >= 0),
                        "a texture's source has a negative size"))
        builder_add_texture(builder, id, &place, source);
}

void builder_add_rect(RelumeBuilder *builder, RelumeRect rect, RelumeColor color)
{
    relume_builder_push_clip_rect(builder, rect);
    relume_builder_add_color(builder, color);
    relume_builder_pop(builder);
}

RelumeTextureId builder_bind(RelumeBuilder *builder, Content *content)
{
    uint32_t slot;
    if (builder_require(builder, content, "the image is NULL") &&
        builder_require_memory(builder, ARRAY_RESERVE(&builder->bound, builder->bound.count + 1)) &&
        builder_find_slot(builder, content->id, &slot) && slot == builder->bound.count)
        builder->bound.items[builder->bound.count++] = (BoundTexture){content_retain(content), 1};
    return content ? content->id : 0;
}

RelumeScene *relume_builder_build(RelumeBuilder *builder, RelumeError *error)
{
    if (!builder) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    while (builder->depth && !builder->error.code)
        relume_builder_pop(builder);
    RelumeScene *scene = builder->error.code ? NULL : malloc(sizeof *scene);
    if (scene) {
        *scene = take_scene(builder);
        return scene;
    }
    if (!builder->error.code)
        (void)FAIL_MEMORY(error);
    else
        error_pass_on(error, &builder->error);
    builder_reset(builder);
    return NULL;
}

RelumePicture *builder_build_picture(RelumeBuilder *builder, int32_t width, int32_t height, RelumeError *error)
{
    BoundTexture *bound = NULL;
    size_t count = 0;
    if (builder_require(builder, builder && builder->bound.count == builder->textures.count,
                        "a texture has no image")) {
        bound = builder->bound.items;
        count = builder->bound.count;
        memset(&builder->bound, 0, sizeof builder->bound);
    }
    RelumeScene *scene = relume_builder_build(builder, error);
    RelumePicture *picture = scene ? picture_create(scene, bound, width, height) : NULL;
    if (scene && !picture)
        (void)FAIL_MEMORY(error);
    relume_scene_release(scene);
    for (size_t i = 0; i < count; i++)
        content_release(bound[i].content);
    free(bound);
    return picture;
}
