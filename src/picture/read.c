/* Reads a picture file. Its operations go through the builder, so a file can hold nothing that a program could not. */
#include "picture/format.h"

#include "base/array.h"
#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

/* It has one of the two. */
typedef struct {
    Content *content;
    RelumePicture *picture;
} Record;

/* It keeps its first error, and from then on reads nothing, so the callers need check only before they use a value. */
typedef struct {
    ZSTD_DCtx *decompressor;
    ZSTD_inBuffer input;
    bool frame_ended;
    uint64_t left; /* of the body */
    ARRAY(Record) records;
    ARRAY(BoundTexture) slots; /* of the picture being read, whose descriptors count from 1 along them */
    size_t scenes_size;
    RelumeBuilder *builder;
    RelumeError error;
} Reader;

/* Whether there is no error so far and `holds` is true. */
static bool expect(Reader *reader, bool holds, const char *damage)
{
    if (!holds && !reader->error.code)
        error_set(&reader->error, RELUME_ERR_BAD_DATA, "the picture is damaged: %s", damage);
    return holds && !reader->error.code;
}

static bool expect_memory(Reader *reader, bool allocated)
{
    if (!allocated && !reader->error.code)
        (void)FAIL_MEMORY(&reader->error);
    return allocated && !reader->error.code;
}

static bool expect_bytes(Reader *reader, uint64_t size)
{
    return expect(reader, size <= reader->left, "a record runs past its end");
}

/* Fills as much of `out` as the frame still holds. */
static void decompress(Reader *reader, ZSTD_outBuffer *out)
{
    while (out->pos < out->size && !reader->frame_ended && !reader->error.code) {
        size_t result = ZSTD_decompressStream(reader->decompressor, out, &reader->input);
        bool starved = result && out->pos < out->size && reader->input.pos == reader->input.size;
        expect_memory(reader, ZSTD_getErrorCode(result) != ZSTD_error_memory_allocation);
        expect(reader, !ZSTD_isError(result) && !starved, "its body cannot be decompressed");
        reader->frame_ended = result == 0;
    }
}

static bool take(Reader *reader, void *bytes, size_t size)
{
    ZSTD_outBuffer out = {bytes, size, 0};
    if (!expect_bytes(reader, size))
        return false;
    reader->left -= size;
    decompress(reader, &out);
    return expect(reader, out.pos == size, "its body is shorter than its header says");
}

static uint8_t take_byte(Reader *reader)
{
    uint8_t value = 0;
    return take(reader, &value, sizeof value) ? value : 0;
}

static uint32_t take_word(Reader *reader)
{
    uint32_t value = 0;
    return take(reader, &value, sizeof value) ? value : 0;
}

static uint8_t take_up_to(Reader *reader, uint8_t most)
{
    uint8_t value = take_byte(reader);
    return expect(reader, value <= most, "a field has an unknown value") ? value : 0;
}

static Record take_reference(Reader *reader)
{
    uint32_t number = take_word(reader);
    return number < reader->records.count ? reader->records.items[number] : (Record){0};
}

static Content *read_image(Reader *reader, int32_t width, int32_t height)
{
    static const ImageFormat formats[] = {
        [STORED_PIXELS] = IMAGE_PIXELS, [STORED_BC1] = IMAGE_BC1, [STORED_BC3] = IMAGE_BC3};
    Image image = {.format = formats[take_up_to(reader, STORED_BC3)]};
    image.premultiplied = take_up_to(reader, 1);
    int levels = take_up_to(reader, IMAGE_MAX_LEVELS);
    expect(reader, levels == 1 || (levels && MAX(width, height) > 1 << (levels - 2)),
           "an image has a wrong count of levels");
    uint64_t size = 0;
    for (; image.level_count < levels; width = (width + 1) / 2, height = (height + 1) / 2) {
        image.levels[image.level_count++].bitmap = (Bitmap){NULL, width, height, width};
        size += image_level_size(image.format, width, height);
    }
    if (!expect_bytes(reader, size) || image_allocate_storage(&image, &reader->error))
        return NULL;
    for (int level = 0; level < levels; level++) {
        RelumeBytes storage = image_storage(&image, level);
        if (take(reader, storage.data, storage.size) && image.format == IMAGE_PIXELS)
            bitmap_limit_to_alpha(&image.levels[level].bitmap);
    }
    if (!reader->error.code)
        return content_from_image(&image);
    image_finish(&image);
    return NULL;
}

static RelumeTextureId take_descriptor(Reader *reader)
{
    uint32_t slot = take_word(reader);
    return expect(reader, slot < reader->slots.count, "an operation names a missing texture") ? slot + 1 : 0;
}

