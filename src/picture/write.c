/* Writes a picture file. */
#include "picture/format.h"

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "picture/crops.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* The fastest ordinary level: serialising blocks its caller, and photographs gain little from more. */
#define COMPRESSION_LEVEL 1

/* After an error it writes nothing more, so the callers need not check. */
typedef struct {
    ZSTD_CCtx *compressor;
    ARRAY(uint8_t) file;
    uint64_t body_size;
    Map records; /* the id of a content, an outline or a picture, to the number of its record */
    Crops crops;
    RelumeError error;
} Writer;

static void feed(Writer *writer, const void *bytes, size_t size, ZSTD_EndDirective directive)
{
    ZSTD_inBuffer in = {bytes, size, 0};
    for (size_t unwritten = 1; !writer->error.code && (directive == ZSTD_e_end ? unwritten : size - in.pos);) {
        bool has_room = ARRAY_RESERVE(&writer->file, writer->file.count + ZSTD_BLOCKSIZE_MAX);
        ZSTD_outBuffer out = {writer->file.items, writer->file.capacity, writer->file.count};
        if (!has_room || ZSTD_isError(unwritten = ZSTD_compressStream2(writer->compressor, &out, &in, directive)))
            (void)FAIL_MEMORY(&writer->error);
        writer->file.count = out.pos;
    }
}

static void put(void *to, const void *bytes, size_t size)
{
    Writer *writer = to;
    writer->body_size += size;
    if (writer->body_size > MAX_BODY_SIZE)
        error_set(&writer->error, RELUME_ERR_LIMIT, "the picture holds more than a file's limit of 4 GiB");
    feed(writer, bytes, size, ZSTD_e_continue);
}

static void put_byte(Writer *writer, uint32_t value)
{
    put(writer, &(uint8_t){(uint8_t)value}, 1);
}

static void put_word(Writer *writer, uint32_t value)
{
    put(writer, &value, sizeof value);
}

static void put_coded(Writer *writer, uint32_t code, const void *payload, size_t size)
{
    put_byte(writer, code);
    put(writer, payload, size);
}

static bool needs_record(const Writer *writer, uint64_t id)
{
    return !writer->error.code && !map_find(&writer->records, id);
}

static void begin_record(Writer *writer, uint32_t kind, uint64_t id)
{
    MapEntry *entry = map_insert(&writer->records, id);
    if (!entry)
        (void)FAIL_MEMORY(&writer->error);
    else if ((entry->index = writer->records.count - 1) >= MAX_RECORDS)
        error_set(&writer->error, RELUME_ERR_LIMIT, "the picture holds more than %u images, glyphs and pictures",
                  MAX_RECORDS);
    put_byte(writer, kind);
}

static void put_size(Writer *writer, int32_t width, int32_t height)
{
    put(writer, (int32_t[]){width, height}, 2 * sizeof(int32_t));
}

static void put_path(Writer *writer, PathView path)
{
    put_word(writer, path.point_count);
    put_word(writer, path.verb_count);
    put(writer, path.points, path.point_count * sizeof(Point));
    put(writer, path.verbs, path.verb_count);
}

static void put_reference(Writer *writer, uint64_t id)
{
    if (!writer->error.code)
        put_word(writer, (uint32_t)map_find(&writer->records, id)->index);
}

static void write_content(Writer *writer, Content *content)
{
    if (!needs_record(writer, content->id))
        return;
    bool is_color = content_is_color(content);
    begin_record(writer, is_color ? RECORD_COLOR : RECORD_IMAGE, content->id);
    put_size(writer, content->width, content->height);
    if (is_color) {
        put_word(writer, content->color);
        return;
    }
    const Image *image = &content->image;
    put_byte(writer, image->format);
    put_byte(writer, image->format == IMAGE_PIXELS || image->premultiplied);
    put_byte(writer, (uint32_t)image->level_count);
    bool was_unloaded = content_is_unloaded(content);
    if (writer->error.code || content_open(content, &writer->error))
        return;
    if (!crops_copy_levels(&writer->crops, content, put, writer))
        (void)FAIL_MEMORY(&writer->error);
    content_close(content);
    if (was_unloaded)
        content_unload(content);
}

static void write_texture(Writer *writer, const TextureOp *op)
{
    put_coded(writer, STORED_TEXTURE, &op->slot, sizeof op->slot);
    put_coded(writer, op->has_source ? HAS_SOURCES : 0, &op->place, sizeof op->place);
    if (op->has_source)
        put(writer, &op->source, sizeof op->source);
}

