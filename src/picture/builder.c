/* Checks drawing calls and writes them to a display list. */
#include "picture/picture.h"

#include "base/array.h"
#include "base/error.h"
#include "base/id.h"
#include "base/macros.h"
#include "base/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About what a plan takes for a picture besides its operations. */
#define GROUP_WEIGHT 256

struct RelumeBuilder {
    ARRAY(uint8_t) ops;
    ARRAY(RelumeTextureId) textures;
    Map slots; /* descriptor to its index in `textures` */
    ARRAY(RelumePicture *) pictures;
    Map picture_ids;
    size_t weight, bulk;
    int depth, deepest;
    RelumeError error;
};

RelumeBuilder *relume_builder_create(void)
{
    return calloc(1, sizeof(RelumeBuilder));
}

static void reset(RelumeBuilder *builder)
{
    for (size_t i = 0; i < builder->pictures.count; i++)
        relume_picture_release(builder->pictures.items[i]);
    free(builder->pictures.items);
    map_finish(&builder->picture_ids);
    free(builder->ops.items);
    free(builder->textures.items);
    map_finish(&builder->slots);
    *builder = (RelumeBuilder){0};
}

void relume_builder_destroy(RelumeBuilder *builder)
{
    if (builder)
        reset(builder);
    free(builder);
}

bool builder_has_failed(const RelumeBuilder *builder)
{
    return !builder || builder->error.code;
}

/* Whether the call may go on: there is a builder, it has no error yet, and `valid` holds. */
static bool require(RelumeBuilder *builder, bool valid, const char *complaint)
{
    if (builder_has_failed(builder))
        return false;
    if (!valid)
        error_set(&builder->error, RELUME_ERR_INVALID_ARGUMENT, "%s", complaint);
    return valid;
}

static bool is_finite_rect(const RelumeRect *rect)
{
    return isfinite(rect->x) && isfinite(rect->y) && isfinite(rect->width) && isfinite(rect->height);
}

static bool add_weight(RelumeBuilder *builder, size_t weight)
{
    builder->weight += weight;
    if (builder->weight > MAX_SCENE_WEIGHT)
        error_set(&builder->error, RELUME_ERR_LIMIT, "the scene%s is larger than the limit of 1 GiB",
                  builder->pictures.count ? ", with each picture counted as often as it is drawn," : "");
    return !builder->error.code;
}

/* Appends an operation and returns the `extra` bytes that follow its payload, or NULL. */
static uint8_t *append(RelumeBuilder *builder, OpKind kind, const void *payload, size_t payload_size, size_t extra)
{
    size_t size = ROUND_UP(sizeof(Op) + payload_size + extra, 8), total = builder->ops.count + size;
    if (!add_weight(builder, size))
        return NULL;
    if (!ARRAY_RESERVE(&builder->ops, total)) {
        (void)FAIL_MEMORY(&builder->error);
        return NULL;
    }
    uint8_t *at = builder->ops.items + builder->ops.count;
    builder->ops.count = total;
    at = mempcpy(at, &(Op){kind, (uint32_t)size}, sizeof(Op));
    return payload ? mempcpy(at, payload, payload_size) : at;
}

static void push(RelumeBuilder *builder, OpKind kind, const void *payload, size_t size)
{
    if (builder->depth == RELUME_MAX_NESTING)
        error_set(&builder->error, RELUME_ERR_LIMIT, "more than %d pushes are open; is a pop missing?",
                  RELUME_MAX_NESTING);
    else if (append(builder, kind, payload, size, 0))
        builder->depth++;
    builder->deepest = MAX(builder->deepest, builder->depth);
}

void relume_builder_push_offset(RelumeBuilder *builder, double x, double y)
{
    relume_builder_push_transform(builder, 1, 0, 0, 1, x, y);
}

void relume_builder_push_transform(RelumeBuilder *builder, double a, double b, double c, double d, double e, double f)
{
    bool finite = isfinite(a) && isfinite(b) && isfinite(c) && isfinite(d) && isfinite(e) && isfinite(f);
    if (require(builder, finite, "a transform or an offset has a number that is not finite"))
        push(builder, OP_PUSH_TRANSFORM, &(Matrix){a, b, c, d, e, f}, sizeof(Matrix));
}

void relume_builder_push_sampling(RelumeBuilder *builder, RelumeSampling sampling)
{
    if (require(builder, sampling == RELUME_LINEAR || sampling == RELUME_NEAREST, "sampling is linear or nearest"))
        push(builder, OP_PUSH_SAMPLING, &sampling, sizeof sampling);
}

void relume_builder_push_clip_rect(RelumeBuilder *builder, RelumeRect rect)
{
    if (require(builder, is_finite_rect(&rect), "a clip has a number that is not finite"))
        push(builder, OP_PUSH_CLIP, &rect, sizeof rect);
}

void relume_builder_push_opacity(RelumeBuilder *builder, double alpha)
{
    if (!require(builder, isfinite(alpha), "an opacity is not finite"))
        return;
    uint32_t level = (uint32_t)lround(CLAMP(alpha, 0, 1) * 255);
    push(builder, OP_PUSH_OPACITY, &level, sizeof level);
}

