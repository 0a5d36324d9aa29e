/* The builder's calls that share something finished: pictures, scenes and glyphs. */
#include "picture/builder.h"

#include "base/error.h"
#include "picture/shapes.h"

#include <stdlib.h>
#include <string.h>

/* About what a plan takes for a picture or a scene besides its operations. */
#define GROUP_WEIGHT 256

/* A glyph is drawn from a mask that is made once, unless it is large. */
#define OUTLINE_BYTES_PER_WEIGHT 8

/* Notes the index that something will have in its array, which must have room for it. */
static bool remember(RelumeBuilder *builder, uint64_t id, bool has_room, size_t index)
{
    MapEntry *entry = has_room ? map_insert(&builder->kept, id) : NULL;
    if (entry)
        entry->index = index;
    return builder_require_memory(builder, entry);
}

static bool keep_picture(RelumeBuilder *builder, RelumePicture *picture)
{
    size_t count = builder->pictures.count;
    if (map_find(&builder->kept, picture->id))
        return true;
    if (!remember(builder, picture->id, ARRAY_RESERVE(&builder->pictures, count + 1), count))
        return false;
    builder->bulk += picture_bulk(picture);
    builder->pictures.items[builder->pictures.count++] = relume_picture_retain(picture);
    return true;
}

static bool admit_nested(RelumeBuilder *builder, const RelumeScene *scene)
{
    builder->deepest = MAX(builder->deepest, builder->depth + 1 + scene->depth);
    if (builder->deepest > RELUME_MAX_NESTING)
        error_set(&builder->error, RELUME_ERR_LIMIT,
                  "pictures, scenes and pushes are nested more than %d deep; make a texture of a part with fromPicture",
                  RELUME_MAX_NESTING);
    return !builder->error.code && builder_add_weight(builder, scene->weight + GROUP_WEIGHT);
}

static void add_picture(RelumeBuilder *builder, OpKind kind, RelumePicture *picture, double x, double y)
{
    if (builder_require(builder, picture, "the picture is NULL") &&
        builder_require(builder, isfinite(x) && isfinite(y), "a picture's place is not finite") &&
        keep_picture(builder, picture) && admit_nested(builder, picture->scene))
        builder_append(builder, kind, &(PictureOp){picture, x, y}, sizeof(PictureOp), 0);
}

void relume_builder_add_picture(RelumeBuilder *builder, RelumePicture *picture, double x, double y)
{
    add_picture(builder, OP_PICTURE, picture, x, y);
}

void builder_splice_picture(RelumeBuilder *builder, RelumePicture *picture)
{
    add_picture(builder, OP_SPLICE, picture, 0, 0);
}

/* Its textures and pictures become the parent's too, so that whoever binds a scene need not look into its children. */
static bool keep_scene(RelumeBuilder *builder, RelumeScene *scene)
{
    size_t count = builder->children.count;
    if (map_find(&builder->kept, scene->id))
        return true;
    if (!remember(builder, scene->id, ARRAY_RESERVE(&builder->children, count + 1), count))
        return false;
    uint32_t *slots = calloc(scene->texture_count + 1, sizeof *slots);
    builder->children.items[builder->children.count++] = (ChildScene){relume_scene_retain(scene), slots};
    builder->bulk += scene->size;
    bool is_kept = builder_require_memory(builder, slots);
    for (size_t i = 0; is_kept && i < scene->texture_count; i++)
        is_kept = builder_find_slot(builder, scene->textures[i], &slots[i]);
    for (size_t i = 0; is_kept && i < scene->picture_count; i++)
        is_kept = keep_picture(builder, scene->pictures[i]);
    return is_kept;
}

void relume_builder_add_scene(RelumeBuilder *builder, RelumeScene *scene)
{
    if (builder_require(builder, scene, "the scene is NULL") && keep_scene(builder, scene) &&
        admit_nested(builder, scene))
        builder_append(builder, OP_SCENE, &(uint32_t){(uint32_t)map_find(&builder->kept, scene->id)->index},
                       sizeof(uint32_t), 0);
}

static bool keep_outline(RelumeBuilder *builder, Outline *outline)
{
    size_t count = builder->outlines.count;
    if (map_find(&builder->kept, outline->id))
        return true;
    if (!remember(builder, outline->id, ARRAY_RESERVE(&builder->outlines, count + 1), count))
        return false;
    builder->bulk += path_size(outline->path);
    builder->outlines.items[builder->outlines.count++] = outline_retain(outline);
    return true;
}

void builder_add_glyphs(RelumeBuilder *builder, const Matrix *matrix, const PlacedGlyph *glyphs, size_t count,
                        RelumeColor color)
{
    if (!builder_require(builder, matrix_is_finite(matrix), "a text's transform is not finite") || !count)
        return;
    size_t outlines = 0;
    for (const PlacedGlyph *glyph = glyphs; glyph < glyphs + count; glyph++) {
        if (!builder_require(builder, isfinite(glyph->x) && isfinite(glyph->y), "a glyph's place is not finite") ||
            !keep_outline(builder, glyph->outline))
            return;
        outlines += path_size(glyph->outline->path);
    }
    uint8_t *at = builder_add_weight(builder, outlines / OUTLINE_BYTES_PER_WEIGHT)
                      ? builder_append(builder, OP_GLYPHS, &(GlyphsOp){*matrix, color, (uint32_t)count},
                                       sizeof(GlyphsOp), count * sizeof *glyphs)
                      : NULL;
    if (at)
        memcpy(at, glyphs, count * sizeof *glyphs);
}