static void write_sprites(Writer *writer, const SpritesOp *op)
{
    put_coded(writer, STORED_SPRITES, &op->slot, sizeof op->slot);
    put_byte(writer, (op->has_sources ? HAS_SOURCES : 0) | (op->has_tints ? HAS_TINTS : 0));
    put_word(writer, op->count);
    const RelumeSprites sprites = sprites_of(op);
    put(writer, sprites.transforms, sprites.count * 6 * sizeof(float));
    if (sprites.sources)
        put(writer, sprites.sources, sprites.count * 4 * sizeof(float));
    if (sprites.tints)
        put(writer, sprites.tints, sprites.count * sizeof(RelumeColor));
}

static void write_shape(Writer *writer, uint32_t code, const ShapeOp *op)
{
    ShapeParts parts = shape_parts(op);
    const Stroke *stroke = parts.stroke;
    const Paint *paint = parts.paint;
    put_byte(writer, code);
    put_byte(writer,
             (op->rule == RELUME_EVENODD ? IS_EVENODD : 0) | (stroke ? HAS_STROKE : 0) | (paint ? HAS_PAINT : 0));
    put_word(writer, op->color);
    if (stroke) {
        const Matrix *pen = &stroke->pen;
        const double numbers[] = {stroke->width, stroke->miter_limit, stroke->dash_offset, pen->a, pen->b, pen->c,
                                  pen->d};
        put_byte(writer, stroke->cap);
        put_coded(writer, stroke->join, numbers, sizeof numbers);
        put_word(writer, (uint32_t)stroke->dash_count);
        put(writer, stored_dashes(stroke), stroke->dash_count * sizeof(double));
    }
    if (paint)
        put_coded(writer, paint->kind, &paint->matrix, sizeof(Matrix));
    if (paint && paint->kind == PAINT_PATTERN) {
        put_word(writer, (uint32_t)paint->texture);
        put_byte(writer, paint->pattern_flags & (PATTERN_REPEATS_X | PATTERN_REPEATS_Y | PATTERN_NEAREST));
    } else if (paint) {
        const double numbers[] = {paint->from.x, paint->from.y, paint->to.x, paint->to.y, paint->start, paint->end};
        put(writer, numbers, sizeof numbers);
        put_word(writer, (uint32_t)paint->stop_count);
        put(writer, stored_stops(paint), paint->stop_count * sizeof(ColorStop));
    }
    put_path(writer, parts.path);
}

static void write_glyphs(Writer *writer, const GlyphsOp *op)
{
    put_coded(writer, STORED_GLYPHS, &op->matrix, sizeof(Matrix));
    put_word(writer, op->color);
    put_word(writer, op->count);
    for (const PlacedGlyph *glyph = op->glyphs; glyph < op->glyphs + op->count; glyph++) {
        put_reference(writer, glyph->outline->id);
        put(writer, (float[]){glyph->x, glyph->y}, 2 * sizeof(float));
    }
}

static void write_steps(Writer *writer, uint32_t code, const StepsOp *op)
{
    put_byte(writer, code);
    put_coded(writer, op->count, op->steps, op->count * sizeof(FilterStep));
}

static void write_op(Writer *writer, const RelumePicture *owner, const RelumeScene *scene, const Op *op)
{
    const void *payload = op_payload(op);
    switch ((OpKind)op->kind) {
    case OP_PUSH_TRANSFORM:
        put_coded(writer, STORED_TRANSFORM, payload, sizeof(Matrix));
        break;
    case OP_PUSH_SAMPLING:
        put_coded(writer, STORED_SAMPLING, &(uint8_t){*(const RelumeSampling *)payload == RELUME_NEAREST}, 1);
        break;
    case OP_PUSH_CLIP:
        put_coded(writer, STORED_CLIP, payload, sizeof(RelumeRect));
        break;
    case OP_PUSH_OPACITY:
        put_coded(writer, STORED_OPACITY, &(uint8_t){(uint8_t)(*(const uint32_t *)payload)}, 1);
        break;
    case OP_POP:
        put_byte(writer, STORED_POP);
        break;
    case OP_COLOR:
        put_coded(writer, STORED_COLOR, payload, sizeof(RelumeColor));
        break;
    case OP_TEXTURE:
        write_texture(writer, payload);
        break;
    case OP_SPRITES:
        write_sprites(writer, payload);
        break;
    case OP_PICTURE: {
        const PictureOp *added = payload;
        put_byte(writer, STORED_PICTURE);
        put_reference(writer, added->picture->id);
        put(writer, (double[]){added->x, added->y}, 2 * sizeof(double));
        break;
    }
    case OP_SPLICE:
        put_byte(writer, STORED_SPLICE);
        put_reference(writer, ((const PictureOp *)payload)->picture->id);
        break;
    case OP_SCENE:
        put_byte(writer, STORED_SPLICE);
        put_reference(writer, id_within(owner, scene->children[*(const uint32_t *)payload].scene));
        break;
    case OP_PUSH_BLEND:
        put_coded(writer, STORED_BLEND, &(uint8_t){(uint8_t)(*(const RelumeBlend *)payload)}, 1);
        break;
    case OP_PUSH_CLIP_PATH:
    case OP_SHAPE:
        write_shape(writer, op->kind == OP_SHAPE ? STORED_SHAPE : STORED_CLIP_PATH, payload);
        break;
    case OP_PUSH_FILTER:
    case OP_BACKDROP:
        write_steps(writer, op->kind == OP_BACKDROP ? STORED_BACKDROP : STORED_FILTER, payload);
        break;
    case OP_GLYPHS:
        write_glyphs(writer, payload);
        break;
    }
}