void relume_builder_pop(RelumeBuilder *builder)
{
    if (require(builder, builder && builder->depth > 0, "a pop has no push") && append(builder, OP_POP, NULL, 0, 0))
        builder->depth--;
}

void relume_builder_add_color(RelumeBuilder *builder, RelumeColor color)
{
    if (require(builder, true, NULL))
        append(builder, OP_COLOR, &color, sizeof color, 0);
}

static bool find_slot(RelumeBuilder *builder, RelumeTextureId id, uint32_t *slot)
{
    if (!id) {
        error_set(&builder->error, RELUME_ERR_BAD_DESCRIPTOR, "a texture's descriptor must be a whole number above 0");
        return false;
    }
    MapEntry *entry = map_find(&builder->slots, id);
    if (!entry) {
        if (!ARRAY_RESERVE(&builder->textures, builder->textures.count + 1) ||
            !(entry = map_insert(&builder->slots, id))) {
            (void)FAIL_MEMORY(&builder->error);
            return false;
        }
        entry->index = builder->textures.count++;
        builder->textures.items[entry->index] = id;
    }
    *slot = (uint32_t)entry->index;
    return true;
}

void relume_builder_add_texture(RelumeBuilder *builder, RelumeTextureId id, double x, double y)
{
    relume_builder_add_texture_rect(builder, id, (RelumeRect){x, y, NAN, NAN}, NULL);
}

void relume_builder_add_texture_rect(RelumeBuilder *builder, RelumeTextureId id, RelumeRect place,
                                     const RelumeRect *source)
{
    TextureOp op = {.has_source = source, .place = place, .source = source ? *source : (RelumeRect){0}};
    bool finite = isfinite(place.x) && isfinite(place.y) && !isinf(place.width) && !isinf(place.height);
    if (require(builder, finite && is_finite_rect(&op.source), "a texture's place or source is not finite") &&
        require(builder, op.source.width >= 0 && op.source.height >= 0, "a texture's source has a negative size") &&
        find_slot(builder, id, &op.slot))
        append(builder, OP_TEXTURE, &op, sizeof op, 0);
}

void relume_builder_add_sprites(RelumeBuilder *builder, RelumeTextureId id, const RelumeSprites *sprites)
{
    if (!require(builder, sprites && (sprites->transforms || !sprites->count), "the sprites have no transforms"))
        return;
    size_t count = MIN(sprites->count, MAX_SCENE_WEIGHT); /* more are refused below, and could overflow here */
    SpritesOp op = {.count = (uint32_t)count, .has_sources = sprites->sources, .has_tints = sprites->tints};
    if (!find_slot(builder, id, &op.slot) || !count)
        return;
    size_t transforms = count * 6 * sizeof(float), sources = op.has_sources ? count * 4 * sizeof(float) : 0;
    uint8_t *at = append(builder, OP_SPRITES, &op, sizeof op, sprites_size(&op));
    if (!at)
        return;
    at = mempcpy(at, sprites->transforms, transforms);
    if (sprites->sources)
        at = mempcpy(at, sprites->sources, sources);
    if (sprites->tints)
        memcpy(at, sprites->tints, count * sizeof(RelumeColor));
}

static bool keep_picture(RelumeBuilder *builder, RelumePicture *picture)
{
    if (map_find(&builder->picture_ids, picture->id))
        return true;
    if (!ARRAY_RESERVE(&builder->pictures, builder->pictures.count + 1) ||
        !map_insert(&builder->picture_ids, picture->id)) {
        (void)FAIL_MEMORY(&builder->error);
        return false;
    }
    builder->bulk += picture_bulk(picture);
    builder->pictures.items[builder->pictures.count++] = relume_picture_retain(picture);
    return true;
}

void relume_builder_add_picture(RelumeBuilder *builder, RelumePicture *picture, double x, double y)
{
    if (!require(builder, picture, "the picture is NULL") ||
        !require(builder, isfinite(x) && isfinite(y), "a picture's place is not finite"))
        return;
    builder->deepest = MAX(builder->deepest, builder->depth + 1 + picture->scene->depth);
    if (builder->deepest > RELUME_MAX_NESTING)
        error_set(&builder->error, RELUME_ERR_LIMIT,
                  "pictures and pushes are nested more than %d deep; make a texture of the picture with fromPicture",
                  RELUME_MAX_NESTING);
    else if (keep_picture(builder, picture) && add_weight(builder, picture->scene->weight + GROUP_WEIGHT))
        append(builder, OP_PICTURE, &(PictureOp){picture, x, y}, sizeof(PictureOp), 0);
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
        *scene = (RelumeScene){
            .references = 1,
            .id = id_next(),
            .ops = builder->ops.items,
            .size = builder->ops.count,
            .textures = builder->textures.items,
            .texture_count = builder->textures.count,
            .pictures = builder->pictures.items,
            .picture_count = builder->pictures.count,
            .weight = builder->weight,
            .bulk = sizeof *scene + builder->ops.count + builder->bulk,
            .depth = builder->deepest,
        };
        builder->pictures.items = NULL;
        builder->pictures.count = 0;
        builder->ops.items = NULL;
        builder->textures.items = NULL;
    } else if (!builder->error.code) {
        (void)FAIL_MEMORY(error);
    } else if (error) {
        *error = builder->error;
    }
    reset(builder);
    return scene;
}
