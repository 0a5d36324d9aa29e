/* The builder's calls that take arrays of sprites. */
#include "picture/builder.h"

#include <string.h>

/* False if there is nothing to add. */
static bool describe(RelumeBuilder *builder, RelumeTextureId id, const RelumeSprites *sprites, SpritesOp *op)
{
    bool is_valid = sprites && (sprites->transforms || !sprites->count);
    if (!builder_require(builder, is_valid, "the sprites have no transforms") || !is_valid)
        return false;
    size_t count = MIN(sprites->count, MAX_SCENE_WEIGHT); /* more are refused later, and could overflow here */
    *op = (SpritesOp){.count = (uint32_t)count, .has_sources = sprites->sources, .has_tints = sprites->tints};
    return builder_find_slot(builder, id, &op->slot) && count;
}

void relume_builder_add_sprites(RelumeBuilder *builder, RelumeTextureId id, const RelumeSprites *sprites)
{
    SpritesOp op;
    uint8_t *at = describe(builder, id, sprites, &op)
                      ? builder_append(builder, OP_SPRITES, &op, sizeof op, sprites_size(&op))
                      : NULL;
    if (!at)
        return;
    at = mempcpy(at, sprites->transforms, sprites->count * 6 * sizeof(float));
    if (sprites->sources)
        at = mempcpy(at, sprites->sources, sprites->count * 4 * sizeof(float));
    if (sprites->tints)
        memcpy(at, sprites->tints, sprites->count * sizeof(RelumeColor));
}

void relume_builder_lend_sprites(RelumeBuilder *builder, RelumeTextureId id, const RelumeSprites *sprites,
                                 void (*give_back)(void *user), void *user)
{
    SpritesOp op;
    if (!builder_require(builder, give_back, "the function that takes the sprites back is NULL") ||
        !describe(builder, id, sprites, &op) || !builder_add_weight(builder, sprites_size(&op)) ||
        !builder_require_memory(builder, ARRAY_RESERVE(&builder->loans, builder->loans.count + 1))) {
        if (give_back)
            give_back(user);
        return;
    }
    builder->loans.items[builder->loans.count++] = (Loan){give_back, user};
    builder->bulk += sprites_size(&op);
    op.is_lent = true;
    uint8_t *at = builder_append(builder, OP_SPRITES, &op, sizeof op, sizeof *sprites);
    if (at)
        memcpy(at, sprites, sizeof *sprites);
}