static void read_texture(Reader *reader)
{
    RelumeTextureId id = take_descriptor(reader);
    bool has_source = take_up_to(reader, HAS_SOURCES);
    RelumeRect rects[2] = {0};
    if (take(reader, rects, has_source ? sizeof rects : sizeof rects[0]))
        relume_builder_add_texture_rect(reader->builder, id, rects[0], has_source ? &rects[1] : NULL);
}

static void read_sprites(Reader *reader)
{
    RelumeTextureId id = take_descriptor(reader);
    uint8_t flags = take_up_to(reader, HAS_SOURCES | HAS_TINTS);
    SpritesOp head = {.count = take_word(reader), .has_sources = flags & HAS_SOURCES, .has_tints = flags & HAS_TINTS};
    size_t size = sprites_size(&head);
    if (!expect_bytes(reader, size) ||
        !expect(reader, size && size <= MAX_SCENE_WEIGHT, "a count of sprites is out of range"))
        return;
    SpritesOp *op = malloc(sizeof head + size);
    if (expect_memory(reader, op) && take(reader, op + 1, size)) {
        *op = head;
        RelumeSprites sprites = sprites_of(op);
        relume_builder_add_sprites(reader->builder, id, &sprites);
    }
    free(op);
}

static void read_op(Reader *reader, uint8_t code)
{
    RelumeBuilder *builder = reader->builder;
    double n[6] = {0};
    switch (code) {
    case STORED_TRANSFORM:
        if (take(reader, n, 6 * sizeof n[0]))
            relume_builder_push_transform(builder, n[0], n[1], n[2], n[3], n[4], n[5]);
        break;
    case STORED_SAMPLING:
        relume_builder_push_sampling(builder, take_up_to(reader, 1) ? RELUME_NEAREST : RELUME_LINEAR);
        break;
    case STORED_CLIP:
        if (take(reader, n, 4 * sizeof n[0]))
            relume_builder_push_clip_rect(builder, (RelumeRect){n[0], n[1], n[2], n[3]});
        break;
    case STORED_OPACITY:
        relume_builder_push_opacity(builder, take_byte(reader) / 255.0);
        break;
    case STORED_POP:
        relume_builder_pop(builder);
        break;
    case STORED_COLOR:
        relume_builder_add_color(builder, take_word(reader));
        break;
    case STORED_TEXTURE:
        read_texture(reader);
        break;
    case STORED_SPRITES:
        read_sprites(reader);
        break;
    case STORED_PICTURE: {
        RelumePicture *picture = take_reference(reader).picture;
        if (expect(reader, picture, "an operation names a missing picture") && take(reader, n, 2 * sizeof n[0]))
            relume_builder_add_picture(builder, picture, n[0], n[1]);
        break;
    }
    default:
        expect(reader, false, "it has an unknown operation");
    }
}

static void read_slots(Reader *reader)
{
    uint32_t count = take_word(reader);
    expect(reader, count <= MAX_RECORDS, "it names too many textures");
    for (reader->slots.count = 0; reader->slots.count < count && !reader->error.code;) {
        BoundTexture texture = {take_reference(reader).content, 0};
        take(reader, &texture.scale, sizeof texture.scale);
        if (expect(reader, texture.content, "a texture names a missing image") &&
            expect(reader, texture.scale > 0 && isfinite(texture.scale),
                   "a texture's scale is not a positive number") &&
            expect_memory(reader, ARRAY_RESERVE(&reader->slots, reader->slots.count + 1)))
            reader->slots.items[reader->slots.count++] = texture;
    }
}

static RelumeScene *read_scene(Reader *reader)
{
    for (uint8_t code; !builder_has_failed(reader->builder) && (code = take_byte(reader)) != STORED_END;)
        read_op(reader, code);
    RelumeError refusal = {0};
    RelumeScene *scene = relume_builder_build(reader->builder, &refusal);
    if (scene)
        expect(reader, (reader->scenes_size += scene->size) <= MAX_SCENE_WEIGHT, "it has too many operations");
    else if (expect(reader, refusal.code != RELUME_ERR_INVALID_ARGUMENT, refusal.message))
        reader->error = refusal;
    return scene;
}

static RelumePicture *read_picture(Reader *reader, int32_t width, int32_t height)
{
    read_slots(reader);
    RelumeScene *scene = read_scene(reader);
    BoundTexture *textures = scene && !reader->error.code ? calloc(scene->texture_count + 1, sizeof *textures) : NULL;
    for (size_t i = 0; textures && i < scene->texture_count; i++)
        textures[i] = reader->slots.items[scene->textures[i] - 1];
    RelumePicture *picture = textures ? picture_create(scene, textures, width, height) : NULL;
    free(textures);
    relume_scene_release(scene);
    return picture;
}