/* A child scene is stored as a picture. Its pictures and contents are already written. */
static void write_scene(Writer *writer, const RelumePicture *owner, uint64_t id, const RelumeScene *scene,
                        const Slots *slots)
{
    if (!needs_record(writer, id))
        return;
    for (size_t i = 0; i < scene->child_count; i++) {
        const ChildScene *child = &scene->children[i];
        write_scene(writer, owner, id_within(owner, child->scene), child->scene, &(Slots){NULL, slots, child->slots});
    }
    for (size_t i = 0; i < scene->outline_count; i++) {
        if (needs_record(writer, scene->outlines[i]->id)) {
            begin_record(writer, RECORD_OUTLINE, scene->outlines[i]->id);
            put_path(writer, scene->outlines[i]->path);
        }
    }

    begin_record(writer, RECORD_PICTURE, id);
    put_size(writer, owner->width, owner->height);
    if (scene->texture_count > MAX_RECORDS)
        error_set(&writer->error, RELUME_ERR_LIMIT, "the picture names more than %u textures", MAX_RECORDS);
    put_word(writer, (uint32_t)scene->texture_count);
    for (uint32_t i = 0; i < scene->texture_count; i++) {
        put_reference(writer, slots_find(slots, i)->content->id);
        put(writer, &slots_find(slots, i)->scale, sizeof(double));
    }
    for (const Op *op = scene_begin(scene); op != scene_end(scene); op = op_next(op))
        write_op(writer, owner, scene, op);
    put_byte(writer, STORED_END);
}

/* Whatever it refers to comes before it, and only once in the file. */
static void write_picture(Writer *writer, const RelumePicture *picture)
{
    const RelumeScene *scene = picture->scene;
    if (!needs_record(writer, picture->id))
        return;
    for (size_t i = 0; i < scene->picture_count; i++)
        write_picture(writer, scene->pictures[i]);
    for (size_t i = 0; i < scene->texture_count; i++)
        write_content(writer, picture->textures[i].content);
    write_scene(writer, picture, picture->id, scene, &(Slots){picture->textures, NULL, NULL});
}

static RelumeBytes seal(const Writer *writer)
{
    RelumeBytes file = {writer->file.items, writer->file.count};
    FileHeader header = {.version = FORMAT_VERSION, .file_size = file.size, .body_size = writer->body_size};
    memcpy(header.signature, FORMAT_SIGNATURE, sizeof header.signature);
    memcpy(file.data, &header, sizeof header);
    header.checksum = format_checksum(file.data, file.size);
    memcpy(file.data, &header, sizeof header);
    return file;
}

RelumeStatus relume_picture_serialize(const RelumePicture *picture, RelumeBytes *file, RelumeError *error)
{
    if (!picture || !file)
        return FAIL_ARGUMENT(error, "the picture, or the place for the file, is NULL");
    *file = (RelumeBytes){0};
    Writer writer = {.compressor = ZSTD_createCCtx(), .file.count = sizeof(FileHeader)};
    if (!writer.compressor)
        return FAIL_MEMORY(error);
    ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    if (crops_find(&writer.crops, picture))
        write_picture(&writer, picture);
    else
        (void)FAIL_MEMORY(&writer.error);
    feed(&writer, NULL, 0, ZSTD_e_end);
    ZSTD_freeCCtx(writer.compressor);
    map_finish(&writer.records);
    crops_finish(&writer.crops);
    if (writer.error.code) {
        free(writer.file.items);
        return error_pass_on(error, &writer.error);
    }
    *file = seal(&writer);
    return RELUME_OK;
}