static void read_record(Reader *reader)
{
    uint8_t kind = take_byte(reader);
    int32_t width = (int32_t)take_word(reader), height = (int32_t)take_word(reader);
    if (!expect(reader, kind >= RECORD_COLOR && kind <= RECORD_PICTURE, "it has an unknown record") ||
        !expect(reader, !bitmap_check_size(width, height, "", NULL), "a record's size is out of range") ||
        !expect(reader, reader->records.count < MAX_RECORDS, "it has too many records") ||
        !expect_memory(reader, ARRAY_RESERVE(&reader->records, reader->records.count + 1)))
        return;
    Record record = {0};
    if (kind == RECORD_PICTURE) {
        record.picture = read_picture(reader, width, height);
    } else if (kind == RECORD_IMAGE) {
        record.content = read_image(reader, width, height);
    } else {
        Pixel color = take_word(reader);
        bitmap_limit_to_alpha(&(Bitmap){&color, 1, 1, 1});
        record.content = content_from_color(width, height, color);
    }
    expect_memory(reader, record.content || record.picture);
    reader->records.items[reader->records.count++] = record;
}

/* The checksum comes before the version, so that damage is never taken for a newer file. */
static bool read_header(Reader *reader, const uint8_t *file, size_t size)
{
    FileHeader header;
    if (!size || memcmp(file, FORMAT_SIGNATURE, MIN(size, sizeof header.signature)) != 0) {
        error_set(&reader->error, RELUME_ERR_BAD_DATA, "%s",
                  !size                                  ? "the picture is empty"
                  : memmem(file, MIN(size, 8), "RLM", 3) ? "the picture is damaged: was it copied or saved as text?"
                                                         : "this is not a serialised picture");
        return false;
    }
    if (!expect(reader, size >= sizeof header, "it is cut short"))
        return false;
    memcpy(&header, file, sizeof header);
    if (!expect(reader, size >= header.file_size, "it is cut short") ||
        !expect(reader, size == header.file_size, "other bytes follow its end") ||
        !expect(reader, header.checksum == format_checksum(file, size), "its checksum does not match") ||
        !expect(reader, header.version > 0, "its version is 0"))
        return false;
    if (header.version > FORMAT_VERSION)
        error_set(&reader->error, RELUME_ERR_UNSUPPORTED,
                  "the picture has format version %" PRIu32 ", and this Relume reads up to %d; upgrade it",
                  header.version, FORMAT_VERSION);
    else if (header.body_size > MAX_BODY_SIZE)
        error_set(&reader->error, RELUME_ERR_LIMIT, "the picture holds more than the limit of 4 GiB");
    reader->input = (ZSTD_inBuffer){file, size, sizeof header};
    reader->left = header.body_size;
    return !reader->error.code;
}

/* The last record is the file's picture. */
static RelumePicture *read_body(Reader *reader)
{
    while (reader->left && !reader->error.code)
        read_record(reader);
    ZSTD_outBuffer surplus = {&(uint8_t){0}, 1, 0};
    decompress(reader, &surplus);
    RelumePicture *last = reader->records.count ? reader->records.items[reader->records.count - 1].picture : NULL;
    expect(reader, !surplus.pos && reader->input.pos == reader->input.size, "its body is longer than its header says");
    return expect(reader, last, "it does not end with a picture") ? relume_picture_retain(last) : NULL;
}

RelumePicture *relume_picture_deserialize(const void *bytes, size_t size, RelumeError *error)
{
    if (!bytes && size) {
        (void)FAIL_ARGUMENT(error, "the bytes are NULL");
        return NULL;
    }
    Reader reader = {.decompressor = ZSTD_createDCtx(), .builder = relume_builder_create()};
    bool readable = read_header(&reader, bytes, size) && expect_memory(&reader, reader.decompressor && reader.builder);
    RelumePicture *picture = readable ? read_body(&reader) : NULL;
    for (size_t i = 0; i < reader.records.count; i++) {
        content_release(reader.records.items[i].content);
        relume_picture_release(reader.records.items[i].picture);
    }
    free(reader.records.items);
    free(reader.slots.items);
    relume_builder_destroy(reader.builder);
    ZSTD_freeDCtx(reader.decompressor);
    if (!picture && error)
        *error = reader.error;
    return picture;
}
